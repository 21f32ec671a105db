"""From any result to its presentation. That of a batch is made of its members'."""

from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, cast

from bothways.analyses.batch import BatchResult
from bothways.analyses.registry import KINDS
from bothways.analyses.result import Result
from bothways.options import Settings
from bothways.output.figures.figure import Dots, Figure
from bothways.output.pages.fit.figures import MAX_PANELS, grid_columns
from bothways.output.pages.page import Page, Presentation
from bothways.output.tables.table import Table, stacked
from bothways.progress import Progress, part


def _stacked_by_title(by_member: dict[str, list[Table]]) -> list[Table]:
    by_title: dict[str, dict[str, Table]] = {}
    for name, tables in by_member.items():
        for table in tables:
            by_title.setdefault(table.title, {})[name] = table
    return [stacked("Data set", tables) for tables in by_title.values()]


class BatchPresentation(Presentation[BatchResult]):
    @cached_property
    def members(self) -> dict[str, Presentation[Result]]:
        return {name: present(result, self.display) for name, result in self.result.results.items()}

    @property
    def status(self) -> str:
        rows = self.result.rows
        return (
            f"{len(self.members):,} of {len(self.members) + len(self.result.failures):,} data sets · "
            f"{rows['used']:,} of {rows['read']:,} rows used"
        )

    @property
    def headline(self) -> str:
        return self.status

    @property
    def subject(self) -> str:
        return "every data set"

    @property
    def excluded(self) -> str:
        return "; ".join(f"{name}, {each.excluded}" for name, each in self.members.items() if each.excluded)

    @property
    def exclusion_label(self) -> str:
        return self.excluded and f"Excluded: {self.excluded}"

    def method_ids(self) -> list[str]:
        return next(iter(self.members.values())).method_ids()

    def summary(self) -> list[Table]:
        """Verdicts come first, as a long table above them would push them out of sight."""
        tables = _stacked_by_title({name: member.summary() for name, member in self.members.items()})
        return sorted(tables, key=lambda table: not any(each.strong for each in table.fields))

    def results(self) -> Table:
        return stacked("Data set", {name: member.results() for name, member in self.members.items()})

    def own_pages(self) -> list[Page]:
        return [
            Page("plot", "Plot", self._overview, in_report=False),
            Page("details", "Details", tables=lambda progress: [self.results()], in_report=False),
            *self.left_out_pages(),
        ]

    def left_out_pages(self) -> list[Page]:
        def tables(progress: Progress) -> list[Table]:
            by_member = {name: page.tables(progress) for name, page in pages.items() if page.tables}
            return _stacked_by_title(by_member)

        pages = {name: page for name, member in self.members.items() for page in member.left_out_pages()}
        return [Page("left-out", "Left out", tables=tables, in_report=False)] if pages else []

    def _overview(self, progress: Progress) -> Figure:
        panels, shown = [], list(self.members.items())[:MAX_PANELS]
        for index, (name, member) in enumerate(shown):
            draw = member.pages()[0].figure
            assert draw is not None
            panel = draw(part(progress, index, len(shown))).panels[0]
            # The rows are those of other data sets, so they take no part in the selection.
            marks = [
                replace(mark, rows=None, label="Excluded" if mark.hollow else mark.label)
                if isinstance(mark, Dots)
                else mark
                for mark in panel.marks
            ]
            panels.append(
                replace(panel, marks=marks, title=name, key="", height=1.0, square=False, equal_aspect=False)
            )
        cut = (
            f"The first {MAX_PANELS} of {len(self.members):,} data sets"
            if len(self.members) > MAX_PANELS
            else ""
        )
        return Figure(panels, max(grid_columns(len(panels)), min(len(panels), 3)), caption=cut)

    def methods_paragraph(self) -> tuple[str, list[str]]:
        name, first = next(iter(self.members.items()))
        paragraph, references = first.methods_paragraph()
        return (
            f"We analysed {len(self.members):,} data sets in the same way, and describe {name} here. "
            + paragraph,
            references,
        )


def present(result: Result, display: Settings | None = None) -> Presentation[Result]:
    batch = isinstance(result, BatchResult)
    first = next(iter(result.results.values())) if isinstance(result, BatchResult) else result
    kind = next(kind for kind in KINDS.values() if kind.result is type(first))
    presentation: Any = BatchPresentation if batch and not kind.shows_batches else resolve_name(kind.pages)
    return cast("Presentation[Result]", presentation(result, display or Settings()))
