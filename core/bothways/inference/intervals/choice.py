"""Choosing and computing a line's intervals."""

import math
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from bothways.arrays import Mask
from bothways.errors import NoAnswerError
from bothways.fitting.findings import IntervalChoice
from bothways.fitting.line import Line
from bothways.fitting.method import RESAMPLED, Method
from bothways.fitting.problem import Problem
from bothways.fitting.uncertainty import Normal, Uncertainty
from bothways.fitting.uneven_scatter import may_be_uneven, scatter_pattern
from bothways.inference.intervals.bootstrap import BLOCK_LENGTH, RESAMPLES, bootstrap
from bothways.inference.intervals.dependence import by_subject, clear_dependence_in_time, time_series
from bothways.inference.intervals.jackknife import jackknife
from bothways.inference.intervals.posterior import has_posterior, posterior
from bothways.inference.intervals.sandwich import allowing_for_leverage, sandwich
from bothways.options import SEED, Kind, Option, Settings
from bothways.points.points import Points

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
        "score": "Score test",
        "jackknife": "Jackknife",
        "bootstrap": "Bootstrap, percentile",
        "bca": "Bootstrap, BCa",
        "block-bootstrap": "Block bootstrap",
        "time-series": "Time series",
        "posterior": "Posterior",
        "none": "None",
    },
)
ALWAYS_VALID = ("time-series", "none")
INTERVAL_OPTIONS = (INTERVAL, LEVEL, RESAMPLES, BLOCK_LENGTH, SEED)


class CollapsedError(NoAnswerError):
    """Ties have shrunk the interval to nothing."""


def interval_kind(method: Method, settings: Settings) -> str:
    """The kind that was asked for, if it is valid; else the usual one, whatever the points."""
    wanted = settings[INTERVAL]
    return wanted if wanted in (*method.intervals, *ALWAYS_VALID) else method.intervals[0]


@np.errstate(all="ignore")
def choose_interval(method: Method, problem: Problem) -> IntervalChoice:
    """The kind that was asked for, if it is valid; else the method's default for these points."""
    points, usual = problem.points, interval_kind(method, problem.settings)
    if problem.settings[INTERVAL] == "posterior" and has_posterior(method, points):
        return IntervalChoice("posterior")
    if usual == problem.settings[INTERVAL] or points.df < 1:
        return IntervalChoice(usual)
    if points.clusters is not None:
        kind = "jackknife" if "jackknife" in method.intervals else usual
        return IntervalChoice(kind, f"the rows come from {points.clusters.max() + 1:,} subjects")
    if (rho := clear_dependence_in_time(points)) is not None:
        return IntervalChoice(
            "time-series", f"each residual follows the one before it in time (r = {rho:.2f})"
        )
    if method.choose_interval is not None:
        return method.choose_interval(problem)
    if _checks_scatter(method) and points.x.ndim == 1 and (trend := _trend_of_scatter(method, problem)):
        return IntervalChoice("sandwich", f"the scatter {trend}")
    return IntervalChoice(usual)


def _trend_of_scatter(method: Method, problem: Problem) -> str:
    """Empty if it is even."""
    points = problem.points
    try:
        line = _for_scatter(method).estimator.line(problem)
    except NoAnswerError:
        return ""
    known = _trends.setdefault(points, {})
    if (key := (line.x, line.y, line.slope)) not in known:
        uneven = may_be_uneven(points, line) and (pattern := scatter_pattern(points, line)).is_uneven
        known[key] = pattern.trend if uneven else ""
    return known[key]


_trends = WeakKeyDictionary[Points, dict[tuple[float, ...], str]]()
"""The runs of a loop ask about the same line again and again."""


def _for_scatter(method: Method) -> Method:
    return method.scatter_about or method


def _checks_scatter(method: Method) -> bool:
    return "sandwich" in method.intervals and method.formula("sandwich") is None


_GENERAL = {"jackknife": jackknife, "sandwich": sandwich, "time-series": time_series, "posterior": posterior}


@np.errstate(all="ignore")
def uncertainty_of(method: Method, problem: Problem, line: Line, kind: str = "") -> Uncertainty:
    """Of the given kind, or as the settings and the points decide. Many samples are decided one by one."""
    points, level = problem.points, problem.settings[LEVEL]
    if points.df < 1:
        raise NoAnswerError("The line passes through every point, so none is left to measure the scatter.")
    if not kind:
        kind = choose_interval(method, problem).kind
        found = uncertainty_of(method, problem, line, kind)
        undecided = points.x.ndim > 1 and kind != problem.settings[INTERVAL] and _checks_scatter(method)
        return _with_sandwich_where_uneven(method, problem, found) if undecided else found
    if kind in RESAMPLED:
        return bootstrap(method, problem, line, level, kind)
    if kind == "jackknife" and points.clusters is not None:
        by_subjects = by_subject(method, problem, line, level)
        uneven = _checks_scatter(method) and scatter_pattern(points, line).is_uneven
        return allowing_for_leverage(points, by_subjects) if uneven else by_subjects
    formula = method.formula(kind)
    return formula(problem, line, level) if formula else _GENERAL[kind](method, problem, line, level)


def _with_sandwich_where_uneven(method: Method, problem: Problem, usual: Uncertainty) -> Uncertainty:
    """For the slopes of many samples."""
    assert isinstance(usual, Normal)
    points = problem.points

    def among(chosen: Mask, by: Method) -> tuple[Problem, Line, Mask | slice]:
        """Those samples and their lines; or, if they are most of them, all, with the places of the chosen."""
        if chosen.mean() > 0.6:
            return problem, by.estimator.line(problem), chosen
        some = replace(problem, points=points.sample(np.flatnonzero(chosen)))
        return some, by.estimator.line(some), slice(None)

    judge = _for_scatter(method)
    uneven, limits = may_be_uneven(points, judge.estimator.line(problem)), np.array(usual.slope_ci)
    if uneven.any():
        some, lines, places = among(uneven, judge)
        uneven[uneven.copy()] = scatter_pattern(some.points, lines).is_uneven[places]
    if uneven.any():
        some, lines, places = among(uneven, method)
        limits[:, uneven] = np.array(sandwich(method, some, lines, usual.level).slope_ci)[:, places]
    return replace(usual, slope_limits=(limits[0], limits[1]))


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
