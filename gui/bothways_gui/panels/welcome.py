"""What the window shows while nothing is open."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from bothways.project.examples import examples_by_topic
from bothways_gui import theme
from bothways_gui.widgets.basics import ToolButton, clear, column, holding, label, row

FORMATS = "CSV or other text, Excel, OpenDocument, Parquet, FITS, JSim, or a project"
STARTS = {
    "open": ("Open a file…", "open"),
    "paste": ("Paste from a spreadsheet", "paste"),
    "type": ("Type values", "table"),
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
        invitation = label("Drop a file anywhere here", bold=True, scale=1.4, wrap=False)
        formats = label(FORMATS, faint=True, wrap=False)
        for each in (invitation, formats):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        start = QFrame(frameShape=QFrame.Shape.StyledPanel)
        start.setAutoFillBackground(True)
        start.setBackgroundRole(QPalette.ColorRole.Base)
        start.setLayout(column(invitation, formats, row(None, *starts, None, margin=12), margin=28))
        examples = row(spacing=20)
        for topic, titles in examples_by_topic().items():
            about = "Open this example. Its data are generated."
            buttons = (ToolButton(title, about, partial(open_example, title), "fit") for title in titles)
            examples.addLayout(column(label(topic, faint=True, wrap=False), *buttons, None, spacing=2))
        self._recent = column(spacing=2)
        tour = column(label("Or open an example", bold=True), examples, spacing=4)
        body = holding(column(row(logo, names, None, spacing=16), start, self._recent, tour, spacing=18))
        self.setLayout(column(None, row(None, body, None), None, None))

    def show_recent(self, paths: Sequence[Path]) -> None:
        clear(self._recent)
        if paths:
            self._recent.addWidget(label("Recent projects", bold=True))
        for path in paths[:5]:
            self._recent.addWidget(
                ToolButton(path.stem[:70], str(path), partial(self._open_file, path), "report")
            )
