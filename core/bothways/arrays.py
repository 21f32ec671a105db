"""The array types in use, and helpers for formulas that take one sample or many."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

Value = Any
"""A float, or an array with one float for each of many samples. Formulas broadcast over both."""


def dot(a: Floats, b: Floats) -> Value:
    """Σab over the points, for one sample or for each of many."""
    return a @ b if a.ndim == 1 else np.einsum("ij,ij->j", a, b)


def products(a: Floats, b: Floats) -> Floats:
    """`dot` of each array in a with each in b."""
    return np.asarray(a @ b.T if a.ndim == 2 else np.einsum("ins,jns->ijs", a, b))


def plain(value: Value) -> Value:
    """A Python number for one sample. An array for many stays as it is."""
    return value if value.ndim else value.item()
