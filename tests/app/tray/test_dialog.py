import pytest
from app.tray.fakes import ADAPTED, SNIPPET, SOURCE
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QLabel, QWidget

from adaptivepaste.tray.ui import theme
from adaptivepaste.tray.workflow.preview import Change
from adaptivepaste.tray.workflow.review import Group

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def rows(dialog, copy_text):
    copy_text(SNIPPET)
    return dialog.edit_list.rows


@pytest.fixture
def get_code(session):
    return lambda: session.review.adaptation.code


@pytest.fixture
def change_proposal(session, assistant, wait_until):
    """Propose again with other scores and no user input, as when the caret moves."""

    def change_proposal():
        assistant.scores = {"data": {"costs": 0.9, "prices": 0.05}, "cutoff": {"limit": 0.95}}
        session.update(session.offer)
        wait_until(lambda: not session.is_proposing)

    return change_proposal


@pytest.fixture
def press_key(dialog, session, qtbot, qapp, wait_until):
    def press_key(key, modifier=Qt.KeyboardModifier.NoModifier):
        if not dialog.isActiveWindow():
            session.show()
            wait_until(dialog.isActiveWindow)
        qtbot.keyClick(qapp.focusWidget(), key, modifier)

    return press_key


@pytest.fixture
def type_text(qtbot):
    def type_text(row, text):
        row.field.editor.selectAll()
        qtbot.keyClicks(row.field.editor, text)
        row.field.name_completer.popup().hide()

    return type_text


def test_each_row_has_its_replacement_and_confidence(rows):
    assert {
        key: (row.checkbox.isChecked(), row.field.editor.text(), row.confidence.text())
        for key, row in rows.items()
    } == {
        "data": (True, "prices", "80%"),
        "cutoff": (True, "limit", "60%"),
    }


def test_rows_are_grouped_with_unresolved_first_and_accept_counts_them(
    app, dialog, session, copy_text, type_text
):
    copy_text("import json\ncurrency = 'EUR'\nprint(json.dumps(data), currency, mystery)\n")
    groups = {group: [edit.old for edit in edits] for group, edits in session.review.groups.items()}
    assert [*groups.items()][:2] == [(Group.UNRESOLVED, ["mystery"]), (Group.WIRING, ["data"])]
    assert groups[Group.IMPORTS] == ["json"]
    assert dialog.accept_button.text() == "Accept with 1 unresolved"
    assert "mystery" in dialog.footnote.text()

    order = list(dialog.edit_list.rows)
    type_text(dialog.edit_list.rows["mystery"], "limit")
    assert (dialog.accept_button.text(), list(dialog.edit_list.rows)) == ("Accept", order)
    dialog.edit_list.rows["data"].checkbox.click()
    dialog.accept_button.click()
    assert app.toast.label.text().endswith("Then fill in data.")


def test_statements_and_imports_can_be_unchecked(dialog, session, copy_text):
    copy_text("import json\nprint(json.dumps(data))\nprint(len(data))\nprint(max(data))\n")
    dialog.edit_list.headers[Group.STATEMENTS].click()
    rows = {row.checkbox.text(): row for row in dialog.edit_list.rows.values()}
    rows["print(len(data))"].checkbox.click()
    rows["import json"].checkbox.click()
    assert session.review.text == SOURCE + "    print(json.dumps(prices))\n    print(max(prices))\n"
    assert [line.text for line in dialog.code_view.lines if line.change is Change.DROPPED] == [
        "    print(len(data))"
    ]
    assert dialog.accept_button.text() == "Accept with 1 unresolved"


def test_threshold_applies_to_undecided_rows_only(dialog, rows, get_code):
    dialog.wiring_slider.slider.setValue(70)
    assert "prices if x < cutoff" in get_code()
    assert rows["cutoff"].reason.text() == "Not defined in your file"
    rows["data"].checkbox.click()
    rows["cutoff"].checkbox.click()
    for percent in (0, 100):
        dialog.wiring_slider.slider.setValue(percent)
        assert "data if x < limit" in get_code()


