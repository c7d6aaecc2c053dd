"""Time the language server without the tray, from a paste to its diagnostic."""

import textwrap
import time
from contextlib import closing

import psutil

from adaptivepaste.lsp.session import DEBOUNCE_SECONDS
from adaptivepaste_engine import TextEdit

from .cases import Case
from .timing import Run, import_test_helper, wait_until_idle


def time_diagnostics(run: Run) -> None:
    (run.home / "settings.toml").write_text("wiring = 0")  # So that every paste gets a diagnostic.
    editor = import_test_helper("editors.support").Editor(run.home / "module.py", "")
    server = psutil.Process(editor.process.pid)

    def time_paste(case: Case, is_warm: bool) -> None:
        *above, indent = case.paste.source.split("\n")[: case.paste.line]
        cursor = len("\n".join([*above, indent]))
        editor.text = case.paste.source
        editor.open_document()
        editor.list_actions(cursor)  # Reports the cursor. The reply follows all earlier diagnostics.
        editor.unread.clear()
        if is_warm:
            time.sleep(DEBOUNCE_SECONDS)
            wait_until_idle(server)
        edit = TextEdit(cursor, cursor, textwrap.indent(case.paste.snippet, indent).strip())
        with run.record_time("Language server" + ", after a pause at the cursor" * is_warm, case.size):
            editor.apply_changes(edit)
            assert editor.wait_for_diagnostics()
        wait_until_idle(server)

    with closing(editor):
        time_paste(run.cases[-1], is_warm=False)
        run.milliseconds.clear()  # That paste loaded the models.
        for is_warm in (False, True):
            for case in run.repeat_cases(run.cases):
                time_paste(case, is_warm)
