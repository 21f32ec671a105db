"""The results table and the notes, below the plot."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QWidget

from bothways.analyses.result import Action, Note
from bothways.output.figures.figure import FAINT
from bothways.output.pages.agree.overview import Overview
from bothways.output.pages.fit.presentation import FitPresentation
from bothways.project.appearance import SELECTED
from bothways_gui import theme
from bothways_gui.content import Content
from bothways_gui.widgets.basics import button, clear, column, holding, label, row, scrolling
from bothways_gui.widgets.tables import TableStack
from bothways_gui.wording import without_flags

MAX_NOTES = 25
MARGIN, NOTES_SHARE = 3, 0.42


class AnswerPanel(QWidget):
    height_wanted = Signal(int)

    def __init__(self, act: Callable[[Action], None]) -> None:
        super().__init__()
        self._act = act
        self.tables = TableStack()
        self.notes: list[Note] = []
        self._note_rows = column(spacing=1)
        self._table_area = scrolling(column(self.tables))
        # Its own least height is more than a table of one row needs, and would push the notes off the edge.
        self._table_area.setMinimumHeight(1)
        self._notes_area = scrolling(self._note_rows)
        self._body = column(self._table_area, self._notes_area, margin=MARGIN, spacing=MARGIN)
        self.setLayout(self._body)
        self._arranging = QTimer(self, singleShot=True, interval=0)
        self._arranging.timeout.connect(self._share_height)
        for watched in (self, self.tables, self._note_rows.parent()):
            watched.installEventFilter(self)  # type: ignore[union-attr]

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 4 * self.fontMetrics().height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._arranging.start()
        return False

    def _share_height(self) -> None:
        """However long the table, the notes stay in sight."""
        width = self.width() - 2 * MARGIN
        tables = self.tables.height_for(width)
        notes = self._note_rows.totalHeightForWidth(width) if self.notes else 0
        self.height_wanted.emit(tables + notes + 3 * MARGIN)
        room = max(self.height() - 3 * MARGIN, 0)
        self._notes_area.setVisible(bool(self.notes))
        # An overview's verdicts come before its notes.
        share = NOTES_SHARE / 2 if any(box.table.opens for box in self.tables.boxes) else NOTES_SHARE
        self._notes_area.setFixedHeight(min(notes, max(room - tables, int(share * room))))

    def display(self, content: Content) -> None:
        presentation, selected = content.presentation, None
        if isinstance(presentation, FitPresentation) and presentation.figures.selected:
            selected = presentation.figures.selected[0].method
        elif presentation is not None:
            selected = presentation.display[SELECTED]
        # A page that has both a figure and tables shows its tables here.
        self.tables.display(
            (content.figure and content.tables) or content.summary, titled=False, fill=True, selected=selected
        )
        place = 0 if presentation and presentation.leads_with_notes else 1
        self._arranging.start()
        if self._body.indexOf(self._notes_area) != place:
            self._body.removeWidget(self._notes_area)
            self._body.insertWidget(place, self._notes_area)
        notes = content.notes
        if isinstance(presentation, Overview) and content.page:
            notes = presentation.notes_on(content.page.key)
        if notes != self.notes:
            self.notes = notes
            self._show_notes()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_body"):
            self._show_notes()

    def _show_notes(self) -> None:
        clear(self._note_rows)
        more = len(self.notes) - MAX_NOTES
        for note in self.notes[:MAX_NOTES] + [Note(f"{more:,} more notes are in the report.")] * (more > 0):
            sign, text = QLabel(), label(without_flags(note.text))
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
            self._note_rows.addWidget(held := holding(line))
            held.show()
