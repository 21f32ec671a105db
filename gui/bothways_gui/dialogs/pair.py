"""Pairing a long table, or two data sets by a key or by time."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from bothways.data.dataset import Dataset
from bothways.data.pairing import options as pairing
from bothways.data.pairing.columns import labels_in
from bothways.data.pairing.keys import MAX_SIDES
from bothways.data.pairing.options import BY, EVERY, FILTER, SIDE, SIDES, WITHIN, X_SIDE, Y_BY, Y_SIDE
from bothways.errors import BothwaysError
from bothways.options import Option, Settings
from bothways.points.pairing_guess import likely_filters
from bothways.progress import Progress
from bothways.project.deriving import RECIPES
from bothways_gui import theme
from bothways_gui.dialogs.deriving import DatasetBox, DerivingDialog, Preview, preview_of
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import ComboBox, column, described, holding, label, menu_text, row
from bothways_gui.widgets.form import Form

WAYS = {
    "long": "One long table",
    "key": "Two data sets, by a key",
    "time": "Two series, as means over time",
    "nearest": "Two series, by the nearest time",
}
_SHARED = (BY, SIDE, pairing.VALUE, EVERY, pairing.COMPLETE, WITHIN, pairing.REPEATS, FILTER)
_READY_MADE: dict[Option[Any], Sequence[str]] = {
    EVERY: ("1min", "5min", "15min", "30min", "1h", "8h", "1d"),
    pairing.COMPLETE: ("0%", "50%", "75%", "90%", "100%"),
    WITHIN: ("1s", "10s", "30s", "1min", "5min", "30min", "1h"),
    **{side.zone: ("UTC", *(f"{hour:+03}:00" for hour in range(-10, 13) if hour)) for side in SIDES},
    **{side.offset: ("-1h", "-30min", "-1min", "1min", "30min", "1h") for side in SIDES},
}


class PairDialog(DerivingDialog):
    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        datasets: Sequence[Dataset],
        recipe: str,
        sources: Sequence[Dataset],
        settings: Settings,
        dismiss: str = "Cancel",
    ) -> None:
        super().__init__(parent, "Pair", runner)
        self._given, self._offers = settings, dict(_READY_MADE)
        self.way = described(ComboBox(), "Pair", "How the readings of X and Y find each other.")
        self.way.setObjectName("way")
        self.way.addItems(list(WAYS.values()))
        self.way.setCurrentIndex(list(WAYS).index("nearest" if WITHIN in settings else recipe))
        self.way.activated.connect(self._start_afresh)
        self._boxes = [
            DatasetBox(name, "A data set of this project.", datasets, self._start_afresh)
            for name in ("X from", "Y from")
        ]
        others = [each for each in datasets if each not in sources]
        for box, dataset in zip(self._boxes, [*sources, *others, *sources], strict=False):
            box.setCurrentIndex(datasets.index(dataset))
        width = self.fontMetrics().horizontalAdvance(FILTER.label) + 4
        self._names = [label(text, bold=True, wrap=False) for text in ("Pair", "X from", "Y from")]
        for name in self._names:
            name.setFixedWidth(width)
        self._shared = Form(_SHARED, self.change, width)
        self._sides = []
        for side, own in ((X_SIDE, ()), (Y_SIDE, (Y_BY,))):
            options = (*own, side.value, side.filter, side.time, side.zone, side.offset, side.name)
            self._sides.append(Form(options, self.change, width))
        way, self._x_row, self._y_row = (
            holding(row(name, box, spacing=4))
            for name, box in zip(self._names, (self.way, *self._boxes), strict=True)
        )
        self._left = column(
            way, self._shared, self._x_row, self._sides[0], self._y_row, self._sides[1], None, spacing=4
        )
        for form in (self._shared, *self._sides):
            for option, control in form.controls.items():
                if isinstance(control.widget, QLineEdit) and option not in (X_SIDE.name, Y_SIDE.name):
                    self._add_offers(option, control.widget)
        self.lay_out_beside(self._left, "Pair", "Add the paired data to the project.", dismiss)
        self._show_settings(settings, ())
        self.change({})

    @property
    def _way(self) -> str:
        return list(WAYS)[self.way.currentIndex()]

    @property
    def _recipe(self) -> str:
        return "time" if self._way == "nearest" else self._way

    @property
    def _sources(self) -> list[Dataset]:
        return [box.dataset for box in self._boxes[: 1 if self._way == "long" else 2]]

    def change(self, changes: dict[str, Any]) -> None:
        if SIDE.key in changes:
            changes = changes | {side.value.key: None for side in SIDES}
        self._given = self._given.updated(pairing.PAIRING_OPTIONS, changes)
        recipe, sources = self._recipe, self._sources
        given = self._given.only(RECIPES[recipe].own_options)
        if self._way == "nearest":
            given = given.setting(WITHIN, given[WITHIN] or "auto")

        def work(progress: Progress) -> tuple[Preview, list[str], list[list[str]]]:
            if len(set(sources)) < len(sources) and given[X_SIDE.filter] == given[Y_SIDE.filter]:
                said = "Choose two data sets, or give each side its own filter. Import adds another file."
                preview = Preview(given, problem=BothwaysError(said))
            else:
                preview = preview_of(recipe, sources, given, progress)
            side = preview.settings[SIDE]
            sides = labels_in(sources[0].column(side), MAX_SIDES) if side and side in sources[0].names else []
            return preview, sides, [likely_filters(each) for each in sources]

        self.start(work, lambda found: self._show(*found))

    def _start_afresh(self) -> None:
        self._given = Settings()
        self.change({})

    def _show(self, preview: Preview, sides: list[str], filters: list[list[str]]) -> None:
        self._offers |= {FILTER: filters[0], X_SIDE.filter: filters[0], Y_SIDE.filter: filters[-1]}
        self._show_settings(preview.settings, sides)
        self.show_preview(preview)

    def _show_settings(self, settings: Settings, sides: Sequence[str]) -> None:
        way, sources = self._way, self._sources
        shown = set(RECIPES[self._recipe].own_options)
        shown -= {EVERY, pairing.COMPLETE} if way == "nearest" else {WITHIN}
        if way != "long" and FILTER not in settings:
            shown.remove(FILTER)
        if way != "key":
            shown -= {side.name for side in SIDES}
        self._names[1].setText("Data set" if way == "long" else "X from")
        self._y_row.setVisible(way != "long")
        self._left.insertWidget(1 if way == "long" else 2, self._x_row)
        self._shared.display(settings, sources[0].names, only=shown)
        for form, box in zip(self._sides, self._boxes, strict=True):
            form.display(settings, sides if way == "long" else box.dataset.names, only=shown)

    def _add_offers(self, option: Option[Any], field: QLineEdit) -> None:
        """Ready-made values, for the mouse."""
        menu = QMenu(field)

        def offer() -> None:
            menu.clear()
            menu.addAction(
                "None" if option.default == "" else "Default", partial(self.change, {option.key: None})
            )
            for value in self._offers.get(option, ()):
                menu.addAction(menu_text(value), partial(self.change, {option.key: value}))
            menu.popup(field.mapToGlobal(QPoint(0, field.height())))

        action = field.addAction(theme.icon("add"), QLineEdit.ActionPosition.TrailingPosition)
        action.setToolTip("Choose a ready-made one.")
        action.triggered.connect(offer)
