"""Reading a line both ways: y from x, and x from y."""

from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Mask, Value
from bothways.data.dataset import Dataset
from bothways.inference.fit import Fit
from bothways.options import Kind, Option
from bothways.points.declared_errors import X, Y
from bothways.points.points import of_rows
from bothways.progress import Progress, unwatched

PREDICT_Y: Option[tuple[float, ...]] = Option(
    "predict_y", Kind.NUMBER, (), "Y from X =", "Values of X at which to predict Y.", many=True, unset="none"
)
PREDICT_X: Option[tuple[float, ...]] = Option(
    "predict_x", Kind.NUMBER, (), "X from Y =", "Readings of Y for which to find X.", many=True, unset="none"
)
PREDICT_Y_COLUMN: Option[str | None] = Option(
    "predict_y_column",
    Kind.COLUMN,
    None,
    "Y from column",
    "A column of X values at which to predict Y.",
    unset="none",
)
PREDICT_X_COLUMN: Option[str | None] = Option(
    "predict_x_column",
    Kind.COLUMN,
    None,
    "X from column",
    "A column of Y readings for which to find X.",
    unset="none",
)
READING_SD: Option[float | None] = Option(
    "reading_sd",
    Kind.NUMBER,
    None,
    "SD of a new Y",
    "How much one new Y scatters about the line, on the fitted scale. By default, what the method estimates.",
    low=0,
)
PREDICTION_OPTIONS = (PREDICT_Y, PREDICT_X, PREDICT_Y_COLUMN, PREDICT_X_COLUMN, READING_SD)


@dataclass(frozen=True, eq=False)
class Prediction:
    """In the columns' own units, whether or not the axes are logarithmic. NaN where there is no answer."""

    wanted: str
    """`y` or `x`."""
    given: Floats
    estimate: Floats
    line_ci: tuple[Floats, Floats]
    """From the uncertainty of the line alone."""
    new_ci: tuple[Floats, Floats] | None
    """With the scatter of one new Y as well, where that is known."""
    extrapolated: Mask


@np.errstate(all="ignore")
def predict(fit: Fit, wanted: str, given: Floats, progress: Progress = unwatched) -> Prediction:
    settings, band = fit.problem.settings, fit.band(progress)
    source, target = (X, Y) if wanted == "y" else (Y, X)
    at = np.log10(given) if settings[source.log] else given
    usable = np.isfinite(at)
    estimate = fit.line.y_at(at) if wanted == "y" else fit.line.x_at(at)
    estimate = np.where(np.isfinite(estimate), estimate, np.nan)

    def restore(values: Floats) -> Floats:
        return 10**values if settings[target.log] else values

    def limits(scatter: Value) -> tuple[Floats, Floats]:
        ends = np.full((2, len(at)), np.nan)
        if band is not None and usable.any():
            limits_at = band.limits_at if wanted == "y" else band.x_limits_at
            ends[:, usable] = limits_at(at[usable], of_rows(scatter, usable))
        return restore(ends[0]), restore(ends[1])

    x, y = (at, estimate) if wanted == "y" else (estimate, at)
    scatter = _reading_sd(fit, y)
    outside = (x < fit.points.x.min()) | (x > fit.points.x.max())
    return Prediction(
        wanted, given, restore(estimate), limits(0.0), None if scatter is None else limits(scatter), outside
    )


def _reading_sd(fit: Fit, y: Floats) -> Value | None:
    if (given := fit.problem.settings[READING_SD]) is not None:
        return given
    of_method = fit.definition.reading_sd
    return of_method(fit.problem, fit.line, y) if of_method and fit.uncertainty else fit.point_scatter


def predictions(fit: Fit, dataset: Dataset, progress: Progress = unwatched) -> list[Prediction]:
    """Those that the fit's settings ask for."""
    settings, found = fit.problem.settings, []
    for wanted, typed, column in (("y", PREDICT_Y, PREDICT_Y_COLUMN), ("x", PREDICT_X, PREDICT_X_COLUMN)):
        name = settings[column]
        given = np.concatenate([settings[typed], [] if name is None else dataset[name]])
        if len(given) and not fit.error:
            found.append(predict(fit, wanted, given, progress))
    return found
