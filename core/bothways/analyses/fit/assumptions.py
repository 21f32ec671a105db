"""Notes on what the lines assume, and the data contradict."""

from collections.abc import Iterator
from dataclasses import replace

from bothways.analyses.choice import add_method
from bothways.analyses.result import Action, Note
from bothways.inference.derived import DERIVED
from bothways.inference.diagnostics import Checks
from bothways.inference.fit import Fit
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import INTERVAL, LEVEL
from bothways.methods import registry
from bothways.points.data_options import GROUP, ROBUST, THROUGH_ORIGIN
from bothways.points.declared_errors import X, Y
from bothways.points.limits import LIMITS
from bothways.points.measured import Known
from bothways.points.observations import Observations
from bothways.points.subjects import SUBJECT, repeating_identifier

MAX_POINTS_REFITTED = 1000
_SHOW = Action("Show the diagnostics", page="diagnostics")
_ROBUST = Action("Use a robust fit", {ROBUST.key: True})
_FREE = Action("Fit an intercept", {THROUGH_ORIGIN.key: False})


def about_the_origin(observations: Observations) -> Iterator[Note]:
    settings = observations.settings
    if settings[THROUGH_ORIGIN] and (settings[X.log] or settings[Y.log]):
        x, y = (int(settings[variable.log]) for variable in (X, Y))
        text = f"On a log axis the origin is at 1, so the line goes through ({x}, {y}), in whatever units."
        yield Note(text, _FREE, warning=True)


def offer_of_subject(observations: Observations) -> Note | None:
    settings = observations.settings
    if settings[SUBJECT] is not None:
        return None
    # Rows in different groups are fitted apart, so only repeats within one count.
    rows = observations.largest_group().rows
    taken = {observations.x.name, observations.y.name, settings[GROUP] or ""}
    found = repeating_identifier(observations.dataset, rows, taken)
    if found is None:
        return None
    column, count = found
    return Note(
        f"{column.name} repeats: {len(rows):,} rows have {count:,} different values. "
        "If these are repeated measures, the intervals are too narrow.",
        Action(f"Use {column.name} as the subject", {SUBJECT.key: column.name}),
        warning=True,
    )


def about_the_points(
    observations: Observations, fits: list[Fit], checks_shape: bool, has_subjects: bool
) -> Iterator[Note]:
    """`fits` share their points. Without `checks_shape`, curves and outliers are left to the caller.

    `has_subjects` says that a note already offers them, which would explain dependent rows.
    """
    lead = next((fit for fit in fits if fit.definition.weights), fits[0])
    points, settings, checks = lead.points, observations.settings, Checks(lead)
    if not (settings[X.log] or settings[Y.log]) and (forced := about_a_forced_origin(fits)):
        yield forced
    if not checks.possible:
        return
    if checks_shape and checks.curved:
        text = "The points follow a curve, so no straight line suits the whole range."
        yield Note(text, _log_axes(observations) or _SHOW, warning=True)
    if fanning := checks.fanning():
        yield from _about_fanning(fits, fanning > 0, _log_axes(observations) if checks_shape else None)
    sensitive = (
        checks_shape and not settings[ROBUST] and not all(fit.definition.resists_outliers for fit in fits)
    )
    if sensitive and (point := checks.driving_point()) is not None:
        row = observations.rows[lead.members][point : point + 1]
        number = observations.dataset.row_numbers(row)[0]
        yield Note(
            f"Row {number} drives the fit. Check it, and compare the line without it.",
            Action(f"Exclude row {number}", exclude=(int(row[0]),)),
            warning=True,
            other_action=_ROBUST if observations.uses_limits or LIMITS in settings else None,
        )
    allowed_for = (
        has_subjects or points.clusters is not None or lead.interval in ("block-bootstrap", "time-series")
    )
    if not allowed_for and (rho := checks.serial()) is not None:
        advice = " If the rows fall into groups or subjects, name their column." if lead.group is None else ""
        yield Note(
            f"Neighbouring rows are not independent (their residuals correlate at {rho:.2f}), so the "
            f"intervals are too narrow.{advice}",
            Action("Treat as a time series", {INTERVAL.key: "time-series"}),
            warning=True,
        )


def about_a_forced_origin(fits: list[Fit]) -> Note | None:
    if not (fits[0].points.through_origin and all(map(_has_intercept, fits))):
        return None
    text = "These points have an intercept (p < 0.01), so forcing the origin biases the slope."
    return Note(text, _FREE, warning=True)


def _has_intercept(fit: Fit) -> bool:
    odd_step = (fit.n // MAX_POINTS_REFITTED) | 1
    some = fit.points.take(slice(None, None, odd_step))
    settings = fit.problem.settings.setting(INTERVAL, None).setting(LEVEL, 0.99)
    limits = fit_line(fit.definition, replace(some, through_origin=False), settings).intercept_ci
    return limits is not None and not limits[0] <= 0 <= limits[1]


def _log_axes(observations: Observations) -> Action | None:
    settings, points = observations.settings, observations.points
    if observations.x_time or observations.y_time:
        return None
    if settings[X.log] or settings[Y.log] or settings[DERIVED] or min(points.x.min(), points.y.min()) <= 0:
        return None
    return Action("Use log axes", {X.log.key: True, Y.log.key: True})


def _weighs_points_equally(fit: Fit) -> bool:
    method = fit.definition
    if method.weights and (fit.points.has_uneven_errors or method.uses.weights):
        return False
    return not method.needs or method.minimises_distances


def _about_fanning(fits: list[Fit], grows: bool, log_axes: Action | None) -> Iterator[Note]:
    unweighted = list(filter(_weighs_points_equally, fits))
    if not unweighted:
        return
    log_axes, trend = (log_axes, "grows") if grows else (None, "shrinks")
    better = log_axes
    if grows and Known.CVS in fits[0].points.known:
        better = add_method(registry.FOR_ONE_CV, fits)
    if any(fit.points.limit_count for fit in unweighted):
        text = (
            f"The scatter {trend} with X, but the limits are used as if it were even, which biases the line."
        )
        yield Note(text, log_axes, warning=True)
    elif any(fit.interval == fit.problem.settings[INTERVAL] == "analytic" for fit in unweighted):
        text = f"The scatter {trend} with X, but analytic intervals take it as even."
        yield Note(text, better or Action("Allow for it", {INTERVAL.key: None}), warning=True)
    elif better:
        yield Note(
            "The low points are the most precise, so a line that counts them more is better known.", better
        )
