"""The test of linearity, and CUSUM's plot and figures."""

import math

import numpy as np

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.linearity import running_sum
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import INK, Axis, Curve, Figure, Mark, Panel, Pen, level, segments
from bothways.output.tables.table import Table, words

MAX_DRAWN = 4000


def cusum_figure(agreement: Agreement) -> Figure:
    marks: list[Mark] = [level(0.0, palette.HAIRLINE)]
    if (cusum := agreement.cusum) is not None:
        fit = agreement.scatter.median_line
        step, sums = math.ceil(fit.n / MAX_DRAWN), np.append(0.0, running_sum(fit)[0])
        limit = cusum.critical_value * np.array([-1.0, 1.0])
        limits = segments(np.zeros(2), limit, np.full(2, float(fit.n)), limit)
        marks += [
            Curve(np.arange(fit.n + 1.0)[::step], sums[::step], palette.method_pen(fit.method), fit.title),
            Curve(*limits, Pen(INK, (4, 3), 0.8), "CUSUM's limit"),
        ]
    axes = Axis("Points, in order along the line"), Axis("Running sum of signs")
    return Figure([Panel(*axes, marks, height=0.6)])


def linearity_table(agreement: Agreement) -> Table:
    rows = [("Quadratic term", "too few distinct points", "")]
    if test := agreement.linearity:
        found = f"t = {numbers.rounded(test.statistic, digits=3)} on {test.df:,.0f} df"
        p = numbers.p_value(test.p_value)
        found += f", p {p}" if p.startswith("<") else f", p = {p}"
        verdict = "not rejected" if test.linear else "rejected"
        rows = [("Quadratic term", found, "unclear" if test.is_unclear else verdict)]
    if cusum := agreement.cusum:
        largest, limit = (numbers.rounded(each, digits=3) for each in (cusum.max_cusum, cusum.critical_value))
        rows.append(
            ("CUSUM", f"{largest}, limit {limit}; {cusum.n_positive:,} above, {cusum.n_negative:,} below", "")
        )
    columns = zip(("Test", "Found", "Linearity"), zip(*rows, strict=True), strict=True)
    footnote = "CUSUM is only for the record: it passes its limit too often on rounded or numerous results."
    return Table("Linearity", [words(*each) for each in columns], footnote if cusum else "")
