from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest
from app.tray.fakes import ADAPTED, SNIPPET, SOURCE, propose_paste
from PySide6.QtWidgets import QFileDialog

from adaptivepaste.ipc import Buffer
from adaptivepaste.tray.workflow.ipc_handler import IpcHandler
from adaptivepaste_engine import Paste


@pytest.fixture
def handler(app):
    return IpcHandler(app.controller, app.show_main_window)


def test_save_by_rename_changes_active_file(tracker, file, wait_until):
    file.with_name("draft.tmp").write_text("a = 1\n")
    file.with_name("draft.tmp").replace(file.with_name("other.py"))
    wait_until(lambda: tracker.path == file.with_name("other.py"))


@pytest.mark.parametrize(
    "names",
    [[".venv/lib.py"], ["notes.txt"], ["broken.ipynb"], [f"checkout{index}.py" for index in range(9)]],
)
def test_tool_writes_do_not_change_active_file(tracker, file, qtbot, names):
    for name in names:
        (file.parent / name).parent.mkdir(exist_ok=True)
        (file.parent / name).write_text("a = 1\n")
    qtbot.wait(400)
    assert tracker.path == file


def test_title_finds_a_file_outside_the_projects_and_a_browser_keeps_it(tracker, tmp_path, focus_window):
    path = tmp_path / "script.py"
    path.write_text("a = 1\nb = 2\n")
    focus_window(f"script.py - {tmp_path} - Geany")
    focus_window("report.py fails - Stack Overflow — Mozilla Firefox")
    assert tracker.path == path
    path.write_text("a = 1000\nb = 2\n")
    assert tracker.get_location().line == 2


def test_engine_is_warmed_for_the_caret_when_the_editor_loses_focus(app, assistant, focus_window, wait_until):
    focus_window("report.py - gedit", SOURCE + "<|>")
    app.controller.desktop.editor_texts = ["<|>" + SOURCE]
    focus_window("Stack Overflow — Mozilla Firefox")
    wait_until(lambda: assistant.warmed_lines[-1:] == [1])


@pytest.mark.parametrize(
    ("title", "handle"),
    [
        ("notes.md - shop - Visual Studio Code", 2),
        ("shop \N{EN DASH} notes.md", 1),
        ("unknown.py - Mousepad", 2),
    ],
)
def test_other_file_in_the_editor_suspends_the_active_file(
    app, dialog, tracker, file, copy_text, focus_window, title, handle
):
    focus_window("shop \N{EN DASH} report.py", handle=1)
    copy_text(SNIPPET)
    focus_window(title, handle=handle)
    assert not dialog.isVisible()
    focus_window("Stack Overflow — Mozilla Firefox", handle=3)
    copy_text("print(data)")
    assert not dialog.isVisible()
    app.actions.adapt.trigger()
    assert "does not show a known Python file" in app.toast.label.text()
    focus_window("shop \N{EN DASH} report.py", handle=1)
    assert tracker.path == file


@pytest.mark.parametrize("titles", [["paper.pdf"], ["python report.py", "user@host.local: ~/shop"]])
def test_viewers_and_terminals_keep_the_active_file(tracker, file, focus_window, titles):
    focus_window("report.py - gedit", "<|>" + SOURCE, handle=1)
    for title in titles:
        focus_window(title, handle=2)
    assert (tracker.path, tracker.get_location().line) == (file, 1)


def test_pinned_file_is_active_until_it_is_unpinned(app, tracker, file, tmp_path, focus_window):
    (tmp_path / "pinned.py").touch()
    app.controller.preferences.update(pinned=tmp_path / "pinned.py")
    focus_window("report.py - shop - Visual Studio Code")
    assert app.controller.get_status().headline == "Pinned to pinned.py"
    app.actions.pin.trigger()
    assert tracker.path == file


def test_file_that_is_not_python_is_never_pinned_or_targeted(app, dialog, tmp_path, copy_text, monkeypatch):
    path = tmp_path / "notes.md"
    path.write_text(SOURCE)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    app.actions.pin.trigger()
    assert app.controller.preferences.settings.pinned is None
    assert "notes.md is not Python source" in app.toast.label.text()

    app.controller.preferences.update(pinned=path)
    copy_text(SNIPPET)
    assert not dialog.isVisible()


def test_deleted_file_is_reported_only_on_request(app, file, copy_text):
    file.unlink()
    copy_text(SNIPPET)
    assert not app.toast.isVisible()
    app.actions.adapt.trigger()
    assert "report.py could not be read" in app.toast.label.text()


def test_missing_project_directory_is_reported(app, tmp_path, wait_until):
    app.controller.preferences.update(folders=(tmp_path / "missing",))
    wait_until(lambda: app.controller.get_status().icon_name == "warning")
    assert "missing" in app.controller.get_status().detail


def test_dialog_follows_a_linked_editor_until_the_paste(
    handler, dialog, session, tracker, assistant, copy_text, wait_until
):
    name = Path("Untitled-1")
    handler.update_buffer(Buffer(name, SOURCE, 6, 5))
    wait_until(lambda: assistant.warmed_lines[-1:] == [6])
    copy_text(SNIPPET)
    assert session.review.location.line == 6
    handler.update_buffer(Buffer(name, SOURCE, 5, 5))
    wait_until(lambda: session.review.location.line == 5)
    handler.update_buffer(Buffer(name, SOURCE + SNIPPET, 9, 1))
    wait_until(lambda: not dialog.isVisible())
    handler.release_buffer(name)
    wait_until(lambda: tracker.path is None)


def test_linked_script_without_a_suffix_is_recognised_in_the_title(
    handler, tracker, file, focus_window, wait_until
):
    handler.update_buffer(Buffer(file.with_name("deploy"), SOURCE, 7, 1))
    wait_until(lambda: tracker.path.name == "deploy")
    focus_window("deploy.md - shop - Visual Studio Code")
    assert tracker.path is None
    focus_window("deploy - shop - Visual Studio Code")
    assert tracker.path.name == "deploy"


def test_saved_paste_in_a_linked_file_is_left_to_its_editor(handler, session, file, copy_text, save_file):
    copy_text(SNIPPET)
    session.cancel()
    handler.update_buffer(Buffer(file, SOURCE, 7, 1))
    save_file(SOURCE + SNIPPET)
    assert session.offer is None


@pytest.mark.parametrize("outcome", ["accept", "dismiss", "cancel"])
def test_editor_requests_the_dialog(handler, dialog, file, wait_until, qapp, outcome):
    cancelled = Event()
    with ThreadPoolExecutor() as pool:
        future = pool.submit(
            handler.review_proposal, file, propose_paste(Paste(SOURCE, SNIPPET, 7)), cancelled.is_set
        )
        wait_until(dialog.isVisible)
        {"accept": dialog.accept_button.click, "dismiss": dialog.reject, "cancel": cancelled.set}[outcome]()
        wait_until(lambda: future.done() and not dialog.isVisible())
    assert (future.result() and future.result().source) == (SOURCE + ADAPTED if outcome == "accept" else None)
    assert (file.read_bytes().decode(), qapp.clipboard().text()) == (SOURCE, "")
