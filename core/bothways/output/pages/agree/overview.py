"""A comparison in many parts, such as analytes or instruments: an overview, from which one is opened."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.analysis import AgreeResult
from bothways.analyses.agree.options import MORE_Y
from bothways.analyses.batch import BatchResult
from bothways.analyses.result import Note, Result
from bothways.inference.intervals.choice import LEVEL
from bothways.methods.registry import METHODS
from bothways.options import Settings
from bothways.output.figures.figure import Band, Figure, Mark, Rule
from bothways.output.pages.agree.differences import Differences
from bothways.output.pages.agree.presentation import AgreePresentation
from bothways.output.pages.agree.verdicts import checks_table, overview_table, tally
from bothways.output.pages.grids import MAX_PANELS, as_one_of_many, grid
from bothways.output.pages.left_out import left_out_tables
from bothways.output.pages.page import Page, Presentation
from bothways.output.pages.presentations import BatchPresentation
from bothways.output.tables.stacking import stacked, stacked_by_title
from bothways.output.tables.table import Table
from bothways.points.data_options import GROUP
from bothways.points.observations import Observations
from bothways.progress import Progress, part
from bothways.project import appearance as look
from bothways.wording import listed

OF_ONE_PART = ("differences", "checks", "samples", "linearity", "diagnostics")
"""The pages that show the part that is open."""
MAX_TAB_LETTERS = 24


class Overview(Presentation[Result]):
    @property
    @abstractmethod
    def heading(self) -> str:
        """What the parts are."""

    @property
    @abstractmethod
    def sources(self) -> dict[str, tuple[AgreeResult, Agreement]]: ...

    @abstractmethod
    def shared_pages(self) -> list[Page]:
        """Those that cover all the parts."""

    @property
    def parts(self) -> dict[str, Agreement]:
        return {name: agreement for name, (_, agreement) in self.sources.items()}

    def part(self, name: str) -> AgreePresentation:
        result, agreement = self.sources[name]
        return AgreePresentation(result.part(agreement), self.display)

    @property
    def opened(self) -> str:
        wanted = (self.display[look.OPENED] or "").casefold()
        return next((name for name in self.sources if name.casefold() == wanted), next(iter(self.sources)))

    @property
    def status(self) -> str:
        return " · ".join(filter(None, (super().status, tally(self.parts))))

    def notes_on(self, page: str) -> list[Note]:
        """A part's pages leave out what concerns only other parts."""
        if page not in ("part", *OF_ONE_PART):
            return self.result.notes
        names = {self.opened, self.sources[self.opened][0].observations.dataset.name}
        return [note for note in self.result.notes if not note.about or names.intersection(note.about)]

    def summary(self) -> list[Table]:
        return [overview_table(self.heading, self.parts)]

    def pages(self) -> list[Page]:
        """A part's pages list only its own exclusions."""
        first, *rest = super().pages()
        return [first, *self._pages_of(self.opened), *rest]

    def own_pages(self) -> list[Page]:
        return [
            Page("plot", "Overview", self._panels),
            Page("verdicts", "Verdicts", tables=self._each_part, in_terminal=True, in_tabs=False),
            *self.shared_pages(),
        ]

    def _pages_of(self, name: str) -> list[Page]:
        one = self.part(name)
        plot, *rest = one.pages()
        title = name if len(name) <= MAX_TAB_LETTERS else f"{name[: MAX_TAB_LETTERS - 1]}…"
        pages = [
            replace(plot, key="part", title=title, tables=one.summary_page().tables),
            *(page for page in rest if page.key in OF_ONE_PART),
        ]
        return [self._named(page, name) for page in pages]

    def _named(self, page: Page, name: str) -> Page:
        # Rows of another data set take no part in the window's selection.
        linked = not isinstance(self.result, BatchResult)

        def named_figure(figure: Figure) -> Figure:
            panels = [replace(panel if linked else panel.unlinked(), title=name) for panel in figure.panels]
            return replace(figure, panels=panels)

        def named_table(table: Table) -> Table:
            return replace(table, title=f"{name}: {table.title}", rows=table.rows if linked else None)

        return replace(page.changing(named_figure, named_table), in_terminal=False)

    def _panels(self, progress: Progress) -> Figure:
        names, panels = list(self.sources)[:MAX_PANELS], []
        for index, name in enumerate(names):
            panel = self.part(name).against_identity(part(progress, index, len(names))).panels[0]
            panel = panel.unlinked() if isinstance(self.result, BatchResult) else panel
            one_line = len(self.sources[name][1].found.fits) == 1
            marks = [_for_a_shared_legend(mark, one_line) for mark in panel.marks]
            panels.append(as_one_of_many(replace(panel, marks=marks, equation=()), name))
        return grid(panels, len(self.sources))

    def _each_part(self, progress: Progress) -> list[Table]:
        checks = {
            name: checks_table("Criteria", each.found.checks, each.settings[LEVEL])
            for name, each in self.parts.items()
            if each.found.checks
        }
        limits = {
            name: replace(Differences(each).table(), footnote="")
            for name, each in self.parts.items()
            if each.found.bland_altman
        }
        return [stacked(self.heading, tables) for tables in (checks, limits) if tables]


