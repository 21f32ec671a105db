"""How a method comparison is shown."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from bothways.analyses.agree.analysis import AgreeResult
from bothways.analyses.agree.bias import LevelBias, allowable_at
from bothways.analyses.agree.options import LEVELS
from bothways.data.dataset import number_text
from bothways.fitting.line import Line
from bothways.inference.fit import Fit
from bothways.inference.intervals import LEVEL
from bothways.output.figures import palette
from bothways.output.figures.figure import Curve, Figure, Mark, Pen, Rule, segments
from bothways.output.pages.agree.differences import Differences
from bothways.output.pages.agree.linearity import Linearity
from bothways.output.pages.agree.outliers import outlier_marks, outlier_tables
from bothways.output.pages.agree.prose import comparison_sentences
from bothways.output.pages.fit.figures import FitFigures
from bothways.output.pages.fit.presentation import FitPresentation
from bothways.output.pages.fit.tables import naming
from bothways.output.pages.page import Page
from bothways.output.tables.table import Table, estimates, figures, words
from bothways.points.declared_errors import X
from bothways.progress import Progress
from bothways.project import appearance as look


def _verdict(found: LevelBias) -> str:
    verdict = found.verdict or "no verdict"
    return f"{verdict}, extrapolated" if found.extrapolated else verdict


class AgreeFigures(FitFigures):
    @cached_property
    def selected(self) -> list[Fit]:
        """Each group's line by the selected method, or else its first: groups can differ in their default."""
        by_group: dict[str | None, Fit] = {}
        for fit in self.result.fits:
            if not fit.error and (fit.group not in by_group or fit.method == self.display[look.SELECTED]):
                by_group[fit.group] = fit
        return list(by_group.values())


class AgreePresentation(FitPresentation[AgreeResult]):
    @cached_property
    def figures(self) -> FitFigures:
        return AgreeFigures(self.result, self.display)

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
        rmse = {each.group: each.found.rmse for each in self.result.groups}
        fields = [*table.fields, figures("RMSE", [rmse[fit.group] for fit in self.fits])]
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
        differences, linearity = Differences(self.result), Linearity(self.result, self.figures)
        if not differences.groups:
            return [plot, *rest]
        return [
            plot,
            Page(
                "differences",
                "Differences",
                differences.figure,
                lambda progress: [differences.table(), *outlier_tables(self.result)],
                in_terminal=True,
            ),
            Page(
                "linearity",
                "Linearity",
                linearity.figure,
                lambda progress: linearity.tables(),
                in_terminal=True,
            ),
            *(replace(page, in_report=False) if page.key == "diagnostics" else page for page in rest),
        ]

    def _against_identity(self, progress: Progress) -> Figure:
        settings, marks = (
            self.result.settings,
            list[Mark]([Rule(Line(0.0, 0.0, 1.0), palette.REFERENCE, "Identity, y = x")]),
        )
        levels = [(at, limit) for at in settings[LEVELS] if (limit := allowable_at(at, settings)) is not None]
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
        marks += [dots for each in self.result.groups for dots in outlier_marks(each)]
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
        own, cited = comparison_sentences(self.result, self._bootstrapped())
        return said + own, references + cited
