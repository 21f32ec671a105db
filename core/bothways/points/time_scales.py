"""A column of dates and times as X or Y: the unit and the origin in which it is fitted."""

from dataclasses import replace

import numpy as np

from bothways.data.dataset import Column
from bothways.data.times import DAY, EPOCH, SECONDS_IN, TimeScale, as_datetime
from bothways.options import Kind, Option, Settings

TIME_UNIT: Option[str | None] = Option(
    "time_unit",
    Kind.CHOICE,
    None,
    "Time in",
    "The unit in which dates and times are fitted, and so what the slope is per. A year is 365.25 days.",
    choices={unit: f"{unit.capitalize()}s" for unit in SECONDS_IN},
)


def time_scale(column: Column, settings: Settings) -> TimeScale | None:
    """By default, the longest unit that the column spans twice. The origin is a round time before it."""
    if not column.is_time or not column.is_numeric:
        return None
    first, last = float(np.nanmin(column.values)), float(np.nanmax(column.values))
    spanned = [unit for unit, seconds in SECONDS_IN.items() if last - first >= 2 * seconds]
    unit = settings[TIME_UNIT] or (spanned[-1] if spanned else "second")
    if unit == "year":
        return TimeScale((EPOCH.replace(year=as_datetime(first).year) - EPOCH).total_seconds(), unit)
    step = {"day": DAY, "hour": 3600.0}.get(unit, 60.0)
    return TimeScale(first // step * step, unit)


def as_elapsed(column: Column, scale: TimeScale | None) -> Column:
    if scale is None:
        return column
    return replace(column, values=scale.elapsed(column.values), unit=str(scale), is_time=False, zone=None)
