"""Choosing and computing a line's intervals."""

import math

import numpy as np

from bothways.errors import NoAnswerError
from bothways.fitting.findings import IntervalChoice
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Method
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Uncertainty
from bothways.inference.bootstrap import BLOCK_LENGTH, RESAMPLES, bootstrap
from bothways.inference.jackknife import jackknife
from bothways.options import SEED, Kind, Option, Settings

LEVEL = Option(
    "level", Kind.NUMBER, 0.95, "Confidence level", "0.95, or 95%.", 0.5, 0.999999, hundred_percent=1
)
INTERVAL = Option(
    "interval",
    Kind.CHOICE,
    "default",
    "Interval",
    "How intervals are made. A method for which this kind is not valid uses its own.",
    choices={
        "default": "Each method's own",
        "analytic": "Analytic",
        "sandwich": "Robust to uneven scatter",
        "jackknife": "Jackknife",
        "bootstrap": "Bootstrap, percentile",
        "bca": "Bootstrap, BCa",
        "block-bootstrap": "Block bootstrap",
        "none": "None",
    },
)
INTERVAL_OPTIONS = (INTERVAL, LEVEL, RESAMPLES, BLOCK_LENGTH, SEED)


class CollapsedError(NoAnswerError):
    """Ties have shrunk the interval to nothing."""


def interval_kind(method: Method, settings: Settings) -> str:
    wanted = settings[INTERVAL]
    return wanted if wanted == "none" or wanted in method.intervals else method.intervals[0]


@np.errstate(all="ignore")
def choose_interval(method: Method, problem: Problem) -> IntervalChoice:
    """The kind that was asked for, if it is valid; else the method's default for these points."""
    wanted = problem.settings[INTERVAL]
    if wanted == "none" or wanted in method.intervals:
        return IntervalChoice(wanted)
    if method.choose_interval is None or problem.points.df < 1:
        return IntervalChoice(method.intervals[0])
    return method.choose_interval(problem)


@np.errstate(all="ignore")
def uncertainty_of(method: Method, problem: Problem, line: Line, kind: str = "") -> Uncertainty:
    kind, level = kind or choose_interval(method, problem).kind, problem.settings[LEVEL]
    if problem.points.df < 1:
        raise NoAnswerError("The line passes through every point, so none is left to measure the scatter.")
    if kind in RESAMPLED:
        return bootstrap(method, problem, line, level, kind)
    if kind == "jackknife":
        return jackknife(method, problem, line, level)
    formula = method.formula(kind)
    assert formula is not None
    return formula(problem, line, level)


def usable_uncertainty(method: Method, problem: Problem, line: Line, kind: str) -> Uncertainty:
    """For a single line. Raises `NoAnswerError`, with the reason, if its limits would mean nothing."""
    if math.isinf(line.slope):
        raise NoAnswerError("The line is vertical, so its slope has no limits.")
    found = uncertainty_of(method, problem, line, kind)
    low, high = found.slope_ci
    if math.isnan(low) or math.isnan(high):
        raise NoAnswerError("These points are too few or too alike for this kind of interval.")
    if method.resists_outliers and low == high and problem.points.moments.unexplained > 0:
        raise CollapsedError(
            "So many pairs of points have the same slope that the interval shrinks to nothing, as happens "
            "with coarsely rounded values."
        )
    return found
