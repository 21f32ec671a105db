"""Where the commands stand in the menus and the toolbar."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from bothways.analyses.registry import KINDS
from bothways.project.examples import example_titles
from bothways_gui import theme
from bothways_gui.commands.importing import ImportCommands
from bothways_gui.preferences import Preferences
from bothways_gui.widgets.basics import ToolButton, menu_text

GAP = ""
NEW_ANALYSES = "new analyses"
"""Stands for a command for each kind of analysis."""
EXPORTS = (
    "export_figure", "report", "project_report", GAP, "export_results", "export_points", "export_data", GAP,
    "copy_figure", "copy_results", "copy_points", "copy_methods", "copy_python", "copy_command",
)  # fmt: skip
MENUS = {
    "&File": (
        "new", "open", "Open &Recent", "Open E&xample", GAP, "import", "import_preview", GAP,
        "save", "save_as", "&Export", GAP, "quit",
    ),
    "&Edit": ("undo", "redo", GAP, "copy", "paste", GAP, "rename", "duplicate", "delete"),
    "&Data": (
        "type", "generate", "load", "reload", "use_another_file", "reading_options", GAP,
        "pair", "change_pairing", "stack", "transpose", GAP,
        "exclude", "exclude_why", "restore", GAP,
        "insert_rows", "delete_rows", GAP, "add_column", "edit_column", "delete_column",
    ),
    "&Analysis": (NEW_ANALYSES, GAP, "which", "criteria", "apply_line", GAP, "run", "live", "cancel"),
    "&View": (
        "next_page", "previous_page", GAP, "selecting", "reset", GAP,
        "style_everywhere", "save_style", "take_style", GAP, "&Theme",
    ),
    "&Help": ("help", GAP, "check", "about"),
}  # fmt: skip
TREE_MENU = ("rename", "duplicate", "delete", "reload", "use_another_file", "export_data")


def build_menus(
    window: QMainWindow,
    actions: Mapping[str, QAction],
    importing: ImportCommands,
    preferences: Preferences,
    set_theme: Callable[[str], None],
) -> None:
    submenus: dict[str, QMenu] = {}

    def fill(menu: QMenu, keys: Sequence[str]) -> QMenu:
        menu.setToolTipsVisible(True)
        for key in keys:
            if key == GAP:
                menu.addSeparator()
            elif key == NEW_ANALYSES:
                fill(menu, [f"new_{kind}" for kind in KINDS])
            elif key in actions:
                menu.addAction(actions[key])
            else:
                submenus[key] = QMenu(key, menu)
                menu.addMenu(submenus[key])
        return menu

    for title, keys in MENUS.items():
        window.menuBar().addMenu(fill(QMenu(title, window), keys))
    fill(submenus["&Export"], EXPORTS)
    for title in example_titles():
        submenus["Open E&xample"].addAction(title, partial(importing.open_example, title))
    recent = submenus["Open &Recent"]
    recent.aboutToShow.connect(partial(_list_recent, preferences, importing, recent))
    themes = QActionGroup(window)
    for choice, text in theme.THEMES.items():
        entry = themes.addAction(submenus["&Theme"].addAction(text, partial(set_theme, choice)))
        entry.setCheckable(True)
        entry.setChecked(choice == preferences.text("theme", "system"))
    _build_toolbar(window, actions, fill(QMenu(window), [NEW_ANALYSES]), fill(QMenu(window), EXPORTS))


def _list_recent(preferences: Preferences, importing: ImportCommands, menu: QMenu) -> None:
    menu.clear()
    for path in preferences.recent():
        menu.addAction(menu_text(path.name), partial(importing.open_all, [path]))
    if menu.isEmpty():
        menu.addAction("None yet").setEnabled(False)


def _build_toolbar(
    window: QMainWindow, actions: Mapping[str, QAction], analyses: QMenu, exports: QMenu
) -> None:
    bar = window.addToolBar("Tools")
    bar.setObjectName("tools")
    bar.setMovable(False)
    bar.setIconSize(QSize(18, 18))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    bar.toggleViewAction().setVisible(False)

    def add(*keys: str) -> None:
        for key in keys:
            if key == GAP:
                bar.addSeparator()
            else:
                bar.addAction(actions[key])
                bar.widgetForAction(actions[key]).setAccessibleDescription(actions[key].whatsThis())

    def add_menu(text: str, help: str, icon: str, menu: QMenu) -> None:
        made = ToolButton(text, help, icon=icon)
        made.setIconSize(bar.iconSize())
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        made.setMenu(menu)
        bar.addWidget(made)

    add("open", "generate", "save", GAP, "undo", "redo", GAP)
    add_menu("New analysis", "Add an analysis of the current data set.", "add", analyses)
    add("which", GAP, "report")
    add_menu("Export", "Export or copy figures, tables, reports and text.", "export", exports)
