"""The outline of each marker, for both renderers. A circle of diameter 1 is the standard size."""

import numpy as np

from bothways.arrays import Floats

ROUND = ("circle", "ring")
ARROWS = ("up", "left", "down", "right")
"""Each starts at its point, as for a limit."""


def _turned(corners: Floats, degrees: float) -> Floats:
    turned = (corners[:, 0] + 1j * corners[:, 1]) * np.exp(1j * np.radians(degrees))
    return np.column_stack([turned.real, turned.imag])


def _regular(sides: int, radius: float, degrees: float = 0.0) -> Floats:
    return np.vstack([_turned(np.array([[0, radius]]), degrees + 360 * n / sides) for n in range(sides)])


_HALF_ARROW = np.array([[0.4, 0], [0.4, 0.14], [0.08, 0.14], [0.08, 1.2], [0.42, 1.1]])
_ARROW = np.vstack([_HALF_ARROW, [[0, 2]], _HALF_ARROW[::-1] * [-1, 1]])
_ARM = np.array([[0.13, 0.6], [-0.13, 0.6], [-0.13, 0.13]])
_PLUS = np.vstack([_turned(_ARM, 90 * n) for n in range(4)])

OUTLINES: dict[str, Floats] = {
    "square": _regular(4, 0.63, 45),
    "triangle": _regular(3, 0.72),
    "diamond": _regular(4, 0.66),
    "plus": _PLUS,
    "cross": _turned(_PLUS, 45),
} | {name: _turned(_ARROW, 90 * n) for n, name in enumerate(ARROWS)}


def extent(shape: str) -> float:
    """The side of the square about the point that holds the marker."""
    return 1.0 if shape in ROUND else 2 * float(np.abs(OUTLINES[shape]).max())
