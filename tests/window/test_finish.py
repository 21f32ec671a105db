"""What every control owes the user."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QTableView,
    QWidget,
)

from bothways.methods.registry import METHODS
from bothways.project.examples import example_titles


def controls(window):
    for widget in window.findChildren(QWidget):
        is_control = isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QAbstractSlider)
        part_of_another = isinstance(widget, QScrollBar) or isinstance(
            widget.parent(), QTabBar | QTableView | QLineEdit
        )
        if is_control and widget.isVisible() and not part_of_another:
            yield widget


@pytest.mark.parametrize("title", example_titles()[:2])
def test_every_control_has_a_tooltip_and_a_name_and_the_window_fits_a_small_screen(user, title):
    user.press(title)
    for analysis in list(user.session.project.analyses.values()):
        user.go_to(analysis.name)
        for fold in user.workspace.settings.folds.values():
            fold.set_open(True)
        user.wait()
        for widget in controls(user.window):
            assert widget.toolTip() and (widget.accessibleName() or widget.text()), widget
            assert widget.mapTo(user.window, widget.rect().topRight()).x() < 1280, widget
        assert user.window.width() == 1280 and user.window.height() == 700


def test_the_wheel_leaves_fields_alone(worked):
    before = worked.session.project
    for widget in controls(worked.window):
        centre = QPointF(widget.rect().center())
        turn = QWheelEvent(
            centre,
            centre,
            QPoint(),
            QPoint(0, -120),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, turn)
    assert worked.session.project is before


def test_no_two_commands_share_a_key(user):
    keys = [key.toString() for action in user.window.commands.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_the_dark_theme_reaches_the_plot_and_is_remembered(worked, start):
    def background(user):
        return user.canvas.grab().toImage().pixelColor(2, 2).lightness()

    assert background(worked) > 200
    worked.menu("View", "Theme", "Dark")
    assert background(worked) < 60
    again = start()
    again.press(example_titles()[0])
    assert background(again) < 60


def test_every_method_has_a_help_page_with_a_picture(user):
    def read_all(dialog):
        for index, method in enumerate(METHODS.values()):
            dialog.names.setCurrentRow(index)
            user.wait()
            assert method.assumes in dialog.text.toPlainText()
            assert [rule.key for rule, _ in dialog.picture.panels[0].rules] == [method.id]
        dialog.reject()

    user.expect(read_all)
    user.menu("Help", "The Methods")
