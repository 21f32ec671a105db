"""What the dialogs that make a data set from others share: settings on the left, and a live preview."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QLayout, QProgressBar, QTabBar, QWidget

from bothways.data.dataset import Dataset
from bothways.data.pairing.derived import Derived, Listing, Question, derivation
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.figures.figure import Figure
from bothways.output.pages.derivation import listing_table, preview_figure
from bothways.output.tables.table import Table, cells, figures
from bothways.points.guess import identifier
from bothways.progress import Progress
from bothways.project.deriving import RECIPES, derive
from bothways.wording import counted
from bothways_gui.dialogs.base import Dialog
from bothways_gui.plots.figure_view import FigureView
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import (
    ComboBox,
    button,
    clear,
    column,
    described,
    label,
    menu_text,
    scrolling,
)
from bothways_gui.widgets.tables import TableStack
from bothways_gui.wording import without_flags

MAX_ANSWERS, ANSWERS_IN_A_ROW = 12, 6
MAX_COLUMNS_SHOWN = 40


@dataclass(frozen=True)
class Preview:
    settings: Settings
    """With the guesses."""
    dataset: Dataset | None = None
    problem: BothwaysError | None = None
    account: Sequence[Listing] = ()
    tables: Mapping[str, Table] = field(default_factory=dict)
    figure: Figure | None = None


def preview_of(recipe: str, sources: Sequence[Dataset], given: Settings, progress: Progress) -> Preview:
    settings = given
    try:
        settings = RECIPES[recipe].guess(sources, given)
        dataset = derive(recipe, sources, settings, progress)
    except BothwaysError as error:
        account = [error.listing] if isinstance(error, Question) and error.listing else []
        return Preview(settings, None, error, account, _listed(account))
    origin = derivation(dataset)
    assert origin is not None
    tables = {counted(len(dataset), "row"): _rows_table(recipe, dataset, origin, settings)}
    tables |= _listed(origin.account)
    return Preview(settings, dataset, None, origin.account, tables, preview_figure(dataset))


def _rows_table(recipe: str, dataset: Dataset, origin: Derived, settings: Settings) -> Table:
    """Worked-out values are rounded, and come first, as a logger's other columns would hide them."""
    if recipe == "time":
        leading = [*origin.keys, *(origin.suggested.given.get(key) for key in "xy")]
    elif recipe == "apply":
        first = next((each for each in dataset.columns if each.is_time), None) or identifier(dataset)
        leading = [first and first.name, settings.given["column"], *dataset.names[-4:]]
    else:
        return Table("", [cells(each) for each in dataset.columns[:MAX_COLUMNS_SHOWN]])
    names = list(dict.fromkeys([*filter(None, leading), *dataset.names]))
    fields = [
        figures(each.title, each.values) if each.text is None and not each.is_time else cells(each)
        for each in map(dataset.column, names[:MAX_COLUMNS_SHOWN])
    ]
    return Table("", fields)


def _listed(account: Sequence[Listing]) -> dict[str, Table]:
    return {
        f"{each.title} ({each.total:,})": replace(listing_table(each), footnote="")
        for each in account
        if each.rows and each.key != "lag"
    }


class DatasetBox(ComboBox):
    def __init__(
        self, name: str, help: str, datasets: Sequence[Dataset], chosen: Callable[[], object]
    ) -> None:
        super().__init__()
        self._datasets = datasets
        self.addItems([each.name for each in datasets])
        described(self, name, help).setObjectName(name.lower().replace(" ", "_"))
        self.activated.connect(lambda index: chosen())

    @property
    def dataset(self) -> Dataset:
        return self._datasets[self.currentIndex()]


class DerivingDialog(Dialog):
    """`made` is the data set that the preview shows."""

    def __init__(self, parent: QWidget, title: str, runner: Runner) -> None:
        super().__init__(parent, title, runner)
        self._runner = runner
        self.made: Dataset | None = None
        self.said, self.warned = label(), label(bold=True)
        self.plot, self.tables = FigureView(runner), TableStack()
        self.tabs = described(QTabBar(expanding=False, documentMode=True), "Preview", "What to show below.")
        self.tabs.currentChanged.connect(self._show_table)
        self._tables: list[Table] = []
        self._answers = QGridLayout()
        self._answers.setColumnStretch(ANSWERS_IN_A_ROW, 1)
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.hide()
        runner.progressed.connect(self._show_progress)
        self.finished.connect(lambda: self.plot.display(Figure([])))

    def change(self, changes: dict[str, Any]) -> None:
        raise NotImplementedError

    def lay_out_beside(self, settings: QLayout, accept: str, help: str, dismiss: str = "Cancel") -> None:
        right = column(self.said, self.warned, self._answers, self.plot, self.tabs, self.tables, self._bar)
        right.setStretchFactor(self.plot, 1)
        right.setStretchFactor(self.tables, 1)
        self.lay_out(self.side_by_side(scrolling(settings), 24, right), accept, help, dismiss=dismiss)
        self.resize(1080, 640)

    def start(self, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self.made = None
        self.accept_button.setEnabled(False)
        self._runner.start(self, work, done, self.show_problem, label=self.windowTitle())

    def show_preview(self, preview: Preview) -> None:
        self.made = preview.dataset
        self.complain("")
        self.accept_button.setEnabled(self.made is not None)
        origin = None if self.made is None else derivation(self.made)
        told = [origin.how, *(each.sentence for each in origin.account if not each.warning)] if origin else []
        warned = [each.sentence for each in preview.account if each.warning]
        if preview.problem:
            warned = [str(preview.problem)]
        for line, sentences in ((self.said, told), (self.warned, warned)):
            line.setText(without_flags(" ".join(sentences)))
            line.setVisible(bool(sentences))
        self._offer_answers(preview)
        self.plot.setVisible(preview.figure is not None)
        self.plot.display(preview.figure or Figure([]))
        self._tables = list(preview.tables.values())
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in preview.tables:
                self.tabs.addTab(menu_text(title))
        self._show_table(0)

    def _offer_answers(self, preview: Preview) -> None:
        question = preview.problem if isinstance(preview.problem, Question) else Question("")
        answers = [(text, {question.key: value}) for value, text in question.answers.items()]
        for lag in (each for each in preview.account if each.key == "lag"):
            answers.append(("Move Y's clock", dict(zip(lag.headings, lag.rows[0], strict=True))))
        clear(self._answers)
        for index, (text, changes) in enumerate(answers[:MAX_ANSWERS]):
            answer = button(text[:24], "Answer with this.", partial(self.change, changes))
            self._answers.addWidget(answer, *divmod(index, ANSWERS_IN_A_ROW))

    def _show_table(self, index: int) -> None:
        self.tables.display(self._tables[index : index + 1], titled=False, fill=True)

    def _show_progress(self, text: str, share: float) -> None:
        self._bar.setVisible(text == self.windowTitle())
        self._bar.setValue(round(100 * share))
