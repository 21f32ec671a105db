"""A project, as an immutable value. Results are not part of it: they follow from settings and seeds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.registry import KINDS, run
from bothways.analyses.result import Result
from bothways.data.dataset import Dataset, unused_name
from bothways.errors import BothwaysError
from bothways.options import Kind, Settings
from bothways.progress import Progress, unwatched


@dataclass(frozen=True)
class Analysis:
    name: str
    kind: str
    dataset: int
    settings: Settings = field(default_factory=Settings)
    display: Settings = field(default_factory=Settings)
    styles: Mapping[str, Settings] = field(default_factory=dict)
    """How each page's figure is exported."""


@dataclass(frozen=True)
class Job:
    """All that a result depends on. Equal jobs give equal results."""

    kind: str
    datasets: tuple[Dataset, ...]
    settings: Settings

    def run(self, progress: Progress = unwatched) -> Result:
        return run(self.kind, self.datasets, self.settings, progress)


@dataclass(frozen=True)
class Project:
    datasets: Mapping[int, Dataset] = field(default_factory=dict)
    analyses: Mapping[int, Analysis] = field(default_factory=dict)

    @property
    def next_id(self) -> int:
        """The id that the next data set or analysis will get."""
        return max([0, *self.datasets, *self.analyses]) + 1

    def job(self, analysis: Analysis) -> Job:
        datasets = (
            self.datasets.values() if analysis.settings[EVERY_DATASET] else [self.datasets[analysis.dataset]]
        )
        return Job(analysis.kind, tuple(datasets), analysis.settings)

    def analyses_of(self, dataset: int) -> dict[int, Analysis]:
        return {key: analysis for key, analysis in self.analyses.items() if analysis.dataset == dataset}

    def dataset_called(self, name: str) -> int | None:
        return next((key for key, dataset in self.datasets.items() if dataset.name == name), None)

    def adding_dataset(self, dataset: Dataset) -> "Project":
        name = unused_name(dataset.name, (each.name for each in self.datasets.values()))
        return self.with_dataset(
            self.next_id, dataset if name == dataset.name else replace(dataset, name=name)
        )

    def adding_analysis(self, analysis: Analysis) -> "Project":
        name = unused_name(analysis.name, (each.name for each in self.analyses_of(analysis.dataset).values()))
        return self.with_analysis(self.next_id, replace(analysis, name=name))

    def adding_from(self, other: "Project", dataset: int) -> "Project":
        """With a copy of another project's data set and its analyses; or of this one's."""
        project = self.adding_dataset(other.datasets[dataset])
        for analysis in other.analyses_of(dataset).values():
            project = project.adding_analysis(replace(analysis, dataset=self.next_id))
        return project

    def with_dataset(self, key: int, dataset: Dataset) -> "Project":
        return replace(self, datasets={**self.datasets, key: dataset})

    def with_analysis(self, key: int, analysis: Analysis) -> "Project":
        return replace(self, analyses={**self.analyses, key: analysis})

    def without(self, key: int) -> "Project":
        """Without an analysis, or without a data set and its analyses."""
        datasets = {each: dataset for each, dataset in self.datasets.items() if each != key}
        analyses = {
            each: analysis for each, analysis in self.analyses.items() if key not in (each, analysis.dataset)
        }
        return Project(datasets, analyses)

    def renaming(self, key: int, name: str) -> "Project":
        name = name.strip()
        if not name:
            raise BothwaysError("A name cannot be empty.")
        if key in self.analyses:
            return self.with_analysis(key, replace(self.analyses[key], name=name))
        if self.dataset_called(name) not in (None, key):
            raise BothwaysError(f"There is already a data set called “{name}”.")
        return self.with_dataset(key, replace(self.datasets[key], name=name))

    def following_column(self, dataset: int, old: str, new: str) -> "Project":
        """With the data set's analyses pointed at a column's new name."""
        project = self
        for key, analysis in self.analyses_of(dataset).items():
            options, changes = KINDS[analysis.kind].options, dict[str, object]()
            for option in options:
                value = analysis.settings[option]
                if option.kind is Kind.COLUMN and option.many and old in value:
                    changes[option.key] = [new if name == old else name for name in value]
                elif option.kind is Kind.COLUMN and value == old:
                    changes[option.key] = new
            project = project.with_analysis(
                key, replace(analysis, settings=analysis.settings.updated(options, changes))
            )
        return project
