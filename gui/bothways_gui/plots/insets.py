"""Text within a panel: the equation and the legend, which can be dragged, and words among the points."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QGraphicsItem

from bothways.output.figures.figure import INK, Axis, Box, Mark, Panel, Place, Texts
from bothways.output.figures.placement import Size, corner, text_corners
from bothways_gui import theme
from bothways_gui.plots.frame import PixelLayer
from bothways_gui.plots.legend import KEY, paint_key
from bothways_gui.plots.text import draw_line, line_size

MARGIN, PADDING = 5, 4
GAP = 7
"""Between a point and its name."""


class Inset(pg.GraphicsObject):  # type: ignore[misc]
    moved = Signal(object)

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__(view)
        self._view, self._size, self._font = view, QSizeF(), QFont()
        self.lines: list[tuple[Mark | None, str]] = []
        self.place: Place = (0.0, 1.0)
        self.setZValue(10)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.hide()

    def display(self, lines: list[tuple[Mark | None, str]], font: QFont) -> None:
        self.prepareGeometryChange()
        self.lines, self._font = lines, font
        sizes = [line_size(text, font) + QSizeF(KEY if mark else 0, 0) for mark, text in lines]
        width, height = max((each.width() for each in sizes), default=0), sum(each.height() for each in sizes)
        self._size = QSizeF(width + 2 * PADDING, height + 2 * PADDING)
        self.update()

    @property
    def shares(self) -> Size | None:
        """Of the panel, with the margin."""
        if not self.lines:
            return None
        width, height = self._size.width() + 2 * MARGIN, self._size.height() + 2 * MARGIN
        return width / max(self._view.width(), 1), height / max(self._view.height(), 1)

    def put(self, place: Place | None) -> None:
        self.setVisible(place is not None and bool(self.lines))
        if place is not None and (shares := self.shares):
            self.place, (left, bottom) = place, corner(place, shares)
            top = (1 - bottom - shares[1]) * self._view.height()
            self.setPos(round(left * self._view.width()) + MARGIN, round(top) + MARGIN)

    def boundingRect(self) -> QRectF:
        return QRectF(QPointF(), self._size)

    def paint(self, painter: QPainter, *_: object) -> None:
        backing = theme.background()
        backing.setAlphaF(0.7)
        painter.fillRect(self.boundingRect(), backing)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        height = (self._size.height() - 2 * PADDING) / max(len(self.lines), 1)
        for index, (mark, text) in enumerate(self.lines):
            box = QRectF(PADDING, PADDING + index * height, self._size.width() - 2 * PADDING, height)
            if mark is not None:
                paint_key(painter, mark, QRectF(box.left(), box.center().y() - 5, KEY - 6, 10))
            painter.setPen(theme.colour(INK))
            draw_line(painter, box.adjusted(KEY if mark else 0, 0, 0, 0), text)

    def mouseDragEvent(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton or (shares := self.shares) is None:
            return
        event.accept()
        if event.isStart():
            self._start = self.place
        shift = event.scenePos() - event.buttonDownScenePos()
        travel = np.maximum((1 - np.array(shares)) * (self._view.width(), self._view.height()), 1)
        across, up = np.clip(self._start + np.array([shift.x(), -shift.y()]) / travel, 0, 1)
        self.put((float(across), float(up)))
        if event.isFinish():
            self.moved.emit(self.place)


class Words(PixelLayer):
    """Laid out when the view rests. Until then each keeps its distance from its point."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__(view)
        self._view, self._font = view, QFont()
        self._panel = Panel(Axis(), Axis(), [])
        self._offsets: list[tuple[Texts, int, QRectF]] = []
        self.box: Box = ((0, 1), (0, 1))
        self.setZValue(9)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def display(self, panel: Panel, font: QFont) -> None:
        self._panel, self._font = panel, font

    def lay_out(self) -> None:
        self._offsets, frame = [], (self._view.width(), self._view.height())
        for mark in (each for each in self._panel.marks if isinstance(each, Texts)):
            sizes = [line_size(text, self._font) for text in mark.texts]
            corners = text_corners(
                mark, self._panel, self.box, frame, [(each.width(), each.height()) for each in sizes], GAP
            )
            for index, (left, bottom) in corners.items():
                box = QRectF(QPointF(left, frame[1] - bottom - sizes[index].height()), sizes[index])
                self._offsets.append((mark, index, box.translated(-self._point(mark, index))))
        self.setVisible(bool(self._offsets))
        self.update()

    def _point(self, mark: Texts, index: int) -> QPointF:
        (x0, x1), (y0, y1) = self.box
        across, down = (mark.x[index] - x0) / (x1 - x0), (y1 - mark.y[index]) / (y1 - y0)
        return QPointF(across * self._view.width(), down * self._view.height())

    def placed(self) -> list[tuple[Texts, int, QRectF]]:
        return [(mark, index, box.translated(self._point(mark, index))) for mark, index, box in self._offsets]

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setFont(self._font)
        for mark, index, box in self.placed():
            painter.setPen(theme.colour(mark.colour))
            draw_line(painter, box, mark.texts[index])
