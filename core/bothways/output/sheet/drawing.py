"""A sheet as matplotlib's lines, shapes and text."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from numpy.typing import NDArray

from bothways.output.figures import palette
from bothways.output.figures.density import MAX_DOTS, Density, density
from bothways.output.figures.figure import FAINT, INK, Band, Curve, Dots, Mark, Pen, Rule, segments
from bothways.output.sheet.parts import Box, Frame, Label, Sheet

MAX_VECTOR_DOTS = 4 * MAX_DOTS
"""In a whole figure. With more, even its sparser panels become images, to keep the file small."""
FEW, FEW_HOLLOW = 50, 1000
"""A set of points this small is always drawn singly."""
CELL = 1.5
"""The side of a cell of a density image, in points."""

_COLOURS = {INK: "#000000", FAINT: "#666666"}
_MARKERS = "os^D"
_PALE = "#aaaaaa"
_CROWDED = (70, 70, 70)
"""Lighter than any line, so that those stay in sight."""
_SHADES = 64


def draw(sheet: Sheet) -> Canvas:
    canvas = Canvas(figsize=(sheet.width / 72, sheet.height / 72))
    in_points = Affine2D().scale(1, -1).translate(0, sheet.height).scale(1 / 72) + canvas.dpi_scale_trans

    def add(artist: Artist, within: Box | None = None) -> None:
        artist.set(transform=in_points)
        if within:
            corners = Bbox.from_extents(within.left, within.top, within.right, within.bottom)
            artist.set_clip_box(TransformedBbox(corners, in_points))
        canvas.add_artist(artist)

    crowded = sum(frame.panel.dot_count for frame in sheet.frames) > MAX_VECTOR_DOTS
    for frame in sheet.frames:
        marks, image = _thinned(frame, MAX_DOTS // len(sheet.frames) if crowded else MAX_DOTS)
        if image is not None:
            _add_image(canvas, sheet, frame.box, image)
        for artist in filter(None, (_mark(frame, mark) for mark in marks)):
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


def _thinned(frame: Frame, most: int) -> tuple[list[Mark], NDArray[np.uint8] | None]:
    """The marks to draw singly, and one image for the points that are too many."""
    marks = frame.panel.marks
    if frame.panel.dot_count <= most:
        return marks, None

    def binned(dots: Dots) -> Density:
        cell = 4 * CELL if dots.hollow else CELL
        columns, rows = (max(8, round(length / cell)) for length in (frame.box.width, frame.box.height))
        return density(dots, frame.x, frame.y, columns, rows)

    found = {
        mark: binned(mark)
        for mark in marks
        if isinstance(mark, Dots) and len(mark.x) > (FEW_HOLLOW if mark.hollow else FEW)
    }
    few_in_view = sum(each.counts.sum() for each in found.values()) <= most
    kept, image = list[Mark](), None
    for mark in marks:
        if not isinstance(mark, Dots) or mark not in found:
            kept.append(mark)
        elif few_in_view or mark.hollow:
            bins = found[mark]
            shown = bins.few if few_in_view else bins.owners[bins.owners >= 0]
            kept.append(replace(mark, x=mark.x[shown], y=mark.y[shown]))
        else:
            red, green, blue = (
                round(255 * part) for part in to_rgb(_PALE if mark.colour == FAINT else _colour(mark.colour))
            )
            layer = found[mark].image((red, green, blue), _CROWDED)
            image = layer if image is None else np.where(layer[..., 3:] > 0, layer, image)
    return kept, image


def _add_image(canvas: Canvas, sheet: Sheet, box: Box, image: NDArray[np.uint8]) -> None:
    """Over the bands and under the lines. Only an image on axes is stored cell for cell."""
    corner = (box.left / sheet.width, 1 - box.bottom / sheet.height)
    axes = canvas.add_axes((*corner, box.width / sheet.width, box.height / sheet.height), zorder=1.5)
    axes.set_axis_off()
    axes.imshow(image, origin="lower", aspect="auto", interpolation="none")
