"""How a fit is shown."""

from functools import cached_property, partial
from typing import TypeVar

from bothways.analyses.fit.analysis import FitResult
from bothways.inference.fit import Fit
from bothways.inference.prediction import predictions
from bothways.output import numbers
from bothways.output.pages.fit import point_tables, posterior, prose
from bothways.output.pages.fit import tables as fit_tables
from bothways.output.pages.fit.diagnostics import diagnostics
from bothways.output.pages.fit.dial import dial
from bothways.output.pages.fit.figures import FitFigures
from bothways.output.pages.fit.group_tables import group_tables
from bothways.output.pages.page import Page, Presentation
from bothways.output.tables.table import Table
from bothways.points.measured import Known
from bothways.progress import Progress
from bothways.project import appearance as look

F = TypeVar("F", bound=FitResult, covariant=True)


class FitPresentation(Presentation[F]):
    @cached_property
    def figures(self) -> FitFigures:
        return FitFigures(self.result, self.display)

    @property
    def status(self) -> str:
        """Lines differ in r when only some of them use limits or discount outliers."""
        lines = [fit for fit in self.result.fits if not fit.error] or self.result.fits
        if not lines or lines[0].group is not None or (r := lines[0].r) is None:
            return super().status
        text = numbers.rounded(r, max(1 - abs(r), 1e-6) if abs(r) > 0.99 else 0.01)
        whose = "" if all(fit.r == r for fit in lines) else f" for {lines[0].title}"
        return f"{super().status} · r = {text}{whose}"

    def summary(self) -> list[Table]:
        fits, pens = self.fits, list(map(self.figures.pen, self.fits))
        lines = fit_tables.lines_table(
            fits, pens, self.result.observations, self.display[look.STANDARD_ERRORS]
        )
        return [lines, fit_tables.derived_table(fits)] if any(fit.derived for fit in fits) else [lines]

    @cached_property
    def fits(self) -> list[Fit]:
        """A method's lines stand together, so that groups can be compared."""
        order = list(dict.fromkeys(fit.method for fit in self.result.fits))
        return sorted(self.result.fits, key=lambda fit: order.index(fit.method))

    def results(self) -> Table:
        return fit_tables.details_table(self.fits, self.result.observations)

    def points_table(self) -> Table:
        return point_tables.points_table(
            self.result.observations, self.figures.selected, self.display[look.RESIDUALS]
        )

    def plot_page(self) -> Page:
        observations = self.result.observations
        controls = (
            look.BAND,
            look.RESIDUALS,
            look.SEGMENTS,
            look.EQUAL_ASPECT,
            look.EQUATION,
            look.STANDARD_ERRORS,
            *([look.ERROR_BARS] if observations.points.known is not Known.NOTHING else []),
            *([look.TRUE_LINE] if observations.dataset.generator is not None else []),
            *([look.SMALL_MULTIPLES, look.PARALLEL_LINES] if self.figures.grouped else []),
        )
        return Page("plot", "Plot", self.figures.main, controls=controls)

    def own_pages(self) -> list[Page]:
        result, selected = self.result, self.figures.selected
        pages = [self.plot_page()]
        if self.figures.grouped:
            pages.append(
                Page(
                    "groups",
                    "Groups",
                    in_terminal=True,
                    tables=lambda progress: group_tables(
                        result, selected[0].method if selected else None, progress
                    ),
                    when_empty="Tests between groups need two groups of three or more points, "
                    "each with an interval.",
                )
            )
        pages += self._likelihood_pages()
        if selected:
            pages += [
                Page(
                    "diagnostics",
                    "Diagnostics",
                    partial(diagnostics, self.figures),
                    controls=(look.RESIDUALS,),
                ),
                Page(
                    "points",
                    "Residuals",
                    tables=lambda progress: [self.points_table()],
                    controls=(look.RESIDUALS,),
                    in_report=False,
                ),
                Page(
                    "predict",
                    "Predict",
                    tables=self._predictions,
                    in_terminal=True,
                    when_empty="Type values, or choose a column, under Predict on the right.",
                ),
            ]
        if selected and not self.figures.grouped and selected[0].r:
            pages.append(
                Page("dial", "Slope against YFE", partial(dial, self.figures), in_report=False, in_tabs=False)
            )
        return [*pages, self.details_page(), *self.left_out_pages()]

    def _likelihood_pages(self) -> list[Page]:
        observations, selected, pages = self.result.observations, self.figures.selected, []
        if any(len(fit.outlier_places) for fit in self.result.fits) and selected:
            table = partial(point_tables.outliers_table, observations, selected)
            pages.append(Page("outliers", "Outliers", tables=lambda progress: [table()]))
        if sampled := [fit for fit in selected if fit.interval == "posterior"]:
            pages += [
                Page(
                    "posterior",
                    "Posterior",
                    partial(posterior.corner_plot, sampled[0]),
                    lambda progress: [posterior.summary_table(sampled)],
                    in_terminal=True,
                ),
                Page(
                    "draws",
                    "Draws",
                    tables=lambda progress: [posterior.draws_table(sampled)],
                    in_report=False,
                ),
            ]
        return pages

    def _predictions(self, progress: Progress) -> list[Table]:
        observations = self.result.observations
        return [
            point_tables.prediction_table(observations, fit, found)
            for fit in self.figures.selected
            for found in predictions(fit, observations.dataset, progress)
        ]

    def sentences(self) -> tuple[list[str], list[str]]:
        said = prose.data_sentences(self.result.observations, self.result.fits)
        said += prose.line_sentences(self.result.fits)
        about_groups, references = prose.group_sentences(self.result.fits, self.result.comparisons)
        return said + about_groups, references

    def methods_paragraph(self) -> tuple[str, list[str]]:
        said, others = self.sentences()
        methods = [fit.definition for fit in self.result.fits if not fit.error]
        return " ".join([*said, prose.SOFTWARE]), prose.references(methods, *others)
