"""One method's line on one set of points, with everything that follows from it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.errors import BothwaysError, NoAnswerError
from bothways.fitting.estimated import EstimatedLine
from bothways.fitting.findings import ErrorForm, GoodnessOfFit, Inputs, IntervalChoice, Statistic
from bothways.fitting.line import NO_LINE, Line
from bothways.fitting.method import Direction, Method
from bothways.fitting.problem import Problem, onward
from bothways.fitting.projection import Projection, project
from bothways.fitting.uncertainty import Limits, Normal, Uncertainty
from bothways.inference.adapting import Omitted
from bothways.inference.derived import DERIVED, Derived, derive, formulas, has_age
from bothways.inference.intervals.bootstrap import Resampled, bootstrap
from bothways.inference.intervals.choice import LEVEL
from bothways.inference.intervals.posterior import Posterior
from bothways.inference.isochron import FALLING, ISOCHRON, Age, isochron_age, why_no_sense
from bothways.inference.pivot import PIVOT, pivot_of
from bothways.inference.slope_test import TEST_SLOPE, SlopeTest, slope_test
from bothways.inference.summary import summarise
from bothways.methods.yfe import equivalent_yfe
from bothways.points.declared_errors import X
from bothways.points.measured import Error, Known, of_rows
from bothways.points.moments import BLOCK, ROUNDING, blocks, measure
from bothways.points.points import Points
from bothways.progress import Progress, unwatched

MAX_FOR_BOOTSTRAP_BAND = 2000
"""Beyond this many points, a rank method's band comes from its rank limits, which then agree."""

DIRECTIONS: dict[str, Direction] = {
    "vertical": (0.0, 1.0, 0.0),
    "horizontal": (1.0, 0.0, 0.0),
    "perpendicular": (1.0, 1.0, 0.0),
}

_JSON_KEYS = (
    "method",
    "group",
    "n",
    "slope",
    "intercept",
    "slope_se",
    "slope_ci",
    "intercept_se",
    "intercept_ci",
    "covariance",
    "inverse_slope",
    "x_intercept",
    "r",
    "r_squared",
    "residual_sd",
    "x_mean",
    "y_mean",
    "x_sample_sd",
    "y_sample_sd",
    "yfe",
    "interval",
    "interval_reason",
    "level",
    "error",
)


def _finite(value: Value) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def _pair(limits: Limits) -> tuple[float, float] | None:
    low, high = map(float, limits)
    return None if math.isnan(low) or math.isnan(high) else (low, high)


def _as_phrase(basis: str) -> str:
    return basis if basis.startswith(("analytic", "from ", "for ", "robust")) else f"from the {basis}"


