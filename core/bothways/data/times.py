"""Dates and times, which a column holds as seconds since 1970 began on its own clock."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bothways.arrays import Value

DAY = 86_400.0
SECONDS_IN = {"second": 1.0, "minute": 60.0, "hour": 3600.0, "day": DAY, "year": 365.25 * DAY}
EPOCH = datetime(1970, 1, 1)


def as_datetime(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=float(seconds))


def time_text(seconds: float) -> str:
    """As ISO 8601 has it, without the parts at the end that are zero."""
    text = as_datetime(seconds).isoformat(" ", "microseconds").rstrip("0").removesuffix(".")
    return text.removesuffix(":00").removesuffix(" 00:00")


@dataclass(frozen=True)
class TimeScale:
    """Times as the numbers that are fitted: how many of `unit` have passed since `origin`."""

    origin: float
    unit: str

    def elapsed(self, seconds: Value) -> Value:
        return (seconds - self.origin) / SECONDS_IN[self.unit]

    def seconds(self, elapsed: Value) -> Value:
        return self.origin + elapsed * SECONDS_IN[self.unit]

    def __str__(self) -> str:
        return f"{self.unit}s since {time_text(self.origin)}"
