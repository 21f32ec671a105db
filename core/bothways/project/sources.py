"""The data sets that a path names, whether it is a data file or a project."""

from dataclasses import replace
from pathlib import Path

from bothways.data.dataset import Dataset
from bothways.data.preparation import PREPARATION_OPTIONS, prepared
from bothways.data.readers import DATASET, READING_OPTIONS, read
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.progress import Progress, unwatched
from bothways.project.file import is_project, open_project
from bothways.wording import listed

SOURCE_OPTIONS = (*READING_OPTIONS, *PREPARATION_OPTIONS)
FOR_FILE: Option[tuple[str, ...]] = Option(
    "for_file",
    Kind.TEXT,
    (),
    "For one file",
    "A reading option for just one of the files, which are counted from 1, as in `2: exclude = 4,9`.",
    many=True,
)


def load_datasets(path: str | Path, settings: Settings, progress: Progress = unwatched) -> list[Dataset]:
    if not is_project(path):
        return list(read(path, settings.only(READING_OPTIONS), progress))
    project = open_project(path, progress)
    datasets = project.analysable() if settings[DATASET] is None else list(project.datasets.values())
    chosen = [dataset for dataset in datasets if settings[DATASET] in (None, dataset.name)]
    if not chosen:
        names = ", ".join(dataset.name for dataset in datasets) or "none"
        raise BothwaysError(
            f"{Path(path).name} has no data set called “{settings[DATASET] or ''}”. It has: {names}."
        )
    return chosen


def ready_for_analysis(datasets: list[Dataset], settings: Settings, every: bool) -> list[Dataset]:
    """Prepared as the settings ask. Where just the first of several is used, it says so."""
    if not every and len(datasets) > 1:
        others = listed([dataset.name for dataset in datasets[1:]], 8)
        remark = (
            f"This is “{datasets[0].name}”, the first of {len(datasets)} data sets. The option dataset "
            f"picks another: {others}."
        )
        datasets = [replace(datasets[0], remarks=(*datasets[0].remarks, remark))]
    return [prepared(dataset, settings) for dataset in datasets]
