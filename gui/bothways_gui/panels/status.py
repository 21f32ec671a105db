"""The status bar: the rows in use, passing messages, and the progress of long work."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from bothways_gui.content import LEFT_OUT_PAGE
from bothways_gui.results import Results
from bothways_gui.widgets.basics import ToolButton, button, described, holding, label, row

MESSAGE_MILLISECONDS = 6000


class StatusBar(QStatusBar):
    def __init__(self, results: Results, cancel: QAction) -> None:
        super().__init__(sizeGripEnabled=False)
        self.results, self.session = results, results.session
        self.summary, self._doing = label(wrap=False), label(wrap=False)
        self.message = label(faint=True, wrap=False)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.summary.setContentsMargins(6, 0, 12, 0)
        self.left_out = ToolButton(
            "",
            "List the rows that were not used, each with its reason.",
            lambda: self.session.page_requested.emit(LEFT_OUT_PAGE),
            "table",
        )
        self.left_out.hide()
        self.bar = described(QProgressBar(maximum=1000, textVisible=False), "Progress", "")
        self.bar.setMaximumSize(160, 12)
        self.cancel = button("Cancel", cancel.whatsThis(), cancel.trigger)
        self.progress = holding(row(self._doing, self.bar, self.cancel))
        self.setFixedHeight(self.cancel.sizeHint().height() + 5)
        self.addPermanentWidget(self.summary)
        self.addPermanentWidget(self.left_out)
        self.addPermanentWidget(self.message, 1)
        self.addPermanentWidget(self.progress)
        self.progress.hide()
        self._fade = QTimer(self, singleShot=True, interval=MESSAGE_MILLISECONDS)
        self._fade.timeout.connect(self.message.clear)
        self.session.told.connect(self._tell)
        results.runner.progressed.connect(self._show_progress)
        for signal in (results.content_changed, self.session.changed, self.session.selection_changed):
            signal.connect(self._summarise)

    def _summarise(self) -> None:
        dataset, selected = self.session.dataset, len(self.session.selection)
        size = "" if dataset is None else f"{len(dataset):,} rows, {len(dataset.columns):,} columns"
        content = self.results.content
        self.summary.setText((content.status or size) + (f" · {selected:,} selected" if selected else ""))
        self.left_out.rename(content.left_out)
        self.left_out.setVisible(bool(content.left_out))

    def _tell(self, text: str) -> None:
        self.message.setText(text)
        self._fade.start()

    def _show_progress(self, doing: str, share: float) -> None:
        self.progress.setVisible(bool(doing))
        self._doing.setText(doing)
        self.bar.setValue(round(1000 * share))
