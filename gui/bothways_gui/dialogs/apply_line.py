"""Converting another data set's readings with a fitted line."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from bothways.data.dataset import Dataset
from bothways.methods.registry import METHOD
from bothways.options import Kind, Option, Settings
from bothways.project.applying import COLUMN, FIND
from bothways_gui.dialogs.deriving import DatasetBox, DerivingDialog, Preview, preview_of
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import column, label, row
from bothways_gui.widgets.form import Form


class ApplyLineDialog(DerivingDialog):
    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        fitted: Dataset,
        settings: Settings,
        lines: Mapping[str, str],
        targets: Sequence[Dataset],
    ) -> None:
        """`lines` has the title of each method, with the likeliest first."""
        super().__init__(parent, "Apply Line", runner)
        self._fitted, self._settings, self._given = fitted, settings, Settings()
        self._line = Option(
            METHOD.key, Kind.CHOICE, next(iter(lines)), "Line", "Which line to apply.", choices=lines
        )
        self._target = DatasetBox(
            "Apply to", "The data set that holds the readings.", targets, self._start_afresh
        )
        width = 6 * self.fontMetrics().height()
        self._form = Form((COLUMN, FIND, self._line), self.change, width)
        name = label("Apply to", wrap=False)
        name.setFixedWidth(width)
        left = column(row(name, self._target, spacing=4), self._form, None, spacing=4)
        self.lay_out_beside(left, "Apply", "Add the converted data to the project.")
        self.change({})

    def change(self, changes: dict[str, Any]) -> None:
        self._given = self._given.updated((COLUMN, FIND, self._line), changes)
        settings = (self._settings | self._given).setting(METHOD, [self._given[self._line]])
        self.start(partial(preview_of, "apply", [self._fitted, self._target.dataset], settings), self._show)

    def _start_afresh(self) -> None:
        self.change({COLUMN.key: None, FIND.key: None})

    def _show(self, preview: Preview) -> None:
        self._form.display(preview.settings.only((COLUMN, FIND)) | self._given, self._target.dataset.names)
        self.show_preview(preview)
