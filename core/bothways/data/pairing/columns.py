"""Taking, comparing and naming the columns of a pairing's sources."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bothways.arrays import Floats, Indices, Mask
from bothways.data.dataset import Column, Dataset, unused_name
from bothways.data.dataset import text_column as text_column
from bothways.data.formula import column_named, names_in, passes_filter
from bothways.data.pairing.derived import MAX_LISTED, Listing
from bothways.errors import BothwaysError
from bothways.wording import counted

if TYPE_CHECKING:
    import polars as pl

_UNITS = re.compile(r"(?:result |value )?(?:units?|uom|einheit|unit[ée]s?|unidad(?:es)?)(?: of \w+)?", re.I)


def taken(column: Column, rows: Indices) -> Column:
    """The cells of these rows, as plain values. Row −1 is blank."""
    return replace(column.at(rows), formula="")


def joined(columns: Sequence[Column]) -> Column:
    """One below another. Times are put on the clock of the first."""
    import polars as pl

    has_text = any(each.text is not None for each in columns)
    text = pl.concat(each.text_or_nulls() for each in columns) if has_text else None
    values = np.concatenate([_on_clock_of(columns[0], each) for each in columns])
    return replace(columns[0], values=values, text=text, formula="")


def _on_clock_of(model: Column, column: Column) -> Floats:
    if model.zone is None or column.zone is None:
        return column.values
    return column.values + 60 * (model.zone - column.zone)


def is_measured(column: Column) -> bool:
    return column.is_numeric and not column.is_time


def is_filled(column: Column) -> Mask:
    filled = ~np.isnan(column.values)
    return filled if column.text is None else filled | column.text.is_not_null().to_numpy()


def renamed(column: Column, name: str) -> Column:
    return replace(column, name=name, heading="")


def with_distinct_names(columns: Sequence[Column]) -> list[Column]:
    found: dict[str, Column] = {}
    for column in columns:
        if column.name in found:
            column = renamed(column, unused_name(column.name, found))
        found[column.name] = column
    return list(found.values())


def label_codes(column: Column) -> tuple[Indices, Indices]:
    """A code for each cell, whatever its letter case and stray spaces, and the first row with each code.

    Codes count from 0 in order of appearance. A blank cell has −1.
    """
    spelled, firsts = _codes_of_texts(column.texts())
    spellings = taken(column, firsts).texts().str.to_lowercase()
    if spellings.str.contains(r"\s").any():
        spellings = spellings.str.replace_all(r"\s+", " ").str.strip_chars().replace("", None)
    codes, places = _codes_of_texts(spellings)
    if len(places) == len(firsts):
        return spelled, firsts
    return np.append(codes, -1)[spelled], firsts[places]


def labels_in(column: Column, most: int) -> list[str]:
    return [column.cell(row) for row in label_codes(column)[1][:most]]


def _codes_of_texts(texts: "pl.Series") -> tuple[Indices, Indices]:
    import polars as pl

    codes = texts.cast(pl.Categorical(pl.Categories.random())).to_physical().cast(pl.Int64).fill_null(-1)
    return codes_of([codes.to_numpy()])


def codes_of(parts: Sequence[Indices]) -> tuple[Indices, Indices]:
    """A code for each combination of these codes, in order of appearance, and the first row with each.

    A row that has −1 in any of them gets −1.
    """
    codes, size = parts[0], len(parts[0])
    for part in parts[1:]:
        codes = codes_of([codes])[0] if codes.max(initial=0) > size else codes
        codes = np.where((codes < 0) | (part < 0), -1, codes * (part.max(initial=0) + 1) + part)
    if codes.max(initial=0) > 4 * size:
        codes = np.where(codes < 0, -1, np.unique(codes, return_inverse=True)[1])
    # The last place is for −1.
    first = np.full(codes.max(initial=-1) + 2, size)
    np.minimum.at(first, codes, np.arange(size))
    firsts = np.sort(first[:-1][first[:-1] < size])
    renumbered = np.full(len(first), -1)
    renumbered[codes[firsts]] = np.arange(len(firsts))
    return renumbered[codes], firsts


def has_column(dataset: Dataset, name: str) -> bool:
    try:
        dataset.column(name)
    except BothwaysError:
        return False
    return True


def column_of(dataset: Dataset, name: str) -> Column:
    try:
        return dataset.column(name)
    except BothwaysError as error:
        raise BothwaysError(f"In “{dataset.name}”: {error}") from None


def unit_column(dataset: Dataset) -> Column | None:
    return next((c for c in dataset.columns if _UNITS.fullmatch(c.name) and not c.is_numeric), None)


def plain_unit(unit: str) -> str:
    """The same for `µg/m³` and `UG/M3`."""
    return "".join(unicodedata.normalize("NFKC", unit).casefold().split()).replace("μ", "u")


def conditions_for(sources: Sequence[Dataset], shared: str) -> list[str]:
    """The shared filter for each source that has its columns. If none has, the first says what it lacks."""
    names = names_in(shared)
    fits = [all(column_named(each, name) in each.names for name in names) for each in sources]
    return [shared if own or not any(fits) else "" for own in fits]


def usable_rows(dataset: Dataset, conditions: Sequence[str], account: list[Listing]) -> Mask:
    """Those that pass the filters and are not excluded. The others join the account."""
    usable = np.ones(len(dataset), bool)
    if conditions := [each for each in conditions if each.strip()]:
        for condition in conditions:
            usable &= passes_filter(dataset, condition)
        passing, rule = np.count_nonzero(usable), " and ".join(conditions)
        if not passing:
            raise BothwaysError(f"No row of “{dataset.name}” has {rule}.")
        sentence = f"{passing:,} of the {len(dataset):,} rows of {dataset.name} have {rule}."
        account.append(Listing("filtered", "Filter", sentence, len(dataset) - int(passing)))
    if dataset.excluded is not None:
        account += rows_listing("excluded", "Excluded rows", "excluded", dataset, usable & dataset.excluded)
        usable &= ~dataset.excluded
    return usable


def rows_listing(key: str, title: str, state: str, dataset: Dataset, which: Mask) -> list[Listing]:
    """Rows of a source, with their first few cells; or nothing if there are none."""
    rows = np.flatnonzero(which)
    if not len(rows):
        return []
    shown, columns = rows[:MAX_LISTED], dataset.columns[:6]
    cells = [taken(column, shown).texts().fill_null("") for column in columns]
    sentence = f"{counted(len(rows), 'row')} of {dataset.name} {'is' if len(rows) == 1 else 'are'} {state}."
    headings = ["Row", *(column.name for column in columns)]
    listed = zip(dataset.row_numbers(shown), *cells, strict=True)
    return [Listing.of(key, f"{title} of {dataset.name}", sentence, len(rows), headings, listed)]


def side_by_side(
    sides: Sequence[Sequence[list[Column]]], names: Sequence[str]
) -> tuple[list[Column], list[dict[str, list[str]]]]:
    """The columns of each side, each as a list of its replicates, under names that tell them apart.

    A column keeps its name unless another side has it too. Then labels that agree become one column, the
    only column of numbers takes the name of its side, and any others get that name added.
    Also gives each side's new names, by the old.
    """
    alike: dict[str, list[Column]] = {}
    for side in sides:
        for replicates in side:
            alike.setdefault(replicates[0].name.casefold(), []).append(replicates[0])
    shared = {name: columns for name, columns in alike.items() if len(columns) > 1}
    measured = [name for name, (first, *_) in shared.items() if is_measured(first)]
    merged = {
        name
        for name, (first, *others) in shared.items()
        if name not in measured and all(first.texts().equals(other.texts()) for other in others)
    }
    columns = [shared[name][0] for name in shared if name in merged]
    places: list[dict[str, range]] = []
    for side, side_name in zip(sides, names, strict=True):
        places.append({})
        for replicates in (each for each in side if each[0].name.casefold() not in merged):
            old = name = replicates[0].name
            if old.casefold() in shared:
                name = side_name if measured == [old.casefold()] else f"{old} {side_name}"
            places[-1][old] = range(len(columns), len(columns) + len(replicates))
            columns += numbered(replicates, name)
    columns = with_distinct_names(columns)
    return columns, [{old: [columns[at].name for at in own] for old, own in side.items()} for side in places]


def numbered(replicates: Sequence[Column], name: str) -> list[Column]:
    if len(replicates) == 1:
        return [replicates[0] if name == replicates[0].name else renamed(replicates[0], name)]
    return [renamed(column, f"{name} {number}") for number, column in enumerate(replicates, 1)]


def as_x_and_y(x: Sequence[str], y: Sequence[str]) -> dict[str, object]:
    """The settings of an analysis of these columns, each given as a list of its replicates."""
    found = {"x": x[0], "y": y[0], "x_replicates": tuple(x[1:]), "y_replicates": tuple(y[1:])}
    return {key: value for key, value in found.items() if value}


def different_units(x: Column, y: Column) -> list[Listing]:
    if not (x.unit and y.unit) or plain_unit(x.unit) == plain_unit(y.unit):
        return []
    sentence = f"The units differ, and were not converted: {x.title} and {y.title}."
    return [Listing("different_units", "Different units", sentence, 1, warning=True)]