def test_moving_one_slider_keeps_the_exact_value_of_the_other(app, dialog, session, copy_text):
    app.controller.preferences.update(naming=0.994)
    copy_text(SNIPPET)
    dialog.wiring_slider.slider.setValue(40)
    assert (session.review.thresholds.wiring, session.review.thresholds.naming) == (0.4, 0.994)


def test_second_option_and_typed_expression(rows, qtbot, type_text, get_code):
    qtbot.keyClick(rows["data"].field, Key.Key_Down)
    type_text(rows["cutoff"], "prices[0]")
    assert "in costs if x < prices[0]" in get_code()
    assert (rows["data"].field.editor.text(), rows["data"].confidence.text()) == ("costs", "15%")
    assert rows["cutoff"].reason.text() == "Your choice"


def test_field_completes_from_the_files_names(dialog, rows, press_key, qtbot, get_code):
    press_key(Key.Key_Shift)
    field = rows["cutoff"].field
    field.setFocus()
    field.editor.selectAll()
    qtbot.keyClicks(field.editor, "curr")
    popup = field.name_completer.popup()
    assert popup.isVisible()
    qtbot.keyClick(popup, Key.Key_Down)
    qtbot.keyClick(popup, Key.Key_Return)
    assert dialog.isVisible()
    assert "x < currency" in get_code()


@pytest.mark.parametrize("text", ["x", "class", "two words", "1st"])
def test_unusable_text_is_an_error_only_once_entered_and_blocks_accept(
    dialog, rows, qtbot, qapp, type_text, text
):
    row = rows["cutoff"]
    type_text(row, text)
    assert (row.field.editor.text(), row.field.property("tone"), row.reason.text()) == (text, "", "")
    qtbot.keyClick(row.field, Key.Key_Return)
    assert (row.field.property("tone"), row.reason.property("tone")) == ("error", "error")
    assert qapp.clipboard().text() == SNIPPET
    type_text(row, "limit")
    qtbot.keyClick(row.field, Key.Key_Return)
    assert qapp.clipboard().text() == ADAPTED


def test_name_is_taken_from_an_undecided_row_but_not_from_a_decided_one(session, rows, type_text, get_code):
    type_text(rows["cutoff"], "prices")
    assert "in data if x < prices" in get_code()
    type_text(rows["data"], "prices")
    assert list(session.review.errors) == ["data"]
    rows["cutoff"].checkbox.click()
    assert ("in prices if x < cutoff" in get_code(), session.review.errors) == (True, {})


def test_click_moves_the_paste_and_keeps_the_choices(dialog, session, rows, qtbot, wait_until):
    rows["cutoff"].checkbox.click()
    position = dialog.code_view.get_line_center(3).toPoint()
    qtbot.mouseClick(dialog.code_view.viewport(), Qt.MouseButton.LeftButton, pos=position)
    wait_until(lambda: dialog.subtitle.text() == "Line 5, where you moved it")
    assert not dialog.guess_badge.isVisible()
    assert session.review.text.splitlines()[4] == "    kept = [x for x in prices if x < cutoff]"


def test_paste_after_an_if_is_not_nested_until_the_user_chooses_that_depth(
    dialog, session, save_file, copy_text, press_key, wait_until
):
    source = SOURCE + "    if costs:\n        print(costs)\n"
    save_file(source)
    copy_text("print(data)")
    assert session.review.text == source + "    print(prices)\n"
    labels = [dialog.depth_box.itemText(index) for index in range(dialog.depth_box.count())]
    assert labels == ["At module level", "Inside def report", "Inside if costs"]
    press_key(Key.Key_Right, CONTROL)
    wait_until(lambda: session.review.text == source + "        print(prices)\n")
    assert dialog.depth_box.currentText() == "Inside if costs"


def test_long_line_scrolls_to_the_change(dialog, copy_text, press_key):
    copy_text(f"print(cutoff, {'1, ' * 100}data)")
    scroll_bar = dialog.code_view.horizontalScrollBar()
    assert scroll_bar.value() == 0 < scroll_bar.maximum()
    press_key(Key.Key_Shift)
    dialog.edit_list.rows["data"].field.setFocus()
    assert scroll_bar.value() > 0.95 * scroll_bar.maximum()
    copy_text(f"print({'1, ' * 100}data)")
    assert scroll_bar.value() > 0.95 * scroll_bar.maximum()


