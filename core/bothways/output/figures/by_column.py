"""Points coloured or labelled by a column of their data set, which leaves the fit as it is."""

from dataclasses import replace

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.data.dataset import Column
from bothways.data.times import TimeScale
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.figures import maths, palette
from bothways.output.figures.figure import FAINT, ColourScale, Dots, Figure, Mark, Texts, name_of
from bothways.project import style as options

MAX_CATEGORIES = 36
SHADES = 24
MAX_LABELS = 300
_NONE = np.empty(0)


def coloured(figure: Figure, style: Settings) -> Figure:
    """A colour for each value; or a scale, for numbers with more values than there are colours."""
    name = style[options.COLOR_COLUMN]
    data = [mark for mark in figure.panels[0].dots if mark.is_data]
    if name is None or figure.dataset is None or not data:
        return figure
    column, scale = figure.dataset.column(name), figure.scale
    panels = [panel for panel in figure.panels if panel is figure.panels[0] or not panel.letter]
    rows = np.concatenate([mark.rows for panel in panels for mark in panel.dots if mark.rows is not None])
    values = column.values[rows]
    if column.is_numeric and len(np.unique(values[np.isfinite(values)])) > len(palette.COLOURS):
        codes, scale = _shades(column, values[np.isfinite(values)])
        keys = [Dots(_NONE, _NONE, palette.scale_colour((n + 0.5) / SHADES)) for n in range(SHADES)]
    else:
        codes, keys = _categories(column, rows, style)
    blank = Dots(_NONE, _NONE, FAINT, label=f"No {column.name}")
    grouped = len({mark.shape for mark in data if mark.shape in options.MARKERS}) > 1

    def split(mark: Dots) -> list[Mark]:
        own, parts = codes[mark.rows], list[Mark]()
        for code in np.flatnonzero(np.bincount(own + 1)) - 1:
            key = keys[code] if code >= 0 else blank
            shape = key.shape if mark.shape == "circle" and not grouped else mark.shape
            part = replace(mark, colour=key.colour, shape=shape, key=key.key or mark.key)
            parts.append(part.take(np.flatnonzero(own == code)))
        return parts

    def recoloured(marks: list[Mark]) -> list[Mark]:
        return [part for m in marks for part in (split(m) if isinstance(m, Dots) and m.is_data else [m])]

    entries = [key for key in keys if key.label] + ([blank] if (codes[rows] < 0).any() else [])
    changed = [
        replace(panel, marks=[*(entries if panel is panels[0] else []), *recoloured(panel.marks)])
        if panel in panels
        else panel
        for panel in figure.panels
    ]
    return replace(figure, panels=changed).with_scale(scale, "the points", [figure.scale])


def _shades(column: Column, shown: Floats) -> tuple[Indices, ColourScale]:
    low, high = float(shown.min()), float(shown.max())
    log = 0 < 1000 * low < high and not column.is_time
    with np.errstate(all="ignore"):
        shares = (
            np.log(column.values / low) / np.log(high / low) if log else (column.values - low) / (high - low)
        )
    codes = np.where(np.isfinite(shares), np.clip(SHADES * shares, 0, SHADES - 1), -1).astype(int)
    return codes, ColourScale(
        column.title, low, high, log, TimeScale(0.0, "second") if column.is_time else None
    )


def _categories(column: Column, rows: Indices, style: Settings) -> tuple[Indices, list[Dots]]:
    codes, names = column.categories()
    used = np.flatnonzero(np.bincount(codes[rows] + 1)[1:])
    if len(used) > MAX_CATEGORIES:
        raise BothwaysError(f"“{column.name}” has more than {MAX_CATEGORIES} values: too many to colour by.")
    colours, texts = (each.by_name(style[each]) for each in (options.POINT_COLOR, options.LEGEND_TEXT))
    keys, prefix = [], "" if any(len(names[code]) > 3 for code in used) else f"{column.name} "
    for index, name in enumerate(names[code] for code in used):
        pen, shape = palette.group_style(index)
        key = Dots(_NONE, _NONE, label=prefix + name, key=name)
        colour = options.colour(colours.get(name_of(key), pen.colour))
        label = maths.typed(texts[name_of(key)]) if name_of(key) in texts else key.label
        shape = shape if len(used) > len(palette.COLOURS) else "circle"
        keys.append(replace(key, colour=colour, label="" if label == "-" else label, shape=shape))
    order = np.full(len(names) + 1, -1)
    order[used] = np.arange(len(used))
    return order[codes], keys


def labelled(figure: Figure, style: Settings) -> Figure:
    """Rows that are named without a column get their numbers."""
    name, only, dataset = style[options.LABEL_COLUMN], style[options.LABEL_ROWS], figure.dataset
    if (name is None and not only) or dataset is None:
        return figure
    first, panels = figure.panels[0], []
    for panel in figure.panels:
        marks = [(m.x, m.y, m.rows) for m in panel.dots if m.rows is not None and m.shape != "ring"]
        if not marks or (panel is not first and (figure.share_x or panel.letter)):
            panels.append(panel)
            continue
        x, y, rows = map(np.concatenate, zip(*marks, strict=True))
        numbers = dataset.row_numbers(rows)
        (left, right), (bottom, top) = panel.spans
        wanted = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
        which = np.flatnonzero(wanted & np.isin(numbers, only) if only else wanted)
        which = which[:: len(which) // (MAX_LABELS + 1) + 1]
        cells = [str(numbers[i]) if name is None else dataset.column(name).cell(rows[i]) for i in which]
        texts = [" ".join(cell.split())[:60] for cell in cells]
        panels.append(replace(panel, marks=[*panel.marks, Texts(x[which], y[which], texts, key="labels")]))
    return replace(figure, panels=panels)
