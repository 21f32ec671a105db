"""The editable table of the current data set."""

import csv
import io
from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Literal

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QWidget

from bothways.analyses.registry import KINDS
from bothways.arrays import Indices, Mask
from bothways.data import editing
from bothways.data.dataset import Column, Dataset
from bothways.data.formula import passes_filter
from bothways.errors import BothwaysError
from bothways.output.tables.table import Table, cells
from bothways.points.data_options import FILTER
from bothways_gui.menus import GAP
from bothways_gui.panels.data_model import DataModel
from bothways_gui.session import Session
from bothways_gui.widgets.basics import action_button, column, described, holding, label, popup_menu, row
from bothways_gui.widgets.controls import mark_field
from bothways_gui.widgets.grid import Grid
from bothways_gui.wording import decimal_mark

MAX_COLUMNS_MEASURED, MAX_ROWS_MEASURED = 40, 12
CELL_MENU = (
    "copy", "paste", GAP, "exclude", "exclude_why", "restore", GAP, "insert_rows", "delete_rows", GAP,
    "add_column", "edit_column", "delete_column",
)  # fmt: skip


class _EditableGrid(Grid):
    _row_start: QModelIndex | None = None
    """Where the user began to tab along a row."""

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """As in a spreadsheet, Enter moves down, and back to the column from which Tab set out."""
        at, start = self.currentIndex(), self._row_start
        start = start if start is not None and start.row() == at.row() else at
        self._row_start = start if hint == QAbstractItemDelegate.EndEditHint.EditNextItem else None
        super().closeEditor(editor, hint)
        below = self.model().index(at.row() + 1, start.column())
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)


def _order(by: Column, falling: bool) -> Indices:
    """Blanks come last either way."""
    if by.is_numeric or by.text is None:
        return np.argsort(-by.values if falling else by.values, kind="stable")
    return by.texts().arg_sort(descending=falling, nulls_last=True).to_numpy().astype(int)


def _pasted_cells(text: str) -> list[list[str]]:
    """A spreadsheet quotes a cell of several lines, but leaves a ditto mark bare, where it swallows cells."""
    with suppress(csv.Error):
        lines = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
        if sum(len(line) - 1 for line in lines if line) == text.count("\t"):
            return lines
    return [line.split("\t") for line in text.splitlines()]


