"""What might be true, given a user's data and the errors that they declared."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bothways.analyses.simulate.imperfections import Imperfections
from bothways.errors import BothwaysError, NoAnswerError
from bothways.fitting.distributions import chi2_tail
from bothways.fitting.findings import GoodnessOfFit
from bothways.fitting.line import Line
from bothways.fitting.principal_axis import principal_slope
from bothways.fitting.roots import root_between
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import INTERVAL
from bothways.methods.intrinsic_scatter import SCATTER_IN
from bothways.methods.registry import FOR_POINT_ERRORS
from bothways.options import Kind, Option, Settings
from bothways.points.estimated.likelihood import most_likely
from bothways.points.measured import Error, Known
from bothways.points.moments import Moments
from bothways.points.points import Points
from bothways.points.population import Population

MAX_POINTS = 10_000
"""Unless the user asks for more. A method's bias barely changes beyond this size; only chance shrinks."""

UNKNOWN_PLACES = ("y", "x", "shared")
"""Those that are simulated if the user does not know where the real scatter lies."""
_FROM_DATA = "from the data"
SAMPLE_SIZE: Option[int | None] = Option(
    "sample_size",
    Kind.INTEGER,
    None,
    "Points",
    "The size of each simulated data set.",
    3,
    20_000_000,
    unset=_FROM_DATA,
)
TRUE_SLOPE: Option[float | None] = Option(
    "true_slope",
    Kind.NUMBER,
    None,
    "True slope",
    "The slope of the assumed line.",
    -1e100,
    1e100,
    unset=_FROM_DATA,
)
TRUE_X_SD: Option[float | None] = Option(
    "true_x_sd",
    Kind.NUMBER,
    None,
    "SD of true X",
    "The spread of X without its error.",
    1e-100,
    1e100,
    unset=_FROM_DATA,
)
TRUE_SCATTER: Option[float | None] = Option(
    "true_scatter",
    Kind.NUMBER,
    None,
    "Real scatter",
    "Its SD, as a vertical distance from the line.",
    0,
    1e100,
    unset=_FROM_DATA,
)
TRUTH_OPTIONS = (SCATTER_IN, SAMPLE_SIZE, TRUE_SLOPE, TRUE_X_SD, TRUE_SCATTER)


@dataclass(frozen=True)
class Spread:
    """A population's variances and covariance, as measured: errors and scatter included."""

    xx: float
    yy: float
    xy: float

    @classmethod
    def of(cls, population: Population) -> "Spread":
        exact = population.exact
        m, n = exact.moments, len(exact)
        sx, sy = exact.x_error.sd, exact.y_error.sd
        return cls(
            m.sx**2 / n + np.mean(sx**2) + population.x_scatter**2,
            m.sy**2 / n + np.mean(sy**2) + population.y_scatter**2,
            m.r * m.sx * m.sy / n + np.mean(exact.correlation * sx * sy),
        )


@np.errstate(all="ignore")
def errors_too_large(points: Points) -> bool:
    """Whether the points lie significantly closer to a line than their errors allow."""
    if Known.BOTH not in points.known or points.df < 1:
        return False
    b = points.moments.r * points.moments.ratio
    unit = points.units[1]
    p, q = b * points.x_error.sd / unit, points.y_error.sd / unit
    variances = (p * p - 2 * points.correlation * p * q + q * q) * np.ones(len(points))
    if not variances.any():
        return False
    # Uneven errors leave fewer effective degrees of freedom (Satterthwaite).
    df = points.df * variances.mean() ** 2 / np.mean(variances**2)
    ratio = (points.moments.residual_root(b) / unit) ** 2 / points.df / variances.mean()
    return bool(1 - chi2_tail(ratio * df, df) < 0.005)


@np.errstate(all="ignore")
def populations_like(data: Imperfections, settings: Settings) -> dict[str, Population]:
    """One population for each place where real scatter may lie; or a single one, if there is none."""
    if data.points.why_no_moments:
        raise BothwaysError(data.points.why_no_moments)
    points = data.clean
    if len(points) < 4 or points.moments.r == 0:
        raise BothwaysError("A simulation from data needs at least four points, with X and Y correlated.")
    points = replace(points, subjects=None, times=None)
    m, df = points.moments, points.df + 1
    if not all(1e-100 < size < 1e100 for size in (*points.units, m.ratio)):
        raise BothwaysError("These values are too large or small to simulate. Change the units.")
    ex, ey = points.x_error.sd / points.units[0], points.y_error.sd / points.units[1]
    total = len(points) / df
    xx, yy = total - np.mean(ex**2), total - np.mean(ey**2)
    xy = m.r * total - np.mean(points.correlation * ex * ey)
    likeliest = _by_likelihood(data.points) if max(np.mean(ex**2), np.mean(ey**2)) > 0.25 else None
    if likeliest is not None:
        sx, sy = np.divide((likeliest.sx, likeliest.sy), points.units) / math.sqrt(likeliest.n)
        xx, yy, xy, m = sx * sx, sy * sy, likeliest.r * sx * sy, replace(m, x=likeliest.x, y=likeliest.y)
    if min(xx, yy) <= 0 or xy == 0:
        raise BothwaysError(
            "The declared errors are as large as the whole spread of the points, so no line is left to "
            "assume." + (" A CV of 7% is written 7% or 0.07." if Known.CVS in points.known else "")
        )
    if likeliest is None and (weighed := _scatter_by_weights(points)) is not None:
        yy = xy * xy / xx + (weighed / points.units[1]) ** 2
    slopes = {"y": xy / xx, "x": yy / xy, "shared": math.copysign(math.sqrt(yy / xx), xy)}
    corrected = replace(m, sx=m.sx * xx**0.5, sy=m.sy * yy**0.5, r=xy / (xx * yy) ** 0.5)
    slopes["perpendicular"] = float(principal_slope(corrected, 1.0, 1.0) / m.ratio)
    if xx * yy <= xy * xy * (1 + 1e-12):
        # The errors explain everything, as they do by chance in over half of all samples with no scatter.
        slopes, xy = dict.fromkeys(slopes, slopes["shared"]), math.copysign(math.sqrt(xx * yy), xy)
    pattern, found = _resized(points, settings[SAMPLE_SIZE] or min(len(data.points), MAX_POINTS)), {}
    for place in UNKNOWN_PLACES if settings[SCATTER_IN] == "unknown" else [settings[SCATTER_IN]]:
        b, (ux, uy) = slopes[place], points.units
        scatter = math.sqrt(max(yy - 2 * b * xy + b * b * xx, 0.0)) * uy
        line, x_sd = Line(m.x, m.y, b * uy / ux), math.sqrt(xy / b) * ux
        scatter = scatter if scatter > 1e-7 * uy else 0.0
        found[place] = data.added_to(_population(pattern, settings, place, line, x_sd, scatter))
    first = next(iter(found.values()))
    return found if first.x_scatter or first.y_scatter else {"none": first}


