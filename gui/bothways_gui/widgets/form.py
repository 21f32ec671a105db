"""A form that builds itself from declared options."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from bothways.options import Kind, Option, Settings
from bothways_gui.widgets.basics import MAX_FIELD_LETTERS, ComboBox, described, field_label, holding, row
from bothways_gui.widgets.controls import control_for


class Form(QWidget):
    def __init__(
        self,
        options: Iterable[Option[Any]],
        changed: Callable[[dict[str, Any]], object],
        label_width: int = 0,
        beside: Mapping[Option[Any], Option[Any]] | None = None,
    ) -> None:
        """`beside` gives, for an option, another that shares its row.

        With a `label_width`, a field that has no room beside its label goes below it.
        """
        super().__init__()
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setSpacing(4)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        if label_width:
            self.rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.controls = {
            option: control_for(option, partial(lambda key, value: changed({key: value}), option.key))
            for option in options
        }
        self._beside = beside or {}
        self._fields: dict[Option[Any], QWidget] = {}
        """What stands in each row."""
        for option, control in self.controls.items():
            if option in self._beside.values():
                continue
            field = control.widget
            if option in self._beside:
                field = holding(row(field, self.controls[self._beside[option]].widget, spacing=3))
                for box in field.findChildren(ComboBox):
                    box.most_letters = MAX_FIELD_LETTERS // 2
            self._fields[option] = field
            if option.kind is Kind.SWITCH:
                self.rows.addRow(field)
                continue
            name = field_label(option.label, control.widget, label_width)
            self.rows.addRow(described(name, option.label, option.help), field)

    def display(
        self,
        settings: Settings,
        columns: Sequence[str] = (),
        fallbacks: Settings | None = None,
        only: Container[Option[Any]] | None = None,
    ) -> None:
        """`fallbacks` are the values in force where none is given. With `only`, the other rows are hidden."""
        for option, control in self.controls.items():
            wanted = only is None or option in only
            if option not in self._fields:
                control.widget.setVisible(wanted)
            elif self.rows.isRowVisible(self._fields[option]) != wanted:
                self.rows.setRowVisible(self._fields[option], wanted)
            if wanted:
                control.show(
                    settings.given.get(option.key), columns, fallbacks and fallbacks.given.get(option.key)
                )
