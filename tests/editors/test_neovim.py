"""Neovim, configured with the code in docs/editors.md."""

import shutil

import pynvim
import pytest
from editors.support import ADAPTED, HEAD, SNIPPET, TAIL, read_documented_setup, to_crlf, wait_until

pytestmark = [pytest.mark.editor, pytest.mark.skipif(not shutil.which("nvim"), reason="requires Neovim 0.11")]


class Neovim:
    def __init__(self, nvim, path):
        self.nvim, self._path = nvim, path

    def get_diagnostics(self):
        return self.nvim.exec_lua(
            "return vim.tbl_map(function(d) return d.message end, vim.diagnostic.get())"
        )

    def press_keys(self, keys):
        self.nvim.feedkeys(self.nvim.replace_termcodes(keys), "tx", escape_csi=False)

    def save_file(self):
        self.nvim.command("write")
        return self._path.read_bytes().decode()

    def edit_with_keys(self, keys):
        tick = self.nvim.eval("b:changedtick")
        self.press_keys(keys)
        wait_until(lambda: self.nvim.eval("b:changedtick") != tick)

    def select_action(self, title):
        """Select `title` in the next menu of code actions."""
        self.nvim.exec_lua(
            """local title = ...
            vim.ui.select = function(items, _, pick)
              pick(vim.iter(items):find(function(item) return vim.startswith(item.action.title, title) end))
            end""",
            title,
        )


@pytest.fixture
def neovim(tray, tmp_path, monkeypatch):
    for name in "CONFIG", "DATA", "STATE", "CACHE":
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / name))
    init, path = tmp_path / "init.lua", tmp_path / "my report.py"
    init.write_text(read_documented_setup("lua"), encoding="utf-8")
    path.write_bytes(to_crlf(HEAD + TAIL).encode())
    with pynvim.attach("child", argv=["nvim", "--embed", "--headless", "-n", "-u", str(init)]) as nvim:
        nvim.command(f"edit {nvim.funcs.fnameescape(str(path))}")
        wait_until(lambda: nvim.funcs.maparg("<Leader>p", "n"))
        yield Neovim(nvim, path)


def test_paste_accept_and_undo(neovim):
    neovim.nvim.funcs.setreg("a", SNIPPET, "l")
    neovim.press_keys('6G"ap')
    pasted = to_crlf(f"{HEAD}{SNIPPET}\n{TAIL}")
    assert wait_until(neovim.get_diagnostics) == ["Adapt paste: my_list → orders"]
    assert neovim.save_file() == pasted

    neovim.select_action("Adapt paste")
    neovim.edit_with_keys("gra")
    assert neovim.save_file() == to_crlf(HEAD + ADAPTED + TAIL)
    wait_until(lambda: not neovim.get_diagnostics())

    neovim.press_keys("u")
    assert neovim.save_file() == pasted
    neovim.press_keys("u")
    assert neovim.save_file() == to_crlf(HEAD + TAIL)


def test_one_key_adds_an_import_and_renames_after_an_emoji_in_one_undo_step(neovim):
    neovim.nvim.funcs.setreg("a", "json.dumps(my_list)", "c")
    neovim.press_keys('7Gf,a ,<Esc>"aP')
    pasted = neovim.save_file()
    assert '"done ✅", json.dumps(my_list), file' in pasted
    neovim.edit_with_keys("\\p")
    adapted = neovim.save_file()
    assert "import json\r\n" in adapted
    assert adapted.replace("import json\r\n", "") == pasted.replace("my_list", "orders")
    neovim.press_keys("u")
    assert neovim.save_file() == pasted


def test_bracketed_paste_is_reviewed_in_the_tray(tray, neovim):
    neovim.press_keys("3G$")
    buffer = wait_until(lambda: (buffer := tray.wait_for_event("focus")).line == 3 and buffer)
    assert (buffer.text, buffer.column) == (to_crlf(HEAD + TAIL), 10)

    neovim.nvim.input("6Go")
    wait_until(lambda: neovim.nvim.funcs.mode() == "i")
    neovim.nvim.api.paste(SNIPPET, True, -1)
    neovim.nvim.input("<Esc>")
    wait_until(neovim.get_diagnostics)
    tray.choices.put({"my_list": "orders", "item": "order"})
    neovim.select_action("Review")
    neovim.edit_with_keys("gra")
    assert neovim.save_file() == to_crlf(HEAD + ADAPTED.replace("item", "order") + TAIL)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        pytest.param('G"ap>j', HEAD + TAIL + ADAPTED, id="at the end, then indented"),
        pytest.param('7GV"ap>j', HEAD + ADAPTED, id="over a selection"),
        pytest.param(
            '7G"a[pggOimport os<Esc>', "import os\n" + HEAD + ADAPTED + TAIL, id="then typing above"
        ),
    ],
)
def test_other_paste_commands(neovim, keys, expected):
    neovim.nvim.funcs.setreg("a", SNIPPET, "l")
    neovim.press_keys(keys)
    neovim.edit_with_keys("\\p")
    assert neovim.save_file() == to_crlf(expected)
