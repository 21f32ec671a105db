"""What a result looks like, to any view."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from bothways.analyses.result import Result
from bothways.data.pairing.derived import derivation
from bothways.options import Option, Settings
from bothways.output.figures.figure import Figure
from bothways.output.pages.derivation import account_tables, paired_time, series_figure
from bothways.output.pages.left_out import MAX_LISTED, excluded_rows, exclusion_label, left_out_tables
from bothways.output.pages.scatter import as_fitted
from bothways.output.tables.table import Table
from bothways.progress import Progress

R = TypeVar("R", bound=Result, covariant=True)


@dataclass(frozen=True)
class Page:
    """Its figure and tables are worked out only when it is shown."""

    key: str
    title: str
    figure: Callable[[Progress], Figure] | None = None
    tables: Callable[[Progress], list[Table]] | None = None
    controls: tuple[Option[Any], ...] = ()
    """The display options that bear on it."""
    in_report: bool = True
    in_terminal: bool = False
    in_tabs: bool = True
    """If not, it has a tab only while a note or a command has it open."""
    when_empty: str = ""
    """What to do if it has nothing to show."""

    def changing(
        self, each_figure: Callable[[Figure], Figure], each_table: Callable[[Table], Table]
    ) -> "Page":
        """The changes are made when it is shown."""
        figure, tables = self.figure, self.tables
        return replace(
            self,
            figure=(lambda progress: each_figure(figure(progress))) if figure else None,
            tables=(lambda progress: list(map(each_table, tables(progress)))) if tables else None,
        )


@dataclass(frozen=True, eq=False)
class Presentation(ABC, Generic[R]):
    result: R
    display: Settings
    leads_with_notes: ClassVar[bool] = False
    """Whether the answer is in the notes, with the tables as evidence."""

    @abstractmethod
    def summary(self) -> list[Table]:
        """The answer in brief."""

    @abstractmethod
    def own_pages(self) -> list[Page]:
        """The first holds the main figure."""

    @abstractmethod
    def methods_paragraph(self) -> tuple[str, list[str]]:
        """What was done, ready for a paper, and its references."""

    def results(self) -> Table:
        """Every number that was found."""
        return self.summary()[0]

    @property
    def excluded(self) -> str:
        """The numbers of the rows that the user excluded, which every export lists."""
        return excluded_rows(self.result.observations.dataset, MAX_LISTED)

    def full_table(self) -> Table:
        return replace(self.results(), excluded=self.excluded)

    def pages(self) -> list[Page]:
        return [self._listing_exclusions(page) for page in (*self.own_pages(), *self.source_pages())]

    def source_pages(self) -> list[Page]:
        """For data that were made from others."""
        observations = self.result.observations
        if (origin := derivation(dataset := observations.dataset)) is None:
            return []
        title = "Pairing" if origin.is_pairing else "Sources"
        pages = [Page("pairing", title, tables=lambda progress: account_tables(dataset))]
        if (time := paired_time(dataset)) is not None and not (observations.x_time or observations.y_time):
            x, y = observations.x, observations.y
            pages.insert(0, Page("series", "Over time", lambda progress: series_figure(time, x, y)))
        return pages

    def summary_page(self) -> Page:
        return self._listing_exclusions(Page("summary", "Summary", tables=lambda progress: self.summary()))

    def details_page(self, title: str = "Details") -> Page:
        return Page("details", title, tables=lambda progress: [self.results()], in_report=False)

    def _listing_exclusions(self, page: Page) -> Page:
        """A table of the data's own rows needs no such list."""
        dataset = self.result.observations.dataset
        return page.changing(
            lambda figure: replace(figure, footnote=self.exclusion_label, dataset=dataset),
            lambda table: replace(table, excluded=self.excluded) if table.rows is None else table,
        )

    @property
    def exclusion_label(self) -> str:
        return exclusion_label(self.result.observations.dataset)

    def method_ids(self) -> list[str]:
        """The methods that were used."""
        return list(dict.fromkeys(fit.method for fit in getattr(self.result, "fits", [])))

    def left_out_pages(self) -> list[Page]:
        observations = self.result.observations
        if not (observations.omissions or observations.dataset.skipped):
            return []
        return [
            Page("left-out", "Left out", tables=lambda progress: left_out_tables(observations), in_tabs=False)
        ]

    @property
    def headline(self) -> str:
        """What was analysed."""
        x, y = as_fitted(self.result.observations)
        return f"{y.title} against {x.title} · {self.status}"

    @property
    def subject(self) -> str:
        return self.result.observations.dataset.name

    @property
    def status(self) -> str:
        return self.result.observations.summary
