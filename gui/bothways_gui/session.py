"""The open project, and the user's place in it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from bothways.analyses.registry import KINDS
from bothways.arrays import Indices
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.methods.registry import METHOD, METHODS
from bothways.options import Option
from bothways.progress import Progress, unwatched
from bothways.project.appearance import DISPLAY_OPTIONS, SELECTED
from bothways.project.deriving import followed
from bothways.project.project import Analysis, Project
from bothways.project.store import Store
from bothways_gui.runner import Runner

NO_ROWS: Indices = np.empty(0, int)
MAX_CELLS_EDITED_AT_ONCE = 500_000
"""A larger data set is edited off the window's thread."""


class Place(NamedTuple):
    """Differs whenever the user is looking at another thing, in this project or another."""

    store: Store
    current: int | None


class _Edit(NamedTuple):
    name: str
    dataset: int
    change: Callable[[Project], Project]
    afterwards: Callable[[], object]
    slow: bool


class Session(QObject):
    changed = Signal()
    selection_changed = Signal()
    page_requested = Signal(str)
    told = Signal(str)
    """A passing message."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.runner = runner
        self.store = Store()
        self.path: Path | None = None
        self.current: int | None = None
        """A data set, or an analysis."""
        self.selection = NO_ROWS
        """Rows of the current data set, in order."""
        self._selected_in: tuple[int | None, object] = (None, None)
        self._edits: list[_Edit] = []
        runner.cancelled.connect(self._edits.clear)

    @property
    def project(self) -> Project:
        return self.store.project

    @property
    def analysis(self) -> Analysis | None:
        return self.project.analyses.get(self.current or 0)

    @property
    def dataset_id(self) -> int | None:
        return self.analysis.dataset if self.analysis else self.current

    @property
    def dataset(self) -> Dataset | None:
        return self.project.datasets.get(self.dataset_id or 0)

    @property
    def place(self) -> Place:
        return Place(self.store, self.current)

    @property
    def editing(self) -> bool:
        """Whether an edit to a large data set is still under way."""
        return bool(self._edits)

    def open(self, store: Store, path: Path | None) -> None:
        self.runner.cancel("edit")
        self._edits.clear()
        self.store, self.path, self._selected_in = store, path, (None, None)
        self.current, page = store.project.left_at or (next(iter(store.project.analyses), None), "plot")
        left_in = self.analysis
        self._settle()
        if left_in is not None:
            self.page_requested.emit(page)

    def go_to(self, key: int) -> None:
        if key != self.current:
            self.current = key
            self._settle()

    def edit(self, name: str, project: Project, go_to: int | None = None, gesture: object = None) -> None:
        dataset = self.dataset_id
        self.store.edit(name, followed(project), gesture)
        self.current = go_to or self.current
        self._settle(dataset)

    def undo(self) -> None:
        """An edit that is still under way is the last that the user made."""
        if not self._edits:
            self._step_through_history(self.store.undo)
            return
        self._edits.pop()
        if not self._edits:
            self.runner.cancel("edit")

    def redo(self) -> None:
        """An edit that is still under way leaves nothing to redo."""
        if not self._edits:
            self._step_through_history(self.store.redo)

    def change_settings(self, changes: Mapping[str, Any], name: str = "", gesture: object = None) -> None:
        if analysis := self.analysis:
            options = KINDS[analysis.kind].options
            changed = replace(analysis, settings=analysis.settings.updated(options, changes))
            added = (key for key in changed.settings[METHOD] if key not in analysis.settings[METHOD])
            if with_errors := [key for key in added if key in METHODS and METHODS[key].needs]:
                # The band, the residuals and the predictions move to the line that uses the errors.
                changed = replace(changed, display=analysis.display.setting(SELECTED, with_errors[0]))
            self.change_analysis(name or _change_of(options, changes), changed, gesture)

    def change_display(self, changes: Mapping[str, Any], gesture: object = None) -> None:
        if analysis := self.analysis:
            changed = replace(analysis, display=analysis.display.updated(DISPLAY_OPTIONS, changes))
            self.change_analysis(_change_of(DISPLAY_OPTIONS, changes), changed, gesture)

    def change_analysis(self, name: str, analysis: Analysis, gesture: object = None) -> None:
        if self.current is not None and analysis != self.analysis:
            self.edit(name, self.project.with_analysis(self.current, analysis), gesture=gesture)

    def change_dataset(
        self,
        name: str,
        change: Callable[[Dataset], Dataset],
        then: Callable[[Project], Project] = lambda project: project,
        key: int | None = None,
    ) -> None:
        """`then` makes any change to the analyses that goes with this one."""
        target = key or self.dataset_id or 0

        def apply(project: Project) -> Project:
            changed = change(project.datasets[target])
            return then(project.with_guesses_fixed(target).with_dataset(target, changed))

        self.change_project(name, target, apply)

    def change_project(
        self,
        name: str,
        dataset: int,
        change: Callable[[Project], Project],
        afterwards: Callable[[], object] = lambda: None,
        slow: bool = False,
    ) -> None:
        """A change that takes longer with the size of this data set. Changes apply in the order asked."""
        self._edits.append(_Edit(name, dataset, change, afterwards, slow))
        if len(self._edits) == 1:
            self._apply_next_edit()

    def select(self, rows: Indices) -> None:
        self.selection = rows
        self.selection_changed.emit()

    def _apply_next_edit(self) -> None:
        if not self._edits:
            return
        (name, key, change, afterwards, slow), before = self._edits[0], self.project

        def finish(outcome: Project | BothwaysError) -> None:
            if isinstance(outcome, BothwaysError):
                self._edits.clear()
                self.runner.refused.emit(str(outcome))
                return
            # If the project moved on meanwhile, the edit is made again on what it has become.
            done = self.project is before
            if done:
                self._edits.pop(0)
                self.edit(name, outcome)
            self._apply_next_edit()
            if done:
                afterwards()

        def work(progress: Progress) -> Project:
            return followed(change(before), progress)

        if key not in before.datasets:
            finish(before)
        elif slow or _is_slow_to_edit(before, key):
            self.runner.start("edit", work, finish, finish, label=name)
        else:
            try:
                outcome: Project | BothwaysError = work(unwatched)
            except BothwaysError as error:
                outcome = error
            except BaseException:
                self._edits.clear()
                raise
            finish(outcome)

    def _step_through_history(self, step: Callable[[], None]) -> None:
        """Undo or redo, and show the place that changed."""
        before, dataset = self.project, self.dataset_id
        self.runner.cancel("edit")
        self._edits.clear()
        step()
        touched = [
            key for key, analysis in self.project.analyses.items() if before.analyses.get(key) != analysis
        ]
        if touched and self.current not in touched:
            self.current = touched[0]
        self._settle(dataset)

    def _settle(self, last_dataset: int | None = None) -> None:
        project = self.project
        if self.current not in (*project.datasets, *project.analyses):
            dataset = last_dataset if last_dataset in project.datasets else next(iter(project.datasets), None)
            self.current = next(iter(project.analyses_of(dataset or 0)), dataset)
        # A selection stands while the data set has the same rows, whatever their cells.
        rows = None if self.dataset is None else self.dataset.file_rows
        same_rows = self.dataset_id == self._selected_in[0] and rows is self._selected_in[1]
        self._selected_in = (self.dataset_id, rows)
        if not same_rows:
            self.selection = NO_ROWS
        self.changed.emit()
        if not same_rows:
            self.selection_changed.emit()


def _is_slow_to_edit(project: Project, key: int) -> bool:
    dataset = project.datasets[key]
    return bool(project.derived_from(key)) or len(dataset) * len(dataset.columns) > MAX_CELLS_EDITED_AT_ONCE


def _change_of(options: tuple[Option[Any], ...], changes: Mapping[str, Any]) -> str:
    return "Change " + next((option.label for option in options if option.key in changes), "settings")
