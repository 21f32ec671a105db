"""Reading a project's files again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from bothways.data.dataset import Dataset
from bothways.data.origin import Source
from bothways.data.readers import read
from bothways.data.refreshing import refreshed
from bothways.errors import BothwaysError
from bothways.points.guess import identifier
from bothways.progress import Progress, part
from bothways.project.project import Project
from bothways.project.replacing import needed_columns


def from_the_file(project: Project, path: str) -> dict[int, Source]:
    """The data sets that come from one file, such as a workbook's sheets."""
    return {
        key: each.source for key, each in project.datasets.items() if each.source and each.source.path == path
    }


def read_again(sources: Mapping[int, Source], progress: Progress) -> dict[int, Dataset | str]:
    """Each one's new data, or why there are none. The file is read once for each way of reading it."""
    whole: dict[object, Sequence[Dataset]] = {}
    found: dict[int, Dataset | str] = {}
    for index, (key, source) in enumerate(sources.items()):
        step = part(progress, index, len(sources))
        if len(sources) > 1 and source.reading not in whole:
            try:
                whole[source.reading] = source.read_again(partial(read, progress=step), every_table=True)
            except BothwaysError:
                whole[source.reading] = ()
        tables = (
            each
            for each in whole.get(source.reading, ())
            if each.source and each.source.table == source.table
        )
        try:
            found[key] = (tuple(tables) or source.read_again(partial(read, progress=step)))[0]
        except BothwaysError as error:
            if len(sources) == 1:
                raise
            found[key] = str(error)
    if all(isinstance(each, str) for each in found.values()):
        raise BothwaysError(str(next(iter(found.values()))))
    return found


def with_new_data(project: Project, found: Mapping[int, Dataset | str]) -> Project:
    for key, new in found.items():
        if (old := project.datasets.get(key)) is None:
            continue
        project = project.with_guesses_fixed(key)
        if isinstance(new, str):
            remarks = (*old.remarks, f"These are the earlier data, as they could not be reloaded. {new}")
            project = project.with_dataset(key, replace(old, remarks=tuple(dict.fromkeys(remarks))))
            continue
        essential = set(needed_columns(project, key))
        if names := identifier(old):
            essential.add(names.name)
        project = project.with_dataset(key, refreshed(old, new, essential))
    return project
