"""The packaged extension in code-server, driven through Chromium with real key presses.

Requires `chromium`, `npm` and conda-forge's `code-server` on the PATH. Each test saves a screenshot
in its temporary directory.
"""

import json
import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
import pytest
from editors.support import ADAPTED, HEAD, ROOT, SNIPPET, TAIL, TIMEOUT_SECONDS, to_crlf, wait_until
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

pytestmark = [
    pytest.mark.vscode,
    pytest.mark.skipif(not shutil.which("code-server"), reason="requires code-server"),
]

SETTINGS = {
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "remote.autoForwardPorts": False,
    "telemetry.telemetryLevel": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
FLAGS = ["--auth=none", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
HINT_TEXT = """[...document.querySelectorAll('.view-line span')]
    .map(span => getComputedStyle(span, '::after').content).find(text => text.includes('Alt+Enter'))"""


@pytest.fixture(scope="module")
def vsix(tmp_path_factory):
    """The extension, built with the commands in docs/editors.md."""
    directory = tmp_path_factory.mktemp("extension")
    ignore = shutil.ignore_patterns("node_modules")
    shutil.copytree(ROOT / "app" / "vscode", directory, ignore=ignore, dirs_exist_ok=True)
    subprocess.run(
        ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline"], cwd=directory, check=True
    )
    subprocess.run(["npm", "run", "package"], cwd=directory, check=True)
    return directory / "adaptivepaste.vsix"


@pytest.fixture
def server_url(tmp_path, vsix):
    # conda-forge's launcher needs the Node.js next to it, and splits its arguments at spaces.
    launcher = Path(shutil.which("code-server")).resolve()
    command = [launcher, f"--extensions-dir={tmp_path / 'extensions'}"]
    environment = os.environ | {
        "PATH": f"{launcher.parent}{os.pathsep}{os.environ['PATH']}",
        "XDG_CONFIG_HOME": str(tmp_path / "config"),
        "XDG_DATA_HOME": str(tmp_path / "data"),
        "EXTENSIONS_GALLERY": "{}",
    }
    # A full path, because VS Code reads PATH from a login shell.
    settings = SETTINGS | {"adaptivepaste.command": [shutil.which("adaptivepaste"), "lsp"]}
    for scope in "User", "Machine":
        directory = tmp_path / "data" / "code-server" / scope
        directory.mkdir(parents=True)
        (directory / "settings.json").write_text(json.dumps(settings))
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True)
    command += ["--bind-addr=127.0.0.1:0", *FLAGS]
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(
                match[1] for line in server.stdout if (match := re.search(r"listening on (http\S+)", line))
            )
        finally:
            for process in [*server.children(recursive=True), server]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


class VSCode:
    """The fake tray's events show what the language server has received."""

    def __init__(self, page, server_url, tray):
        self.page, self._server_url, self._tray = page, server_url, tray

    def open_file(self, path):
        # A notebook opens as text until the built-in extensions have loaded, as this file's language shows.
        path.with_name("config.yaml").touch()
        self.page.goto(f"{self._server_url}?folder={path.parent}")
        self.page.get_by_role("treeitem", name="config.yaml").click()
        self.page.locator("[id='status.editor.mode']", has_text="YAML").wait_for()
        self.page.get_by_role("treeitem", name=path.name).dblclick()

    def wait_for_buffer(self, predicate):
        return wait_until(lambda: predicate(buffer := self._tray.wait_for_event("focus")) and buffer)

    def press_keys(self, keys, expected_text):
        self.page.keyboard.press(keys)
        self.wait_for_buffer(lambda buffer: buffer.text == expected_text)

    def paste_text(self, text, expected_hint):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("Control+v")
        self.page.wait_for_function(f"expected => ({HINT_TEXT})?.includes(expected)", arg=expected_hint)

    def wait_for_no_hint(self):
        self.page.wait_for_function(f"!({HINT_TEXT})")

    def save_file(self, path):
        old_content = path.read_bytes()
        self.page.keyboard.press("Control+s")
        return wait_until(lambda: (content := path.read_bytes()) != old_content and content).decode()


@pytest.fixture
def vscode(tmp_path, server_url, tray):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 1100, "height": 600}, permissions=["clipboard-read", "clipboard-write"]
        )
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        yield VSCode(page, server_url, tray)
        page.screenshot(path=tmp_path / "last.png")
        browser.close()


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def test_accept_undo_dismiss_review_and_tab_stops(tray, vscode, project, home):
    path = project / "report.py"
    original = to_crlf(f"{HEAD}    \n{TAIL}")
    pasted = to_crlf(f"{HEAD}    {SNIPPET}\n{TAIL}")
    path.write_bytes(original.encode())
    vscode.open_file(path)
    vscode.page.locator(".view-line").nth(6).click()
    buffer = vscode.wait_for_buffer(lambda buffer: buffer.line == 7)
    assert (buffer.path, buffer.text, buffer.column) == (path, original, 5)

    vscode.paste_text(SNIPPET, "my_list → orders")
    vscode.press_keys("Alt+Enter", to_crlf(HEAD + ADAPTED + TAIL))
    vscode.press_keys("Control+z", pasted)
    vscode.press_keys("Control+z", original)

    vscode.paste_text(SNIPPET, "my_list → orders")
    vscode.page.keyboard.press("Escape")
    vscode.wait_for_no_hint()
    vscode.press_keys("Control+z", original)

    vscode.paste_text(SNIPPET, "my_list → orders")
    tray.choices.put({"my_list": "orders", "item": "order"})
    vscode.press_keys("Shift+Alt+Enter", to_crlf(HEAD + ADAPTED.replace("item", "order") + TAIL))
    vscode.press_keys("Control+z", pasted)
    vscode.press_keys("Control+z", original)

    # At this threshold `my_list` stays unresolved. VS Code must not reindent or expand the string.
    (home / "settings.toml").write_text("wiring = 1\nnaming = 1\n")
    statement = 'json.dump("""${1}\\n\n\tx""", sys.stdout)'
    vscode.paste_text(f"{SNIPPET}\n{statement}", "add import json; fill in my_list")
    pasted = vscode.wait_for_buffer(lambda buffer: statement[:9] in buffer.text).text
    expected = to_crlf(
        f"{HEAD.replace('import sys', 'import json\nimport sys')}{ADAPTED}    {statement}\n{TAIL}"
    )
    vscode.press_keys(
        "Alt+Enter", expected.replace("in orders", "in my_list").replace("len(orders", "len(my_list")
    )
    vscode.press_keys("Control+z", pasted)
    vscode.press_keys("Control+z", original)
    vscode.paste_text(f"{SNIPPET}\n{statement}", "fill in my_list")
    vscode.page.keyboard.press("Alt+Enter")
    vscode.page.locator(".suggest-widget .monaco-list-row", has_text="orders").click()
    vscode.wait_for_buffer(lambda buffer: buffer.text == expected)
    assert vscode.save_file(path) == expected


