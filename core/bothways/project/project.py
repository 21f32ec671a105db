"""A project, as an immutable value. Results are not part of it: they follow from settings and seeds."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from bothways.analyses.batch import (
    EVERY_DATASET,
    OwnSetting,
    changing_own_settings,
    own_settings,
    with_own_settings,
)
from bothways.analyses.registry import KINDS, run
from bothways.analyses.result import Result
from bothways.data.dataset import Dataset, unused_name
from bothways.data.formula import column_named, with_name_changed
from bothways.data.pairing.derived import derivation, require_current, sources_of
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
        for dataset in self.datasets:
            require_current(dataset)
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
    left_at: tuple[int, str] | None = field(default=None, compare=False)
    """The data set or analysis, and its page, that the window showed when the project was saved."""

    @property
    def next_id(self) -> int:
        """The id that the next data set or analysis will get."""
        return max([self.last_id, *self.datasets, *self.analyses]) + 1

    def job(self, analysis: Analysis) -> Job:
        datasets = (
            self.analysable() if analysis.settings[EVERY_DATASET] else [self.datasets[analysis.dataset]]
        )
        job = Job(analysis.kind, tuple(datasets), analysis.settings)
        return self._recorded.get(job, job)

    def analysable(self) -> list[Dataset]:
        """All but the raw sources of others, which have no analyses of their own."""
        raw = {source for each in self.datasets.values() for source in sources_of(each)}
        return [each for key, each in self.datasets.items() if each not in raw or self.analyses_of(key)]

    def source_keys(self, key: int) -> list[int]:
        """The data sets from which this one is made, in order."""
        keys = {dataset: each for each, dataset in self.datasets.items()}
        return [keys[source] for source in sources_of(self.datasets[key])]

    def derived_from(self, key: int) -> list[int]:
        source = self.datasets.get(key)
        return [each for each, dataset in self.datasets.items() if source in sources_of(dataset)]

    def family(self, key: int) -> set[int]:
        """A data set, with all that are made from it, however indirectly."""
        return {key}.union(*map(self.family, self.derived_from(key)))

    def roots(self, key: int) -> list[int]:
        """Those from which a data set is made in the end; or itself."""
        found = dict.fromkeys(root for each in self.source_keys(key) for root in self.roots(each))
        return list(found) or [key]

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
        if not len(dataset):
            return self
        for each, analysis in self._using(key).items():
            settings = self._settings_for(analysis, dataset)
            if X.column in settings and Y.column in settings and not any(c.is_time for c in dataset.columns):
                continue
            with suppress(BothwaysError):
                unset = (option for option in KINDS[analysis.kind].options if option not in settings)
                new = guesses(dataset, settings).only(unset)
                if settings[EVERY_DATASET]:
                    fixed = with_own_settings(analysis.settings, dataset.name, new)
                else:
                    fixed = settings | new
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
        """It gets `next_id`. Any of its sources that the project lacks come too."""
        new = dict(enumerate(self._with_missing_sources(dataset), self.next_id))
        if dataset in self.datasets.values():
            new[self.next_id] = replace(dataset)
        sources_first = dict(reversed(new.items()))
        return replace(self, datasets={**self.datasets, **sources_first})._named_apart(new, self)

    def _named_apart(self, keys: Iterable[int], other: "Project") -> "Project":
        """With these data sets renamed where their names clash with each other, or with another project's."""
        project, names = self, [each.name for each in other.datasets.values()]
        for key in keys:
            names.append(unused_name(self.datasets[key].name, names))
            if names[-1] != self.datasets[key].name:
                project = project.with_dataset(key, replace(project.datasets[key], name=names[-1]))
        return project

    def _with_missing_sources(self, dataset: Dataset) -> list[Dataset]:
        missing = [each for each in reversed(sources_of(dataset)) if each not in self.datasets.values()]
        found = [dataset, *(each for source in missing for each in self._with_missing_sources(source))]
        return list(dict.fromkeys(found))

    def adding_analysis(self, analysis: Analysis) -> "Project":
        name = unused_name(analysis.name, (each.name for each in self.analyses_of(analysis.dataset).values()))
        return self.with_analysis(self.next_id, replace(analysis, name=name))

    def adding_from(self, other: "Project", *keys: int) -> "Project":
        """With copies of another project's data sets, their sources and their analyses; or of this one's."""
        # Renamed beforehand, so that those made from one another still know each other.
        other = other if other is self else other._named_apart(other.datasets, self)
        project = self
        for key in keys:
            dataset = other.datasets[key]
            added = (each for each, kept in project.datasets.items() if kept is dataset and other is not self)
            if (place := next(added, None)) is None:
                place, project = project.next_id, project.adding_dataset(dataset)
            for analysis in other.analyses_of(key).values():
                project = project.adding_analysis(replace(analysis, dataset=place))
        return project

    def with_dataset(self, key: int, dataset: Dataset) -> "Project":
        """Those that are made from it are marked as stale, until `deriving.followed` makes them again."""
        old, project = self.datasets.get(key), replace(self, datasets={**self.datasets, key: dataset})
        for each in self.derived_from(key):
            origin = derivation(derived := project.datasets[each])
            assert old is not None and origin is not None
            changed = _contents(old, origin.recipe) != _contents(dataset, origin.recipe)
            sources = tuple(dataset if source is old else source for source in origin.sources)
            origin = replace(origin, sources=sources, stale=origin.stale or changed)
            project = project.with_dataset(each, replace(derived, origin=origin))
        return project

    def with_analysis(self, key: int, analysis: Analysis) -> "Project":
        return replace(self, analyses={**self.analyses, key: analysis})

    def without(self, key: int) -> "Project":
        """Without an analysis, or without a data set and its analyses. What was made from it stays."""
        project = self
        for each in self.derived_from(key):
            if origin := derivation(derived := project.datasets[each]):
                project = project.with_dataset(each, replace(derived, origin=origin.without_sources()))
        datasets = {each: dataset for each, dataset in project.datasets.items() if each != key}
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
        old, analyses = self.datasets[key].name, {}
        for each, analysis in self.analyses.items():
            settings = changing_own_settings(analysis.settings, old, lambda own: replace(own, dataset=name))
            analyses[each] = replace(analysis, settings=settings)
        return replace(self, analyses=analyses).with_dataset(key, replace(self.datasets[key], name=name))

    def following_column(self, key: int, before: Dataset, old: str, new: str) -> "Project":
        """With the data set's analyses pointed at a column's new name."""

        def following(analysis: Analysis) -> Analysis:
            options = {option.key: option for option in KINDS[analysis.kind].options}

            def follow(own: OwnSetting) -> OwnSetting:
                option = options.get(own.key)
                return replace(own, value=_renamed(option, own.value, before, old, new)) if option else own

            given = analysis.settings.given if analysis.dataset == key else {}
            changes = {
                name: renamed_in(options[name], value, before, old, new) for name, value in given.items()
            }
            settings = analysis.settings.updated(options.values(), changes)
            return replace(analysis, settings=changing_own_settings(settings, before.name, follow))

        changed = {each: following(analysis) for each, analysis in self._using(key).items()}
        return replace(self, analyses={**self.analyses, **changed})


def renamed_in(option: Option[Any], value: Any, before: Dataset, old: str, new: str) -> Any:
    """An option's value, once a column has been renamed."""
    if option.many:
        return tuple(_renamed(option, each, before, old, new) for each in value)
    return _renamed(option, value, before, old, new)


def _renamed(option: Option[Any], value: str, before: Dataset, old: str, new: str) -> str:
    if option.kind is Kind.FORMULA:
        return with_name_changed(value, before, old, new)
    return new if option.kind is Kind.COLUMN and column_named(before, value) == old else value


def _contents(source: Dataset, recipe: str) -> object:
    """All of a source that bears on what is made from it."""
    origin = derivation(source)
    problem = origin.problem if origin else ""
    # A stack labels its rows with the names of their sources.
    name = source.name if recipe == "stack" else ""
    return source.columns, source.exclusions, problem, name
