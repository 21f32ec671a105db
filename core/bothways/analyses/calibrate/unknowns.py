"""The samples whose concentrations are wanted: typed, in a column, or in rows with no X."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bothways.analyses.calibrate.reading import Detection, Reader
from bothways.arrays import Floats, Indices
from bothways.data.dataset import Column
from bothways.data.formula import column_values
from bothways.errors import BothwaysError
from bothways.inference.prediction import PREDICT_X, PREDICT_X_COLUMN
from bothways.options import Kind, Option, Settings
from bothways.points.guess import identifier
from bothways.points.observations import FILTER, Observations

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
    if dataset.excluded is not None:
        wanted &= ~dataset.excluded
    if condition:
        # A condition on X cannot be judged here, and leaves the unknowns in.
        wanted &= column_values(dataset, condition) != 0
    return np.flatnonzero(wanted)


def unknowns(
    reader: Reader, observations: Observations, settings: Settings, detection: Detection | None
) -> list[Unknown]:
    typed = np.array(settings[PREDICT_X], float)
    samples = [(str(number), 1, y, 1.0) for number, y in enumerate(typed.tolist(), 1)]
    if (name := settings[PREDICT_X_COLUMN]) is not None:
        column = observations.dataset.column(name)
        samples += _averaged(observations, settings, column, np.flatnonzero(np.isfinite(column.values)))
    else:
        samples += _averaged(observations, settings, observations.y, rows_without_x(observations))
    if not samples or not reader.fit.line.slope:
        return []
    names, counts, y, dilution = map(np.array, zip(*samples, strict=True))
    counts, dilution = counts * settings[READINGS], dilution * settings[DILUTION]
    x, (low, high) = reader.fit.line.x_at(y), reader.limits(y, counts)
    remarks = _remarks(reader, x, counts, detection)
    columns = names, counts, y, dilution, x * dilution, low * dilution, high * dilution, remarks
    return [
        Unknown(name, count, y, factor, x, None if np.isnan(low) else (low, high), remark)
        for name, count, y, factor, x, low, high, remark in zip(*(c.tolist() for c in columns), strict=True)
    ]


def _averaged(
    observations: Observations, settings: Settings, column: Column, rows: Indices
) -> list[tuple[str, int, float, float]]:
    """Each sample's name, count of rows, mean reading and dilution. Other dilutions are other samples."""
    dataset = observations.dataset
    factors = np.ones(len(rows))
    if (name := settings[DILUTION_COLUMN]) is not None:
        factors = _dilutions(dataset.column(name), rows, dataset.row_numbers(rows))
    given = (
        [None] * len(rows)
        if settings[SAMPLE] is None
        else dataset.column(str(settings[SAMPLE])).texts().gather(rows)
    )
    readings: dict[tuple[str, float], list[float]] = {}
    for name, number, factor, y in zip(
        given, dataset.row_numbers(rows), factors.tolist(), column.values[rows].tolist(), strict=True
    ):
        readings.setdefault((name or f"Row {number}", factor), []).append(y)
    return [(name, len(each), sum(each) / len(each), factor) for (name, factor), each in readings.items()]


def _dilutions(column: Column, rows: Indices, numbers: Indices) -> Floats:
    factors = np.where(column.texts().gather(rows).is_null().to_numpy(), 1.0, column.values[rows])
    if len(wrong := np.flatnonzero(~(factors > 0))):
        raise BothwaysError(
            f"{column.name} is “{column.cell(rows[wrong[0]])}” in row {numbers[wrong[0]]}. "
            "A dilution factor is a number above 0, such as 10."
        )
    return factors


def _remarks(reader: Reader, x: Floats, counts: Indices, detection: Detection | None) -> Any:
    """Before dilution, and against the limits for that number of readings."""
    standards = reader.fit.points.x
    said = np.select(
        [x > standards.max(), x < standards.min()], ["above the range", "below the range"], ""
    ).astype(object)
    for count in np.unique(counts) if detection else ():
        assert detection is not None
        if own := reader.detection(detection.alpha, int(count)):
            alike = (counts == count) & (x <= standards.max())
            said[alike & (x < (own.quantitation_limit or -np.inf))] = "below the quantitation limit"
            said[alike & (x < own.decision_limit)] = "not detected"
    return said
