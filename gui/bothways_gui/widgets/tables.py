"""Showing tables of results."""

from bisect import bisect_right
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from bothways.output.numbers import MISSING
from bothways.output.tables.table import Field, Outcome, Table
from bothways_gui import theme
from bothways_gui.widgets.basics import column, label, letters, popup_menu, tip
from bothways_gui.widgets.grid import LEFT, RIGHT, ROOT, Grid, Index, Role

MAX_ROWS_SHOWN = 16
MAX_ROWS_WRAPPED = 60
"""In a longer table, only a sample of the rows is measured, and each row has one line."""
MAX_ROWS_TURNED = 12
MAX_TABLES = 60
MAX_COLUMN_LETTERS = 60
PADDING, TABLE_GAP = 14, 6
OUTCOME_COLOURS = {
    Outcome.PASSED: ("#00704a", "#5fd3a0"),
    Outcome.FAILED: ("#b3261e", "#ff8a9b"),
    Outcome.UNSURE: ("#8a5a00", "#f0c060"),
}
"""On a light background, and on a dark one."""


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table("", [])
        self.headings: list[str] = []

    def show(self, table: Table) -> None:
        """The selection is kept while the shape is."""
        same_shape = (len(self.table), len(self.table.fields)) == (len(table), len(table.fields))
        if not same_shape:
            self.beginResetModel()
        self.table = table
        self.headings = [self.indent(index) + field.name for index, field in enumerate(table.fields)]
        if not same_shape:
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.table)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.fields)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field = self.table.fields[index.column()]
        outcome = field.outcomes[index.row()] if field.outcomes else None
        if role == Role.DisplayRole:
            sign = f"{outcome.value} " if outcome else ""
            return self.indent(index.column()) + sign + field.shown(index.row())
        if role == Role.AccessibleTextRole:
            return field.shown(index.row())
        if role == Role.ForegroundRole and outcome and not theme.has_high_contrast():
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

    def indent(self, position: int) -> str:
        """Words keep their distance from the numbers before them."""
        fields = self.table.fields
        return "   " if position and fields[position - 1].numeric and not fields[position].numeric else ""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.table.fields):
            field = self.table.fields[section]
            if role == Role.DisplayRole:
                return self.headings[section]
            if role == Role.AccessibleTextRole:
                return field.name
            if role == Role.TextAlignmentRole:
                return RIGHT if field.numeric else LEFT
        return None


def _turned(table: Table) -> Table:
    """Its rows as columns, headed by their first cells. What no row has is left out."""
    first, *rest = table.fields
    rest = [each for each in rest if any(each.shown(row) not in ("", MISSING) for row in range(len(table)))]

    def across(row: int) -> Field:
        outcomes = [each.outcomes[row] if each.outcomes else None for each in rest]
        return Field(
            first.shown(row), len(rest), lambda at: rest[at].shown(row), list, False, outcomes=outcomes
        )

    names = Field(first.name, len(rest), lambda at: rest[at].name, list, False)
    return Table(table.title, [names, *map(across, range(len(table)))])


def _in_two_lines(heading: str) -> str:
    start = len(heading) - len(heading.lstrip())
    spaces = [index for index, letter in enumerate(heading) if letter == " " and index > start]
    if not spaces:
        return heading
    middle = min(spaces, key=lambda index: abs(2 * index - len(heading)))
    return f"{heading[:middle]}\n{heading[:start]}{heading[middle + 1 :]}"


def _narrowed(widths: list[int], least: list[int], room: int) -> list[int]:
    """The widest give way first, each down to its least."""

    def capped(cap: int) -> list[int]:
        return [min(width, max(low, cap)) for width, low in zip(widths, least, strict=True)]

    return capped(bisect_right(range(1, max(widths, default=0) + 1), room, key=lambda cap: sum(capped(cap))))


