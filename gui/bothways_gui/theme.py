"""Light and dark, and the icons that follow them."""

from functools import lru_cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from bothways.output.figures.figure import FAINT, INK, Band, Pen

THEMES = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}
CAUTION, SELECTION = "#d9820b", "#e6194b"
PIXELS_PER_POINT = 1.6
"""A line on screen is seen from further off than one on paper."""

_Role = QPalette.ColorRole
_COLOURS = {
    _Role.Window: ("#f4f5f7", "#26292e"),
    _Role.Base: ("#ffffff", "#1b1d21"),
    _Role.AlternateBase: ("#f6f8fa", "#212429"),
    _Role.Button: ("#f4f5f7", "#33373d"),
    _Role.WindowText: ("#1c2024", "#e4e6e9"),
    _Role.Text: ("#1c2024", "#e4e6e9"),
    _Role.ButtonText: ("#1c2024", "#e4e6e9"),
    _Role.PlaceholderText: ("#6b7280", "#9aa1ab"),
    _Role.Highlight: ("#0b69b7", "#3d84c4"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Accent: ("#0b69b7", "#5aa9e6"),
    _Role.Link: ("#0b69b7", "#7cbcf0"),
    _Role.ToolTipBase: ("#ffffff", "#33373d"),
    _Role.ToolTipText: ("#1c2024", "#e4e6e9"),
}
_BY_CLASS = {
    # A selected row stays pale, so that the key to its line can be seen.
    "QAbstractItemView": {
        _Role.Highlight: ("#d3e5f7", "#2b4d70"),
        _Role.HighlightedText: ("#1c2024", "#ffffff"),
    },
    "QCheckBox": {_Role.Base: ("#ffffff", "#4a5058")},
}


def has_high_contrast() -> bool:
    """Whether the system asks for it."""
    hints = QGuiApplication.styleHints()  # PySide drops its children when nothing refers to it.
    return hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast


def apply_theme(choice: str) -> None:
    """The system's high-contrast colours stand, whatever the choice."""
    if has_high_contrast():
        _use_system_palette()
        return
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = choice == "dark" or (choice == "system" and system_is_dark)
    palette = QPalette(QColor(_COLOURS[_Role.Button][dark]), QColor(_COLOURS[_Role.Window][dark]))
    for role, pair in _COLOURS.items():
        palette.setColor(role, QColor(pair[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(("#9aa0a8", "#737982")[dark]))
    QApplication.setPalette(palette)
    for name, colours in _BY_CLASS.items():
        special = QPalette(palette)
        for role, pair in colours.items():
            special.setColor(role, QColor(pair[dark]))
        QApplication.setPalette(special, name)  # type: ignore[arg-type]


def _use_system_palette() -> None:
    """A palette that sets no colour takes the system's. Nothing is left faint."""
    palette = QPalette()
    palette.setResolveMask(0)
    QApplication.setPalette(palette)
    palette.setColor(_Role.PlaceholderText, QApplication.palette().color(_Role.Text))
    QApplication.setPalette(palette)
    for name in _BY_CLASS:
        QApplication.setPalette(QApplication.palette(), name)  # type: ignore[arg-type]


def is_dark() -> bool:
    return background().lightnessF() < 0.5


def problem_colour() -> str:
    return "#ff8a9b" if is_dark() else "#c4122f"


def band_colour(band: Band) -> QColor:
    """Stronger in the dark theme, where a faint one would not show."""
    return colour(band.colour, band.opacity ** (0.75 if is_dark() else 1))


def colour(name: str, alpha: float = 1.0) -> QColor:
    role = {INK: _Role.Text, FAINT: _Role.PlaceholderText}.get(name)
    found = QColor(name) if role is None else QApplication.palette().color(role)
    found.setAlphaF(alpha)
    return found


def background() -> QColor:
    return QApplication.palette().color(_Role.Base)


def is_hairline(pen: Pen) -> bool:
    return pen.width <= 0.6


def qt_pen(pen: Pen, thin: bool = False) -> QPen:
    """Qt measures such pens in the screen's own pixels."""
    width = PIXELS_PER_POINT * pen.width * QGuiApplication.primaryScreen().devicePixelRatio()
    if thin or is_hairline(pen):
        width = 1.0
    style = Qt.PenStyle.SolidLine if pen.width else Qt.PenStyle.NoPen
    drawn = QPen(colour(pen.colour, pen.opacity), width, style, Qt.PenCapStyle.FlatCap)
    drawn.setCosmetic(True)
    if pen.dash:
        drawn.setDashPattern(list(pen.dash))
    return drawn


def icon(name: str, tint: str = INK) -> QIcon:
    return _icon(name, colour(tint).name())


@lru_cache(maxsize=128)
def _icon(name: str, tint: str) -> QIcon:
    drawing = files("bothways_resources").joinpath("icons", f"{name}.svg").read_bytes()
    renderer = QSvgRenderer(QByteArray(drawing.replace(b"currentColor", tint.encode())))
    pixmap = _blank(256, 256) if name == "bothways" else _blank(64, 64)
    with QPainter(pixmap) as painter:
        renderer.render(painter, QRectF(pixmap.rect()))
    return QIcon(pixmap)


def pen_icon(pen: Pen) -> QIcon:
    return _pen_icon(pen, colour(pen.colour).name())


@lru_cache(maxsize=512)
def _pen_icon(pen: Pen, tint: str) -> QIcon:
    """`tint` keeps the themes apart in the cache."""
    pixmap, stroke = _blank(56, 24), qt_pen(pen)
    stroke.setWidthF(min(4 * pen.width, 6))
    with QPainter(pixmap) as painter:
        painter.setPen(stroke)
        painter.drawLine(QPointF(0, 12), QPointF(56, 12))
    drawn = QIcon(pixmap)
    drawn.addPixmap(pixmap, QIcon.Mode.Selected)
    return drawn


def _blank(width: int, height: int) -> QPixmap:
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap
