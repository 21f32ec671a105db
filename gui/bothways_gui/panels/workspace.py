"""The pages and the side panel, while a data set or an analysis is open."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from bothways.analyses.registry import KINDS
from bothways.analyses.result import Action
from bothways.arrays import Indices
from bothways.output.figures.figure import Figure
from bothways.project.appearance import OPENED, SELECTED
from bothways_gui import theme
from bothways_gui.content import DATA_PAGE
from bothways_gui.panels.answer import AnswerPanel
from bothways_gui.panels.data_table import DataTable
from bothways_gui.panels.page_bar import PageBar
from bothways_gui.panels.plot_style import PlotStyle
from bothways_gui.panels.settings import SettingsPanel
from bothways_gui.plots.figure_view import FigureView
from bothways_gui.results import Results, State
from bothways_gui.widgets.basics import (
    action_button,
    column,
    described,
    holding,
    label,
    letters,
    menu_text,
    row,
    scrolling,
)
from bothways_gui.widgets.tables import TableStack
from bothways_gui.wording import cell_text

PATIENCE_MILLISECONDS = 250
"""How long a result that is being replaced goes unmarked, so that quick ones do not flicker."""
PLOT_MENU = ("exclude", "exclude_why", "restore", "reset", "copy_figure", "export_figure")
MAX_COLUMNS_ON_HOVER = 8
PLOT_SHARE, UNFOLDED_PLOT_SHARE = 0.5, 0.15
"""The least of the window's height that a page keeps."""


