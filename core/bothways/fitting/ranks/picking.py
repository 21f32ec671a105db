"""Exact order statistics of a list of pairs, at the least precision that settles each."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from bothways.arrays import Floats
from bothways.fitting.ranks.cloud import Pairs
from bothways.fitting.ranks.fences import Scale
from bothways.fitting.ranks.precision import FINE_ROUNDINGS, ROUNDINGS, UNDERFLOW, order_slopes

FEW_RIVALS = 64
"""So few are compared sooner as integers than in two floats each."""


def pick(scale: Scale, pairs: Pairs, places: list[int]) -> Iterator[Fraction]:
    """The slopes that sorting would put at these places."""
    slopes = scale.rough_slopes(pairs)
    rising = np.sort(slopes)
    for place in places:
        scale.cloud.pulse()
        rough = float(rising[place])
        if scale.cloud.floats_suffice:
            yield scale.exact_slope(pairs, int((slopes == rough).argmax()))
        else:
            rivals, below = _near(pairs, slopes, rough, ROUNDINGS * abs(rough))
            yield _settle(scale, rivals, place - below, rough)


def _settle(scale: Scale, rivals: Pairs, place: int, rough: float) -> Fraction:
    if len(rivals[0]) > FEW_RIVALS:
        nearest, rest = scale.fine_slopes(rivals)
        offsets = nearest - rough + rest
        offset = float(np.partition(offsets, place)[place])
        rivals, below = _near(rivals, offsets, offset, FINE_ROUNDINGS * abs(rough))
        place -= below
    return scale.exact_slope(rivals, int(order_slopes(scale.cloud, rivals, scale.absolute)[place]))


def _near(pairs: Pairs, values: Floats, value: float, doubt: float) -> tuple[Pairs, int]:
    """The pairs whose values may equal this one, and how many are surely below it."""
    below = values < value - doubt - UNDERFLOW
    near = ((values <= value + doubt + UNDERFLOW) ^ below).nonzero()[0]
    return (pairs[0][near], pairs[1][near]), int(np.count_nonzero(below))
