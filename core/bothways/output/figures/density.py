"""Many points as an image, in which even a lone point is plain to see."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bothways.arrays import Indices
from bothways.output.figures.figure import Dots, Span
from bothways.points.moments import blocks
from bothways.progress import Progress, unwatched

MAX_DOTS = 5000
"""More points than this in view are drawn as density."""


@dataclass(frozen=True, eq=False)
class Density:
    x: Span
    y: Span
    counts: Indices
    """Row 0 is at the bottom."""
    owners: Indices
    """One point in each cell, or −1."""
    few: Indices | None
    """The points in view, if they are few enough to draw singly."""

    def image(self, rgb: tuple[int, int, int], ink: tuple[int, int, int]) -> NDArray[np.uint8]:
        """RGBA. Crowded cells grow opaque, and then shade towards the ink."""
        most = max(int(self.counts.max()), 2)
        depth = np.log(np.maximum(np.arange(min(most, 65535) + 1), 1)) / np.log(min(most, 65535))
        shades = np.empty((len(depth), 4), np.uint8)
        shades[:, :3] = np.array(rgb) + 0.75 * depth[:, None] * (np.array(ink) - np.array(rgb))
        shades[:, 3] = 255 * np.minimum(0.75 + depth, 1)
        shades[0, 3] = 0
        return shades.view(np.uint32).ravel().take(self.counts, mode="clip")[..., None].view(np.uint8)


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
        x,
        y,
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
