"""Reading another data set's values off a fitted line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bothways.analyses.calibrate.analysis import CalibrationResult
from bothways.analyses.registry import KINDS, run
from bothways.data.dataset import Column, Dataset
from bothways.data.pairing import columns as cols
from bothways.data.pairing.derived import Listing, Made, Question
from bothways.errors import BothwaysError
from bothways.inference.fit import Fit
from bothways.inference.prediction import predict
from bothways.methods.registry import METHOD
from bothways.options import Kind, Option, Settings
from bothways.points.data_options import GROUP
from bothways.points.observations import guesses
from bothways.progress import Progress, part
from bothways.wording import listed

COLUMN: Option[str | None] = Option(
    "column", Kind.COLUMN, None, "Readings", "The column of the other data set to convert.", unset="choose…"
)
FIND: Option[str | None] = Option(
    "find",
    Kind.CHOICE,
    None,
    "Find",
    "Whether the readings are values of Y, from which X is found, or the other way.",
    choices={"x": "X from Y", "y": "Y from X"},
)
ANALYSIS = Option(
    "analysis", Kind.TEXT, "fit", "Analysis", "The command whose line is applied, such as fit or agree."
)
OWN_OPTIONS = (COLUMN, FIND, ANALYSIS)
_BLOCK = 200_000


def guess_readings(sources: Sequence[Dataset], settings: Settings) -> Settings:
    """The readings are Y's, unless the other data set has a column named like X and none like Y."""
    settings |= guesses(sources[0], settings)
    target = sources[1]
    like_x, like_y = (_named_like(target, settings.given[axis]) for axis in "xy")
    if FIND not in settings:
        are_x = like_x and (settings[COLUMN] == like_x or not (settings[COLUMN] or like_y))
        settings = settings.setting(FIND, "y" if are_x else "x")
    alike = like_x if settings[FIND] == "y" else like_y
    measured = [c.name for c in target.columns if cols.is_measured(c)]
    only = measured[0] if len(measured) == 1 else None
    return settings.setting(COLUMN, settings[COLUMN] or alike or only)


def _named_like(dataset: Dataset, name: str) -> str | None:
    return next((each for each in dataset.names if each.casefold() == name.casefold()), None)


def apply_line(sources: Sequence[Dataset], settings: Settings, progress: Progress) -> Made:
    (fitted, target), wanted, account = sources, settings[FIND] or "x", list[Listing]()
    if (name := settings[COLUMN]) is None:
        raise Question(f"Choose with --column which readings of “{target.name}” to convert.", COLUMN.key)
    if (kind := KINDS.get(settings[ANALYSIS])) is None:
        raise BothwaysError(f"There is no analysis called “{settings[ANALYSIS]}”.")
    readings = cols.column_of(target, name)
    result = run(kind.id, [fitted], settings.only(kind.options), part(progress, 0, 2))
    result.require_answer()
    fits: list[Fit] = [fit for fit in getattr(result, "fits", []) if not fit.error]
    if len(methods := list(dict.fromkeys(fit.method for fit in fits))) != 1:
        raise Question(f"Choose one line with --method: {listed(methods) or 'there is none'}.", METHOD.key)
    observations = result.observations
    for column in (fitted.column(observations.x.name), fitted.column(observations.y.name), readings):
        if not cols.is_measured(column):
            raise BothwaysError(
                f"A line can be applied only to numbers, but {column.name} holds dates or text."
            )
    given, found = (observations.y, observations.x) if wanted == "x" else (observations.x, observations.y)
    if cols.different_units(given, readings):
        raise BothwaysError(f"The line was fitted to {given.title}, but these are {readings.title}.")
    values, outside = np.full((3, len(target)), np.nan), np.zeros(len(target), bool)
    covered, with_scatter = np.zeros(len(target), bool), True
    for index, (fit, rows) in enumerate(_rows_of_each(fits, target, settings[GROUP])):
        covered[rows] = True
        for start in range(0, len(rows), _BLOCK):
            progress(0.5 + (index + start / len(rows)) / len(fits) / 2)
            block = rows[start : start + _BLOCK]
            prediction = predict(fit, wanted, readings.values[block])
            values[:, block] = prediction.estimate, *(prediction.new_ci or prediction.line_ci)
            outside[block], with_scatter = prediction.extrapolated, prediction.new_ci is not None
            if isinstance(result, CalibrationResult) and result.reader.scatter and wanted == "x":
                # The line's own limits would take the weights that were chosen as certain.
                read = block[np.isfinite(prediction.estimate)]
                values[1:, read] = result.reader.limits(readings.values[read], np.ones(len(read), int))
    account += cols.rows_listing("no_line", "Rows without a line", "in no fitted group", target, ~covered)
    beyond = cols.rows_listing(
        "extrapolated", "Extrapolated rows", "beyond the fitted points", target, outside
    )
    account += [replace(each, warning=True) for each in beyond]
    stem = f"Predicted {found.name}"
    new = [
        Column(stem + end, own, found.unit) for end, own in zip(("", " low", " high"), values, strict=True)
    ]
    flags = cols.taken(cols.text_column("Extrapolated", ["yes"]), np.where(outside, 0, -1))
    lines = "; ".join(
        f"{fit.group or ''} slope {fit.slope:.6g}, intercept {fit.intercept or 0:.6g}".strip()
        for fit in fits[:12]
    )
    covers = "the line and the scatter of one new reading" if with_scatter else "the line alone"
    how = (
        f"Applying the line of {observations.y.name} against {observations.x.name} in {fitted.name} "
        f"({fits[0].title}; {lines}) to {readings.name} in {target.name}. The {100 * fits[0].level:g}% "
        f"limits allow for {covers}."
    )
    columns = [*(replace(each, formula="") for each in target.columns), *new, flags]
    return Made(cols.with_distinct_names(columns), how, account, exclusions=target.exclusions)


def _rows_of_each(fits: list[Fit], target: Dataset, group: str | None) -> list[tuple[Fit, np.ndarray]]:
    if group is None:
        return [(fits[0], np.arange(len(target)))]
    column = cols.column_of(target, group)
    codes, firsts = cols.label_codes(column)
    by_name = {" ".join(column.cell(row).lower().split()): code for code, row in enumerate(firsts)}
    places = [(fit, by_name.get(" ".join(str(fit.group).lower().split()))) for fit in fits]
    return [(fit, np.flatnonzero(codes == code)) for fit, code in places if code is not None]
