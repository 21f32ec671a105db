"""The array types in use, and helpers for formulas that take one sample or many."""

from collections.abc import Sequence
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
    if a.ndim == 1:
        return a @ b
    return np.vecdot(a.T, b.T) if _runs_along_points(a) else np.einsum("ij,ij->j", a, b)


def stacked(arrays: Sequence[Floats]) -> Floats:
    """Like `np.array`, but long samples stay contiguous: NumPy is slow along a short contiguous axis."""
    if _runs_along_points(arrays[0]):
        return np.array([each.T for each in arrays]).swapaxes(1, 2)
    return np.array(arrays)


def products(a: Floats, b: Floats) -> Floats:
    """`dot` of each array in a with each in b."""
    if a.ndim == 2:
        return a @ b.T
    if _runs_along_points(a[0]):
        return (a.transpose(2, 0, 1) @ b.transpose(2, 1, 0)).transpose(1, 2, 0)
    return np.asarray(np.einsum("ins,jns->ijs", a, b))


def _runs_along_points(samples: Floats) -> bool:
    return samples.ndim == 2 and samples.strides[0] < samples.strides[1]


def plain(value: Value) -> Value:
    """A Python number for one sample. An array for many stays as it is."""
    return value if value.ndim else value.item()


def mid_ranks(values: Floats) -> Floats:
    """From 1. Equal values share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[places])
