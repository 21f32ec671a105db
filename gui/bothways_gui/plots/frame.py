"""What surrounds a plot: its axes and their text."""

from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsItem

from bothways.arrays import Value
from bothways.output.figures.figure import FAINT, INK, Axis, Look, Span
from bothways.output.figures.maths import Maths, as_plain
from bothways.output.figures.ticks import axis_ticks, minor_ticks
from bothways_gui import theme
from bothways_gui.plots.text import draw_line, font_for, line_size, text_width

MAX_OVERHANG = 14
TICK = 5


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


class Caption(pg.GraphicsWidget):  # type: ignore[misc]
    """Text on one line or two, cut to fit."""

    def __init__(self, upright: bool = False) -> None:
        super().__init__()
        self.text, self._upright = "", upright

    def display(self, text: str, font: QFont) -> None:
        self.text = text if isinstance(text, Maths) else " ".join(text.split())
        self.setFont(font)
        self._fit()
        self.update()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _lines(self) -> list[str]:
        room, text = self.size().height() if self._upright else self.size().width(), as_plain(self.text)
        if line_size(self.text, self.font()).width() <= room or " " not in text:
            return [self.text]
        spaces = (index for index, letter in enumerate(text) if letter == " ")
        cut = min(spaces, key=lambda index: abs(2 * index - len(text)))
        return [text[:cut], text[cut + 1 :]]

    def _fit(self) -> None:
        thickness = len(self._lines()) * QFontMetrics(self.font()).height() + 2 if self.text else 0
        if self._upright:
            self.setFixedWidth(thickness)
        else:
            self.setFixedHeight(thickness)

    def paint(self, painter: QPainter, *_: object) -> None:
        box, lines = self.rect(), self._lines()
        if self._upright:
            painter.rotate(-90)
            box = QRectF(-box.height(), 0, box.height(), box.width())
        painter.setPen(theme.colour(INK))
        painter.setFont(self.font())
        box.setHeight(box.height() / len(lines))
        for index, line in enumerate(lines):
            draw_line(painter, box.translated(0, index * box.height()), line, centred=True)


class PixelLayer(QGraphicsItem):
    """Covers its view, is painted in pixels, and lets the mouse through."""

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e4, 1e4)

    def shape(self) -> QPainterPath:
        return QPainterPath()


class Backdrop(PixelLayer):
    """The grid, and the frame's top and right sides."""

    def __init__(self, view: pg.ViewBox, bottom: "Ruler", left: "Ruler") -> None:
        super().__init__(view)
        self._view, self._bottom, self._left, self.look = view, bottom, left, Look()
        self.setZValue(-200)

    def display(self, look: Look) -> None:
        self.look = look
        self.setVisible(look.grid or look.boxed)
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        width, height = self._view.width() - 1, self._view.height()
        lines = [QLineF(x, 0, x, height) for x in self._bottom.tick_pixels(width)]
        lines += [QLineF(width, height - y, 0, height - y) for y in self._left.tick_pixels(height)]
        if self.look.grid:
            painter.setPen(theme.colour(FAINT, 0.2))
            painter.drawLines(lines)
        if self.look.boxed:
            painter.setPen(theme.colour(FAINT))
            painter.drawPolyline([QPointF(0, 0), QPointF(width, 0), QPointF(width, height)])
            for line in lines if self.look.ticks_inside else ():
                line.setLength(TICK)
                painter.drawLine(line)


class Ruler(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, view: pg.ViewBox) -> None:
        super().__init__(side, maxTickLength=TICK)
        self.axis, self.data_scale, self._labels = Axis(), Scale(), dict[float, str]()
        self._font = QFont()
        self.setStyle(tickTextOffset=3, tickAlpha=255, hideOverlappingLabels=False, textFillLimits=[(0, 9.0)])
        self.linkToView(view)

    def display(self, axis: Axis, scale: Scale, look: Look, labelled: bool = True) -> None:
        self.axis, self.data_scale, self._font = axis, scale, font_for(look)
        self.setStyle(
            showValues=labelled, tickFont=self._font, tickLength=-TICK if look.ticks_inside else TICK
        )
        self.setPen(theme.colour(FAINT))
        self.setTextPen(theme.colour(INK))
        if self.orientation == "bottom":
            self.setHeight(QFontMetrics(self._font).height() * (2 if axis.time else 1) + 7 if labelled else 5)

    def tick_pixels(self, length: float) -> list[float]:
        low, high = self.range
        return [(at - low) / (high - low) * length for at in self.marks(low, high, length)]

    def marks(self, low: float, high: float, pixels: float) -> dict[float, str]:
        if self.axis.names:
            room = 170 if self.orientation == "left" else int(pixels / len(self.axis.names)) - 4
            found = [
                (float(at), QFontMetrics(self._font).elidedText(name, Qt.TextElideMode.ElideRight, room))
                for at, name in enumerate(self.axis.names)
            ]
        else:
            found = self._ticks(low, high, pixels)
            if found and self.orientation == "bottom":
                # pyqtgraph drops a label that overhangs the end, which can leave too few to read a scale by.
                overhang = text_width(found[-1][1], self._font) / 2 - MAX_OVERHANG
                end = high - (high - low) * overhang / max(pixels, 1)
                if self.data_scale.to_view(found[-1][0]) > end:
                    found = self._ticks(low, end, pixels)
        return {self.data_scale.to_view(value): as_plain(text) for value, text in found}

    def _ticks(self, low: float, high: float, pixels: float) -> list[tuple[float, str]]:
        digits = pixels / text_width("0", self._font)
        span = self.data_scale.span((low, high))
        return axis_ticks(self.axis, *span, digits, upright=self.orientation == "left")

    def width_needed(self, pixels: float) -> int:
        labels = self.marks(self.range[0], self.range[1], pixels).values()
        return max((text_width(text, self._font) for text in labels), default=0) + TICK + 7

    def tickValues(self, low: float, high: float, pixels: float) -> list[Any]:
        self._labels = self.marks(low, high, pixels)
        digits = pixels / text_width("0", self._font)
        minor = minor_ticks(self.axis, *self.data_scale.span((low, high)), digits)
        return [(1.0, list(self._labels)), (0.1, list(map(self.data_scale.to_view, minor)))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._labels[value] if spacing == 1 else "" for value in values]
