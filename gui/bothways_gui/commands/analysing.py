"""Adding, naming and removing analyses and data sets, and acting on notes."""

import numpy as np

from bothways.analyses.choice import chosen_methods
from bothways.analyses.registry import KINDS
from bothways.analyses.result import Action
from bothways.data import editing
from bothways.methods.registry import DIAL, FOR_AGREEMENT, METHOD
from bothways.options import Settings
from bothways.points.observations import DATA_OPTIONS, GROUP
from bothways.project.project import Analysis
from bothways_gui.commands.base import Commands

FITTING = ("fit", "agree")


def first_fit(dataset: int) -> Analysis:
    """In the window, the dial has its line from the start."""
    return Analysis(KINDS["fit"].title, "fit", dataset, Settings().setting(METHOD, ("default", DIAL.id)))


class Analysing(Commands):
    _asked_from: int | None = None
    """The analysis from which the last simulation was started, and to which its advice goes."""

    def add(self, kind: str) -> None:
        """The new analysis starts from the columns and errors of the current one."""
        dataset, current = self.session.dataset_id, self.session.analysis
        if dataset is None:
            return
        new = first_fit(dataset) if kind == "fit" else Analysis(KINDS[kind].title, kind, dataset)
        carried = [option for option in (*DATA_OPTIONS, GROUP) if option in KINDS[kind].options]
        settings = new.settings | current.settings.only(carried) if current else new.settings
        if kind == "simulate" and current and current.kind in FITTING:
            self._asked_from = self.session.current
            in_use = chosen_methods(current.settings, [FOR_AGREEMENT] if current.kind == "agree" else [])
            if others := [method.id for method in in_use if method is not DIAL]:
                settings = settings.setting(METHOD, ("default", *others))
        project = self.session.project
        self.session.edit(
            f"Add {new.name}",
            project.adding_analysis(Analysis(new.name, kind, dataset, settings)),
            project.next_id,
        )

    def act(self, action: Action) -> None:
        session = self.session
        if action.analysis:
            analyses = session.project.analyses_of(session.dataset_id or 0)
            existing = next((key for key, each in analyses.items() if each.kind == action.analysis), None)
            if self._asked_from in analyses and action.analysis == "fit":
                existing = self._asked_from if analyses[self._asked_from].kind in FITTING else existing
            session.go_to(existing) if existing and action.changes else self.add(action.analysis)
        if action.changes:
            session.change_settings(action.changes, action.label)
        if action.exclude:
            session.change_dataset(
                action.label, lambda dataset: editing.set_excluded(dataset, np.array(action.exclude), True)
            )
        if action.page:
            session.page_requested.emit(action.page)

    def rename(self) -> None:
        key, item = self.session.current, self.session.analysis or self.session.dataset
        if (
            key is not None
            and item is not None
            and (name := self.prompts.text("Rename", "Name:", item.name)) is not None
        ):
            self.session.edit(f"Rename {item.name}", self.session.project.renaming(key, name))

    def duplicate(self) -> None:
        project, key, analysis = self.session.project, self.session.current, self.session.analysis
        if key is not None:
            copied = project.adding_analysis(analysis) if analysis else project.adding_from(project, key)
            self.session.edit("Duplicate", copied, project.next_id)

    def delete(self) -> None:
        key, item = self.session.current, self.session.analysis or self.session.dataset
        if key is not None and item is not None:
            self.session.edit(f"Delete {item.name}", self.session.project.without(key))
            self.session.told.emit(f"Deleted {item.name}. Undo brings it back.")
