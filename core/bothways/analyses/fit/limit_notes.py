"""Notes on limits, outliers and unequal errors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bothways.analyses.result import Action, Note
from bothways.arrays import Floats
from bothways.fitting.findings import ErrorForm
from bothways.fitting.method import Method
from bothways.inference.adapting import uses_limits
from bothways.inference.fit import Fit
from bothways.methods import registry
from bothways.points.data_options import ROBUST
from bothways.points.declared_errors import X, Y
from bothways.points.limits import LIMITS, likely_flags
from bothways.points.observations import Observations
from bothways.wording import counted, listed

MAX_LISTED = 12


def limit_notes(observations: Observations, fits: list[Fit]) -> list[Note]:
    lines = [fit for fit in fits if not fit.error]
    return [
        *about_limits(observations, lines),
        *_about_outliers(observations, lines),
        *_about_errors(observations, lines),
    ]


def _titles(fits: list[Fit]) -> str:
    return listed([fit.title for fit in fits])


def _stand_in(observations: Observations) -> Method:
    points, method = observations.points, registry.FOR_REAL_SCATTER
    return registry.Y_ON_X if method.obstacle(points.known, points.through_origin) else method


def _for_limits(observations: Observations, fits: list[Fit]) -> dict[str, Any]:
    """The change that replaces the methods which cannot use limits."""
    other = _stand_in(observations)
    all_able = all(uses_limits(fit.definition) for fit in fits)
    if all_able or not uses_limits(other.under(observations.settings)):
        return {}
    ids = dict.fromkeys(fit.method if uses_limits(fit.definition) else other.id for fit in fits)
    return {registry.METHOD.key: tuple(ids)}


def about_limits(observations: Observations, fits: list[Fit]) -> Iterator[Note]:
    settings = observations.settings
    if flags := likely_flags(observations.dataset, settings):
        variable, column = flags
        yield Note(
            f"{column.name} seems to flag limits in {settings[variable.column]}. Until it is used, they "
            "count as measured values.",
            Action("Use it", {variable.limit_column.key: column.name} | _for_limits(observations, fits)),
            warning=True,
        )
    dropped = sum(len(each.rows) for each in observations.omissions if each.are_limits)
    if dropped:
        text = f"Leaving out {counted(dropped, 'limit')} can bias the line."
        if observations.uses_limits:
            yield Note(
                f"{text} A limit needs its number, as in <0.5, and cannot be averaged with repeats.",
                warning=True,
            )
        else:
            yield Note(text, Action("Use the limits", {LIMITS.key: None}), warning=True)
    if observations.points.limit_count:
        yield from _about_limits_in_use(observations, fits)


def _about_limits_in_use(observations: Observations, fits: list[Fit]) -> Iterator[Note]:
    points, settings, count = observations.points, observations.settings, observations.points.limit_count
    if unable := [fit for fit in fits if len(fit.omitted.limits)]:
        changes = _for_limits(observations, fits)
        offer = Action(f"Use {_stand_in(observations).name} instead", changes) if changes else None
        those = "that point" if count == 1 else f"those {count:,} points"
        text = f"{_titles(unable)} cannot use limits, so left out {those}, and may be badly biased."
        yield Note(text, offer, warning=True)
    if len(unable) == len(fits):
        return
    in_x = np.any(points.sides[0])
    if in_x and _is_skewed(points.completed.x):
        positive = min(points.x.min(), points.y.min()) > 0 and not (settings[X.log] or settings[Y.log])
        yield Note(
            "Limits in X are used as if X were normal, but it is skewed, which biases the line.",
            Action("Use log axes", {X.log.key: True, Y.log.key: True}) if positive else None,
            warning=True,
            other_action=Action("Leave the limits out", {LIMITS.key: "leave-out"}),
        )
    said = f"{count:,} of the {len(points):,} points {'is a limit' if count == 1 else 'are limits'}"
    normal = "X and the scatter are normal" if in_x else "the scatter is normal"
    text = f"{said}, used through the likelihood, which assumes that {normal}."
    most = 2 * count > len(points)
    yield Note(f"{text} With so many, the line rests heavily on that." if most else text, warning=most)


def _is_skewed(values: Floats) -> bool:
    """Values filled in from a normal hide some of the skew, so two standard errors are strong evidence."""
    scaled = (values - values.mean()) / np.ptp(values)
    return bool(abs(np.mean(scaled**3)) / scaled.std() ** 3 > max(2.1 * (6 / len(values)) ** 0.5, 0.3))


def outlier_rows(observations: Observations, fit: Fit) -> list[int]:
    """Counted as in the file."""
    return sorted(observations.dataset.row_numbers(observations.rows[fit.outlier_places]).tolist())


def about_rank_methods(titles: list[str]) -> Note:
    return Note(f"A rank method resists outliers as it is, so none is marked for {listed(titles)}.")


def _by_ranks(fit: Fit) -> bool:
    return fit.definition.resists_outliers and not fit.points.robust


def about_outliers_in_runs(observations: Observations, fits: list[Fit]) -> Iterator[Note]:
    """The runs of a loop may each have their own points, so no rows are named."""
    if not observations.settings[ROBUST]:
        return
    if by_ranks := [fit.title for fit in fits if _by_ranks(fit)]:
        yield about_rank_methods(by_ranks)
    robust = [fit for fit in fits if not _by_ranks(fit)]
    if count := sum(len(fit.outlier_places) > 0 for fit in robust):
        yield Note(f"The robust fit discounted outliers for {count:,} of {len(robust):,} lines.")
    elif robust:
        yield Note("The robust fit found no outliers.")


def _about_outliers(observations: Observations, fits: list[Fit]) -> Iterator[Note]:
    if not observations.settings[ROBUST]:
        return
    if by_ranks := [fit.title for fit in fits if _by_ranks(fit)]:
        yield about_rank_methods(by_ranks)
    found: dict[str, list[int]] = {}
    for fit in fits:
        if not _by_ranks(fit):
            found.setdefault(fit.title, []).extend(outlier_rows(observations, fit))
    alike: dict[tuple[int, ...], list[str]] = {}
    for title, own in found.items():
        alike.setdefault(tuple(sorted(own)), []).append(title)
    for rows, titles in alike.items():
        who = "The robust fit" if len(alike) == 1 else listed(titles)
        if not rows:
            yield Note(f"{who} found no outliers.")
            continue
        which = f"{len(rows):,} outliers: rows {listed(list(map(str, rows)), MAX_LISTED)}"
        if len(rows) == 1:
            which = f"row {rows[0]} as an outlier"
        yield Note(f"{who} discounted {which}.", Action("Show the points", page="outliers"))


def _about_errors(observations: Observations, fits: list[Fit]) -> Iterator[Note]:
    if not any(observations.settings[variable.upper_sd_column] for variable in (X, Y)):
        return
    if any(fit.inputs_used.y_error is ErrorForm.PER_POINT for fit in fits):
        yield Note("Of its upper and lower errors, each point is weighed by the one that faces the line.")
    if averaging := [fit for fit in fits if fit.inputs_used.y_error is ErrorForm.ONE_SD]:
        yield Note(f"{_titles(averaging)} takes the mean of each point's upper and lower errors.")
