"""Plain widgets in which text stays text, and which ignore a mouse wheel that passes over them."""

import html
from collections.abc import Callable, Iterator
from functools import cmp_to_key
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPaintEvent, QPalette, QWheelEvent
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


def _wired(made: QAbstractButton, text: str, help: str, act: Callable[[], object] | None) -> None:
    made.setText(menu_text(text))
    described(made, text, help)
    if act is not None:
        made.clicked.connect(lambda: act())


def button(text: str, help: str, act: Callable[[], object]) -> QPushButton:
    made = QPushButton(autoDefault=False)
    _wired(made, text, help, act)
    return made


class ToolButton(QToolButton):
    def __init__(
        self,
        text: str,
        help: str,
        act: Callable[[], object] | None = None,
        icon: str = "",
        *,
        show_text: bool = True,
    ) -> None:
        super().__init__(autoRaise=True)
        _wired(self, text, help, act)
        self.setToolButtonStyle(
            Qt.ToolButtonStyle.ToolButtonTextBesideIcon
            if show_text
            else Qt.ToolButtonStyle.ToolButtonIconOnly
        )
        self._icon_name = ""
        self.show_icon(icon)

    def show_icon(self, name: str) -> None:
        self._icon_name = name
        if name:
            self.setIcon(theme.icon(name))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.show_icon(getattr(self, "_icon_name", ""))
        super().changeEvent(event)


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


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    _filled(layout, parts, margin, spacing)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, parts, margin, spacing)
    return layout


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
    for child in sorted(
        (each for each in children if each.isVisible() and not each.isWindow()), key=cmp_to_key(order)
    ):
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

    def __init__(self, title: str, body: QWidget, *, opened: bool = False) -> None:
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
        self.set_open(opened)

    def set_open(self, opened: bool) -> None:
        self.body.setVisible(opened)
        self.heading.setChecked(opened)
        self.heading.setArrowType(Qt.ArrowType.DownArrow if opened else Qt.ArrowType.RightArrow)


def finish_typing() -> None:
    """What is being typed counts, though a menu, a toolbar or the window's close button takes no focus."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit) and field.isModified():
        field.clearFocus()
