"""Pairing two series by time: their means over intervals, or each reading with the nearest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.data.dataset import Column, Dataset
from bothways.data.pairing import columns as cols
from bothways.data.pairing.columns import taken
from bothways.data.pairing.derived import MAX_LISTED, Listing, Made, Question
from bothways.data.pairing.durations import duration, duration_text, zone_text
from bothways.data.pairing.lag import Series, better_lag
from bothways.data.pairing.options import COMPLETE, EVERY, FILTER, SIDES, WITHIN
from bothways.data.pairing.readings import Readings, readings_of
from bothways.data.times import time_text
from bothways.data.written_limits import is_limit
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress, part
from bothways.wording import counted

TIME = "Time"
_BLOCK = 1 << 20
"""Long series are worked through in blocks, to spare memory."""


@dataclass(frozen=True, eq=False)
class Intervals:
    """Those in which a source has rows."""

    numbers: Floats
    """How many intervals after 1970 began."""
    starts: Indices
    sizes: Indices

    @classmethod
    def of(cls, readings: Readings, every: float) -> "Intervals":
        # Times are good to a microsecond, and one that is on a boundary must not round below it.
        times, shift = readings.times, readings.shift + 1e-6
        first, last = np.floor((times[[0, -1]] + shift) / every)
        if last - first < len(times) / 4:
            numbers = np.arange(first, last + 1)
            starts = np.append(0, np.searchsorted(times, numbers[1:] * every - shift))
        else:
            numbers = np.floor((times + shift) / every)
            starts = np.flatnonzero(np.diff(numbers, prepend=np.nan))
            numbers = numbers[starts]
        sizes = np.diff(starts, append=len(times))
        return cls(numbers[sizes > 0], starts[sizes > 0], sizes[sizes > 0])

    def means(self, values: Floats) -> tuple[Floats, Indices]:
        """With how many numbers each has."""
        sums, counts = np.add.reduceat(values, self.starts), self.sizes.copy()
        if not np.isfinite(sums).all():
            for block in np.array_split(np.arange(len(sums)), min(len(sums), 1 + len(values) // _BLOCK)):
                first = self.starts[block[0]]
                own = values[first : self.starts[block[-1]] + self.sizes[block[-1]]]
                finite, starts = np.isfinite(own), self.starts[block] - first
                sums[block] = np.add.reduceat(np.where(finite, own, 0), starts)
                counts[block] = np.add.reduceat(finite, starts, dtype=np.int64)
        return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan), counts

    def constant(self, column: Column) -> Column:
        """Each interval's cell, or a blank where its cells differ."""
        changes = np.cumsum(column.texts().rle().struct.field("len").to_numpy())
        first, last = (
            np.searchsorted(changes, at, "right") for at in (self.starts, self.starts + self.sizes - 1)
        )
        return taken(column, np.where(first == last, self.starts, -1))


def pair_by_time(sources: Sequence[Dataset], settings: Settings, progress: Progress) -> Made:
    if settings[EVERY] and settings[WITHIN]:
        raise BothwaysError("Give --every for means, or --within for the nearest reading, but not both.")
    account: list[Listing] = []
    both = []
    for index, shared in enumerate(cols.conditions_for(sources, settings[FILTER])):
        progress(index / 8)
        both.append(readings_of(sources[index], SIDES[index], settings, shared, account))
    both, zone, clocks = _on_one_clock(_with_one_spelling_of_unit(both), settings)
    if within := settings[WITHIN]:
        times, parts, how = _nearest(both, abs(duration(within)), account)
        every = max(each.step for each in both)
    elif (every := duration(settings[EVERY] or "0")) < 0.001:
        raise Question("Choose the length of the intervals with --every, such as 1h.", EVERY.key)
    else:
        times, parts, how = _means(both, every, settings[COMPLETE], account, lambda s: progress(0.25 + s / 2))
    progress(0.8)
    lag = _lag(both, every, settings) if every else []
    if not len(times):
        why = " ".join(each.sentence for each in (*account, *lag) if each.key in ("incomplete", "lag"))
        problem = f"No times could be paired. {both[0].span}, and {both[1].span}. {why}".strip()
        raise Question(problem, SIDES[1].offset.key, next(iter(lag), None))
    columns, names = cols.side_by_side([[[c] for c in own] for own in parts], [each.name for each in both])
    time = Column(
        TIME if TIME not in (c.name for c in columns) else "Paired time", times, is_time=True, zone=zone
    )
    account += [*cols.different_units(both[0].value, both[1].value), *lag]
    x, y = (own[each.value.name] for own, each in zip(names, both, strict=True))
    how = f"Pairing {sources[0].name} and {sources[1].name} by time: {how} {clocks}"
    return Made([time, *columns], how, account, [time.name], cols.as_x_and_y(x, y))


