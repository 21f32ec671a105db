"""Short questions and messages."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from bothways_gui.preferences import Preferences
from bothways_gui.widgets.basics import menu_text
from bothways_gui.wording import without_flags


def answered(dialog: QDialog) -> bool:
    """Show a dialog until it closes. It is freed once control is back in the event loop."""
    try:
        return dialog.exec() == QDialog.DialogCode.Accepted
    finally:
        dialog.deleteLater()


class Prompts:
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self.window, self.preferences = window, preferences

    def choose(self, text: str, answers: Sequence[str], *, problem: bool = False) -> str:
        """The first answer is the default, and the last is that of Escape."""
        icon = QMessageBox.Icon.Warning if problem else QMessageBox.Icon.Question
        box = QMessageBox(icon, "Bothways", without_flags(text), parent=self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        buttons = [box.addButton(menu_text(answer), QMessageBox.ButtonRole.ActionRole) for answer in answers]
        box.setDefaultButton(buttons[0])
        box.setEscapeButton(buttons[-1])
        answered(box)
        clicked = box.clickedButton()
        return answers[buttons.index(clicked)] if clicked in buttons else answers[-1]

    def confirm(self, text: str, answer: str) -> bool:
        return self.choose(text, [answer, "Cancel"]) == answer

    def refuse(self, text: str) -> None:
        self.choose(text, ["OK"], problem=True)

    def text(self, title: str, question: str, value: str = "") -> str | None:
        dialog = QInputDialog(self.window)
        dialog.setWindowTitle(title)
        dialog.setLabelText(question)
        dialog.setTextValue(value)
        dialog.resize(380, dialog.height())
        return dialog.textValue() if answered(dialog) else None

    def files_to_open(self, title: str, kinds: Mapping[str, Sequence[str]]) -> list[Path]:
        dialog = self._file_dialog(title, "folder/open", [*_filters(kinds), "All files (*)"])
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        return self._chosen(dialog, "folder/open")

    def file_to_save(self, title: str, name: str, kinds: Mapping[str, Sequence[str]]) -> Path | None:
        """The name always ends as one of the kinds does."""
        filters, endings = _filters(kinds), list(kinds.values())
        dialog = self._file_dialog(title, "folder/save", filters)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(endings[0][0])
        dialog.filterSelected.connect(
            lambda chosen: dialog.setDefaultSuffix(endings[filters.index(chosen)][0])
        )
        dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "_", name[:100]) + endings[0][0])
        path = next(iter(self._chosen(dialog, "folder/save")), None)
        if path is None or any(path.suffix.lower() in each for each in endings):
            return path
        path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if path.exists() and not self.confirm(f"{path.name} already exists.", "Replace"):
            return None
        return path

    def _file_dialog(self, title: str, memory: str, filters: list[str]) -> QFileDialog:
        dialog = QFileDialog(
            self.window, title, self.preferences.text(memory) or self.preferences.text("folder/open")
        )
        dialog.setNameFilters(filters)
        return dialog

    def _chosen(self, dialog: QFileDialog, memory: str) -> list[Path]:
        paths = [Path(name) for name in dialog.selectedFiles()] if answered(dialog) else []
        if paths:
            self.preferences.remember(memory, str(paths[0].parent))
        return paths


def _filters(kinds: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{name} ({' '.join('*' + ending for ending in endings)})" for name, endings in kinds.items()]
