"""Many points as an image, in which even a lone point is plain to see."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bothways.arrays import Indices
from bothways.output.figures.figure import INK, Box, Dots, Span
from bothways.points.moments import blocks
from bothways.progress import Progress, unwatched

MAX_DOTS = 5000
"""More points than this in view are drawn as density."""
FEW, FEW_HOLLOW = 50, 1000
"""A set of points this small is always drawn singly."""


@dataclass(frozen=True, eq=False)
class Density:
    counts: Indices
    """Row 0 is at the bottom."""
    owners: Indices
    """One point in each cell, or −1."""
    few: Indices | None
    """The points in view, if they are few enough to draw singly."""

    def image(self, colour: str, ink: str) -> NDArray[np.uint8]:
        """RGBA. Crowded cells grow opaque, then shade towards the ink, short of any line."""
        start, end = (np.array(list(bytes.fromhex(each[1:]))) for each in (colour, ink))
        most = max(int(self.counts.max()), 2)
        depth = np.log(np.maximum(np.arange(min(most, 65535) + 1), 1)) / np.log(min(most, 65535))
        shades = np.empty((len(depth), 4), np.uint8)
        shades[:, :3] = start + 0.4 * depth[:, None] * (end - start)
        shades[:, 3] = 255 * np.minimum(0.75 + depth, 1)
        shades[0, 3] = 0
        return shades.view(np.uint32).ravel().take(self.counts, mode="clip")[..., None].view(np.uint8)


@dataclass(frozen=True, eq=False)
class Picture:
    """How the points of one panel are drawn."""

    box: Box
    single: dict[Dots, Dots] = field(default_factory=dict)
    """For each mark that is not in the image, those of its points to draw one by one."""
    image: NDArray[np.uint8] | None = None
    owners: dict[Dots, Indices] = field(default_factory=dict)
    """For each mark in the image, a point of its own for every cell."""


def picture(
    marks: list[Dots],
    box: Box,
    cells: tuple[int, int],
    colours: Mapping[str, str],
    max_dots: int = MAX_DOTS,
    progress: Progress = unwatched,
) -> Picture:
    """The one rule for screen and paper. `colours` has the renderer's values for INK and FAINT."""
    if sum(len(mark.x) for mark in marks) <= max_dots:
        return Picture(box, {mark: mark for mark in marks})
    coarse = (max(cells[0] // 4, 2), max(cells[1] // 4, 2))
    binned = {
        mark: density(mark, *box, *(coarse if mark.hollow else cells), progress)
        for mark in marks
        if len(mark.x) > (FEW_HOLLOW if mark.hollow else FEW)
    }
    few_in_view = sum(each.counts.sum() for each in binned.values()) <= max_dots
    single, image, owners = {}, None, {}
    for mark in marks:
        if (bins := binned.get(mark)) is None:
            single[mark] = mark
        elif few_in_view and bins.few is not None:
            single[mark] = mark.take(bins.few)
        elif mark.hollow:
            single[mark] = mark.take(bins.owners[bins.owners >= 0])
        else:
            layer = bins.image(colours.get(mark.colour, mark.colour), colours[INK])
            image = layer if image is None else np.where(layer[..., 3:] > 0, layer, image)
            owners[mark] = bins.owners
    return Picture(box, single, image, owners)


def density(dots: Dots, x: Span, y: Span, columns: int, rows: int, progress: Progress = unwatched) -> Density:
    """Points outside the box fall in a border one cell wide, which is then cut off."""
    size = (columns + 2) * (rows + 2)
    counts, owners = np.zeros(size, np.int64), np.full(size, -1, np.int32)
    few: list[Indices] | None = []
    inside = np.zeros((rows + 2, columns + 2), bool)
    inside[1:-1, 1:-1] = True
    for some in blocks(len(dots.x), 1 << 16):
        progress(some.start / len(dots.x))
        cells = _cell(dots.y[some], y, rows) * (columns + 2) + _cell(dots.x[some], x, columns)
        np.add.at(counts, cells, 1)
        owners[cells] = np.arange(some.start, some.stop, dtype=np.int32)
        if few is not None:
            few.append(some.start + np.flatnonzero(inside.ravel()[cells]))
            few = few if sum(map(len, few)) <= MAX_DOTS else None
    inner = np.s_[1:-1, 1:-1]
    return Density(
        counts.reshape(inside.shape)[inner].copy(),
        owners.reshape(inside.shape)[inner].copy(),
        None if few is None else np.concatenate([np.empty(0, int), *few]),
    )


def _cell(values: NDArray[np.float64], span: Span, count: int) -> Indices:
    places = values - span[0]
    places *= count / (span[1] - span[0])
    places += 1
    # fmax also sends NaN to the border.
    return np.minimum(np.fmax(places, 0, out=places), count + 1, out=places).astype(np.intp)
