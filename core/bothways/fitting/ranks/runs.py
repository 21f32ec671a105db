"""Runs of equal values in sorted arrays."""

import numpy as np

from bothways.arrays import Indices, Mask
from bothways.points.moments import blocks

_REPEATED_AT_ONCE = 1 << 18


def run_bounds(differs: Mask) -> Indices:
    """Where each run starts, and where the last ends, given which values differ from the next."""
    return np.concatenate(([True], differs, [True])).nonzero()[0]


def lengths_of(bounds: Indices) -> Indices:
    return bounds[1:] - bounds[:-1]


def repeated(values: Indices, counts: Indices) -> Indices:
    """`np.repeat`, in pieces, because it holds up every other thread while it works."""
    if len(values) <= _REPEATED_AT_ONCE:
        return values.repeat(counts)
    parts = blocks(len(values), _REPEATED_AT_ONCE)
    return np.concatenate([values[part].repeat(counts[part]) for part in parts])


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """Join range(start, start + length) for each start and length."""
    joined: Indices = repeated(starts - lengths.cumsum() + lengths, lengths)
    joined += np.arange(len(joined))
    return joined


def either_side(links: Mask) -> Indices:
    """The places that are linked to a neighbour, given which are linked to the next."""
    linked = np.zeros(len(links) + 1, bool)
    linked[1:] = links
    linked[:-1] |= links
    return linked.nonzero()[0]
