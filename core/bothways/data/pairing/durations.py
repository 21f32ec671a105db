"""Lengths of time and zones, as people write them."""

import re

import numpy as np

from bothways.arrays import Floats
from bothways.errors import BothwaysError

_SECONDS = {"d": 86_400, "h": 3600, "min": 60, "s": 1, "ms": 0.001}
_SPELLINGS = {"days?": "d", "hours?|hrs?": "h", "minutes?|mins?|m": "min", "seconds?|secs?": "s"}
_PART = r"\s*(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)"
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?")
_ZONE = re.compile(r"(?:utc|gmt|z)?\s*(?:([-+])\s*(\d{1,2})(?::?(\d\d))?)?")
MAX_SECONDS = 1e10


def duration(text: str) -> float:
    """The seconds in `90s`, `-1h 30min` or `+05:00`."""
    plain = text.strip().lower().replace("−", "-")
    sign, plain = (-1 if plain.startswith("-") else 1), plain.lstrip("+-").strip()
    if plain == "0":
        return 0.0
    if clock := _CLOCK.fullmatch(plain):
        return sign * float(sum(int(n or 0) * s for n, s in zip(clock.groups(), (3600, 60, 1), strict=True)))
    total = 0.0 if re.fullmatch(f"(?:{_PART})+", plain) else np.nan
    for amount, word in re.findall(_PART, plain):
        unit = next((unit for pattern, unit in _SPELLINGS.items() if re.fullmatch(pattern, word)), word)
        total += float(amount) * _SECONDS.get(unit, np.nan)
    if not total < MAX_SECONDS:
        raise BothwaysError(f"“{text}” is not a length of time. Write it as 30s, 15min, 1h or 1d.")
    return sign * total


def duration_text(seconds: float) -> str:
    """In the largest unit that divides it."""
    unit = next((unit for unit, size in _SECONDS.items() if seconds and seconds % size == 0), "s")
    return f"{seconds / _SECONDS[unit]:.10g}{unit}"


def zone_text(minutes: int) -> str:
    hours, rest = divmod(abs(minutes), 60)
    return f"UTC{'-' if minutes < 0 else '+'}{hours:02}:{rest:02}" if minutes else "UTC"


def on_a_steady_clock(times: Floats, zone: str) -> tuple[Floats, int]:
    """The times without summer time, and how many minutes that clock is ahead of UTC.

    A time that the change of clocks skipped or repeated becomes blank.
    """
    if found := _ZONE.fullmatch(zone.strip().lower().replace("−", "-")):
        sign, hours, minutes = found.groups("0")
        if (ahead := 60 * int(hours) + int(minutes)) <= 14 * 60:
            return times, -ahead if sign == "-" else ahead
    import polars as pl

    clock = (pl.Series(times, nan_to_null=True) * 1e6).round().cast(pl.Int64).cast(pl.Datetime("us"))
    try:
        zoned = clock.dt.replace_time_zone(zone.strip(), ambiguous="null", non_existent="null")
    except pl.exceptions.PolarsError:
        raise BothwaysError(f"“{zone}” is not a zone. Write it as UTC, -05:00 or Europe/Paris.") from None
    standard = zoned.drop_nulls().head(1).dt.base_utc_offset().dt.total_minutes().sum()
    return zoned.dt.epoch("us").to_numpy() / 1e6 + 60 * int(standard), int(standard)
