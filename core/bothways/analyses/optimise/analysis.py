"""Find a line by iteration, and hold it against the closed form."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bothways.analyses.choice import chosen_methods
from bothways.analyses.data_notes import data_notes
from bothways.analyses.fit.analysis import LINE_OPTIONS, require_a_line
from bothways.analyses.fit.notes import remarks_on_errors
from bothways.analyses.optimise.search import Plan, Search
from bothways.analyses.optimise.sum_of_squares import SumOfSquares
from bothways.analyses.result import Action, AnalysisKind, Note, Result
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.fitting.line import Line
from bothways.inference.fit import Fit
from bothways.inference.fitting import fit_line
from bothways.methods.registry import METHODS, X_ON_Y, Y_ON_X
from bothways.options import Kind, Option, Settings
from bothways.points.data_options import THROUGH_ORIGIN
from bothways.points.observations import Observations, observe
from bothways.progress import Progress, unwatched
from bothways.wording import counted


def _optional(key: str, label: str, help: str, unset: str) -> Option[float | None]:
    help += " For X on Y, that is in x = k̄y + c̄."
    return Option(key, Kind.NUMBER, None, label, help, -1e100, 1e100, unset=unset)


START_SLOPE = _optional("start_slope", "Start slope", "The regression coefficient to start from.", "0")
START_INTERCEPT = _optional(
    "start_intercept", "Start intercept", "The intercept to start from.", "through the centroid"
)
SLOPE_MIN = _optional("slope_min", "Least slope", "A lower bound on the regression coefficient.", "no bound")
SLOPE_MAX = _optional(
    "slope_max", "Greatest slope", "An upper bound on the regression coefficient.", "no bound"
)
INTERCEPT_MIN = _optional("intercept_min", "Least intercept", "A lower bound on the intercept.", "no bound")
INTERCEPT_MAX = _optional(
    "intercept_max", "Greatest intercept", "An upper bound on the intercept.", "no bound"
)
MAX_STEPS = Option("max_steps", Kind.INTEGER, 500, "Most steps", "Stop after this many steps.", 1, 100_000)
TOLERANCE = Option(
    "tolerance",
    Kind.NUMBER,
    1e-9,
    "Tolerance",
    "Stop when the line moves by less than about this share of the data's spread.",
    1e-15,
    0.1,
)
ALGORITHM = Option(
    "algorithm",
    Kind.CHOICE,
    "gradient",
    "Algorithm",
    "Follow the gradient (L-BFGS-B, or SLSQP with a bound on the intercept), or compare values alone "
    "(Nelder-Mead).",
    choices={"gradient": "Gradient", "simplex": "Simplex"},
)
SECTIONS = {
    "Search": (START_SLOPE, START_INTERCEPT, ALGORITHM, MAX_STEPS, TOLERANCE),
    "Bounds": (SLOPE_MIN, SLOPE_MAX, INTERCEPT_MIN, INTERCEPT_MAX),
}
OPTIONS = (*LINE_OPTIONS, *SECTIONS["Search"], *SECTIONS["Bounds"])

OUTCOMES = {
    "converged": "Converged",
    "bound": "Stopped at a bound",
    "step limit": "Stopped at the step limit",
    "stalled": "Stopped short of the least sum of squares",
}


@dataclass(frozen=True, eq=False)
class Step:
    line: Line
    objective: float

    def as_json(self) -> dict[str, Any]:
        line = self.line
        return {
            "slope": line.slope,
            "intercept": line.intercept,
            "x_intercept": line.x_at(0.0),
            "objective": self.objective,
        }


@dataclass(frozen=True, eq=False, repr=False)
class OptimiseResult(Result):
    observations: Observations
    settings: Settings
    closed_form: Fit
    squares: SumOfSquares
    trace: list[Step]
    outcome: str

    @property
    def converged(self) -> bool:
        return self.outcome == "converged"

    @property
    def fits(self) -> list[Fit]:
        """The line that was reached. The closed form's intervals are not its own, so it has none."""
        exact = self.closed_form
        return [Fit(exact.definition, replace(exact.problem, level=None), self.trace[-1].line)]

    def values(self) -> dict[str, Any]:
        found, exact = self.trace[-1].line, self.closed_form.line
        with np.errstate(invalid="ignore"):
            difference = {"slope": found.slope - exact.slope, "intercept": found.intercept - exact.intercept}
        return {
            "fits": self.fits,
            "converged": self.converged,
            "outcome": self.outcome,
            "trace": self.trace,
            "closed_form": self.closed_form,
            "difference": difference,
        }

    def find_notes(self) -> list[Note]:
        steps = len(self.trace) - 1
        said = f"{OUTCOMES[self.outcome]} after {counted(steps, 'step')}."
        actions = {
            "bound": Action("Remove the bounds", dict.fromkeys(option.key for option in SECTIONS["Bounds"])),
            "step limit": Action(
                "Allow more steps", {MAX_STEPS.key: min(10 * self.settings[MAX_STEPS], MAX_STEPS.high)}
            ),
            "stalled": Action("Start from the centroid", {START_SLOPE.key: None, START_INTERCEPT.key: None}),
        }
        first = Note(said)
        if not self.converged:
            first = Note(f"{said} This is not the best line.", actions[self.outcome], warning=True)
        on_errors = remarks_on_errors(self.observations, [self.closed_form.definition])
        return [first, *on_errors, *data_notes(self.observations)]


