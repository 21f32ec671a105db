"""Points on screen: singly while they are few, and otherwise as density that sharpens when the view rests."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainterPath, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPixmapItem

from bothways.arrays import Indices
from bothways.output.figures import markers
from bothways.output.figures.density import MAX_DOTS, Picture, picture
from bothways.output.figures.figure import FAINT, INK, Box, Dots
from bothways.progress import Progress
from bothways_gui import theme
from bothways_gui.plots.frame import Scale
from bothways_gui.runner import Runner

CELL_PIXELS = 3
REACH_PIXELS = 8
DOT_PIXELS = 6.5
_ONE_AT_A_TIME = threading.Lock()
"""Several panels binning at once would leave the window no core of its own."""


@cache
def symbol(shape: str) -> QPainterPath:
    """Within a square of side 1."""
    path = QPainterPath()
    if shape in markers.ROUND:
        path.addEllipse(QRectF(-0.5, -0.5, 1, 1))
    else:
        path.addPolygon([QPointF(x, -y) for x, y in markers.OUTLINES[shape] / markers.extent(shape)])
        path.closeSubpath()
    return path


class _Scatter(pg.ScatterPlotItem):  # type: ignore[misc]
    def mouseClickEvent(self, event: Any) -> None:
        """Left to the view, which treats single points and density alike."""
        event.ignore()


class DotLayer(pg.ItemGroup):  # type: ignore[misc]
    def __init__(self, view: pg.ViewBox, runner: Runner) -> None:
        super().__init__()
        self._view, self._runner = view, runner
        self._scales = (Scale(), Scale())
        self._source: Callable[[], list[Dots]] | None = None
        self._whole: Picture | None = None
        self._shown: Picture | None = None
        self._binned_at: object = None
        self._scatters: list[pg.ScatterPlotItem] = []
        self.crowding = 1.0
        self._image = QGraphicsPixmapItem(self)
        self._image.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
        view.addItem(self, ignoreBounds=True)

    def display(self, source: Callable[[], list[Dots]], count: int, scales: tuple[Scale, Scale]) -> None:
        """A `source` of many points waits for `sharpen`, and runs off the window's thread."""
        self.stop()
        self._scales = scales
        if count <= MAX_DOTS:
            self._draw(Picture(self._box(), {mark: mark for mark in source()}))
            return
        self._source = source
        if self._shown is not None and self.transform().isIdentity():
            self._draw(self._shown)

    def clear(self) -> None:
        self._draw(Picture(self._box()))

    @property
    def drawn(self) -> bool:
        """Whether the latest points are on screen."""
        return self._source is None or self._whole is not None

    def stop(self) -> None:
        self._runner.cancel(self)
        self._source = self._whole = None

    def follow_view(self) -> None:
        """Fall back on the picture of all the points once the view leaves the sharp one."""
        if self._whole is None or self._shown is None or self._shown is self._whole:
            return
        (x0, x1), (y0, y1) = self._box()
        (left, right), (bottom, top) = self._shown.box
        if min(x0 - left, right - x1) < -0.25 * (x1 - x0) or min(y0 - bottom, top - y1) < -0.25 * (y1 - y0):
            self._draw(self._whole)

    def sharpen(self) -> None:
        source, box, whole = self._source, self._box(), self._whole
        if source is None or not all(high > low for low, high in box):
            return
        size = self._view.size()
        if (
            whole is not None
            and self._shown is not None
            and (self._shown.box, self._binned_at) == (box, size)
        ):
            return
        self._binned_at = size
        cells = max(8, int(size.width() / CELL_PIXELS)), max(8, int(size.height() / CELL_PIXELS))
        sx, sy = self._scales
        everything = (sx.low, sx.high), (sy.low, sy.high)
        colours = {name: theme.colour(name).name() for name in (INK, FAINT)}

        def work(progress: Progress) -> tuple[list[Dots], Picture, Picture]:
            def binned(box: Box) -> Picture:
                with _ONE_AT_A_TIME:
                    return picture(marks, box, cells, colours, progress=progress)

            marks = source()
            sharp = binned(box)
            is_everything = np.allclose(
                np.subtract(box, everything) / np.ptp(everything, axis=1)[:, None], 0, atol=1e-6
            )
            return (marks, sharp, whole or (sharp if is_everything else binned(everything)))

        def done(found: tuple[list[Dots], Picture, Picture]) -> None:
            marks, sharp, self._whole = found
            self._source = lambda: marks
            self._draw(sharp)

        self._runner.start(self, work, done)

    def nearest(self, x: float, y: float) -> tuple[Dots, int] | None:
        """The point within reach of this place in the data's units, if there is one."""
        if self._shown is None:
            return None
        (x0, x1), (y0, y1) = self._box()
        candidates: list[tuple[Dots, Indices]] = [
            (mark, np.arange(len(mark.x))) for mark in self._shown.single.values()
        ]
        (left, right), (bottom, top) = self._shown.box
        for mark, owners in self._shown.owners.items():
            row = int((y - bottom) / (top - bottom) * owners.shape[0])
            column = int((x - left) / (right - left) * owners.shape[1])
            near = owners[max(row - 3, 0) : max(row + 4, 0), max(column - 3, 0) : max(column + 4, 0)]
            candidates.append((mark, near[near >= 0]))
        best, reach = None, float(REACH_PIXELS)
        for mark, which in candidates:
            across = (mark.x[which] - x) / (x1 - x0) * self._view.width()
            up = (mark.y[which] - y) / (y1 - y0) * self._view.height()
            distances = np.nan_to_num(np.hypot(across, up), nan=np.inf)
            if len(which) and distances.min() <= reach:
                best, reach = (mark, int(which[distances.argmin()])), distances.min()
        return best

    def _box(self) -> Box:
        x, y = self._view.viewRange()
        return self._scales[0].span(x), self._scales[1].span(y)

    def _draw(self, picture: Picture) -> None:
        self._shown, (sx, sy) = picture, self._scales
        self.setTransform(QTransform())
        self._image.setVisible(picture.image is not None)
        if picture.image is not None:
            height, width, _ = picture.image.shape
            self._image.setPixmap(
                QPixmap.fromImage(QImage(picture.image.data, width, height, QImage.Format.Format_RGBA8888))
            )
            (x0, x1), (y0, y1) = sx.to_view(np.array(picture.box[0])), sy.to_view(np.array(picture.box[1]))
            self._image.setTransform(QTransform((x1 - x0) / width, 0, 0, (y1 - y0) / height, x0, y0))
        while len(self._scatters) < len(picture.single):
            self._scatters.append(_Scatter())
            self._scatters[-1].setParentItem(self)
        while len(self._scatters) > len(picture.single):
            discard(self._scatters.pop())
        for scatter, mark in zip(self._scatters, picture.single.values(), strict=True):
            finite = np.isfinite(mark.x) & np.isfinite(mark.y)
            colour = theme.colour(mark.colour, mark.opacity)
            scatter.setData(
                sx.to_view(mark.x[finite]),
                sy.to_view(mark.y[finite]),
                symbol=symbol(mark.shape),
                size=DOT_PIXELS * mark.diameter(self.crowding),
                antialias=True,
                pen=None if mark.filled else pg.mkPen(colour, width=1.3),
                brush=pg.mkBrush(colour) if mark.filled else None,
            )


def discard(item: QGraphicsItem) -> None:
    scene = item.scene()
    if scene is not None:
        scene.removeItem(item)
