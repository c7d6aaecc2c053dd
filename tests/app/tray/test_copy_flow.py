"""From a copy to Accept and Undo."""

import threading
from unittest.mock import patch

import pytest
from app.tray.fakes import ADAPTED, SNIPPET, SOURCE
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from adaptivepaste.desktop.base import ClipboardError

LONG_SOURCE = SOURCE + "\n\nclass Shop:\n" + "".join(f"    field_{index} = 0\n" for index in range(40))
CARET_SOURCE = SOURCE + "    <|>\n"
EDITOR, UNSAVED_EDITOR = "report.py - gedit", "*report.py - gedit"


def test_copy_accept_and_undo(app, dialog, assistant, copy_text, qapp, qtbot, file):
    copy_text(SNIPPET)
    assert dialog.isVisible()
    assert qapp.clipboard().text() == SNIPPET
    assert threading.main_thread() not in assistant.threads

    with qtbot.assertNotEmitted(app.controller.clipboard.copied, wait=100):
        dialog.accept_button.click()
        assert qapp.clipboard().text() == ADAPTED
    with qtbot.assertNotEmitted(app.controller.clipboard.copied, wait=100):
        app.toast.undo_button.click()
        assert qapp.clipboard().text() == SNIPPET
    assert not dialog.isVisible()
    assert file.read_bytes().decode() == SOURCE


def test_undo_keeps_a_newer_copy(app, dialog, copy_text, qapp):
    copy_text(SNIPPET)
    dialog.accept_button.click()
    copy_text("a shopping list")
    app.actions.undo.trigger()
    assert qapp.clipboard().text() == "a shopping list"
    assert "copied since" in app.toast.label.text()


def test_undo_without_focus_opens_the_main_window_on_wayland(app, dialog, copy_text, qapp, wait_until):
    copy_text(SNIPPET)
    dialog.accept_button.click()
    app.controller.desktop.can_write_without_focus = False
    with patch.object(QApplication, "focusWindow", return_value=None):
        app.actions.undo.trigger()
    assert qapp.clipboard().text() == ADAPTED
    wait_until(app.main_window.isActiveWindow)
    app.actions.undo.trigger()
    assert qapp.clipboard().text() == SNIPPET


@pytest.mark.parametrize(
    "text",
    [
        "Call me (after six) please",
        "data",
        "print(prices)",
        'currency = "🙂"',
        "print(unknown)",
        "f(" * 60_000,
    ],
    ids=lambda text: text[:20],
)
def test_copy_with_nothing_to_change_shows_nothing(app, dialog, copy_text, focus_window, text):
    focus_window(EDITOR, CARET_SOURCE)
    copy_text(text)
    assert (dialog.isVisible(), app.toast.isVisible()) == (False, False)
    assert app.controller.get_status().icon_name == "watching"


@pytest.mark.parametrize(
    ("has_caret", "confidence", "is_shown"), [(True, 0.4, True), (True, 0.1, False), (False, 0.4, False)]
)
def test_near_threshold_option_is_shown_only_at_a_known_caret(
    dialog, assistant, copy_text, focus_window, has_caret, confidence, is_shown
):
    focus_window(EDITOR, *[CARET_SOURCE] * has_caret)
    assistant.scores = {"data": {"prices": confidence}}
    copy_text(SNIPPET)
    assert dialog.isVisible() == is_shown


def test_caret_and_unsaved_text_are_used(
    dialog, session, assistant, save_file, copy_text, focus_window, qapp
):
    save_file(LONG_SOURCE)
    focus_window(
        UNSAVED_EDITOR, "Scratch<|>", LONG_SOURCE.replace("print(currency)", "fresh = costs\n    <|>")
    )
    focus_window("Filter a list - Stack Overflow — Mozilla Firefox")
    assistant.scores = {"data": {"fresh": 0.9}, "cutoff": {"limit": 0.9}}
    copy_text(SNIPPET)
    assert (dialog.subtitle.text(), dialog.guess_badge.isVisible()) == ("Line 7, at your caret", False)
    dialog.accept_button.click()
    assert qapp.clipboard().text() == "kept = [x for x in fresh if x < limit]\n    print(kept)"


def test_open_dialog_follows_the_caret_until_the_snippet_is_pasted(
    dialog, session, copy_text, focus_window, wait_until
):
    focus_window(EDITOR, CARET_SOURCE)
    copy_text(SNIPPET)
    focus_window(EDITOR, SOURCE.replace("print", "<|>print"))
    wait_until(lambda: session.review.location.line == 6)
    focus_window(EDITOR, f"{SOURCE}    {SNIPPET}<|>")
    wait_until(lambda: not dialog.isVisible())


def test_open_dialog_keeps_the_last_caret_if_the_editor_stops_answering(
    app, dialog, session, copy_text, focus_window
):
    focus_window(EDITOR, CARET_SOURCE)
    copy_text(SNIPPET)
    offer, app.controller.desktop.editor_texts = session.offer, ()
    focus_window(UNSAVED_EDITOR)
    assert (dialog.isVisible(), session.offer) == (True, offer)


