"""Text on a plot. pyqtgraph's own labels would read users' names as HTML."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QStaticText, QTextOption, QTransform
from PySide6.QtWidgets import QApplication

from bothways.output.figures.figure import Look
from bothways.output.figures.maths import Maths, as_html, as_plain


def font_for(look: Look, scale: float = 1.0) -> QFont:
    """The window's own, unless the style asks for another."""
    font = QApplication.font()
    if look.fonts:
        font.setFamilies(list(look.fonts))
    font.setPointSizeF(font.pointSizeF() * scale * min(max(look.text_scale, 0.6), 2.5))
    return font


def text_width(text: str, font: QFont) -> int:
    return max(map(QFontMetrics(font).horizontalAdvance, as_plain(text).split("\n")))


@lru_cache(maxsize=2048, typed=True)
def _typeset(text: str, font: QFont) -> QStaticText:
    typeset = QStaticText(f'<span style="white-space: pre">{as_html(text)}</span>')
    typeset.setTextFormat(Qt.TextFormat.RichText)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    typeset.setTextOption(option)
    typeset.prepare(QTransform(), font)
    return typeset


def line_size(text: str, font: QFont) -> QSizeF:
    width = _typeset(text, font).size().width() if isinstance(text, Maths) else text_width(text, font)
    return QSizeF(width + 2, QFontMetrics(font).height() + 1)


def draw_line(painter: QPainter, box: QRectF, text: str, centred: bool = False) -> None:
    """One line in the painter's font, cut to fit the box."""
    width = line_size(text, painter.font()).width()
    if isinstance(text, Maths) and width <= box.width() + 1:
        left = box.center().x() - width / 2 if centred else box.left()
        top = box.center().y() - painter.fontMetrics().height() / 2
        painter.drawStaticText(QPointF(left, top), _typeset(text, painter.font()))
        return
    plain = " ".join(as_plain(text).split())
    across = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
    cut = painter.fontMetrics().elidedText(plain, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, across | Qt.AlignmentFlag.AlignVCenter, cut)
