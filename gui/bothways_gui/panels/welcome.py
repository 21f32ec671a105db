"""What the window shows while nothing is open."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from bothways.project.examples import example_titles
from bothways_gui import theme
from bothways_gui.widgets.basics import ToolButton, clear, column, holding, label, row

STARTS = {
    "open": ("Open a data file or a project…", "open"),
    "paste": ("Paste from a spreadsheet", "paste"),
    "type": ("Type values into a table", "table"),
    "generate": ("Generate noisy data…", "generate"),
}


class Welcome(QWidget):
    def __init__(
        self,
        actions: Mapping[str, QAction],
        open_example: Callable[[str], None],
        open_file: Callable[[Path], None],
    ) -> None:
        super().__init__()
        self._open_file = open_file
        logo = QLabel()
        logo.setPixmap(theme.icon("bothways").pixmap(QSize(64, 64), self.devicePixelRatio()))
        names = column(
            label("Bothways", bold=True, scale=2.0),
            label("Straight lines for data with error in both x and y", faint=True, wrap=False),
            spacing=0,
        )
        starts = [
            ToolButton(text, actions[key].whatsThis(), actions[key].trigger, icon)
            for key, (text, icon) in STARTS.items()
        ]
        examples = [
            ToolButton(
                title, "Open this example. Its data are generated.", partial(open_example, title), "fit"
            )
            for title in example_titles()
        ]
        self._recent = QVBoxLayout()
        self._recent.setSpacing(4)
        lists = row(
            column(label("Start", bold=True), *starts, None, spacing=4),
            column(label("Examples", bold=True), *examples, None, spacing=4),
            spacing=48,
        )
        hint = label(
            "Or drop a file anywhere here: CSV or other text, Excel, OpenDocument, Parquet or JSim.",
            faint=True,
            wrap=False,
        )
        body = holding(column(row(logo, names, None, spacing=16), lists, self._recent, hint, spacing=22))
        self.setLayout(column(None, row(None, body, None), None, None))

    def show_recent(self, paths: Sequence[Path]) -> None:
        clear(self._recent)
        if paths:
            self._recent.addWidget(label("Recent projects", bold=True))
        for path in paths[:5]:
            self._recent.addWidget(
                ToolButton(path.stem[:70], str(path), partial(self._open_file, path), "report")
            )
