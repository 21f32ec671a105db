"""Columns of dates and times. One cell's spelling gives a format, with which polars reads all like it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bothways.arrays import Floats
from bothways.data.dataset import Column, text_column
from bothways.data.readers.options import DATE_ORDER
from bothways.data.readers.table.date_formats import Spelling, spelling_of, zone_in
from bothways.data.times import DAY, time_text
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings

if TYPE_CHECKING:
    import polars as pl

_MAX_SPELLINGS = 24
_SAMPLE = 200
_FEWEST_IN_ORDER = 8
_SERIAL_OF_1970 = 25_569
_LAST_SHORT_YEAR = 2049
_DATE_NAME = re.compile(r"(?i:(?<![a-z])(?:date|datum|fecha|timestamp|yyyymmdd))|Date")
_CLOCK_NAME = re.compile(
    r"(?i)^(?!.*(?:elaps|run|lap|race)).*(?:time|hour|clock|zeit|heure|hora|ora|tijd|tid|tm|utc|hh|column)"
)
_SLICE_ROWS = 200_000


def time_column(name: str, times: "pl.Series") -> Column:
    """From a series of polars dates or datetimes. One with a zone is put on the clock of its first time."""
    import polars as pl

    first = times.drop_nulls().first() if getattr(times.dtype, "time_zone", None) else None
    zone = None if first is None else round(first.utcoffset().total_seconds() / 60)  # type: ignore[union-attr]
    seconds = times.dt.epoch("us").cast(pl.Float64).to_numpy() / 1e6
    return Column(name, seconds + 60 * (zone or 0), is_time=True, zone=zone)


def parse_time(text: str, zone: int | None = None) -> float:
    """One date or time, on a clock that is `zone` minutes ahead of UTC."""
    cell = replace(text_column("", [text.strip()]), zone=zone)
    seconds = float(as_times(cell, None, ask=False).values[0])
    if np.isnan(seconds):
        raise BothwaysError(f"“{text}” is not a date. Write it as 2024-01-31 or 2024-01-31 14:30.")
    return seconds


def check_dates(column: Column) -> None:
    """Raise the question, if the column was kept as text because day and month cannot be told apart."""
    if holds_dates(column):
        as_times(column, None)


def holds_dates(column: Column) -> bool:
    """Whether most of the cells that have digits are spelled as dates or times."""
    if column.text is None or column.is_time:
        return False
    cells = _sample(column.text)
    dated = sum(spelling_of(cell) is not None for cell in cells)
    numbers = int(np.count_nonzero(~np.isnan(column.values))) if dated else 0
    return 2 * dated > len(cells) and numbers < column.text.count()


def with_dates(
    columns: Sequence[Column], settings: Settings, zone: int | None = None
) -> tuple[list[Column], list[str]]:
    """The columns with their dates read, and remarks. `zone` is what the lines above the table say."""
    found, remarks = list(columns), []
    questions: list[AmbiguousFileError] = []
    for index, column in enumerate(columns):
        if _holds_months(column):
            found[index] = as_times(
                replace(column, text=column.texts().str.replace(r"^(\w{3}-\d)", "01-$1")), None
            )
        elif holds_dates(column):
            try:
                found[index] = as_times(column, settings[DATE_ORDER], clocks=_clocks_after(columns, index))
            except AmbiguousFileError as question:
                questions.append(question)
        elif _DATE_NAME.search(column.name) and not column.is_time:
            found[index] = _from_digits(column)
            if _holds_serials(column):
                seconds = np.round((column.values - _SERIAL_OF_1970) * DAY, 3)
                found[index] = replace(column, values=seconds, is_time=True)
                remarks.append(f"The numbers in “{column.name}” were read as a spreadsheet's dates.")
    if questions:
        if sum(column.is_numeric and not column.is_time for column in found) < 2:
            raise questions[0]
        remarks.append(f"{questions[0]} Until then the column is text.")
    for index, written in enumerate(columns):
        if written.is_time or not found[index].is_time:
            continue
        column = found[index]
        if _is_clock(column):
            before = found[index - 1] if index else None
            column = _clock_column(written, column, before)
            if before and column.is_time and not _is_clock(column):
                remarks.append(f"The times in “{column.name}” took their dates from “{before.name}”.")
        if column.is_time and column.zone is None:
            stated = (zone_in(column.title), _zone_after(columns, index), zone)
            column = replace(column, zone=next((each for each in stated if each is not None), None))
        found[index] = column
    return found, remarks


def as_times(column: Column, order: str | None, ask: bool = True, clocks: Column | None = None) -> Column:
    """The column with its text read as times. Without `ask`, an unclear date is a plain error."""
    import polars as pl

    text = column.text
    spellings = [] if text is None else [found for cell in _sample(text) if (found := spelling_of(cell))]
    if text is None or not spellings:
        return column
    orders = {each for spelling in spellings for each in spelling.orders} or {"ymd"}
    if order not in orders:
        order = _order_of(column, text, sorted(orders), ask, clocks) if len(orders) > 1 else "ymd"
    values, zone = _read(text, str(order), column.zone)
    unread = np.isnan(values)
    if unread.all():
        return column
    rest = None
    if unread.any():
        rest = column.texts().to_frame().select(pl.when(pl.Series(unread)).then(pl.first())).to_series()
        rest = rest + "" if rest.count() else None
    return replace(column, values=values, text=rest, is_time=True, zone=zone)


def _holds_months(column: Column) -> bool:
    """`Jan-24, Feb-24, Mar-24`, as spreadsheets show months. Days would seldom recur in three months."""
    cells = set() if column.text is None else set(_sample(column.text))
    if not all(re.fullmatch(r"[^\W\d]{3}-\d\d", cell) and spelling_of(f"01-{cell}") for cell in cells):
        return False
    return len({cell[:3] for cell in cells}) > 2 and len(cells) >= 3 * len({cell[4:] for cell in cells})


def _from_digits(column: Column) -> Column:
    """20240131 as a date, with any hours, minutes and seconds after it, if every number is one."""
    smallest = np.fmin.reduce(column.values)
    digits = len(f"{smallest:.0f}")
    if digits not in (8, 10, 12, 14) or not 18 <= smallest / 10 ** (digits - 2) < 21:
        return column
    spelling = Spelling({"": "%Y%m%d%H%M%S"}, [("$", "0" * (14 - digits))], None)
    values = _parsed(column.texts(), spelling, "")
    is_whole = np.array_equal(np.isnan(values), np.isnan(column.values))
    return replace(column, values=values, is_time=True) if is_whole else column


def _holds_serials(column: Column) -> bool:
    """Whether its numbers are a spreadsheet's days from 1982 to 2050, and not Julian days or ages."""
    if column.unit or re.search(r"(?i)jd|julian|carbon|14c|c-?14|bp", column.name):
        return False
    return bool(30_000 <= np.fmin.reduce(column.values) <= np.fmax.reduce(column.values) <= 55_000)


