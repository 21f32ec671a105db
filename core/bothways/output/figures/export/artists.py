"""A panel's marks as matplotlib's lines, shapes and images."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch, Polygon
from matplotlib.path import Path

from bothways.output.figures import markers
from bothways.output.figures.density import picture
from bothways.output.figures.export.lettering import Lettering
from bothways.output.figures.figure import (
    ELLIPSES,
    ERROR_KEYS,
    FAINT,
    INK,
    Band,
    Box,
    Curve,
    Dots,
    Mark,
    Panel,
    Pen,
    Rule,
    Texts,
)
from bothways.output.figures.placement import text_corners

CELL = 1.5
"""The side of a cell of a density image, in points."""
COLOURS = {INK: "#000000", FAINT: "#666666"}


def usual_dot(width: float) -> float:
    """The diameter of a point in a panel of this width. Both are in points."""
    return float(np.interp(width, [190, 440], [3.5, 4.4]))


def add_marks(axes: Axes, panel: Panel, lettering: Lettering, max_dots: int) -> None:
    box, (width, height) = (axes.get_xlim(), axes.get_ylim()), axes.bbox.size
    cells = max(8, round(width / CELL)), max(8, round(height / CELL))
    dots = picture(panel.dots, box, cells, {INK: "#000000", FAINT: "#aaaaaa"}, max_dots)
    if dots.image is not None:
        extent = (*box[0], *box[1])
        axes.imshow(
            dots.image, origin="lower", extent=extent, aspect="auto", interpolation="none", zorder=1.5
        )
    for mark in panel.marks:
        found: list[Artist] = []
        match mark:
            case Rule():
                found = [_line(*mark.across(*box), mark.pen)]
            case Curve():
                found = [_arrow(mark) if mark.arrow else _line(mark.x, mark.y, mark.pen)]
            case Dots() if mark in dots.single and len(mark.x):
                found = [_markers(dots.single[mark], usual_dot(width) * mark.diameter(panel.crowding))]
                found[0].set_zorder(2.5 if panel.dots_on_top else 2)
            case Band():
                found = [_shading(mark, box), *(_line(each.x, each.y, each.pen) for each in mark.edges)]
            case Texts():
                _add_texts(axes, panel, mark, lettering)
        for artist in found:
            axes.add_artist(artist)


def legend_key(mark: Mark) -> Artist:
    match mark:
        case Dots(shape=shape) if shape in markers.ARROWS:
            key, corners = _markers(replace(mark, x=np.zeros(1), y=np.zeros(1)), 7), markers.OUTLINES[shape]
            centred = corners - (corners.min(axis=0) + corners.max(axis=0)) / 2
            key.set_marker(Path(np.vstack([centred, centred[:1]]), closed=True))
            return key
        case Dots():
            return _markers(replace(mark, x=np.zeros(1), y=np.zeros(1)), min(3.9 * mark.diameter(1), 11))
        case Band(edge=Pen() as edge, opacity=0):
            return _line([], [], edge)
        case Band():
            outline = _stroke(mark.edge or Pen(width=0))
            return Patch(
                facecolor=_colour(mark.colour, mark.opacity), edgecolor=outline.pop("color"), **outline
            )
        case Curve(key=key) if key in ERROR_KEYS:
            marker, pen = "o" if key == ELLIPSES else "+", mark.pen
            colour = _colour(pen.colour, max(pen.opacity, 0.7))
            return Line2D([], [], ls="none", marker=marker, ms=6.5, mew=pen.width, mec=colour, mfc="none")
    assert not isinstance(mark, Texts)
    return _line([], [], mark.pen)


def _colour(name: str, opacity: float = 1.0) -> tuple[float, float, float, float]:
    return to_rgba(COLOURS.get(name, name), opacity)


def _stroke(pen: Pen) -> dict[str, Any]:
    dash = (0, pen.dash) if pen.dash else "-"
    return {"color": _colour(pen.colour, pen.opacity), "linewidth": pen.width, "linestyle": dash}


def _line(x: Any, y: Any, pen: Pen) -> Line2D:
    return Line2D(x, y, solid_capstyle="butt", **_stroke(pen))


def _arrow(curve: Curve) -> Artist:
    start, end = np.column_stack([curve.x, curve.y])
    return FancyArrowPatch(
        start, end, arrowstyle="-|>", mutation_scale=7, shrinkA=0, shrinkB=0, zorder=3, **_stroke(curve.pen)
    )


def _markers(dots: Dots, size: float) -> Line2D:
    outline, colour = markers.OUTLINES.get(dots.shape), _colour(dots.colour, dots.opacity)
    return Line2D(
        dots.x,
        dots.y,
        linestyle="none",
        marker="o" if outline is None else Path(np.vstack([outline, outline[:1]]), closed=True),
        markersize=size,
        markeredgewidth=0 if dots.filled else 0.6,
        markeredgecolor=colour,
        markerfacecolor=colour if dots.filled else "none",
    )


def _shading(band: Band, box: Box) -> Polygon:
    low, high = box[1]
    heights = np.append(band.low, band.high[::-1]).clip(low - 10 * (high - low), high + 10 * (high - low))
    outline = np.column_stack([np.append(band.x, band.x[::-1]), heights])
    return Polygon(outline[np.isfinite(outline).all(axis=1)], color=_colour(band.colour, band.opacity), lw=0)


def _add_texts(axes: Axes, panel: Panel, texts: Texts, lettering: Lettering) -> None:
    small = lettering.scaled(0.8 if texts.align == "beside" else 0.9)
    sizes = [(small.width(text), small.size) for text in texts.texts]
    box, frame = (axes.get_xlim(), axes.get_ylim()), (axes.bbox.width, axes.bbox.height)
    for index, corner in text_corners(texts, panel, box, frame, sizes, usual_dot(frame[0])).items():
        x, y = np.add(corner, (0, 0.2 * small.size)) / frame
        text = small.fitted(texts.texts[index], np.inf)
        axes.text(x, y, text, transform=axes.transAxes, size=small.size, color=_colour(texts.colour))
