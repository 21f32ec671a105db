"""Adding, naming and removing analyses and data sets, and acting on notes."""

from dataclasses import replace
from functools import partial

import numpy as np

from bothways.analyses.fit.analysis import LIKELIHOOD_OPTIONS, FitResult
from bothways.analyses.registry import FIRST, KINDS
from bothways.analyses.result import Action
from bothways.data import editing
from bothways.methods.registry import DIAL, METHOD
from bothways.points.data_options import DATA_OPTIONS, GROUP
from bothways.project.project import Analysis
from bothways.project.unasked import new_analysis
from bothways_gui.commands.base import Command, Commands


def _shows_lines(analysis: Analysis) -> bool:
    return issubclass(KINDS[analysis.kind].result, FitResult)


class Analysing(Commands):
    _asked_from: int | None = None
    """The analysis from which the last simulation was started, and to which its advice goes."""

    def commands(self) -> dict[str, Command]:
        new = {
            f"new_{key}": Command(
                f"New {kind.title.title()}",
                kind.summary,
                partial(self.add, key),
                self.has_data,
                (f"Ctrl+{number}",),
                kind.icon,
                kind.title,
            )
            for number, (key, kind) in enumerate(KINDS.items(), 1)
        }
        adviser = next(key for key, kind in KINDS.items() if kind.advises)
        return {
            **new,
            "rename": Command(
                "Re&name…", "Rename the current data set or analysis.", self.rename, self.has_data
            ),
            "duplicate": Command(
                "D&uplicate",
                "Copy the current data set or analysis.",
                self.duplicate,
                self.has_data,
                ("Ctrl+D",),
            ),
            "delete": Command(
                "&Delete", "Delete the current data set or analysis.", self.delete, self.has_data
            ),
            "run": Command(
                "&Run",
                "Bring the results up to date.",
                self.results.run,
                self.has_analysis,
                ("Ctrl+R", "F5"),
                "run",
            ),
            "live": Command(
                "&Live",
                "Let quick analyses follow every change.",
                lambda: self.results.set_live(not self.results.live),
                toggles=True,
            ),
            "cancel": Command(
                "&Cancel", "Stop the work in progress.", self.runner.cancel_visible, keys=("Ctrl+.",)
            ),
            "which": Command(
                "&Which Line Should I Use?",
                "Simulate data like these, and see which method does best.",
                partial(self.add, adviser),
                self.has_data,
                icon="question",
                short="Which line?",
            ),
        }

    def add(self, kind: str) -> None:
        """The new analysis starts from the columns and errors of the current one."""
        dataset, current = self.session.dataset_id or 0, self.session.analysis
        new = new_analysis(dataset, KINDS[kind])
        carried = set(KINDS[kind].options) & {*DATA_OPTIONS, *LIKELIHOOD_OPTIONS, GROUP}
        settings = new.settings | current.settings.only(carried) if current else new.settings
        if KINDS[kind].advises and current and _shows_lines(current):
            self._asked_from, shown = self.session.current, self.results.content.presentation
            in_use = (*current.settings[METHOD], *(shown.method_ids() if shown else ()))
            if others := [key for key in dict.fromkeys(in_use) if key not in ("default", DIAL.id)]:
                settings = settings.setting(METHOD, ("default", *others))
        project = self.session.project
        added = project.adding_analysis(replace(new, settings=settings))
        self.session.edit(f"Add {new.name}", added, project.next_id)

    def act(self, action: Action) -> None:
        session = self.session
        if action.analysis:
            analyses = session.project.analyses_of(session.dataset_id or 0)
            existing = next((key for key, each in analyses.items() if each.kind == action.analysis), None)
            if self._asked_from in analyses and action.analysis == FIRST.id:
                existing = self._asked_from
            if existing and action.changes:
                session.go_to(existing)
            else:
                self.add(action.analysis)
        if action.changes:
            # The analysis that a simulation advises may lack some of its options.
            keys = {option.key for option in KINDS[self.analysis.kind].options}
            session.change_settings({k: v for k, v in action.changes.items() if k in keys}, action.label)
            if not action.analysis:
                self.results.run()
        if action.exclude:
            session.change_dataset(
                action.label, lambda dataset: editing.set_excluded(dataset, np.array(action.exclude), True)
            )
        if action.page:
            session.page_requested.emit(action.page)

    def rename(self) -> None:
        key, old = self._current()
        if (name := self.prompts.text("Rename", "Name:", old)) is not None:
            self.session.edit(f"Rename {old}", self.session.project.renaming(key, name))

    def duplicate(self) -> None:
        project, analysis, (key, _) = self.session.project, self.session.analysis, self._current()
        copied = project.adding_analysis(analysis) if analysis else project.adding_from(project, key)
        self.session.edit("Duplicate", copied, project.next_id)

    def delete(self) -> None:
        key, name = self._current()
        self.session.edit(f"Delete {name}", self.session.project.without(key))
        self.session.told.emit(f"Deleted {name}. Undo brings it back.")

    def _current(self) -> tuple[int, str]:
        """The key and the name of the current analysis or data set."""
        return self.session.current or 0, (self.session.analysis or self.dataset).name
