"""What the three rank methods share: the median intercept, its limits, and resampling."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.errors import NoAnswerError
from bothways.fitting.distributions import critical_value
from bothways.fitting.estimators import FromPoints, Resampler, drawn_rows
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Direction
from bothways.fitting.problem import Problem
from bothways.fitting.ranks import RankFit, SlopeRule
from bothways.fitting.ranks.all_pairs import AllPairs, suits
from bothways.fitting.ranks.sandwich import UntiedLine, sandwich
from bothways.fitting.uncertainty import Limits, Normal, ordered

INTERVALS = ("sandwich", "analytic", *RESAMPLED)
"""The jackknife is not consistent for a median."""


@dataclass(frozen=True)
class RankLine(Line):
    found: RankFit


@dataclass(frozen=True)
class RankLines(Line):
    """Of many samples."""

    pairs: AllPairs


@dataclass(frozen=True)
class RankLimits(Normal):
    """Limits from ranks. The standard errors only reproduce their widths, and are not results."""

    intercept_limits: Limits | None = None
    stated_slope_se: float | None = None
    has_standard_errors = False

    @property
    def reported_slope_se(self) -> Value:
        return self.stated_slope_se

    @property
    def caution(self) -> str:
        if self.intercept_limits is None or self.line.slope not in self.slope_ci:
            return ""
        return "Ties put a limit of the slope on the slope itself, so the intercept's interval is too narrow."

    @property
    def intercept_ci(self) -> Limits:
        return self.intercept_limits or self.limits_at(0.0)


def _median(values: Floats) -> Value:
    """Along the last axis, without the overhead of `np.median`."""
    n = values.shape[-1]
    halves = np.partition(values, n // 2)
    upper = halves[..., n // 2]
    return upper if n % 2 else (halves[..., : n // 2].max(axis=-1) + upper) / 2


def _through_medians(x: Floats, y: Floats, slope: Value) -> tuple[Value, Value, Value]:
    """The intercept is the median of y − bx. A vertical line stands at the median of x."""
    vertical = np.isinf(slope)
    if not vertical.any():
        return np.zeros(slope.shape)[()], _median(y - slope[..., None] * x), slope[()]
    middle = _median(np.where(vertical[..., None], x, y - slope[..., None] * x))
    anchor: Floats = np.array([np.where(vertical, middle, 0.0), np.where(vertical, _median(y), middle)])
    return anchor[0], anchor[1], slope[()]


@dataclass(frozen=True)
class FromRanks(FromPoints):
    rule: SlopeRule

    @classmethod
    def by(cls, rule: SlopeRule) -> "FromRanks":
        def fit(problem: Problem) -> Line:
            x, y = problem.points.x, problem.points.y
            if x.ndim > 1:
                if not suits(problem.points):
                    raise NoAnswerError("These samples must be ranked one at a time.")
                pairs = AllPairs(x, y, rule.absolute)
                return RankLines(*_through_medians(x.T, y.T, rule.ranking(pairs).median()), pairs)
            # The textbook's limits share the search for the median.
            level = problem.level if problem.settings.given.get("interval") == "analytic" else None
            found = rule.fit(x, y, level, problem.progress)
            return RankLine(*_through_medians(x, y, np.asarray(found.slope)), found)

        return cls(fit, rule, at_once=("sandwich", "none"))

    def sandwich(self, problem: Problem, line: Line, level: float) -> Normal:
        return sandwich(self.rule, problem, line, level, line.pairs if isinstance(line, RankLines) else None)

    def resampler(self, problem: Problem) -> Resampler:
        x, y = problem.points.x, problem.points.y
        slopes = self.rule.resampler(x, y, problem.progress)

        def lines(counts: Indices) -> Line:
            rows = drawn_rows(counts)
            return Line(*_through_medians(x[rows], y[rows], slopes(counts)))

        return lines


def analytic(problem: Problem, line: Line, level: float) -> RankLimits:
    """The slope's limits come from ranks, and so do those for the median residual, which is the height at x̄.

    The intercept's limits join the two in quadrature.
    """
    assert isinstance(line, RankLine) and line.found.slope_ci is not None
    points, (low, high) = problem.points, line.found.slope_ci
    n, z, t = len(points), critical_value(level), critical_value(level, points.df)
    residuals = np.sort(line.residuals(points.x, points.y))
    places = [(n - 1 + side * z * math.sqrt(n)) / 2 for side in (-1, 1)]
    ends = np.interp(places, np.arange(n), residuals)
    centre = Line(points.moments.x, line.y_at(points.moments.x), line.slope)
    return RankLimits(
        centre,
        level,
        "from ranks",
        (high - low) / (2 * t),
        (ends[1] - ends[0]) / (2 * z),
        points.df,
        slope_limits=ordered(low, high, math.isfinite(low + high)),
        stated_slope_se=line.found.slope_se,
    )


def intercept_at(problem: Problem, slope: float) -> Value:
    return _median(problem.points.y - slope * problem.points.x)


def remarks(problem: Problem, line: Line) -> list[str]:
    if not isinstance(line, UntiedLine):
        return []
    return [
        f"Rounding holds the textbook's line (slope {line.as_given.slope:.4g}, intercept "
        f"{line.as_given.intercept:.4g}) outside the confidence limits, so the ties were broken for the line "
        "too. The analytic interval keeps the textbook's line."
    ]


def along_reflection(problem: Problem, line: Line) -> Direction:
    """Passing and Bablok take the errors to be in the ratio of the slope."""
    return 1.0, abs(line.slope) if 0 < abs(line.slope) < math.inf else 1.0, 0.0