def _by_likelihood(points: Points) -> Moments | None:
    """The true points' moments, if a few errors are so large that subtracting their mean says nothing."""
    errors = points.x_error, points.y_error
    if Known.BOTH not in points.known or all(each.rms <= 2 * np.median(each.sd) for each in errors):
        return None
    try:
        return most_likely(points, errors=True).moments()
    except NoAnswerError:
        return None


def errors_too_small(points: Points) -> bool:
    """Whether the points scatter significantly more than their errors explain."""
    found = _york_goodness(_thinned(points)) if Known.BOTH in points.known else None
    return found is not None and found.p_value < 0.005


def _thinned(points: Points) -> Points:
    return _resized(points, min(len(points), MAX_POINTS))


def _york_goodness(points: Points) -> GoodnessOfFit | None:
    return fit_line(FOR_POINT_ERRORS, points, Settings().setting(INTERVAL, "none")).goodness_of_fit


def _scatter_by_weights(points: Points) -> float | None:
    """For uneven errors, the scatter in Y that brings York's MSWD down to 1, as Paule and Mandel estimate it.

    What the plain sums leave over is then mostly the chance errors of the least precise points.
    """
    if Known.BOTH not in points.known or not points.has_uneven_errors:
        return None
    some, unit = _thinned(points), points.units[1]

    def excess(scatter: float) -> float:
        sd = np.hypot(some.y_error.sd, scatter)
        rho = np.nan_to_num(some.correlation * some.y_error.sd / sd)
        widened = replace(some, y_error=Error(sd), correlation=rho)
        found = _york_goodness(widened)
        if found is None or not math.isfinite(found.mswd):
            raise NoAnswerError("There is no MSWD.")
        return float(found.mswd - 1)

    try:
        return 0.0 if excess(0.0) <= 0 else root_between(excess, 0.0, 3 * unit, 1e-9 * unit)
    except NoAnswerError:
        return None


def _resized(points: Points, size: int) -> Points:
    """So many of the points, at even steps through the order of x."""
    if size == len(points):
        return points
    order = np.argsort(points.x)
    rows = order[((np.arange(size) + 0.5) * len(order) / size).astype(int)]
    if points.x[rows[0]] == points.x[rows[-1]]:
        rows[[0, -1]] = order[[0, -1]]
    return points.take(rows)


def _population(
    points: Points, settings: Settings, place: str, line: Line, x_sd: float, scatter: float
) -> Population:
    """These points' pattern of x and their errors, laid on the line, with the user's edits."""

    def edited(option: Option[float | None], value: float) -> float:
        given = settings[option]
        return value if given is None else given

    slope, x_sd = edited(TRUE_SLOPE, line.slope), edited(TRUE_X_SD, x_sd)
    scatter = edited(TRUE_SCATTER, scatter)
    own = points.moments
    offsets = (points.x - own.x) * (x_sd / own.sx * math.sqrt(points.df + 1))
    shares_in_x = {"y": 0.0, "x": 1.0, "shared": 0.5, "perpendicular": math.sin(math.atan(slope)) ** 2}
    in_x = shares_in_x[place] if slope else 0.0
    x, y = line.x + offsets, line.y + slope * offsets
    exact = replace(points, x=x, y=y, x_error=points.x_error.at(x), y_error=points.y_error.at(y))
    return Population(
        exact, slope, scatter * math.sqrt(in_x) / abs(slope or 1), scatter * math.sqrt(1 - in_x)
    )


def with_error_shared(population: Population, yfe: float) -> Population:
    """The same line and correlation, with all that strays from the line as error, shared as `yfe` says."""
    spread, exact = Spread.of(population), population.exact
    sx, sy = exact.moments.sx / math.sqrt(len(exact)), exact.moments.sy / math.sqrt(len(exact))
    lost = 1 - (sx**2 / spread.xx) * (sy**2 / spread.yy)
    # With shares (1 − yfe)k and yfe·k of each SD as error, r² = (1 − (1 − yfe)²k²)(1 − yfe²k²).
    a, b = (1 - yfe) ** 2, yfe**2
    k2 = 2 * max(lost, 0.0) / (a + b + math.sqrt((a + b) ** 2 - 4 * a * b * lost))
    ex, ey = sx * math.sqrt(a * k2 / (1 - a * k2)), sy * math.sqrt(b * k2 / (1 - b * k2))
    points = Points(
        exact.x, exact.y, Error(ex, ex), Error(ey, ey), known=Known.BOTH, through_origin=exact.through_origin
    )
    return Population(points, population.slope, distribution=population.distribution)
