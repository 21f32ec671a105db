"""Restyling a figure on screen by clicking and dragging its parts, or from its menu."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtWidgets import QMenu

from bothways.arrays import Floats, Indices
from bothways.options import Option, Settings
from bothways.output.figures import maths
from bothways.output.figures.by_column import MAX_LABELS
from bothways.output.figures.figure import Band, Curve, Dots, Mark, Place, Rule, Texts, name_of
from bothways.output.figures.style import NOTES
from bothways.points.guess import identifier
from bothways.project import style as options
from bothways_gui import theme
from bothways_gui.plots import elements
from bothways_gui.plots.elements import Changes, Element
from bothways_gui.plots.figure_view import FigureView
from bothways_gui.plots.panel_view import PanelView
from bothways_gui.plots.style_editor import StyleEditor
from bothways_gui.widgets.basics import menu_text

REACH_PIXELS = 5
MAX_MARKS_IN_MENU = 24


class Styling(QObject):
    changed = Signal(object, object)
    """Changes to the style, and the gesture of which they are part."""

    def __init__(self, plot: FigureView) -> None:
        super().__init__(plot)
        self._plot, self.style = plot, Settings()
        self.editor: StyleEditor | None = None
        self._held: tuple[Option[Any], int, dict[int, QPointF], object] | None = None
        """What is being dragged: its option, its index there, where its ends began, and the gesture."""
        plot.canvas.scene().sigMouseClicked.connect(self._click)
        plot.legend.clicked.connect(self._click_strip)
        plot.panel_made.connect(self._watch)
        plot.menu_opening.connect(self._fill)

    def display(self, style: Settings) -> None:
        self.style = style
        if self.editor is None or self.editor.isHidden():
            return
        figure = self._plot.figure
        try:
            first = figure.panels[0]
            labels = Settings({options.X_LABEL.key: first.x.label, options.Y_LABEL.key: first.y.label})
            self.editor.display(style, figure.dataset.names if figure.dataset else (), labels)
        except IndexError:
            # What it showed is gone, as after an undo.
            self.editor.hide()

    def edit(self, element: Element, place: QPoint | None = None) -> None:
        self.dismiss()
        self.editor = StyleEditor(self._plot, element, self._change)
        self.editor.show()
        self.display(self.style)
        self.editor.open_near(place or QPoint(self._plot.width(), 0))

    def dismiss(self, keep_typing: bool = True) -> None:
        editor, self.editor = self.editor, None
        if editor is not None:
            self.blockSignals(not keep_typing)
            editor.dismiss()
            self.blockSignals(False)
            editor.deleteLater()

    def zoom(self) -> Changes:
        """The limits that would give a file the view on screen."""
        view = self._plot.panels[0] if self._plot.panels else None
        if view is None or not view.zoomed:
            return {}
        axes = zip((view.panel.x, view.panel.y), view.box(), strict=True)
        ends = [elements.written(axis, end, high - low) for axis, (low, high) in axes for end in (low, high)]
        return {option.key: end for option, end in zip(options.LIMITS, ends, strict=True)}

    def _fill(self, menu: QMenu, place: QPointF, selection: Indices) -> None:
        """Everything that a click does, for the keyboard too. `place` is in the scene."""
        figure, view = self._plot.figure, self._plot.panels[0]
        parts = menu.addMenu("&Style")
        marks = {(name_of(mark), type(mark)): mark for mark in view.panel.marks if _can_style(mark)}
        for mark in list(marks.values())[:MAX_MARKS_IN_MENU]:
            element = elements.of_mark(mark, figure, self.style)
            name = maths.as_plain(mark.label)[:50] or name_of(mark).capitalize() or element.title
            parts.addAction(menu_text(name), partial(self.edit, element))
        for index, (_, _, text) in enumerate(map(options.NOTE.read, self.style[options.NOTE])):
            parts.addAction(menu_text(f"Note: {text[:40]}"), partial(self.edit, elements.note(index)))
        parts.addSeparator()
        for element in (
            elements.X_AXIS,
            elements.Y_AXIS,
            elements.LEGEND,
            elements.EQUATION,
            elements.FIGURE,
        ):
            parts.addAction(element.title, partial(self.edit, element))
        area = view.view.sceneBoundingRect()
        place = place if area.contains(place) else area.center()
        adding = menu.addMenu("&Add")
        adding.addAction("&Note", partial(self._add_note, place))
        adding.addAction("&Arrow", partial(self._add_arrow, place))
        adding.addAction("&Reference Line", self._add_reference)
        if len(selection) and figure.dataset is not None:
            rows = figure.dataset.row_numbers(selection[:MAX_LABELS]).tolist()
            adding.addAction("&Labels on the Selected Points", partial(self._label, rows))

    def _change(self, changes: Changes, gesture: object = None) -> None:
        self.changed.emit(changes, gesture)

    def _append(self, option: Option[Any], entry: str) -> int:
        index = len(self.style[option])
        self._change({option.key: [*self.style[option], entry]})
        return index

    def _written(self, place: QPointF) -> tuple[str, str]:
        view = self._plot.panels[0]
        (x, y), ((x0, x1), (y0, y1)) = view.in_data(place), view.box()
        return elements.written(view.panel.x, x, x1 - x0), elements.written(view.panel.y, y, y1 - y0)

    def _add_note(self, place: QPointF) -> None:
        index = self._append(options.NOTE, ",".join((*self._written(place), "Note")))
        self.edit(elements.note(index), self._in_plot(place + QPointF(60, 30)))

    def _add_arrow(self, place: QPointF) -> None:
        inward = self._plot.panels[0].view.sceneBoundingRect().center() - place
        start = place + QPointF(50 if inward.x() > 0 else -50, 40 if inward.y() > 0 else -40)
        self._append(options.ARROW, ",".join((*self._written(start), *self._written(place))))

    def _add_reference(self) -> None:
        """At first the panel's diagonal, so that it is in view."""
        (x0, x1), (y0, y1) = self._plot.panels[0].box()
        slope = float(f"{(y1 - y0) / (x1 - x0):.3g}")
        index = self._append(options.REFERENCE_LINE, f"{slope:g},{y0 - slope * x0:.6g},Reference")
        self.edit(elements.reference_line(index))

    def _label(self, rows: list[int]) -> None:
        dataset, changes = self._plot.figure.dataset, dict[str, Any]({options.LABEL_ROWS.key: rows})
        if dataset is not None and options.LABEL_COLUMN not in self.style:
            names = identifier(dataset)
            changes[options.LABEL_COLUMN.key] = names.name if names else None
        self._change(changes)

    def _watch(self, view: PanelView) -> None:
        def put(option: Option[Any], place: Place) -> None:
            self._change({option.key: "{:.3f},{:.3f}".format(*place)})

        view.equation.moved.connect(partial(put, options.EQUATION_AT))
        view.legend.moved.connect(partial(put, options.LEGEND_AT))
        view.view.drags_something = partial(self._drag, view)

    def _in_plot(self, place: QPointF) -> QPoint:
        on_screen: QPoint = self._plot.canvas.mapToGlobal(self._plot.canvas.mapFromScene(place))
        return self._plot.mapFromGlobal(on_screen)

    def _click_strip(self, mark: object, place: QPoint) -> None:
        self.edit(elements.LEGEND if mark else elements.FIGURE, self._plot.mapFromGlobal(place))

    def _click(self, event: Any) -> None:
        """A first click on a point selects it, and a click elsewhere clears the selection: neither styles."""
        if event.button() != Qt.MouseButton.LeftButton:
            return
        place = event.scenePos()
        self.dismiss()
        view = next((each for each in self._plot.panels if each.sceneBoundingRect().contains(place)), None)
        if view is None or view.panel.blank or event.modifiers():
            return
        before = self._plot.selection_before_click
        if view.view.sceneBoundingRect().contains(place) and not self._on_text(view, place):
            point = view.point_at(view.view.mapSceneToView(place))
            if point and (point[0].rows is None or point[0].rows[point[1]] in before):
                self.edit(elements.of_mark(point[0], self._plot.figure, self.style), self._in_plot(place))
            if point or len(before):
                return
        if not event.double() and (element := self._element_at(view, place)):
            self.edit(element, self._in_plot(place))

    def _on_text(self, view: PanelView, place: QPointF) -> Element | None:
        for inset, element in ((view.equation, elements.EQUATION), (view.legend, elements.LEGEND)):
            if inset.isVisible() and inset.sceneBoundingRect().contains(place):
                return element
        return next((elements.note(index) for index, _ in self._notes_at(view, place)), None)

    def _notes_at(self, view: PanelView, place: QPointF) -> Iterator[tuple[int, QPointF]]:
        for mark, index, box in view.words.placed() if view is self._plot.panels[0] else ():
            if mark.key == NOTES and box.contains(view.words.mapFromScene(place)):
                yield index, QPointF(*view.in_scene(mark.x[index], mark.y[index]))

    def _element_at(self, view: PanelView, place: QPointF) -> Element | None:
        area = view.view.sceneBoundingRect()
        if not area.contains(place):
            if place.y() > area.bottom():
                return elements.X_AXIS
            return elements.Y_AXIS if place.x() < area.left() else elements.FIGURE
        mark = _mark_at(view, place)
        element = elements.of_mark(mark, self._plot.figure, self.style) if mark else None
        return self._on_text(view, place) or element

    def _drag(self, view: PanelView, event: Any) -> bool:
        """Of a note, or of either end of an arrow."""
        start = event.buttonDownScenePos()
        if event.isStart():
            held = [(options.NOTE, index, {0: at}) for index, at in self._notes_at(view, start)]
            arrows = [curve for curve in view.curves if curve.arrow and view is self._plot.panels[0]]
            for index, arrow in enumerate(arrows):
                ends = {2 * n: QPointF(*view.in_scene(arrow.x[n], arrow.y[n])) for n in (0, 1)}
                near = {n: at for n, at in ends.items() if (at - start).manhattanLength() < 3 * REACH_PIXELS}
                if near or _distance(view, arrow.x, arrow.y, start) <= REACH_PIXELS:
                    held.append((options.ARROW, index, near or ends))
            self._held = (*held[0], object()) if held else None
        if self._held is None:
            return False
        option, index, ends, gesture = self._held
        moved = {n: self._written(at + event.scenePos() - start) for n, at in ends.items()}
        parts = {n + step: text for n, pair in moved.items() for step, text in enumerate(pair)}
        self._change(elements.with_parts(option, self.style, index, parts), gesture)
        return True


