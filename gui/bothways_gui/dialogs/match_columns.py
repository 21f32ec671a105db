"""Asking which of a new file's columns stand for those that it lacks."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QWidget

from bothways.data.dataset import Dataset
from bothways_gui.dialogs.base import Dialog
from bothways_gui.widgets.basics import ComboBox, column, described, label


class MatchColumns(Dialog):
    def __init__(self, parent: QWidget, missing: Sequence[str], new: Dataset, free: Sequence[str]) -> None:
        super().__init__(parent, "Use Another File")
        rows, self._boxes = QFormLayout(), {name: ComboBox(16) for name in missing}
        for name, box in self._boxes.items():
            box.addItems(["choose…", *free])
            described(box, name, "The new file's column for this one.").setObjectName(name)
            box.activated.connect(self._check)
            rows.addRow(label(name, wrap=False), box)
        said = label(f"The project uses columns that “{new.name}” does not have. Which are they now?")
        self.lay_out(column(said, rows), "Use It", "Replace the data, with these columns.")
        self.resize(440, self.sizeHint().height())
        self._check()

    @property
    def matches(self) -> dict[str, str]:
        return {name: box.currentText() for name, box in self._boxes.items() if box.currentIndex() > 0}

    def _check(self) -> None:
        chosen = list(self.matches.values())
        self.complain("Each needs its own column." if len(set(chosen)) < len(chosen) else "")
        self.accept_button.setEnabled(len(set(chosen)) == len(self._boxes))