def test_notebook_paste_uses_earlier_cells_and_changes_one_cell(vscode, project):
    output = new_output("stream", text="3\n")
    notebook = new_notebook(
        cells=[
            new_code_cell("%matplotlib inline\nimport sys\norders = sys.argv[1:]", outputs=[output]),
            new_markdown_cell("Totals"),
            new_code_cell("# Report\n", metadata={"tags": ["report"]}),
        ],
        metadata={"language_info": {"name": "python"}},
    )
    path = project / "sales.ipynb"
    nbformat.write(notebook, path)
    vscode.open_file(path)
    vscode.page.locator(".view-line", has_text="Report").click()
    vscode.page.keyboard.press("Control+End")
    vscode.wait_for_buffer(lambda buffer: buffer.path == path and buffer.text.endswith("# Report\n"))

    vscode.paste_text("print(json.dumps(sorted(my_list)))", "my_list → orders; add import json")
    vscode.page.keyboard.press("Alt+Enter")
    vscode.wait_for_buffer(lambda buffer: "sorted(orders)" in buffer.text)
    saved = nbformat.reads(vscode.save_file(path), as_version=4)
    assert saved.cells[2].source.strip() == "import json\n# Report\nprint(json.dumps(sorted(orders)))"
    notebook.cells[2].source = saved.cells[2].source
    assert saved.cells == notebook.cells
