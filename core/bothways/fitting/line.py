"""A straight line that may be vertical."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Value


@dataclass(frozen=True)
class Line:
    """The line through (x, y) with slope dy/dx: infinite if vertical, NaN if there is no line.

    The point lies among the data, so that nothing is lost when they are far from the origin. With arrays
    for fields, this is many lines.
    """

    x: Value
    y: Value
    slope: Value

    @classmethod
    def stack(cls, lines: Sequence["Line"]) -> "Line":
        """Join lines, or arrays of lines, into one array of lines."""
        fields = zip(*(np.broadcast_arrays(line.x, line.y, line.slope) for line in lines), strict=True)
        return cls(*(np.hstack(field) for field in fields))

    def as_estimated(self) -> "Line":
        """As the method's estimator gave it, before any correction."""
        return self

    def y_at(self, x: Value) -> Value:
        with np.errstate(all="ignore"):
            return self.y + self.slope * (x - self.x)

    def x_at(self, y: Value) -> Value:
        with np.errstate(all="ignore"):
            return self.x + np.divide(y - self.y, self.slope)

    @property
    def intercept(self) -> Value:
        return self.y_at(0.0)

    def residuals(self, x: Value, y: Value) -> Value:
        """How far each point lies above the line."""
        return (y - self.y) - self.slope * (x - self.x)


NO_LINE = Line(np.nan, np.nan, np.nan)
