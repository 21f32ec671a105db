"""The marks that show the points themselves."""

import math
from dataclasses import replace

import numpy as np

from bothways.arrays import Floats
from bothways.data.column_roles import shared_stem
from bothways.data.dataset import Column
from bothways.data.declared_errors import Variable, X, Y
from bothways.data.generator import INTERCEPT, true_slope
from bothways.data.observations import GROUP, Observations
from bothways.data.points import Known, Points
from bothways.methods.line import Line
from bothways.options import Settings
from bothways.output import palette
from bothways.output.figure import INK, Axis, Curve, Dots, Mark, Rule, segments
from bothways.output.pages.left_out import exclusion_label
from bothways.project.appearance import ERROR_BARS, TRUE_LINE

MOST_MARKED = 2000
"""Error bars and segments are drawn on at most this many points, evenly spread."""

ELLIPSE_95 = math.sqrt(-2 * math.log(0.05))


def as_fitted(seen: Observations) -> list[Column]:
    """X and Y, named as means where they are."""

    def named(variable: Variable, column: Column) -> Column:
        names = seen.reading_names(variable)
        mean_of = f"Mean {stem}" if (stem := shared_stem(names)) else f"Mean of {', '.join(names)}"
        return replace(column, name=mean_of) if len(names) > 1 else column

    return [named(X, seen.x), named(Y, seen.y)]


def data_axes(seen: Observations) -> tuple[Axis, Axis]:
    x, y = as_fitted(seen)
    return Axis(x.title, seen.settings[X.log]), Axis(y.title, seen.settings[Y.log])


def thinned(count: int) -> slice:
    return slice(None, None, -(-max(count, 1) // MOST_MARKED))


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
        return [
            Curve(
                (x[:, None] + across).ravel(),
                (y[:, None] + up).ravel(),
                palette.HAIRLINE,
                f"95% error ellipses{of_some}",
            )
        ]
    bars: tuple[Floats, Floats] = segments(
        *map(np.concatenate, ((x - sx, x), (y, y - sy), (x + sx, x), (y, y + sy)))
    )
    return [Curve(*bars, palette.HAIRLINE, f"Errors, ±1σ{of_some}")]


def excluded_marks(seen: Observations, group: str | None = None) -> list[Dots]:
    """Those of one group, or all."""
    if seen.dataset.excluded is None:
        return []
    rows, points = seen.excluded()
    if group is not None:
        own = seen.dataset.column(str(seen.settings[GROUP])).texts().gather(rows).eq_missing(group).to_numpy()
        rows, points = rows[own], points.take(own)
    return [Dots(points.x, points.y, INK, rows, exclusion_label(seen.dataset), hollow=True)]


def true_line(seen: Observations, display: Settings) -> list[Mark]:
    generator, settings = seen.dataset.generator, seen.settings
    as_generated = (
        seen.x.name in ("x", "xn") and seen.y.name in ("y", "yn") and not (settings[X.log] or settings[Y.log])
    )
    if generator is None or not as_generated or not display[TRUE_LINE] or math.isnan(true_slope(generator)):
        return []
    return [Rule(Line(0.0, generator[INTERCEPT], true_slope(generator)), palette.TRUTH, "True line")]


def point_marks(seen: Observations, display: Settings) -> list[Mark]:
    dots = Dots(seen.points.x, seen.points.y, rows=seen.rows)
    return [*error_marks(seen.points, display), dots, *excluded_marks(seen), *true_line(seen, display)]