def _for_a_shared_legend(mark: Mark, one_line: bool) -> Mark:
    if isinstance(mark, Rule) and mark.key in METHODS and one_line:
        return replace(mark, label="Fitted line")
    if isinstance(mark, Band):
        return replace(mark, label=mark.label.partition(" of ")[0])
    return mark


class GroupOverview(Overview, AgreePresentation):
    result: AgreeResult

    @property
    def heading(self) -> str:
        return self.result.settings[GROUP] or "Y"

    @cached_property
    def sources(self) -> dict[str, tuple[AgreeResult, Agreement]]:
        return {str(each.group): (self.result, each) for each in self.result.groups}

    @cached_property
    def by_y(self) -> dict[str, Observations]:
        return {each.observations.y.name: each.observations for each in self.result.groups}

    @property
    def status(self) -> str:
        """Each Y uses rows of its own."""
        if len(self.by_y) == 1:
            return super().status
        return " · ".join(
            filter(None, (f"{len(self.result.observations.dataset):,} rows", tally(self.parts)))
        )

    @property
    def headline(self) -> str:
        if len(self.by_y) == 1:
            return super().headline
        return f"{listed(list(self.by_y))} against {self.result.observations.x.title} · {self.status}"

    def left_out_pages(self) -> list[Page]:
        if len(self.by_y) == 1:
            return super().left_out_pages()

        def tables(progress: Progress) -> list[Table]:
            return stacked_by_title("Y", {name: left_out_tables(each) for name, each in self.by_y.items()})

        some = any(each.omissions or each.dataset.skipped for each in self.by_y.values())
        return [Page("left-out", "Left out", tables=tables, in_tabs=False)] if some else []

    def shared_pages(self) -> list[Page]:
        unwanted = {"plot", "diagnostics"}
        if not self.result.comparisons:
            unwanted.add("groups")
        if self.result.settings[MORE_Y]:
            unwanted.add("points")
        return [page for page in self.line_pages() if page.key not in unwanted]


class BatchOverview(Overview, BatchPresentation):
    result: BatchResult

    @property
    def heading(self) -> str:
        return "Data set"

    @cached_property
    def sources(self) -> dict[str, tuple[AgreeResult, Agreement]]:
        return {
            name if each.group is None else f"{name}, {each.group}": (result, each)
            for name, result in self.result.results.items()
            if isinstance(result, AgreeResult)
            for each in result.groups
        }

    def shared_pages(self) -> list[Page]:
        return [self.details_page(), *self.left_out_pages()]


def present_comparison(result: AgreeResult | BatchResult, display: Settings) -> Presentation[Result]:
    if isinstance(result, BatchResult):
        return BatchOverview(result, display)
    return AgreePresentation(result, display) if result.whole else GroupOverview(result, display)
