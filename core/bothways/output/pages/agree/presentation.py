"""How a method comparison is shown."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.analysis import AgreeResult
from bothways.analyses.agree.bias import allowable_at
from bothways.analyses.agree.options import LEVELS, LIST_SAMPLES
from bothways.fitting.line import Line
from bothways.inference.fit import Fit
from bothways.inference.intervals.choice import LEVEL
from bothways.inference.prediction import PREDICTION_OPTIONS
from bothways.output.figures import palette
from bothways.output.figures.figure import Curve, Figure, Mark, Pen, Rule, segments
from bothways.output.pages.agree.differences import Differences
from bothways.output.pages.agree.linearity import cusum_figure, linearity_table
from bothways.output.pages.agree.prose import comparison_sentences
from bothways.output.pages.agree.samples import (
    flagged_marks,
    flagged_tables,
    repeatability_tables,
    samples_table,
)
from bothways.output.pages.agree.verdicts import checks_table, level_verdict, levels_table
from bothways.output.pages.fit.figures import FitFigures
from bothways.output.pages.fit.presentation import FitPresentation
from bothways.output.pages.fit.tables import coefficients, naming
from bothways.output.pages.page import Page
from bothways.output.tables.table import Table, estimates, figures, words
from bothways.points.declared_errors import X
from bothways.progress import Progress
from bothways.project import appearance as look
from bothways.wording import number_text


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
    """Its pages are for a result without groups: `overview` shows each group through one of these."""

    @property
    def agreement(self) -> Agreement:
        return self.result.groups[0]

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
        first = replace(lines, title="Bias", fields=fields)
        if self.result.settings[X.log]:
            # The slope is then an exponent, and neither coefficient is a bias.
            equations = [each for each in lines.fields if each.name == "Equation"]
            first = replace(lines, fields=[*naming(fits), *coefficients(fits), *equations])
        return [*self._verdict_tables(), first, *derived]

    def results(self) -> Table:
        table, settings = super().results(), self.result.settings
        by_line = {(each.method, each.group, each.level): each for each in self.result.levels}
        rmse = {each.group: each.found.rmse for each in self.result.groups}
        fields = [*table.fields, figures("RMSE", [rmse[fit.group] for fit in self.fits])]
        for at in dict.fromkeys(each.level for each in self.result.levels):
            found = [by_line.get((fit.method, fit.group, at)) for fit in self.fits]
            biases = [each.bias if each else None for each in found]
            cis = [each.bias_ci if each else None for each in found]
            where = f"at {number_text(at)}"
            fields += [
                *estimates(f"Bias {where}", biases, cis, settings[LEVEL]),
                figures(f"Allowable {where}", [each.allowable if each else None for each in found]),
                words(f"Verdict {where}", [level_verdict(each) if each else None for each in found]),
            ]
        return replace(table, fields=fields)

    def _verdict_tables(self) -> list[Table]:
        found, tables = self.agreement.found, []
        if found.levels:
            ways = [f"{title}: intervals from the {way}." for title, way in self._bootstrapped().items()]
            tables.append(levels_table(self.agreement, " ".join(ways)))
        others = [each for each in found.checks if not (found.levels and each.name.startswith("Bias at"))]
        if others:
            title = "Other criteria" if tables else "Criteria"
            tables.append(checks_table(title, others, found.settings[LEVEL]))
        return tables

    def check_tables(self) -> list[Table]:
        agreement = self.agreement
        return [*flagged_tables(agreement), *repeatability_tables(agreement), linearity_table(agreement)]

    def _bootstrapped(self) -> dict[str, str]:
        """The lines whose bias gets its interval in another way than their slope, and that way."""
        bands = ((fit, fit.band()) for fit in self.result.fits)
        return {fit.title: band.description for fit, band in bands if band and band is not fit.uncertainty}

    def plot_page(self) -> Page:
        page = super().plot_page()
        # Here the residuals show only as segments.
        idle = (look.EQUAL_ASPECT, *(() if self.display[look.SEGMENTS] else (look.RESIDUALS,)))
        controls = tuple(each for each in page.controls if each not in idle)
        return replace(page, figure=self.against_identity, controls=controls)

    def own_pages(self) -> list[Page]:
        plot, *rest = self.line_pages()
        agreement = self.agreement
        if agreement.found.bland_altman is None:
            return [plot, *rest]
        differences = Differences(agreement)
        return [
            plot,
            Page(
                "differences",
                "Differences",
                differences.figure,
                lambda progress: [differences.table()],
                in_terminal=True,
            ),
            Page("checks", "Checks", tables=lambda progress: self.check_tables(), in_terminal=True),
            Page(
                "samples",
                "Samples",
                tables=lambda progress: [samples_table(agreement)],
                in_report=agreement.settings[LIST_SAMPLES],
                in_tabs=False,
            ),
            Page(
                "linearity",
                "Linearity",
                lambda progress: cusum_figure(agreement),
                lambda progress: [linearity_table(agreement)],
                in_tabs=False,
                in_report=False,
            ),
            *rest,
        ]

    def line_pages(self) -> list[Page]:
        """Those of a plain fit. The ones that a comparison seldom needs can still be exported."""
        seldom = {"diagnostics", "points"}
        if not any(option in self.result.settings for option in PREDICTION_OPTIONS):
            seldom.add("predict")
        return [
            replace(page, in_tabs=False, in_report=False) if page.key in seldom else page
            for page in FitPresentation.own_pages(self)
        ]

    def against_identity(self, progress: Progress) -> Figure:
        settings = self.agreement.settings
        marks: list[Mark] = [Rule(Line(0.0, 0.0, 1.0), palette.REFERENCE, "Identity, y = x")]
        levels = [(at, limit) for at in settings[LEVELS] if (limit := allowable_at(at, settings)) is not None]
        if levels:
            at, limit = np.array(levels).T
            with np.errstate(all="ignore"):
                x, low, high = (
                    np.log10(each) if settings[X.log] else each for each in (at, at - limit, at + limit)
                )
            pen = Pen(palette.COLOURS[1], (), 2.5)
            marks.append(Curve(*segments(x, low, x, high), pen, "Allowable bias", sets_range=False))
        marks += flagged_marks(self.agreement)
        panel = self.figures.main_panel(progress, marks)
        both = (min(map(min, panel.spans)), max(map(max, panel.spans)))
        x_axis, y_axis = replace(panel.x, limits=both), replace(panel.y, limits=both)
        return Figure([replace(panel, x=x_axis, y=y_axis, equal_aspect=True, square=True)])

    def sentences(self) -> tuple[list[str], list[str]]:
        said, references = super().sentences()
        own, cited = comparison_sentences(self.result, self._bootstrapped())
        return said + own, references + cited