def _sample(text: "pl.Series") -> list[str]:
    filled = text.drop_nulls() if text.has_nulls() else text
    spread = filled.gather_every(len(filled) // _SAMPLE + 1)
    return [cell for cell in spread.to_list() if re.search("[0-9]", cell)]


def _order_of(column: Column, text: "pl.Series", orders: list[str], ask: bool, clocks: Column | None) -> str:
    """The only order that fits every date, lets a series of times run on past midnight, or sorts them."""
    for cells in (text.gather_every(len(text) // 5000 + 1), text):
        readings = {order: _read(cells, order, None)[0] for order in orders}
        read = {order: ~np.isnan(values) for order, values in readings.items()}
        any_way = np.any(list(read.values()), axis=0)
        complete = [order for order in orders if np.array_equal(read[order], any_way)]
        if len(complete) == 1:
            return complete[0]
        orders = complete or orders
    first, *others = (readings[order] for order in orders)
    differing = np.flatnonzero(np.any([np.abs(first - other) > 0 for other in others], axis=0))
    if not len(differing):
        return max(orders, key=lambda order: read[order].sum())
    hours = 0 if clocks is None else as_times(clocks, "ymd").values % DAY
    running = [order for order in orders if _passes_midnight(readings[order] + hours)]
    if len(running) == 1:
        return running[0]
    row = int(differing[0])
    # 14.01.23, 31.01.23, 17.02.23 are in order only with the year last.
    rising = [order for order in orders if np.all(np.diff(readings[order][read[order]]) >= 0)]
    if len(rising) == 1 and len(np.unique(first[differing])) >= _FEWEST_IN_ORDER:
        return rising[0]
    # Nowhere is the month put first in 01.02.2024.
    if "dmy" in orders and re.match(r"\d+\. ?\d+\. ?\d{4}", text[row]):
        return "dmy"
    dates = " or ".join(
        dict.fromkeys(time_text(readings[order][row])[:10] for order in orders if read[order][row])
    )
    if not ask:
        raise BothwaysError(f"“{text[row]}” is unclear. Write it as {dates}.")
    flags = " or ".join(f"{DATE_ORDER.flag} {order}" for order in orders)
    raise AmbiguousFileError(
        f"“{text[row]}” in “{column.name}” may be {dates}, and the other dates do not settle it. "
        f"Give {flags}.",
        DATE_ORDER.key,
    )


def _passes_midnight(times: Floats) -> bool:
    return bool(np.any((np.diff(np.floor(times / DAY)) != 0) & (np.abs(np.diff(times)) <= DAY / 2)))


def _read(text: "pl.Series", order: str, zone: int | None) -> tuple[Floats, int | None]:
    """Seconds on the clock of `zone`, or else of the first cell that has one; and that clock's zone."""
    values = np.broadcast_to(np.nan, len(text))
    tried: set[str] = set()
    rows: np.ndarray | None = None
    cells = text
    while len(tried) < _MAX_SPELLINGS:
        spellings = filter(None, map(spelling_of, _sample(cells)))
        spelling = next((each for each in spellings if each.key(order) not in tried), None)
        if spelling is None:
            break
        tried.add(spelling.key(order))
        seconds = _parsed(cells, spelling, order)
        if spelling.zone is not None:
            zone = spelling.zone if zone is None else zone
            seconds += 60 * zone
        if rows is None:
            values = seconds
        else:
            values[rows] = seconds
        rows = np.flatnonzero(np.isnan(values))
        cells = text.gather(rows)
    return values, zone


def _parsed(cells: "pl.Series", spelling: Spelling, order: str) -> Floats:
    """NaN for cells that are spelled otherwise."""
    import polars as pl

    cell = pl.first()
    for pattern, replacement in spelling.rewrites:
        cell = cell.str.replace(pattern, replacement)
    form = spelling.format(order)
    times = cell.str.to_datetime(form, time_unit="us", strict=False, cache=False)
    if "%y" in form:
        times = pl.when(times.dt.year() > _LAST_SHORT_YEAR).then(times.dt.offset_by("-100y")).otherwise(times)
    # A few slices at a time, as taking fresh memory for all of them costs as much as reading them.
    seconds, span = np.empty(len(cells)), _SLICE_ROWS * pl.thread_pool_size()
    for first in range(0, len(cells), span):
        slices = [
            cells[start : start + _SLICE_ROWS].to_frame().lazy().select(times.dt.epoch("us"))
            for start in range(first, min(first + span, len(cells)), _SLICE_ROWS)
        ]
        np.divide(pl.concat(slices).collect().to_series().to_numpy(), 1e6, out=seconds[first : first + span])
    # %Y also takes a year of two digits, as if it were in the first century.
    seconds[seconds < -970 * 365.25 * DAY] = np.nan
    return seconds + DAY if spelling.is_end_of_day else seconds


def _is_clock(column: Column) -> bool:
    return bool(np.nanmin(column.values) >= 0 and np.nanmax(column.values) <= DAY)


def _holds_whole_days(column: Column) -> bool:
    return column.is_time and not np.nansum(column.values % DAY) and not _is_clock(column)


def _clocks_after(columns: Sequence[Column], index: int) -> Column | None:
    return next((column for column in columns[index + 1 : index + 2] if holds_dates(column)), None)


def _clock_column(written: Column, clock: Column, before: Column | None) -> Column:
    """Times of day take their dates from the column before. Alone, they must not run past midnight."""
    if before is not None and _CLOCK_NAME.search(written.name) and _holds_whole_days(before):
        undated = np.isnan(before.values) & ~np.isnan(clock.values)
        if not undated.any():
            return replace(clock, values=before.values + clock.values)
    is_duration = re.search(r"(?i)\b(?:mm?:ss?|min:s)", written.title)
    lacks_dates = before is not None and holds_dates(before)
    if is_duration or lacks_dates or np.any(np.diff(clock.values[~np.isnan(clock.values)]) < -DAY / 2):
        return written
    return replace(clock, text=written.texts())


def _zone_after(columns: Sequence[Column], index: int) -> int | None:
    """That of a next column which says `-05:00` throughout."""
    for column in columns[index + 1 : index + 2]:
        first = column.cell(0)
        if re.fullmatch(r"[-+]\d\d:\d\d", first) and (column.texts() == first).all():
            return zone_in(f"UTC{first}")
    return None
