"""The view that shows both data and results."""

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QTableView

from bothways.arrays import Indices

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
ROOT = QModelIndex()


class Grid(QTableView):
    """A table view that stays quick with millions of rows."""

    def __init__(self, model: QAbstractTableModel) -> None:
        super().__init__(wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        for corner in self.findChildren(QAbstractButton):
            corner.setAccessibleName("Select all")
        self.setModel(model)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that knows the selection asks about every cell of a selected column, at each repaint.
            header.setSelectionModel(QItemSelectionModel(model, header))

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumHeight())

    def selected_blocks(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(index) for index in range(selection.count())]

    def selected_rows(self) -> Indices:
        spans = [np.arange(each.top(), each.bottom() + 1) for each in self.selected_blocks()]
        return spans[0] if len(spans) == 1 else np.unique(np.concatenate([np.empty(0, int), *spans]))
