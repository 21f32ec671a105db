"""Fences that divide the finite slopes, or their absolute values, and the gaps between fences."""

import math
import sys
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.fitting.ranks.cloud import Cloud, Pairs
from bothways.fitting.ranks.crossings import Crossings
from bothways.fitting.ranks.precision import fine_slopes
from bothways.fitting.ranks.pulse import chunks
from bothways.fitting.ranks.sweep import Sweep, order_past_every_slope, sweep

_LARGEST = sys.float_info.max


class Fence(NamedTuple):
    """The orders `under` cross in the pairs below `slope`; those `through`, in the `equal` pairs too."""

    slope: Fraction | float
    under: tuple[Indices, Indices]
    through: tuple[Indices, Indices]
    equal: int


class Scale:
    """Measures pairs, and makes fences, by slope or by absolute slope."""

    def __init__(self, cloud: Cloud, absolute: bool) -> None:
        self.cloud, self.absolute = cloud, absolute

    def exact_slope(self, pairs: Pairs, index: int) -> Fraction:
        slope = self.cloud.slope(pairs[0][index], pairs[1][index])
        return abs(slope) if self.absolute else slope

    def rough_slopes(self, pairs: Pairs) -> Floats:
        """Finite floats within three roundings of the slopes, or one for decimals."""
        (i, j), x, y = pairs, self.cloud.x, self.cloud.y
        slopes = np.empty(len(i))
        with np.errstate(over="ignore"):
            for part in chunks(len(i), self.cloud.pulse):
                np.divide(y[j[part]] - y[i[part]], x[j[part]] - x[i[part]], out=slopes[part])
        if self.absolute:
            np.abs(slopes, out=slopes)
        return slopes if self.cloud.decimal else slopes.clip(-_LARGEST, _LARGEST, out=slopes)

    def fine_slopes(self, pairs: Pairs) -> tuple[Floats, Floats]:
        """The floats nearest to the slopes, and roughly what is left over."""
        nearest, rest = fine_slopes(self.cloud, pairs)
        return (np.abs(nearest), np.where(nearest < 0, -rest, rest)) if self.absolute else (nearest, rest)

    def signed_fence(self, slope: Fraction) -> Fence:
        at = self._level if slope == 0 else sweep(self.cloud, slope)
        return Fence(slope, (self.cloud.rows, at.before), (self.cloud.rows, at.after), at.equal)

    def fence(self, slope: Fraction) -> Fence:
        if not self.absolute:
            return self.signed_fence(slope)
        if slope == 0:
            return self.bottom()
        down, up = sweep(self.cloud, -slope), sweep(self.cloud, slope)
        return Fence(slope, (down.after, up.before), (down.before, up.after), down.equal + up.equal)

    def bottom(self) -> Fence:
        """A fence with nothing below it."""
        if self.absolute:
            before, after, equal = self._level
            return Fence(Fraction(0), (before, before), (before, after), equal)
        orders = (self.cloud.rows, self.cloud.rows)
        return Fence(-math.inf, orders, orders, 0)

    def top(self) -> Fence:
        """A fence with every finite slope below it."""
        orders = (self.cloud.rows, order_past_every_slope(self.cloud))
        return Fence(math.inf, orders, orders, 0)

    @cached_property
    def _level(self) -> Sweep:
        return sweep(self.cloud, Fraction(0))


class Gap:
    """The pairs strictly between two fences. Absolute values come from a falling and a rising stretch."""

    def __init__(self, cloud: Cloud, low: Fence, high: Fence) -> None:
        self._cloud, self.low, self.high = cloud, low, high

    @property
    def candidates(self) -> int:
        """The work of listing the pairs: between their number and twice that."""
        return sum(stretch.candidates for stretch in self._stretches)

    @cached_property
    def pairs(self) -> Pairs:
        return _joined(stretch.listed() for stretch in self._stretches)

    def sample(self, draws: int, rng: np.random.Generator) -> Pairs:
        share = draws / self.candidates
        return _joined(stretch.sample(share, rng) for stretch in self._stretches)

    @cached_property
    def _stretches(self) -> list[Crossings]:
        falling, rising = zip(self.low.through, self.high.under, strict=True)
        ends = [rising] if falling[0] is falling[1] else [falling, rising]
        return [Crossings(self._cloud, start, end) for start, end in ends]


def _joined(parts: Iterable[Pairs]) -> Pairs:
    i, j = zip(*parts, strict=True)
    return (i[0], j[0]) if len(i) == 1 else (np.concatenate(i), np.concatenate(j))
