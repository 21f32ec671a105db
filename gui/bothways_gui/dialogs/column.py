"""Naming a column, and giving it a unit or a formula."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from bothways.data import editing
from bothways.data.dataset import Column, Dataset, unused_name
from bothways.data.formula import FUNCTIONS, quoted
from bothways_gui.dialogs.base import Dialog
from bothways_gui.widgets.basics import described, label


class ColumnDialog(Dialog):
    def __init__(self, parent: QWidget, dataset: Dataset, column: Column | None) -> None:
        super().__init__(parent, "Add Column" if column is None else "Edit Column")
        self._dataset, self._column = dataset, column
        name, unit, formula = unused_name("column", dataset.names), "", ""
        if column is not None:
            name, unit, formula = column.name, column.unit, column.formula
        self.name = described(QLineEdit(name), "Name", "The column's name.")
        about_unit = "Shown on axes, and used to tell whether X and Y are alike."
        self.unit = described(QLineEdit(unit, placeholderText="none"), "Unit", about_unit)
        self.formula = described(QLineEdit(formula), "Formula", "The column follows its inputs.")
        self.formula.setPlaceholderText("none: the cells are typed")
        form = QFormLayout()
        for field in (self.name, self.unit, self.formula):
            form.addRow(field.accessibleName(), field)
        others = (each.name for each in dataset.columns if each.is_numeric and each is not column)
        example = quoted(next(others, "x"))
        hint = f"For example log10({example}) or ({example} + 1) / 2. Functions: {', '.join(FUNCTIONS)}."
        form.addRow("", label(hint, faint=True))
        self.lay_out(form, "OK", "Make this change.")
        self.name.selectAll()
        self.resize(480, self.sizeHint().height())

    @property
    def definition(self) -> tuple[str, str, str]:
        return self.name.text().strip(), self.unit.text().strip(), self.formula.text()

    def accept(self) -> None:
        """A slip is caught on the first few rows, while it can still be mended here."""
        head = editing.first_rows(self._dataset, 5)
        with self.showing_problems():
            if self._column is None:
                editing.add_column(head, *self.definition)
            else:
                editing.redefine_column(head, self._column.name, *self.definition)
            super().accept()
