"""Choosing some of a project's data sets, or of its analyses."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from bothways.project.project import Project
from bothways.project.unasked import worth_reporting
from bothways_gui.dialogs.base import Dialog
from bothways_gui.widgets.basics import column, described, label


class TickList(Dialog):
    def __init__(self, parent: QWidget, title: str, what: str, entries: dict[int, tuple[str, bool]]) -> None:
        """Each entry has its text, and whether it starts ticked."""
        super().__init__(parent, title)
        self._keys = list(entries)
        self.list = described(QListWidget(), what, "Tick those that you want.")
        for text, ticked in entries.values():
            state = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
            QListWidgetItem(text, self.list).setCheckState(state)
        self.list.itemChanged.connect(lambda: self.show_problem("" if self.chosen else "Tick at least one."))

    @property
    def chosen(self) -> list[int]:
        return [
            key
            for index, key in enumerate(self._keys)
            if self.list.item(index).checkState() == Qt.CheckState.Checked
        ]


class PickDatasets(TickList):
    def __init__(self, parent: QWidget, project: Project) -> None:
        entries = {key: (f"{each.name} ({len(each):,} rows)", True) for key, each in project.datasets.items()}
        super().__init__(parent, "Load from Another Project", "Data sets", entries)
        self.lay_out(
            column(label("Each comes with its analyses."), self.list),
            "Load",
            "Copy the ticked data sets into this project.",
        )


class PickAnalyses(TickList):
    """An untouched fit that came with an import starts unticked, if another analysis has its data."""

    def __init__(self, parent: QWidget, project: Project) -> None:
        ticked = set(worth_reporting(project))
        entries = {
            key: (f"{project.datasets[each.dataset].name}: {each.name}", key in ticked)
            for key, each in project.analyses.items()
        }
        super().__init__(parent, "Report of the Project", "Analyses", entries)
        self.lay_out(
            column(label("What goes in the report?"), self.list), "Continue", "Name the report's file."
        )
