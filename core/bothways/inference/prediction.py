"""Reading a line both ways: y from x, and x from y."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Mask, Value
from bothways.data.dataset import Dataset
from bothways.fitting.uncertainty import Limits, Uncertainty
from bothways.inference.fit import Fit
from bothways.options import Kind, Option
from bothways.points.declared_errors import X, Y
from bothways.points.time_scales import as_elapsed, time_scale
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
MAX_STEPS = 500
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

    def limits(with_scatter: bool) -> tuple[Floats, Floats]:
        ends = np.full((2, len(at)), np.nan)
        if band is not None and usable.any():
            given = at[usable]
            if wanted == "y":
                ends[:, usable] = band.limits_at(
                    given, _reading_sd(fit, given, True) if with_scatter else 0.0
                )
            else:
                ends[:, usable] = (
                    new_x_limits(band, given, lambda x: _reading_sd(fit, x, False))
                    if with_scatter
                    else band.x_limits_at(given)
                )
        return restore(ends[0]), restore(ends[1])

    x = at if wanted == "y" else estimate
    outside = (x < fit.points.x.min()) | (x > fit.points.x.max())
    has_scatter = not np.isnan(_reading_sd(fit, fit.line.x, wanted == "y"))
    return Prediction(
        wanted, given, restore(estimate), limits(False), limits(True) if has_scatter else None, outside
    )


def _reading_sd(fit: Fit, x: Value, x_is_measured: bool) -> Value:
    """NaN if it is not known."""
    given = fit.problem.settings[READING_SD]
    sd = fit.new_point_sd(x, x_is_measured) if given is None else given
    return np.nan if sd is None else sd


def new_x_limits(band: Uncertainty, y: Floats, scatter_at: Callable[[Value], Value]) -> Limits:
    """Each limit has the scatter of a reading at that limit, which is found by iteration."""
    estimate = band.line.x_at(y)
    ends = []
    for side in (0, 1):
        scatter = scatter_at(estimate)
        for _ in range(MAX_STEPS):
            end, last = band.x_limits_at(y, scatter)[side], scatter
            scatter = scatter_at(np.where(np.isfinite(end), end, estimate))
            moving = np.isfinite(end) & (np.abs(np.subtract(scatter, last)) > 1e-10 * np.abs(last))
            if not moving.any():
                break
        ends.append(np.where(moving | np.isinf(scatter), (-np.inf, np.inf)[side], end))
    return ends[0], ends[1]


def predictions(fit: Fit, dataset: Dataset, progress: Progress = unwatched) -> list[Prediction]:
    """Those that the fit's settings ask for."""
    settings, found = fit.problem.settings, []
    for wanted, source, typed, option in (
        ("y", X, PREDICT_Y, PREDICT_Y_COLUMN),
        ("x", Y, PREDICT_X, PREDICT_X_COLUMN),
    ):
        given = np.array(settings[typed], float)
        if (name := settings[option]) is not None:
            column = dataset.column(name)
            scale = (
                time_scale(dataset.column(settings[source.column] or name), settings)
                if column.is_time
                else None
            )
            given = np.concatenate([given, as_elapsed(column, scale).values])
        if len(given) and not fit.error:
            found.append(predict(fit, wanted, given, progress))
    return found
