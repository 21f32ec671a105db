"""One source of a pairing by time: its usable rows, in order and one for each time."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.data.dataset import Column, Dataset
from bothways.data.formula import quoted
from bothways.data.pairing import columns as cols
from bothways.data.pairing.columns import taken
from bothways.data.pairing.derived import Listing, Question
from bothways.data.pairing.durations import duration, on_a_steady_clock
from bothways.data.pairing.options import REPEATS, SideOptions
from bothways.data.pairing.side import Side
from bothways.data.readers import check_dates
from bothways.data.times import time_text
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.wording import counted, listed


@dataclass(frozen=True, eq=False)
class Readings:
    """One source's usable rows, in order of time and with one row for each time."""

    name: str
    times: Floats
    columns: list[Column]
    value: Column
    zone: int | None
    shift: float = 0.0
    """What brings its times to the common clock."""

    @cached_property
    def step(self) -> float:
        return usual_step(self.times)

    @property
    def span(self) -> str:
        return f"{self.name} runs from {' to '.join(time_text(t + self.shift) for t in self.times[[0, -1]])}"


def usual_step(times: Floats) -> float:
    """The median time between readings, from stretches all along a long series."""
    stretches = [times[at : at + 2001] for at in range(0, len(times), max(2000, len(times) // 50))]
    steps = np.concatenate([np.diff(np.sort(each)) for each in stretches] or [np.empty(0)])
    steps = steps[steps > 0]
    return round(float(np.median(steps)), 4) if len(steps) else 0.0


def telling_columns(dataset: Dataset, time: Column, rows: Indices) -> list[Column]:
    """Columns of labels that tell apart these rows of one time, as a pollutant or a site does."""
    rows = rows[np.argsort(time.values[rows], kind="stable")]
    repeats = np.flatnonzero(np.diff(time.values[rows]) == 0)[:5000]
    if len(repeats) < min(len(rows) / 4, 5000):
        return []
    before, after = rows[repeats], rows[repeats + 1]

    def tells_apart(column: Column) -> bool:
        labels = taken(column, after).texts()
        changes = labels.ne_missing(taken(column, before).texts()).sum()
        return changes >= 0.99 * len(repeats) and labels.n_unique() <= min(100, len(repeats) / 2)

    return [column for column in dataset.columns if not column.is_numeric and tells_apart(column)]


def condition(column: Column, label: str) -> str:
    """The row filter that keeps one label."""
    if column.is_numeric and column.text is None:
        return f"{quoted(column.name)} = {label}"
    # Without quotes, 1.10 would also keep 1.1.
    quote = '"' if "'" in label else "'"
    return f"{quoted(column.name)} = {quote}{label}{quote}"


def _time_and_value(dataset: Dataset, options: SideOptions, settings: Settings) -> tuple[Column, Column]:
    time_name, value_name = settings[options.time], settings[options.value]
    if time_name is None:
        for column in dataset.columns:
            check_dates(column)
        raise BothwaysError(f"“{dataset.name}” has no column of dates and times.")
    time = cols.column_of(dataset, time_name)
    if not time.is_time:
        check_dates(time)
        raise BothwaysError(f"{time.name}, in “{dataset.name}”, does not hold dates and times.")
    value = None if value_name is None else cols.column_of(dataset, value_name)
    if value is None or not cols.is_measured(value):
        raise BothwaysError(f"Choose a column of numbers in “{dataset.name}” as {options.value.label}.")
    return time, value


def readings_of(
    dataset: Dataset, options: SideOptions, settings: Settings, shared: str, account: list[Listing]
) -> Readings:
    time, value = _time_and_value(dataset, options, settings)
    times, zone = time.values, time.zone
    if given := settings[options.zone]:
        times, zone = on_a_steady_clock(times, given)
    usable = cols.usable_rows(dataset, [shared, settings[options.filter]], account)
    timeless = usable & np.isnan(times)
    account += cols.rows_listing("blank", "Rows without a time", "without a clear time", dataset, timeless)
    usable &= ~timeless
    if not usable.any():
        raise BothwaysError(f"“{dataset.name}” has no rows with a time.")
    columns = [replace(each, formula="") for each in dataset.columns if not each.is_time]
    if not (usable.all() and np.all(times[1:] > times[:-1])):
        rows = np.flatnonzero(usable)
        rows = rows[np.argsort(times[rows], kind="stable")]
        times = times[rows]
        starts = np.flatnonzero(np.diff(times, prepend=np.nan))
        if len(starts) == len(rows):
            columns = [taken(each, rows) for each in columns]
        else:
            side = Side(dataset.name, dataset, value, rows, np.diff(starts, append=len(rows)))
            times, rule = times[starts], _repeats_rule(side, time, options, settings, account)
            keys = np.arange(len(starts))
            columns = [side.reduced(each, keys, rule, cols.is_measured(each))[0] for each in columns]
    place = [each.name for each in columns].index(value.name)
    if (units := cols.unit_column(dataset)) is not None and not value.unit:
        found = next(each for each in columns if each.name == units.name).texts().drop_nulls().unique()
        if len({cols.plain_unit(each) for each in found}) == 1:
            columns[place] = replace(columns[place], unit=min(found))
        elif len(found):
            said = f"{dataset.name} has several units, which were not converted: {listed(sorted(found))}."
            account.append(Listing("different_units", "Different units", said, len(found), warning=True))
    shift = duration(settings[options.offset] or "0")
    return Readings(settings[options.name] or dataset.name, times, columns, columns[place], zone, shift)


def _repeats_rule(
    side: Side, time: Column, options: SideOptions, settings: Settings, account: list[Listing]
) -> str:
    repeated, rule = np.flatnonzero(side.counts > 1), settings[REPEATS]
    if telling := telling_columns(side.dataset, time, side.rows):
        labels = taken(telling[0], side.rows).texts().drop_nulls().unique(maintain_order=True).to_list()
        raise Question(
            f"{side.name} has a row for each {telling[0].name} ({listed(labels)}). Choose one with "
            f"{options.filter.flag}, as in {condition(telling[0], labels[0])}.",
            options.filter.key,
            answers={condition(telling[0], label): label for label in labels},
        )
    first = time.cell(side.rows_of(repeated[0])[0])
    listing = Listing.of(
        "repeats",
        f"Repeated times of {side.name}",
        f"{side.name} has several rows for {counted(len(repeated), 'time')}, from {first}",
        len(repeated),
        [time.name, side.value.name, "Rows"],
        ([time.cell(side.rows_of(key)[0]), *side.shown(key)] for key in map(int, repeated)),
    )
    if rule in (None, "replicates"):
        said = f"{listing.sentence}. Choose with --repeats: first, last, mean."
        raise Question(
            said, REPEATS.key, listing, {key: REPEATS.choices[key] for key in ("first", "last", "mean")}
        )
    account.append(replace(listing, sentence=f"{listing.sentence}: the {rule} is used."))
    return rule or ""
