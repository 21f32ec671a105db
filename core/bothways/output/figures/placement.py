"""Free space in a panel, for its equation, its legend and the names of its points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bothways.arrays import Floats
from bothways.output.figures.figure import Band, Box, Curve, Dots, Look, Panel, Place, Rule, Texts

CELLS = 64
MAX_SAMPLES = 30_000
EQUATION_PLACES = ((0.0, 1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 0.0), (0.5, 1.0), (0.5, 0.0))
LEGEND_PLACES = (
    (1.0, 0.0),
    (0.0, 0.0),
    (1.0, 1.0),
    (0.0, 1.0),
    (0.5, 0.0),
    (0.5, 1.0),
    (1.0, 0.5),
    (0.0, 0.5),
)
_BAND_COST = 0.5 / CELLS**2
"""Text may lie over a band, though it had better not."""
MAX_POINTS_AVOIDED = 2000
FEW_TEXTS = 30
"""So few names are all wanted, even where they must cover a point."""
_AROUND = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))
_SIDES = {
    "left": np.array([[0, 0, 0, 0.45]]),
    "center": np.array([[-0.5, 0, 0, 0.45], [-0.5, -1, 0, -0.45]]),
    "right": np.array([[-1, 0, 0, 0.45], [-1, -1, 0, -0.45]]),
    "beside": np.array([[(across - 1) / 2, (up - 1) / 2, across, 0.6 * up] for across, up in _AROUND]),
}
"""Where a text's corner may go: in its own widths and heights, and in gaps across and up."""

Size = tuple[float, float]


def corner(place: Place, size: Size) -> tuple[float, float]:
    """The lower left corner of something of this size. All are shares of the panel."""
    return place[0] * (1 - size[0]), place[1] * (1 - size[1])


