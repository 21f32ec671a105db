"""The main window, which puts the parts together."""

import gc
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from bothways.analyses.result import Action
from bothways.progress import Progress
from bothways_gui import theme
from bothways_gui.actions import Actions
from bothways_gui.commands.analysing import Analysing
from bothways_gui.commands.deriving import DerivingCommands
from bothways_gui.commands.editing_data import EditingData
from bothways_gui.commands.exporting import Exporting
from bothways_gui.commands.importing import ImportCommands
from bothways_gui.commands.judging import Judging
from bothways_gui.commands.project_files import ProjectFiles
from bothways_gui.commands.replacing_data import ReplacingData
from bothways_gui.commands.reusing_styles import ReusingStyles
from bothways_gui.commands.viewing import Viewing
from bothways_gui.dialogs.prompts import Prompts
from bothways_gui.menus import TREE_MENU, build_menus
from bothways_gui.panels.project_tree import ProjectTree
from bothways_gui.panels.status import StatusBar
from bothways_gui.panels.welcome import Welcome
from bothways_gui.preferences import Preferences
from bothways_gui.results import Results
from bothways_gui.runner import Runner
from bothways_gui.session import Session
from bothways_gui.widgets.basics import tab_stops

if TYPE_CHECKING:
    from bothways_gui.panels.workspace import Workspace

DEFAULT_SIZE = QSize(1400, 860)
SOON_NEEDED = ("polars", "scipy.special", "charset_normalizer")


class MainWindow(QMainWindow):
    def __init__(self, state_folder: Path) -> None:
        """`state_folder` holds the preferences and the recovery copies."""
        super().__init__()
        self.preferences, self.runner = Preferences(state_folder), Runner()
        theme.apply_theme(self.preferences.text("theme", "system"))
        self.session = Session(self.runner)
        results = self.results = Results(self.session)
        prompts = self.prompts = Prompts(self, self.preferences)
        self.files = ProjectFiles(results, prompts, state_folder / "recovery")
        self.importing, self.exporting = ImportCommands(self.files), Exporting(results, prompts)
        self.analysing = Analysing(results, prompts)
        editing = EditingData(results, prompts)
        self.viewing = Viewing(self.importing, editing, self.exporting, lambda: self.workspace)
        groups = [self.files, self.importing, self.exporting, self.analysing, editing, self.viewing]
        groups += [
            group(results, prompts) for group in (DerivingCommands, ReplacingData, Judging, ReusingStyles)
        ]
        commands = {key: each for group in groups for key, each in group.commands().items()}
        self.commands = Actions(commands, results, prompts)
        build_menus(self, self.commands, self.importing, self.preferences, self.set_theme)
        self.status = StatusBar(self.results, self.commands["cancel"])
        self.setStatusBar(self.status)
        self.welcome = Welcome(self.commands, self.importing.open_example, self.files.open)
        self.tree = ProjectTree(self.session)
        self.tree.addActions([self.commands[key] for key in TREE_MENU])
        self.tree.itemDoubleClicked.connect(self.commands["rename"].trigger)
        self._centre = QStackedWidget()
        self._centre.addWidget(self.welcome)
        self.setCentralWidget(self._centre)
        self._may_close = self._closing_now = False
        self.runner.refused.connect(self.prompts.refuse)
        self.session.changed.connect(self._refresh)
        hints = QGuiApplication.styleHints()
        hints.colorSchemeChanged.connect(self._apply_theme)
        hints.accessibility().contrastPreferenceChanged.connect(self._apply_theme)
        self.setWindowIcon(theme.icon("bothways"))
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self.preferences.layout("window")):
            self.resize(DEFAULT_SIZE.boundedTo(self.screen().availableSize()))
            if self.size() != DEFAULT_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._refresh()

    @cached_property
    def workspace(self) -> "Workspace":
        """Built when first needed, so that the window paints before pyqtgraph has loaded."""
        from bothways_gui.panels.workspace import Workspace

        made = Workspace(self.results, self.commands, self._act, self.tree)
        for stack in (made.tables, made.answer.tables):
            stack.copy_requested.connect(lambda table: self.exporting.copy_table(lambda progress: table))
            stack.export_requested.connect(
                lambda table: self.exporting.table(lambda progress: table, table.title)
            )
        made.settings.command_wanted.connect(lambda key: self.commands[key].trigger())
        made.settings.methods.help_wanted.connect(self.viewing.show_help)
        self._centre.addWidget(made)
        made.restoreState(self.preferences.layout("side panel"))
        return made

    def begin(self, paths: list[Path]) -> None:
        """What follows the first paint: recovery, the files named, and loading what will soon be needed."""

        def load(progress: Progress) -> None:
            for name in SOON_NEEDED:
                import_module(name)

        def open_others(recovered: Path | None) -> None:
            """Opening the project that was just recovered would put its older file in the work's place."""
            self.importing.open_all([path for path in paths if path.resolve() != recovered])

        self.files.offer_recovery(open_others)
        self.runner.start("load libraries", load, lambda _: gc.freeze())
        QTimer.singleShot(50, self, lambda: self.workspace)

    def set_theme(self, choice: str) -> None:
        self.preferences.remember("theme", choice)
        self._apply_theme()

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab follows the layout. Qt's own order is that in which the controls happened to be made."""
        for first, second in pairwise(tab_stops(self._centre)):
            self.setTabOrder(first, second)
        return super().focusNextPrevChild(next)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.importing.open_all(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self._closing_now = True
            self.files.when_safe(self._allow_closing)
            self._closing_now = False
        event.setAccepted(self._may_close)
        if self._may_close:
            self._remember_layout()
            self.runner.close()
            self.files.close()

    def _act(self, action: Action) -> None:
        self.analysing.act(action)
        if action.command:
            self.commands[action.command].trigger()

    def _allow_closing(self) -> None:
        self._may_close = True
        if not self._closing_now:
            self.close()

    def _remember_layout(self) -> None:
        self.preferences.remember("window", self.saveGeometry())
        if self._centre.currentWidget() is not self.welcome:
            self.preferences.remember("side panel", self.workspace.saveState())

    def _apply_theme(self) -> None:
        theme.apply_theme(self.preferences.text("theme", "system"))
        self.commands.draw_icons()

    def _refresh(self) -> None:
        session = self.session
        self.setWindowTitle(f"{session.path.stem if session.path else 'Untitled'}[*] – Bothways")
        self.setWindowModified(session.store.modified)
        if session.project.datasets:
            self._centre.setCurrentWidget(self.workspace)
        else:
            self.welcome.show_recent(self.preferences.recent())
            self._centre.setCurrentWidget(self.welcome)
