"""The one way in which a project changes: by named steps that can be undone."""

from dataclasses import dataclass

from bothways.project.project import Project

MAX_STEPS = 1000
MAX_HISTORY_BYTES = 4 << 30
"""The oldest steps are forgotten once the columns that only they hold come to this."""


@dataclass(frozen=True)
class _Step:
    name: str
    project: Project
    gesture: object = None


class Store:
    def __init__(self, project: Project | None = None, *, unsaved: bool = False) -> None:
        self._done = [_Step("", project or Project())]
        self._undone: list[_Step] = []
        self.saved: Project | None = None if unsaved else self.project
        """The project as its file has it."""

    @property
    def project(self) -> Project:
        return self._done[-1].project

    @property
    def modified(self) -> bool:
        return self.project != self.saved

    @property
    def undo_name(self) -> str | None:
        return self._done[-1].name if len(self._done) > 1 else None

    @property
    def redo_name(self) -> str | None:
        return self._undone[-1].name if self._undone else None

    def edit(self, name: str, project: Project, gesture: object = None) -> None:
        """Edits in a row that belong to the same gesture, such as one drag, are one step."""
        if project == self.project:
            return
        new_data = project.datasets != self.project.datasets
        if gesture is not None and self._done[-1].gesture is gesture:
            self._done.pop()
        self._done.append(_Step(name, project, gesture))
        self._undone.clear()
        del self._done[: -MAX_STEPS - 1]
        if new_data:
            self._forget_what_is_too_large()

    def undo(self) -> None:
        if len(self._done) > 1:
            self._undone.append(self._done.pop())

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())

    def _forget_what_is_too_large(self) -> None:
        seen, held = set[int](), 0
        for age, step in enumerate(reversed(self._done)):
            for dataset in step.project.datasets.values():
                for column in dataset.columns if id(dataset) not in seen else ():
                    held += column.values.nbytes * (age > 1 and id(column.values) not in seen)
                    seen.add(id(column.values))
                seen.add(id(dataset))
            if held > MAX_HISTORY_BYTES:
                del self._done[:-age]
                return
