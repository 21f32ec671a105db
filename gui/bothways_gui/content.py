"""What there is to show of one result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bothways.analyses.batch import BatchResult
from bothways.analyses.result import Note, Result
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.figures.figure import Figure
from bothways.output.figures.style import styled
from bothways.output.pages.composing import Composer
from bothways.output.pages.page import Page, Presentation
from bothways.output.pages.presentations import present
from bothways.output.tables.table import Table
from bothways.points.column_roles import suggested_errors
from bothways.progress import Progress
from bothways.project.project import Job, Project
from bothways.project.style import REUSABLE

DATA_PAGE = "data"
"""The data table: a tab, but not a page of any result."""
LEFT_OUT_PAGE = "left-out"


@dataclass(frozen=True, eq=False)
class Content:
    """Everything on screen for one result, worked out off the window's thread."""

    presentation: Presentation[Result] | None = None
    error: str = ""
    pages: list[Page] = field(default_factory=list)
    summary: list[Table] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    status: str = ""
    page: Page | None = None
    figure: Figure | None = None
    tables: list[Table] = field(default_factory=list)
    dial: Figure | None = None
    in_force: Settings = field(default_factory=Settings)
    """The settings, with those that the analysis worked out."""
    suggested_errors: dict[str, Any] = field(default_factory=dict)
    left_out: str = ""
    """A name for what the page of that kind lists, if there is one."""

    @property
    def page_key(self) -> str:
        return self.page.key if self.page else ""


@dataclass(frozen=True)
class View:
    """All that the content depends on."""

    outcome: Result | str
    display: Settings
    page: str
    styles: Mapping[str, Settings]
    project: Project
    """Empty unless a figure draws on other analyses."""


def _figure(composer: Composer, page: Page, progress: Progress) -> Figure:
    """A style that no longer suits the data must not hide the plot, where it can be put right."""
    style = composer.styles.get(page.key, Settings())
    try:
        return styled(composer.figure(page, style, progress), style)
    except BothwaysError as problem:
        style = style.only(REUSABLE)
        figure = styled(composer.figure(page, style, progress), style)
        return replace(figure, caption=f"Part of this figure's style is not shown. {problem}")


def prepare(view: View, known: dict[Job, Result], progress: Progress) -> Content:
    outcome, key = view.outcome, view.page
    if isinstance(outcome, str):
        return Content(error=outcome)
    presentation = present(outcome, view.display)
    pages = {page.key: page for page in presentation.pages()}
    page = None if key == DATA_PAGE else pages.get(key) or next(iter(pages.values()))
    composer = Composer(presentation, view.styles, view.project, known)
    figure = _figure(composer, page, progress) if page and page.figure else None
    for panel in figure.panels if figure else ():
        panel.spans  # noqa: B018 - worked out now, and kept
    tables = page.tables(progress) if page and page.tables else []
    dial = pages["dial"].figure(progress) if "dial" in pages and pages["dial"].figure else None
    tabs = [each for each in pages.values() if each.in_tabs or each is page]
    first = next(iter(outcome.results.values())) if isinstance(outcome, BatchResult) else outcome
    observations = outcome.observations
    left_out = "Rows left out" if observations.omissions else "Skipped lines"
    return Content(
        presentation=presentation,
        pages=tabs,
        summary=presentation.summary(),
        notes=outcome.notes,
        status=presentation.status,
        page=page,
        figure=figure,
        tables=tables,
        dial=dial,
        in_force=first.settings,
        suggested_errors=suggested_errors(
            observations.dataset, observations.x, observations.y, observations.settings
        ),
        left_out=left_out if LEFT_OUT_PAGE in pages else "",
    )
