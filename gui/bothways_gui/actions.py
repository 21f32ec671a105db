"""The commands as Qt actions, enabled while they can be used."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit

from bothways.errors import BothwaysError
from bothways_gui import theme
from bothways_gui.commands.catalogue import Command, commands
from bothways_gui.widgets.basics import menu_text, tip

if TYPE_CHECKING:
    from bothways_gui.window import MainWindow


class Actions(dict[str, QAction]):
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._commands = window, commands(window)
        for key, command in self._commands.items():
            action = self[key] = QAction(command.text, window, checkable=command.toggles)
            keys = [
                each
                for key in command.keys
                for each in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
            ]
            action.setShortcuts(list({each.toString(): each for each in keys}.values()))
            shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(tip(command.help + f" ({shortcut})" * bool(shortcut)))
            action.setWhatsThis(command.help)
            action.setIconText(command.short or command.text.replace("&", "").rstrip("…"))
            action.triggered.connect(lambda _=False, command=command: self._run(command))
        self["live"].setChecked(window.results.live)
        for signal in (
            window.session.changed,
            window.session.selection_changed,
            window.results.state_changed,
        ):
            signal.connect(self.refresh)
        self.draw_icons()
        self.refresh()

    def draw_icons(self) -> None:
        for key, command in self._commands.items():
            if command.icon:
                self[key].setIcon(theme.icon(command.icon))

    def refresh(self) -> None:
        store = self._window.session.store
        for key, command in self._commands.items():
            self[key].setEnabled(bool(command.when()))
        for key, name in (("undo", store.undo_name), ("redo", store.redo_name)):
            self[key].setText(f"{self._commands[key].text} {menu_text((name or '')[:60])}".strip())

    def _run(self, command: Command) -> None:
        # What is being typed counts, though a menu or a toolbar button takes no focus from it.
        if isinstance(field := QApplication.focusWidget(), QLineEdit) and field.isModified():
            field.clearFocus()
        try:
            if command.when():
                command.run()
        except BothwaysError as error:
            self._window.prompts.refuse(str(error))
