"""Making a data set from others, and making it again when they change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from typing import Any

import numpy as np

from bothways.analyses.registry import FIRST, KINDS
from bothways.data.dataset import Dataset
from bothways.data.editing import set_excluded
from bothways.data.formula import names_in
from bothways.data.pairing.derived import Derived, Made, derivation, require_current, sources_of
from bothways.data.pairing.keys import pair_by_key, pair_long_table
from bothways.data.pairing.options import BY, EVERY, KEY_OPTIONS, LONG_OPTIONS, TIME_OPTIONS, WITHIN, Y_BY
from bothways.data.pairing.reshaping import stack, transpose
from bothways.data.pairing.times import pair_by_time
from bothways.data.refreshing import refreshed
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.points.data_options import GROUP
from bothways.points.pairing_guess import (
    guess_key,
    guess_long_table,
    guess_time,
    likeliest_group,
    likeliest_way,
)
from bothways.progress import Progress, part, unwatched
from bothways.project import applying
from bothways.project.applying import apply_line, guess_readings
from bothways.project.project import Analysis, Project, renamed_in

_FIXED_BY_A_PAIRING = ("x", "y", "x_replicates", "y_replicates")


@dataclass(frozen=True)
class Recipe:
    command: str
    """The subcommand and Python function that make it."""
    title: str
    name: str
    """What its data set is called, given the names of the sources."""
    sources: range
    """How many it can have."""
    make: Callable[[Sequence[Dataset], Settings, Progress], Made]
    own_options: tuple[Option[Any], ...] = ()
    guess: Callable[[Sequence[Dataset], Settings], Settings] = lambda sources, settings: settings
    analysis: str = FIRST.id
    """The kind that its data set starts with, if any."""

    def options(self, given: Mapping[str, Any]) -> tuple[Option[Any], ...]:
        """An applied line also takes the options of its analysis."""
        if applying.ANALYSIS not in self.own_options:
            return self.own_options
        return (*self.own_options, *KINDS.get(given.get(applying.ANALYSIS.key, ""), FIRST).options)


_ONE, _TWO, _SEVERAL = range(1, 2), range(2, 3), range(2, 1001)
RECIPES = {
    "long": Recipe(
        "pair", "Pairing", "Paired", _ONE, pair_long_table, LONG_OPTIONS, guess_long_table, "agree"
    ),
    "key": Recipe("pair", "Pairing", "Paired", _TWO, pair_by_key, KEY_OPTIONS, guess_key, "agree"),
    "time": Recipe("pair", "Pairing", "Paired", _TWO, pair_by_time, TIME_OPTIONS, guess_time, "agree"),
    "stack": Recipe("stack", "Stacking", "Stacked", _SEVERAL, stack),
    "transpose": Recipe("transpose", "Transposing", "{0}, transposed", _ONE, transpose),
    "apply": Recipe(
        "apply", "Applied line", "{1}, converted", _TWO, apply_line, applying.OWN_OPTIONS, guess_readings, ""
    ),
}


def recipe_for(command: str, sources: Sequence[Dataset], given: Mapping[str, Any]) -> str:
    """Which way a command makes its data set from these sources."""
    counts = [count for each in RECIPES.values() if each.command == command for count in each.sources]
    if len(sources) not in counts:
        least, most = min(counts), max(counts)
        allowed = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        raise BothwaysError(f"The number of data sets for {command} must be {allowed}, not {len(sources)}.")
    if command != "pair":
        return command
    if len(sources) == 1:
        return "long"
    if given.get(EVERY.key) or given.get(WITHIN.key):
        return "time"
    return "key" if given.get(BY.key) else likeliest_way(sources)


def derive(
    recipe: str, sources: Sequence[Dataset], settings: Settings, progress: Progress = unwatched
) -> Dataset:
    for source in sources:
        require_current(source)
        if not len(source):
            raise BothwaysError(f"“{source.name}” has no rows.")
    way = RECIPES[recipe]
    settings = way.guess(sources, settings)
    made = way.make(sources, settings, progress)
    origin = Derived(
        recipe,
        settings,
        tuple(sources),
        made.how,
        tuple(made.account),
        tuple(made.keys),
        Settings(made.suggested),
    )
    if made.exclusions is not None:
        origin = replace(origin, inherited=tuple(np.flatnonzero(made.exclusions.values == 1).tolist()))
    dataset = Dataset(
        way.name.format(*(each.name for each in sources)),
        tuple(made.columns),
        range(1, len(made.columns[0].values) + 1),
        exclusions=made.exclusions,
        origin=origin,
    )
    if len(made.keys) > 1 and (group := likeliest_group(dataset, made.keys)):
        dataset = replace(dataset, origin=replace(origin, suggested=origin.suggested.setting(GROUP, group)))
    return dataset


def first_analysis(dataset: Dataset, key: int) -> Analysis | None:
    """What a newly derived data set starts with."""
    origin = derivation(dataset)
    if origin is None or not RECIPES[origin.recipe].analysis:
        return None
    kind = KINDS[RECIPES[origin.recipe].analysis]
    return Analysis(kind.title, kind.id, key, Settings.parse(kind.options, origin.suggested.given))


def adding_derived(project: Project, dataset: Dataset) -> Project:
    """With its first analysis, and any of its sources that the project lacks."""
    key, project = project.next_id, project.adding_dataset(dataset)
    analysis = first_analysis(dataset, key)
    return project if analysis is None else project.adding_analysis(analysis)


def with_remade(project: Project, key: int, new: Dataset, *, repoint: bool = False) -> Project:
    """With the name, formulas and exclusions of the data set that it replaces.

    With `repoint`, analyses that used the pairing's X and Y use its new X and Y.
    """
    if not all(source in project.datasets.values() for source in sources_of(new)):
        raise BothwaysError("The sources changed while they were being paired. Try again.")
    project = project.with_guesses_fixed(key)
    old, origin = project.datasets[key], derivation(new)
    assert origin is not None
    kept = refreshed(_without_inherited_exclusions(old), new, {*origin.keys, *project.columns_in_use(key)})
    project = project.with_dataset(key, kept)
    if repoint and (was := derivation(old)):
        for each, analysis in project.analyses_of(key).items():
            given = analysis.settings.given
            if all(given.get(name) == was.suggested.given.get(name) for name in ("x", "y")):
                changes = {name: origin.suggested.given.get(name) for name in _FIXED_BY_A_PAIRING}
                settings = analysis.settings.updated(KINDS[analysis.kind].options, changes)
                project = project.with_analysis(each, replace(analysis, settings=settings))
    return project


def _without_inherited_exclusions(dataset: Dataset) -> Dataset:
    """Those that came from a source come from it again, unless it has since restored them."""
    origin = derivation(dataset)
    if origin is None or not origin.inherited or dataset.exclusions is None or origin.edited:
        return dataset
    return set_excluded(dataset, np.array(origin.inherited), False)


def followed(project: Project, progress: Progress = unwatched) -> Project:
    """With each derived data set made again whose sources have changed."""
    graph = {key: project.source_keys(key) for key, each in project.datasets.items() if sources_of(each)}
    order = [key for key in TopologicalSorter(graph).static_order() if key in graph]
    for index, key in enumerate(order):
        old = project.datasets[key]
        if (origin := derivation(old)) is None or not origin.stale or origin.edited:
            continue
        try:
            new = derive(origin.recipe, origin.sources, origin.settings, part(progress, index, len(order)))
            project = with_remade(project, key, new)
        except BothwaysError as error:
            failed = replace(origin, stale=False, problem=str(error))
            project = project.with_dataset(key, replace(old, origin=failed))
    return project


def following_column(project: Project, key: int, before: Dataset, old: str, new: str) -> Project:
    """With everything that names a column of this data set pointed at its new name."""
    project = project.following_column(key, before, old, new)
    for each in project.derived_from(key):
        origin = derivation(dataset := project.datasets[each])
        assert origin is not None
        place = project.source_keys(each).index(key)
        changes = {
            option.key: renamed_in(option, origin.settings[option], before, old, new)
            for option in _options_about(origin, place)
        }
        if origin.recipe == "key" and Y_BY not in origin.settings and old in (by := origin.settings[BY]):
            changes[Y_BY.key] = renamed_in(BY, by, before, old, new) if place else by
        origin = replace(origin, settings=origin.settings | Settings(changes))
        project = followed(project.with_dataset(each, replace(dataset, origin=origin)))
        names = project.datasets[each].names
        if old in dataset.names and old not in names and new in names:
            project = following_column(project, each, dataset, old, new)
    return project


def columns_named(origin: Derived, place: int) -> list[str]:
    """The names in a recipe's settings that are of columns of one of its sources."""
    names = list(origin.settings[BY]) if place == 1 and Y_BY not in origin.settings else []
    for option in _options_about(origin, place):
        value = origin.settings[option]
        if option.kind is Kind.FORMULA:
            names += names_in(value)
        elif option.kind is Kind.COLUMN:
            names += value if option.many else [value]
    return names


def _options_about(origin: Derived, place: int) -> list[Option[Any]]:
    """Those that were given, and that may name columns of one of the sources."""
    options = RECIPES[origin.recipe].options(origin.settings.given)
    return [each for each in options if each in origin.settings and place in _sources_named_by(each, origin)]


def _sources_named_by(option: Option[Any], origin: Derived) -> tuple[int, ...]:
    """The places of the sources whose columns an option names."""
    if origin.recipe == "long":
        return () if option.key in ("x", "y") else (0,)
    if origin.recipe == "apply":
        return (1,) if option is applying.COLUMN else (0,)
    if option.key == "filter":
        return (0, 1)
    return (1,) if option.key.split("_")[0] == "y" else (0,)
