"""What surrounds a plot: its axes and their text."""

from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from bothways.arrays import Value
from bothways.output.figures.figure import FAINT, INK, Axis, Span
from bothways.output.figures.ticks import axis_ticks
from bothways_gui import theme

MAX_OVERHANG = 14


@dataclass(frozen=True)
class Scale:
    """Data are drawn between 0 and 1, where Qt's transforms are exact enough whatever their size."""

    low: float = 0.0
    high: float = 1.0

    @property
    def size(self) -> float:
        return self.high - self.low

    def to_view(self, values: Value) -> Value:
        return (values - self.low) / self.size

    def to_data(self, values: Value) -> Value:
        return self.low + values * self.size

    def span(self, in_view: Span) -> Span:
        return self.to_data(in_view[0]), self.to_data(in_view[1])


def metrics() -> QFontMetrics:
    return QFontMetrics(QApplication.font())


def text_width(text: str) -> int:
    return max(map(metrics().horizontalAdvance, text.split("\n")))


class Caption(pg.GraphicsWidget):  # type: ignore[misc]
    """Plain text on one line or two, cut to fit. pyqtgraph's own labels would read it as HTML."""

    def __init__(self, upright: bool = False) -> None:
        super().__init__()
        self.text, self._upright = "", upright

    def display(self, text: str) -> None:
        self.text = " ".join(text.split())
        self._fit()
        self.update()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _lines(self) -> list[str]:
        room = int(self.size().height() if self._upright else self.size().width())
        lines = [self.text]
        if metrics().horizontalAdvance(self.text) > room and " " in self.text:
            spaces = (index for index, letter in enumerate(self.text) if letter == " ")
            cut = min(spaces, key=lambda index: abs(2 * index - len(self.text)))
            lines = [self.text[:cut], self.text[cut + 1 :]]
        return [metrics().elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines]

    def _fit(self) -> None:
        thickness = len(self._lines()) * metrics().height() + 2 if self.text else 0
        (self.setFixedWidth if self._upright else self.setFixedHeight)(thickness)

    def paint(self, painter: QPainter, *_: object) -> None:
        box = self.rect()
        if self._upright:
            painter.rotate(-90)
            box = QRectF(-box.height(), 0, box.height(), box.width())
        painter.setPen(theme.colour(INK))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "\n".join(self._lines()))


class Ruler(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, view: pg.ViewBox) -> None:
        super().__init__(side, maxTickLength=4)
        self.axis, self.data_scale, self._labels = Axis(), Scale(), dict[float, str]()
        self.setStyle(tickTextOffset=3, tickAlpha=255, hideOverlappingLabels=False, textFillLimits=[(0, 9.0)])
        self.linkToView(view)

    def display(self, axis: Axis, scale: Scale, labelled: bool = True) -> None:
        self.axis, self.data_scale = axis, scale
        self.setStyle(showValues=labelled)
        self.setPen(theme.colour(FAINT))
        self.setTextPen(theme.colour(INK))
        if self.orientation == "bottom":
            self.setHeight(metrics().height() * (2 if axis.time else 1) + 7 if labelled else 5)

    def marks(self, low: float, high: float, pixels: float) -> dict[float, str]:
        if self.axis.names:
            room = 170 if self.orientation == "left" else int(pixels / len(self.axis.names)) - 4
            found = [
                (float(at), metrics().elidedText(name, Qt.TextElideMode.ElideRight, room))
                for at, name in enumerate(self.axis.names)
            ]
        else:
            found = self._ticks(low, high, pixels)
            if found and self.orientation == "bottom":
                # pyqtgraph drops a label that overhangs the end, which can leave too few to read a scale by.
                overhang = text_width(found[-1][1]) / 2 - MAX_OVERHANG
                end = high - (high - low) * overhang / max(pixels, 1)
                if self.data_scale.to_view(found[-1][0]) > end:
                    found = self._ticks(low, end, pixels)
        return {self.data_scale.to_view(value): text for value, text in found}

    def _ticks(self, low: float, high: float, pixels: float) -> list[tuple[float, str]]:
        digits = pixels / metrics().horizontalAdvance("0")
        span = self.data_scale.span((low, high))
        return axis_ticks(self.axis, *span, digits, upright=self.orientation == "left")

    def width_needed(self, pixels: float) -> int:
        return (
            max(
                map(text_width, self.marks(self.range[0], self.range[1], pixels).values()),
                default=0,
            )
            + 11
        )

    def tickValues(self, low: float, high: float, pixels: float) -> list[Any]:
        self._labels = self.marks(low, high, pixels)
        return [(1.0, list(self._labels))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._labels[value] for value in values]
