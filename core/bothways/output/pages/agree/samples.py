"""The samples of a method comparison, and above all those that stand out."""

from dataclasses import replace

import numpy as np

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.differences import Interval
from bothways.analyses.agree.options import DIFFERENCES
from bothways.analyses.agree.verdicts import allowable_error, in_own_units
from bothways.arrays import Indices
from bothways.inference.intervals.choice import LEVEL
from bothways.output.figures import palette
from bothways.output.figures.figure import Dots
from bothways.output.pages.agree.verdicts import verdict_field
from bothways.output.tables.table import Table, cells, coded, counts, estimates, figures, words
from bothways.points.declared_errors import X, Y
from bothways.points.guess import identifier
from bothways.wording import listed, number_text

REMARKS = ("outlier", "outside the total error", "replicates disagree")


def flagged_marks(agreement: Agreement) -> list[Dots]:
    points = Dots(agreement.points.x, agreement.points.y, palette.COLOURS[1], agreement.rows)
    marks = []
    if agreement.outside is not None and len(agreement.outside):
        outside = points.take(agreement.outside)
        marks.append(
            replace(outside, label="Outside the total error", shape="square", size=1.2, key="outside")
        )
    if len(agreement.outliers):
        outliers = points.take(agreement.outliers)
        marks.append(replace(outliers, label="Outlier", shape="ring", size=2.2, key="outliers"))
    return marks


def _remark_codes(agreement: Agreement) -> Indices:
    """A bit for each of `REMARKS`."""
    codes = np.zeros(len(agreement.points), int)
    codes[agreement.outliers] |= 1
    if agreement.outside is not None:
        codes[agreement.outside] |= 2
    for each in agreement.repeatability:
        codes[np.isin(agreement.row_numbers(slice(None)), each.discordant)] |= 4
    return codes


@np.errstate(all="ignore")
def samples_table(agreement: Agreement, only_flagged: bool = False) -> Table:
    observations, dataset = agreement.observations, agreement.observations.dataset
    codes = _remark_codes(agreement)
    some = np.flatnonzero(codes) if only_flagged else np.arange(len(codes))
    rows, (x, y) = agreement.rows[some], in_own_units(agreement.points.take(some), agreement.settings)
    readings = [dataset.column(name) for variable in (X, Y) for name in observations.reading_names(variable)]
    shown = dict.fromkeys(column for column in (identifier(dataset), *readings) if column is not None)
    remarks = [", ".join(text for bit, text in enumerate(REMARKS) if code >> bit & 1) for code in range(8)]
    limit = allowable_error(x, agreement.settings)
    fields = [
        counts("Row", dataset.row_numbers(rows)),
        *(cells(column, rows) for column in shown),
        figures("Difference", y - x),
        figures("% of X", np.where(x == 0, np.nan, 100 * (y - x) / np.abs(x)), [1.0]),
        *([] if limit is None else [figures("Allowable, ±", limit, digits=3)]),
        coded("Remark", codes[some], remarks),
    ]
    if not only_flagged:
        return Table("Samples", fields, rows=rows)
    footnote = "They stay in the results unless they are excluded."
    return Table("Samples that stand out", fields, footnote, rows=rows, most_printed=25)


def flagged_tables(agreement: Agreement) -> list[Table]:
    flagged = samples_table(agreement, only_flagged=True)
    tables = [flagged] if len(flagged) else []
    return tables if agreement.without_outliers is None else [*tables, _with_and_without(agreement)]


def repeatability_tables(agreement: Agreement) -> list[Table]:
    if not (found := agreement.repeatability):
        return []
    names = {each.letter: listed(agreement.observations.reading_names(each)) for each in (X, Y)}
    fields = [
        words("Readings", [names[each.variable] for each in found]),
        figures("SD", [each.sd for each in found], digits=3),
        figures("CV, %", [None if each.cv is None else 100 * each.cv for each in found], digits=3),
        figures("Coefficient", [each.coefficient for each in found], digits=3),
        counts("Discordant", [len(each.discordant) for each in found]),
    ]
    footnote = (
        "For one reading. Two readings of a sample differ by less than the coefficient in 95% of cases."
    )
    return [Table("Repeatability", fields, footnote)]


def _with_and_without(agreement: Agreement) -> Table:
    """The main line's figures, and the limits of agreement."""
    assert agreement.without_outliers is not None
    percent, fields = ", %" if agreement.settings[DIFFERENCES] == "percent" else "", []
    names: dict[str, None] = {}
    columns: list[dict[str, tuple[float | None, Interval | None, str | None]]] = []
    for found in (agreement.found, agreement.without_outliers):
        column: dict[str, tuple[float | None, Interval | None, str | None]] = {}
        if fit := found.main_fit:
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
        fields += [verdict_field(verdicts, f"Verdict {way.lower()}")] if any(verdicts) else []
    return Table("With and without the outliers", [words("Quantity", list(names)), *fields])