def test_guessed_position_is_labelled(dialog, copy_text, save_file, wait_for_proposal):
    copy_text(SNIPPET)
    assert (dialog.guess_badge.isVisible(), dialog.subtitle.text()[:18]) == (True, "Line 7, at the end")
    save_file(SOURCE.replace('"🙂"', '"euro"'))
    wait_for_proposal()
    assert dialog.guess_badge.isVisible()
    assert dialog.subtitle.text().startswith("Line 6, after your last saved edit")


@pytest.mark.parametrize(("source", "title"), [(LONG_SOURCE, "shop.py - Kate"), (SOURCE, "shop.py * — Kate")])
def test_without_a_good_guess_the_paste_is_adapted_once_saved(
    app, dialog, file, tracker, copy_text, save_file, focus_window, wait_until, source, title
):
    path = file.with_name("shop.py")
    path.write_bytes(source.encode())
    wait_until(lambda: tracker.path == path)
    focus_window(title)
    copy_text(SNIPPET)
    assert (dialog.isVisible(), app.controller.get_status().icon_name) == (False, "watching")
    focus_window("shop.py — Kate")
    save_file(source.replace(SOURCE, f"{SOURCE}    {SNIPPET}"), path)
    dialog.accept_button.click()
    assert path.read_bytes().decode() == source.replace(SOURCE, SOURCE + ADAPTED)


def test_secret_closes_the_dialog_and_is_not_adapted(app, dialog, session, copy_text, qapp, wait_until):
    copy_text(SNIPPET)
    secret = QMimeData()
    secret.setText("print(data)")
    secret.setData("x-kde-passwordManagerHint", b"secret")
    qapp.clipboard().setMimeData(secret)
    wait_until(lambda: not dialog.isVisible())
    app.actions.adapt.trigger()
    assert session.offer is None


def test_slow_proposal_for_an_older_copy_is_discarded(app, session, assistant, qapp, qtbot):
    assistant.may_propose.clear()
    for text in (SNIPPET, "print(cutoff)"):
        with qtbot.waitSignal(app.controller.clipboard.copied):
            qapp.clipboard().setText(text)
    with qtbot.waitSignal(session.announced):
        assistant.may_propose.set()
    assert session.review.adaptation.code == "print(limit)\n"


def test_adapt_now_reports_text_that_is_not_python(app, copy_text, wait_until):
    copy_text("Call me after six, please.")
    app.actions.adapt.trigger()
    wait_until(app.toast.isVisible)
    assert "Python" in app.toast.label.text()


def test_adapt_now_reports_a_clipboard_error(app):
    def read_clipboard():
        raise ClipboardError("Timed out.")

    app.controller.desktop.read_clipboard = read_clipboard
    app.actions.adapt.trigger()
    assert app.toast.label.text() == "Timed out."


def test_unexpected_error_quotes_no_code(app, copy_text, wait_until, monkeypatch):
    monkeypatch.setattr("app.tray.fakes.propose_paste", lambda paste, scores: {}[paste.snippet])
    copy_text(SNIPPET)
    app.actions.adapt.trigger()
    wait_until(app.toast.isVisible)
    assert app.toast.label.text() == "AdaptivePaste failed (KeyError)."


def test_pause_clears_the_history_and_stops_reading(app, dialog, copy_text, qapp, qtbot, wait_until):
    copy_text(SNIPPET)
    app.actions.pause.trigger()
    history = app.controller.history
    assert (dialog.isVisible(), [*history.proposals, *history.copies]) == (False, [])
    assert app.controller.get_status().icon_name == "paused"
    with qtbot.assertNotEmitted(app.controller.clipboard.copied, wait=100):
        qapp.clipboard().setText("print(data)")
    app.actions.adapt.trigger()
    wait_until(dialog.isVisible)


@pytest.mark.parametrize(
    ("mode", "can_show_without_focus", "expected"),
    [
        ("icon", True, []),
        ("notification", True, ["2 changes for report.py"]),
        ("dialog", False, ["2 changes for report.py"]),
    ],
)
def test_notification_modes(
    app, dialog, session, copy_text, wait_until, mode, can_show_without_focus, expected
):
    app.controller.preferences.update(notify=mode)
    app.controller.desktop.can_show_without_focus = can_show_without_focus
    notifications = []
    session.notification_requested.connect(notifications.append)
    copy_text(SNIPPET)
    assert (dialog.isVisible(), app.controller.get_status().icon_name, notifications) == (
        False,
        "ready",
        expected,
    )
    app.icon.activated.emit(app.icon.ActivationReason.Trigger)
    wait_until(dialog.isVisible)


def test_ignored_dialog_hides_and_can_be_reopened(app, dialog, session, copy_text, wait_until):
    copy_text(SNIPPET)
    session.is_focused = False
    session.hide_if_ignored()
    assert (dialog.isVisible(), app.controller.get_status().icon_name) == (False, "ready")
    app.actions.adapt.trigger()
    wait_until(dialog.isVisible)


def test_recent_proposal_is_recomputed(app, dialog, session, copy_text, save_file, wait_until, qapp):
    copy_text(SNIPPET)
    copy_text("a shopping list")
    save_file(SOURCE + "    pass\n")
    (action,) = app.icon.recent_menu.actions()
    action.trigger()
    wait_until(dialog.isVisible)
    assert session.review.location.line == 8
    dialog.accept_button.click()
    app.actions.undo.trigger()
    assert qapp.clipboard().text() == "a shopping list"
