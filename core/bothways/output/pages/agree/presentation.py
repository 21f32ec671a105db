"""How a method comparison is shown."""

from dataclasses import replace

import numpy as np

from bothways.analyses.agree import agreement
from bothways.analyses.agree.agreement import (
    ALLOWABLE_BIAS,
    ALLOWABLE_PERCENT,
    DIFFERENCES,
    LEVELS,
    LevelBias,
)
from bothways.analyses.agree.analysis import AgreeResult
from bothways.data.dataset import number_text
from bothways.fitting.line import Line
from bothways.inference.intervals import LEVEL
from bothways.output.figures import palette
from bothways.output.figures.figure import Curve, Figure, Mark, Pen, Rule, segments
from bothways.output.pages.agree.differences import Differences
from bothways.output.pages.agree.linearity import Linearity
from bothways.output.pages.fit import prose
from bothways.output.pages.fit.presentation import FitPresentation
from bothways.output.pages.fit.tables import naming
from bothways.output.pages.page import Page
from bothways.output.tables.table import Table, estimates, figures, words
from bothways.points.declared_errors import X
from bothways.progress import Progress
from bothways.project import appearance as look
from bothways.wording import listed

BLAND_ALTMAN = (
    "Bland JM, Altman DG (1999). Measuring agreement in method comparison studies. "
    "Statistical Methods in Medical Research 8, 135–160."
)


def _verdict(found: LevelBias) -> str:
    return (found.verdict or "no verdict") + ", extrapolated" * found.extrapolated


