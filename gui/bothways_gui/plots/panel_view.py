"""One set of axes on screen, with zooming, hovering and selecting."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainterPath, QPen, QTransform

from bothways.arrays import Floats, Indices, Value
from bothways.fitting.line import Line
from bothways.output.figures import maths
from bothways.output.figures.density import MAX_DOTS
from bothways.output.figures.figure import Axis, Band, Curve, Dots, Look, Mark, Panel, Rule, Span
from bothways.output.figures.placement import arrange
from bothways.progress import Progress
from bothways_gui import theme
from bothways_gui.plots.dots import DotLayer
from bothways_gui.plots.frame import Backdrop, Caption, Ruler, Scale
from bothways_gui.plots.insets import Inset, Words
from bothways_gui.plots.strokes import MAX_WIDE_LINES, Strokes
from bothways_gui.plots.text import font_for
from bothways_gui.runner import Runner

RESTING_MILLISECONDS = 70
ADDING = Qt.KeyboardModifier.ControlModifier


def _halo(pen: QPen) -> QPen:
    """Sets a line off from the density behind it."""
    halo = QPen(theme.background(), 2 * pen.widthF())
    halo.setCosmetic(True)
    return halo


def _shows_the_same(new: Axis, old: Axis) -> bool:
    return (new.label, new.log, new.time) == (old.label, old.log, old.time)


class _View(pg.ViewBox):  # type: ignore[misc]
    """Dragging pans; or marks a region, while selecting or with Shift held."""

    region_marked = Signal(QRectF, bool)
    clicked = Signal(QPointF, bool)
    double_clicked = Signal()

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.selecting = False
        self.drags_something: Callable[[Any], bool] = lambda event: False
        self.disableAutoRange()
        self.setLimits(minXRange=1e-9, minYRange=1e-9, maxXRange=1e4, maxYRange=1e4)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if axis is None and event.button() == Qt.MouseButton.LeftButton and self.drags_something(event):
            event.accept()
            return
        marking = self.selecting or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not marking or axis is not None or event.button() != Qt.MouseButton.LeftButton:
            self.rbScaleBox.hide()
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.rbScaleBox.setPen(pg.mkPen(theme.SELECTION))
        self.rbScaleBox.setBrush(theme.colour(theme.SELECTION, 0.1))
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            region = QRectF(self.mapToView(event.buttonDownPos()), self.mapToView(event.pos())).normalized()
            self.region_marked.emit(region, bool(event.modifiers() & ADDING))

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            if event.double():
                self.double_clicked.emit()
            else:
                self.clicked.emit(self.mapToView(event.pos()), bool(event.modifiers() & ADDING))


class PanelView(pg.GraphicsLayout):  # type: ignore[misc]
    picked = Signal(object, bool)
    """Rows of the data set, and whether they add to the selection."""
    arranged = Signal()
    """The legend may have come into the panel, or left it."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.panel = Panel(Axis(), Axis(), [])
        self.scales = (Scale(), Scale())
        self.zoomed = self._resized = False
        self.view = _View()
        self.left, self.bottom = Ruler("left", self.view), Ruler("bottom", self.view)
        self.title, self.x_label, self.y_label = Caption(), Caption(), Caption(upright=True)
        self.setContentsMargins(0, 4, 12, 2)
        self.setSpacing(0)
        # Were its width to follow its margins, a square panel and its neighbour would never come to rest.
        self.setMinimumWidth(1)
        self.setPreferredWidth(100)
        places = {
            self.title: (0, 2),
            self.y_label: (1, 0),
            self.left: (1, 1),
            self.view: (1, 2),
            self.bottom: (2, 2),
            self.x_label: (3, 2),
        }
        for item, place in places.items():
            self.addItem(item, *place)
        self.look = Look()
        self.backdrop, self.words = Backdrop(self.view, self.bottom, self.left), Words(self.view)
        self.equation, self.legend = Inset(self.view), Inset(self.view)
        self.dots, self._highlights = DotLayer(self.view, runner), DotLayer(self.view, runner)
        self._highlights.setZValue(4)
        layers = [Strokes(depth) for depth in (-2, -1, 1, 2, 3)]
        self._bands, self._hairlines, self._halos, self._curves, self.drawn_rules = layers
        for layer in layers:
            layer.setParentItem(self.view.childGroup)
        self.rules: list[tuple[Rule, QPen]] = []
        self.resting = QTimer(self, singleShot=True, interval=RESTING_MILLISECONDS)
        self.resting.timeout.connect(self._sharpen)
        self.view.sigRangeChanged.connect(self._follow_view)
        self.view.sigResized.connect(self._refit)
        self.view.sigRangeChangedManually.connect(self._note_zoom)
        self.view.clicked.connect(self._pick_point)
        self.view.region_marked.connect(self._pick_region)

    def display(
        self,
        panel: Panel,
        look: Look,
        legend: Sequence[Mark],
        *,
        x_labelled: bool,
        bare: bool,
        x_span: Span | None,
    ) -> None:
        """A zoom is kept for as long as the axes show the same things."""
        same = _shows_the_same(panel.x, self.panel.x) and _shows_the_same(panel.y, self.panel.y)
        # While the dial turns, a legend that came and went would make the plot jump.
        was_out = bool(self.legend.lines) and not self.legend.isVisibleTo(self.view)
        stays_out = was_out and same and look == self.look and len(self.legend.lines) <= len(legend) + 1
        limits_changed = look.limits != self.look.limits
        kept = self.box() if self.zoomed and same and not limits_changed else None
        self.panel, self.zoomed = panel, kept is not None
        self.scales = Scale(*(x_span or panel.spans[0])), Scale(*panel.spans[1])
        self.look, font, small = look, font_for(look), font_for(look, 0.9)
        letter = f"({panel.letter}) " if panel.letter else ""
        self.title.display(maths.joined(letter, panel.title), font)
        self.x_label.display(panel.x.label if x_labelled and not bare else "", font)
        self.y_label.display("" if bare else panel.y.label, font)
        self.bottom.display(panel.x, self.scales[0], look, x_labelled)
        self.left.display(panel.y, self.scales[1], look)
        self.backdrop.display(look)
        self.equation.display([(None, line) for line in panel.equation], font)
        self.equation.setOpacity(1)
        self.legend.display([] if bare else [(mark, mark.label) for mark in legend], font)
        self.words.display(panel, small)
        self._draw_strokes()
        self.dots.crowding = self._highlights.crowding = panel.crowding
        self.dots.setZValue(3.5 if panel.dots_on_top else 0)
        self.view.setAspectLocked(panel.equal_aspect, self.scales[0].size / self.scales[1].size)
        if kept is None:
            self.reset()
        else:
            x, y = (
                tuple(scale.to_view(np.array(span))) for scale, span in zip(self.scales, kept, strict=True)
            )
            self.view.setRange(xRange=x, yRange=y, padding=0)
        if not same:
            self.dots.clear()
        self.dots.display(lambda: panel.dots, panel.dot_count, self.scales)
        self._place_rules()
        self._arrange(stays_out)
        self.resting.start()

    def stop(self) -> None:
        self.resting.stop()
        for work in (self.dots, self._highlights):
            work.stop()
        self._runner.cancel(self)

    def box(self) -> tuple[Span, Span]:
        x, y = self.view.viewRange()
        return self.scales[0].span(x), self.scales[1].span(y)

    def reset(self) -> None:
        self.zoomed = False
        self.view.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)

    def highlight(self, rows: Indices) -> None:
        linked = self.panel.dots if len(rows) else []

        def chosen() -> list[Dots]:
            found = [
                mark.take(np.flatnonzero(np.isin(mark.rows, rows)))
                for mark in linked
                if mark.rows is not None
            ]
            return [
                replace(mark, colour=theme.SELECTION, size=1.3 * mark.size, opacity=1)
                for mark in found
                if len(mark.x)
            ]

        self._highlights.clear()
        self._highlights.display(chosen, self.panel.dot_count if linked else 0, self.scales)
        self.resting.start()

    def move_rule(self, key: str, line: Line) -> None:
        """Ahead of a new figure. The bands may be its own, so are hidden while it is out of place."""
        self.rules = [
            (replace(rule, line=line) if rule.key == key else rule, pen) for rule, pen in self.rules
        ]
        self._place_rules()
        placed = [mark.line.slope for mark in self.panel.marks if isinstance(mark, Rule) and mark.key == key]
        self._bands.setVisible(placed == [line.slope])
        self.equation.setOpacity(1 if placed == [line.slope] else 0)

    def shear_dots(self, scale: float, slope: float, offset: float) -> None:
        """Show each y as scale·y + slope·(x − the axis's start) + offset, without touching the points."""
        sx, sy = self.scales
        shear = QTransform(
            1, slope * sx.size / sy.size, 0, scale, 0, (offset + (scale - 1) * sy.low) / sy.size
        )
        self.dots.setTransform(shear)
        self._highlights.setTransform(shear)

    def in_data(self, place: QPointF) -> tuple[float, float]:
        in_view = self.view.mapSceneToView(place)
        return self.scales[0].to_data(in_view.x()), self.scales[1].to_data(in_view.y())

    def in_scene(self, x: Value, y: Value) -> tuple[Value, Value]:
        area, ((x0, x1), (y0, y1)) = self.view.mapRectToScene(self.view.rect()), self.box()
        across, down = (x - x0) / (x1 - x0), (y1 - y) / (y1 - y0)
        return area.left() + across * area.width(), area.top() + down * area.height()

    def point_at(self, place: QPointF) -> tuple[Dots, int] | None:
        return self.dots.nearest(self.scales[0].to_data(place.x()), self.scales[1].to_data(place.y()))

    def _path(self, x: Floats, y: Floats) -> QPainterPath:
        in_view = self.scales[0].to_view(x).clip(-1e3, 1e3), self.scales[1].to_view(y).clip(-1e3, 1e3)
        path: QPainterPath = pg.arrayToQPath(*in_view, connect="finite")
        return path

    @property
    def curves(self) -> list[Curve]:
        edges = [edge for mark in self.panel.marks if isinstance(mark, Band) for edge in mark.edges]
        return [*edges, *(mark for mark in self.panel.marks if isinstance(mark, Curve))]

    def _arrange(self, legend_stays_out: bool = False) -> None:
        """Not while panning, under which the text should hold still."""
        box = self.words.box = self.box()
        self.words.lay_out()
        places = arrange(self.panel, box, self.look, self.equation.shares, self.legend.shares)
        was_inside = self.legend.isVisibleTo(self.view)
        self.equation.put(places.equation)
        self.legend.put(places.legend if places.legend_is_clear and not legend_stays_out else None)
        if was_inside != self.legend.isVisibleTo(self.view):
            self.arranged.emit()

    def _draw_strokes(self) -> None:
        marks = self.panel.marks
        self._halos.display([])
        curves = self.curves
        rules = [mark for mark in marks if isinstance(mark, Rule)]
        wide = [curve for curve in curves if curve.arrow or not theme.is_hairline(curve.pen)]
        crowded = len(rules) + sum(1 + np.isnan(curve.x).sum() for curve in wide) > MAX_WIDE_LINES
        self.rules = [(rule, theme.qt_pen(rule.pen, crowded)) for rule in rules]
        hairlines = [each for each in curves if each not in wide]
        for layer, drawn in ((self._curves, wide), (self._hairlines, hairlines)):
            layer.display([(self._path(each.x, each.y), theme.qt_pen(each.pen, crowded)) for each in drawn])
        self._curves.arrows = [(self._path(c.x, c.y), theme.qt_pen(c.pen)) for c in curves if c.arrow]
        bands = [mark for mark in marks if isinstance(mark, Band)]
        self._bands.display([(self._outline(band), theme.band_colour(band)) for band in bands])

    def _outline(self, band: Band) -> QPainterPath:
        return self._path(np.r_[band.x, band.x[::-1]], np.r_[band.low, band.high[::-1]])

    def _place_rules(self) -> None:
        box, (sx, sy) = self.box(), self.scales
        shapes = []
        for rule, pen in self.rules:
            x, y = rule.across(*box)
            path = QPainterPath(QPointF(sx.to_view(x[0]), sy.to_view(y[0])))
            path.lineTo(sx.to_view(x[1]), sy.to_view(y[1]))
            shapes.append((path, pen))
        self.drawn_rules.display(shapes)
        if self.panel.dot_count > MAX_DOTS:
            self._halos.display([(path, _halo(pen)) for path, pen in shapes if pen.widthF() > 1])

    def _follow_view(self) -> None:
        self.words.box = self.box()
        self._place_rules()
        for layer in (self.dots, self._highlights):
            layer.follow_view()
        self.resting.start()

    def room_needed(self) -> float:
        """Beside the axes, for their labels."""
        return float(self.y_label.maximumWidth() + self.left.width_needed(self.view.height()))

    def give_room(self, room: float) -> None:
        """A square panel takes what is left over as margins."""
        width = room - self.y_label.maximumWidth()
        if not 0 <= (self.left.fixedWidth or 0) - width < 1:
            self.left.setWidth(width)
        spare = max(self.width() - room - self.view.height() - 12, 0) if self.panel.square else 0
        self.setContentsMargins(spare / 2, 4, 12 + spare / 2, 2)

    def _refit(self) -> None:
        if not self.zoomed and self.panel.equal_aspect:
            self.reset()
        for inset in (self.equation, self.legend):
            inset.put(inset.place if inset.isVisibleTo(self.view) else None)
        self._resized = True
        self.resting.start()

    def _note_zoom(self) -> None:
        self.zoomed = True

    def _sharpen(self) -> None:
        if self._resized:
            self._arrange()
        else:
            self.words.lay_out()
        self._resized = False
        for layer in (self.dots, self._highlights):
            layer.sharpen()

    def _pick_point(self, place: QPointF, adding: bool) -> None:
        mark, index = self.point_at(place) or (None, 0)
        self.picked.emit(
            np.empty(0, int) if mark is None or mark.rows is None else mark.rows[[index]], adding
        )

    def _pick_region(self, region: QRectF, adding: bool) -> None:
        x0, x1 = self.scales[0].span((region.left(), region.right()))
        y0, y1 = self.scales[1].span((region.top(), region.bottom()))
        marks = self.panel.dots

        def inside(progress: Progress) -> Indices:
            rows = [
                m.rows[(m.x >= x0) & (m.x <= x1) & (m.y >= y0) & (m.y <= y1)]
                for m in marks
                if m.rows is not None
            ]
            return np.sort(np.concatenate([np.empty(0, int), *rows]), kind="stable")

        self._runner.start(self, inside, lambda rows: self.picked.emit(rows, adding))
