"""From any result to its presentation. That of a batch is made of its members'."""

from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name

from bothways.analyses.batch import FOR_DATASET, BatchResult, OwnSetting
from bothways.analyses.registry import KINDS
from bothways.analyses.result import Result
from bothways.data.pairing.derived import derivation
from bothways.options import Settings
from bothways.output.figures.figure import Figure
from bothways.output.pages.derivation import account_tables
from bothways.output.pages.fit.prose import SOFTWARE
from bothways.output.pages.grids import MAX_PANELS, as_one_of_many, grid
from bothways.output.pages.page import Page, Presentation
from bothways.output.tables.stacking import stacked, stacked_by_title
from bothways.output.tables.table import Table
from bothways.points.weights import weight_formula
from bothways.progress import Progress, part
from bothways.wording import counted, listed

MAX_DESCRIBED = 6
"""A methods paragraph describes at most so many ways of analysing the data sets."""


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
        return list(dict.fromkeys(each for member in self.members.values() for each in member.method_ids()))

    def summary(self) -> list[Table]:
        """Verdicts come first, as a long table above them would push them out of sight."""
        tables = stacked_by_title(
            "Data set", {name: member.summary() for name, member in self.members.items()}
        )
        return sorted(tables, key=lambda table: not any(each.strong for each in table.fields))

    def results(self) -> Table:
        return stacked("Data set", {name: member.results() for name, member in self.members.items()})

    def own_pages(self) -> list[Page]:
        return [
            Page("plot", "Plot", self._overview, in_report=False),
            self.details_page(),
            *self.left_out_pages(),
        ]

    def left_out_pages(self) -> list[Page]:
        def tables(progress: Progress) -> list[Table]:
            by_member = {name: page.tables(progress) for name, page in pages.items() if page.tables}
            return stacked_by_title("Data set", by_member)

        pages = {name: page for name, member in self.members.items() for page in member.left_out_pages()}
        return [Page("left-out", "Left out", tables=tables, in_report=False)] if pages else []

    def source_pages(self) -> list[Page]:
        """A report has these with each data set."""
        datasets = [result.observations.dataset for result in self.result.results.values()]
        if not any(map(derivation, datasets)):
            return []

        def tables(progress: Progress) -> list[Table]:
            return [table for dataset in datasets for table in account_tables(dataset)]

        return [Page("pairing", "Sources", tables=tables, in_report=False)]

    def _overview(self, progress: Progress) -> Figure:
        panels, shown = [], list(self.members.items())[:MAX_PANELS]
        for index, (name, member) in enumerate(shown):
            draw = member.pages()[0].figure
            assert draw is not None
            panel = draw(part(progress, index, len(shown))).panels[0].unlinked()
            panels.append(as_one_of_many(panel, name))
        figure = grid(panels, len(self.members), "data sets")
        return replace(figure, columns=3) if len(panels) == 4 else figure

    def methods_paragraph(self) -> tuple[str, list[str]]:
        """One data set stands for all those that were analysed as it was."""
        ways = self._analysed_alike()
        count = counted(len(self.members), "data set")
        said = [f"We analysed {count}, in {len(ways):,} ways."] if len(ways) > 1 else []
        references = set[str]()
        for names in ways[:MAX_DESCRIBED]:
            paragraph, cited = self.members[names[0]].methods_paragraph()
            if len(names) == 1:
                said.append(f"We analysed {names[0]} as follows.")
            else:
                which = listed(names, 20) if len(ways) > 1 else count
                said.append(f"We analysed {which} in the same way, and describe {names[0]} here.")
            said.append(paragraph.removesuffix(f" {SOFTWARE}"))
            references.update(cited)
        if rest := [name for names in ways[MAX_DESCRIBED:] for name in names]:
            said.append(f"The results name the lines and intervals of {listed(rest, 20)}.")
        return " ".join([*said, SOFTWARE]), sorted(references)

    def _analysed_alike(self) -> list[list[str]]:
        """The names of those with the same settings of their own, lines and kinds of interval."""
        alike: dict[object, list[str]] = {}
        for name, result in self.result.results.items():
            entries = (OwnSetting.split(text, name) for text in self.result.settings[FOR_DATASET])
            settings = frozenset((each.key, each.value) for each in entries if each)
            lines = frozenset(
                (fit.title, fit.interval, weight_formula(fit.problem.settings))
                for fit in getattr(result, "fits", [])
            )
            alike.setdefault((settings, lines), []).append(name)
        return list(alike.values())


def present(result: Result, display: Settings | None = None) -> Presentation[Result]:
    first = next(iter(result.results.values())) if isinstance(result, BatchResult) else result
    kind = next(kind for kind in KINDS.values() if kind.result is type(first))
    display = display or Settings()
    if isinstance(result, BatchResult) and not kind.shows_batches:
        return BatchPresentation(result, display)
    presentation: Presentation[Result] = resolve_name(kind.pages)(result, display)
    return presentation
