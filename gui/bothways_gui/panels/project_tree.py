"""The project's data sets, each with its analyses."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from bothways.analyses.registry import KINDS
from bothways.output.figures.figure import FAINT
from bothways_gui import theme
from bothways_gui.session import Session
from bothways_gui.widgets.basics import described, tip

KEY = Qt.ItemDataRole.UserRole
MAX_ROWS_IN_VIEW = 7


class _Entry(NamedTuple):
    key: int
    parent: int | None
    name: str
    rows: str
    icon: str


class ProjectTree(QTreeWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.session = session
        self.items: dict[int, QTreeWidgetItem] = {}
        self._outline: object = None
        about = "The project's data sets and their analyses. Right-click for what can be done with one."
        described(self, "Project", about)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.currentItemChanged.connect(self._go)
        session.changed.connect(self._refresh)
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_outline"):
            self._outline = None
            self._refresh()
        super().changeEvent(event)

    def _go(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self.session.go_to(item.data(0, KEY))

    def _refresh(self) -> None:
        project = self.session.project
        outline = [
            _Entry(key, None, each.name, f"{len(each):,}", "table") for key, each in project.datasets.items()
        ]
        for key, each in project.analyses.items():
            outline.append(_Entry(key, each.dataset, each.name, "", KINDS[each.kind].icon))
        with QSignalBlocker(self):
            if outline != self._outline:
                self._rebuild(outline)
            if self.session.current in self.items:
                self.setCurrentItem(self.items[self.session.current])

    def _rebuild(self, outline: list[_Entry]) -> None:
        self._outline, self.items = outline, {}
        self.clear()
        for key, parent, name, rows, icon in outline:
            item = self.items[key] = QTreeWidgetItem([name, rows])
            if parent is not None:
                self.items[parent].addChild(item)
            item.setData(0, KEY, key)
            item.setIcon(0, theme.icon(icon))
            item.setToolTip(0, tip(name))
            item.setData(1, Qt.ItemDataRole.AccessibleTextRole, f"{rows} rows" if rows else "")
            item.setForeground(1, theme.colour(FAINT))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        # They join the tree only now: there, each change would lay it out again.
        self.addTopLevelItems([self.items[key] for key in self.session.project.datasets])
        for key in self.session.project.analyses:
            self.items[key].setFirstColumnSpanned(True)
        self.expandAll()
        widest = max((self.fontMetrics().horizontalAdvance(entry.rows) for entry in outline), default=0)
        self.setColumnWidth(1, widest + 10)
        self.setFixedHeight(min(len(outline), MAX_ROWS_IN_VIEW) * max(self.sizeHintForRow(0), 0) + 2)
