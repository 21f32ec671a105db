"""Choosing some of a project's data sets, or of its analyses."""

from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from bothways.project.project import Project
from bothways.project.unasked import worth_reporting
from bothways_gui.dialogs.base import Dialog
from bothways_gui.widgets.basics import column, described, label

T = TypeVar("T")


def add_tick(items: QListWidget, text: str, on: bool) -> None:
    QListWidgetItem(text, items).setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)


def ticked(items: QListWidget, values: Sequence[T]) -> list[T]:
    """Of `values`, which has one for each item."""
    return [each for row, each in enumerate(values) if items.item(row).checkState() == Qt.CheckState.Checked]


class TickList(Dialog):
    def __init__(self, parent: QWidget, title: str, what: str, entries: dict[int, tuple[str, bool]]) -> None:
        """Each entry has its text, and whether it starts ticked."""
        super().__init__(parent, title)
        self._keys = list(entries)
        self.list = described(QListWidget(), what, "Tick those that you want.")
        for text, on in entries.values():
            add_tick(self.list, text, on)
        self.list.itemChanged.connect(lambda: self.show_problem("" if self.chosen else "Tick at least one."))

    @property
    def chosen(self) -> list[int]:
        return ticked(self.list, self._keys)


class PickDatasets(TickList):
    def __init__(self, parent: QWidget, project: Project) -> None:
        entries = {key: (f"{each.name} ({len(each):,} rows)", True) for key, each in project.datasets.items()}
        super().__init__(parent, "Load from Another Project", "Data sets", entries)
        body = column(label("Each comes with its analyses."), self.list)
        self.lay_out(body, "Load", "Copy the ticked data sets into this project.")


class PickAnalyses(TickList):
    """An untouched fit that came with an import starts unticked, if another analysis has its data."""

    def __init__(self, parent: QWidget, project: Project) -> None:
        wanted = set(worth_reporting(project))
        entries = {
            key: (f"{project.datasets[each.dataset].name}: {each.name}", key in wanted)
            for key, each in project.analyses.items()
        }
        super().__init__(parent, "Report of the Project", "Analyses", entries)
        self.lay_out(
            column(label("What goes in the report?"), self.list), "Continue", "Name the report's file."
        )
