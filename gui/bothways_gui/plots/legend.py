"""A figure's caption and legend, in a strip of their own so that they never cover data."""

from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent, QPen, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import INK, Band, ColourScale, Dots, Figure, Mark
from bothways_gui import theme
from bothways_gui.plots.dots import SYMBOLS
from bothways_gui.widgets.basics import tip

MAX_LINES = 4
MARGIN, GAP, KEY, BAR = 10, 14, 30, 120
Entry = tuple[Mark | ColourScale | None, str]


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self.entries: list[Entry] = []
        self._placed: list[tuple[Entry, QRectF]] = []

    def display(self, figure: Figure) -> None:
        self.entries = [(None, line) for line in figure.caption.splitlines()]
        self.entries += [(mark, " ".join(mark.label.split())) for mark in figure.legend]
        if scale := figure.scale:
            steps = " in geometric steps" * scale.log
            self.entries.append(
                (
                    scale,
                    f"{scale.label} from {numbers.rounded(scale.low)} to "
                    f"{numbers.rounded(scale.high)}{steps}",
                )
            )
        self.setToolTip(tip("\n".join(text for _, text in self.entries[:60])))
        self._lay_out()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        metrics, room = self.fontMetrics(), self.width() - 2 * MARGIN
        height, x, line = metrics.height() + 1, 0.0, 0
        self._placed = []
        for index, entry in enumerate(self.entries):
            width = min(_key_width(entry[0]) + metrics.horizontalAdvance(entry[1]) + 2, room)
            if x and x + width > room - 70 * (line == MAX_LINES - 1 and index < len(self.entries) - 1):
                if line == MAX_LINES - 1:
                    self._placed.append(
                        (
                            (None, f"+{len(self.entries) - index} more"),
                            QRectF(MARGIN + x, 3 + line * height, 80, height),
                        )
                    )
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
                    _paint_key(painter, mark, QRectF(box.left(), box.center().y() - 5, width - 5, 10))
                painter.setPen(theme.colour(INK))
                text = self.fontMetrics().elidedText(
                    text, Qt.TextElideMode.ElideRight, int(box.width() - width)
                )
                painter.drawText(box.adjusted(width, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)


def _key_width(mark: Mark | ColourScale | None) -> int:
    return (
        0 if mark is None else BAR if isinstance(mark, ColourScale) else 16 if isinstance(mark, Dots) else KEY
    )


def _paint_key(painter: QPainter, mark: Mark | ColourScale, box: QRectF) -> None:
    if isinstance(mark, ColourScale):
        gradient = QLinearGradient(box.topLeft(), box.topRight())
        for index, stop in enumerate(palette.SCALE):
            gradient.setColorAt(index / (len(palette.SCALE) - 1), QColor(stop))
        painter.fillRect(box, gradient)
    elif isinstance(mark, Band):
        painter.fillRect(box, theme.band_colour(mark.colour))
    elif isinstance(mark, Dots):
        shape = QTransform(8, 0, 0, 8, box.center().x(), box.center().y()).map(Symbols[SYMBOLS[mark.shape]])
        if mark.hollow:
            painter.strokePath(shape, QPen(theme.colour(mark.colour), 1.3))
        else:
            painter.fillPath(shape, theme.colour(mark.colour))
    else:
        painter.setPen(theme.qt_pen(mark.pen))
        painter.drawLine(QPointF(box.left(), box.center().y()), QPointF(box.right(), box.center().y()))
