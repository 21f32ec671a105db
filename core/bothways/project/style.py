"""A figure's style: the options that the user lays over it, for the screen and for files alike."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from bothways.data.times import EPOCH
from bothways.errors import BothwaysError
from bothways.options import Kind, Option

T = TypeVar("T", covariant=True)

_DATE = re.compile(r"\s*\d{4}-\d\d")
MARKERS = ("circle", "square", "triangle", "diamond", "plus", "cross")
DASHES: dict[str, tuple[float, ...]] = {
    "solid": (),
    "dashed": (5, 2),
    "dotted": (1, 2),
    "dash-dot": (6, 2, 1, 2),
}
FONTS = {
    "arial": ("Arial", "Helvetica", "Liberation Sans", "Nimbus Sans", "DejaVu Sans"),
    "helvetica": ("Helvetica", "Nimbus Sans", "Arial", "Liberation Sans", "DejaVu Sans"),
    "times": ("Times New Roman", "Times", "Liberation Serif", "Nimbus Roman", "STIXGeneral"),
}
CORNERS = {
    "top-left": (0.0, 1.0),
    "top-right": (1.0, 1.0),
    "bottom-left": (0.0, 0.0),
    "bottom-right": (1.0, 0.0),
}


@dataclass(frozen=True, eq=False)
class Written(Option[T]):
    """Text in a form of its own. It is kept as it was written, and `read` gives its meaning."""

    read: Callable[[str], Any] = str
    form: str = ""
    """Completes "It must be…"."""

    def _parse_one(self, given: Any) -> object:
        text = ",".join(map(str, given)) if isinstance(given, tuple | list) else str(given).strip()
        try:
            self.read(text)
        except (ValueError, OverflowError):
            raise BothwaysError(f"{self.key} must be {self.form}; not {given!r}.") from None
        return text


@dataclass(frozen=True, eq=False)
class PerMark(Option[tuple[str, ...]]):
    """Values for marks, each as `value` for the main ones, or as `name=value` for those of that name."""

    each: Option[Any] = field(kw_only=True)

    def parse(self, given: object) -> tuple[str, ...]:
        if isinstance(given, Mapping):
            given = [f"{name}={value}" if name else value for name, value in given.items()]
        return super().parse(given)

    def _parse_one(self, given: Any) -> object:
        self.by_name((str(given),))
        return str(given)

    def by_name(self, entries: tuple[str, ...]) -> dict[str, Any]:
        """The main marks' value has an empty name."""
        pairs = (entry.split("=", 1) if "=" in entry else ("", entry) for entry in entries)
        return {name.strip(): self.each.parse(value.strip()) for name, value in pairs}


class Limit(Option[float | str | None]):
    """A number, or the text of a date."""

    def _parse_one(self, given: Any) -> object:
        with suppress(ValueError):
            if _DATE.match(str(given)) and math.isfinite(value(str(given))):
                return str(given).strip()
        return super()._parse_one(given)


def colour(text: str) -> str:
    from PIL import ImageColor

    return "#" + bytes(ImageColor.getrgb(text)[:3]).hex()


def value(text: str) -> float:
    """A number; or a date, as the seconds that a column of times holds."""
    if _DATE.match(text):
        return (datetime.fromisoformat(text.strip()).replace(tzinfo=None) - EPOCH).total_seconds()
    if not math.isfinite(number := float(text.replace("−", "-"))):
        raise ValueError(text)
    return number


def _place(text: str) -> tuple[float, float]:
    across, up = CORNERS.get(text) or map(float, text.split(","))
    if not (0 <= across <= 1 and 0 <= up <= 1):
        raise ValueError(text)
    return across, up


def _note(text: str) -> tuple[float, float, str]:
    x, y, words = text.split(",", 2)
    return value(x), value(y), words.strip()


def _arrow(text: str) -> tuple[float, ...]:
    x0, y0, x1, y1 = map(value, text.split(","))
    return x0, y0, x1, y1


