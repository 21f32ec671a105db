"""The commands that depend on what is on screen: copying, pasting, and help."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from bothways.project.appearance import SELECTED
from bothways.version import __version__
from bothways_gui.commands.base import PDF_KIND, Command, Commands, Key
from bothways_gui.commands.editing_data import EditingData
from bothways_gui.commands.exporting import Exporting
from bothways_gui.commands.importing import ImportCommands
from bothways_gui.content import DATA_PAGE
from bothways_gui.dialogs.prompts import answered
from bothways_gui.widgets.tables import TableBox

if TYPE_CHECKING:
    from bothways_gui.panels.workspace import Workspace


class Viewing(Commands):
    def __init__(
        self,
        importing: ImportCommands,
        editing: EditingData,
        exporting: Exporting,
        workspace: Callable[[], "Workspace"],
    ) -> None:
        super().__init__(exporting.results, exporting.prompts)
        self._importing, self._editing, self._exporting = importing, editing, exporting
        self.workspace = workspace

    def commands(self) -> dict[str, Command]:
        return {
            "copy": Command(
                "&Copy",
                "Copy the cells, table or figure that has the focus.",
                self.copy,
                self.has_data,
                (Key.Copy,),
            ),
            "paste": Command(
                "&Paste",
                "Paste into the table, or as a new data set.",
                self.paste,
                keys=(Key.Paste,),
                icon="paste",
            ),
            "edit_column": Command(
                "&Edit Column…",
                "Change the current column's name, unit or formula.",
                lambda: self._editing.edit_column(self.workspace().data.current_column),
                self.shows_data,
            ),
            "delete_column": Command(
                "Delete &Column",
                "Delete the current column.",
                lambda: self._editing.delete_column(self.workspace().data.current_column),
                self.shows_data,
            ),
            "selecting": Command(
                "&Select by Dragging",
                "Drag to select points, not to pan. Holding Shift does the same.",
                lambda: self.workspace().plot.toggle_selecting(),
                self.has_data,
                icon="select",
                toggles=True,
            ),
            "reset": Command(
                "&Reset Zoom",
                "Show all the points. A double click does the same.",
                lambda: self.workspace().plot.reset(),
                self.has_data,
                ("Ctrl+0",),
                "reset",
            ),
            "next_page": Command(
                "&Next Page",
                "Go to the next tab.",
                lambda: self.workspace().turn_page(1),
                self.has_data,
                (Key.NextChild,),
            ),
            "previous_page": Command(
                "&Previous Page",
                "Go to the previous tab.",
                lambda: self.workspace().turn_page(-1),
                self.has_data,
                # Qt's Ctrl is a Mac's Command key, with which Tab switches applications.
                (f"{'Meta' if sys.platform == 'darwin' else 'Ctrl'}+Shift+Tab", Key.PreviousChild),
            ),
            "help": Command(
                "The &Methods",
                "What each method assumes, and when to use it.",
                self.show_help,
                keys=(Key.HelpContents, "F1"),
                icon="question",
            ),
            "check": Command(
                "&Check This Installation…",
                "Run cases whose answers are known, and save a dated PDF of what was found.",
                self.check_installation,
            ),
            "about": Command("&About Bothways", "The version and the licence.", self.show_about),
        }

    def shows_data(self) -> bool:
        return self.has_data() and (not self.has_analysis() or self.results.page == DATA_PAGE)

    def copy(self) -> None:
        focus = QApplication.focusWidget()
        box = focus and focus.parentWidget()
        if isinstance(box, TableBox):
            box.stack.copy_requested.emit(box.table)
        elif self.shows_data():
            if (block := self.workspace().data.selected_block()).fields:
                self._exporting.copy_table(lambda progress: block, header=False)
        elif self.has_result() and self.results.content.figure:
            self._exporting.copy_figure()
        elif self.has_result():
            self._exporting.copy_table(self._exporting.results_table())

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        if self.shows_data() and (len(self.dataset) > 0 or "\t" not in text):
            self.workspace().data.paste(text)
        else:
            self._importing.paste(text)

    def show_help(self, method: str = "") -> None:
        """By default, on the method that has the focus, or else the selected one."""
        from bothways_gui.dialogs.method_help import MethodHelp

        focus, analysis = QApplication.focusWidget(), self.session.analysis
        kind, _, focused = (focus.objectName() if focus else "").partition(":")
        presentation = self.results.content.presentation
        shown = presentation.method_ids() if presentation else []
        selected = analysis and analysis.display[SELECTED]
        if not method and kind == "method":
            method = focused
        if not method and shown:
            method = selected if selected and selected in shown else shown[0]
        answered(MethodHelp(self.window, self.runner, method))

    def check_installation(self) -> None:
        from bothways.installation.checking import check, report_name
        from bothways.installation.results import Check

        def tell(found: Check) -> None:
            self.prompts.choose(
                f"{found.verdict}\nThe record is {path}.", ["Close"], problem=not found.passed
            )

        if path := self.prompts.file_to_save("Save the Record of the Check", report_name(), PDF_KIND):
            self.runner.start("check", lambda progress: check(path), tell, label="Checking", must_finish=True)

    def show_about(self) -> None:
        self.prompts.choose(
            f"Bothways {__version__}\nStraight lines for data with error in both x and y.\nFree software, "
            "under the MIT licence.",
            ["Close"],
        )
