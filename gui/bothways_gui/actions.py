"""The commands as Qt actions, enabled while they can be used."""

from PySide6.QtGui import QAction, QKeySequence

from bothways.errors import BothwaysError
from bothways_gui import theme
from bothways_gui.commands.base import Command
from bothways_gui.dialogs.prompts import Prompts
from bothways_gui.results import Results
from bothways_gui.widgets.basics import finish_typing, menu_text, tip


def _shortcuts(command: Command) -> list[QKeySequence]:
    """Each once, since Qt ignores one that is given twice."""
    found: list[QKeySequence] = []
    for key in command.keys:
        found += [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
    return list({each.toString(): each for each in found}.values())


class Actions(dict[str, QAction]):
    def __init__(self, commands: dict[str, Command], results: Results, prompts: Prompts) -> None:
        self._commands, self._session, self._prompts = commands, results.session, prompts
        for key, command in self._commands.items():
            action = self[key] = QAction(command.text, prompts.window, checkable=command.toggles)
            action.setShortcuts(_shortcuts(command))
            shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(tip(f"{command.help} ({shortcut})" if shortcut else command.help))
            action.setWhatsThis(command.help)
            action.setIconText(command.short or command.text.replace("&", "").rstrip("…"))
            action.triggered.connect(lambda _=False, command=command: self._run(command))
        self["live"].setChecked(results.live)
        for signal in (self._session.changed, self._session.selection_changed, results.state_changed):
            signal.connect(self.refresh)
        self.draw_icons()
        self.refresh()

    def draw_icons(self) -> None:
        for key, command in self._commands.items():
            if command.icon:
                self[key].setIcon(theme.icon(command.icon))

    def refresh(self) -> None:
        store = self._session.store
        for key, command in self._commands.items():
            self[key].setEnabled(bool(command.when()))
        for key, name in (("undo", store.undo_name), ("redo", store.redo_name)):
            self[key].setText(f"{self._commands[key].text} {menu_text((name or '')[:60])}".strip())

    def _run(self, command: Command) -> None:
        finish_typing()
        try:
            if command.when():
                command.run()
        except BothwaysError as error:
            self._prompts.refuse(str(error))
