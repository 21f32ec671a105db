"""A figure on screen."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolTip, QWidget

from bothways.arrays import Indices
from bothways.output.figures.figure import Dots, Figure
from bothways_gui import theme
from bothways_gui.plots.dots import discard
from bothways_gui.plots.legend import Legend
from bothways_gui.plots.panel_view import PanelView
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import column, popup_menu, scrolling, tip

_PANS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_ZOOMS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
LINES_FOR_A_PANEL = 9
PANELS_AT_ONCE = 4

# Qt already merges moves of the mouse. pyqtgraph's own limit would drop the last of a quick one.
pg.setConfigOption("mouseRateLimit", 0)

MAX_FITS = 12
"""For one figure at one size. In small panels, each axis's label can make the other's wrap, without end."""


def _line_up(stacked: list[PanelView]) -> None:
    """Panels in one column get equally wide axes."""
    room = max((view.room_needed() for view in stacked), default=0)
    for view in stacked:
        view.give_room(room)


class FigureView(QWidget):
    picked = Signal(object, bool)
    panel_made = Signal(object)
    menu_opening = Signal(QMenu, QPointF, object)
    """With its place in the scene, and the selected rows."""

    def __init__(self, runner: Runner, *, bare: bool = False) -> None:
        """A bare figure has no legend or axis labels, and does not move."""
        super().__init__()
        self._runner, self._bare = runner, bare
        self.figure = Figure([])
        self.panels: list[PanelView] = []
        self.describe_row: Callable[[int], str] = lambda row: ""
        self._selection: Indices = np.empty(0, int)
        self.selection_before_click = self._selection
        self._selecting = self._sharing = False
        self._grid_shape: tuple[int, int] | None = None
        self._steps: Iterator[PanelView] = iter(())
        self._fitted: object = None
        self._fits = 0
        self._drawing, self._fitting = (QTimer(self, singleShot=True, interval=wait) for wait in (5, 40))
        self._drawing.timeout.connect(self._draw_some)
        self._fitting.timeout.connect(self._fit_axes)
        self.legend, self.canvas = Legend(), pg.GraphicsLayoutWidget()
        self.canvas.setBackground(theme.background())
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.ci.setContentsMargins(4, 2, 0, 2)
        self.canvas.ci.setSpacing(0)
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.viewport().installEventFilter(self)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus if bare else Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Plot")
        self.setAccessibleDescription("Arrow keys pan, plus and minus zoom, and Home resets the view.")
        self.setLayout(
            column(self.legend, self.canvas if bare else scrolling(column(self.canvas)), spacing=0)
        )
        self.legend.setVisible(not bare)

    def display(self, figure: Figure) -> None:
        """A figure of many panels is drawn a few at a time, between which the window stays alive."""
        self.figure = figure
        self.canvas.setBackground(theme.background())
        # A grid of many panels scrolls, where squeezing it would leave nothing to see.
        rows = math.ceil(len(figure.panels) / figure.columns) if figure.columns > 1 else 0
        self.canvas.setMinimumHeight(rows * LINES_FOR_A_PANEL * self.fontMetrics().height())
        self._steps = self._draw()
        self._draw_some()

    @property
    def laid_out(self) -> bool:
        return not (self._drawing.isActive() or self._fitting.isActive())

    @property
    def complete(self) -> bool:
        """Whether all of the figure is on screen."""
        return self.laid_out and all(view.dots.drawn for view in self.panels)

    def highlight(self, rows: Indices) -> None:
        self._selection = rows
        for view in self.panels:
            view.highlight(rows)

    def toggle_selecting(self) -> None:
        selecting = self._selecting = not self._selecting
        self.canvas.viewport().setCursor(
            Qt.CursorShape.CrossCursor if selecting else Qt.CursorShape.ArrowCursor
        )
        for view in self.panels:
            view.view.selecting = selecting

    def reset(self) -> None:
        for view in reversed(self.panels):
            view.reset()

    def panel(self, key: str) -> PanelView | None:
        return next((view for view in self.panels if view.panel.key == key), None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The menu acts on the point under the mouse, or on the selection that it is part of."""
        place = self.canvas.mapToScene(self.canvas.mapFrom(self, event.pos()))
        if event.reason() == QContextMenuEvent.Reason.Mouse and (found := self._point_at(place)):
            mark, index = found
            if mark.rows is not None and mark.rows[index] not in self._selection:
                self.picked.emit(mark.rows[[index]], False)
        if self.actions():
            menu = popup_menu(self)
            menu.addActions(self.actions())
            if self.panels:
                menu.addSeparator()
                self.menu_opening.emit(menu, place, self._selection)
            menu.popup(event.globalPos())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """When the mouse rests, Qt asks the scene for a tip, and its empty answer would close ours."""
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            self.selection_before_click = self._selection
        return event.type() == QEvent.Type.ToolTip

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "canvas"):
            self.display(self.figure)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A frame shows that the keys now go here."""
        by_key = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.canvas.setFrameShape(QFrame.Shape.Box if by_key else QFrame.Shape.NoFrame)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.canvas.setFrameShape(QFrame.Shape.NoFrame)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Home:
            self.reset()
        elif self.panels and (key in _PANS or key in _ZOOMS):
            view, (across, up) = self.panels[0].view, _PANS.get(key, (0, 0))
            view.translateBy(x=0.1 * across * view.viewRect().width(), y=0.1 * up * view.viewRect().height())
            view.scaleBy((_ZOOMS.get(key, 1.0),) * 2)
            self.panels[0].zoomed = True
        else:
            super().keyPressEvent(event)

    def _show_strip(self) -> None:
        shown = [view.legend for view in self.panels if view.legend.isVisibleTo(view)]
        inside = {text for legend in shown for _, text in legend.lines}
        self.legend.display(self.figure, [mark for mark in self.figure.legend if mark.label not in inside])

    def _draw_some(self) -> None:
        many = len(self.figure.panels) > PANELS_AT_ONCE
        steps = list(islice(self._steps, PANELS_AT_ONCE if many else None))
        if many and steps:
            self._drawing.start()
        else:
            self._drawing.stop()

    def _draw(self) -> Iterator[PanelView]:
        """Yields after each panel that it makes or fills."""
        figure = self.figure
        if self._grid_shape != (len(figure.panels), figure.columns):
            yield from self._rebuild()
        elif len(figure.panels) > PANELS_AT_ONCE:
            for view in self.panels:
                view.setOpacity(0)
        legends = figure.legends
        shared = figure.panels[0].spans[0] if figure.share_x else None
        for column_of_panels in range(figure.columns):
            stacked = range(column_of_panels, len(figure.panels), figure.columns)
            for index in stacked:
                view, panel = self.panels[index], figure.panels[index]
                labelled = not figure.share_x or index == len(self.panels) - 1
                self._sharing = True
                view.display(
                    panel, figure.look, legends[index], x_labelled=labelled, bare=self._bare, x_span=shared
                )
                self._sharing = False
                view.view.selecting = self._selecting
                view.highlight(self._selection)
                self.canvas.ci.layout.setRowStretchFactor(index // figure.columns, round(100 * panel.height))
                yield view
            _line_up([self.panels[index] for index in stacked])
            for index in stacked:
                self.panels[index].setOpacity(0 if figure.panels[index].blank else 1)
        if self.panels:
            self._share_range(self.panels[0])
        self._show_strip()

    def _rebuild(self) -> Iterator[PanelView]:
        """Panels are kept for reuse, since pyqtgraph's are slow to make."""
        grid, wanted, self._grid_shape = self.canvas.ci.layout, len(self.figure.panels), None
        while grid.count():
            grid.removeAt(0)
        for view in self.panels[wanted:]:
            view.stop()
            discard(view)
            view.deleteLater()
        del self.panels[wanted:]
        for view in self.panels:
            view.setOpacity(0)
        while len(self.panels) < wanted:
            self.panels.append(self._new_panel())
            yield self.panels[-1]
        for index in range(grid.rowCount()):
            grid.setRowStretchFactor(index, 0)
        for index, view in enumerate(self.panels):
            view.zoomed = False
            grid.addItem(view, *divmod(index, self.figure.columns))
        self._grid_shape = (wanted, self.figure.columns)

    def _new_panel(self) -> PanelView:
        view = PanelView(self._runner)
        view.view.setMouseEnabled(not self._bare, not self._bare)
        view.picked.connect(self.picked)
        view.arranged.connect(self._show_strip)
        view.view.double_clicked.connect(self.reset)
        view.view.sigRangeChanged.connect(self._range_changed)
        view.view.sigRangeChangedManually.connect(self._keep_shared_zoom)
        view.view.sigResized.connect(self._fit_axes_soon)
        view.setOpacity(0)
        self.panel_made.emit(view)
        return view

    def _range_changed(self, box: pg.ViewBox) -> None:
        for view in self.panels:
            if view.view is box:
                self._share_range(view)

    def _keep_shared_zoom(self) -> None:
        if self.figure.share_x:
            self.panels[0].zoomed = True

    def _share_range(self, leader: PanelView) -> None:
        if self._sharing:
            return
        self._sharing = True
        for view in self.panels if self.figure.share_x else ():
            if view is not leader:
                view.view.setXRange(*leader.view.viewRange()[0], padding=0)
        _line_up(self.panels[self.panels.index(leader) % self.figure.columns :: self.figure.columns])
        self._sharing = False

    def _fit_axes_soon(self) -> None:
        self._fitting.start()

    def _fit_axes(self) -> None:
        if self._fitted != (case := (id(self.figure), self.canvas.size())):
            self._fitted, self._fits = case, 0
        self._fits += 1
        if self._fits > MAX_FITS:
            return
        for first in range(self.figure.columns):
            _line_up(self.panels[first :: self.figure.columns])

    def _point_at(self, place: QPointF) -> tuple[Dots, int] | None:
        under = (view for view in self.panels if view.view.sceneBoundingRect().contains(place))
        return next((view.point_at(view.view.mapSceneToView(place)) for view in under), None)

    def _hover(self, place: QPointF) -> None:
        if found := self._point_at(place):
            mark, index = found
            text = mark.label if mark.rows is None else self.describe_row(int(mark.rows[index]))
            QToolTip.showText(
                self.canvas.mapToGlobal(self.canvas.mapFromScene(place)), tip(text), self.canvas
            )
        else:
            QToolTip.hideText()
