"""Whether the scatter about a line changes along it.

With p running from 0 to 1 along the line, the SD is tried as constant, as δ + p (a constant CV is one such),
as δ + 1 − p, and as widening towards both ends. Each is judged by its restricted likelihood. None depends on
where zero lies, or on units. Like `Moments`, all this takes many samples at once.
"""

from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Value, dot, products, stacked
from bothways.fitting.line import Line
from bothways.points.points import Points

MIN_POINTS = 6
MAX_POINTS = 2000
"""The pattern is sought in this many points, evenly spread: more would not change the answer."""

_PATTERNS = (
    ("is even", 0.0, 1e9, 0.0),
    *(("grows with X", 0.0, floor, 0.0) for floor in (0.003, 0.015, 0.06, 0.2, 0.7)),
    *(("shrinks as X grows", 1.0, floor, 3.0) for floor in (0.015, 0.1, 0.7)),
    ("is widest at the ends", 0.5, 0.2, 6.0),
)
"""Each with the p at which the SD is least, δ, and the extra evidence that a rarer pattern needs."""
_TRENDS, _NARROWEST, _FLOORS, _HANDICAPS = map(np.array, zip(*_PATTERNS, strict=True))

NEAR_THE_END = 1.28
"""In SDs of x from its mean: the 90th percentile, where the band should still hold."""
CLEAR = 4.0
"""The deviance that a pattern must save to be named."""


@dataclass(frozen=True)
class ScatterPattern:
    is_uneven: Value
    is_clear: Value
    index: Value
    """Of the likeliest pattern."""
    start: Value
    length: Value
    """The range of the points along the line, in x."""
    scale: Value

    @property
    def trend(self) -> str:
        """Completes "The scatter…"."""
        return str(_TRENDS[self.index]) if self.is_clear else "may be uneven enough to matter"

    def sd_at(self, x: Value) -> Value:
        """Relative to the SD of all the residuals."""
        p = np.maximum((x - self.start) / self.length, 0)
        return self.scale * (_FLOORS[self.index] + np.abs(p - _NARROWEST[self.index]))


def _variance_raised(centre: Value, square: Value, variance: Value) -> Value:
    """The factor by which a pattern raises the variance of the slope, or of the height near its wide end.

    `centre` and `square` are the means of u and u² when weighted by its variances. `variance` is plain u²'s.
    """
    of_slope, z = square / variance, NEAR_THE_END
    return np.maximum(
        of_slope, (1 + 2 * z * np.abs(centre) / np.sqrt(variance) + z * z * of_slope) / (1 + z * z)
    )


def _evidence_needed(raised: Value, n: int) -> Value:
    """The deviance that a pattern must save, if it would raise a variance by this factor.

    The more an even scatter would mislead, the less is asked; but more among few points, where allowing for
    it costs most. The figures were set by simulation, for 92% coverage from n = 20.
    """
    return min(max(600 / n, 8), 16) / np.maximum(raised / 1.2, 1) ** 4 - min(n / 5 - 2.2, 2)


def along_and_across(points: Points, line: Line, rows: slice = slice(None)) -> tuple[Floats, Floats]:
    """Each point's x less the part that follows its residual, and that residual, in the points' `units`.

    For Y on X the first is x itself, for X on Y it is y/b, and for the geometric mean (x + y/b)/2.
    """
    m, (ux, uy) = points.moments, points.units
    residuals = line.residuals(points.x[rows], points.y[rows]) / uy
    spread = m.residual_root(line.slope)
    share = (m.r * m.sy - line.slope * m.sx) / spread * (m.sx / ux) / (spread / uy)
    share = np.where(np.isfinite(share), share, 0.0)
    return (points.x[rows] - m.x) / ux - share * residuals, residuals


def _spaced(points: Points) -> slice:
    return slice(None, None, (len(points) // MAX_POINTS) | 1)


@np.errstate(all="ignore")
def may_be_uneven(points: Points, line: Line) -> Value:
    """A quick first look, which most even scatter passes: `scatter_pattern` is asked only about the rest.

    They are those with lopsided x, and those whose squared residuals have some trend in x or in x².
    """
    u, e = along_and_across(points, line, _spaced(points))
    n, uu, ee = len(u), u * u, e * e

    def mean(a: Floats, b: Floats) -> Value:
        return dot(a, b) / n

    m2, m3, m4, variance = mean(u, u), mean(uu, u), mean(uu, uu), mean(e, e)
    trend = mean(ee, u) / variance * np.sqrt(n / (2 * m2))
    bowl = (mean(ee, uu) / variance - m2) * np.sqrt(n / (2 * (m4 - m2 * m2)))
    # What an SD in proportion to the distance from either end would do to var(b).
    ends = np.array([u.min(axis=0), u.max(axis=0)])
    raised = ((m4 - 2 * ends * m3) / m2 + ends * ends) / (m2 + ends * ends)
    return points.through_origin | (raised.max(axis=0) > 1.4) | (abs(trend) > 1.6) | (bowl > 2)


@np.errstate(all="ignore")
def scatter_pattern(points: Points, line: Line) -> ScatterPattern:
    u, e = along_and_across(points, line, _spaced(points))
    n, start = len(u), u.min(axis=0)
    length = u.max(axis=0) - start
    df = n - (len(points) - points.df)
    by_pattern = (slice(None), *(None,) * u.ndim)
    # One array serves in turn for the variances, their inverses and the logarithms of those.
    variances = stacked([(u - start) / length] * len(_PATTERNS))
    variances -= _NARROWEST[by_pattern]
    np.square(np.add(np.abs(variances, out=variances), _FLOORS[by_pattern], out=variances), out=variances)
    terms = stacked([np.ones_like(u), u, e, u * u, u * e, e * e])
    total, by_u, by_uu = products(terms[[0, 1, 3]], variances)
    weights = np.reciprocal(variances, out=variances)
    one, su, se, uu, ue, ee = products(terms, weights)
    determinant = uu
    if not points.through_origin:
        uu, ue, ee = uu - su * su / one, ue - su * se / one, ee - se * se / one
        determinant = one * uu
    squares = ee - ue * ue / uu
    deviances = df * np.log(squares) - np.log(weights, out=weights).sum(axis=1) + np.log(determinant)
    raised = _variance_raised(by_u / total, by_uu / total, dot(u, u) / n)
    gains = deviances[0] - deviances
    gains[~np.isfinite(gains)] = 0.0
    needed = _evidence_needed(raised, n) + _HANDICAPS[by_pattern[:-1]]
    testable = (n >= MIN_POINTS) & (points.moments.unexplained > 1e-20)
    index = gains.argmax(axis=0)
    scale = np.sqrt(index.choose(squares) / dot(e, e))
    ux = points.units[0]
    is_uneven = testable & (gains > needed).any(axis=0)
    return ScatterPattern(
        is_uneven, gains.max(axis=0) > CLEAR, index, points.moments.x + start * ux, length * ux, scale
    )
