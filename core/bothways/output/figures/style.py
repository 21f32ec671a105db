"""A figure with the user's style laid over it. Both renderers draw the result, and know nothing of styles."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from bothways.errors import BothwaysError
from bothways.fitting.line import Line
from bothways.options import Option, Settings
from bothways.output.figures import by_column, maths, palette
from bothways.output.figures.figure import (
    INK,
    Axis,
    Band,
    Curve,
    Dots,
    Figure,
    Look,
    Mark,
    Panel,
    Pen,
    Rule,
    Texts,
    name_of,
    painted,
)
from bothways.project import style as options
from bothways.project.style import MARKERS, Limit, PerMark, Written

MAX_EQUATIONS = 12
"""In a grid of like panels, where each has only the first line of its own."""
NOTES = "notes"


def styled(figure: Figure, style: Settings) -> Figure:
    """Labels, limits and additions go to the first panel. Any with the same axis follows it."""
    if not figure.panels:
        return figure
    first, panels = figure.panels[0], figure.panels
    if style[options.MAIN_PANEL_ONLY] and not first.letter:
        panels = [first]
    x = _axis(first.x, style, options.X_LABEL, options.X_MIN, options.X_MAX, options.X_STEP)
    y = _axis(first.y, style, options.Y_LABEL, options.Y_MIN, options.Y_MAX, options.Y_STEP)
    lines = _lines_of_equation(panels)
    # Limits that the user gave matter more than one scale for both axes.
    free = x.limits == first.x.limits and y.limits == first.y.limits
    panels = [
        replace(
            panel,
            x=x if panel.x == first.x else panel.x,
            y=y if panel.y == first.y else panel.y,
            equation=panel.equation[:lines],
            equal_aspect=panel.equal_aspect and (free or not panel.square),
        )
        for panel in panels
    ]
    panels[0] = replace(panels[0], marks=[*panels[0].marks, *_additions(panels[0], style)])
    if (equation := style[options.EQUATION_TEXT]) is not None:
        panels[0] = replace(
            panels[0], equation=tuple(maths.typed(line.strip()) for line in equation.split(";"))
        )
    main = main_lines(panels[0])
    panels = [replace(panel, marks=[_mark(mark, style, main) for mark in panel.marks]) for panel in panels]
    if not all(0 < high - low < 1e305 for panel in panels for low, high in panel.spans):
        raise BothwaysError("An axis must run from a lower limit to a higher one.")
    title = style[options.TITLE]
    figure = replace(
        figure,
        panels=panels,
        title=figure.title if title is None else maths.typed(title),
        columns=min(figure.columns, len(panels)),
        look=_look(style),
    )
    return by_column.labelled(by_column.coloured(figure, style), style)


def _lines_of_equation(panels: list[Panel]) -> int | None:
    """How many each panel keeps; None for all."""
    count = sum(bool(panel.equation) for panel in panels)
    if count == 1 or panels[0].letter:
        return None
    return 1 if count <= MAX_EQUATIONS else 0


def _read(style: Settings, option: Written[Any]) -> Any:
    return None if style[option] is None else option.read(str(style[option]))


def _look(style: Settings) -> Look:
    return Look(
        options.FONTS[style[options.FONT]] if options.FONT in style else (),
        style[options.FONT_SIZE] / options.FONT_SIZE.default,
        style[options.FRAME],
        style[options.TICKS_INSIDE],
        style[options.GRID],
        not style[options.NO_LEGEND],
        _read(style, options.LEGEND_AT),
        _read(style, options.EQUATION_AT),
        tuple(style[option] for option in options.LIMITS),
    )


def position(axis: Axis, value: float) -> float:
    """Along the axis, of a value in its column's own units."""
    value = axis.time.elapsed(value) if axis.time else value
    if axis.log and value <= 0:
        raise BothwaysError("The limits of a log axis, and any place on it, must be above zero.")
    return math.log10(value) if axis.log else value


