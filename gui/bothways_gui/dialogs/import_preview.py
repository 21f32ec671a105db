"""Seeing how a file is read, and changing that."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from bothways.data.dataset import Dataset
from bothways.data.readers import DECIMAL, ENCODING, HEADER_ROW, SEPARATOR
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings
from bothways.output.tables.table import Table, cells, counts
from bothways.progress import Progress
from bothways_gui.dialogs.base import Dialog
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import column, described, holding, label, row
from bothways_gui.widgets.form import Form
from bothways_gui.widgets.tables import TableStack
from bothways_gui.wording import without_flags

OPTIONS = (ENCODING, SEPARATOR, DECIMAL, HEADER_ROW)
ROWS_SHOWN, COLUMNS_SHOWN = 200, 60

Reader = Callable[[Settings, Progress], Sequence[Dataset]]


class ImportPreview(Dialog):
    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        title: str,
        read: Reader,
        peek: Callable[[Settings], str],
        first: Sequence[Dataset] | BothwaysError,
    ) -> None:
        super().__init__(parent, f"Import {title}", runner)
        self._runner, self._read, self._peek = runner, read, peek
        self._settings = Settings()
        self._datasets: Sequence[Dataset] = ()
        self.form, self.table, self._account = Form(OPTIONS, self._change), TableStack(), label()
        self.sheets = described(QListWidget(), "Sheets", "Tick what to import. Click one to see it.")
        self.sheets.currentRowChanged.connect(self._show_current)
        self.sheets.itemChanged.connect(lambda: self.accept_button.setEnabled(bool(self.chosen)))
        self._raw = described(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), "File", "How the file begins."
        )
        self._raw.setMaximumHeight(120)
        self._raw.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._raw.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        left = holding(column(self.form, self.sheets, None))
        left.setFixedWidth(20 * self.fontMetrics().height())
        right = column(self._raw, self._account, self.table)
        right.setStretch(2, 1)
        self.lay_out(
            row(left, right, spacing=14), "Import", "Add the data, read in this way, to the project."
        )
        self.resize(900, 560)
        self._show(first)

    @property
    def chosen(self) -> list[Dataset]:
        return [
            each
            for index, each in enumerate(self._datasets)
            if self.sheets.item(index).checkState() == Qt.CheckState.Checked
        ]

    def _change(self, changes: dict[str, Any]) -> None:
        settings = self._settings = self._settings.updated(OPTIONS, changes)
        self.accept_button.setEnabled(False)
        self._account.setText("Reading…")
        self._runner.start(self, lambda progress: self._read(settings, progress), self._show, self._show)

    def _show(self, outcome: Sequence[Dataset] | BothwaysError) -> None:
        unticked = {each.name for each in self._datasets if each not in self.chosen}
        self._datasets = ()
        self.sheets.clear()
        for dataset in () if isinstance(outcome, BothwaysError) else outcome:
            item = QListWidgetItem(dataset.name)
            item.setCheckState(Qt.CheckState.Unchecked if dataset.name in unticked else Qt.CheckState.Checked)
            self.sheets.addItem(item)
        self._datasets = () if isinstance(outcome, BothwaysError) else outcome
        self.sheets.setVisible(len(self._datasets) > 1)
        self.sheets.setCurrentRow(0)
        try:
            self._raw.setPlainText(self._peek(self._settings))
        except BothwaysError:
            self._raw.clear()
        self._raw.setVisible(bool(self._raw.toPlainText()))
        self._show_current()
        self.show_problem(outcome if isinstance(outcome, BothwaysError) else "")
        if isinstance(outcome, AmbiguousFileError) and (control := self.form.findChild(QWidget, outcome.key)):
            control.setFocus()

    def _show_current(self) -> None:
        dataset = self._datasets[max(self.sheets.currentRow(), 0)] if self._datasets else None
        detected = dataset.source.detected if dataset is not None and dataset.source else None
        self.form.display(
            self._settings,
            (),
            detected,
            OPTIONS if self._raw.toPlainText() or dataset is None else (DECIMAL, HEADER_ROW),
        )
        if dataset is None:
            self._account.clear()
            self.table.display([])
            return
        skipped = "; ".join(f"row {number}: {why}" for number, why in dataset.skipped[:5]) + "; …" * (
            len(dataset.skipped) > 5
        )
        numeric = sum(each.is_numeric for each in dataset.columns)
        said = [
            f"{len(dataset):,} rows. {numeric:,} of {len(dataset.columns):,} columns hold numbers.",
            *map(without_flags, dataset.remarks[:4]),
        ]
        self._account.setText("\n".join(said + [f"Not data: {skipped}."] * bool(skipped)))
        rows = np.arange(min(len(dataset), ROWS_SHOWN))
        fields = [
            counts("Row", dataset.row_numbers(rows)),
            *(cells(each, rows) for each in dataset.columns[:COLUMNS_SHOWN]),
        ]
        self.table.display([Table("As read", fields)], titled=False, fill=True)
