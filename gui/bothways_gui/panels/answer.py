"""The results table and the notes, below the plot."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QWidget

from bothways.analyses.result import Action, Note
from bothways.output.figure import FAINT
from bothways.output.pages.fit import FitPresentation
from bothways.project.appearance import SELECTED
from bothways_gui import theme
from bothways_gui.results import Content
from bothways_gui.widgets.basics import button, clear, column, holding, label, row, scrolling
from bothways_gui.widgets.tables import TableStack

MOST_NOTES = 25


class AnswerPanel(QWidget):
    height_wanted = Signal(int)

    def __init__(self, act: Callable[[Action], None]) -> None:
        super().__init__()
        self._act = act
        self.tables = TableStack()
        self.notes: list[Note] = []
        self._note_rows = column(spacing=1)
        self._notes_box = holding(self._note_rows)
        self._body = column(self.tables, self._notes_box, None, margin=4, spacing=2)
        self.setLayout(row(scrolling(self._body)))
        self._body.parent().installEventFilter(self)  # type: ignore[union-attr]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            QTimer.singleShot(0, self, self._ask_for_height)
        return False

    def _ask_for_height(self) -> None:
        self.height_wanted.emit(
            max(self._body.totalHeightForWidth(self.width()), self._body.minimumSize().height()) + 2
        )

    def display(self, content: Content) -> None:
        presentation, selected = content.presentation, None
        if isinstance(presentation, FitPresentation) and presentation.figures.selected:
            selected = presentation.figures.selected[0].method
        elif presentation is not None:
            selected = presentation.display[SELECTED]
        # A page that has both a figure and tables shows its tables here.
        self.tables.display(
            (content.figure and content.tables) or content.summary, titled=False, selected=selected
        )
        place = 0 if presentation and presentation.leads_with_notes else 1
        if self._body.indexOf(self._notes_box) != place:
            self._body.removeWidget(self._notes_box)
            self._body.insertWidget(place, self._notes_box)
        if content.notes != self.notes:
            self.notes = content.notes
            self._show_notes()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_body"):
            self._show_notes()

    def _show_notes(self) -> None:
        clear(self._note_rows)
        more = len(self.notes) - MOST_NOTES
        for note in self.notes[:MOST_NOTES] + [Note(f"{more:,} more notes are in the report.")] * (more > 0):
            sign, text = QLabel(), label(note.text)
            icon = theme.icon("warning", theme.CAUTION) if note.warning else theme.icon("info", FAINT)
            sign.setPixmap(icon.pixmap(QSize(16, 16), self.devicePixelRatio()))
            sign.setAccessibleName("Caution" if note.warning else "Note")
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setMinimumWidth(100)
            line = row(sign, text)
            line.setStretch(1, 1)
            if note.action is not None:
                answer = button(note.action.label, "Answer this note.", partial(self._act, note.action))
                answer.setFixedHeight(self.fontMetrics().height() + 6)
                line.addWidget(answer)
            self._note_rows.addWidget(holding(line))
            self._note_rows.itemAt(self._note_rows.count() - 1).widget().show()  # type: ignore[union-attr]
