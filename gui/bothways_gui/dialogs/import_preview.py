"""Seeing how a file is read, and changing that."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from bothways.data.dataset import Dataset
from bothways.data.readers import (
    DATASET,
    DATE_ORDER,
    ENCODING,
    MISSING,
    READING_OPTIONS,
    SEPARATOR,
    THOUSANDS,
    TRANSPOSE,
)
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Option, Settings
from bothways.output.tables.table import Table, cells, counts
from bothways.progress import Progress
from bothways_gui.dialogs.base import Dialog
from bothways_gui.dialogs.pick_datasets import add_tick, ticked
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import button, clear, column, described, holding, label, row
from bothways_gui.widgets.form import Form
from bothways_gui.widgets.tables import TableStack
from bothways_gui.wording import without_flags

OPTIONS = tuple(option for option in READING_OPTIONS if option is not DATASET)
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
        settings: Settings | None = None,
    ) -> None:
        """`first` is the outcome of reading with `settings`."""
        super().__init__(parent, f"Import {title}", runner)
        self._runner, self._read, self._peek = runner, read, peek
        self._settings = settings or Settings()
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
        self.keep_codes = button(
            "Keep Codes as Numbers",
            "Take no number as a missing value.",
            lambda: self._change({MISSING.key: "none"}),
        )
        self.answers = row()
        left = holding(column(self.form, self.keep_codes, self.sheets, None))
        right = column(self._raw, self.answers, self._account, self.table, stretch=self.table)
        body = self.side_by_side(left, 20, right)
        self.lay_out(body, "Import", "Add the data, read in this way, to the project.")
        # A question belongs between the file's lines and its answers, not beside the dialog's buttons.
        right.insertWidget(1, self.problem)
        self.button_row.insertStretch(0, 1)
        self.resize(900, 560)
        self._show(first)

    @property
    def chosen(self) -> list[Dataset]:
        return ticked(self.sheets, self._datasets)

    def _change(self, changes: dict[str, Any]) -> None:
        settings = self._settings = self._settings.updated(OPTIONS, changes)
        self.accept_button.setEnabled(False)
        self._account.setText("Reading…")
        self._runner.start(self, lambda progress: self._read(settings, progress), self._show, self._show)

    def _show(self, outcome: Sequence[Dataset] | BothwaysError) -> None:
        unticked = {each.name for each in self._datasets if each not in self.chosen}
        self._datasets = () if isinstance(outcome, BothwaysError) else outcome
        with QSignalBlocker(self.sheets):
            self.sheets.clear()
            for dataset in self._datasets:
                add_tick(self.sheets, dataset.name, dataset.name not in unticked or len(self._datasets) == 1)
        self.sheets.setVisible(len(self._datasets) > 1)
        self.sheets.setCurrentRow(0)
        try:
            self._raw.setPlainText(self._peek(self._settings))
        except BothwaysError:
            self._raw.clear()
        self._raw.setVisible(bool(self._raw.toPlainText()))
        self._show_current()
        clear(self.answers)
        if isinstance(outcome, AmbiguousFileError):
            self._ask(outcome)
        else:
            self.complain(outcome if isinstance(outcome, BothwaysError) else "")
        self.accept_button.setEnabled(bool(self.chosen))
        self.problem.setVisible(bool(self.problem.text()))

    def _ask(self, question: AmbiguousFileError) -> None:
        """Show the doubt, with a button for each answer in place of the advice on flags."""
        doubt, _, advice = str(question).rpartition(" Give ")
        self.complain(re.sub(r"^Cannot read .*?\. (?=[“A-Z])", "", doubt or advice))
        for value, text in _answers(question.key, advice).items():
            choose = partial(self._change, {question.key: value})
            self.answers.addWidget(button(text, "Read the file in this way.", choose))
        self.answers.addStretch()

    def _options_for(self, dataset: Dataset | None) -> list[Option[Any]]:
        """Those that could change how it is read."""
        if dataset is None:
            return list(OPTIONS)
        idle: list[Option[Any]] = [THOUSANDS] if self._raw.toPlainText() else [THOUSANDS, ENCODING, SEPARATOR]
        has_times = any(each.is_time for each in dataset.columns)
        if not has_times and DATE_ORDER.flag not in "".join(dataset.remarks):
            idle.append(DATE_ORDER)
        return [option for option in OPTIONS if option in self._settings or option not in idle]

    def _show_current(self) -> None:
        dataset = self._datasets[max(self.sheets.currentRow(), 0)] if self._datasets else None
        detected = dataset.source.detected if dataset is not None and dataset.source else None
        settings = Settings({TRANSPOSE.key: False}) | self._settings
        self.form.display(settings, fallbacks=detected, only=self._options_for(dataset))
        self.keep_codes.setVisible(detected is not None and detected[MISSING] not in (None, "none"))
        if dataset is None:
            self._account.clear()
            self.table.display([])
            return
        skipped = [f"row {number}: {why}" for number, why in dataset.skipped[:5]]
        skipped += ["…"] if len(dataset.skipped) > 5 else []
        numeric = sum(each.is_numeric for each in dataset.columns)
        said = [
            f"{len(dataset):,} rows. {numeric:,} of {len(dataset.columns):,} columns hold numbers.",
            *map(without_flags, dataset.remarks[:4]),
        ]
        said += [f"Not data: {'; '.join(skipped)}."] if skipped else []
        self._account.setText("\n".join(said))
        rows = np.arange(min(len(dataset), ROWS_SHOWN))
        fields = [
            counts("Row", dataset.row_numbers(rows)),
            *(cells(each, rows) for each in dataset.columns[:COLUMNS_SHOWN]),
        ]
        self.table.display([Table("As read", fields)], titled=False, fill=True)


def _answers(key: str, advice: str) -> dict[Any, str]:
    """The values that the advice names, with their labels."""
    if key == TRANSPOSE.key:
        return {True: "Each row is a variable", False: "Each column is a variable"}
    if key == SEPARATOR.key:
        answers = {"comma": "Commas separate cells", "semicolon": "Commas are decimal marks"}
        return {value: text for value, text in answers.items() if f"{SEPARATOR.flag} {value}" in advice}
    return {
        value: text
        for option in OPTIONS
        for value, text in option.choices.items()
        if option.key == key and f"{option.flag} {value}" in advice
    }
