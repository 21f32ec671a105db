"""Noisy data about a known line."""

import math

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.data.dataset import Column, Dataset
from bothways.data.origin import Generated
from bothways.errors import BothwaysError
from bothways.options import SEED, Kind, Option, Settings
from bothways.points.measured import Error, Known
from bothways.points.points import Points
from bothways.points.population import OUTLIER_SIZE, Population
from bothways.wording import number_text

MAX_POINTS = 20_000_000


def _number(
    key: str, default: float, label: str, help: str, low: float = -1e100, high: float = 1e100
) -> Option[float]:
    return Option(key, Kind.NUMBER, default, label, help, low, high)


N_MIN = Option(
    "n_min", Kind.INTEGER, 0, "First n", "There is one point for each whole n from here.", -1e15, 1e15
)
N_MAX = Option(
    "n_max", Kind.INTEGER, 100, "Last n", "There is one point for each whole n up to here.", -1e15, 1e15
)
X_SLOPE = _number("x_slope", 1.0, "X slope", "The exact x is this times n.")
Y_SLOPE = _number("y_slope", 2.0, "Y slope", "The exact y is this times n, plus the intercept.")
X_NOISE = _number("x_noise", 5.0, "X noise", "The SD of the noise added to x.", 0)
Y_NOISE = _number("y_noise", 5.0, "Y noise", "The SD of the noise added to y.", 0)
DISTRIBUTION = Option(
    "distribution",
    Kind.CHOICE,
    "gaussian",
    "Distribution",
    "The shape of the noise. Both have the same SD.",
    choices={"gaussian": "Gaussian", "uniform": "Uniform"},
)
INTERCEPT = _number("intercept", 0.0, "Intercept", "Added to every exact y.")
X_RELATIVE_NOISE = _number(
    "x_relative_noise", 0.0, "X relative noise", "More noise, as a fraction of x.", 0, 10
)
Y_RELATIVE_NOISE = _number(
    "y_relative_noise", 0.0, "Y relative noise", "More noise, as a fraction of y.", 0, 10
)
SCATTER = _number("scatter", 0.0, "Real scatter", "The SD of real departures from the line, in y.", 0)
OUTLIERS = _number(
    "outliers",
    0.0,
    "Share of outliers",
    f"The chance, from 0 to 1, that a point has {OUTLIER_SIZE} times the usual noise added to y.",
    0,
    1,
)
X_DETECTION_LIMIT, Y_DETECTION_LIMIT = (
    Option[float | None](
        f"{letter}_detection_limit",
        Kind.NUMBER,
        None,
        f"{letter.upper()} detection limit",
        f"A noisy {letter} below this is given only as a limit, as in <0.5.",
        -1e100,
        1e100,
        unset="none",
    )
    for letter in "xy"
)
GENERATOR_OPTIONS = (
    N_MIN,
    N_MAX,
    X_SLOPE,
    Y_SLOPE,
    X_NOISE,
    Y_NOISE,
    DISTRIBUTION,
    INTERCEPT,
    X_RELATIVE_NOISE,
    Y_RELATIVE_NOISE,
    SCATTER,
    OUTLIERS,
    X_DETECTION_LIMIT,
    Y_DETECTION_LIMIT,
)


def _column(name: str, values: Floats, sides: Indices | None) -> Column:
    """With its upper limits, which are all the same, written as in a file."""
    if sides is None or not sides.any():
        return Column(name, values)
    import polars as pl

    written = pl.Series([None, f"<{number_text(values[sides.argmin()])}"], dtype=pl.String).gather(-sides)
    return Column(name, np.where(sides < 0, np.nan, values), text=written)


def _steps(settings: Settings) -> Floats:
    count = settings[N_MAX] - settings[N_MIN] + 1
    if not 1 <= count <= MAX_POINTS:
        raise BothwaysError(f"n_min to n_max must give from 1 to {MAX_POINTS:,} points, not {count:,}.")
    return np.arange(settings[N_MIN], settings[N_MAX] + 1, dtype=float)


def true_slope(settings: Settings) -> float:
    if settings[X_SLOPE] == 0:
        return math.inf if settings[Y_SLOPE] else math.nan
    return settings[Y_SLOPE] / settings[X_SLOPE]


def population(settings: Settings) -> Population:
    def error(values: Floats, noise: float, relative: float) -> Error:
        if relative == 0:
            return Error(noise, noise, None if noise else 0.0)
        return Error(np.hypot(noise, relative * values), None, relative, proportional=noise == 0)

    n = _steps(settings)
    x, y = settings[X_SLOPE] * n + 0.0, settings[Y_SLOPE] * n + settings[INTERCEPT]
    x_error = error(x, settings[X_NOISE], settings[X_RELATIVE_NOISE])
    y_error = error(y, settings[Y_NOISE], settings[Y_RELATIVE_NOISE])
    known = Known.BOTH if None in (x_error.cv, y_error.cv) else Known.BOTH | Known.CVS
    exact = Points(x, y, x_error, y_error, known=known)
    x_range, y_range = (
        None if (limit := settings[option]) is None else (limit, math.inf)
        for option in (X_DETECTION_LIMIT, Y_DETECTION_LIMIT)
    )
    noise = settings[SCATTER], settings[DISTRIBUTION], settings[OUTLIERS]
    return Population(exact, true_slope(settings), 0.0, *noise, x_range=x_range, y_range=y_range)


def generate(settings: Settings, name: str = "Noisy") -> Dataset:
    """The columns n, exact x and y, and noisy xn and yn."""
    truth = population(settings)
    noisy = truth.draw(np.random.default_rng(settings[SEED]), 1).sample(0)
    columns = {"n": _steps(settings), "x": truth.exact.x, "y": truth.exact.y}
    measured = _column("xn", noisy.x, noisy.x_limits), _column("yn", noisy.y, noisy.y_limits)
    dataset = Dataset(name, (*(Column(*item) for item in columns.items()), *measured))
    return dataset.with_origin(Generated(settings.only((*GENERATOR_OPTIONS, SEED))))
