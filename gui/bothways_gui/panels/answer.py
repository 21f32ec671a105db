"""The results and the notes, below the plot."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from bothways.analyses.result import Action, Note
from bothways.output.figures.figure import FAINT
from bothways.output.pages.agree.overview import Overview
from bothways.output.pages.fit.presentation import FitPresentation
from bothways.project.appearance import SELECTED
from bothways.wording import listed, plural
from bothways_gui import theme
from bothways_gui.content import Content
from bothways_gui.widgets.basics import ToolButton, button, clear, column, described, label, row, scrolling
from bothways_gui.widgets.tables import MAX_ROWS_SHOWN, TABLE_GAP, TableBox, TableStack
from bothways_gui.wording import without_flags

MAX_NOTES = 25
MARGIN, NOTE_GAP = 4, 1
CAUTIONS_SHARE, LEADING_NOTES_SHARE = 0.3, 0.7
"""Of the panel's room, what these notes get before the tables get theirs."""


class NoteRow(QWidget):
    def __init__(self, note: Note, act: Callable[[Action], None]) -> None:
        super().__init__()
        sign, self.text = QLabel(), label(without_flags(note.text))
        icon = theme.icon("warning", theme.CAUTION) if note.warning else theme.icon("info", FAINT)
        sign.setPixmap(icon.pixmap(QSize(16, 16), self.devicePixelRatio()))
        sign.setAccessibleName("Caution" if note.warning else "Note")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(100)
        line = row(sign, self.text, stretch=self.text)
        for action in filter(None, (note.action, note.other_action)):
            answer = button(action.label, self.text.text(), partial(act, action))
            answer.setFixedHeight(self.fontMetrics().height() + 6)
            line.addWidget(answer)
        self.setLayout(line)


def _how_many_fit(heights: Sequence[int], room: float) -> int:
    return bisect_right(list(accumulate(heights)), room)


class AnswerPanel(QWidget):
    """It shows whole rows and whole notes. A button counts the rest, and makes room for them."""

    layout_changed = Signal()

    def __init__(self, act: Callable[[Action], None]) -> None:
        super().__init__()
        self._act = act
        self.tables = TableStack()
        self.notes: list[Note] = []
        self.rows: list[NoteRow] = []
        self._boxes: list[TableBox] = []
        self._notes_lead = False
        self._note_rows = column(spacing=NOTE_GAP)
        self._body = column(self.tables, self._note_rows, None, spacing=MARGIN)
        self._area = scrolling(self._body)
        self._area.setMinimumHeight(1)
        self.more = ToolButton("More", "")
        self.more.setCheckable(True)
        self.more.toggled.connect(self.layout_changed)
        self.more.setFixedHeight(self.fontMetrics().height() + 6)
        self.setLayout(column(self._area, self.more, margin=MARGIN, spacing=0))

    @property
    def unfolded(self) -> bool:
        return self.more.isChecked()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 3 * self.fontMetrics().height())

    def arrange(self, width: int, room: int) -> int:
        """Returns the height that it wants: within the room, unless it is unfolded."""
        width, frame = width - 2 * MARGIN, 3 * MARGIN
        notes = [each.heightForWidth(width) + NOTE_GAP for each in self.rows]
        rows, shown = [MAX_ROWS_SHOWN] * len(self._boxes), len(notes)
        crowded = frame + self._tables_height(width, rows) + sum(notes) > room
        frame += self.more.maximumHeight() if crowded else 0
        if crowded and not self.unfolded:
            room -= frame
            first = len(notes) if self._notes_lead else sum(note.warning for note in self.notes)
            share = LEADING_NOTES_SHARE if self._notes_lead else CAUTIONS_SHARE
            shown = max(_how_many_fit(notes[:first], share * room), min(first, 1))
            rows = self._rows_that_fit(width, room - sum(notes[:shown]))
            shown = max(shown, _how_many_fit(notes, room - self._tables_height(width, rows)))
        bars = Qt.ScrollBarPolicy
        # A scroll bar that came by itself would narrow the notes, and so keep itself needed.
        self._area.setVerticalScrollBarPolicy(
            bars.ScrollBarAsNeeded if self.unfolded else bars.ScrollBarAlwaysOff
        )
        for box, most in zip(self._boxes, rows, strict=True):
            box.setVisible(most > 0)
            box.show_rows(most)
        for index, each in enumerate(self.rows):
            each.setVisible(index < shown)
        self._offer_more(crowded, self.notes[shown:], any(most < MAX_ROWS_SHOWN for most in rows))
        return frame + self._tables_height(width, rows) + sum(notes[:shown])

    def _tables_height(self, width: int, rows: Sequence[int]) -> int:
        heights = [box.height_for(width, most) for box, most in zip(self._boxes, rows, strict=True) if most]
        return sum(heights) + TABLE_GAP * max(len(heights) - 1, 0)

    def _rows_that_fit(self, width: int, room: int) -> list[int]:
        """The first table always has a row."""
        rows: list[int] = []
        for box in self._boxes:
            fitting = (most for most in range(MAX_ROWS_SHOWN, 0, -1) if box.height_for(width, most) <= room)
            rows.append(next(fitting, 0 if rows else 1))
            room -= box.height_for(width, rows[-1]) + TABLE_GAP
        return rows

    def _offer_more(self, crowded: bool, hidden: Sequence[Note], has_more_rows: bool) -> None:
        cautions = sum(note.warning for note in hidden)
        counts = {"caution": cautions, "note": len(hidden) - cautions}
        parts = ["more results"] if has_more_rows else []
        parts += [f"{count} more {plural(name, count)}" for name, count in counts.items() if count]
        text = "Show less" if self.unfolded else f"Show {listed(parts or ['more'])}"
        self.more.setText(text)
        self.more.show_icon("warning" if cautions else "info")
        described(self.more, text, "Give the results and notes the plot's room, or give it back.")
        self.more.setVisible(crowded and (self.unfolded or bool(parts)))

    def display(self, content: Content) -> None:
        presentation, selected = content.presentation, None
        if isinstance(presentation, FitPresentation) and presentation.figures.selected:
            selected = presentation.figures.selected[0].method
        elif presentation is not None:
            selected = presentation.display[SELECTED]
        # A page that has both a figure and tables shows its tables here.
        tables = (content.figure and content.tables) or content.summary
        self.tables.display(tables, titled=False, selected=selected)
        self._boxes = self.tables.boxes[: len(tables)]
        notes_lead = presentation is not None and presentation.leads_with_notes
        if notes_lead != self._notes_lead:
            self._notes_lead = notes_lead
            self._body.insertWidget(1 if notes_lead else 0, self.tables)
        notes = content.notes
        if isinstance(presentation, Overview) and content.page:
            notes = presentation.notes_on(content.page.key)
        if not notes_lead:
            notes = sorted(notes, key=lambda note: not note.warning)
        if notes != self.notes:
            self.notes = notes
            self._show_notes()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "more"):
            self._show_notes()
            self.layout_changed.emit()

    def _show_notes(self) -> None:
        clear(self._note_rows)
        notes = self.notes[:MAX_NOTES]
        if (more := len(self.notes) - MAX_NOTES) > 0:
            notes.append(Note(f"{more:,} more notes are in the report."))
        self.rows = [NoteRow(note, self._act) for note in notes]
        for each in self.rows:
            self._note_rows.addWidget(each)
