"""A sheet as matplotlib's lines, shapes and text."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from bothways.output import palette
from bothways.output.density import MOST_DOTS, density
from bothways.output.figure import FAINT, INK, Band, Curve, Dots, Mark, Pen, Rule, segments
from bothways.output.sheet.parts import Box, Frame, Label, Sheet

MOST_VECTOR_DOTS = 4 * MOST_DOTS
"""In a whole figure. With more, even its smaller sets of points become images, to keep the file small."""
CELL = 1.5
"""The side of a cell of a density image, in points."""

_COLOURS = {INK: "#000000", FAINT: "#666666"}
_MARKERS = "os^D"
_CROWDED = (70, 70, 70)
"""Lighter than any line, so that those stay in sight."""
_SHADES = 64


def draw(sheet: Sheet) -> Canvas:
    canvas = Canvas(figsize=(sheet.width / 72, sheet.height / 72))
    in_points = Affine2D().scale(1, -1).translate(0, sheet.height).scale(1 / 72) + canvas.dpi_scale_trans

    def add(artist: Artist, within: Box | None = None) -> None:
        artist.set(transform=in_points)
        if within:
            corners = Bbox.from_extents(within.left, within.bottom, within.right, within.top)
            artist.set_clip_box(TransformedBbox(corners, in_points))
        canvas.add_artist(artist)

    total = sum(frame.panel.dot_count for frame in sheet.frames)
    for frame in sheet.frames:
        for mark in frame.panel.marks:
            if isinstance(mark, Dots) and len(mark.x) > (MOST_DOTS if total <= MOST_VECTOR_DOTS else 300):
                artist = _many_dots(canvas, sheet, frame, mark)
            else:
                artist = _mark(frame, mark)
            if artist:
                add(artist, frame.box)
    x0, y0, x1, y1 = np.array(sheet.strokes).T
    add(Line2D(*segments(x0, y0, x1, y1), color="black", linewidth=0.6))
    for mark, box in sheet.keys:
        add(_key(mark, box))
    for shade in range(_SHADES if sheet.scale else 0):
        assert sheet.scale
        # Each runs to the end, under the next, so that no seams show.
        bar, share = sheet.scale, shade / _SHADES
        corner = (bar.left + share * bar.width, bar.top)
        add(Rectangle(corner, (1 - share) * bar.width, bar.height, color=palette.scale_colour(share), lw=0))
    for label in sheet.labels:
        add(_text(sheet, label))
    return canvas


def _text(sheet: Sheet, label: Label) -> Text:
    to_baseline = 0.33 * sheet.lettering.size
    x, y = (label.x + to_baseline, label.y) if label.upright else (label.x, label.y + to_baseline)
    turned: dict[str, Any] = {"rotation": 90 * label.upright, "rotation_mode": "anchor", "ha": label.align}
    return Text(x, y, label.text, fontproperties=sheet.lettering.font, parse_math=False, **turned)


def _colour(name: str) -> str:
    return _COLOURS.get(name, name)


def _line(x: Any, y: Any, pen: Pen) -> Line2D:
    dash: Any = (0, pen.dash) if pen.dash else "-"
    return Line2D(
        x, y, linewidth=1.1 * pen.width, linestyle=dash, color=_colour(pen.colour), solid_capstyle="butt"
    )


def _markers(x: Any, y: Any, dots: Dots, crowded: bool = False) -> Line2D:
    colour = _colour(dots.colour)
    return Line2D(
        x,
        y,
        linestyle="none",
        marker=_MARKERS[dots.shape],
        markersize=dots.size * (4.2 if dots.hollow else 1.8 if crowded else 3.4),
        markeredgewidth=0.7 if dots.hollow else 0,
        markeredgecolor=colour,
        markerfacecolor="none" if dots.hollow else (*to_rgb(colour), 0.8),
    )


def _shade(band: Band) -> dict[str, Any]:
    return {"color": _colour(band.colour), "alpha": 0.18, "linewidth": 0}


def _key(mark: Mark, box: Box) -> Artist:
    middle = box.top + box.height / 2
    match mark:
        case Band():
            return Rectangle((box.left, box.top), box.width, box.height, **_shade(mark))
        case Dots():
            return _markers([box.left + box.width / 2], [middle], mark)
    return _line([box.left, box.right], [middle, middle], mark.pen)


def _mark(frame: Frame, mark: Mark) -> Artist | None:
    match mark:
        case Rule():
            x, y = np.array(mark.across(frame.x, frame.y))
            return _line(frame.across(x), frame.down(y), mark.pen)
        case Curve():
            return _line(frame.across(mark.x), frame.down(mark.y), mark.pen)
        case Dots():
            return _markers(frame.across(mark.x), frame.down(mark.y), mark, frame.panel.dot_count >= 500)
    box = frame.box
    heights = frame.down(np.append(mark.low, mark.high[::-1]))
    outline = np.column_stack(
        [frame.across(np.append(mark.x, mark.x[::-1])), heights.clip(box.top - 1e3, box.bottom + 1e3)]
    )
    outline = outline[np.isfinite(outline).all(axis=1)]
    return Polygon(outline, **_shade(mark)) if len(outline) else None


def _many_dots(canvas: Canvas, sheet: Sheet, frame: Frame, dots: Dots) -> Artist | None:
    """An image of their density, put straight on the canvas; or the markers that stand for them."""
    box, cell = frame.box, 4 * CELL if dots.hollow else CELL
    found = density(dots, frame.x, frame.y, max(8, round(box.width / cell)), max(8, round(box.height / cell)))
    shown = found.owners[found.owners >= 0] if dots.hollow else found.few
    if shown is not None and (dots.hollow or len(shown) < len(dots.x)):
        return _markers(frame.across(dots.x[shown]), frame.down(dots.y[shown]), dots, crowded=True)
    red, green, blue = (
        round(255 * part) for part in to_rgb("#aaa" if dots.colour == FAINT else _colour(dots.colour))
    )
    place = (
        box.left / sheet.width,
        1 - box.bottom / sheet.height,
        box.width / sheet.width,
        box.height / sheet.height,
    )
    axes = canvas.add_axes(place, zorder=1.5)
    axes.set_axis_off()
    axes.imshow(
        found.image((red, green, blue), _CROWDED), origin="lower", aspect="auto", interpolation="none"
    )
    return None
