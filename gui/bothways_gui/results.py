"""Keeping the current analysis's result up to date, and knowing when it is not."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from bothways.analyses.registry import KINDS
from bothways.analyses.result import Result
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.pages.composing import Composer
from bothways.project.project import Job, Project
from bothways.project.style import BESIDE, OVERLAY
from bothways_gui.content import Content, View, prepare
from bothways_gui.session import Place, Session


class State(Enum):
    NOTHING = auto()
    RUNNING = auto()
    STALE = auto()
    CURRENT = auto()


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
        self.zoom: Callable[[], Mapping[str, str]] = dict
        """Gives the limits of the plot on screen, as style options, if the user has moved them."""
        self._outcomes: dict[int, tuple[Job, Result | str]] = {}
        self._linked: dict[Job, Result] = {}
        """Results of the other analyses that a figure draws on."""
        self._running: tuple[int, Job] | None = None
        self._declined: tuple[int, Job] | None = None
        """The job that the user cancelled, which does not start again by itself."""
        self._asked: View | None = None
        """The last view whose content was asked for. It is `_shown` once that has come."""
        self._shown: View | None = None
        self._preparing = False
        self._shown_for: Place | None = None
        session.changed.connect(self.refresh)
        self.runner.cancelled.connect(self._stop)

    def known(self) -> dict[Job, Result]:
        return {job: outcome for job, outcome in self._outcomes.values() if isinstance(outcome, Result)}

    @property
    def style(self) -> Settings:
        """Of the figure on screen."""
        analysis = self.session.analysis
        return analysis.styles.get(self.content.page_key, Settings()) if analysis else Settings()

    def set_style(self, style: Settings, gesture: object = None) -> None:
        if self.content.figure is not None:
            self.set_styles({self.content.page_key: style}, gesture)

    def set_styles(self, styles: Mapping[str, Settings], gesture: object = None) -> None:
        if analysis := self.session.analysis:
            styles = {page: each for page, each in {**analysis.styles, **styles}.items() if each.given}
            self.session.change_analysis("Style the figure", replace(analysis, styles=styles), gesture)

    def composer(self) -> Composer | None:
        analysis, presentation = self.session.analysis, self.content.presentation
        if analysis is None or presentation is None:
            return None
        return Composer(presentation, analysis.styles, self.session.project, self._linked | self.known())

    def set_live(self, live: bool) -> None:
        self.live = live
        self.refresh()

    def show_page(self, key: str) -> None:
        self.page = key
        self.refresh()

    def run(self) -> None:
        self._declined = self._asked = None
        self.refresh(forced=True)

    def refresh(self, forced: bool = False) -> None:
        key, analysis, project = self.session.current, self.session.analysis, self.session.project
        if self.session.place != self._shown_for:
            self._leave(self.session.place)
        self._outcomes = {each: kept for each, kept in self._outcomes.items() if each in project.analyses}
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
        linked = any(style[OVERLAY] or style[BESIDE] for style in analysis.styles.values())
        view = last and View(
            last[1], analysis.display, self.page, analysis.styles, project if linked else Project()
        )
        if view and view != self._asked and (self._running is None or self._asked is None):
            self._ask_for(view)
        if fresh and view == self._shown:
            self._set_state(State.CURRENT)
        elif self._running or (fresh and self._preparing):
            self._set_state(State.RUNNING)
        else:
            self._set_state(State.STALE)

    def _leave(self, place: Place) -> None:
        if self._shown_for is None or place.store is not self._shown_for.store:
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

    def _ask_for(self, view: View) -> None:
        def show(content: Content) -> None:
            self.content, self._shown, self._preparing = content, view, False
            self.content_changed.emit()
            self.refresh()

        def show_error(error: BothwaysError) -> None:
            show(Content(error=str(error), pages=self.content.pages))

        self._asked, self._preparing = view, True
        jobs = set(map(view.project.job, view.project.analyses.values()))
        known = self._linked = {
            job: each for job, each in (self._linked | self.known()).items() if job in jobs
        }
        self.runner.start(
            "page", lambda progress: prepare(view, known, progress), show, show_error, label="Drawing"
        )

    def _stop(self) -> None:
        self._declined, self._running, self._preparing = self._running or self._declined, None, False
        self.refresh()

    def _set_state(self, state: State) -> None:
        self.state = state
        self.state_changed.emit()