def _reference(text: str) -> tuple[float, float, str]:
    return _note(text if text.count(",") > 1 else f"{text},")


def _per_mark(key: str, label: str, help: str, kind: Kind, **details: Any) -> PerMark:
    each = (Written if "read" in details else Option)(key, kind, None, label, help, **details)
    choices = f" One of: {', '.join(each.choices)}." if each.choices else ""
    return PerMark(key, Kind.TEXT, (), label, f"{help}{choices} NAME=VALUE is for one.", many=True, each=each)


def _colour(key: str, whose: str) -> PerMark:
    form = "a colour's name or code, such as navy or #0077bb"
    return _per_mark(
        key, "Colour", f"The colour of {whose}, as in navy or #0077bb.", Kind.TEXT, read=colour, form=form
    )


def _opacity(key: str, whose: str) -> PerMark:
    help = f"The opacity of {whose}, from 0 to 1."
    return _per_mark(key, "Opacity", help, Kind.NUMBER, low=0, high=1, hundred_percent=1)


def _text(key: str, label: str) -> Option[str | None]:
    help = f"The figure's {label.lower()}, in place of its own. $…$ is mathematics, as in $M_\\odot$."
    return Option(key, Kind.TEXT, None, label, help)


def _limit(key: str, label: str) -> Limit:
    help = "An end of the first panel's axis, in the column's own units, or as a date."
    return Limit(key, Kind.NUMBER, None, label, help)


def _step(key: str, label: str) -> Option[float | None]:
    return Option(
        key, Kind.NUMBER, None, label, "The distance between ticks; in decades on a log axis.", 1e-300
    )


def _list(key: str, label: str, form: str, help: str, read: Callable[[str], Any]) -> Written[tuple[str, ...]]:
    return Written(key, Kind.TEXT, (), label, f"{form}: {help}", many=True, unset=form, read=read, form=form)


def _named(names: Any) -> dict[str, str]:
    return {name: name.replace("-", " ").capitalize() for name in names}


POINT_COLOR, POINT_OPACITY = _colour("point_color", "the points"), _opacity("point_opacity", "the points")
POINT_MARKER = _per_mark(
    "point_marker",
    "Marker",
    "The points' shape.",
    Kind.CHOICE,
    choices=_named([*MARKERS, *(f"open-{name}" for name in MARKERS[:4])]),
)
POINT_SIZE = _per_mark("point_size", "Size", "The points' size; 1 is usual.", Kind.NUMBER, low=0.1, high=10)
COLOR_COLUMN: Option[str | None] = Option(
    "color_column",
    Kind.COLUMN,
    None,
    "Colour by",
    "Colour the points by a column, in one fit.",
    unset="nothing",
)
LABEL_COLUMN: Option[str | None] = Option(
    "label_column",
    Kind.COLUMN,
    None,
    "Label by",
    "Write a column's cells beside the points.",
    unset="nothing",
)
LABEL_ROWS: Option[tuple[int, ...]] = Option(
    "label_rows", Kind.INTEGER, (), "Label rows", "Label only these rows.", 1, 10**8, many=True, unset="all"
)
LINE_COLOR, LINE_OPACITY = _colour("line_color", "the selected line"), _opacity("line_opacity", "the line")
LINE_DASH = _per_mark("line_dash", "Dash", "The line's pattern.", Kind.CHOICE, choices=_named(DASHES))
LINE_WIDTH = _per_mark("line_width", "Width", "The line's width in points.", Kind.NUMBER, low=0.1, high=10)
BAND_COLOR, BAND_OPACITY = _colour("band_color", "the band"), _opacity("band_opacity", "the band")
LEGEND_TEXT = _per_mark(
    "legend_text", "In the legend", "A mark's entry in the legend, or - for none.", Kind.TEXT
)

