"""Emacs with Eglot, configured with the code in docs/editors.md."""

import shutil
import subprocess
from pathlib import Path

import pytest
from editors.support import ADAPTED, HEAD, SNIPPET, TAIL, TIMEOUT_SECONDS, read_documented_setup, to_crlf

pytestmark = [pytest.mark.editor, pytest.mark.skipif(not shutil.which("emacs"), reason="requires Emacs")]


def test_yank_accept_and_undo(tray, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "init.el").write_text(read_documented_setup("elisp"), encoding="utf-8")
    (tmp_path / "snippet").write_bytes(SNIPPET.encode())
    (tmp_path / "report.py").write_bytes(to_crlf(f"{HEAD}    \n{TAIL}").encode())
    script = Path(__file__).with_name("yank.el")
    command = ["emacs", "--batch", "-f", "package-initialize", "-l", "init.el", "-l", script]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=TIMEOUT_SECONDS)
    assert (tmp_path / "adapted").read_bytes() == to_crlf(HEAD + ADAPTED + TAIL).encode()
    assert (tmp_path / "undone").read_bytes() == to_crlf(f"{HEAD}    {SNIPPET}\n{TAIL}").encode()
