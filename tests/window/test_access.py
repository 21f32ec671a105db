"""The window through a screen reader, in high contrast, and with no mouse."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QWidget

from bothways.project.examples import example_titles
from bothways_gui import theme
from tests.window.test_finish import controls

Role, Text = QAccessible.Role, QAccessible.Text
NAMED = {
    Role.Button,
    Role.ButtonMenu,
    Role.CheckBox,
    Role.ComboBox,
    Role.EditableText,
    Role.Slider,
    Role.Tree,
}


def announced(window):
    """As plain values: PySide crashes if one of these interfaces outlives its widget."""
    for widget in window.findChildren(QWidget):
        if widget.isVisible() and (part := QAccessible.queryAccessibleInterface(widget)):
            yield part.role(), part.text(Text.Name), part.text(Text.Description), type(widget)


def press_tab(user):
    QTest.keyClick(QApplication.focusWidget() or user.window, Qt.Key.Key_Tab)
    return QApplication.focusWidget()


@pytest.mark.parametrize("title", [None, *example_titles()])
def test_every_control_has_a_plain_name_and_is_reached_by_tab(user, title):
    if title:
        user.press(title)
        for fold in user.workspace.settings.folds.values():
            fold.set_open(True)
        user.wait()
    parts = list(announced(user.window))
    assert len(parts) > 20
    for role, name, description, kind in parts:
        assert not re.search(r"</?(qt|br|b|i)>|&\w+;", name + description), (name, description)
        assert name or role not in NAMED, kind
    user.qtbot.waitUntil(user.window.isActiveWindow)
    reached = {press_tab(user) for _ in range(150)}
    # What the toolbar does is in the menus.
    wanted = [each for each in controls(user.window) if not isinstance(each.parent(), QToolBar)]
    assert [each.accessibleName() for each in wanted if each.isEnabled() and each not in reached] == []


def test_tab_goes_down_the_settings(worked):
    worked.control("x").setFocus()
    worked.qtbot.waitUntil(worked.window.isActiveWindow)
    stops = [press_tab(worked) for _ in range(30)]
    places = [each.mapTo(worked.window, each.rect().center()).y() for each in stops]
    first, last = (
        stops.index(each) for each in (worked.control("group"), worked.workspace.settings.dial.slider)
    )
    assert places[first:last] == sorted(places[first:last]) and last - first > 8


def test_a_section_says_whether_it_is_open(worked):
    fold = next(each for each in worked.workspace.settings.folds.values() if each.isVisible())

    def heard():
        state = QAccessible.queryAccessibleInterface(fold.heading).state()
        return bool(state.checkable), bool(state.checked)

    assert heard() == (True, False)
    QTest.keyClick(fold.heading, Qt.Key.Key_Space)
    assert heard() == (True, True) and fold.body.isVisible()


def test_the_data_are_sorted_from_a_menu(worked):
    worked.tab("Data")
    grid = worked.cell(0, 1)
    grid.customContextMenuRequested.emit(grid.rect().center())
    menu = next(each for each in worked.window.findChildren(QMenu) if each.isVisible())
    menu.setActiveAction(menu.actions()[-1])
    QTest.keyClick(menu, Qt.Key.Key_Return)
    worked.wait()
    assert [grid.model().index(row, 1).data() for row in range(5)] == ["10", "20", "30", "40", "50"]


def test_high_contrast_brings_back_the_system_s_colours(worked, monkeypatch):
    roles, system = QPalette.ColorRole, QApplication.style().standardPalette()
    worked.menu("View", "Theme", "Dark")
    monkeypatch.setattr(theme, "has_high_contrast", lambda: True)
    worked.menu("View", "Theme", "Dark")
    for widget in (worked.window, worked.window.tree, worked.control("log_x")):
        for role in (roles.Window, roles.Base, roles.Text, roles.Highlight):
            assert widget.palette().color(role) == system.color(role)
        assert widget.palette().color(roles.PlaceholderText) == system.color(roles.Text)
    assert worked.canvas.grab().toImage().pixelColor(2, 2) == system.color(roles.Base)
