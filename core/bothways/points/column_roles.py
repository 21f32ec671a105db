"""What the columns' names suggest about the errors. It is only ever offered, never assumed."""

import re
from collections import defaultdict
from typing import Any

from bothways.data.dataset import Column, Dataset
from bothways.options import Settings
from bothways.points.declared_errors import CORRELATION_COLUMN, ERROR_FORM, ERROR_OPTIONS, X, Y
from bothways.points.error_columns import ErrorColumns, stated_form

_REPLICATE = re.compile(r"(.+?)(?:[\W_]*(?:rep(?:licate|eat)?|run)?[\W_]*(?<!\d)[1-9]|[\W_]+[a-d])\)?", re.I)


def suggested_errors(dataset: Dataset, x: Column, y: Column, settings: Settings) -> dict[str, Any]:
    """The changes to the settings that would declare them. Empty if some are declared already."""
    if any(option in settings for option in ERROR_OPTIONS):
        return {}
    # Dates are fitted as elapsed times, in a copy of their column.
    x, y = (dataset.column(each.name) if each.name in dataset.names else each for each in (x, y))
    found = error_column_settings(dataset, x, y) or replicate_settings(dataset, x, y)
    return found and found | {X.column.key: x.name, Y.column.key: y.name}


def shared_stem(names: list[str]) -> str:
    """`Old`, of `Old 1` and `Old 2`; or nothing."""
    stems = {found[1] if (found := _REPLICATE.fullmatch(name)) else "" for name in names}
    return stems.pop() if len(stems) == 1 else ""


def replicate_sets(dataset: Dataset) -> list[list[Column]]:
    """Two sets, such as `Old 1, Old 2` and `New 1, New 2`; or none."""
    by_stem: dict[str, list[Column]] = defaultdict(list)
    errors = ErrorColumns(dataset.columns)
    for column in dataset.columns:
        found = _REPLICATE.fullmatch(column.name)
        if found and column.is_numeric and not column.hidden and column not in errors:
            by_stem[found[1].casefold()].append(column)
    sets = [columns for columns in by_stem.values() if len(columns) > 1]
    return sets if len(sets) == 2 and len(sets[0]) == len(sets[1]) else []


def replicate_settings(dataset: Dataset, x: Column, y: Column) -> dict[str, Any]:
    """Empty unless X and Y belong to different sets of replicates."""
    sets = replicate_sets(dataset)
    own = [next((each for each in sets if column in each), None) for column in (x, y)]
    if own[0] is None or own[1] is None or own[0] is own[1]:
        return {}
    return {
        X.replicates.key: [each.name for each in own[0] if each is not x],
        Y.replicates.key: [each.name for each in own[1] if each is not y],
    }


def error_column_settings(dataset: Dataset, x: Column, y: Column) -> dict[str, Any]:
    """Empty unless Y has an error column."""
    if not (x.is_numeric and y.is_numeric):
        return {}
    errors = ErrorColumns(dataset.columns)
    (sx, x_upper), (sy, y_upper) = (
        errors.unequal_errors_of(column, (x, y)) or (errors.error_of(column, (x, y)), None)
        for column in (x, y)
    )
    uppers = {v.upper_sd_column.key: upper.name for v, upper in ((X, x_upper), (Y, y_upper)) if upper}
    if sy is None:
        return {}
    y_form = stated_form(sy, y) or "sd"
    if sx is None:
        return {Y.sd_column.key: sy.name, ERROR_FORM.key: y_form} | uppers
    x_form = stated_form(sx, x) or "sd"
    forms = {ERROR_FORM.key: x_form} if x_form == y_form else {"x_error_form": x_form, "y_error_form": y_form}
    correlation = errors.correlation_of((x, y))
    return {
        X.sd_column.key: sx.name,
        Y.sd_column.key: sy.name,
        **forms,
        **uppers,
        CORRELATION_COLUMN.key: correlation and correlation.name,
    }
