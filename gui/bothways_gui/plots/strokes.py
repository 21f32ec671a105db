"""Lines and bands, many to an item, since an item apiece is slow to make and to paint."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem

FURTHEST = 1e5
"""In the view's own units. The view clips to what can be seen."""
MAX_WIDE_LINES = 60
"""More are drawn one pixel wide, which Qt does many times as fast."""

Shape = tuple[QPainterPath, QPen | QColor]
"""Stroked with a pen, or filled with a colour."""


class Strokes(QGraphicsItem):
    def __init__(self, depth: int) -> None:
        super().__init__()
        self.setZValue(depth)
        self.shapes: Sequence[Shape] = []
        self.arrows: Sequence[tuple[QPainterPath, QPen]] = []

    def display(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self.setVisible(bool(shapes))
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(-FURTHEST, -FURTHEST, 2 * FURTHEST, 2 * FURTHEST)

    def shape(self) -> QPainterPath:
        """Nothing, so that the mouse passes through."""
        return QPainterPath()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for path, style in self.shapes:
            if isinstance(style, QPen):
                painter.strokePath(path, style)
            else:
                painter.fillPath(path, style)
        to_pixels = painter.transform()
        painter.setTransform(QTransform())
        for path, pen in self.arrows:
            back = to_pixels.map(QLineF(path.pointAtPercent(1), path.pointAtPercent(0)))
            barbs = [back.p1() + QLineF.fromPolar(9, back.angle() + turn).p2() for turn in (-24, 24)]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            painter.drawPolygon([back.p1(), *barbs])
        painter.setTransform(to_pixels)
