"""The outliers of a method comparison, and the result with and without them."""

import numpy as np

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.analysis import AgreeResult
from bothways.analyses.agree.differences import Interval
from bothways.analyses.agree.options import DIFFERENCES
from bothways.data.dataset import number_text
from bothways.inference.intervals import LEVEL
from bothways.output.figures import palette
from bothways.output.figures.figure import Dots
from bothways.output.tables.table import Table, cells, counts, estimates, figures, stacked, words
from bothways.points.declared_errors import X, Y
from bothways.points.guess import identifier


def outlier_marks(agreement: Agreement) -> list[Dots]:
    if not len(agreement.outliers):
        return []
    points, rows = agreement.points.take(agreement.outliers), agreement.rows[agreement.outliers]
    return [Dots(points.x, points.y, palette.COLOURS[1], rows, "Outlier", shape=2, size=1.6)]


def outlier_tables(result: AgreeResult) -> list[Table]:
    groups = [each for each in result.groups if len(each.outliers)]
    if not groups:
        return []
    both_ways = {str(each.group): with_and_without(each) for each in groups}
    return [_samples(result, groups), both_ways["None"] if result.whole else stacked("Group", both_ways)]


def _samples(result: AgreeResult, groups: list[Agreement]) -> Table:
    observations, dataset = result.observations, result.observations.dataset
    rows = np.concatenate([each.rows[each.outliers] for each in groups])
    names = [each.group for each in groups for _ in each.outliers]
    d = np.concatenate([(each.points.y - each.points.x)[each.outliers] for each in groups])
    readings = [dataset.column(name) for variable in (X, Y) for name in observations.reading_names(variable)]
    shown = dict.fromkeys(column for column in (identifier(dataset), *readings) if column is not None)
    fields = [
        *([] if result.whole else [words("Group", names)]),
        counts("Row", dataset.row_numbers(rows)),
        *(cells(column, rows) for column in shown),
        figures("Difference, log₁₀" if result.settings[X.log] else "Difference", d),
    ]
    footnote = "By the generalised ESD test at 5%. They stay in the results unless you exclude them."
    return Table("Outliers", fields, footnote, rows=rows)


def with_and_without(agreement: Agreement) -> Table:
    """The first line's figures, and the limits of agreement."""
    assert agreement.without_outliers is not None
    percent, fields = ", %" if agreement.settings[DIFFERENCES] == "percent" else "", []
    names: dict[str, None] = {}
    columns: list[dict[str, tuple[float | None, Interval | None, str | None]]] = []
    for found in (agreement.found, agreement.without_outliers):
        column: dict[str, tuple[float | None, Interval | None, str | None]] = {}
        for fit in found.fits[:1]:
            column["Slope"] = (fit.slope, fit.slope_ci, None)
            column["Intercept"] = (fit.intercept, fit.intercept_ci, None)
            for each in (each for each in found.levels if each.method == fit.method):
                column[f"Bias at {number_text(each.level)}"] = (each.bias, each.bias_ci, each.verdict)
        if limits := found.bland_altman:
            column[f"Mean difference{percent}"] = (limits.bias, limits.bias_ci, None)
            column[f"Lower limit of agreement{percent}"] = (limits.lower_limit, limits.lower_limit_ci, None)
            column[f"Upper limit of agreement{percent}"] = (limits.upper_limit, limits.upper_limit_ci, None)
        names |= dict.fromkeys(column)
        columns.append(column)
    for way, column in zip(("With", "Without"), columns, strict=True):
        values, cis, verdicts = zip(*(column.get(name, (None, None, None)) for name in names), strict=True)
        fields += estimates(way, values, cis, agreement.settings[LEVEL])
        fields += [words(f"Verdict {way.lower()}", verdicts)] if any(verdicts) else []
    return Table("With and without the outliers", [words("Quantity", list(names)), *fields])
