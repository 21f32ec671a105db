"""The means, spreads and correlation of points: all that most estimators need.

Points run along axis 0. Any further axis holds separate samples, and every field broadcasts over it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Value, dot

BLOCK = 8192
"""Rows at a time: they stay in cache, and are too few for BLAS to start threads."""

ROUNDING = 4e-15
"""A correlation this small is rounding error, and its sign means nothing."""


@dataclass(frozen=True)
class Moments:
    """Roots of the sums are kept, so that data of any magnitude neither overflow nor vanish."""

    n: Value
    x: Value
    y: Value
    """The centroid; or the origin, for sums about the origin."""
    sx: Value
    sy: Value
    """√Sxx and √Syy."""
    r: Value
    """Sxy / √(Sxx Syy), or 0 if either variable is constant."""
    unexplained: Value
    """1 − r², or 0 if either variable is constant."""
    error_xx: Value = 0.0
    error_yy: Value = 0.0
    error_xy: Value = 0.0
    """The points' summed error variances and covariance, over Sxx, Syy and √(Sxx Syy)."""

    @property
    def ratio(self) -> Value:
        """σy / σx."""
        return np.divide(self.sy, self.sx)

    @property
    def least_residual_root(self) -> Value:
        """√Σe² about the line of Y on X."""
        return self.sy * np.sqrt(self.unexplained)

    def residual_root(self, slope: Value) -> Value:
        """√Σ(y − a − bx)² for the line of this slope through the centroid."""
        return np.hypot(self.least_residual_root, self.sy * self.r - slope * self.sx)


def blocks(count: int, size: int = BLOCK) -> Iterator[slice]:
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def from_sums(n: Value, centre: tuple[Value, Value], units: tuple[Value, Value], sums: Value) -> Moments:
    """Moments from Σu, Σv, Σu², Σv², Σuv and, if given, the summed error variances and covariance.

    u and v are x and y less `centre`, in `units`. Leaving Σu and Σv at 0 keeps the sums about `centre`.
    """
    su, sv, suu, svv, suv, *errors = sums
    du, dv = su / n, sv / n
    sxx, syy = suu - su * du, svv - sv * dv
    # What is left after nearly all has cancelled is rounding error: the variable is constant.
    sx, sy = np.sqrt(sxx * (sxx > 1e-13 * suu)), np.sqrt(syy * (syy > 1e-13 * svv))
    both = sx * sy
    varies = both > 0
    r = np.minimum(np.maximum((suv - su * dv) / (both + ~varies), -1.0), 1.0)
    r = r * (varies & (abs(r) > ROUNDING)) + 0.0
    shares = (errors[0] / sxx, errors[1] / syy, errors[2] / both) if errors else ()
    x, y = centre[0] + du * units[0], centre[1] + dv * units[1]
    return Moments(n, x, y, sx * units[0], sy * units[1], r, (1 - r) * (1 + r) * varies, *shares)


@np.errstate(all="ignore")
def measure(x: Floats, y: Floats, through_origin: bool = False, weights: Floats | None = None) -> Moments:
    """One pass about a pivot among the points. A value that is not finite makes the result NaN."""
    centre = (0.0, 0.0) if through_origin else (_pivot(x, weights), _pivot(y, weights))
    units: tuple[Value, Value] = (1.0, 1.0)
    sums = _sums(x, y, centre, weights)
    if not (sums[2:4].min() > 1e-200 and sums[2:4].max() < 1e200) and not np.isnan(sums[:2]).any():
        units = (_magnitude(x - centre[0]), _magnitude(y - centre[1]))
        sums = _sums((x - centre[0]) / units[0], (y - centre[1]) / units[1], (0.0, 0.0), weights)
    if through_origin:
        sums[:2] = 0
    return from_sums(len(x) if weights is None else weights.sum(axis=0), centre, units, sums)


@np.errstate(all="ignore")
def unexplained_by_residuals(x: Floats, y: Floats, m: Moments) -> Value:
    """1 − r² from a second pass, for points so near a line that the difference has lost its digits."""
    total = 0.0
    for rows in blocks(len(x)):
        residuals = (y[rows] - m.y) / m.sy - m.r * (x[rows] - m.x) / m.sx
        total += np.einsum("i...,i...", residuals, residuals)
    return np.where(total > ROUNDING**2, total, 0.0)[()]


def restricted_likelihood(m: Moments, weights: Floats, through_origin: bool = False) -> float:
    """How well the weights that `m` was measured with suit the scatter about Y on X.

    It is −½[(n − 2) ln Σwe² − Σ ln w + ln Sxx + ln Σw]. Through the origin, n − 1 and no last term.
    """
    df, of_height = (len(weights) - 1, 0.0) if through_origin else (len(weights) - 2, np.log(m.n))
    return -float(df * np.log(m.least_residual_root) + np.log(m.sx) + (of_height - np.log(weights).sum()) / 2)


def _pivot(values: Floats, weights: Floats | None) -> Value:
    """An actual value, so that a constant column leaves exact zeros; and one near the mean."""
    if weights is not None:
        heaviest = weights.argmax(axis=0)
        return values[heaviest] if weights.ndim == 1 else values[heaviest, np.arange(len(heaviest))]
    spaced = np.sort(values[:: max(1, len(values) // 5)], axis=0)
    return spaced[len(spaced) // 2]


def _magnitude(values: Floats) -> Value:
    return np.ldexp(1.0, np.frexp(np.abs(values).max(axis=0))[1] - 1)


def _sums(x: Floats, y: Floats, centre: tuple[Value, Value], weights: Floats | None) -> Floats:
    parts = []
    ones = np.ones(min(len(x), BLOCK))
    for rows in blocks(len(x)):
        u, v = x[rows] - centre[0], y[rows] - centre[1]
        w = ones[: len(u)] if weights is None else weights[rows]
        wu, wv = (u, v) if weights is None else (w * u, w * v)
        first = (w @ u, w @ v) if w.ndim == 1 else (wu.sum(axis=0), wv.sum(axis=0))
        parts.append((*first, dot(wu, u), dot(wv, v), dot(wu, v)))
    return np.asarray(np.add.reduce(parts) if len(parts) > 1 else parts[0])