class AgreePresentation(FitPresentation[AgreeResult]):
    @property
    def status(self) -> str:
        """Without r, which is no evidence of agreement."""
        return self.result.observations.summary

    def summary(self) -> list[Table]:
        fits, ci_level = self.fits, self.result.settings[LEVEL]

        def less_one(ci: tuple[float, float] | None) -> tuple[float, float] | None:
            return ci and (100 * (ci[0] - 1), 100 * (ci[1] - 1))

        lines, *derived = super().summary()
        fields = [
            *naming(fits),
            *estimates("Slope", [fit.slope for fit in fits], [fit.slope_ci for fit in fits], ci_level),
            *estimates(
                "Proportional bias, %",
                [None if fit.slope is None else 100 * (fit.slope - 1) for fit in fits],
                [less_one(fit.slope_ci) for fit in fits],
                ci_level,
            ),
            *estimates(
                "Constant bias", [fit.intercept for fit in fits], [fit.intercept_ci for fit in fits], ci_level
            ),
        ]
        levels = [self._levels_table()] if self.result.levels else []
        # On log axes the slope is an exponent, and neither coefficient is a bias.
        first = lines if self.result.settings[X.log] else replace(lines, title="Bias", fields=fields)
        return [first, *levels, *derived]

    def results(self) -> Table:
        table, settings = super().results(), self.result.settings
        by_line = {(each.method, each.group, each.level): each for each in self.result.levels}
        fields = list(table.fields)
        for at in dict.fromkeys(settings[LEVELS]):
            found = [by_line.get((fit.method, fit.group, at)) for fit in self.fits]
            biases, cis = (
                [each and each.bias for each in found],
                [each.bias_ci if each else None for each in found],
            )
            fields += [
                *estimates(f"Bias at {number_text(at)}", biases, cis, settings[LEVEL]),
                figures(f"Allowable at {number_text(at)}", [each and each.allowable for each in found]),
                words(f"Verdict at {number_text(at)}", [_verdict(each) if each else None for each in found]),
            ]
        return replace(table, fields=fields)

    def _levels_table(self) -> Table:
        levels, titles = self.result.levels, {fit.method: fit.title for fit in self.result.fits}
        fields = [words("Method", [titles[each.method] for each in levels])] if len(titles) > 1 else []
        fields += [words("Group", [each.group for each in levels])] if self.figures.grouped else []
        fields += [
            figures("Level", [each.level for each in levels], digits=10),
            *estimates(
                "Bias",
                [each.bias for each in levels],
                [each.bias_ci for each in levels],
                self.result.settings[LEVEL],
            ),
            figures(
                "Bias, %", [100 * each.bias / each.level if each.level else None for each in levels], [1.0]
            ),
            figures("Allowable, ±", [each.allowable for each in levels]),
            replace(words("Verdict", list(map(_verdict, levels))), strong=True),
        ]
        ways = [f"{title}: intervals from the {way}." for title, way in self._bootstrapped().items()]
        return Table("Bias at the decision levels", fields, " ".join(ways))

    def _bootstrapped(self) -> dict[str, str]:
        """The lines whose bias gets its interval in another way than their slope, and that way."""
        bands = ((fit, fit.band()) for fit in self.result.fits)
        return {fit.title: band.description for fit, band in bands if band and band is not fit.uncertainty}

    def plot_page(self) -> Page:
        page = super().plot_page()
        controls = tuple(
            each for each in page.controls if each not in (look.EQUAL_ASPECT, look.SMALL_MULTIPLES)
        )
        return replace(page, figure=self._against_identity, controls=controls)

    def own_pages(self) -> list[Page]:
        plot, *rest = super().own_pages()
        if self.result.bland_altman is None:
            return [plot, *rest]
        differences, linearity = Differences(self.result, self.figures), Linearity(self.result, self.figures)
        return [
            plot,
            Page(
                "differences",
                "Differences",
                differences.figure,
                lambda progress: [differences.table()],
                in_terminal=True,
            ),
            Page(
                "linearity",
                "Linearity",
                linearity.figure,
                lambda progress: [linearity.table()],
                in_terminal=True,
            ),
            *(replace(page, in_report=False) if page.key == "diagnostics" else page for page in rest),
        ]

    def _against_identity(self, progress: Progress) -> Figure:
        settings, marks = (
            self.result.settings,
            list[Mark]([Rule(Line(0.0, 0.0, 1.0), palette.REFERENCE, "Identity, y = x")]),
        )
        levels = [
            (at, limit)
            for at in settings[LEVELS]
            if (limit := agreement.allowable_at(at, settings)) is not None
        ]
        if levels:
            at, limit = np.array(levels).T
            with np.errstate(all="ignore"):
                x, low, high = (
                    np.log10(each) if settings[X.log] else each for each in (at, at - limit, at + limit)
                )
            marks.append(
                Curve(
                    *segments(x, low, x, high),
                    Pen(palette.COLOURS[1], (), 2.5),
                    "Allowable bias",
                    sets_range=False,
                )
            )
        panel = self.figures.main_panel(progress, marks)
        both = (min(map(min, panel.spans)), max(map(max, panel.spans)))
        panel = replace(
            panel,
            x=replace(panel.x, limits=both),
            y=replace(panel.y, limits=both),
            equal_aspect=True,
            square=True,
        )
        return Figure([panel], caption=self.figures.caption())

    def sentences(self) -> tuple[list[str], list[str]]:
        said, references = super().sentences()
        settings = self.result.settings
        said.append(
            f"The limits of agreement{prose.cited(BLAND_ALTMAN)} are the mean ± 1.96 SD of the "
            f"differences, {'log₁₀ Y − log₁₀ X' if settings[X.log] else 'Y − X'}"
            f"{', in percent of their mean' * (settings[DIFFERENCES] == 'percent')}."
        )
        if self.result.replicated:
            said.append(
                "That SD is for single measurements: the variance within samples that averaging the "
                "replicates removes was added back."
            )
        said.append("Linearity was checked by the CUSUM test, about the Passing-Bablok line.")
        if settings[LEVELS]:
            how = "".join(
                f", for {title} with intervals from the {way}" for title, way in self._bootstrapped().items()
            )
            said.append(
                "Bias was estimated from the line at X = "
                f"{listed([f'{each:g}' for each in settings[LEVELS]], 20)}{how}."
            )
            limits = [
                f"{settings[option]:g}{unit}"
                for option, unit in (
                    (ALLOWABLE_BIAS, f" {self.result.observations.y.unit or 'units'}"),
                    (ALLOWABLE_PERCENT, "%"),
                )
                if option in settings
            ]
            if limits:
                said.append(
                    f"It was judged acceptable where its interval lay wholly within ±{' or ±'.join(limits)}"
                    f"{', whichever is greater' * (len(limits) > 1)}; not acceptable where wholly outside; "
                    "and otherwise inconclusive."
                )
        return said, [*references, BLAND_ALTMAN]
