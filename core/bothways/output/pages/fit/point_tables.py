"""The tables of a fit that have a row for each point."""

import numpy as np

from bothways.inference.fit import Fit
from bothways.inference.prediction import READING_SD, Prediction
from bothways.output import numbers
from bothways.output.tables.table import (
    Table,
    cells,
    coded,
    counts,
    figures,
    intervals,
)
from bothways.points.declared_errors import X, Y
from bothways.points.guess import identifier
from bothways.points.observations import Observations
from bothways.wording import listed


def points_table(observations: Observations, fits: list[Fit], way: str) -> Table:
    """Every row of the data set. `fits` has one line for each group."""
    size, settings = len(observations.dataset), observations.settings
    found = np.full((3, size), np.nan)
    for fit in fits:
        projection = fit.projection(way)
        x, y = (
            10**values if settings[variable.log] else values
            for variable, values in ((X, projection.x), (Y, projection.y))
        )
        places = observations.rows[fit.members]
        found[0, places], found[1, places], found[2, places] = x, y, projection.residuals
    status = np.zeros(size, np.uint8)
    for code, omission in enumerate(observations.omissions, 1):
        status[omission.rows] = code
    statuses = ["used", *(omission.reason for omission in observations.omissions)]
    if not observations.points.is_plain:
        status[observations.rows[~observations.points.measured]] = len(statuses)
        for fit in fits:
            status[observations.rows[fit.omitted.limits]] = len(statuses) + 1
            status[observations.rows[fit.outlier_places]] = len(statuses) + 2
        statuses += ["used as a limit", "a limit, which this method leaves out", "discounted as an outlier"]
    rows = np.arange(size)
    log = ", log₁₀" if settings[X.log] or settings[Y.log] else ""
    fields = [
        counts("Row", observations.dataset.row_numbers(rows)),
        cells(observations.x),
        cells(observations.y),
        figures("X on the line", found[0], digits=7),
        figures("Y on the line", found[1], digits=7),
        figures(f"Residual, {way}{log}", found[2], digits=5),
        coded("Status", status, statuses),
    ]
    if any(fit.point_weights is not None for fit in fits):
        weights = np.full(size, np.nan)
        for fit in fits:
            weights[observations.rows[fit.members]] = fit.point_weights
        fields.insert(-1, figures("Robust weight", weights, [0.1]))
    if way == "own" and any(fit.goodness_of_fit for fit in fits):
        in_sds = np.full(size, np.nan)
        for fit in fits:
            in_sds[observations.rows[fit.members]] = fit.residuals_in_sds()
        fields.insert(-1, figures("Residual, σ", in_sds, digits=3))
    return Table(f"Points by {listed([fit.title for fit in fits])}" if fits else "Points", fields, rows=rows)


def outliers_table(observations: Observations, fits: list[Fit]) -> Table:
    """`fits` has one line for each group."""
    places = np.concatenate([fit.outlier_places for fit in fits])
    points, rows = observations.points, observations.rows[places]
    residuals = [
        fit.line.residuals(points.x[fit.outlier_places], points.y[fit.outlier_places]) for fit in fits
    ]
    names = identifier(observations.dataset)
    fields = [
        counts("Row", observations.dataset.row_numbers(rows)),
        *([] if names is None else [cells(names, rows)]),
        cells(observations.x, rows),
        cells(observations.y, rows),
        figures(
            "Y residual, log₁₀" if observations.settings[Y.log] else "Y residual", np.concatenate(residuals)
        ),
    ]
    return Table(f"Outliers discounted by {listed([fit.title for fit in fits])}", fields, rows=rows)


def prediction_table(observations: Observations, fit: Fit, found: Prediction) -> Table:
    given, wanted = (
        (observations.x, observations.y) if found.wanted == "y" else (observations.y, observations.x)
    )
    level = numbers.percent(fit.level)
    limits = [(f"{level} CI, line alone", found.line_ci)]
    if found.new_ci is not None:
        # An X read from one Y is no better known than that Y, so its interval leads and sets the rounding.
        limits.insert(0 if found.wanted == "x" else 1, (f"{level} interval, one new Y", found.new_ci))
    _, (low, high) = limits[0]
    with np.errstate(invalid="ignore"):
        half = (high - low) / 2
    fields = [
        figures(f"Given {given.title}", found.given, digits=10),
        figures(wanted.title, found.estimate, half, 6),
        *(intervals(name, *ends) for name, ends in limits),
        coded("Note", found.extrapolated.view(np.uint8), ["", "outside the data"]),
    ]
    advice = f"This method does not say how one new Y scatters. To include that, give “{READING_SD.label}”."
    footnote = "" if found.new_ci else advice
    group = "" if fit.group is None else f", group {fit.group}"
    return Table(f"{wanted.name} from {given.name} by {fit.title}{group}", fields, footnote, most_printed=200)
