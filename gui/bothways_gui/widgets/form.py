"""A form that builds itself from declared options."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from bothways.options import Kind, Option, Settings
from bothways_gui.widgets.basics import label, tip
from bothways_gui.widgets.controls import control_for


class Form(QWidget):
    def __init__(
        self,
        options: Iterable[Option[Any]],
        changed: Callable[[dict[str, Any]], object],
        label_width: int = 0,
    ) -> None:
        super().__init__()
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(4)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.controls = {
            option: control_for(option, partial(lambda key, value: changed({key: value}), option.key))
            for option in options
        }
        for option, control in self.controls.items():
            if option.kind is Kind.SWITCH:
                self._rows.addRow(control.widget)
                continue
            name = label(option.label, wrap=False)
            name.setMinimumWidth(label_width)
            name.setToolTip(tip(option.help))
            self._rows.addRow(name, control.widget)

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
            if self._rows.isRowVisible(control.widget) != wanted:
                self._rows.setRowVisible(control.widget, wanted)
            if wanted:
                control.show(
                    settings.given.get(option.key), columns, fallbacks and fallbacks.given.get(option.key)
                )