def _with_one_spelling_of_unit(both: list[Readings]) -> list[Readings]:
    """`µg/m³` for both, where one has `UG/M3`."""
    units = [each.value.unit for each in both]
    if cols.plain_unit(units[0]) != cols.plain_unit(units[1]):
        return both
    values = [replace(each.value, unit=min(units, key=str.isupper)) for each in both]
    return [
        replace(each, value=value, columns=[value if c is each.value else c for c in each.columns])
        for each, value in zip(both, values, strict=True)
    ]


def _on_one_clock(both: list[Readings], settings: Settings) -> tuple[list[Readings], int | None, str]:
    """A local clock is preferred to UTC, so that a day's mean is that of a local day."""
    moved = "".join(
        f" {duration_text(each.shift)} was added to the times of {each.name}." for each in both if each.shift
    )
    x, y = (each.zone for each in both)
    if x is None or y is None:
        known = 0 if y is None else 1
        if settings[SIDES[known].zone]:
            other = SIDES[1 - known].zone
            raise Question(f"Give the zone of {both[1 - known].name} too, with {other.flag}.", other.key)
        zone = both[known].zone
        taken_as = "the same" if zone is None else zone_text(zone)
        return both, zone, f"Both clocks are taken as {taken_as}.{moved}"
    zone = x or y
    shifted = [
        replace(each, shift=each.shift + 60 * (zone - own)) for each, own in zip(both, (x, y), strict=True)
    ]
    return shifted, zone, f"Times are in {zone_text(zone)}.{moved}"


def _means(
    both: Sequence[Readings], every: float, complete: float, account: list[Listing], progress: Progress
) -> tuple[Floats, list[list[Column]], str]:
    intervals = [Intervals.of(each, every) for each in both]
    numbers, *places = np.intersect1d(intervals[0].numbers, intervals[1].numbers, return_indices=True)
    kept, incomplete = np.ones(len(numbers), bool), np.zeros(len(numbers), bool)
    parts, short = [], []
    for index, (readings, own, at) in enumerate(zip(both, intervals, places, strict=True)):
        step = part(progress, index, 2)
        expected = max(1, round(every / readings.step)) if readings.step else 1
        needed = max(1, np.ceil(complete * expected - 1e-9))
        columns, any_complete = [], np.zeros(len(numbers), bool)
        for place, column in enumerate(readings.columns):
            step(place / len(readings.columns))
            if not cols.is_measured(column):
                columns.append(taken(own.constant(column), at))
                continue
            means, counts = (each[at] for each in own.means(column.values))
            # An interval's only reading keeps its limit or flag.
            single = taken(column, np.where((own.sizes[at] == 1) & (needed == 1), own.starts[at], -1))
            columns.append(replace(single, values=np.where(counts >= needed, means, np.nan)))
            any_complete |= cols.is_filled(columns[-1])
            if column is readings.value:
                lacking = ~cols.is_filled(columns[-1])
                incomplete |= lacking
                few = zip(numbers[lacking][:MAX_LISTED], counts[lacking], strict=False)
                short += [(number, readings.name, f"{count} of {expected}") for number, count in few]
                account += _limits_in_means(readings, own)
        kept &= any_complete
        parts.append(columns)
        if readings.step > 1.5 * every:
            said = (
                f"{readings.name} has a reading only every {duration_text(readings.step)}. Each is paired "
                f"with the {duration_text(every)} in which it falls."
            )
            account.append(Listing("sparse", "Sparse readings", said))
    if count := int(np.count_nonzero(incomplete)):
        said = f"{counted(count, 'interval', 'is')} less than {complete:.0%} complete."
        rows = ((time_text(number * every), *rest) for number, *rest in sorted(short))
        account.append(
            Listing.of("incomplete", "Incomplete intervals", said, count, ["Start", "In", "Readings"], rows)
        )
    alone = [np.delete(own.numbers, at) for own, at in zip(intervals, places, strict=True)]
    account += _unmatched_intervals(both, alone, every)
    how = f"means over {duration_text(every)}, at least {complete:.0%} complete, each dated by its start."
    rows_kept = np.flatnonzero(kept)
    return numbers[kept] * every, [[taken(each, rows_kept) for each in own] for own in parts], how


