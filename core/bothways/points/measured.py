"""Values as they were measured, with their errors."""

import math
from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import cached_property
from typing import Self

import numpy as np

from bothways.arrays import Floats, Indices, Mask, Value
from bothways.points.moments import Moments, measure, unexplained_by_residuals


class Known(Flag):
    """What is known about the errors."""

    NOTHING = 0
    X = auto()
    Y = auto()
    CVS = auto()
    BOTH = X | Y


@dataclass(frozen=True, eq=False)
class Error:
    """One variable's measurement error."""

    sd: Value
    """Each point's SD on the scale that is fitted, or one SD for all."""
    constant: float | None = None
    cv: float | None = None
    """One SD, and one coefficient of variation, for the whole variable, where these were stated."""
    readings: int = 1
    """How many replicates each value is the mean of."""
    proportional: bool = False
    """Whether `sd` is just `cv` times each value."""
    own: Value = 0.0
    """The SD of each mean by its own replicates alone: too noisy to weight by, but free of any model."""
    df: float = math.inf
    """The degrees of freedom with which replicates gave `sd`."""
    relative: bool = False
    """Whether `sd` comes from weights, and so may be right only up to a factor."""
    unequal: tuple[Floats, Floats] | None = None
    """The lower and the upper errors, where they differ. `sd` is their mean, until a line chooses."""

    def take(self, rows: Indices | Mask | slice) -> "Error":
        unequal = self.unequal and (self.unequal[0][rows], self.unequal[1][rows])
        return replace(self, sd=of_rows(self.sd, rows), own=of_rows(self.own, rows), unequal=unequal)

    def towards(self, higher: Mask) -> "Error":
        """With the upper error of the points whose true value seems `higher`, and the lower of the rest."""
        return replace(self, sd=np.where(higher, *self.unequal[::-1])) if self.unequal else self

    def at(self, values: Floats) -> "Error":
        """The same declaration, made of other values."""
        return replace(self, sd=self.cv * np.abs(values)) if self.proportional and self.cv else self

    def sd_near(self, values: Value) -> Value:
        """For new points with these values. A few huge errors say little of those, hence the median."""
        return self.cv * np.abs(values) if self.proportional and self.cv else np.median(self.sd)

    @cached_property
    def rms(self) -> Value:
        if np.ndim(self.sd) == 0:
            return self.sd
        squares = np.einsum("i...,i...", self.sd, self.sd)
        if ((squares > 1e-200) & (squares < 1e200)).all():
            return np.sqrt(squares / len(self.sd))
        largest = self.sd.max(axis=0, initial=1e-300)
        return largest * np.sqrt(np.mean(np.square(self.sd / largest), axis=0))

    @property
    def typical(self) -> Value:
        return self.rms if self.constant is None else self.constant


EXACT = Error(0.0)


def of_rows(value: Value, rows: Indices | Mask | slice) -> Value:
    """The entries for these rows, of something that is either one per point or one for all."""
    return value[rows] if np.ndim(value) else value


