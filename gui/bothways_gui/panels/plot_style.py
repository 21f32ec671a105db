"""Joins the plot's styling to the project, so that each change is saved and can be undone."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from bothways.options import Option, Settings
from bothways.output.pages.composing import analysis_names
from bothways.project.appearance import STYLE_OPTIONS
from bothways.project.style import BESIDE, OVERLAY
from bothways_gui.commands.reusing_styles import REUSING
from bothways_gui.plots.elements import Changes
from bothways_gui.plots.figure_view import FigureView
from bothways_gui.plots.styling import Styling
from bothways_gui.results import Results
from bothways_gui.widgets.basics import menu_text


class PlotStyle(QObject):
    def __init__(self, plot: FigureView, results: Results, actions: Mapping[str, QAction]) -> None:
        super().__init__(plot)
        self._plot, self._results, self._session = plot, results, results.session
        self._actions, self.styling = actions, Styling(plot)
        self._shown: object = None
        results.zoom = self.styling.zoom
        self.styling.changed.connect(self._change)
        plot.menu_opening.connect(self._fill)
        self._session.changed.connect(self.refresh)

    def refresh(self) -> None:
        shown, self._shown = self._shown, (*self._session.place, self._results.content.page_key)
        if shown != self._shown:
            self.styling.dismiss(keep_typing=False)
        self.styling.display(self._results.style)

    def _change(self, changes: Changes, gesture: object = None) -> None:
        self._results.set_style(self._results.style.updated(STYLE_OPTIONS, changes), gesture)

    def _fill(self, menu: QMenu) -> None:
        others = {
            page.key: page.title
            for page in self._results.content.pages
            if page.figure and page.key != self._results.content.page_key
        }
        analyses = {
            str(key): name
            for key, name in analysis_names(self._session.project).items()
            if key != self._session.current
        }
        self._offer(menu.addMenu("&Overlay"), OVERLAY, analyses)
        self._offer(menu.addMenu("Set &Beside It"), BESIDE, others | analyses)
        reuse = menu.addMenu("Re&use Style")
        reuse.addActions([self._actions[key] for key in REUSING])
        clearing = menu.addAction("C&lear Style", partial(self._results.set_style, Settings()))
        clearing.setEnabled(bool(self._results.style.given))

    def _offer(self, menu: QMenu, option: Option[tuple[str, ...]], names: dict[str, str]) -> None:
        chosen = self._results.style[option]
        for key, name in ({each: each for each in chosen if not each.isdecimal()} | names).items():
            toggled = [each for each in chosen if each != key] if key in chosen else [*chosen, key]
            entry = menu.addAction(menu_text(name), partial(self._change, {option.key: toggled or None}))
            entry.setCheckable(True)
            entry.setChecked(key in chosen)
        menu.menuAction().setVisible(not menu.isEmpty())