def test_accept_is_delayed_after_the_proposal_changes(
    dialog, session, rows, change_proposal, press_key, qapp, wait_until
):
    press_key(Key.Key_Shift)
    disabled_states = []
    session.changed.connect(lambda: disabled_states.append(not dialog.accept_button.isEnabled()))
    change_proposal()
    assert (disabled_states[0], rows["data"].field.editor.text()) == (True, "costs")
    wait_until(dialog.accept_button.isEnabled)
    press_key(Key.Key_Return)
    assert qapp.clipboard().text() == ADAPTED.replace("prices", "costs")


def test_new_proposal_keeps_the_users_choice(dialog, rows, change_proposal, get_code):
    rows["cutoff"].checkbox.click()
    change_proposal()
    assert "in costs if x < cutoff" in get_code()


def test_every_control_is_reachable_by_keyboard(dialog, session, rows, press_key, qapp, wait_until):
    visited = []
    while dialog.accept_button not in visited:
        press_key(Key.Key_Tab)
        visited.append(qapp.focusWidget())
    headers = dialog.edit_list.headers
    assert visited == [
        dialog.depth_box,
        dialog.code_view,
        headers[Group.WIRING],
        *(widget for row in rows.values() for widget in (row.checkbox, row.field)),
        headers[Group.STATEMENTS],
        dialog.wiring_slider.slider,
        dialog.naming_slider.slider,
        dialog.dismiss_button,
        dialog.accept_button,
    ]
    press_key(Key.Key_Up, CONTROL)
    wait_until(lambda: session.review.location.line == 6)
    press_key(Key.Key_Escape)
    assert (dialog.isVisible(), qapp.clipboard().text()) == (False, SNIPPET)


def test_many_rows_keep_their_tab_order_and_scroll(dialog, copy_text, press_key, qapp):
    copy_text(f"print(data, {', '.join(f'a{index}' for index in range(20))})")
    assert dialog.height() <= dialog.get_available_area().height()
    rows = list(dialog.edit_list.rows.values())[:20]
    press_key(Key.Key_Shift)
    dialog.edit_list.headers[Group.UNRESOLVED].setFocus()
    for widget in (widget for row in rows for widget in (row.checkbox, row.field)):
        press_key(Key.Key_Tab)
        assert qapp.focusWidget() is widget
    assert not rows[-1].visibleRegion().isEmpty()


def test_every_control_has_an_accessible_name(app, dialog, rows):
    for window in (dialog, app.settings_window, app.main_window, app.welcome_window):
        window.show()
        for widget in window.findChildren(QWidget):
            if (
                widget.isVisible()
                and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                and not widget.focusProxy()
            ):
                interface = QAccessible.queryAccessibleInterface(widget)
                assert widget.accessibleName() or interface.text(QAccessible.Text.Name), widget


def test_text_is_never_interpreted_as_markup(app, dialog, copy_text):
    copy_text("print(data)\nprint(1 & 2)\n")
    dialog.edit_list.headers[Group.STATEMENTS].click()
    assert "print(1 && 2)" in [row.checkbox.text() for row in dialog.edit_list.rows.values()]
    for window in (dialog, app.toast, app.settings_window, app.main_window, app.welcome_window):
        assert {label.textFormat() for label in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


@pytest.mark.parametrize(("name", "palette"), [("dark", theme.DARK), ("light", theme.LIGHT)])
def test_both_themes_are_painted(app, dialog, rows, name, palette):
    app.controller.preferences.update(theme=name)
    assert dialog.grab().toImage().pixelColor(dialog.width() // 2, 4).name() == palette.window
    assert dialog.code_view.grab().toImage().pixelColor(20, 1).name() == palette.base


def test_new_proposal_keeps_the_dragged_position(dialog, rows, change_proposal):
    dialog.move(40, 150)
    corner = dialog.geometry().bottomRight()
    change_proposal()
    assert dialog.geometry().bottomRight() == corner


def test_spurious_move_to_the_origin_is_ignored(dialog, rows, change_proposal):
    dialog.move(0, 0)
    change_proposal()
    assert dialog.geometry().bottomRight() == dialog.get_available_area().bottomRight()
