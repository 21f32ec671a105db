"""A panel's marks as matplotlib's lines, shapes and images."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from bothways.output.figures.density import picture
from bothways.output.figures.figure import FAINT, INK, Band, Box, Curve, Dots, Mark, Panel, Pen, Rule

CELL = 1.5
"""The side of a cell of a density image, in points."""
COLOURS = {INK: "#000000", FAINT: "#666666"}
_MARKERS = "os^D"


def add_marks(axes: Axes, panel: Panel, size: tuple[float, float], max_dots: int) -> None:
    box = axes.get_xlim(), axes.get_ylim()
    cells = max(8, round(size[0] / CELL)), max(8, round(size[1] / CELL))
    dots = picture(panel.dots, box, cells, {INK: "#000000", FAINT: "#aaaaaa"}, max_dots)
    if dots.image is not None:
        extent = (*box[0], *box[1])
        axes.imshow(
            dots.image, origin="lower", extent=extent, aspect="auto", interpolation="none", zorder=1.5
        )
    for mark in panel.marks:
        if shown := dots.single.get(mark) if isinstance(mark, Dots) else mark:
            axes.add_artist(artist(shown, box, crowded=panel.dot_count >= 500))


def artist(mark: Mark, box: Box = ((0, 1), (0, 1)), crowded: bool = False) -> Artist:
    match mark:
        case Rule():
            return _line(*mark.across(*box), mark.pen)
        case Curve():
            return _line(mark.x, mark.y, mark.pen)
        case Dots():
            return _markers(mark, crowded)
    return _band(mark, box)


def _colour(name: str, opacity: float = 1.0) -> tuple[float, float, float, float]:
    return to_rgba(COLOURS.get(name, name), opacity)


def _line(x: Any, y: Any, pen: Pen) -> Line2D:
    dash: Any = (0, pen.dash) if pen.dash else "-"
    return Line2D(
        x, y, linewidth=1.1 * pen.width, linestyle=dash, color=_colour(pen.colour), solid_capstyle="butt"
    )


def _markers(dots: Dots, crowded: bool) -> Line2D:
    return Line2D(
        dots.x,
        dots.y,
        linestyle="none",
        marker=_MARKERS[dots.shape],
        markersize=dots.size * (4.2 if dots.hollow else 1.8 if crowded else 3.4),
        markeredgewidth=0.7 if dots.hollow else 0,
        markeredgecolor=_colour(dots.colour),
        markerfacecolor="none" if dots.hollow else _colour(dots.colour, 0.8),
    )


def _band(band: Band, box: Box) -> Polygon:
    low, high = box[1]
    heights = np.append(band.low, band.high[::-1]).clip(low - 10 * (high - low), high + 10 * (high - low))
    outline = np.column_stack([np.append(band.x, band.x[::-1]), heights])
    return Polygon(outline[np.isfinite(outline).all(axis=1)], color=_colour(band.colour, 0.18), linewidth=0)
