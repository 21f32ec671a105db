"""The current analysis's result, and what there is to show of it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from bothways.analyses.registry import KINDS
from bothways.analyses.result import Note, Result
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.figure import Figure
from bothways.output.pages.page import Page, Presentation
from bothways.output.pages.presentations import present
from bothways.output.table import Table
from bothways.progress import Progress
from bothways.project.project import Job
from bothways_gui.session import Session

DATA_PAGE = "data"
"""The data table: a tab, but not a page of any result."""


class State(Enum):
    NOTHING = auto()
    RUNNING = auto()
    STALE = auto()
    CURRENT = auto()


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


def prepare(outcome: Result | str, display: Settings, key: str, progress: Progress) -> Content:
    if isinstance(outcome, str):
        return Content(error=outcome)
    presentation = present(outcome, display)
    pages = {page.key: page for page in presentation.pages()}
    page = None if key == DATA_PAGE else pages.get(key) or next(iter(pages.values()))
    figure = page.figure(progress) if page and page.figure else None
    for panel in figure.panels if figure else ():
        panel.spans  # noqa: B018 - worked out now, and kept
    tables = page.tables(progress) if page and page.tables else []
    dial = pages["dial"].figure(progress) if "dial" in pages and pages["dial"].figure else None
    tabs = [each for each in pages.values() if each.in_tabs]
    return Content(
        presentation,
        "",
        tabs,
        presentation.summary(),
        outcome.notes,
        presentation.status,
        page,
        figure,
        tables,
        dial,
    )


class Results(QObject):
    content_changed = Signal()
    state_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.runner = session, session.runner
        self.live = True
        self.page = "plot"
        self.content = Content()
        self.state = State.NOTHING
        self._outcomes: dict[int, tuple[Job, Result | str]] = {}
        self._running: tuple[int, Job] | None = None
        self._declined: tuple[int, Job] | None = None
        """The job that the user cancelled, which does not start again by itself."""
        self._asked: object = None
        self._shown: object = None
        self._shown_for: object = None
        session.changed.connect(self.refresh)
        self.runner.cancelled.connect(self._stop)

    def set_live(self, live: bool) -> None:
        self.live = live
        self.refresh()

    def show_page(self, key: str) -> None:
        self.page, self._declined = key, self._declined if self._running_was_cancelled() else None
        self.refresh()

    def run(self) -> None:
        self._declined = self._asked = None
        self.refresh(forced=True)

    def refresh(self, forced: bool = False) -> None:
        key, analysis, project = self.session.current, self.session.analysis, self.session.project
        place = (self.session.store, key, analysis and analysis.kind)
        if place != self._shown_for:
            self._leave(place)
        self._outcomes = {
            each: kept
            for each, kept in self._outcomes.items()
            if each in project.analyses and kept[0].kind == project.analyses[each].kind
        }
        if key is None or analysis is None:
            self._set_state(State.NOTHING)
            return
        job, last = project.job(analysis), self._outcomes.get(key)
        fresh = last is not None and last[0] == job
        if self._running not in (None, (key, job)):
            self.runner.cancel("result")
            self._running = None
        automatic = last is None or (self.live and KINDS[analysis.kind].follows_changes)
        if not fresh and self._running is None and (forced or (automatic and self._declined != (key, job))):
            self._start(key, job)
        view = last and (last[1], analysis.display, self.page)
        if (
            view
            and view != self._asked
            and self._declined != (key, job)
            and (self._running is None or self._asked is None)
        ):
            self._ask_for(view)
        if fresh and view == self._shown:
            self._set_state(State.CURRENT)
        else:
            self._set_state(
                State.RUNNING if self._running or (fresh and self._declined != (key, job)) else State.STALE
            )

    def _running_was_cancelled(self) -> bool:
        return (
            self._declined is not None
            and self._outcomes.get(self._declined[0], (None,))[0] != self._declined[1]
        )

    def _leave(self, place: tuple[object, ...]) -> None:
        if not isinstance(self._shown_for, tuple) or place[0] is not self._shown_for[0]:
            self._outcomes.clear()
        self.runner.cancel("result")
        self.runner.cancel("page")
        self._shown_for, self._running, self._asked, self._shown = place, None, None, None
        self.page, self.content = "plot", Content()
        self.content_changed.emit()

    def _start(self, key: int, job: Job) -> None:
        def keep(outcome: Result | BothwaysError) -> None:
            self._outcomes[key] = (job, str(outcome) if isinstance(outcome, BothwaysError) else outcome)
            self._running = None
            self.refresh()

        self._running = (key, job)
        self.runner.start("result", job.run, keep, keep, label=KINDS[job.kind].title)

    def _ask_for(self, view: tuple[Result | str, Settings, str]) -> None:
        def show(content: Content) -> None:
            self.content, self._shown = content, view
            self.content_changed.emit()
            self.refresh()

        def show_error(error: BothwaysError) -> None:
            show(Content(error=str(error), pages=self.content.pages))

        self._asked = view
        self.runner.start(
            "page", lambda progress: prepare(*view, progress), show, show_error, label="Drawing"
        )

    def _stop(self) -> None:
        key, analysis = self.session.current, self.session.analysis
        if self.state is State.RUNNING and key is not None and analysis is not None:
            self._declined, self._running, self._asked = (
                (key, self.session.project.job(analysis)),
                None,
                self._shown,
            )
            self.refresh()

    def _set_state(self, state: State) -> None:
        self.state = state
        self.state_changed.emit()
