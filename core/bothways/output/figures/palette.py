"""One colour and dash for each method: distinct to colour-blind eyes, in print, and on dark or light."""

from functools import lru_cache

import numpy as np

from bothways.methods.registry import DIAL, METHODS
from bothways.output.figures.figure import FAINT, INK, Pen
from bothways.project.style import MARKERS

# From the schemes of Okabe and Ito, and of Paul Tol.
COLOURS = ("#0077bb", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#aa4499", "#999933", "#ee3377")
_DASHES: tuple[tuple[float, ...], ...] = ((), (6, 2), (6, 2, 1, 2), (3, 2), (), (1, 2), (10, 3))
SCALE = ("#5b3a9e", "#3366bb", "#1f9e89", "#7cb342", "#e6a800")
SHAPES = 4
POINTS = "#3d7fb5"
"""Their colour where no line needs one."""

REFERENCE = Pen(FAINT, (4, 3), 0.8)
TRUTH = Pen(INK, (8, 3, 2, 3), 0.8)
HAIRLINE = Pen(FAINT, (), 0.5)

_PENS = {
    method: Pen(COLOURS[index % len(COLOURS)], _DASHES[index % len(_DASHES)])
    for index, method in enumerate(each for each in METHODS if each != DIAL.id)
} | {DIAL.id: Pen(INK, (1, 2), 1.3)}


def method_pen(method: str) -> Pen:
    return _PENS[method]


def group_style(index: int) -> tuple[Pen, str]:
    """A pen and a marker shape. The pair repeats only after 36 groups."""
    pen = Pen(COLOURS[index % len(COLOURS)], nth_dash(index // len(COLOURS)))
    return pen, MARKERS[index % SHAPES]


@lru_cache(maxsize=256)
def scale_colour(share: float) -> str:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in SCALE])
    places = np.linspace(0, 1, len(SCALE))
    return "#" + bytes(round(np.interp(share, places, channel)) for channel in stops.T).hex()


def nth_dash(index: int) -> tuple[float, ...]:
    return _DASHES[index % SHAPES]