class DataTable(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.session, self._actions = session, actions
        self.model = DataModel()
        self.grid = _EditableGrid(self.model)
        self.grid.setAccessibleName("Data")
        self._shown: tuple[object, ...] = ()
        self._selecting = False
        header = self.grid.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sortIndicatorChanged.connect(self._sort)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_column_menu)
        self.grid.verticalHeader().setResizeContentsPrecision(0)
        self.grid.customContextMenuRequested.connect(self._offer_menu)
        self.grid.selectionModel().selectionChanged.connect(self._select)
        self.model.typed.connect(self._type)
        self.filter = described(
            QLineEdit(placeholderText="All rows. For example: mass > 2 and site = 'A'"),
            FILTER.label,
            FILTER.help,
        )
        self.filter.setObjectName(FILTER.key)
        self.filter.editingFinished.connect(self._set_filter)
        self._filter_box = holding(row(label(FILTER.label, wrap=False), self.filter))
        self._filtered_by: tuple[Dataset, str] | None = None
        self._hint = label("Type into the first row, or paste from a spreadsheet.", faint=True)
        tools = [action_button(actions[key], text=True) for key in ("add_column", "exclude", "restore")]
        bar = row(*tools, self._filter_box, margin=3, stretch=self._filter_box)
        bar.addStretch(0)
        self.setLayout(column(bar, self._hint, self.grid, spacing=0))
        self._hint.setContentsMargins(8, 2, 8, 6)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._show_selection)
        self._refresh()

    @property
    def current_column(self) -> Column | None:
        columns = self.model.dataset.columns
        return columns[max(self.grid.currentIndex().column(), 0)] if columns else None

    def selected_block(self) -> Table:
        rows, columns = self._block()
        return Table("Data", [cells(self.model.dataset.columns[index], rows) for index in columns])

    def paste(self, text: str) -> None:
        lines = _pasted_cells(text.rstrip("\r\n"))
        corner = self.grid.selected_blocks()
        top, left = (corner[0].top(), corner[0].left()) if len(corner) else (len(self.model.dataset), 0)
        if lines:
            self._write(
                "Paste", np.arange(top, top + len(lines)), left, list(zip_longest(*lines, fillvalue=""))
            )

    def showEvent(self, event: QShowEvent) -> None:
        if len(self.model.dataset) == 0:
            self.grid.setCurrentIndex(self.model.index(0, 0))
            self.grid.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.clear_cells()
        else:
            super().keyPressEvent(event)

    def clear_cells(self) -> None:
        blocks = []
        for each in self.grid.selected_blocks():
            places = np.arange(each.top(), min(each.bottom() + 1, len(self.model.dataset)))
            if len(places):
                blocks.append((self.model.rows_at(places), range(each.left(), each.right() + 1)))
        if blocks:
            self.session.change_dataset("Clear cells", lambda dataset: editing.clear_cells(dataset, blocks))

    def _block(self) -> tuple[Indices, list[int]]:
        places = self.grid.selected_rows()
        columns = {
            index for each in self.grid.selected_blocks() for index in range(each.left(), each.right() + 1)
        }
        return self.model.rows_at(places[places < len(self.model.dataset)]), sorted(columns)

    def _write(self, name: str, places: Indices, first_column: int, block: list[tuple[str, ...]]) -> None:
        rows = self.model.rows_at(places)
        decimal: Literal["point", "comma"] = "comma" if decimal_mark() == "," else "point"
        self.session.change_dataset(
            name, lambda dataset: editing.set_cells(dataset, rows, first_column, block, decimal)
        )

    def _type(self, place: int, column: int, text: str) -> None:
        self._write("Edit cell", np.array([place]), column, [(text,)])

    def _set_filter(self) -> None:
        condition = self.filter.text().strip()
        if self.filter.isModified():
            self.filter.setModified(False)
            try:
                if condition:
                    passes_filter(editing.first_rows(self.model.dataset, 1), condition)
            except BothwaysError as error:
                mark_field(self.filter, "This filter is not in force.", FILTER.help, aloud=False)
                self.session.runner.refused.emit(str(error))
                return
            mark_field(self.filter, "", FILTER.help)
            self.session.change_settings({FILTER.key: condition or None})

    def _refresh(self) -> None:
        dataset, old = self.session.dataset, self.model.dataset
        dataset = Dataset("", ()) if dataset is None else dataset
        self._show_filter(dataset)
        if dataset is old:
            return
        layout = (self.session.dataset_id, *(each.title for each in dataset.columns))
        header, same_rows = self.grid.horizontalHeader(), len(dataset) == len(old) and layout == self._shown
        self._selecting = True
        self.model.display(dataset, self.model.order if same_rows else None)
        if layout != self._shown:
            if layout[:1] != self._shown[:1]:
                self.grid.scrollToTop()
            self._shown = layout
            self.grid.clearSelection()
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            self._fit_columns(dataset)
        self._selecting = False
        if not same_rows:
            self._sort()
        self.grid.verticalHeader().setFixedWidth(
            self.fontMetrics().horizontalAdvance(f"0{len(dataset) + len(dataset.skipped)}") + 18
        )
        self._hint.setVisible(len(dataset) == 0)
        self._repaint()

    def _fit_columns(self, dataset: Dataset) -> None:
        rows = range(min(len(dataset), MAX_ROWS_MEASURED))
        for index, each in enumerate(dataset.columns[:MAX_COLUMNS_MEASURED]):
            texts = [each.cell(row)[: 14 if each.is_numeric else 60] for row in rows]
            texts.append(f"ƒ {each.title}".center(10))
            widest = max(map(self.grid.fontMetrics().horizontalAdvance, texts))
            self.grid.setColumnWidth(index, min(widest + 26, 420))

    def _show_filter(self, dataset: Dataset) -> None:
        """That of the current analysis."""

        def show(passing: Mask | None) -> None:
            self.model.passing = passing
            self._repaint()

        analysis = self.session.analysis
        condition = analysis.settings[FILTER] if analysis else ""
        self._filter_box.setVisible(analysis is not None and FILTER in KINDS[analysis.kind].options)
        if (dataset, condition) == self._filtered_by:
            return
        self._filtered_by = dataset, condition
        self.filter.setText(condition)
        mark_field(self.filter, "", FILTER.help)
        self.session.runner.cancel("filter")
        show(None)
        if condition:
            # A filter that has stopped working is reported by the analysis.
            self.session.runner.start(
                "filter", lambda progress: passes_filter(dataset, condition), show, lambda error: None
            )

    def _repaint(self) -> None:
        for part in (self.grid, self.grid.horizontalHeader(), self.grid.verticalHeader()):
            part.viewport().update()

    def _sort(self) -> None:
        header, dataset = self.grid.horizontalHeader(), self.model.dataset
        index = header.sortIndicatorSection()
        falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def show(order: Indices | None) -> None:
            if order is None or len(order) == len(self.model.dataset):
                self.model.order = order
                self._repaint()

        self.session.runner.cancel("sort")
        if 0 <= index < len(dataset.columns) and len(dataset):
            self.grid.clearSelection()
            self.session.runner.start(
                "sort", lambda progress: _order(dataset.columns[index], falling), show, label="Sorting"
            )
        else:
            show(None)

    def _select(self) -> None:
        if not self._selecting:
            self._selecting = True
            rows = self._block()[0]
            self.session.select(rows if self.model.order is None else np.sort(rows))
            self._selecting = False

    def _show_selection(self) -> None:
        rows = self.model.selection = self.session.selection
        if not self._selecting:
            self._selecting = True
            self.grid.clearSelection()
            if len(rows):
                place = rows[0] if self.model.order is None else (self.model.order == rows[0]).argmax()
                self.grid.scrollTo(self.model.index(int(place), 0))
            self._selecting = False
        self._repaint()

    def _offer(self, keys: tuple[str, ...], place: QPoint) -> None:
        menu = popup_menu(self)
        for key in keys:
            if key == GAP:
                menu.addSeparator()
            else:
                menu.addAction(self._actions[key])
        menu.addSeparator()
        menu.addAction("Sort by This Column", self._sort_by_current)
        menu.popup(place)

    def _sort_by_current(self) -> None:
        """As a click on its heading does: rising, then falling, then as in the data set."""
        header, index = self.grid.horizontalHeader(), max(self.grid.currentIndex().column(), 0)
        rising, falling = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
        if header.sortIndicatorSection() != index:
            header.setSortIndicator(index, rising)
        elif header.sortIndicatorOrder() == rising:
            header.setSortIndicator(index, falling)
        else:
            header.setSortIndicator(-1, rising)

    def _offer_menu(self, place: QPoint) -> None:
        self._offer(CELL_MENU, self.grid.viewport().mapToGlobal(place))

    def _offer_column_menu(self, place: QPoint) -> None:
        header = self.grid.horizontalHeader()
        if (index := header.logicalIndexAt(place)) >= 0:
            self.grid.setCurrentIndex(self.model.index(max(self.grid.rowAt(0), 0), index))
        self._offer(("edit_column", "add_column", "delete_column"), header.mapToGlobal(place))
