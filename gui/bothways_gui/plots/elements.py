"""The parts of a figure that can be clicked, each with the style options that bear on it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bothways.data.times import SECONDS_IN, time_text
from bothways.options import Kind, Option, Settings
from bothways.output.figures.figure import ERROR_KEYS, Axis, Band, Dots, Figure, Mark, name_of
from bothways.output.figures.style import legend_name, main_lines
from bothways.project import style as options
from bothways.project.style import Limit, PerMark
from bothways.wording import number_text

Changes = dict[str, Any]
TEXT: Option[str | None] = Option("text", Kind.TEXT, None, "Text", "$…$ is mathematics.", unset="none")
SLOPE = Option("slope", Kind.NUMBER, 1.0, "Slope", "In the units of the fitted lines.")
INTERCEPT = Option("intercept", Kind.NUMBER, 0.0, "Intercept", "In the units of the fitted lines.")


@dataclass(frozen=True)
class Field:
    """One control. Its value is read from a style, and a new one becomes changes to that style."""

    option: Option[Any]
    read: Callable[[Settings], Any]
    write: Callable[[Settings, Any], Changes]


@dataclass(frozen=True)
class Element:
    title: str
    fields: Sequence[Field]
    remove: Callable[[Settings], Changes] | None = None


def _of_figure(*wanted: Option[Any]) -> list[Field]:
    def field(option: Option[Any]) -> Field:
        return Field(
            option, lambda style: style.given.get(option.key), lambda style, value: {option.key: value}
        )

    return list(map(field, wanted))


def _of_mark(name: str, *wanted: PerMark) -> list[Field]:
    def field(option: PerMark) -> Field:
        def write(style: Settings, value: Any) -> Changes:
            values = option.by_name(style[option]) | {name: value}
            return {option.key: {key: each for key, each in values.items() if each is not None} or None}

        return Field(option.each, lambda style: option.by_name(style[option]).get(name), write)

    return list(map(field, wanted))


def _parts(option: Option[Any], entry: str) -> dict[int, str]:
    return dict(enumerate(entry.split(",", 3 if option is options.ARROW else 2)))


def _places(*labels: str) -> dict[int, Option[Any]]:
    help = "In the column's own units, or as a date."
    return {n: Limit(f"place_{n}", Kind.NUMBER, 1.0, label, help) for n, label in enumerate(labels)}


def with_parts(option: Option[Any], style: Settings, index: int, parts: Mapping[int, str]) -> Changes:
    """Changes to some of the comma-separated parts of one note, arrow or reference line."""
    entries = list(style[option])
    own = _parts(option, entries[index]) | dict(parts)
    entries[index] = ",".join(own.values())
    return {option.key: entries}


def _list_entry(
    title: str, option: Any, index: int, parts: Mapping[int, Option[Any]], others: list[Field]
) -> Element:
    def field(place: int, part: Option[Any]) -> Field:
        def write(style: Settings, value: Any) -> Changes:
            value = part.default if value is None else value
            return with_parts(option, style, index, {place: "" if value is None else str(value)})

        return Field(part, lambda style: _parts(option, style[option][index]).get(place), write)

    def remove(style: Settings) -> Changes:
        return {option.key: [each for at, each in enumerate(style[option]) if at != index] or None}

    return Element(title, [*(field(*each) for each in parts.items()), *others], remove)


def note(index: int) -> Element:
    return _list_entry("Note", options.NOTE, index, {2: TEXT} | _places("At X", "At Y"), [])


def reference_line(index: int) -> Element:
    look = _of_mark(f"reference {index + 1}", *options.OF_LINES)
    parts = {0: SLOPE, 1: INTERCEPT, 2: replace(TEXT, label="Name")}
    return _list_entry("Reference line", options.REFERENCE_LINE, index, parts, look)


def of_mark(mark: Mark, figure: Figure, style: Settings) -> Element:
    name = name_of(mark)
    kind, _, number = name.partition(" ")
    if kind == "reference" and number.isdecimal() and int(number) <= len(style[options.REFERENCE_LINE]):
        return reference_line(int(number) - 1)
    if kind == "arrow" and number.isdecimal() and int(number) <= len(style[options.ARROW]):
        ends = _places("From X", "From Y", "To X", "To Y")
        return _list_entry("Arrow", options.ARROW, int(number) - 1, ends, _of_mark(name, *options.OF_LINES))
    entry = _of_mark(legend_name(mark), options.LEGEND_TEXT) if name else []
    if isinstance(mark, Dots):
        by_column = _of_figure(options.COLOR_COLUMN, options.LABEL_COLUMN, options.LABEL_ROWS)
        title = f"Points: {name}" if name else "Points"
        return Element(title, [*_of_mark(name, *options.OF_POINTS), *entry, *by_column])
    wanted = options.OF_BANDS if isinstance(mark, Band) else options.OF_LINES
    # A lone line's style has no name, so that it suits other figures.
    lines = {each.key for each in figure.panels[0].marks if each.label and not isinstance(each, Dots | Band)}
    lone = main_lines(figure.panels[0]) == {name} and not any(name in o.by_name(style[o]) for o in wanted)
    fields = _of_mark("" if lone and len(lines - {"", *ERROR_KEYS}) == 1 else name, *wanted)
    return Element("Band" if isinstance(mark, Band) else "Line", [*fields, *entry])


X_AXIS = Element(
    "X axis", _of_figure(options.X_LABEL, options.X_MIN, options.X_MAX, options.X_STEP, *options.OF_AXES)
)
Y_AXIS = Element(
    "Y axis", _of_figure(options.Y_LABEL, options.Y_MIN, options.Y_MAX, options.Y_STEP, *options.OF_AXES)
)
LEGEND = Element("Legend", _of_figure(options.LEGEND_AT, options.NO_LEGEND))
EQUATION = Element("Equation", _of_figure(options.EQUATION_TEXT, options.EQUATION_AT))
FIGURE = Element(
    "Figure", _of_figure(options.TITLE, options.MAIN_PANEL_ONLY, options.NO_LEGEND, *options.OF_AXES)
)


def written(axis: Axis, position: float, span: float) -> str:
    """A place on an axis as the user would write it, to a thousandth of what is in view."""
    place = math.floor(math.log10(span)) - 3
    if axis.time:
        return time_text(
            round(axis.time.seconds(position), 3 if span * SECONDS_IN[axis.time.unit] < 1e3 else 0)
        )
    if axis.log:
        return f"{10 ** min(max(position, -300), 300):.{max(1 - place, 3)}g}"
    return number_text(round(position, -place))
