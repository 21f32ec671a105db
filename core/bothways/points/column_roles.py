"""What the columns' names suggest about the errors. It is only ever offered, never assumed."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from bothways.data.dataset import Column, Dataset
from bothways.options import Settings
from bothways.points.declared_errors import CORRELATION_COLUMN, ERROR_FORM, ERROR_OPTIONS, X, Y


def _word(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", re.IGNORECASE)


_ERROR = _word(r"[12]? ?(s\.?[de]\.?|σ|sigma)|[12]s|err(or)?|unc(ertainty)?|[sw][xy]")
_CORRELATION = _word(r"rho|ρ|r_?xy|err(or)?[ _]?corr(elation)?")
_TWO_SIGMA = _word(r"2 ?(s\.?[de]?\.?|σ|sigma)")
_PERCENT = _word(r"pct|percent")
_LETTER = _word(r"(?P<kind>[sw]?)(?P<letter>[xy])")
_REPLICATE = re.compile(r"(.+?)(?:[\W_]*(?:rep(?:licate|eat)?|run)?[\W_]*(?<!\d)[1-9]|[\W_]+[a-d])\)?", re.I)


def suggested_errors(dataset: Dataset, x: Column, y: Column, settings: Settings) -> dict[str, Any]:
    """The changes to the settings that would declare them. Empty if some are declared already."""
    if any(option in settings for option in ERROR_OPTIONS):
        return {}
    found = error_column_settings(dataset, x, y) or replicate_settings(dataset, x, y)
    return found and found | {X.column.key: x.name, Y.column.key: y.name}


def is_about_error(column: Column) -> bool:
    return "±" in column.name or bool(_ERROR.search(column.name) or _CORRELATION.search(column.name))


def shared_stem(names: list[str]) -> str:
    """`Old`, of `Old 1` and `Old 2`; or nothing."""
    stems = {found[1] if (found := _REPLICATE.fullmatch(name)) else "" for name in names}
    return stems.pop() if len(stems) == 1 else ""


def replicate_sets(dataset: Dataset) -> list[list[Column]]:
    """Two sets, such as `Old 1, Old 2` and `New 1, New 2`; or none."""
    by_stem: dict[str, list[Column]] = defaultdict(list)
    for column in dataset.columns:
        if (found := _REPLICATE.fullmatch(column.name)) and not is_about_error(column) and column.is_numeric:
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
    """Empty unless each has an error column, and the two state their errors in the same form."""
    about = [each for each in dataset.columns if each not in (x, y) and is_about_error(each)]
    about = [each for each in about if each.is_numeric]
    correlations = [each for each in about if _CORRELATION.search(each.name)]
    errors = [each for each in about if each not in correlations]
    owner = _owner_among(dataset, errors, (x, y))
    sx, sy = (next((error for error in errors if owner(error) is column), None) for column in (x, y))
    if sx is None or sy is None or _form(sx) != _form(sy):
        return {}
    return {
        X.sd_column.key: sx.name,
        Y.sd_column.key: sy.name,
        ERROR_FORM.key: _form(sx),
        CORRELATION_COLUMN.key: correlations[0].name if len(correlations) == 1 else None,
    }


def _owner_among(
    dataset: Dataset, errors: list[Column], pair: tuple[Column, Column]
) -> Callable[[Column], Column | None]:
    """Each error belongs to the column that it names, to the x or y in its name, or to the one before it."""
    columns = list(dataset.columns)
    values = {each.name.lower(): each for each in columns if not is_about_error(each)}
    before = dict(zip(columns[1:], columns, strict=False))
    interleaved = all(each in before and not is_about_error(before[each]) for each in errors)
    by_letter = dict(zip("xy", sorted(pair, key=columns.index), strict=True)) | values

    def owner(error: Column) -> Column | None:
        text = error.name.lower()
        if named := [name for name in values if name in text and _word(re.escape(name)).search(text)]:
            return values[max(named, key=len)]
        if found := _LETTER.search(text):
            return by_letter[found["letter"]]
        return before[error] if interleaved else None

    return owner


def _form(error: Column) -> str:
    if (found := _LETTER.fullmatch(error.name)) and found["kind"].lower() == "w":
        return "weight"
    percent = "%" in error.title or bool(_PERCENT.search(error.title))
    forms = ("2sd", "2sd-percent") if _TWO_SIGMA.search(error.title) else ("sd", "percent")
    return forms[percent]
