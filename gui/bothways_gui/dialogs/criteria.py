"""Editing the table of criteria."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QTableWidget, QTableWidgetItem

from bothways.analyses.agree import criteria
from bothways.analyses.agree.criteria import EVERY, HEADINGS, READY_MADE, Criteria
from bothways.analyses.agree.options import VERDICT_OPTIONS
from bothways.errors import BothwaysError
from bothways.options import Option, Settings
from bothways_gui.dialogs.base import Dialog
from bothways_gui.dialogs.prompts import Prompts
from bothways_gui.widgets.basics import button, column, described, label, menu_text, row, tip
from bothways_gui.wording import decimal_mark

MAX_NAMES_OFFERED = 200
FILE_KINDS = {"Tables": (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")}


class CriteriaEditor(Dialog):
    def __init__(self, prompts: Prompts, given: Criteria, names: list[str], from_last_time: bool) -> None:
        """Each of `names` that lacks a row gets an empty one."""
        super().__init__(prompts.window, "Criteria")
        self._prompts, self._names, self.criteria = prompts, names[:MAX_NAMES_OFFERED], given
        self._options: list[Option[Any]] = []
        self.grid = described(QTableWidget(), "Criteria", "")
        self.grid.verticalHeader().hide()
        self.grid.installEventFilter(self)
        self.grid.cellChanged.connect(self._keep_a_blank_row)
        about = f"One row for each group or data set; {EVERY} serves the rest. Part levels by semicolons."
        ready_made = {title: partial(self._add_ready_made, key) for key, (title, _) in READY_MADE.items()}
        columns = {option.label: partial(self._add_column, option) for option in HEADINGS}
        tools = row(
            button("Import…", "Take the table from a file.", self._import),
            button("Paste", "Take a table with headings, or cells, from the clipboard.", self._paste),
            self._menu_button("Ready-made", ready_made),
            self._menu_button("Add column", columns),
            button("Clear", "Empty the table.", lambda: self._show({})),
            None,
        )
        intro = f"These are the criteria that you used last. {about}" if from_last_time else about
        self.lay_out(
            column(label(intro), tools, self.grid), "Use", "Judge by these, and keep them for next time."
        )
        self._show(given)
        self.resize(52 * self.fontMetrics().height(), 26 * self.fontMetrics().height())

    def accept(self) -> None:
        # Leaving the cell commits what is being typed in it, whether or not the dialog has the focus.
        cell = self.grid.currentIndex()
        self.grid.setCurrentCell(-1, -1)
        self.grid.setCurrentIndex(cell)
        with self.showing_problems():
            self.criteria = self._read()
            super().accept()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.matches(QKeySequence.StandardKey.Paste):
                self._paste()
                return True
            if event.matches(QKeySequence.StandardKey.Delete):
                for item in self.grid.selectedItems():
                    item.setText("")
                return True
        return super().eventFilter(watched, event)

    def _menu_button(self, text: str, entries: dict[str, Any]) -> QPushButton:
        made = described(QPushButton(text, autoDefault=False), text, "")
        made.setMenu(menu := QMenu(made))
        for title, act in entries.items():
            menu.addAction(menu_text(title), act)
        return made

    def _cells(self, line: int) -> list[str]:
        items = (self.grid.item(line, each) for each in range(self.grid.columnCount()))
        return [item.text() if item else "" for item in items]

    def _read(self) -> Criteria:
        rows = map(self._cells, range(self.grid.rowCount()))
        filled = [cells for cells in rows if any(map(str.strip, cells[1:]))]
        headings = ["", *(each.key for each in self._options)]
        return criteria.from_cells([headings, *filled], decimal_mark() == ",")

    def _show(self, given: Criteria) -> None:
        used, named = criteria.used_headings(given), {name.casefold() for name in given}
        absent = [] if EVERY in given else [name for name in self._names if name.casefold() not in named]
        self._options = []
        self.grid.setRowCount(0)
        self.grid.setColumnCount(1)
        self.grid.setHorizontalHeaderLabels(["Name"])
        is_for_sensors = used and set(used).isdisjoint(VERDICT_OPTIONS)
        for option in used if is_for_sensors else (*VERDICT_OPTIONS, *used):
            self._add_column(option)
        for line, (name, values) in enumerate((given | dict.fromkeys(absent, Settings())).items()):
            self._put(line, 0, name)
            for place, option in enumerate(self._options, 1):
                text = criteria.cell_text(option, values)
                self._put(line, place, text.replace(".", decimal_mark()) if option.is_numeric else text)
        self._keep_a_blank_row()
        self.grid.resizeColumnsToContents()
        self.grid.setColumnWidth(0, max(self.grid.columnWidth(0), 8 * self.fontMetrics().height()))
        self.grid.setCurrentCell(0, 1)
        self.grid.setFocus()
        self.complain("")

    def _put(self, line: int, place: int, text: str) -> None:
        self.grid.setRowCount(max(self.grid.rowCount(), line + 1))
        self.grid.setItem(line, place, QTableWidgetItem(text))

    def _keep_a_blank_row(self) -> None:
        if not (count := self.grid.rowCount()) or any(self._cells(count - 1)):
            self.grid.setRowCount(count + 1)

    def _add_column(self, option: Option[Any]) -> None:
        if option not in self._options:
            self._options.append(option)
            self.grid.setColumnCount(len(self._options) + 1)
            heading = QTableWidgetItem(option.label)
            heading.setToolTip(tip(option.help))
            self.grid.setHorizontalHeaderItem(len(self._options), heading)
        self.grid.setCurrentCell(max(self.grid.currentRow(), 0), self._options.index(option) + 1)

    def _add_ready_made(self, key: str) -> None:
        with self.showing_problems():
            self._show(self._read() | {EVERY: criteria.ready_made(key)})

    def _import(self) -> None:
        with self.showing_problems():
            for path in self._prompts.files_to_open("Import Criteria", FILE_KINDS)[:1]:
                self._show(criteria.parse_criteria(criteria.load_criteria(path)))

    def _paste(self) -> None:
        text = QApplication.clipboard().text()
        with self.showing_problems():
            if criteria.has_headings(text):
                self._show(criteria.parse_criteria(text, decimal_mark() == "," and "\t" in text))
            else:
                self._paste_cells([line.split("\t") for line in text.splitlines()])

    def _paste_cells(self, rows: list[list[str]]) -> None:
        top, left = max(self.grid.currentRow(), 0), max(self.grid.currentColumn(), 0)
        if len(rows) > criteria.MAX_ROWS or left + max(map(len, rows), default=0) > self.grid.columnCount():
            raise BothwaysError("These cells do not fit here. Copy them with their headings.")
        for line, cells in enumerate(rows, top):
            for place, text in enumerate(cells, left):
                self._put(line, place, text)
        self._keep_a_blank_row()