@dataclass(frozen=True, eq=False)
class MeasuredPoints:
    """Points run along axis 0. A second axis, if any, holds separate samples."""

    x: Floats
    y: Floats
    x_error: Error = EXACT
    y_error: Error = EXACT
    correlation: Value = 0.0
    """Between each point's errors in x and y."""
    known: Known = Known.NOTHING
    through_origin: bool = False
    subjects: Indices | None = None
    """A whole number for each point. Points that share one are not independent."""
    times: Floats | None = None
    """When each point was measured, if the data say."""
    weights: Floats | None = None
    """Known only up to a factor."""
    x_limits: Indices | None = None
    y_limits: Indices | None = None
    """−1 where the value lies below the one given, +1 where it lies above, and 0 where it was measured."""
    robust: bool = False
    """Whether outliers are to be discounted."""

    def __len__(self) -> int:
        return len(self.x)

    @property
    def df(self) -> int:
        """Degrees of freedom about the line."""
        return len(self) - (1 if self.through_origin else 2)

    @property
    def sides(self) -> tuple[Indices, Indices]:
        """`x_limits` and `y_limits`, with zeros for None."""
        none = np.zeros(self.x.shape, np.int8)
        return (
            none if self.x_limits is None else self.x_limits,
            none if self.y_limits is None else self.y_limits,
        )

    @cached_property
    def measured(self) -> Mask:
        """The points that are a limit in neither variable."""
        return np.asarray((self.sides[0] == 0) & (self.sides[1] == 0))

    @cached_property
    def limit_count(self) -> int:
        if self.x_limits is None and self.y_limits is None:
            return 0
        return int(np.count_nonzero(~self.measured))

    @property
    def is_plain(self) -> bool:
        """Whether every value is taken as it stands."""
        return not self.robust and not self.limit_count

    @cached_property
    def moments(self) -> Moments:
        return self.with_error_shares(self.sample_moments)

    @cached_property
    def sample_moments(self) -> Moments:
        m = measure(self.x, self.y, self.through_origin)
        if ((m.unexplained < 1e-5) & (m.r != 0)).any():
            m = replace(m, unexplained=unexplained_by_residuals(self.x, self.y, m))
        return m

    def with_error_shares(self, m: Moments) -> Moments:
        if Known.BOTH in self.known:
            with np.errstate(all="ignore"):
                xx, yy = m.n * (self.x_error.rms / m.sx) ** 2, m.n * (self.y_error.rms / m.sy) ** 2
                xy: Value = 0.0
                if self._correlated:
                    ux, uy = self.units
                    each = self.x_error.sd / ux * (self.y_error.sd / uy) * self.correlation
                    xy = np.broadcast_to(each, self.x.shape).sum(axis=0) * (ux / m.sx) * (uy / m.sy)
            m = replace(m, error_xx=xx, error_yy=yy, error_xy=xy)
        return m

    @cached_property
    def units(self) -> tuple[Value, Value]:
        """A positive size for x and for y: their spreads, or a stand-in where one is constant."""
        m = self.sample_moments
        stand_in = np.maximum(m.sx, m.sy) + ((m.sx == 0) & (m.sy == 0))
        sx, sy = (np.where(s > 0, s, stand_in)[()] / np.sqrt(m.n) for s in (m.sx, m.sy))
        return sx, sy

    def standardised(
        self, rows: slice = slice(None), centre: tuple[Value, Value] | None = None
    ) -> tuple[Floats, Floats, Value, Value, Value]:
        """x, y, their error variances and covariance, in `units`: about `centre`, or else the centroid."""
        (ux, uy), (x, y) = self.units, centre or (self.moments.x, self.moments.y)
        ex, ey = of_rows(self.x_error.sd, rows) / ux, of_rows(self.y_error.sd, rows) / uy
        covariance = of_rows(self.correlation, rows) * ex * ey if self._correlated else 0.0
        return (self.x[rows] - x) / ux, (self.y[rows] - y) / uy, ex * ex, ey * ey, covariance

    @property
    def has_uneven_errors(self) -> bool:
        return bool(np.ptp(self.x_error.sd) or np.ptp(self.y_error.sd))

    @property
    def has_proportional_errors(self) -> bool:
        return any(error.proportional and error.cv for error in (self.x_error, self.y_error))

    @cached_property
    def clusters(self) -> Indices | None:
        """`subjects`, numbered from 0 without gaps; or None if no subject has two points."""
        if self.subjects is None:
            return None
        distinct, numbers = np.unique(self.subjects, return_inverse=True)
        return numbers if len(distinct) < len(self) else None

    @cached_property
    def time_order(self) -> Indices | slice:
        """Without times, that of the rows."""
        if self.times is None or (self.times[1:] >= self.times[:-1]).all():
            return slice(None)
        return np.argsort(self.times, kind="stable")

    def sharing_units(self, other: "MeasuredPoints") -> Self:
        """These points, made from `other`, with its `units`: that spares measuring them again."""
        vars(self)["units"] = other.units
        return self

    @cached_property
    def _correlated(self) -> bool:
        return bool(np.count_nonzero(self.correlation))

    def take(self, rows: Indices | Mask | slice) -> Self:
        return replace(
            self,
            x=self.x[rows],
            y=self.y[rows],
            x_error=self.x_error.take(rows),
            y_error=self.y_error.take(rows),
            correlation=of_rows(self.correlation, rows),
            subjects=None if self.subjects is None else self.subjects[rows],
            times=None if self.times is None else self.times[rows],
            weights=None if self.weights is None else self.weights[rows],
            x_limits=None if self.x_limits is None else self.x_limits[rows],
            y_limits=None if self.y_limits is None else self.y_limits[rows],
        )

    def sample(self, index: int | Indices) -> Self:
        """One of many samples, or some of them."""

        def one(value: Value) -> Value:
            if np.ndim(value) == 0:
                return value
            return np.asfortranarray(np.broadcast_to(value, self.x.shape)[:, index])

        return replace(
            self,
            x=one(self.x),
            y=one(self.y),
            x_error=replace(self.x_error, sd=one(self.x_error.sd)),
            y_error=replace(self.y_error, sd=one(self.y_error.sd)),
            correlation=one(self.correlation),
            x_limits=one(self.x_limits),
            y_limits=one(self.y_limits),
        )
