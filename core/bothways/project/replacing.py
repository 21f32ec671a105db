"""Pointing a project at new data, and keeping everything that was set up for the old."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bothways.analyses.registry import KINDS
from bothways.data.dataset import Dataset, unused_name
from bothways.data.editing import redefine_column
from bothways.data.formula import column_named, names_in
from bothways.data.pairing.columns import has_column, plain_unit
from bothways.data.pairing.derived import derivation
from bothways.data.readers import read
from bothways.data.refreshing import refreshed
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.project.deriving import columns_named, followed, following_column
from bothways.project.project import Project
from bothways.wording import listed

MATCH: Option[tuple[str, ...]] = Option(
    "match",
    Kind.TEXT,
    (),
    "Matching column",
    "With --data, a column that the new file calls something else, as in `Result=Value`.",
    many=True,
)


def needed_columns(project: Project, key: int) -> list[str]:
    """Those that the data set's analyses, formulas and pairings use."""
    project = project.with_guesses_fixed(key)
    dataset, names = project.datasets[key], project.columns_in_use(key)
    formulas = [column.formula for column in dataset.columns]
    for analysis in project.analyses_of(key).values():
        formulas += [analysis.settings[o] for o in KINDS[analysis.kind].options if o.kind is Kind.FORMULA]
    names.update(name for formula in formulas if isinstance(formula, str) for name in names_in(formula))
    for each in project.derived_from(key):
        if origin := derivation(project.datasets[each]):
            names.update(columns_named(origin, project.source_keys(each).index(key)))
            names.update(needed_columns(project, each))
    names = {column_named(dataset, name) for name in names}
    return [column.name for column in dataset.columns if column.name in names and not column.formula]


def missing_columns(project: Project, key: int, new: Dataset) -> list[str]:
    return [name for name in needed_columns(project, key) if not has_column(new, name)]


def reading_options(dataset: Dataset) -> Settings:
    """Those that the user gave for the old file, which the new one is read with too."""
    given = dataset.source.reading.given if dataset.source else {}
    return Settings({key: value for key, value in given.items() if key != "dataset"})


def counterparts(project: Project, key: int, tables: Sequence[Dataset]) -> dict[int, Dataset]:
    """The new file's table for this data set, and for any others that came from the same workbook."""
    by_name = {each.source.table: each for each in tables if each.source and each.source.table}
    found, own = {}, project.datasets[key].source
    for each, old in project.datasets.items():
        if own and old.source and old.source.path == own.path and old.source.table in by_name:
            found[each] = by_name[old.source.table]
    return {key: min(tables, key=lambda new: len(missing_columns(project, key, new)))} | found


def with_other_data(project: Project, key: int, new: Dataset, matches: Mapping[str, str]) -> Project:
    """`matches` gives the new name of each column that has one. No exclusion is carried over."""
    if missing := [name for name in missing_columns(project, key, new) if name not in matches]:
        raise BothwaysError(
            f"“{new.name}” has no column called {listed(missing)}. Say which to use, as in "
            f"--match “{missing[0]}=NAME”. Its columns are {listed(new.names, 30)}."
        )
    for each in project.family(key):
        project = project.with_guesses_fixed(each)
    alike = {name: name for name in project.datasets[key].names if has_column(new, name)}
    for old_name, new_name in (alike | dict(matches)).items():
        if has_column(old := project.datasets[key], old_name) and not old.column(old_name).formula:
            project = _with_column_renamed(project, key, old.column(old_name).name, new.column(new_name).name)
    old = project.datasets[key]
    name = old.name if _is_named_in_criteria(project, old.name) else new.name
    new = refreshed(
        replace(old, exclusions=None), replace(new, remarks=(*_changed_units(old, new), *new.remarks))
    )
    for each in project.family(key) - {key}:
        if origin := derivation(derived := project.datasets[each]):
            origin = replace(origin, edited=False, stale=True)
            project = project.with_dataset(each, replace(derived, exclusions=None, origin=origin))
    others = (each.name for other, each in project.datasets.items() if other != key)
    return project.with_dataset(key, new).renaming(key, unused_name(name, others))


def _changed_units(old: Dataset, new: Dataset) -> Iterator[str]:
    for column in old.columns:
        now = new.column(column.name).unit if column.name in new.names else ""
        if now and column.unit and plain_unit(now) != plain_unit(column.unit):
            yield (
                f"{column.name} is now in {now}, but was in {column.unit}. "
                "Check the limits and errors that were set."
            )


def _is_named_in_criteria(project: Project, name: str) -> bool:
    """Then it keeps its name, by which it finds its limits."""
    tables = (
        analysis.settings[option] or ""
        for analysis in project.analyses.values()
        for option in KINDS[analysis.kind].options
        if option.kind is Kind.TABLE
    )
    rows = (row for table in tables for row in csv.reader(io.StringIO(table)) if row)
    return any(row[0].strip().casefold() == name.casefold() for row in rows)


def _with_column_renamed(project: Project, key: int, old: str, new: str) -> Project:
    if old == new:
        return project
    if new in (names := project.datasets[key].names):
        project = _with_column_renamed(project, key, new, unused_name(new, names))
    before = project.datasets[key]
    renamed = redefine_column(before, old, new, before.column(old).unit, before.column(old).formula)
    return following_column(project.with_dataset(key, renamed), key, before, old, new)


def with_other_files(
    project: Project, paths: Sequence[str], pairs: Sequence[str], name: str | None
) -> Project:
    """Each file replaces the data set `name`, or else the one whose columns it has; or they go in order."""
    matches = {}
    for entry in pairs:
        old, equals, new = entry.partition("=")
        if not equals:
            raise BothwaysError(f"Write --match as OLD=NEW, not “{entry}”.")
        matches[old.strip()] = new.strip()
    roots: dict[object, int] = {}
    for key, dataset in project.datasets.items():
        if project.roots(key) == [key] and name in (None, dataset.name):
            roots.setdefault(dataset.source.path if dataset.source else key, key)
    free = list(roots.values())
    if len(paths) > len(free):
        which = "" if name is None else f" called “{name}”"
        raise BothwaysError(f"The project has {len(free)} data sets{which} to replace, not {len(paths)}.")
    in_order = len(paths) == len(free)
    for path in paths:
        readings = {key: reading_options(project.datasets[key]) for key in free}
        tables = {reading: read(path, reading) for reading in dict.fromkeys(readings.values())}
        found = {key: counterparts(project, key, tables[readings[key]]) for key in free}
        lacking = {key: len(missing_columns(project, key, found[key][key])) for key in free}
        best = [key for key in free if lacking[key] == min(lacking.values())]
        if len(best) > 1 and not in_order:
            names = listed([f"“{project.datasets[key].name}”" for key in best])
            raise BothwaysError(f"{path} could replace any of {names}. Name one with --dataset.")
        free.remove(best[0])
        for key, table in found[best[0]].items():
            own = {old: new for old, new in matches.items() if has_column(project.datasets[key], old)}
            project = with_other_data(project, key, table, own)
    return followed(project)
