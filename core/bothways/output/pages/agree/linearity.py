"""The CUSUM plot and its table."""

from dataclasses import dataclass

import numpy as np

from bothways.analyses.agree import agreement
from bothways.analyses.agree.analysis import AgreeResult
from bothways.output.figures import palette
from bothways.output.figures.figure import INK, Axis, Curve, Figure, Mark, Panel, Pen, level, segments
from bothways.output.pages.fit.figures import FitFigures
from bothways.output.pages.fit.tables import naming
from bothways.output.tables.table import Table, counts, figures, words
from bothways.progress import Progress


@dataclass(frozen=True, eq=False)
class Linearity:
    result: AgreeResult
    figures: FitFigures

    def figure(self, progress: Progress) -> Figure:
        marks: list[Mark] = [level(0.0, palette.HAIRLINE)]
        for fit in self.result.median_lines[:12]:
            if (cusum := self.result.cusums[fit.group]) is not None and fit.group in self.figures.groups:
                step, pen = -(-fit.n // 4000), self.figures.pen(fit)
                sums = np.append(0.0, agreement.running_sum(fit)[0])
                marks.append(Curve(np.arange(fit.n + 1.0)[::step], sums[::step], pen, fit.group or fit.title))
                limit = cusum.critical_value * np.array([-1.0, 1.0])
                limits = segments(np.zeros(2), limit, np.full(2, float(fit.n)), limit)
                marks.append(
                    Curve(*limits, Pen(pen.colour if fit.group else INK, (4, 3), 0.8), "Limit at about 5%")
                )
        return Figure(
            [Panel(Axis("Points, in order along the line"), Axis("Running sum of signs"), marks, height=0.6)]
        )

    def table(self) -> Table:
        found = list(self.result.cusums.values())
        return Table(
            "CUSUM test of linearity",
            [
                *naming(self.result.median_lines),
                counts("Above", [each and each.n_positive for each in found]),
                counts("Below", [each and each.n_negative for each in found]),
                figures("Largest sum", [each and each.max_cusum for each in found]),
                figures("Limit", [each and each.critical_value for each in found]),
                words(
                    "Linearity",
                    [
                        None if each is None else "not rejected" if each.linear else "rejected"
                        for each in found
                    ],
                ),
            ],
            "Always about this line. Its level is about 5% if the two methods are about equally precise.",
        )