def _axis(
    axis: Axis, style: Settings, label: Option[Any], low: Limit, high: Limit, step: Option[Any]
) -> Axis:
    start, end = (
        own if style[option] is None else position(axis, options.value(str(style[option])))
        for option, own in zip((low, high), axis.limits, strict=True)
    )
    text = axis.label if style[label] is None else maths.typed(style[label])
    return replace(axis, label=text, limits=(start, end), step=style[step])


def _additions(panel: Panel, style: Settings) -> list[Mark]:
    def places(axis: Axis, *values: float) -> Any:
        return np.array([position(axis, value) for value in values])

    marks: list[Mark] = []
    for index, (slope, intercept, name) in enumerate(
        map(options.REFERENCE_LINE.read, style[options.REFERENCE_LINE])
    ):
        pen = Pen(palette.COLOURS[1 + index % 8], palette.nth_dash(1 + index % 3), 0.9)
        marks.append(Rule(Line(0.0, intercept, slope), pen, maths.typed(name), f"reference {index + 1}"))
    for index, (x0, y0, x1, y1) in enumerate(map(options.ARROW.read, style[options.ARROW]), 1):
        ends = places(panel.x, x0, x1), places(panel.y, y0, y1)
        marks.append(Curve(*ends, Pen(INK, (), 0.7), sets_range=False, key=f"arrow {index}", arrow=True))
    if style[options.NOTE]:
        x, y, words = zip(*map(options.NOTE.read, style[options.NOTE]), strict=True)
        texts = list(map(maths.typed, words))
        marks.append(Texts(places(panel.x, *x), places(panel.y, *y), texts, "left", key=NOTES))
    return marks


def main_lines(panel: Panel) -> set[str]:
    """The names of the widest lines, those that were selected. A value without a name is for them."""
    lines = [mark for mark in panel.marks if isinstance(mark, Rule | Curve)]
    lines = [mark for mark in lines if mark.key] or lines
    widest = max((mark.pen.width for mark in lines), default=0)
    return {name_of(mark) for mark in lines if mark.pen.width == widest}


def _mark(mark: Mark, style: Settings, main_lines: set[str]) -> Mark:
    name = name_of(mark)
    is_main = name in main_lines or (isinstance(mark, Band) and not mark.edge)
    if isinstance(mark, Dots):
        is_main = mark.is_data

    def given(option: PerMark, main: bool = is_main) -> Any:
        values = option.by_name(style[option])
        found = values.get(name) if name else None
        return values.get("") if found is None and main else found

    if isinstance(mark, Dots):
        changes = {"colour": given(options.POINT_COLOR), "opacity": given(options.POINT_OPACITY)}
        changes["size"] = mark.size * (given(options.POINT_SIZE) or 1)
        if (marker := given(options.POINT_MARKER)) and mark.shape in MARKERS:
            changes |= {"shape": marker.removeprefix("open-"), "outlined": marker.startswith("open-")}
    elif isinstance(mark, Band):
        colour = given(options.BAND_COLOR) or given(options.LINE_COLOR, name in main_lines)
        changes = {"colour": colour, "opacity": given(options.BAND_OPACITY)}
    elif isinstance(mark, Texts):
        return mark
    else:
        changes = {"colour": given(options.LINE_COLOR), "opacity": given(options.LINE_OPACITY)}
        changes["dash"] = options.DASHES.get(given(options.LINE_DASH))
        changes["width"] = given(options.LINE_WIDTH)
    changes["colour"] = changes["colour"] and options.colour(changes["colour"])
    mark = painted(mark, **{key: value for key, value in changes.items() if value is not None})
    entry = options.LEGEND_TEXT.by_name(style[options.LEGEND_TEXT])
    text = entry.get(legend_name(mark), entry.get("") if name in main_lines and mark.label else None)
    if text is None or (isinstance(mark, Band) and legend_name(mark) not in entry):
        return mark
    return replace(mark, label="" if text == "-" else maths.typed(text), key=name)


def legend_name(mark: Mark) -> str:
    """A band has the name of its line, but an entry of its own."""
    return "band" if isinstance(mark, Band) and not mark.edge else name_of(mark)
