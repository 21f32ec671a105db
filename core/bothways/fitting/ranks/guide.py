"""A sorted random sample of a gap's pairs, which says roughly where each rank lies."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.fitting.ranks.cloud import Pairs
from bothways.fitting.ranks.fences import Scale
from bothways.fitting.ranks.precision import ROUNDINGS


@dataclass(frozen=True)
class Guide:
    """`order` picks from `pairs` by rising `slopes`."""

    scale: Scale
    pairs: Pairs
    order: Indices
    slopes: Floats

    @classmethod
    def of(cls, scale: Scale, pairs: Pairs) -> "Guide":
        slopes = scale.rough_slopes(pairs)
        order = slopes.argsort()
        rising = slopes[order]
        # Where rounding scrambles much of the sample, as on a computed line, it would be a poor guide.
        if not scale.cloud.floats_suffice and _is_blurred(rising):
            slopes, rest = scale.fine_slopes(pairs)
            order = rest.argsort()
            scale.cloud.pulse()
            order = order[slopes[order].argsort(kind="stable")]
            rising = slopes[order]
        return cls(scale, pairs, order, rising)

    def __len__(self) -> int:
        return len(self.order)

    def slope_at(self, place: int) -> Fraction:
        """A slope for a fence. Where ties are likely it is the pair's own, so as to take them all in."""
        if not self.scale.cloud.decimal and 0 < place < len(self) - 1:
            before, here, after = self.slopes[place - 1 : place + 2].tolist()
            if min(here - before, after - here) > 2.0**-30 * abs(here) and math.isfinite(after):
                # No pair is likely to have this slope, which spares the fence all exact arithmetic.
                return Fraction(here / 2 + after / 2)
        return self.scale.exact_slope(self.pairs, int(self.order[place]))

    def either_side(self, place: int) -> tuple["Guide", "Guide"]:
        """The parts below and above the slope at a place."""
        slope = self.slopes[place]
        below = slice(self.slopes.searchsorted(slope))
        above = slice(self.slopes.searchsorted(slope, side="right"), None)
        return self._part(below), self._part(above)

    def _part(self, places: slice) -> "Guide":
        return Guide(self.scale, self.pairs, self.order[places], self.slopes[places])


def _is_blurred(rising: Floats) -> bool:
    halves = rising / 2
    return bool(
        np.count_nonzero(halves[1:] - halves[:-1] < ROUNDINGS * np.abs(halves[1:])) > len(rising) / 16
    )
