"""Showing tables of results."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView, QWidget

from bothways.arrays import Indices
from bothways.output.tables.table import Outcome, Table
from bothways_gui import theme
from bothways_gui.widgets.basics import column, described, label, tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
ROOT = QModelIndex()
MAX_ROWS_SHOWN = 16
OUTCOME_COLOURS = {
    Outcome.PASSED: ("#00704a", "#5fd3a0"),
    Outcome.FAILED: ("#b3261e", "#ff8a9b"),
    Outcome.UNSURE: ("#8a5a00", "#f0c060"),
}
"""On a light background, and on a dark one."""


class Grid(QTableView):
    """A table view that stays quick with millions of rows."""

    def __init__(self, model: QAbstractTableModel) -> None:
        super().__init__(wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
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

    def fit_columns(self, names: Sequence[str], sample: Sequence[Sequence[str]], padding: int = 16) -> None:
        metrics = self.fontMetrics()
        for index, name in enumerate(names):
            longest = sorted((row[index] for row in sample), key=len)[-6:]
            self.setColumnWidth(
                index, min(max(map(metrics.horizontalAdvance, (name, *longest))) + padding, 420)
            )

    def selected_blocks(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(index) for index in range(selection.count())]

    def selected_rows(self) -> Indices:
        spans = [np.arange(each.top(), each.bottom() + 1) for each in self.selected_blocks()]
        return spans[0] if len(spans) == 1 else np.unique(np.concatenate([np.empty(0, int), *spans]))


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table("", [])

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.table)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.fields)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field = self.table.fields[index.column()]
        outcome = field.outcomes[index.row()] if field.outcomes else None
        if role == Role.DisplayRole:
            sign = f"{outcome.value} " if outcome else ""
            return self._indent(index.column()) + sign + field.shown(index.row())
        if role == Role.ForegroundRole and outcome:
            return theme.colour(OUTCOME_COLOURS[outcome][theme.is_dark()])
        if role == Role.TextAlignmentRole:
            return RIGHT if field.numeric else LEFT
        if role == Role.FontRole and field.strong:
            bold = QFont()
            bold.setBold(True)
            return bold
        if role == Role.DecorationRole and index.column() == 0 and self.table.pens:
            return theme.pen_icon(self.table.pens[index.row()])
        return tip(field.shown(index.row())) if role == Role.ToolTipRole and not field.numeric else None

    def _indent(self, position: int) -> str:
        """Words keep their distance from the numbers before them."""
        fields = self.table.fields
        return "   " if position and fields[position - 1].numeric and not fields[position].numeric else ""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.table.fields):
            field = self.table.fields[section]
            if role == Role.DisplayRole:
                return self._indent(section) + field.name
            if role == Role.TextAlignmentRole:
                return RIGHT if field.numeric else LEFT
        return None


class TableBox(QWidget):
    """One table, with its title and footnote."""

    chosen = Signal(str)
    opened = Signal(str, str)
    rows_chosen = Signal(object)
    copy_requested = Signal(object)
    export_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model()
        self.grid = Grid(self._model)
        self.grid.verticalHeader().hide()
        self.grid.setShowGrid(False)
        self.grid.setIconSize(QSize(28, 12))
        self.grid.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.grid.selectionModel().selectionChanged.connect(self._choose)
        self.grid.clicked.connect(self._open)
        self.grid.activated.connect(self._open)
        self.grid.customContextMenuRequested.connect(self._offer_menu)
        self.grid.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        self._title, self._footnote = label(bold=True), label(faint=True, scale=0.9)
        self._showing, self._fills = False, False
        layout = column(self._title, self.grid, self._footnote, None, spacing=2)
        layout.setStretch(1, 10_000)
        self.setLayout(layout)

    @property
    def table(self) -> Table:
        return self._model.table

    def display(self, table: Table, *, titled: bool, fills: bool, selected: str | None = None) -> None:
        self._showing, self._fills, old = True, fills, self.table
        same_shape = (len(old), len(old.fields)) == (len(table), len(table.fields))
        if not same_shape:
            self._model.beginResetModel()
        self._model.table = table
        if not same_shape:
            self._model.endResetModel()
        self.grid.horizontalHeader().viewport().update()
        self.grid.viewport().update()
        step = max(1, len(table) // 30)
        sample = [
            [self._model.data(self._model.index(row, each)) for each in range(len(table.fields))]
            for row in range(0, len(table), step)
        ]
        if step > 1:
            # Rows that were not measured may have a sign or a digit more.
            sample = [[text + "00" for text in cells] for cells in sample]
            sample.append([f"   {field.longest}" for field in table.fields])
        self.grid.fit_columns(
            [self._model.headerData(each, Qt.Orientation.Horizontal) for each in range(len(table.fields))],
            sample,
        )
        for index in (index for index, field in enumerate(table.fields) if field.strong):
            self.grid.setColumnWidth(index, int(1.12 * self.grid.columnWidth(index)))
        if table.pens:
            self.grid.setColumnWidth(0, self.grid.columnWidth(0) + 32)
        mode = QAbstractItemView.SelectionMode
        self.grid.setSelectionMode(mode.SingleSelection if table.keys else mode.ExtendedSelection)
        self.grid.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if table.opens else Qt.CursorShape.ArrowCursor
        )
        if table.opens or old.opens:
            # The selection's colour would hide a verdict's.
            self.grid.clearSelection()
        current = self.grid.currentIndex().row()
        if selected in table.keys and (current < 0 or table.keys[current] != selected):
            self.grid.selectRow(list(table.keys).index(selected or ""))
        described(self.grid, table.title, "").setAccessibleDescription(
            "Right-click to copy or export this table."
        )
        for text, widget in ((table.title * titled, self._title), (table.footnote, self._footnote)):
            widget.setText(text)
            widget.setVisible(bool(text))
        self._fit_height()
        self._showing = False

    def height_for(self, width: int) -> int:
        """With no row out of sight, up to a limit."""
        texts = (each for each in (self._title, self._footnote) if each.text())
        return self._grid_height(MAX_ROWS_SHOWN) + sum(each.heightForWidth(width) + 2 for each in texts)

    def _grid_height(self, most_rows: int) -> int:
        grid, bar = self.grid, self.grid.horizontalScrollBar()
        rows = min(len(self.table), most_rows) * grid.verticalHeader().defaultSectionSize()
        return (
            rows
            + grid.horizontalHeader().sizeHint().height()
            + 3
            + bar.sizeHint().height() * (bar.maximum() > 0)
        )

    def _fit_height(self) -> None:
        self.grid.setMinimumHeight(self._grid_height(1 if self._fills else MAX_ROWS_SHOWN))
        self.grid.setMaximumHeight(self._grid_height(1000 if self._fills else MAX_ROWS_SHOWN))

    def _choose(self) -> None:
        if self._showing or self.table.opens or not len(rows := self.grid.selected_rows()):
            return
        if self.table.keys:
            self.chosen.emit(self.table.keys[rows[0]])
        elif self.table.rows is not None:
            self.rows_chosen.emit(self.table.rows[rows])

    def _open(self, index: QModelIndex) -> None:
        if self.table.opens:
            self.opened.emit(self.table.keys[index.row()], self.table.opens)

    def _offer_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy Table", lambda: self.copy_requested.emit(self.table))
        menu.addAction("Export Table…", lambda: self.export_requested.emit(self.table))
        menu.popup(self.grid.viewport().mapToGlobal(place))


class TableStack(QWidget):
    """Several tables, one above another. A lone one may fill the room."""

    chosen = Signal(str)
    opened = Signal(str, str)
    rows_chosen = Signal(object)
    copy_requested = Signal(object)
    export_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.boxes: list[TableBox] = []
        self._layout = column(spacing=8)
        self.setLayout(self._layout)

    def height_for(self, width: int) -> int:
        heights = [box.height_for(width) for box in self.boxes if not box.isHidden()]
        return sum(heights) + self._layout.spacing() * max(len(heights) - 1, 0)

    def display(
        self, tables: list[Table], *, titled: bool = True, fill: bool = False, selected: str | None = None
    ) -> None:
        tables = tables[:60]
        while len(self.boxes) < len(tables):
            box = TableBox()
            for name in ("chosen", "opened", "rows_chosen", "copy_requested", "export_requested"):
                getattr(box, name).connect(getattr(self, name))
            self._layout.addWidget(box)
            QWidget.setTabOrder(self.boxes[-1].grid if self.boxes else self, box.grid)
            self.boxes.append(box)
        fills = fill and len(tables) == 1
        for index, box in enumerate(self.boxes):
            table = tables[index] if index < len(tables) else Table("", [])
            box.display(table, titled=titled or index > 0, fills=fills, selected=selected)
            box.setVisible(index < len(tables))
            self._layout.setStretch(index, int(index == len(tables) - 1))
