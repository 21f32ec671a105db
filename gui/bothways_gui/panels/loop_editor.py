"""Setting up an inner and an outer loop."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from bothways.analyses.loop import OVER, LoopText, Spacing, variables
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.methods.registry import METHOD, USUAL
from bothways.methods.yfe import YFE
from bothways.options import Kind, Option, Settings
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.wording import number_text
from bothways_gui.session import Session
from bothways_gui.widgets.basics import ComboBox, column, described, field_label, label, problem_label, row
from bothways_gui.wording import decimal_mark, plain_numbers

SPACINGS: dict[str, Spacing] = {"A list": "list", "Even steps": "even", "Geometric steps": "geometric"}
LIST_HELP = "The values, with spaces between them."


def _first_values(option: Option[object], now: Settings) -> list[str]:
    """Around the value in force."""
    if option.many:
        return [method.id for method in USUAL]
    if option.kind is Kind.CHOICE:
        return list(option.choices)
    value = now[option]
    centre = value if isinstance(value, int | float) and value else 1
    values = (centre * factor for factor in ((1, 2, 4) if option.kind is Kind.INTEGER else (0.5, 1, 2)))
    return list(dict.fromkeys(number_text(min(max(value, option.low), option.high)) for value in values))


def _rank(option: Option[object]) -> int:
    """The likeliest come first: the dial and the method, the generator, and then the rest."""
    if option in (YFE, METHOD):
        return 0
    return 1 if option in GENERATOR_OPTIONS else 2


class _OneLoop(QWidget):
    def __init__(self, title: str, optional: bool, changed: Callable[[], None], label_width: int) -> None:
        super().__init__()
        self._optional, self._changed = optional, changed
        self._options: dict[str, Option[object]] = {}
        self._text: str | None = None
        self._now = Settings()
        self.what = described(ComboBox(), title, "The setting that this loop varies.")
        self.spacing = described(ComboBox(), f"{title}: values", "How the values are given.")
        self.spacing.addItems(list(SPACINGS))
        self.values = described(QLineEdit(), f"{title}: list", LIST_HELP)
        names = {"from": "The first value.", "to": "The last value.", "steps": "How many values."}
        self.steps = [
            described(QLineEdit(placeholderText=name), f"{title}: {name}", help)
            for name, help in names.items()
        ]
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setSpacing(4)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._form.addRow(field_label(title, self.what, label_width), self.what)
        self._form.addRow("Values", self.spacing)
        self._form.addRow(self.values)
        self._steps = row(
            self.steps[0], label("to", wrap=False), self.steps[1], label("in", wrap=False), self.steps[2]
        )
        self._form.addRow(self._steps)
        self.what.activated.connect(self._choose)
        self.spacing.activated.connect(self._respace)
        for field in (self.values, *self.steps):
            field.editingFinished.connect(changed)

    @property
    def text(self) -> str:
        key, spacing = self.what.currentData(), SPACINGS[self.spacing.currentText()]
        if not key:
            return ""
        if spacing == "list":
            return str(LoopText(key, tuple(plain_numbers(self.values.text()).split())))
        return str(LoopText(key, tuple(plain_numbers(field.text()) for field in self.steps), spacing))

    def display(self, text: str, dataset: Dataset, settings: Settings) -> None:
        options, self._now = variables(dataset), (dataset.generator or Settings()) | settings
        if text == self._text and options == self._options:
            return
        self._text, self._options = text, options
        self.what.clear()
        if self._optional:
            self.what.addItem("None", "")
        for rank, alike in groupby(sorted(options.values(), key=_rank), _rank):
            if rank:
                self.what.insertSeparator(self.what.count())
            for option in alike:
                self.what.addItem(option.label, option.key)
        loop = LoopText.split(text)
        words, is_list = [word.replace(".", decimal_mark()) for word in loop.words], loop.spacing == "list"
        self.what.setCurrentIndex(self.what.findData(loop.key))
        self.spacing.setCurrentIndex(list(SPACINGS.values()).index(loop.spacing))
        self.values.setText("  ".join(words) if is_list else "")
        for field, word in zip(self.steps, ("",) * 3 if is_list else words, strict=False):
            field.setText(word)
        self._form.setRowVisible(self.spacing, loop.key in options and options[loop.key].is_numeric)
        self._form.setRowVisible(self.values, bool(loop.key) and is_list)
        self._form.setRowVisible(self._steps, not is_list)

    def _choose(self) -> None:
        if key := self.what.currentData():
            self.spacing.setCurrentIndex(0)
            values = _first_values(self._options[key], self._now)
            self.values.setText(" ".join(values).replace(".", decimal_mark()))
        self._changed()

    def _respace(self) -> None:
        """The ends carry over between a list and steps."""
        listed = self.values.text().replace(";", " ").split()
        if listed:
            for field, value in zip(self.steps, (listed[0], listed[-1], "11"), strict=True):
                field.setText(value)
        else:
            self.values.setText(f"{self.steps[0].text()} {self.steps[1].text()}")
        self._changed()


class LoopEditor(QWidget):
    def __init__(self, session: Session, label_width: int) -> None:
        super().__init__()
        self.session = session
        self.loops = [
            _OneLoop("Inner loop", False, self._commit, label_width),
            _OneLoop("Outer loop", True, self._commit, label_width),
        ]
        self._problem = problem_label()
        self._problem.hide()
        self.setLayout(column(*self.loops, self._problem, spacing=8))

    def display(self) -> None:
        analysis, dataset = self.session.analysis, self.session.dataset
        if analysis is not None and dataset is not None:
            for loop, text in zip(self.loops, (*analysis.settings[OVER], "", ""), strict=False):
                loop.display(text, dataset, analysis.settings)

    def _commit(self) -> None:
        analysis = self.session.analysis
        try:
            texts = tuple(loop.text for loop in self.loops if loop.text)
        except BothwaysError as error:
            self._problem.setText(str(error))
            self._problem.show()
            return
        self._problem.hide()
        if analysis is not None and self.isVisible() and texts != analysis.settings[OVER]:
            self.session.change_settings({OVER.key: texts})