def _can_style(mark: Mark) -> bool:
    return isinstance(mark, Dots) or (not isinstance(mark, Texts) and bool(name_of(mark)))


@np.errstate(all="ignore")
def _distance(view: PanelView, x: Floats, y: Floats, place: QPointF) -> float:
    """In pixels, to the nearest piece of a curve."""
    across, down = view.in_scene(x, y)
    ends = across + 1j * down - complex(place.x(), place.y())
    pieces = np.diff(ends)
    along = np.clip((-ends[:-1] / pieces).real, 0, 1)
    return float(np.nanmin(np.abs(ends[:-1] + along * pieces), initial=np.inf))


def _mark_at(view: PanelView, place: QPointF) -> Mark | None:
    """The nearest line within reach, or else the band under the mouse."""
    lines: dict[Curve | Rule, float] = {
        curve: _distance(view, curve.x, curve.y, place) for curve in view.curves
    }
    for rule, _ in view.rules:
        across, up = np.array(rule.across(*view.box()))
        lines[rule] = _distance(view, across, up, place)
    near = [mark for mark, distance in lines.items() if distance <= REACH_PIXELS and _can_style(mark)]
    if near:
        return max(
            near, key=lambda mark: (not theme.is_hairline(mark.pen), -round(lines[mark]), mark.pen.width)
        )
    x, y = view.in_data(place)
    for band in (mark for mark in view.panel.marks if isinstance(mark, Band) and mark.opacity):
        low, high = (np.interp(x, band.x, edge, np.nan, np.nan) for edge in (band.low, band.high))
        if low <= y <= high:
            return band
    return None
