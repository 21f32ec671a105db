"""A small panel over the plot, in which one element's style is changed while the user watches."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QColorDialog, QFrame, QLayout, QToolButton, QWidget

from bothways.options import Settings
from bothways.output.figures import palette
from bothways.project import style as options
from bothways_gui.plots.elements import Changes, Element, Field
from bothways_gui.widgets.basics import button, column, described, finish_typing, label, row, scrolling
from bothways_gui.widgets.form import Form

SWATCHES = {"Black": "#000000", "Grey": "#777777"}
SWATCHES |= zip(("Blue", "Vermilion", "Green", "Pink", "Orange"), palette.COLOURS, strict=False)
CLEARANCE = 24
"""From the click, so that the thing clicked stays in sight."""


class StyleEditor(QFrame):
    def __init__(self, parent: QWidget, element: Element, changed: Callable[[Changes], object]) -> None:
        super().__init__(parent, frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.element, self._changed, self._style = element, changed, Settings()
        self._fields = {field.option.key: field for field in element.fields}
        self.setAccessibleName(f"Style of {element.title}")
        self.form = Form([field.option for field in element.fields], self._edit)
        title = label(element.title[:30], bold=True, wrap=False)
        head = row(title, None, button("Done", "Close these controls. Esc does too.", self.dismiss))
        if element.remove:
            head.insertWidget(2, button("Remove", "Take this off the figure.", self._remove))
        colours = [self._swatches(field) for key, field in self._fields.items() if key.endswith("_color")]
        self._body = column(*colours, self.form, None)
        self.setLayout(column(head, scrolling(self._body), margin=8))

    def display(self, style: Settings, columns: Sequence[str], fallbacks: Settings) -> None:
        self._style = style
        values = {key: field.read(style) for key, field in self._fields.items()}
        self.form.display(Settings({k: v for k, v in values.items() if v is not None}), columns, fallbacks)

    def open_near(self, place: QPoint) -> None:
        parent, line = self.parentWidget(), self.fontMetrics().height()
        assert parent is not None
        wanted = self._body.sizeHint()
        self.resize(
            max(wanted.width() + 2 * line, 17 * line), min(wanted.height() + 2 * line + 24, parent.height())
        )
        x = place.x() + CLEARANCE
        x = x if x + self.width() <= parent.width() else place.x() - CLEARANCE - self.width()
        self.move(max(x, 0), max(min(place.y() - line, parent.height() - self.height()), 0))
        self.show()
        next(iter(self.form.controls.values())).widget.setFocus()

    def dismiss(self) -> None:
        finish_typing()
        if (parent := self.parentWidget()) and self.isAncestorOf(parent.window().focusWidget() or parent):
            parent.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """No other key goes on to the plot, which would pan."""
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()

    def _edit(self, changes: dict[str, Any]) -> None:
        for key, value in changes.items():
            self._changed(self._fields[key].write(self._style, value))

    def _remove(self) -> None:
        assert self.element.remove is not None
        self.dismiss()
        self._changed(self.element.remove(self._style))

    def _swatches(self, field: Field) -> QLayout:
        def swatch(name: str, act: Callable[[], object], colour: str = "") -> QToolButton:
            made, pixmap = described(QToolButton(autoRaise=True), name, name), QPixmap(32, 32)
            made.setText("…")
            if colour:
                pixmap.fill(colour)
                made.setIcon(QIcon(pixmap))
            made.clicked.connect(lambda: act())
            return made

        def choose() -> None:
            dialog = QColorDialog(QColor(options.colour(field.read(self._style) or "black")), self)
            dialog.colorSelected.connect(lambda colour: self._edit({field.option.key: colour.name()}))
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.open()

        ready = [swatch(name, partial(self._edit, {field.option.key: c}), c) for name, c in SWATCHES.items()]
        return row(*ready, swatch("Another colour", choose), None, spacing=0)