class Workspace(QSplitter):
    def __init__(
        self, results: Results, actions: Mapping[str, QAction], act: Callable[[Action], None], tree: QWidget
    ) -> None:
        super().__init__(childrenCollapsible=False)
        self.results, self.session, self._actions = results, results.session, actions
        self.tabs = described(QTabBar(expanding=False, drawBase=False, documentMode=True), "Pages", "")
        self.tabs.currentChanged.connect(self._choose_tab)
        self.bar, self.data = PageBar(results, actions), DataTable(self.session, actions)
        self.plot, self.tables = FigureView(results.runner), TableStack(may_turn=True)
        self.answer = AnswerPanel(act)
        self.plot_style = PlotStyle(self.plot, results, actions)
        self.message = label(faint=True, scale=1.1)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(40)
        self._table_area = scrolling(column(self.tables, margin=6))
        self.banner_text = label()
        self.banner = holding(row(self.banner_text, action_button(actions["run"], text=True), margin=4))
        self.banner.setObjectName("banner")
        self.banner.setStyleSheet(
            f"#banner {{ background: {theme.colour(theme.CAUTION, 0.22).name(QColor.NameFormat.HexArgb)}; }}"
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(holding(column(self.message, self.plot, self._table_area, spacing=0)))
        self._pages.addWidget(self.data)
        self.centre = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.centre.addWidget(self._pages)
        self.centre.addWidget(self.answer)
        self.centre.setStretchFactor(0, 1)
        self.centre.setMinimumWidth(letters(self, 60))
        self._users_height = 0
        """Of the answer, once the user has dragged its edge."""
        self._place: object = None
        self.settings = SettingsPanel(results)
        starts = [action_button(actions[f"new_{kind}"], text=True) for kind in KINDS]
        self._side = QStackedWidget()
        self._side.addWidget(self.settings)
        self._side.addWidget(
            holding(column(label("Analyse this data set", bold=True), *starts, None, margin=10))
        )
        self.addWidget(holding(column(row(self.tabs, None, self.bar), self.banner, self.centre, spacing=0)))
        self.addWidget(holding(column(tree, self._side, spacing=0)))
        self.setStretchFactor(0, 1)
        self.setSizes([1000, 1])
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self._mark_if_old)
        self._connect()
        self._show_content()
        self._mark_if_old()

    def _connect(self) -> None:
        session, results = self.session, self.results
        self.plot.describe_row = self._describe_row
        self.answer.layout_changed.connect(self._share_height)
        self.centre.splitterMoved.connect(self._keep_users_share)
        self.centre.installEventFilter(self)
        self.plot.picked.connect(self._pick)
        self.plot.addActions([self._actions[key] for key in PLOT_MENU])
        self.settings.dial.dragged.connect(lambda: self.settings.dial.preview(self.plot))
        for stack in (self.tables, self.answer.tables):
            stack.chosen.connect(lambda method: session.change_display({SELECTED.key: method}))
            stack.opened.connect(self._open_part)
            stack.rows_chosen.connect(lambda rows: session.select(np.sort(rows)))
        session.selection_changed.connect(lambda: self.plot.highlight(session.selection))
        session.page_requested.connect(self.show_page)
        results.content_changed.connect(self._show_content)
        results.state_changed.connect(self._show_state)

    def show_page(self, key: str) -> None:
        if key != "errors":
            self.results.show_page(key)
            self._show_tabs()
        self.settings.reveal(key)

    def _open_part(self, name: str, page: str) -> None:
        self.session.change_display({OPENED.key: name})
        self.show_page(page)

    def turn_page(self, by: int) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + by) % self.tabs.count())

    def _choose_tab(self, index: int) -> None:
        self.show_page(self.tabs.tabData(index))

    def _show_tabs(self) -> None:
        content, analysing = self.results.content, self.session.analysis is not None
        first, *rest = [(page.key, menu_text(page.title)) for page in content.pages] or [("plot", "Plot")]
        wanted = [first, (DATA_PAGE, "Data"), *rest] if analysing else [(DATA_PAGE, "Data")]
        shown = [(self.tabs.tabData(index), self.tabs.tabText(index)) for index in range(self.tabs.count())]
        keys = [key for key, _ in wanted]
        current = keys.index(self.results.page) if self.results.page in keys else 0
        with QSignalBlocker(self.tabs):
            if wanted != shown:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for key, title in wanted:
                    self.tabs.setTabData(self.tabs.addTab(title), key)
            self.tabs.setCurrentIndex(current)
        self._pages.setCurrentIndex(1 if keys[current] == DATA_PAGE else 0)
        self._side.setCurrentIndex(0 if analysing else 1)

    def _show_content(self) -> None:
        content, figure = self.results.content, self.results.content.figure
        self._show_tabs()
        self.bar.display(content)
        self.plot.setVisible(figure is not None)
        if figure is not None or content.presentation is None:
            self.plot.display(figure or Figure([]))
        self.plot_style.refresh()
        if self.settings.dial.slider.isSliderDown():
            self.settings.dial.preview(self.plot)
        self.tables.display(content.tables if figure is None else [], fill=True)
        self._table_area.setVisible(figure is None and bool(content.tables))
        self.message.setText(content.error or (content.page.when_empty if content.page else ""))
        self.message.setVisible(figure is None and not content.tables)
        self.answer.display(content)
        self.answer.setVisible(bool(content.summary))
        if self._place != (place := (*self.session.place, content.page_key)):
            self._place = place
            self.answer.more.setChecked(False)
        self._share_height()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self._share_height)
        return False

    def _keep_users_share(self) -> None:
        self._users_height = self.answer.height()
        self.answer.more.setChecked(False)
        self._share_height()

    def _share_height(self) -> None:
        """The plot gets its share, then the answer what it needs, and the plot the rest."""
        answer, total = self.answer, self.centre.height() - self.centre.handleWidth()
        room = total - math.ceil(PLOT_SHARE * self.window().height())
        most = total - math.ceil(UNFOLDED_PLOT_SHARE * self.window().height())
        if self.settings.dial.slider.isSliderDown():
            answer.arrange(self.centre.width(), room if answer.unfolded else answer.height())
            return
        if self._users_height:
            room = min(self._users_height, most)
        wanted = min(answer.arrange(self.centre.width(), room), most)
        if self._users_height and not answer.unfolded:
            wanted = room
        self.centre.setSizes([total - wanted, wanted])

    def _show_state(self) -> None:
        if self.results.state is State.RUNNING and self.banner.isHidden():
            if not self._patience.isActive():
                self._patience.start()
        else:
            self._patience.stop()
            self._mark_if_old()

    def _mark_if_old(self) -> None:
        state, content = self.results.state, self.results.content
        old = state in (State.STALE, State.RUNNING)
        if state is State.RUNNING and self.settings.dial.slider.isSliderDown():
            return
        shown = content.presentation is not None or bool(content.error)
        if state is State.RUNNING:
            text = "Working. What is shown is out of date." if shown else "Working…"
        elif shown:
            text = "Out of date. Run to bring the results up to date."
        else:
            text = "Stopped. Run to start again."
        self.banner_text.setText(text)
        self.banner.setVisible(old)
        for part in (self.answer, self.tables):
            part.setEnabled(not old)

    def _pick(self, rows: Indices, adding: bool) -> None:
        if self.results.state is State.CURRENT:
            toggle = np.setxor1d if len(rows) == 1 else np.union1d
            self.session.select(toggle(self.session.selection, rows) if adding else rows)

    def _describe_row(self, row: int) -> str:
        presentation = self.results.content.presentation
        if presentation is None:
            return ""
        observations = presentation.result.observations
        columns = dict.fromkeys((observations.x, observations.y, *observations.dataset.columns))
        lines = [
            f"{each.title}: {cell_text(each, row)[:60]}" for each in list(columns)[:MAX_COLUMNS_ON_HOVER]
        ]
        return "\n".join([f"Row {observations.dataset.row_numbers(np.array([row]))[0]}", *lines])
