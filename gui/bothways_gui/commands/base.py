"""A command with a menu entry, and what every group of commands works with."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

from bothways.output.pages.page import Page
from bothways_gui.dialogs.prompts import Prompts
from bothways_gui.results import Results, State

Key = QKeySequence.StandardKey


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
        self.session, self.runner, self.window = results.session, results.runner, prompts.window

    def commands(self) -> dict[str, Command]:
        """By the keys under which `menus` places them."""
        raise NotImplementedError

    def has_data(self) -> bool:
        return self.session.dataset is not None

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
