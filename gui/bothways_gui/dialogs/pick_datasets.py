"""Choosing which data sets to take from another project."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from bothways.project.project import Project
from bothways_gui.dialogs.base import Dialog
from bothways_gui.widgets.basics import column, described, label


class PickDatasets(Dialog):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent, "Load from Another Project")
        self._keys = list(project.datasets)
        self.list = described(QListWidget(), "Data sets", "Tick the data sets to copy.")
        for dataset in project.datasets.values():
            QListWidgetItem(f"{dataset.name} ({len(dataset):,} rows)", self.list).setCheckState(
                Qt.CheckState.Checked
            )
        self.lay_out(
            column(label("Each comes with its analyses."), self.list),
            "Load",
            "Copy the ticked data sets into this project.",
        )

    @property
    def chosen(self) -> list[int]:
        return [
            key
            for index, key in enumerate(self._keys)
            if self.list.item(index).checkState() == Qt.CheckState.Checked
        ]
