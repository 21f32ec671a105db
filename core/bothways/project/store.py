"""The one way in which a project changes: by named steps that can be undone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from bothways.data.dataset import Dataset
from bothways.project.project import Project

MAX_STEPS = 1000
MAX_HISTORY_BYTES = 1 << 30
"""The oldest steps are forgotten once the cells and exclusions that only they hold come to this."""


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
            earlier = replace(self.project, last_id=self._undone[-1].project.next_id - 1)
            self._done[-1] = replace(self._done[-1], project=earlier)

    def redo(self) -> None:
        if self._undone:
            step = self._undone.pop()
            self._done.append(replace(step, project=replace(step.project, last_id=self.project.next_id - 1)))

    def _forget_what_is_too_large(self) -> None:
        counted, held = set[int](), 0
        for age, step in enumerate(reversed(self._done)):
            for dataset in step.project.datasets.values():
                if id(dataset) in counted:
                    continue
                for part, size in _parts(dataset):
                    if age > 1 and id(part) not in counted:
                        held += size
                    counted.add(id(part))
                counted.add(id(dataset))
            if held > MAX_HISTORY_BYTES:
                del self._done[:-age]
                return


def _parts(dataset: Dataset) -> Iterator[tuple[object, int]]:
    """What takes memory, with its size in bytes. Steps share the parts that an edit did not touch."""
    for column in filter(None, (*dataset.columns, dataset.exclusions)):
        yield column.values, column.values.nbytes
        if column.text is not None:
            yield column.text, 16 * len(column.text) + int(column.text.estimated_size())
    for rows in (dataset.file_rows, vars(dataset).get("excluded")):
        if isinstance(rows, np.ndarray):
            yield rows, rows.nbytes
