"""A short page on each method."""

import html

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from bothways.inference.intervals.choice import INTERVAL
from bothways.methods.registry import METHODS
from bothways.output.figures.palette import method_pen
from bothways.output.pages.previews import method_picture
from bothways_gui import theme
from bothways_gui.plots.figure_view import FigureView
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import column, described, row


class MethodHelp(QDialog):
    def __init__(self, parent: QWidget, runner: Runner, first: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("The Methods")
        self._runner = runner
        self.names = described(QListWidget(), "Methods", "Choose a method to read about.")
        self.names.setIconSize(QSize(28, 12))
        for key, method in METHODS.items():
            self.names.addItem(QListWidgetItem(theme.pen_icon(method_pen(key)), method.name))
        self.names.setFixedWidth(self.names.sizeHintForColumn(0) + 24)
        self.text, self.picture = described(QTextBrowser(), "About the method", ""), FigureView(runner)
        right = column(self.text, self.picture)
        right.setStretch(0, 4)
        right.setStretch(1, 5)
        self.setLayout(row(self.names, right, margin=12, spacing=12))
        self.names.currentRowChanged.connect(self._show)
        self.names.setCurrentRow(list(METHODS).index(first) if first in METHODS else 0)
        self.finished.connect(lambda: runner.cancel(self))
        self.resize(880, 620)

    def _show(self, index: int) -> None:
        method = list(METHODS.values())[index]
        parts = {
            "": f"The line {method.definition}.",
            "It assumes:": method.assumes,
            "Use it when:": method.use_when,
            "Its intervals:": f"{INTERVAL.choices[method.intervals[0]]}, unless you choose another kind.",
            "Reference:": method.reference,
        }
        body = "".join(f"<p><b>{name}</b> {html.escape(text)}</p>" for name, text in parts.items() if text)
        self.text.setHtml(f"<h2>{html.escape(method.name)}</h2>{body}")
        self._runner.start(self, lambda progress: method_picture(method), self.picture.display)
