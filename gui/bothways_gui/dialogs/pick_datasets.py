"""Choosing some of a project's data sets, or of its analyses."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.registry import FIRST
from bothways.points.declared_errors import X, Y
from bothways.points.time_scales import TIME_UNIT
from bothways.project.project import Analysis, Project
from bothways_gui.commands.analysing import new_analysis
from bothways_gui.dialogs.base import Dialog
from bothways_gui.widgets.basics import column, described, label

GUESSED = (X.column, Y.column, TIME_UNIT)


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
        asked = [each for each in project.analyses.values() if not _came_with_import(each)]
        entries = {
            key: (
                f"{project.datasets[each.dataset].name}: {each.name}",
                each in asked
                or not any(other.dataset == each.dataset or other.settings[EVERY_DATASET] for other in asked),
            )
            for key, each in project.analyses.items()
        }
        super().__init__(parent, "Report of the Project", "Analyses", entries)
        self.lay_out(
            column(label("What goes in the report?"), self.list), "Continue", "Name the report's file."
        )


def _came_with_import(analysis: Analysis) -> bool:
    new, guesses = new_analysis(analysis.dataset), dict.fromkeys(each.key for each in GUESSED)
    return (analysis.kind, analysis.name, analysis.settings.updated(GUESSED, guesses)) == (
        FIRST.id,
        new.name,
        new.settings,
    )
