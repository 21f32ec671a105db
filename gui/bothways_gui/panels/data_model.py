"""A data set as the table view sees it: in any order, with one blank row to type into."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QFont

from bothways.arrays import Indices, Mask
from bothways.data.dataset import Dataset
from bothways.output.figures.figure import FAINT
from bothways_gui import theme
from bothways_gui.session import NO_ROWS
from bothways_gui.widgets.basics import tip
from bothways_gui.widgets.grid import LEFT, RIGHT, ROOT, Index, Role
from bothways_gui.wording import cell_text


class DataModel(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self) -> None:
        super().__init__()
        self.dataset = Dataset("", ())
        self.order: Indices | None = None
        self.selection = NO_ROWS
        self.passing: Mask | None = None
        """The rows that the filter keeps."""
        self._rows = self._columns = 0

    def display(self, dataset: Dataset, order: Indices | None) -> None:
        """Rows and columns come and go at the end, so that the view keeps its place."""
        rows, columns = len(dataset) + 1, len(dataset.columns)
        if columns != self._columns or abs(rows - self._rows) > 10_000:
            self.beginResetModel()
            self.dataset, self.order, self._rows, self._columns = dataset, order, rows, columns
            self.endResetModel()
            return
        grows, shrinks = rows > self._rows, rows < self._rows
        if grows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
        if shrinks:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
        self.dataset, self.order, self._rows = dataset, order, rows
        if grows:
            self.endInsertRows()
        if shrinks:
            self.endRemoveRows()

    def rows_at(self, places: Indices) -> Indices:
        """The data set's rows at these places in the view. Places past the end are new rows."""
        if self.order is None:
            return places
        return np.where(places < len(self.order), self.order[np.minimum(places, len(self.order) - 1)], places)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if index.isValid() and not self.dataset.columns[index.column()].formula:
            flags |= Qt.ItemFlag.ItemIsEditable
        return flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        place = index.row()
        if place >= self._rows - 1:
            return None
        row = place if self.order is None else int(self.order[place])
        column = self.dataset.columns[index.column()]
        if role in (Role.DisplayRole, Role.EditRole):
            return cell_text(column, row, in_full=role == Role.EditRole)
        if role == Role.TextAlignmentRole:
            return RIGHT if column.is_numeric else LEFT
        if role == Role.BackgroundRole and len(self.selection):
            # A row of another type would make numpy convert the whole selection.
            at = self.selection.searchsorted(self.selection.dtype.type(row))
            selected = at < len(self.selection) and self.selection[at] == row
            return theme.colour(theme.SELECTION, 0.18) if selected else None
        marks = self.dataset.exclusions
        excluded = marks is not None and marks.values[row] == 1
        filtered = self.passing is not None and not self.passing[row]
        if role == Role.ForegroundRole and (excluded or filtered or column.formula):
            return theme.colour(FAINT, 0.5 if filtered else 1)
        if role == Role.FontRole and excluded:
            struck = QFont()
            struck.setStrikeOut(True)
            return struck
        if role == Role.ToolTipRole and marks is not None and excluded:
            reason = "" if marks.text is None else marks.text[row]
            return tip(f"Excluded: {reason}" if reason else "Excluded")
        return "Outside the row filter" if role == Role.ToolTipRole and filtered else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != (self.data(index, Role.EditRole) or ""):
            self.typed.emit(index.row(), index.column(), str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role != Role.DisplayRole:
                return RIGHT if role == Role.TextAlignmentRole else None
            if section >= self._rows - 1:
                return "+"
            return str(self.dataset.row_numbers(self.rows_at(np.array([section])))[0])
        if section >= self._columns:
            return None
        column = self.dataset.columns[section]
        if role == Role.ToolTipRole:
            definition = f"{column.title} = {column.formula}" if column.formula else column.title
            return tip(f"{definition}\nClick to sort. Right-click for more.")
        if role == Role.DisplayRole:
            return f"ƒ {column.title}" if column.formula else column.title
        return None
