"""Every command that has a menu entry: its words, its key, what it does, and when it can be used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QKeySequence

from bothways.analyses.registry import KINDS
from bothways_gui.commands.analysing import Analysing
from bothways_gui.commands.editing_data import EditingData
from bothways_gui.commands.exporting import Exporting
from bothways_gui.commands.importing import ImportCommands
from bothways_gui.commands.project_files import ProjectFiles
from bothways_gui.commands.viewing import Viewing
from bothways_gui.results import State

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


def commands(
    files: ProjectFiles,
    bring: ImportCommands,
    analyse: Analysing,
    edit: EditingData,
    export: Exporting,
    view: Viewing,
) -> dict[str, Command]:
    session, results = view.session, view.results

    def has_data() -> bool:
        return session.dataset is not None

    def has_rows() -> bool:
        return len(session.selection) > 0

    def has_result() -> bool:
        return results.state is State.CURRENT and results.content.presentation is not None

    def has_points() -> bool:
        return has_result() and any(page.key == "points" for page in results.content.pages)

    new_analyses = {
        f"new_{key}": Command(
            f"New {kind.title.title()}",
            kind.summary,
            partial(analyse.add, key),
            has_data,
            (f"Ctrl+{number}",),
            key,
            kind.title,
        )
        for number, (key, kind) in enumerate(KINDS.items(), 1)
    }
    return new_analyses | {
        "new": Command("&New Project", "Start an empty project.", files.new, keys=(Key.New,), icon="new"),
        "open": Command(
            "&Open…", "Open a project, or a data file.", bring.ask_and_open, keys=(Key.Open,), icon="open"
        ),
        "import": Command(
            "&Import Data…",
            "Add a data file to the project.",
            bring.ask_and_import,
            keys=("Ctrl+I",),
            icon="import",
            short="Import",
        ),
        "import_preview": Command(
            "Import with &Preview…",
            "See how a file is read, and change that.",
            partial(bring.ask_and_import, True),
        ),
        "save": Command("&Save", "Save the project.", files.save, keys=(Key.Save,), icon="save"),
        "save_as": Command(
            "Save &As…", "Save the project under another name.", files.save_as, keys=("Ctrl+Shift+S",)
        ),
        "quit": Command("&Quit", "Close Bothways.", view.window.close, keys=("Ctrl+Q",)),
        "undo": Command(
            "&Undo",
            "Undo the last change.",
            session.undo,
            lambda: session.store.undo_name,
            (Key.Undo,),
            "undo",
            "Undo",
        ),
        "redo": Command(
            "&Redo",
            "Make the change again.",
            session.redo,
            lambda: session.store.redo_name,
            (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            "redo",
            "Redo",
        ),
        "copy": Command(
            "&Copy", "Copy the cells, table or figure that has the focus.", view.copy, has_data, (Key.Copy,)
        ),
        "paste": Command(
            "&Paste",
            "Paste into the table, or as a new data set.",
            view.paste,
            keys=(Key.Paste,),
            icon="paste",
        ),
        "rename": Command("Re&name…", "Rename the current data set or analysis.", analyse.rename, has_data),
        "duplicate": Command(
            "D&uplicate", "Copy the current data set or analysis.", analyse.duplicate, has_data, ("Ctrl+D",)
        ),
        "delete": Command("&Delete", "Delete the current data set or analysis.", analyse.delete, has_data),
        "type": Command(
            "&New Empty Data Set", "Start a table to type or paste into.", bring.type_in, icon="table"
        ),
        "generate": Command(
            "&Generate Noisy Data…",
            "Make noisy data about a known line.",
            bring.generate,
            keys=("Ctrl+G",),
            icon="generate",
            short="Generate",
        ),
        "load": Command(
            "&Load from Another Project…", "Copy data sets from a saved project.", bring.load_from_project
        ),
        "reload": Command(
            "&Reload from File",
            "Read the data set's file again, and keep its analyses.",
            bring.reload,
            lambda: session.dataset is not None and session.dataset.source,
            ("Ctrl+Shift+R",),
        ),
        "exclude": Command(
            "E&xclude",
            "Leave the selected points out of every analysis.",
            edit.exclude,
            has_rows,
            ("Ctrl+E",),
            "exclude",
        ),
        "exclude_why": Command(
            "Exclude &with a Reason…",
            "Exclude the selected points, and record why.",
            partial(edit.exclude, ask_why=True),
            has_rows,
        ),
        "restore": Command(
            "Res&tore",
            "Use the selected points again.",
            partial(edit.exclude, False),
            has_rows,
            ("Ctrl+Shift+E",),
            "restore",
        ),
        "insert_rows": Command(
            "&Insert Rows", "Insert blank rows above the selected ones.", edit.insert_rows, has_data
        ),
        "delete_rows": Command("&Delete Rows", "Delete the selected rows.", edit.delete_rows, has_rows),
        "add_column": Command(
            "&Add Column…",
            "Add a column to type into, or one that follows a formula.",
            edit.add_column,
            has_data,
            icon="add",
        ),
        "edit_column": Command(
            "&Edit Column…",
            "Change the current column's name, unit or formula.",
            lambda: edit.edit_column(view.workspace().data.current_column),
            view.shows_data,
        ),
        "delete_column": Command(
            "Delete &Column",
            "Delete the current column.",
            lambda: edit.delete_column(view.workspace().data.current_column),
            view.shows_data,
        ),
        "run": Command(
            "&Run",
            "Bring the results up to date.",
            results.run,
            lambda: session.analysis,
            ("Ctrl+R", "F5"),
            "run",
        ),
        "live": Command(
            "&Live",
            "Let quick analyses follow every change.",
            lambda: results.set_live(not results.live),
            toggles=True,
        ),
        "cancel": Command(
            "&Cancel", "Stop the work in progress.", view.runner.cancel_visible, keys=("Ctrl+.",)
        ),
        "which": Command(
            "&Which Line Should I Use?",
            "Simulate data like these, and see which method does best.",
            partial(analyse.add, "simulate"),
            has_data,
            icon="question",
            short="Which line?",
        ),
        "selecting": Command(
            "&Select by Dragging",
            "Drag to select points, not to pan. Holding Shift does the same.",
            lambda: view.workspace().plot.toggle_selecting(),
            has_data,
            icon="select",
            toggles=True,
        ),
        "reset": Command(
            "&Reset Zoom",
            "Show all the points. A double click does the same.",
            lambda: view.workspace().plot.reset(),
            has_data,
            ("Ctrl+0",),
            "reset",
        ),
        "next_page": Command(
            "&Next Page",
            "Go to the next tab.",
            lambda: view.workspace().turn_page(1),
            has_data,
            (Key.NextChild,),
        ),
        "previous_page": Command(
            "&Previous Page",
            "Go to the previous tab.",
            lambda: view.workspace().turn_page(-1),
            has_data,
            ("Ctrl+Shift+Tab", Key.PreviousChild),
        ),
        "export_figure": Command(
            "Export &Figure…",
            "Export a figure as PDF, SVG, PNG or TIFF.",
            export.figure,
            has_result,
            ("Ctrl+Shift+F",),
            "fit",
        ),
        "report": Command(
            "&Report…",
            "Save a typeset PDF of this analysis.",
            export.report,
            has_result,
            ("Ctrl+P",),
            "report",
        ),
        "project_report": Command(
            "Report of the &Whole Project…",
            "Save a typeset PDF of every analysis.",
            export.project_report,
            lambda: session.project.analyses,
        ),
        "export_results": Command(
            "Results &Table…",
            "Export the results at full precision.",
            lambda: export.table(export.results_table(), "results"),
            has_result,
            icon="table",
        ),
        "export_points": Command(
            "Table of &Points…",
            "Export each point's projection and residual.",
            lambda: export.table(export.points_table(), "points"),
            has_points,
        ),
        "export_data": Command("&Data Set…", "Export the data set.", export.data_set, has_data),
        "copy_figure": Command(
            "Copy F&igure", "Copy the figure as an image.", export.copy_figure, has_result
        ),
        "copy_results": Command(
            "Copy R&esults",
            "Copy the results as a table.",
            lambda: export.copy_table(export.results_table()),
            has_result,
        ),
        "copy_points": Command(
            "Copy Table of P&oints",
            "Copy each point's projection and residual.",
            lambda: export.copy_table(export.points_table()),
            has_points,
        ),
        "copy_methods": Command(
            "Copy &Methods Paragraph",
            "Copy a paragraph for a paper, with its references.",
            export.copy_methods,
            has_result,
        ),
        "copy_python": Command(
            "Copy as P&ython",
            "Copy Python that repeats this analysis.",
            partial(export.copy_as, True),
            lambda: session.analysis,
        ),
        "copy_command": Command(
            "Copy as &Command",
            "Copy a command that repeats this analysis.",
            partial(export.copy_as, False),
            lambda: session.analysis,
        ),
        "help": Command(
            "The &Methods",
            "What each method assumes, and when to use it.",
            view.show_help,
            keys=(Key.HelpContents, "F1"),
            icon="question",
        ),
        "about": Command("&About Bothways", "The version and the licence.", view.show_about),
    }