TITLE, X_LABEL, Y_LABEL = _text("title", "Title"), _text("x_label", "X label"), _text("y_label", "Y label")
EQUATION_TEXT = _text("equation_text", "Equation")
X_MIN, X_MAX, X_STEP = _limit("x_min", "X from"), _limit("x_max", "X to"), _step("x_step", "X ticks every")
Y_MIN, Y_MAX, Y_STEP = _limit("y_min", "Y from"), _limit("y_max", "Y to"), _step("y_step", "Y ticks every")
FRAME = Option("frame", Kind.SWITCH, False, "Frame", "Draw all four sides of the axes, with ticks.")
TICKS_INSIDE = Option("ticks_inside", Kind.SWITCH, False, "Ticks inside", "Point the ticks into the panel.")
GRID = Option("grid", Kind.SWITCH, False, "Grid", "Draw faint lines from the ticks.")
FONT = Option(
    "font", Kind.CHOICE, "arial", "Font", "The font, or its nearest that is installed.", choices=_named(FONTS)
)
FONT_SIZE = Option(
    "font_size", Kind.NUMBER, 8.0, "Font size, pt", "The size of the figure's text in points.", 4, 40
)

_PLACE = "a corner such as top-left, or two shares such as 0.1,0.9"
EQUATION_AT: Written[str | None] = Written(
    "equation_at", Kind.TEXT, None, "Equation at", f"Its place: {_PLACE}.", read=_place, form=_PLACE
)
LEGEND_AT: Written[str | None] = Written(
    "legend_at",
    Kind.TEXT,
    None,
    "Legend at",
    f"Its place: outside, {_PLACE}.",
    read=lambda text: text if text == "outside" else _place(text),
    form=f"outside, {_PLACE}",
)
NO_LEGEND = Option(
    "no_legend", Kind.SWITCH, False, "No legend", "Leave out the legend, for a caption to explain the lines."
)

NOTE = _list("note", "Notes", "X,Y,TEXT", "words at a place in the data.", _note)
ARROW = _list("arrow", "Arrows", "X,Y,X,Y", "an arrow from one place in the data to another.", _arrow)
REFERENCE_LINE = _list(
    "reference_line",
    "Reference lines",
    "SLOPE,INTERCEPT,NAME",
    "a line from elsewhere, in the units of the fitted ones.",
    _reference,
)
OVERLAY: Option[tuple[str, ...]] = Option(
    "overlay", Kind.TEXT, (), "Overlay", "Another analysis of the project, to draw on these axes.", many=True
)
BESIDE: Option[tuple[str, ...]] = Option(
    "beside", Kind.TEXT, (), "Beside it", "Another analysis of the project, as the next panel.", many=True
)

MAIN_PANEL_ONLY = Option(
    "main_panel_only", Kind.SWITCH, False, "First panel only", "Leave out the residuals and any other panel."
)

LIMITS = (X_MIN, X_MAX, Y_MIN, Y_MAX)
OF_POINTS = (POINT_COLOR, POINT_MARKER, POINT_SIZE, POINT_OPACITY)
OF_LINES = (LINE_COLOR, LINE_DASH, LINE_WIDTH, LINE_OPACITY)
OF_BANDS = (BAND_COLOR, BAND_OPACITY)
OF_AXES = (FRAME, TICKS_INSIDE, GRID, FONT, FONT_SIZE)
REUSABLE: tuple[Option[Any], ...] = (
    *(*OF_POINTS, *OF_LINES, *OF_BANDS, *OF_AXES),
    *(MAIN_PANEL_ONLY, NO_LEGEND, LEGEND_AT, EQUATION_AT),
)
"""Those that suit other data too."""
OPTIONS: tuple[Option[Any], ...] = (
    *REUSABLE,
    *(TITLE, X_LABEL, X_MIN, X_MAX, X_STEP, Y_LABEL, Y_MIN, Y_MAX, Y_STEP, LEGEND_TEXT, EQUATION_TEXT),
    *(COLOR_COLUMN, LABEL_COLUMN, LABEL_ROWS, NOTE, ARROW, REFERENCE_LINE, OVERLAY, BESIDE),
)