def _along(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    steps = np.linspace(0, 1, min(max(MAX_SAMPLES // max(len(x), 1), 3), 2 * CELLS))[:, None]
    return (x[:-1] + steps * np.diff(x)).ravel(), (y[:-1] + steps * np.diff(y)).ravel()


class _Space:
    """What each cell of a coarse grid over the panel holds."""

    @np.errstate(all="ignore")
    def __init__(self, panel: Panel, box: Box) -> None:
        (x0, x1), (y0, y1) = box
        self._costs = np.zeros((CELLS, CELLS))
        middles = (np.arange(CELLS) + 0.5) / CELLS
        for mark in panel.marks:
            if isinstance(mark, Band) and mark.opacity and len(mark.x):
                at, heights = x0 + middles * (x1 - x0), y0 + middles[:, None] * (y1 - y0)
                low, high = (np.interp(at, mark.x, edge, np.nan, np.nan) for edge in (mark.low, mark.high))
                self._costs += _BAND_COST * ((low < heights) & (heights < high)) / len(panel.marks)
            for x, y in self._samples(mark, box):
                column, row = (x - x0) / (x1 - x0) * CELLS, (y - y0) / (y1 - y0) * CELLS
                inside = (column >= 0) & (column < CELLS) & (row >= 0) & (row < CELLS)
                self._costs[row[inside].astype(int), column[inside].astype(int)] += 1

    @staticmethod
    def _samples(mark: object, box: Box) -> Iterator[tuple[Floats, Floats]]:
        match mark:
            case Dots() | Texts():
                stride = len(mark.x) // MAX_SAMPLES + 1
                yield mark.x[::stride], mark.y[::stride]
            case Curve():
                yield _along(mark.x, mark.y)
            case Rule():
                yield _along(*np.array(mark.across(*box), float))
            case Band(edge=edge) if edge:
                yield from (_along(mark.x, mark.low), _along(mark.x, mark.high))

    def _under(self, place: Place, size: Size) -> Floats:
        start = np.array(corner(place, size))
        left, bottom = np.maximum(np.floor(start * CELLS), 0).astype(int)
        right, top = np.ceil((start + size) * CELLS).astype(int)
        return self._costs[bottom:top, left:right]

    def is_free(self, place: Place, size: Size) -> bool:
        return max(size) <= 1 and self._under(place, size).sum() < 1

    def best(self, places: Sequence[Place], size: Size) -> Place:
        """The first of those that cover least."""
        return min(places, key=lambda place: self._under(place, size).sum())

    def take(self, place: Place, size: Size) -> None:
        self._under(place, size)[:] += CELLS**2


@dataclass(frozen=True)
class Places:
    equation: Place = EQUATION_PLACES[0]
    legend: Place = LEGEND_PLACES[0]
    equation_is_clear: bool = True
    legend_is_clear: bool = True
    """Whether it covers no data, or is where the user put it."""


def arrange(panel: Panel, box: Box, look: Look, equation: Size | None, legend: Size | None) -> Places:
    """The sizes are shares of the panel. The equation has first choice, unless the user placed the legend."""
    if equation is None and legend is None:
        return Places()
    space, found = _Space(panel, box), dict[str, Any]()
    items = [
        ("equation", equation, look.equation_at, EQUATION_PLACES),
        ("legend", legend, look.legend_at, LEGEND_PLACES),
    ]
    for name, size, given, places in sorted(items, key=lambda item: item[2] is None):
        if size is not None:
            place = given if isinstance(given, tuple) else space.best(places, size)
            found |= {name: place, f"{name}_is_clear": given is not None or space.is_free(place, size)}
            space.take(place, size)
    return Places(**found)


@np.errstate(all="ignore")
def text_corners(
    texts: Texts, panel: Panel, box: Box, frame: Size, sizes: Sequence[Size], gap: float
) -> dict[int, tuple[float, float]]:
    """The lower left corner of each text that has room, by its index, in the units of `frame`."""
    (x0, x1), (y0, y1) = box

    def in_frame(x: Floats, y: Floats) -> Floats:
        return np.column_stack([(x - x0) / (x1 - x0), (y - y0) / (y1 - y0)]) * frame

    stride = panel.dot_count // MAX_POINTS_AVOIDED + 1
    avoided = [in_frame(mark.x[::stride], mark.y[::stride]) for mark in panel.dots]
    # A point's label may cross a thin line, as the alternative is to leave it out.
    rules = [mark for mark in panel.marks if isinstance(mark, Rule)]
    rules = [rule for rule in rules if rule.pen.width > 1 or texts.align != "beside"]
    avoided += [in_frame(*_along(*np.array(rule.across(*box)))) for rule in rules]
    dots = np.vstack([np.empty((0, 2)), *avoided])
    dots = np.hstack([dots - gap / 3, dots + gap / 3])
    points, taken, found = in_frame(texts.x, texts.y), np.empty((0, 4)), {}
    for index in np.flatnonzero(((points >= -1) & (points <= np.add(frame, 1))).all(axis=1)).tolist():
        size = np.array(sizes[index])
        sides = _SIDES[texts.align]
        corners = points[index] + (sides[:, :2] * size + sides[:, 2:] * gap)
        inside = np.clip(corners, 0, np.maximum(frame - size, 0))
        boxes = np.hstack([inside, inside + size])
        covered = _overlaps(boxes, dots)
        if texts.align == "beside":
            covered[(_overlaps(boxes, taken) > 0) | (inside != corners).any(axis=1)] = np.inf
            if covered.min() == np.inf or (covered.min() and len(points) > FEW_TEXTS):
                continue
        best = boxes[covered.argmin()]
        found[index], taken = (best[0], best[1]), np.vstack([taken, best])
    return found


def _overlaps(boxes: Floats, others: Floats) -> Floats:
    """How many of the others each box touches. A row is left, bottom, right, top."""
    left, bottom, right, top = boxes.T[..., None]
    touching = (others[:, 0] < right) & (left < others[:, 2]) & (others[:, 1] < top) & (bottom < others[:, 3])
    return np.asarray(touching.sum(axis=1), float)
