"""A command with a menu entry, and what every group of commands works with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QKeySequence

from bothways.analyses.result import Result
from bothways.data.dataset import Dataset
from bothways.output.pages.page import Page, Presentation
from bothways.progress import Progress
from bothways.project.project import Analysis
from bothways_gui.dialogs.prompts import Prompts
from bothways_gui.results import Results, State

Key = QKeySequence.StandardKey
PDF_KIND = {"PDF": (".pdf",)}


@dataclass(frozen=True)
class Command:
    text: str
    help: str
    run: Callable[[], object]
    when: Callable[[], object] = lambda: True
    keys: tuple[Key | str, ...] = ()
    icon: str = ""
    short: str = ""
    """Its words on a button."""
    toggles: bool = False


class Commands:
    def __init__(self, results: Results, prompts: Prompts) -> None:
        self.results, self.prompts = results, prompts
        self.preferences = prompts.preferences
        self.session, self.runner, self.window = results.session, results.runner, prompts.window

    def commands(self) -> dict[str, Command]:
        """By the keys under which `menus` places them."""
        raise NotImplementedError

    # These three are for a command whose `when` has made sure that there is one.

    @property
    def dataset(self) -> Dataset:
        assert self.session.dataset is not None
        return self.session.dataset

    @property
    def analysis(self) -> Analysis:
        assert self.session.analysis is not None
        return self.session.analysis

    @property
    def presentation(self) -> Presentation[Result]:
        assert self.results.content.presentation is not None
        return self.results.content.presentation

    def has_data(self) -> bool:
        return self.session.dataset is not None

    def has_analysis(self) -> bool:
        return self.session.analysis is not None

    def has_rows(self) -> bool:
        return len(self.session.selection) > 0

    def has_result(self) -> bool:
        return self.results.state is State.CURRENT and self.results.content.presentation is not None

    def has_points(self) -> bool:
        return self.has_result() and self.points_page() is not None

    def points_page(self) -> Page | None:
        """It may have no tab."""
        shown = self.results.content.presentation
        return next((page for page in shown.pages() if page.key == "points"), None) if shown else None

    def export(
        self,
        title: str,
        name: str,
        kinds: Mapping[str, Sequence[str]],
        write: Callable[[Path, Progress], None],
    ) -> None:
        """Ask for a file's name, and write it off the window's thread."""
        if path := self.prompts.file_to_save(title, name, kinds):
            self.runner.start(
                ("export", path),
                lambda progress: write(path, progress),
                lambda _: self.session.told.emit(f"Saved {path.name}."),
                label=f"Writing {path.name}",
                must_finish=True,
            )