def _unmatched_intervals(both: Sequence[Readings], alone: Sequence[Floats], every: float) -> list[Listing]:
    """`alone` has the numbers of each side's intervals that the other lacks. They are listed in runs."""
    count = sum(map(len, alone))
    if not count:
        return []
    rows = []
    for readings, numbers in zip(both, alone, strict=True):
        breaks = np.flatnonzero(np.diff(numbers) > 1) + 1
        for run in filter(len, np.split(numbers, breaks[:MAX_LISTED])[:MAX_LISTED]):
            start, end = time_text(run[0] * every), time_text((run[-1] + 1) * every)
            rows.append((start, end, readings.name, len(run)))
    said = f"{counted(count, 'interval', 'is')} on one side only."
    headings = ["From", "Until", "Only in", "Intervals"]
    return [Listing.of("unmatched", "Unmatched", said, count, headings, sorted(rows))]


def _limits_in_means(readings: Readings, intervals: Intervals) -> list[Listing]:
    rows = np.flatnonzero(is_limit(readings.value))
    rows = rows[intervals.sizes[np.searchsorted(intervals.starts, rows, "right") - 1] > 1]
    said = (
        f"The means of {readings.name} leave out {counted(len(rows), 'reading')} given only as a limit, "
        "which may bias them."
    )
    cells = (
        (time_text(readings.times[row] + readings.shift), readings.value.cell(row)) for row in map(int, rows)
    )
    listing = Listing.of(
        "limits", "Limits among the readings", said, len(rows), [TIME, readings.value.name], cells
    )
    return [replace(listing, warning=True)] if len(rows) else []


def _nearest(
    both: Sequence[Readings], within: float, account: list[Listing]
) -> tuple[Floats, list[list[Column]], str]:
    """Each reading of the sparser series takes the nearest of the other. None is used twice."""
    sparse, dense = sorted(both, key=lambda each: (-each.step, len(each.times)))
    wanted = sparse.times + sparse.shift - dense.shift
    filled = cols.is_filled(dense.value)
    if not filled.any():
        raise BothwaysError(f"{dense.value.name} is blank in every row of {dense.name} that is used.")
    candidates = None if filled.all() else np.flatnonzero(filled)
    times = dense.times if candidates is None else dense.times[candidates]
    after = np.minimum(np.searchsorted(times, wanted), len(times) - 1)
    before = np.maximum(after - 1, 0)
    nearest = np.where(wanted - times[before] <= np.abs(times[after] - wanted), before, after)
    gaps = np.abs(times[nearest] - wanted)
    close = np.flatnonzero(gaps <= within + 1e-6)
    by_gap = close[np.argsort(gaps[close], kind="stable")]
    rows = np.sort(by_gap[np.unique(nearest[by_gap], return_index=True)[1]])
    partners = nearest[rows] if candidates is None else candidates[nearest[rows]]
    if len(alone := np.delete(np.arange(len(wanted)), rows)):
        said = f"{counted(len(alone), 'reading')} of {sparse.name} had no partner close enough."
        cells = (
            (
                time_text(sparse.times[row] + sparse.shift),
                sparse.value.cell(row),
                duration_text(round(gaps[row], 3)),
            )
            for row in map(int, alone)
        )
        account.append(
            Listing.of(
                "unmatched", "Unmatched", said, len(alone), [TIME, sparse.value.name, "Nearest"], cells
            )
        )
    if spare := len(dense.times) - len(rows):
        said = f"{spare:,} of the {len(dense.times):,} readings of {dense.name} are the nearest to none."
        account.append(Listing("unused", "Not needed", said, spare))
    parts = [[taken(c, rows if each is sparse else partners) for c in each.columns] for each in both]
    how = f"each reading of {sparse.name} with the nearest of {dense.name}, within {duration_text(within)}."
    return sparse.times[rows] + sparse.shift, parts, how


def _lag(both: Sequence[Readings], every: float, settings: Settings) -> list[Listing]:
    """Looked for in means of an hour or less, as a day's mean would hide a wrong zone."""
    step = max(min(every, 3600), *(each.step for each in both))

    def series(readings: Readings) -> Series:
        intervals = Intervals.of(readings, step)
        return intervals.numbers, intervals.means(readings.value.values)[0]

    if (found := better_lag(series(both[0]), series(both[1]), step)) is None:
        return []
    lag, r_then, r_now = found
    moved = f"{duration_text(abs(lag))} {'added to' if lag > 0 else 'taken from'}"
    said = (
        f"The series would fit much better with {moved} the times of {both[1].name}: r would be "
        f"{r_then:.2f}, not {r_now:.2f}. Check the zones, and whether a time is an interval's start or end."
    )
    offset = duration_text(lag + duration(settings[SIDES[1].offset] or "0"))
    return [Listing("lag", "A better lag", said, 1, (SIDES[1].offset.key,), ((offset,),), warning=True)]
