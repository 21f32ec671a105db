"""Plain widgets in which text stays text, and which ignore a mouse wheel that passes over them."""

import html
from collections.abc import Callable, Iterator
from functools import cmp_to_key
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStyleOptionToolButton,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bothways_gui import theme

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)
Part = QWidget | QLayout | None
"""None is a gap that stretches."""
MAX_FIELD_LETTERS = 36
"""A field widens for its text up to this, which fits the settings panel."""


def tip(text: str) -> str:
    """Qt reads tooltips as HTML, and wraps only those that are."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def described(widget: W, name: str, help: str) -> W:
    """Without a description of its own, a screen reader would read out the tooltip's markup."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tip(help))
    return widget


def letters(widget: QWidget, count: int) -> int:
    """A width that follows the font."""
    return widget.fontMetrics().horizontalAdvance("x" * count)


def label(
    text: str = "", *, faint: bool = False, bold: bool = False, wrap: bool = True, scale: float = 1.0
) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if faint:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if bold or scale != 1:
        font = made.font()
        font.setBold(bold)
        font.setPointSizeF(font.pointSizeF() * scale)
        made.setFont(font)
    return made


def field_label(text: str, field: QWidget, least_width: int) -> QLabel:
    made = label(text, wrap=False)
    made.setMinimumWidth(max(least_width, made.sizeHint().width()))
    made.setBuddy(field)
    return made


def problem_label() -> QLabel:
    made = label()
    made.setStyleSheet(f"color: {theme.problem_colour()}")
    return made


def popup_menu(parent: QWidget) -> QMenu:
    """It is freed when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def _set_up_button(made: QAbstractButton, text: str, help: str, act: Callable[[], object] | None) -> None:
    made.setText(menu_text(text))
    described(made, text, help)
    if act is not None:
        made.clicked.connect(lambda: act())


def button(text: str, help: str, act: Callable[[], object]) -> QPushButton:
    made = QPushButton(autoDefault=False)
    _set_up_button(made, text, help, act)
    return made


class ToolButton(QToolButton):
    _icon_name = ""

    def __init__(self, text: str, help: str, act: Callable[[], object] | None = None, icon: str = "") -> None:
        super().__init__(autoRaise=True)
        _set_up_button(self, text, help, act)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.show_icon(icon)

    def rename(self, text: str) -> None:
        self.setText(text)
        self.setAccessibleName(text)

    def show_icon(self, name: str) -> None:
        self._icon_name = name
        if name:
            self.setIcon(theme.icon(name))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.show_icon(self._icon_name)
        super().changeEvent(event)


def action_button(action: QAction, text: bool = False) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setDefaultAction(action)
    made.setAccessibleName(action.iconText())
    made.setAccessibleDescription(action.whatsThis())
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


class ComboBox(QComboBox):
    """It asks for the width of its current entry, and shortens one that still does not fit."""

    def __init__(self, letters: int = 6) -> None:
        super().__init__(minimumContentsLength=letters, maxVisibleItems=20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.most_letters = MAX_FIELD_LETTERS
        self.currentTextChanged.connect(self.updateGeometry)

    @property
    def text_room(self) -> int:
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, self._option(), QStyle.SubControl.SC_ComboBoxEditField, self
        )
        return field.width() - 2

    def minimumSizeHint(self) -> QSize:
        wanted = self.fontMetrics().horizontalAdvance(self.currentText()) + self.width() - self.text_room + 2
        return QSize(min(wanted, letters(self, self.most_letters)), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        option = self._option()
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideMiddle, self.text_room + 1
        )
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _filled(layout: L, parts: tuple[Part, ...], margin: int, spacing: int, stretch: Part) -> L:
    """`stretch` is the part that takes the spare room."""
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    if stretch is not None:
        layout.setStretchFactor(stretch, 1)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 6, stretch: Part = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing, stretch)


def column(*parts: Part, margin: int = 0, spacing: int = 6, stretch: Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing, stretch)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holding(layout))
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """The controls in view that take the focus, in reading order within each container."""

    def order(a: QWidget, b: QWidget) -> int:
        side_by_side = a.y() < b.geometry().bottom() and b.y() < a.geometry().bottom()
        return a.x() - b.x() if side_by_side else a.y() - b.y()

    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
        return
    children = (each for each in widget.children() if isinstance(each, QWidget))
    in_view = (each for each in children if each.isVisible() and not each.isWindow())
    for child in sorted(in_view, key=cmp_to_key(order)):
        yield from tab_stops(child)


class _Heading(ToolButton):
    """Checked while open, for a screen reader. The eye has the arrow, so it is not drawn pressed."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionToolButton()
        self.initStyleOption(option)
        option.state &= ~QStyle.StateFlag.State_On
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(QStyle.ComplexControl.CC_ToolButton, option)


class Fold(QWidget):
    """A heading that shows or hides what is under it."""

    def __init__(self, title: str, body: QWidget) -> None:
        super().__init__()
        self.body = body
        self.heading = _Heading(title, f"Show or hide: {title}.")
        self.heading.setCheckable(True)
        self.heading.toggled.connect(self.set_open)
        self.heading.setIconSize(self.heading.iconSize() * 0.6)
        font = self.heading.font()
        font.setBold(True)
        self.heading.setFont(font)
        self.setLayout(column(self.heading, body, spacing=2))
        self.set_open(False)

    def set_open(self, opened: bool) -> None:
        self.body.setVisible(opened)
        self.heading.setChecked(opened)
        self.heading.setArrowType(Qt.ArrowType.DownArrow if opened else Qt.ArrowType.RightArrow)


def finish_typing() -> None:
    """What is being typed counts, though a menu, a toolbar or the window's close button takes no focus."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit) and field.isModified():
        field.clearFocus()
