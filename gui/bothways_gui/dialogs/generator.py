"""Making noisy data, with a live preview."""

from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from bothways.options import SEED, Settings
from bothways.output.figures.figure import Figure
from bothways.output.pages.previews import generator_preview
from bothways.output.tables.table import Table
from bothways.points.generator import GENERATOR_OPTIONS, generate
from bothways.progress import Progress
from bothways_gui.dialogs.base import Dialog
from bothways_gui.plots.figure_view import FigureView
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import button, column, described, holding, label, row
from bothways_gui.widgets.form import Form
from bothways_gui.widgets.tables import TableStack

OPTIONS = (*GENERATOR_OPTIONS, SEED)


class GeneratorDialog(Dialog):
    def __init__(self, parent: QWidget, runner: Runner, settings: Settings, name: str) -> None:
        super().__init__(parent, "Generate Noisy Data", runner)
        self._runner, self.settings = runner, settings
        self.name = described(QLineEdit(name), "Name", "The name of the data set in the project.")
        self._form, self.plot, self.spreads = Form(OPTIONS, self._change), FigureView(runner), TableStack()
        again = button(
            "Next Seed",
            "Draw other noise with the same settings.",
            lambda: self._change({SEED.key: (self.settings[SEED] + 1) % 2**32}),
        )
        about = label(
            "For each whole n, x and y are their slopes times n. Noise is added to give xn and yn.",
            faint=True,
        )
        left = holding(column(row(label("Name", wrap=False), self.name), about, self._form, again, None))
        right = column(self.plot, self.spreads, stretch=self.plot)
        self.lay_out(self.side_by_side(left, 18, right), "Store", "Add these data to the project.")
        self.finished.connect(lambda: self.plot.display(Figure([])))
        self.resize(900, 610)
        self._change({})

    def _change(self, changes: dict[str, Any]) -> None:
        settings = self.settings = self.settings.updated(OPTIONS, changes)
        self._form.display(Settings({option.key: settings[option] for option in OPTIONS}))

        def work(progress: Progress) -> tuple[Figure, Table]:
            dataset = generate(settings)
            progress(0.5)
            return generator_preview(dataset)

        self._runner.start(self, work, self._show, self.show_problem)

    def _show(self, preview: tuple[Figure, Table]) -> None:
        self.show_problem("")
        self.plot.display(preview[0])
        self.spreads.display([preview[1]], titled=False)
