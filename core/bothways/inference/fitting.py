"""The steps of one fit: suit the method to the points, choose the interval, find the line and its limits."""

from dataclasses import replace
from typing import Any

import numpy as np

from bothways.errors import NoAnswerError
from bothways.fitting.method import Method
from bothways.fitting.problem import Problem, onward
from bothways.inference.adapting import Omitted, adapted, facing_the_line, unusable_points
from bothways.inference.estimate import estimate, why_no_line
from bothways.inference.fit import Fit
from bothways.inference.intervals.choice import LEVEL, CollapsedError, choose_interval, usable_uncertainty
from bothways.options import Settings
from bothways.points.points import Points
from bothways.progress import Progress, unwatched


def _for_method(method: Method, problem: Problem, labels: dict[str, Any]) -> tuple[Points, dict[str, Any]]:
    """The points that the method can take, and the labels that say which those are."""
    points = problem.points
    if (unusable := unusable_points(method, points)) is not None:
        (limits, outliers), members = unusable, labels.get("members", slice(None))
        places = np.arange(len(points)) if isinstance(members, slice) else members
        kept = ~(limits | outliers)
        problem = replace(problem, points=points.take(kept).as_plain())
        labels = labels | {"members": places[kept], "omitted": Omitted(places[limits], places[outliers])}
    return facing_the_line(method, problem), labels


def fit_line(
    method: Method, points: Points, settings: Settings, progress: Progress = unwatched, **labels: Any
) -> Fit:
    """Never raises for want of a line or an interval: the fit says why there is none."""
    method = adapted(method.under(settings), points)
    asked = Problem(points, settings, None, progress).as_step()
    try:
        points, labels = _for_method(method, asked, labels)
    except NoAnswerError as why:
        return Fit(method, Problem(points, settings), error=str(why), **labels)
    if obstacle := why_no_line(method, points):
        return Fit(method, Problem(points, settings), error=obstacle, **labels)
    choice = choose_interval(method, Problem(points, settings, None, asked.progress))
    by_formula = method.formula(choice.kind) is not None or choice.kind == "posterior"
    at_rest = Problem(points, settings, settings[LEVEL] if by_formula else None)
    problem = Problem(points, settings, at_rest.level, onward(progress))
    try:
        line = estimate(method, problem if by_formula or choice.kind == "none" else problem.as_step())
    except NoAnswerError as why:
        return Fit(method, at_rest, error=str(why), **labels)
    if choice.kind == "none":
        return Fit(method, at_rest, line, **labels)
    try:
        found = usable_uncertainty(method, problem, line, choice.kind)
    except NoAnswerError as why:
        collapsed = isinstance(why, CollapsedError)
        return Fit(method, at_rest, line, why_no_interval=str(why), collapsed=collapsed, **labels)
    return Fit(method, at_rest, found.line_for(line), found, choice, **labels)
