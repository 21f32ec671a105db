"""The options that choose the rows and the columns of an analysis, and the columns that they name."""

import numpy as np

from bothways.arrays import Floats, Mask
from bothways.data.dataset import Column, Dataset
from bothways.options import Kind, Option, Settings
from bothways.points.declared_errors import (
    ERROR_OPTIONS,
    Variable,
    X,
    Y,
)
from bothways.points.subjects import SUBJECT
from bothways.points.time_scales import TIME_UNIT, as_elapsed, time_scale
from bothways.points.weights import WEIGHTS, weight_column, weight_formula, weights_by

GROUP: Option[str | None] = Option(
    "group", Kind.COLUMN, None, "Group by", "Fit one line for each value of this column.", unset="no groups"
)
THROUGH_ORIGIN = Option("through_origin", Kind.SWITCH, False, "Through the origin", "Fix the intercept at 0.")
ROBUST = Option(
    "robust",
    Kind.SWITCH,
    False,
    "Robust",
    "Discount outliers, and mark and list the points that were discounted.",
)
FILTER = Option(
    "filter",
    Kind.FORMULA,
    "",
    "Row filter",
    "Use only the rows for which this holds, as in `mass > 2 and site = 'A'`.",
)
DATA_OPTIONS = (
    X.column,
    Y.column,
    X.log,
    Y.log,
    TIME_UNIT,
    FILTER,
    THROUGH_ORIGIN,
    SUBJECT,
    WEIGHTS,
    X.limit_column,
    Y.limit_column,
    *ERROR_OPTIONS,
)


def readings_of(dataset: Dataset, settings: Settings, variable: Variable) -> list[Column]:
    names = (settings[variable.column], *settings[variable.replicates])
    columns = list(dict.fromkeys(dataset.column(name) for name in names if name is not None))
    scale = time_scale(columns[0], settings)
    return [as_elapsed(column, scale) for column in columns]


def named_by(dataset: Dataset, settings: Settings, *options: Option[str | None]) -> list[Column]:
    return [dataset.column(name) for option in options if (name := settings[option]) is not None]


def weight_columns(dataset: Dataset, settings: Settings) -> list[Column]:
    return named_by(dataset, settings, WEIGHTS) if weight_column(settings) else []


def weights_of(dataset: Dataset, settings: Settings, rows: Mask | slice) -> Floats:
    """A formula takes x and y in the columns' own units, on log axes too."""
    if formula := weight_formula(settings):
        x, y = (
            np.mean([each.values[rows] for each in readings_of(dataset, settings, v)], axis=0) for v in (X, Y)
        )
        return weights_by(formula, x, y)
    return weight_columns(dataset, settings)[0].values[rows]
