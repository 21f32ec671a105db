"""Taking the intercept at an X other than 0."""

import math

from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.points.data_options import THROUGH_ORIGIN
from bothways.points.declared_errors import X

PIVOT: Option[float | None] = Option(
    "pivot",
    Kind.NUMBER,
    None,
    "Intercept at X =",
    "Give the intercept at this X, in the column's own units. Among the points, it is far better known.",
    -1e300,
    1e300,
    unset="the origin",
)


def pivot_of(settings: Settings) -> float:
    """On the scale that is fitted."""
    pivot = settings[PIVOT]
    if pivot is None:
        return 0.0
    if settings[THROUGH_ORIGIN]:
        raise BothwaysError("A line through the origin has no intercept to take at a pivot.")
    if settings[X.log] and pivot <= 0:
        raise BothwaysError("On a log axis the pivot is in the column's own units, so it must be above 0.")
    return math.log10(pivot) if settings[X.log] else pivot
