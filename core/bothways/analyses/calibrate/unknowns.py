"""The samples whose concentrations are wanted: typed, in a column, or in rows with no X."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.analyses.calibrate.reading import Detection, Reader
from bothways.analyses.calibrate.standards import TOLERANCE
from bothways.arrays import Floats, Indices
from bothways.data.dataset import Column
from bothways.data.formula import worked_out
from bothways.errors import BothwaysError
from bothways.fitting.distributions import f_tail
from bothways.inference.prediction import PREDICT_X, PREDICT_X_COLUMN
from bothways.options import Kind, Option, Settings
from bothways.points.data_options import FILTER
from bothways.points.guess import identifier
from bothways.points.observations import Observations

DISCORDANT_P = 0.001
READINGS = Option(
    "readings",
    Kind.INTEGER,
    1,
    "Readings in each",
    "How many readings each unknown's value is the mean of. The limits of detection follow it too.",
    1,
    10_000,
)
SAMPLE: Option[str | None] = Option(
    "sample",
    Kind.COLUMN,
    None,
    "Named by",
    "The column that names the unknowns. Rows with one name are replicates, and are averaged.",
    unset="none",
)
DILUTION = Option(
    "dilution", Kind.NUMBER, 1.0, "Dilution factor", "Multiplies every unknown's result.", 1e-300
)
DILUTION_COLUMN: Option[str | None] = Option(
    "dilution_column",
    Kind.COLUMN,
    None,
    "Dilution column",
    "A further factor for each row. A blank is 1.",
    unset="none",
)
UNKNOWN_OPTIONS = (PREDICT_X, PREDICT_X_COLUMN, SAMPLE, READINGS, DILUTION, DILUTION_COLUMN)


@dataclass(frozen=True)
class Unknown:
    name: str
    readings: int
    y: float
    dilution: float
    x: float
    """With the dilution, as are its limits."""
    ci: tuple[float, float] | None
    remark: str
    discordant: bool
    """Whether it is one of several rows with one name that are too far apart to be averaged."""


def with_sample_column(observations: Observations, settings: Settings) -> Settings:
    """Rows with no X are named by the file's own identifier."""
    named = identifier(observations.dataset)
    if SAMPLE in settings or named is None or not len(rows_without_x(observations)):
        return settings
    return settings.setting(SAMPLE, named.name)


def rows_without_x(observations: Observations) -> Indices:
    """Those that have a reading, and that the user has not left out."""
    dataset, x, condition = observations.dataset, observations.x, observations.settings[FILTER]
    wanted = np.isnan(x.values) & np.isfinite(observations.y.values)
    if x.text is not None:
        # `1O` or `<0.5` is a standard that cannot be read.
        wanted &= ~x.text.str.contains(r"^[\s<>≤≥~.,]*\d").fill_null(False).to_numpy()
    if dataset.excluded is not None:
        wanted &= ~dataset.excluded
    if condition:
        # A condition on X cannot be judged here, and leaves the unknowns in.
        wanted &= worked_out(dataset, condition).values != 0
    return np.flatnonzero(wanted)


def unknowns(
    reader: Reader, observations: Observations, settings: Settings, detection: Detection | None
) -> list[Unknown]:
    typed = np.array(settings[PREDICT_X], float)
    if not reader.fit.line.slope:
        return []
    samples = [(str(number), 1, y, 1.0, False) for number, y in enumerate(typed.tolist(), 1)]
    if (name := settings[PREDICT_X_COLUMN]) is not None:
        column = observations.dataset.column(name)
        rows: Indices = np.flatnonzero(np.isfinite(column.values))
    else:
        column, rows = observations.y, rows_without_x(observations)
    for (name, factor), readings in _by_sample(observations, settings, column, rows).items():
        if len(readings) > 1 and _disagree(reader, np.array(list(readings.values())), settings):
            samples += [(f"{name}, row {number}", 1, y, factor, True) for number, y in readings.items()]
        else:
            samples.append((name, len(readings), sum(readings.values()) / len(readings), factor, False))
    if not samples:
        return []
    names, counts, y, dilution, apart = map(np.array, zip(*samples, strict=True))
    counts, dilution = counts * settings[READINGS], dilution * settings[DILUTION]
    x, (low, high) = reader.fit.line.x_at(y), reader.limits(y, counts)
    remarks = _remarks(reader, x, counts, detection)
    columns = names, counts, y, dilution, x * dilution, low * dilution, high * dilution, remarks, apart
    return [
        Unknown(name, count, y, factor, x, None if np.isnan(low) else (low, high), *rest)
        for name, count, y, factor, x, low, high, *rest in zip(*(c.tolist() for c in columns), strict=True)
    ]


@np.errstate(all="ignore")
def _disagree(reader: Reader, readings: Floats, settings: Settings) -> bool:
    """Whether they scatter both beyond the tolerance, and far more than the standards do at their level."""
    found = reader.fit.line.x_at(readings)
    ratio = float(readings.var(ddof=1) / reader.sd_at(found.mean()) ** 2)
    by_chance = math.isfinite(ratio) and f_tail(ratio, len(readings) - 1, reader.fit.points.df) > DISCORDANT_P
    return not by_chance and bool(100 * found.std(ddof=1) > settings[TOLERANCE] * abs(found.mean()))


def _by_sample(
    observations: Observations, settings: Settings, column: Column, rows: Indices
) -> dict[tuple[str, float], dict[int, float]]:
    """For each name and dilution, the readings by their row numbers."""
    dataset = observations.dataset
    factors = np.ones(len(rows))
    if (name := settings[DILUTION_COLUMN]) is not None:
        factors = _dilutions(dataset.column(name), rows, dataset.row_numbers(rows))
    given = [None] * len(rows)
    if (sample := settings[SAMPLE]) is not None:
        given = dataset.column(sample).texts().gather(rows).to_list()
    readings: dict[tuple[str, float], dict[int, float]] = {}
    for name, number, factor, y in zip(
        given, dataset.row_numbers(rows), factors.tolist(), column.values[rows].tolist(), strict=True
    ):
        readings.setdefault((name or f"Row {number}", factor), {})[int(number)] = y
    return readings


def _dilutions(column: Column, rows: Indices, numbers: Indices) -> Floats:
    factors = np.where(column.texts().gather(rows).is_null().to_numpy(), 1.0, column.values[rows])
    if len(wrong := np.flatnonzero(~(factors > 0))):
        raise BothwaysError(
            f"{column.name} is “{column.cell(rows[wrong[0]])}” in row {numbers[wrong[0]]}. "
            "A dilution factor is a number above 0, such as 10."
        )
    return factors


def _remarks(reader: Reader, x: Floats, counts: Indices, detection: Detection | None) -> np.ndarray:
    """Before dilution, and against the limits for that number of readings."""
    standards = reader.fit.points.x
    said = np.select(
        [x > standards.max(), x < standards.min()], ["above the range", "below the range"], ""
    ).astype(object)
    if detection is None:
        return said
    for count in np.unique(counts):
        if own := reader.detection(detection.alpha, int(count)):
            alike = (counts == count) & (x <= standards.max())
            if own.quantitation_limit is None:
                said[alike] = "too imprecise to quantify"
            else:
                said[alike & (x < own.quantitation_limit)] = "below the quantitation limit"
            said[alike & (x < own.decision_limit)] = "not detected"
    return said