def _bounds(
    settings: Settings,
    start: Option[float | None],
    least: Option[float | None],
    greatest: Option[float | None],
) -> tuple[float, float]:
    low, high, first = settings[least], settings[greatest], settings[start]
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if low >= high:
        raise BothwaysError(f"{least.key} must be less than {greatest.key}.")
    if first is not None and not low <= first <= high:
        raise BothwaysError(f"{start.key} is {first:g}, outside its bounds.")
    return low, high


def _plan(settings: Settings) -> Plan:
    for option in (START_INTERCEPT, INTERCEPT_MIN, INTERCEPT_MAX):
        if settings[THROUGH_ORIGIN] and settings[option] is not None:
            raise BothwaysError(f"A line through the origin has no intercept to set: remove {option.key}.")
    return Plan(
        settings[START_SLOPE],
        settings[START_INTERCEPT],
        _bounds(settings, START_SLOPE, SLOPE_MIN, SLOPE_MAX),
        _bounds(settings, START_INTERCEPT, INTERCEPT_MIN, INTERCEPT_MAX),
        settings[ALGORITHM] == "simplex",
        settings[MAX_STEPS],
        settings[TOLERANCE],
    )


def optimise(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> OptimiseResult:
    observations = observe(dataset, settings)
    methods = chosen_methods(settings, [Y_ON_X])
    if len(methods) != 1 or not methods[0].minimises_distances:
        able = ", ".join(method.id for method in METHODS.values() if method.minimises_distances)
        raise BothwaysError(f"The optimiser takes one method that minimises a sum of squares: {able}.")
    exact = fit_line(methods[0], observations.points, observations.settings, lambda share: progress(0.0))
    require_a_line(observations, [exact])
    with np.errstate(all="ignore"):
        squares = SumOfSquares(exact)
        search = Search(squares, _plan(settings), progress)
        search.run()
        outcome = search.outcome()
        trace = []
        for line in map(squares.line, search.path):
            progress(1.0)
            trace.append(Step(squares.as_plotted(line), float(squares.of(line))))
    return OptimiseResult(observations, observations.settings, exact, squares, trace, outcome)


def classic_set_ups(dataset: Dataset) -> list[Action]:
    if dataset.generator is None:
        return []
    return [
        Action("Noisy yn against exact x", {"x": "x", "y": "yn", "method": Y_ON_X.id}),
        Action("Noisy xn against exact y", {"x": "xn", "y": "y", "method": X_ON_Y.id}),
    ]


KIND = AnalysisKind(
    "optimise",
    "Optimiser",
    "Find a line by iteration, step by step.",
    OPTIONS,
    optimise,
    SECTIONS,
    result=OptimiseResult,
    pages="bothways.output.pages.optimise:OptimisePresentation",
    icon="optimise",
    examples=("data.csv --method orthogonal --plot search.pdf",),
    single_method=True,
    presets=classic_set_ups,
)