@dataclass(frozen=True, eq=False)
class Fit:
    """What is undefined is None.

    A vertical line has an infinite slope, and an unbounded interval infinite ends.
    """

    definition: Method
    problem: Problem
    line: Line = NO_LINE
    uncertainty: Uncertainty | None = None
    choice: IntervalChoice = field(default_factory=lambda: IntervalChoice("none"))
    error: str | None = None
    """Why there is no line."""
    why_no_interval: str = ""
    collapsed: bool = False
    """Whether ties shrank the interval to nothing, so that none is given."""
    group: str | None = None
    members: Indices | slice = field(default_factory=lambda: slice(None))
    """Which of the analysis's points these are."""
    omitted: Omitted = field(default_factory=Omitted)
    varied: Mapping[str, Any] = field(default_factory=dict)
    """The values that a loop gave to its options."""

    @property
    def method(self) -> str:
        return self.definition.id

    @property
    def title(self) -> str:
        return self.definition.title(self.problem.settings)

    @property
    def points(self) -> Points:
        return self.problem.points

    @property
    def n(self) -> int:
        return len(self.points)

    @property
    def slope(self) -> float | None:
        return None if self.error else float(self.line.slope)

    @property
    def intercept_x(self) -> float:
        """Where the intercept is taken, on the scale that is fitted."""
        return pivot_of(self.problem.settings)

    @property
    def intercept(self) -> float | None:
        if self.points.through_origin and not self.error:
            return 0.0
        return self._without_rounding_noise(_finite(self.line.y_at(self.intercept_x)))

    def _without_rounding_noise(self, height: float | None) -> float | None:
        """An intercept is a difference, and one this small beside its two terms is 0."""
        if height is None:
            return None
        m = self.points.moments
        size = abs(m.y) + abs(self.line.slope * m.x) + self.points.units[1]
        return 0.0 if abs(height) < ROUNDING * size else height

    @property
    def inverse_slope(self) -> float | None:
        """k̄ in x = k̄y + c̄."""
        return 1 / self.slope if self.slope else None

    @property
    def x_intercept(self) -> float | None:
        """c̄ in x = k̄y + c̄."""
        return 0.0 if self.intercept == self.intercept_x == 0 and self.slope else _finite(self.line.x_at(0.0))

    @property
    def slope_se(self) -> float | None:
        return _finite(self.uncertainty and self.uncertainty.reported_slope_se)

    @property
    def slope_ci(self) -> tuple[float, float] | None:
        return _pair(self.uncertainty.slope_ci) if self.uncertainty else None

    @property
    def intercept_se(self) -> float | None:
        return self._without_rounding_noise(
            _finite(self._with_errors and self._with_errors.se_at(self.intercept_x))
        )

    @property
    def intercept_ci(self) -> tuple[float, float] | None:
        if self.uncertainty is None or self.points.through_origin:
            return None
        with np.errstate(all="ignore"):
            ends = (
                self.uncertainty.limits_at(self.intercept_x)
                if self.intercept_x
                else self.uncertainty.intercept_ci
            )
            low, high = (self._without_rounding_noise(float(end)) for end in ends)
        return _pair((low, high))

    @property
    def covariance(self) -> float | None:
        """Of the slope and the intercept."""
        with np.errstate(all="ignore"):
            return _finite(self._with_errors and self._with_errors.covariance_at(self.intercept_x))

    @property
    def _with_errors(self) -> Uncertainty | None:
        found = self.uncertainty
        return found if found and found.has_standard_errors and not self.points.through_origin else None

    @property
    def interval(self) -> str | None:
        return self.choice.kind if self.uncertainty else None

    @property
    def interval_reason(self) -> str | None:
        """What was chosen and why, in one line, if the data decided the kind of interval."""
        if self.uncertainty is None or not self.choice.why:
            return None
        return f"The interval is {_as_phrase(self.uncertainty.basis)}, because {self.choice.why}."

    @property
    def interval_phrase(self) -> str | None:
        """Completes "The intervals are…". Fits that differ only in their number of points share it."""
        found = self.uncertainty
        if found is None:
            return None
        how = _as_phrase(found.basis)
        if not isinstance(found, Normal) or not found.has_standard_errors:
            return how
        if found.df == self.points.df:
            return f"{how}, with t on n − {self.n - self.points.df} degrees of freedom"
        return f"{how}, with normal quantiles" if found.df == math.inf else f"{how}, with Student's t"

    @property
    def inputs_used(self) -> Inputs:
        """The declared errors and weights that went into this line, each in the form that it took."""
        can, points = self.definition.uses, self.points

        def form(able: ErrorForm | None, error: Error, known: Known) -> ErrorForm | None:
            if known not in points.known:
                return None
            if able is not ErrorForm.PER_POINT or (np.ndim(error.sd) and not error.proportional):
                return able
            return ErrorForm.ONE_CV if error.proportional else ErrorForm.ONE_SD

        x, y = form(can.x_error, points.x_error, Known.X), form(can.y_error, points.y_error, Known.Y)
        correlated = can.correlation and bool(np.any(points.correlation))
        return Inputs(x, y, correlated, can.weights, can.cv_of_fitted and ErrorForm.ONE_CV in (x, y))

    @np.errstate(all="ignore")
    def weights(self) -> Floats | None:
        """Each point's weight in the fit, up to a factor; None if the method has none."""
        if self.definition.weights is None or not math.isfinite(self.line.slope):
            return None
        return np.asarray(self.definition.weights(self.problem, self.line) * np.ones(self.n))

    @property
    def point_weights(self) -> Floats | None:
        """In a robust fit, how much each point counts, from 0 to 1."""
        return (
            self.line.estimate.weights
            if self.points.robust and isinstance(self.line, EstimatedLine)
            else None
        )

    @property
    def outlier_places(self) -> Indices:
        """The points that a robust fit discounted, by their places among the analysis's points."""
        if not (self.points.robust and isinstance(self.line, EstimatedLine)):
            return self.omitted.outliers
        own = np.flatnonzero(self.line.estimate.outliers)
        return own if isinstance(self.members, slice) else self.members[own]

    @property
    def draws(self) -> dict[str, Floats] | None:
        """From the posterior, if that is the interval. Without a real scatter, that of Y about the line."""
        found = self.uncertainty
        if not isinstance(found, Posterior):
            return None
        if model := self.definition.real_scatter:
            scatter = model.at(self.problem, self.line, found.draws.theta)
        else:
            scatter = found.estimate.moments(found.draws.theta).residual_root(found.lines.slope) / math.sqrt(
                self.n
            )
        return {
            "slope": found.lines.slope,
            "intercept": found.lines.y_at(self.intercept_x),
            "scatter": scatter,
        }

    @property
    def level(self) -> float:
        return self.problem.settings[LEVEL]

    @cached_property
    def _summary(self) -> dict[str, float | None]:
        return summarise(self.points)

    @property
    def r(self) -> float | None:
        return self._summary["r"]

    @cached_property
    def r_squared(self) -> float | None:
        """The square of r; for weighted least squares, of the weighted r."""
        weights = self.weights() if self.definition.one_sided else None
        if weights is None or self.r is None:
            return None if self.r is None else self.r**2
        return _finite(measure(self.points.x, self.points.y, weights=weights).r ** 2)

    @property
    def residual_sd(self) -> float | None:
        """√(Σ(y − a − bx)² / (n − 2)), in the units of Y, whatever the method minimises.

        With limits it is the likelihood's, which divides by n.
        """
        if self.points.df < 1 or not math.isfinite(self.line.slope):
            return None
        m = self.points.moments
        root = math.hypot(m.residual_root(self.line.slope), math.sqrt(self.n) * self.line.residuals(m.x, m.y))
        return self._without_rounding_noise(
            _finite(root / math.sqrt(self.n if self.points.limit_count else self.points.df))
        )

    @property
    def yfe(self) -> float | None:
        """The place on the dial that gives the same slope."""
        return None if self.slope is None else equivalent_yfe(self.points.moments, self.slope)

    @cached_property
    def goodness_of_fit(self) -> GoodnessOfFit | None:
        find = self.definition.goodness_of_fit
        return find(self.problem, self.line) if find and not self.error else None

    def statistics(self, progress: Progress = unwatched) -> list[Statistic]:
        """Results that only this method has, such as `mswd`. Each is also an attribute."""
        if "statistics" not in self._kept:
            problem = replace(self.problem, progress=progress)
            with np.errstate(all="ignore"):
                self._kept["statistics"] = (
                    [] if self.error else self.definition.statistics(problem, self.line)
                )
        return [
            *(self.goodness_of_fit.statistics() if self.goodness_of_fit else ()),
            *self._kept["statistics"],
        ]

    @property
    def details(self) -> Mapping[str, Any]:
        """`statistics` by their JSON names."""
        return {key: value for each in self.statistics() for key, value in each.as_json().items()}

    def complete(self, progress: Progress) -> "Fit":
        """Do now, where it can be cancelled, the slow work that the results will ask for."""
        self.statistics(progress)
        if any(option in self.problem.settings for option in (DERIVED, ISOCHRON)):
            self.band(progress)
        return self

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name != "details":
            for found in (self._summary, self.details):
                if name in found:
                    return found[name]
        raise AttributeError(f"This fit has no {name}.")

    @cached_property
    def slope_test(self) -> SlopeTest | None:
        value = self.problem.settings[TEST_SLOPE]
        if value is None or self.uncertainty is None:
            return None
        return slope_test(
            self.definition.axes if self.interval == "analytic" else None,
            self.points,
            self.uncertainty,
            value,
        )

    @cached_property
    def derived(self) -> list[Derived]:
        if self.error or self.why_no_age:
            return []
        asked = [self._derive(*each) for each in formulas(self.problem.settings)]
        return [*(self.age.as_derived() if self.age else ()), *asked]

    def _derive(self, name: str, formula: str) -> Derived:
        return derive(name, formula, self.line, self.uncertainty, self.band)

    @cached_property
    def _age(self) -> tuple[Age | None, str]:
        settings = self.problem.settings
        if self.error or settings[ISOCHRON] is None:
            falls = has_age(settings) and not self.error and (self.slope_ci or (0, self.line.slope))[1] < 0
            return None, FALLING if falls else ""
        age = isochron_age(settings, self.level, self._derive)
        why = why_no_sense(age, settings, settings[X.column] or "")
        return None if why else age, why

    @property
    def age(self) -> Age | None:
        return self._age[0]

    @property
    def why_no_age(self) -> str:
        """If one was asked for, and makes no sense."""
        return self._age[1]

    @cached_property
    def _kept(self) -> dict[str, Any]:
        """Slow results, which take a progress callback and so cannot be cached properties."""
        return {}

    def band(self, progress: Progress = unwatched) -> Uncertainty | None:
        """What bounds the line's height. Rank methods are bootstrapped for it, when first asked."""
        if (
            self.uncertainty is None
            or self.uncertainty.has_standard_errors
            or self.n > MAX_FOR_BOOTSTRAP_BAND
        ):
            return self.uncertainty
        if "band" not in self._kept:
            problem = Problem(self.points, self.problem.settings, progress=onward(progress))
            try:
                with np.errstate(all="ignore"):
                    self._kept["band"] = bootstrap(
                        self.definition, problem, self.line, self.level, "bootstrap"
                    )
            except NoAnswerError:
                self._kept["band"] = None
        band: Uncertainty | None = self._kept["band"]
        return band

    @np.errstate(all="ignore")
    def new_point_sd(self, x: Value, x_is_measured: bool = True) -> Value | None:
        """How far one new reading of Y scatters about the line at each x, where the model says."""
        if self.definition.reading_sds is None or self.uncertainty is None:
            return None
        x_sd, y_sd = self.definition.reading_sds(self.problem, self.line, x)
        sd = np.hypot(y_sd, self.line.slope * x_sd) if x_is_measured else y_sd
        return None if np.isnan(sd).all() else sd * self.uncertainty.relative_scatter(x)

    def direction(self, way: str = "own") -> Direction:
        if way != "own" and way not in DIRECTIONS:
            raise BothwaysError(f"A residual is own, {', '.join(DIRECTIONS)}; not {way!r}.")
        with np.errstate(all="ignore"):
            return self.definition.direction(self.problem, self.line) if way == "own" else DIRECTIONS[way]

    def projection(self, way: str = "own") -> Projection:
        """Each point's place on the line and its residual: own, vertical, horizontal or perpendicular."""
        return project(self.points.x, self.points.y, self.line, self.direction(way))

    def residuals(self, way: str = "own") -> Floats:
        """Those of `projection`, worked out in blocks to spare memory."""
        x, y, direction = self.points.x, self.points.y, self.direction(way)
        found = np.empty(self.n)
        for rows in blocks(self.n, 4 * BLOCK):
            sx, sy, rho = (of_rows(each, rows) for each in direction)
            found[rows] = project(x[rows], y[rows], self.line, (sx, sy, rho)).residuals
        return found

    def residuals_in_sds(self) -> Floats:
        """Each residual over its SD, for a method that has an MSWD. Their squares add up to χ²."""
        (sx, sy, rho), line = self.direction(), self.line
        with np.errstate(all="ignore"):
            if math.isinf(line.slope):
                return np.asarray((self.points.x - line.x) / sx)
            sd = np.hypot(sy - rho * line.slope * sx, np.sqrt(1 - rho**2) * line.slope * sx)
            return np.asarray(line.residuals(self.points.x, self.points.y) / sd)

    def as_json(self) -> dict[str, Any]:
        found = {key: getattr(self, key) for key in _JSON_KEYS} | dict(self.details)
        if self.points.limit_count or len(self.omitted.limits):
            found["limits"] = {"used": self.points.limit_count, "left_out": len(self.omitted.limits)}
        if PIVOT in self.problem.settings:
            found["pivot"] = self.problem.settings[PIVOT]
        if isinstance(self.uncertainty, Posterior):
            found["posterior"] = self.uncertainty.as_json()
        elif isinstance(self.uncertainty, Resampled):
            found["failed_resamples"] = self.uncertainty.failed
        if self.problem.settings[ISOCHRON]:
            found["age"] = self.age
        if self.problem.settings[TEST_SLOPE] is not None:
            found["slope_test"] = self.slope_test
        return found | {key: value for key in ("derived", "varied") if (value := getattr(self, key))}

    def __repr__(self) -> str:
        what = (
            self.error or f"slope {self.line.slope:.6g}, intercept {self.line.intercept:.6g}, n = {self.n:,}"
        )
        return f"<Fit {self.title}{'' if self.group is None else f' of {self.group}'}: {what}>"
