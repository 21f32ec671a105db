"""Why rows are left out of an analysis."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Indices, Mask
from bothways.data.dataset import HIDDEN_ROW, Column, Dataset
from bothways.data.formula import passes_filter
from bothways.data.written_limits import STARTS_WITH_SIGN
from bothways.options import Settings
from bothways.points.data_options import (
    FILTER,
    GROUP,
    named_by,
    readings_of,
    weight_columns,
    weights_of,
)
from bothways.points.declared_errors import (
    CORRELATION_COLUMN,
    Variable,
    X,
    Y,
)
from bothways.points.subjects import SUBJECT
from bothways.points.weights import FORMULAS, weight_formula

_ONLY_A_LIMIT = "is only a limit"

Sides = dict[Variable, Indices]

_WHY_TEXT = {
    STARTS_WITH_SIGN: _ONLY_A_LIMIT,
    # Accounts mean a negative number by these. A laboratory may mean a doubtful one, or an open range.
    r"^[$€£¥ ]*\([$€£¥ ]*[0-9][0-9.,' ]*[%$€£¥]?\)$|^[0-9][0-9.,' ]*[-−]$": (
        "has an unclear sign: a negative number needs its minus in front"
    ),
    r"^[-−+]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?$": "is a missing-value code",
    "": "is not a number",
}


@dataclass(frozen=True, eq=False)
class Omission:
    """Rows left out for one reason."""

    reason: str
    rows: Indices
    evidence: Column | None = None
    """The column whose cells show why."""
    how: str = ""
    """Completes "We left out 3 rows…", where "in which" and the reason would not."""
    are_limits: bool = False

    @property
    def clause(self) -> str:
        return self.how or f"in which {self.reason}"


def faults(dataset: Dataset, settings: Settings, unusable: Sides) -> Iterator[tuple[Omission, Mask]]:
    """Each reason for leaving rows out, with the rows that it applies to. The first reason counts."""

    def fault(reason: str, evidence: Column | None = None, how: str = "", limits: bool = False) -> Omission:
        return Omission(reason, np.empty(0, int), evidence, how, limits)

    if (marks := dataset.exclusions) is not None:
        if marks.text is not None:
            hidden = (marks.text == HIDDEN_ROW).fill_null(False).to_numpy()
            yield fault(HIDDEN_ROW, marks, "that the workbook hides"), hidden
        yield fault("excluded by you", marks, "by hand"), marks.values == 1
    if condition := settings[FILTER].strip():
        outside = fault("outside the row filter", how=f"by the filter {condition}")
        yield outside, ~passes_filter(dataset, condition)
    for variable, sides in unusable.items():
        column = named_by(dataset, settings, variable.column)[0]
        yield fault(f"{column.name} {_ONLY_A_LIMIT}", column, limits=True), sides != 0
    errors = named_by(dataset, settings, X.sd_column, Y.sd_column, X.upper_sd_column, Y.upper_sd_column)
    errors += weight_columns(dataset, settings)
    correlations = named_by(dataset, settings, CORRELATION_COLUMN)
    for column in (
        readings_of(dataset, settings, X) + readings_of(dataset, settings, Y) + errors + correlations
    ):
        missing = ~np.isfinite(column.values)
        if column.text is not None:
            for pattern, reason in _WHY_TEXT.items():
                matches = column.text.str.contains(pattern).fill_null(False).to_numpy()
                yield (
                    fault(f"{column.name} {reason}", column, limits=reason is _ONLY_A_LIMIT),
                    missing & matches,
                )
        if column not in correlations:
            yield fault(f"{column.name} is blank"), np.isnan(column.values)
        yield fault(f"{column.name} is infinite"), np.isinf(column.values)
    for variable in (X, Y):
        for column in readings_of(dataset, settings, variable) if settings[variable.log] else ():
            yield fault(f"{column.name} is zero or less, so has no logarithm", column), column.values <= 0
        if variable.column_form(settings) == "weight":
            for column in named_by(dataset, settings, variable.sd_column):
                yield fault(f"{column.name} gives it no weight"), column.values == 0
    for column in weight_columns(dataset, settings):
        yield fault(f"{column.name} gives it no weight"), column.values == 0
    if formula := weight_formula(settings):
        name = settings[Y.column if "y" in formula else X.column]
        reason = f"{name} is 0, which {FORMULAS[formula]} cannot weigh"
        yield fault(reason), np.isinf(weights_of(dataset, settings, slice(None)))
    for column in named_by(dataset, settings, GROUP, SUBJECT):
        yield fault(f"{column.name} is blank"), column.categories()[0] < 0
