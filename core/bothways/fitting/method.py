"""The record that describes a method. Nothing outside this package knows one method from another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from typing import Any

from bothways.arrays import Floats, Value
from bothways.fitting.estimators import Estimator
from bothways.fitting.findings import GoodnessOfFit, Inputs, IntervalChoice, Statistic
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Uncertainty
from bothways.options import Kind, Option, Settings
from bothways.points.measured import Known

Direction = tuple[Value, Value, Value]
"""Relative error SDs in x and y, and their correlation. They fix the way from a point to the line."""

Formula = Callable[[Problem, Line, float], Uncertainty]
"""From a line and a confidence level to its intervals."""

RESAMPLED = ("bootstrap", "bca", "block-bootstrap")
ANALYTIC_FIRST = ("analytic", "sandwich", "jackknife", *RESAMPLED)
JACKKNIFE_FIRST = ("jackknife", "analytic", "sandwich", *RESAMPLED)
"""For lines made from the moments. "sandwich" becomes their default if the scatter is uneven."""

STANDARDISE = Option(
    "standardise",
    Kind.SWITCH,
    False,
    "Standardise",
    "Fit the bisector and the orthogonal line on z-scores, so that units do not matter. "
    "Both are then the geometric-mean line.",
)

_NEEDS = {
    Known.Y: "the error in Y (y_sd, y_cv, y_sd_column or y_replicates)",
    Known.BOTH: "the errors in X and Y (x_sd and y_sd, or CVs, columns or replicates; 0 means exact)",
    Known.CVS: "a CV for X and for Y (x_cv and y_cv, or replicates), on linear axes",
}


class Invariance(Flag):
    """Changes to the data that the line simply follows."""

    SHIFT = auto()
    UNITS = auto()
    SWAP = auto()
    ALL = SHIFT | UNITS | SWAP


@dataclass(frozen=True)
class Axes:
    """For a method whose slope b makes the residual y − bx uncorrelated with a fitted axis.

    That gives exact tests of the slope, and the tests between groups (Warton et al. 2006).
    """

    fitted: Callable[[Value], tuple[Value, Value]]
    """The axis's coefficients of x and of y, given b."""
    information: Callable[[Value, Value], Value]
    """1/var(b) per degree of freedom, given b and var(fitted axis)/var(residual)."""
    symmetric: bool = False
    """Whether the two axes could change places, which leaves a second, wrong solution."""


@dataclass(frozen=True)
class RealScatter:
    """For a method that tells real scatter from the errors, by the likelihood."""

    vertical: Callable[[Problem, Line], float]
    """Its SD, as a vertical distance from the line."""
    at: Callable[[Problem, Line, Floats], Value]
    """Its size as reported, for other parameters of the likelihood."""


@dataclass(frozen=True, eq=False)
class Method:
    id: str
    name: str
    definition: str
    """Completes "The line…"."""
    assumes: str
    use_when: str
    reference: str
    estimator: Estimator
    direction: Callable[[Problem, Line], Direction]
    analytic: Formula | None = None
    """The textbook's interval."""
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    """Its other kinds of interval that need no resampling, by their choice of the `interval` option."""
    intervals: tuple[str, ...] = ANALYTIC_FIRST
    """Those that are valid. The first is the default, unless `choose_interval` says otherwise."""
    choose_interval: Callable[[Problem], IntervalChoice] | None = None
    """The default for these points, which are independent of each other."""
    scatter_about: "Method | None" = None
    """The line about which the scatter is judged to be even or not, if that is not its own."""
    options: tuple[Option[Any], ...] = ()
    needs: Known = Known.NOTHING
    uses: Inputs = field(default_factory=Inputs)
    invariance: Invariance = Invariance.ALL
    through_origin: bool = True
    one_sided: bool = False
    """Whether it regresses one variable on the other, and so means something even when r is near 0."""
    resists_outliers: bool = False
    minimises_distances: bool = False
    """Whether the line has the least sum of squared distances along `direction`."""
    axes: Axes | None = None
    real_scatter: RealScatter | None = None
    reading_sds: Callable[[Problem, Line, Value], tuple[Value, Value]] | None = None
    """At each x, how far one new reading of X, and one of Y, scatters, where the model says."""
    weights: Callable[[Problem, Line], Value] | None = None
    """Each point's weight in the fit, up to a factor, if they can differ."""
    goodness_of_fit: Callable[[Problem, Line], GoodnessOfFit | None] | None = None
    statistics: Callable[[Problem, Line], list[Statistic]] = field(default=lambda problem, line: [])
    remarks: Callable[[Problem, Line], list[str]] = field(default=lambda problem, line: [])
    """What the user should know about this fit."""
    qualifier: Callable[[Settings], str] = field(default=lambda settings: "")
    no_line: str = "X and Y are uncorrelated, so this line has no sign and no direction."
    """Why the slope can be NaN although both variables vary."""
    standardised: "Method | None" = None
    """What a method that depends on units becomes when it is fitted on z-scores."""
    variant: "Callable[[Settings], Method | None]" = field(default=lambda settings: None)
    """What other settings turn it into, if anything."""

    def __post_init__(self) -> None:
        computable = tuple(kind for kind in self.intervals if kind != "analytic" or self.analytic)
        object.__setattr__(self, "intervals", computable)

    def under(self, settings: Settings) -> "Method":
        """The method as these settings have it."""
        if self.standardised is not None and settings[STANDARDISE]:
            return replace(
                self.standardised, id=self.id, name=self.name, qualifier=self.qualifier, options=self.options
            )
        variant = self.variant(settings)
        return self if variant is None else replace(variant, id=self.id, name=self.name)

    def title(self, settings: Settings) -> str:
        qualifier = self.under(settings).qualifier(settings)
        return f"{self.name} ({qualifier})" if qualifier else self.name

    def formula(self, kind: str) -> Formula | None:
        return self.analytic if kind == "analytic" else self.formulas.get(kind)

    def obstacle(self, known: Known, through_origin: bool) -> str:
        """Why the method cannot be used, if it cannot."""
        if self.needs not in known:
            return f"It needs {_NEEDS[self.needs]}."
        if through_origin and not self.through_origin:
            return "It is not defined through the origin."
        return ""


def vertically(problem: Problem, line: Line) -> Direction:
    return 0.0, 1.0, 0.0


def horizontally(problem: Problem, line: Line) -> Direction:
    return 1.0, 0.0, 0.0


def perpendicularly(problem: Problem, line: Line) -> Direction:
    return 1.0, 1.0, 0.0


def by_spreads(problem: Problem, line: Line) -> Direction:
    return *problem.points.units, 0.0


def units_qualifier(settings: Settings) -> str:
    return "standardised" if settings[STANDARDISE] else "data units"
