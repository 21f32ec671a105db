"""A project, as an immutable value. Results are not part of it: they follow from settings and seeds."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from bothways.analyses.batch import EVERY_DATASET, FOR_DATASET, own_settings, with_own_settings
from bothways.analyses.registry import KINDS, run
from bothways.analyses.result import Result
from bothways.data.dataset import Dataset, unused_name
from bothways.data.formula import column_named, with_name_changed
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.points.declared_errors import X, Y
from bothways.points.observations import guesses
from bothways.progress import Progress, unwatched
from bothways.project.record import Record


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
    record: Record | None = field(default=None, compare=False)
    """What this job gave when its project was saved."""

    def run(self, progress: Progress = unwatched) -> Result:
        result = run(self.kind, self.datasets, self.settings, progress)
        if self.record is not None:
            result.notes[:0] = self.record.notes(result)
        return result


@dataclass(frozen=True)
class Project:
    datasets: Mapping[int, Dataset] = field(default_factory=dict)
    analyses: Mapping[int, Analysis] = field(default_factory=dict)
    last_id: int = field(default=0, compare=False)
    """The highest that was ever given, so that none is given twice."""
    recorded: tuple[Job, ...] = field(default=(), compare=False)
    """The jobs whose results the project's file holds."""

    @property
    def next_id(self) -> int:
        """The id that the next data set or analysis will get."""
        return max([self.last_id, *self.datasets, *self.analyses]) + 1

    def job(self, analysis: Analysis) -> Job:
        datasets = (
            self.datasets.values() if analysis.settings[EVERY_DATASET] else [self.datasets[analysis.dataset]]
        )
        job = Job(analysis.kind, tuple(datasets), analysis.settings)
        return self._recorded.get(job, job)

    @cached_property
    def _recorded(self) -> dict[Job, Job]:
        return {job: job for job in self.recorded}

    def recording(self, results: Mapping[Job, Result]) -> "Project":
        """As it is saved: with the headlines of these results, and with its guesses fixed."""
        project = self
        for key in self.datasets:
            project = project.with_guesses_fixed(key)
        recorded = []
        for before, after in zip(self.analyses.values(), project.analyses.values(), strict=True):
            job = self.job(before)
            record = Record.of(results[job]) if job in results else job.record
            recorded.append(replace(project.job(after), record=record))
        return replace(project, recorded=tuple(recorded))

    def with_guesses_fixed(self, key: int) -> "Project":
        """With X and Y named in each analysis of this data set, so that no edit can move them."""
        dataset, analyses = self.datasets[key], dict(self.analyses)
        for each, analysis in self._using(key).items() if len(dataset) else ():
            settings = self._settings_for(analysis, dataset)
            if X.column in settings and Y.column in settings and not any(c.is_time for c in dataset.columns):
                continue
            with suppress(BothwaysError):
                found = guesses(dataset, settings)
                new = found.only(o for o in KINDS[analysis.kind].options if o not in settings)
                batch = settings[EVERY_DATASET]
                fixed = with_own_settings(analysis.settings, dataset.name, new) if batch else settings | new
                analyses[each] = replace(analysis, settings=fixed)
        return replace(self, analyses=analyses)

    def columns_in_use(self, key: int) -> set[str]:
        """Those that the data set's analyses name."""
        dataset, names = self.datasets[key], set[str]()
        for analysis in self._using(key).values():
            settings = self._settings_for(analysis, dataset)
            for option in KINDS[analysis.kind].options:
                if option.kind is Kind.COLUMN and option in settings:
                    names.update(settings[option] if option.many else [settings[option]])
        return {column_named(dataset, name) for name in names}

    def _using(self, dataset: int) -> dict[int, Analysis]:
        return {
            key: each
            for key, each in self.analyses.items()
            if each.dataset == dataset or each.settings[EVERY_DATASET]
        }

    @staticmethod
    def _settings_for(analysis: Analysis, dataset: Dataset) -> Settings:
        if analysis.settings[EVERY_DATASET]:
            with suppress(BothwaysError):
                return own_settings(KINDS[analysis.kind], analysis.settings, dataset.name)
        return analysis.settings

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
        return replace(self, datasets=datasets, analyses=analyses, last_id=self.next_id - 1)

    def renaming(self, key: int, name: str) -> "Project":
        name = name.strip()
        if not name:
            raise BothwaysError("A name cannot be empty.")
        if key in self.analyses:
            return self.with_analysis(key, replace(self.analyses[key], name=name))
        if self.dataset_called(name) not in (None, key):
            raise BothwaysError(f"There is already a data set called “{name}”.")
        old, project = f"{self.datasets[key].name}: ", self
        for each, analysis in self.analyses.items():
            own = [
                f"{name}: {text.removeprefix(old)}" if text.startswith(old) else text
                for text in analysis.settings[FOR_DATASET]
            ]
            project = project.with_analysis(
                each, replace(analysis, settings=analysis.settings.setting(FOR_DATASET, own or None))
            )
        return project.with_dataset(key, replace(self.datasets[key], name=name))

    def following_column(self, key: int, before: Dataset, old: str, new: str) -> "Project":
        """With the data set's analyses pointed at a column's new name."""

        def follow(option: Option[Any], value: str) -> str:
            if option.kind is Kind.FORMULA:
                return with_name_changed(value, before, old, new)
            return new if option.kind is Kind.COLUMN and column_named(before, value) == old else value

        def follow_own(options: Mapping[str, Option[Any]], entry: str) -> str:
            setting, _, value = entry.removeprefix(f"{before.name}: ").partition(" = ")
            return (
                f"{before.name}: {setting} = {follow(options[setting], value)}"
                if setting in options
                else entry
            )

        project = self
        for each, analysis in self._using(key).items():
            options = {option.key: option for option in KINDS[analysis.kind].options}
            changes: dict[str, object] = {
                name: [follow(options[name], one) for one in value]
                if options[name].many
                else follow(options[name], value)
                for name, value in analysis.settings.given.items()
                if analysis.dataset == key
            }
            changes[FOR_DATASET.key] = [
                follow_own(options, entry) for entry in analysis.settings[FOR_DATASET]
            ] or None
            project = project.with_analysis(
                each, replace(analysis, settings=analysis.settings.updated(options.values(), changes))
            )
        return project
