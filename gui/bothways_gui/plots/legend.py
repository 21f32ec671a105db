"""A figure's caption and legend, in a strip of their own when the panel has no room for them."""

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import (
    QColor,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from bothways.data.times import time_text
from bothways.output import numbers
from bothways.output.figures import maths, palette
from bothways.output.figures.figure import (
    ELLIPSES,
    ERROR_KEYS,
    INK,
    Band,
    ColourScale,
    Dots,
    Figure,
    Mark,
    Texts,
)
from bothways_gui import theme
from bothways_gui.plots.dots import symbol
from bothways_gui.plots.text import draw_line, font_for, line_size
from bothways_gui.widgets.basics import described

MAX_LINES = 4
MARGIN, GAP, KEY, BAR = 10, 14, 30, 120
Entry = tuple[Mark | ColourScale | None, str]


class Legend(QWidget):
    clicked = Signal(object, object)
    """The mark whose entry it was, if any, and where on the screen."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self.entries: list[Entry] = []
        self._placed: list[tuple[Entry, QRectF]] = []

    def display(self, figure: Figure, marks: list[Mark]) -> None:
        self.setFont(font_for(figure.look))
        self.entries = [(None, line) for line in (figure.title, *figure.caption.splitlines()) if line]
        self.entries += [(mark, mark.label) for mark in marks]
        if scale := figure.scale:
            low, high = map(time_text if scale.time else numbers.rounded, (scale.low, scale.high))
            steps = " in geometric steps" if scale.log else ""
            self.entries.append((scale, f"{scale.label} from {low} to {high}{steps}"))
        described(self, "Legend", "\n".join(maths.as_plain(text) for _, text in self.entries[:60]))
        self._lay_out()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for (mark, _), box in self._placed:
            if box.contains(event.position()):
                self.clicked.emit(mark, event.globalPosition().toPoint())

    def _lay_out(self) -> None:
        metrics, room = self.fontMetrics(), self.width() - 2 * MARGIN
        height, x, line = metrics.height() + 1, 0.0, 0
        self._placed = []
        for index, entry in enumerate(self.entries):
            width = min(_key_width(entry[0]) + line_size(entry[1], self.font()).width(), room)
            on_last_line, left_over = line == MAX_LINES - 1, len(self.entries) - index
            kept_for_count = 70 if on_last_line and left_over > 1 else 0
            if x and x + width > room - kept_for_count:
                if on_last_line:
                    box = QRectF(MARGIN + x, 3 + line * height, 80, height)
                    self._placed.append(((None, f"+{left_over} more"), box))
                    break
                x, line = 0.0, line + 1
            self._placed.append((entry, QRectF(MARGIN + x, 3 + line * height, width, height)))
            x += width + GAP
        self.setFixedHeight((line + 1) * height + 4 if self.entries else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.background())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (mark, text), box in self._placed:
                width = _key_width(mark)
                if mark is not None:
                    paint_key(painter, mark, QRectF(box.left(), box.center().y() - 5, width - 5, 10))
                painter.setPen(theme.colour(INK))
                draw_line(painter, box.adjusted(width, 0, 0, 0), text)


def _key_width(mark: Mark | ColourScale | None) -> int:
    if isinstance(mark, ColourScale):
        return BAR
    if isinstance(mark, Dots):
        return 16
    return 0 if mark is None else KEY


def paint_key(painter: QPainter, mark: Mark | ColourScale, box: QRectF) -> None:
    if isinstance(mark, ColourScale):
        gradient = QLinearGradient(box.topLeft(), box.topRight())
        for index, stop in enumerate(palette.SCALE):
            gradient.setColorAt(index / (len(palette.SCALE) - 1), QColor(stop))
        painter.fillRect(box, gradient)
    elif isinstance(mark, Band):
        painter.fillRect(box, theme.band_colour(mark))
        if mark.edge:
            painter.setPen(theme.qt_pen(mark.edge))
            painter.drawLines([box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()])
    elif isinstance(mark, Dots):
        side = min(8 * mark.diameter(1.0), 16)
        shape = QTransform(side, 0, 0, side, box.center().x(), box.center().y()).map(symbol(mark.shape))
        # An arrow starts at its point, but in the legend it stands in the middle.
        shape.translate(box.center() - shape.boundingRect().center())
        if mark.filled:
            painter.fillPath(shape, theme.colour(mark.colour))
        else:
            painter.strokePath(shape, QPen(theme.colour(mark.colour), 1.3))
    elif not isinstance(mark, Texts):
        painter.setPen(theme.qt_pen(mark.pen))
        middle = box.center()
        if mark.key == ELLIPSES:
            painter.drawEllipse(middle, 7, 4)
        elif mark.key in ERROR_KEYS:
            across, up = QPointF(6, 0), QPointF(0, 5)
            painter.drawLines([middle - across, middle + across, middle - up, middle + up])
        else:
            painter.drawLine(QPointF(box.left(), middle.y()), QPointF(box.right(), middle.y()))
