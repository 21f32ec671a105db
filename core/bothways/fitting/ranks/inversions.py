"""Count the inversions of a permutation p, the pairs i < j with p[i] > p[j], by merging.

When two sorted halves merge, each value moves as many places as it has inversions with the other half.
"""

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.fitting.ranks.pulse import Pulse

_COMPARED_DIRECTLY = 8
_PAIRS_WITHIN = [np.triu_indices(width, 1) for width in range(_COMPARED_DIRECTLY + 1)]
_WEIGHED_DIRECTLY = 128
_LATER = np.triu(np.ones((_WEIGHED_DIRECTLY, _WEIGHED_DIRECTLY), bool), 1)


def count_inversions(p: Indices, pulse: Pulse) -> int:
    merges = ((len(p) - 1) // _COMPARED_DIRECTLY).bit_length()
    width = -(-len(p) >> merges)
    places = np.arange(width << merges)
    keys = places.astype(np.int32)
    keys[: len(p)] = p
    columns = keys.reshape(-1, width).T.copy()
    earlier, later = _PAIRS_WITHIN[width]
    total = int(np.count_nonzero(columns[earlier] > columns[later]))

    # The lowest bit marks the values that came from a right half.
    keys <<= 1
    for _ in range(merges):
        pulse()
        blocks = keys.reshape(-1, 2 * width)
        blocks[:, width:] |= 1
        blocks.sort()
        from_right = keys & 1
        keys ^= from_right
        places_before = len(keys) * (len(keys) + width - 1) // 4
        total += places_before - int(from_right @ places)
        width *= 2
    return total


def inversions_by_value(p: Indices, pulse: Pulse) -> Indices:
    """How many inversions each value takes part in."""
    merges = (len(p) - 1).bit_length()
    places = np.arange(1 << merges)
    values, totals = places.copy(), np.zeros_like(places)
    values[: len(p)] = p
    for merge in range(merges):
        pulse()
        keys = values << 32 | places
        keys.reshape(-1, 2 << merge).sort()
        values, origins = keys >> 32, keys & 0xFFFFFFFF
        totals = totals[origins] + np.abs(origins - places)
    return totals[: len(p)]


def weigh_inversions(p: Indices, weights: Floats) -> Floats:
    """Σ weights[i]·weights[j] over the inversions, for each column of weights."""
    n = len(p)
    if n <= _WEIGHED_DIRECTLY:
        inverted = (p[:, None] > p) & _LATER[:n, :n]
        return column_dots(weights, inverted.astype(float) @ weights)
    half = n // 2
    falling = p[:half].argsort()[::-1]
    largest = np.zeros((half + 1, weights.shape[1]))
    weights[falling].cumsum(axis=0, out=largest[1:])
    larger = half - p[falling[::-1]].searchsorted(p[half:])
    across = column_dots(weights[half:], largest[larger])
    return across + weigh_inversions(p[:half], weights[:half]) + weigh_inversions(p[half:], weights[half:])


def column_dots(a: Floats, b: Floats) -> Floats:
    dots: Floats = np.einsum("ib,ib->b", a, b)
    return dots
