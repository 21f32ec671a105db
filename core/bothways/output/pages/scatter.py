"""The marks that show the points themselves."""

import math
from dataclasses import replace

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import Column
from bothways.data.times import TimeScale
from bothways.data.written_limits import ABOVE, BELOW
from bothways.fitting.line import Line
from bothways.options import Settings
from bothways.output.figures import palette
from bothways.output.figures.figure import ELLIPSES, INK, Axis, Curve, Dots, Mark, Pen, Rule, error_bars
from bothways.output.pages.left_out import exclusion_label
from bothways.points.column_roles import shared_stem
from bothways.points.data_options import GROUP
from bothways.points.declared_errors import Variable, X, Y
from bothways.points.generator import INTERCEPT, true_slope
from bothways.points.measured import Known
from bothways.points.observations import Observations
from bothways.points.points import Points
from bothways.project.appearance import ERROR_BARS, TRUE_LINE

MAX_MARKED = 2000
"""Error bars and segments are drawn on at most this many points, evenly spread."""

ARROWS = {
    (1, BELOW): ("down", "Upper limits"),
    (1, ABOVE): ("up", "Lower limits"),
    (0, BELOW): ("left", "Upper limits in X"),
    (0, ABOVE): ("right", "Lower limits in X"),
}
ELLIPSE_95 = math.sqrt(-2 * math.log(0.05))


def as_fitted(observations: Observations) -> list[Column]:
    """X and Y, named as means where they are."""

    def named(variable: Variable, column: Column) -> Column:
        names = observations.reading_names(variable)
        mean_of = f"Mean {stem}" if (stem := shared_stem(names)) else f"Mean of {', '.join(names)}"
        return replace(column, name=mean_of) if len(names) > 1 else column

    return [named(X, observations.x), named(Y, observations.y)]


def data_axes(observations: Observations) -> tuple[Axis, Axis]:
    x, y = as_fitted(observations)
    return (
        _axis(x, observations.settings[X.log], observations.x_time),
        _axis(y, observations.settings[Y.log], observations.y_time),
    )


def _axis(column: Column, log: bool, time: TimeScale | None) -> Axis:
    return Axis(column.name, time=time) if time and not log else Axis(column.title, log)


def thinned(count: int) -> slice:
    return slice(None, None, math.ceil(max(count, 1) / MAX_MARKED))


def error_marks(points: Points, display: Settings) -> list[Mark]:
    if points.known is Known.NOTHING or not display[ERROR_BARS]:
        return []
    some = points.take(thinned(len(points)))
    x, y, sx, sy, rho = np.broadcast_arrays(
        some.x, some.y, some.x_error.sd, some.y_error.sd, some.correlation
    )
    of_some = f", on {len(some):,} of the points" if len(some) < len(points) else ""
    if np.any(rho):
        angles = np.append(np.linspace(0, 2 * np.pi, 49), np.nan)
        across = ELLIPSE_95 * sx[:, None] * np.cos(angles)
        up = ELLIPSE_95 * sy[:, None] * np.cos(angles - np.arccos(rho)[:, None])
        pen = Pen(palette.POINTS, (), 0.6, 1 if len(x) < 40 else 0.4)
        label = f"95% error ellipses{of_some}"
        return [Curve((x[:, None] + across).ravel(), (y[:, None] + up).ravel(), pen, label, key=ELLIPSES)]
    # On one side, a limit has an arrow in place of its bar.
    left, right, below, above = [
        np.where(sides == side, 0.0, each)
        for error, sides in zip((some.x_error, some.y_error), some.sides, strict=True)
        for side, each in zip((BELOW, ABOVE), error.unequal or (error.sd, error.sd), strict=True)
    ]
    return [error_bars(x, y, left, right, below, above, f"Errors, ±1σ{of_some}")]


def with_arrows(dots: Dots, points: Points, members: Indices | slice = slice(None)) -> list[Mark]:
    """The limits among these dots become arrows, which point to where the value lies."""
    if not points.limit_count:
        return [dots]
    marks: list[Mark] = [dots.take(np.flatnonzero(points.measured[members]))]
    for (axis, side), (shape, label) in ARROWS.items():
        if len(which := np.flatnonzero(points.sides[axis][members] == side)):
            marks.append(replace(dots.take(which), shape=shape, label=label, key=label, size=1.0))
    return marks


def errors_show(points: Points) -> bool:
    """Whether most errors are large enough to be seen at the scale of the data."""
    some = points.take(thinned(len(points)))
    return any(
        np.median(error.sd) > 0.004 * np.ptp(values)
        for values, error in ((some.x, some.x_error), (some.y, some.y_error))
    )


def excluded_marks(observations: Observations, group: str | None = None) -> list[Dots]:
    """Those of one group, or all."""
    if observations.dataset.excluded is None:
        return []
    rows, points = observations.excluded()
    if group is not None:
        groups = observations.dataset.column(str(observations.settings[GROUP])).texts()
        own = groups.gather(rows).eq_missing(group).to_numpy()
        rows, points = rows[own], points.take(own)
    label = exclusion_label(observations.dataset)
    return [Dots(points.x, points.y, INK, rows, label, hollow=True, key="excluded", sets_range=False)]


def true_line(observations: Observations, display: Settings) -> list[Rule]:
    generator, settings = observations.dataset.generator, observations.settings
    as_generated = (
        observations.x.name in ("x", "xn")
        and observations.y.name in ("y", "yn")
        and not (settings[X.log] or settings[Y.log])
    )
    if generator is None or not as_generated or not display[TRUE_LINE] or math.isnan(true_slope(generator)):
        return []
    return [Rule(Line(0.0, generator[INTERCEPT], true_slope(generator)), palette.TRUTH, "True line")]


def point_marks(observations: Observations, display: Settings) -> list[Mark]:
    dots = Dots(observations.points.x, observations.points.y, rows=observations.rows)
    return [
        *error_marks(observations.points, display),
        *with_arrows(dots, observations.points),
        *excluded_marks(observations),
        *true_line(observations, display),
    ]
