"""The test of linearity, and CUSUM's plot and figures."""

from dataclasses import dataclass

import numpy as np

from bothways.analyses.agree.analysis import AgreeResult
from bothways.analyses.agree.linearity import running_sum
from bothways.output.figures import palette
from bothways.output.figures.figure import INK, Axis, Curve, Figure, Mark, Panel, Pen, level, segments
from bothways.output.pages.fit.figures import FitFigures
from bothways.output.tables.table import Table, counts, figures, p_values, words
from bothways.progress import Progress


@dataclass(frozen=True, eq=False)
class Linearity:
    result: AgreeResult
    figures: FitFigures

    def figure(self, progress: Progress) -> Figure:
        marks: list[Mark] = [level(0.0, palette.HAIRLINE)]
        for each in self.result.groups[:12]:
            fit = each.scatter.median_line
            if (cusum := each.cusum) is not None and fit.group in self.figures.groups:
                step, pen = -(-fit.n // 4000), self.figures.pen(fit)
                sums = np.append(0.0, running_sum(fit)[0])
                marks.append(Curve(np.arange(fit.n + 1.0)[::step], sums[::step], pen, fit.group or fit.title))
                limit = cusum.critical_value * np.array([-1.0, 1.0])
                limits = segments(np.zeros(2), limit, np.full(2, float(fit.n)), limit)
                marks.append(
                    Curve(*limits, Pen(pen.colour if fit.group else INK, (4, 3), 0.8), "Limit at about 5%")
                )
        return Figure(
            [Panel(Axis("Points, in order along the line"), Axis("Running sum of signs"), marks, height=0.6)]
        )

    def tables(self) -> list[Table]:
        groups = self.result.groups
        names = [] if self.result.whole else [words("Group", [each.group for each in groups])]
        tests, cusums = [each.linearity for each in groups], [each.cusum for each in groups]
        verdicts = [
            "too few distinct points" if each is None else "not rejected" if each.linear else "rejected"
            for each in tests
        ]
        quadratic = [
            figures("t", [each and each.statistic for each in tests], digits=3),
            counts("df", [each and each.df for each in tests]),
            p_values("p", [each and each.p_value for each in tests]),
            words("Linearity", verdicts),
        ]
        cusum = [
            counts("Above", [each and each.n_positive for each in cusums]),
            counts("Below", [each and each.n_negative for each in cusums]),
            figures("Largest sum", [each and each.max_cusum for each in cusums]),
            figures("Limit", [each and each.critical_value for each in cusums]),
        ]
        return [
            Table(
                "Test of linearity", names + quadratic, "Of a quadratic term, at 5%, without any outliers."
            ),
            Table(
                "CUSUM about the Passing-Bablok line",
                names + cusum,
                "For those who must quote it. It passes its limit too often on rounded or numerous results.",
            ),
        ]