class TableBox(QWidget):
    """One table, with its title and footnote, fitted to the width that it has."""

    def __init__(self, stack: "TableStack") -> None:
        super().__init__()
        self.stack = stack
        self._model = _Model()
        self.grid = Grid(self._model)
        self.grid.verticalHeader().hide()
        self.grid.verticalHeader().setResizeContentsPrecision(-1)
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
        self.table = Table("", [])
        self._showing = self._fills = False
        self._most_rows, self._fitted_to = MAX_ROWS_SHOWN, 0
        layout = column(self._title, self.grid, self._footnote, None, spacing=2)
        layout.setStretch(1, 10_000)
        self.setLayout(layout)

    def display(self, table: Table, *, titled: bool, fills: bool, selected: str | None) -> None:
        old, self.table = self.table, table
        self._fills = fills
        self._fit(self._fitted_to or self.width())
        self._showing = True
        mode = QAbstractItemView.SelectionMode
        self.grid.setSelectionMode(mode.SingleSelection if table.keys else mode.ExtendedSelection)
        self.grid.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if table.opens else Qt.CursorShape.ArrowCursor
        )
        if table.opens or old.opens:
            # The selection's colour would hide a verdict's.
            self.grid.clearSelection()
        current = self.grid.currentIndex().row()
        if selected in self._model.table.keys and (current < 0 or table.keys[current] != selected):
            self.grid.selectRow(list(table.keys).index(selected or ""))
        self.grid.setAccessibleName(table.title or "Table")
        self.grid.setAccessibleDescription("Its context menu copies or exports this table.")
        for text, widget in ((table.title if titled else "", self._title), (table.footnote, self._footnote)):
            widget.setText(text)
            widget.setVisible(bool(text))
        self._fit_height()
        self._showing = False

    def height_for(self, width: int, rows: int = MAX_ROWS_SHOWN) -> int:
        """With at most so many rows in view."""
        if width != self._fitted_to:
            self._fit(width)
        texts = (each for each in (self._title, self._footnote) if each.text())
        return self._grid_height(rows) + sum(each.heightForWidth(width) + 2 for each in texts)

    def show_rows(self, most: int) -> None:
        """The others are reached by scrolling."""
        self._most_rows = most
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() != self._fitted_to:
            self._fit(self.width())

    def _fit(self, width: int) -> None:
        """A table that is too wide is turned on its side, if it may be; then its headings and words wrap."""
        self._showing, self._fitted_to = True, width
        grid, model, table = self.grid, self._model, self.table
        room = width - 2 * grid.frameWidth() - grid.verticalScrollBar().sizeHint().width()
        model.show(table)
        cells, words = self._cell_widths()
        turns = self.stack.may_turn and 0 < len(table) <= min(MAX_ROWS_TURNED, len(table.fields) // 2)
        if turns and sum(self._with_headings(cells)) > room:
            model.show(_turned(table))
            cells, words = self._cell_widths()
        if sum(self._with_headings(cells)) > room:
            model.headings = [
                _in_two_lines(heading) if self._width_of(heading) > cell else heading
                for heading, cell in zip(model.headings, words, strict=True)
            ]
        whole = self._with_headings(cells)
        widths = _narrowed(whole, self._with_headings(words), room)
        for index, each in enumerate(widths):
            grid.setColumnWidth(index, each)
        if widths != whole or grid.wordWrap():
            grid.setWordWrap(widths != whole)
            self._fit_rows()
        if widths:
            model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(widths) - 1)
        grid.viewport().update()
        self._fit_height()
        self._showing = False

    def _width_of(self, text: str) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, text.split("\n"))) + PADDING

    def _with_headings(self, widths: list[int]) -> list[int]:
        return [max(pair) for pair in zip(widths, map(self._width_of, self._model.headings), strict=True)]

    def _cell_widths(self) -> tuple[list[int], list[int]]:
        """What each column needs for its cells on one line, and the least that it needs if its words wrap."""
        model, table = self._model, self._model.table
        sampled = len(table) > MAX_ROWS_WRAPPED
        rows = range(0, len(table), len(table) // 30 if sampled else 1)
        whole, least = [], []
        for index, field in enumerate(table.fields):
            texts = [model.data(model.index(row, index)) for row in rows]
            if sampled:
                # Rows that were not measured may have a sign or a digit more.
                texts = [*(text + "00" for text in texts), f"   {field.longest}"]
            key = 32 if index == 0 and table.pens else 0
            width = int(max(map(self._width_of, texts), default=0) * (1.12 if field.strong else 1)) + key
            whole.append(min(width, letters(self, MAX_COLUMN_LETTERS)) if sampled else width)
            if sampled or field.numeric or field.strong:
                least.append(whole[-1])
            else:
                word = max((word for text in texts for word in text.split()), key=len, default="")
                one_word = max(self._width_of(model.indent(index) + word), letters(self, 10))
                least.append(min(width, one_word + key))
        return whole, least

    def _fit_rows(self) -> None:
        grid, one_line = self.grid, self.grid.verticalHeader().defaultSectionSize()
        for row in range(min(len(self._model.table), MAX_ROWS_WRAPPED)):
            grid.setRowHeight(row, max(one_line, grid.sizeHintForRow(row) if grid.wordWrap() else 0))

    def _grid_height(self, most_rows: int) -> int:
        grid, last = self.grid, min(len(self._model.table), most_rows) - 1
        rows = grid.verticalHeader().sectionPosition(last) + grid.rowHeight(last) if last >= 0 else 0
        scrolls = grid.horizontalHeader().length() > self._fitted_to - 2 * grid.frameWidth()
        bar = grid.horizontalScrollBar().sizeHint().height() if scrolls else 0
        return rows + grid.horizontalHeader().sizeHint().height() + 2 * grid.frameWidth() + bar

    def _fit_height(self) -> None:
        self.grid.setMinimumHeight(self._grid_height(1 if self._fills else self._most_rows))
        self.grid.setMaximumHeight(self._grid_height(1000 if self._fills else self._most_rows))

    def _choose(self) -> None:
        turned = self._model.table is not self.table
        if self._showing or turned or self.table.opens or not len(rows := self.grid.selected_rows()):
            return
        if self.table.keys:
            self.stack.chosen.emit(self.table.keys[rows[0]])
        elif self.table.rows is not None:
            self.stack.rows_chosen.emit(self.table.rows[rows])

    def _open(self, index: QModelIndex) -> None:
        if self._model.table.opens:
            self.stack.opened.emit(self.table.keys[index.row()], self.table.opens)

    def _offer_menu(self, place: QPoint) -> None:
        menu = popup_menu(self)
        menu.addAction("Copy Table", lambda: self.stack.copy_requested.emit(self.table))
        menu.addAction("Export Table…", lambda: self.stack.export_requested.emit(self.table))
        menu.popup(self.grid.viewport().mapToGlobal(place))


class TableStack(QWidget):
    """Several tables, one above another. A lone one may fill the room."""

    chosen = Signal(str)
    """The key of the selected row."""
    opened = Signal(str, str)
    """The key of a clicked row, and the page that it opens."""
    rows_chosen = Signal(object)
    copy_requested = Signal(object)
    export_requested = Signal(object)

    def __init__(self, *, may_turn: bool = False) -> None:
        super().__init__()
        self.may_turn = may_turn
        self.boxes: list[TableBox] = []
        self._layout = column(spacing=TABLE_GAP)
        self.setLayout(self._layout)

    def display(
        self, tables: list[Table], *, titled: bool = True, fill: bool = False, selected: str | None = None
    ) -> None:
        if len(tables) > MAX_TABLES:
            cut = f"The first {MAX_TABLES} of {len(tables):,} tables are shown."
            last = tables[MAX_TABLES - 1]
            tables = [*tables[: MAX_TABLES - 1], replace(last, footnote=f"{last.footnote} {cut}".strip())]
        while len(self.boxes) < len(tables):
            box = TableBox(self)
            self._layout.addWidget(box)
            QWidget.setTabOrder(self.boxes[-1].grid if self.boxes else self, box.grid)
            self.boxes.append(box)
        fills = fill and len(tables) == 1
        for index, box in enumerate(self.boxes):
            table = tables[index] if index < len(tables) else Table("", [])
            box.display(table, titled=titled or index > 0, fills=fills, selected=selected)
            box.setVisible(index < len(tables))
            self._layout.setStretch(index, int(index == len(tables) - 1))
