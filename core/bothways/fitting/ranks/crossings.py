"""The pairs whose slopes lie between two bounds: the inversions between two orders of the points."""

import math
import sys
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bothways.arrays import Floats, Indices, Mask
from bothways.fitting.ranks.exact import OrdersAtSlope, fine_slopes, order_past_every_slope, orders_at
from bothways.fitting.ranks.sorted_points import CheckCancelled, Pairs, SortedPoints, chunks, ranges, repeated

_COMPARED_DIRECTLY = 8
_PAIRS_WITHIN = [np.triu_indices(width, 1) for width in range(_COMPARED_DIRECTLY + 1)]
_WEIGHED_DIRECTLY = 128
_LATER = np.triu(np.ones((_WEIGHED_DIRECTLY, _WEIGHED_DIRECTLY), bool), 1)

_LARGEST = sys.float_info.max


def count_inversions(p: Indices, check_cancelled: CheckCancelled) -> int:
    """The pairs i < j with p[i] > p[j]. In a merge, a value moves one place for each with the other half."""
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
        check_cancelled()
        blocks = keys.reshape(-1, 2 * width)
        blocks[:, width:] |= 1
        blocks.sort()
        from_right = keys & 1
        keys ^= from_right
        places_before = len(keys) * (len(keys) + width - 1) // 4
        total += places_before - int(from_right @ places)
        width *= 2
    return total


def inversions_by_value(p: Indices, check_cancelled: CheckCancelled) -> Indices:
    """How many inversions each value takes part in."""
    merges = (len(p) - 1).bit_length()
    places = np.arange(1 << merges)
    values, totals = places.copy(), np.zeros_like(places)
    values[: len(p)] = p
    for merge in range(merges):
        check_cancelled()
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


class Crossings:
    """The pairs that change places between the orders `start` and `end`.

    Let the row at place i move to place p[i]. If i < j and p[i] > p[j], then either j lies in (i, p[i]], or
    p[i] lies in (p[j], j). So each row need only look along its own path. At least half of these candidates
    are crossings (Diaconis and Graham 1977), which makes listing and sampling linear in their output.
    """

    def __init__(self, points: SortedPoints, start: Indices, end: Indices) -> None:
        self._points, self._start, self._end = points, start, end
        points.check_cancelled()
        self._p = self._inverse(end)[start]

    def count(self) -> int:
        return count_inversions(self._p, self._points.check_cancelled)

    def count_by_row(self) -> Indices:
        return inversions_by_value(self._p, self._points.check_cancelled)[self._inverse(self._end)]

    def weigh(self, weights: Floats) -> Floats:
        """The count for each column of weights, with each row repeated as often as its weight."""
        self._points.check_cancelled()
        return weigh_inversions(self._p, weights[self._start])

    @cached_property
    def candidates(self) -> int:
        return int(self._path_lengths.sum())

    def listed(self) -> Pairs:
        lengths = self._path_lengths
        return self._crossed(repeated(self._points.rows, lengths), ranges(self._path_starts(), lengths))

    def sample(self, share: float, rng: np.random.Generator) -> Pairs:
        """Draw each crossing `share` times on average, with the draws spread evenly over the rows."""
        lengths = self._path_lengths
        draws = (lengths.cumsum() * share + rng.random()).astype(np.intp)
        draws[1:] -= draws[:-1].copy()
        movers = repeated(self._points.rows, draws)
        steps = (rng.random(len(movers)) * lengths[movers]).astype(np.intp)
        return self._crossed(movers, self._path_starts()[movers] + steps)

    @cached_property
    def _path_lengths(self) -> Indices:
        shift = self._p - self._points.rows
        lengths: Indices = np.maximum(shift, -shift - 1)
        return lengths

    def _path_starts(self) -> Indices:
        """A path forwards runs through `start`; one backwards runs through `end`, numbered from n."""
        places = self._points.rows
        starts: Indices = np.minimum(self._p, places) + (self._p < places) * len(places) + 1
        return starts

    def _crossed(self, movers: Indices, met: Indices) -> Pairs:
        self._points.check_cancelled()
        other_place = np.concatenate((self._p, self._inverse(self._p)))
        crossed: Mask = other_place[met] < np.maximum(self._p, self._points.rows)[movers]
        kept = crossed.nonzero()[0]
        self._points.check_cancelled()
        return self._start[movers[kept]], np.concatenate((self._start, self._end))[met[kept]]

    def _inverse(self, order: Indices) -> Indices:
        places = np.empty_like(self._points.rows)
        places[order] = self._points.rows
        return places


class SlopeBound(NamedTuple):
    """A threshold on the slopes, with how many pairs `equal` it.

    The two orders in `under` disagree on just the pairs below it; those in `through`, on the equal ones too.
    """

    slope: Fraction | float
    under: tuple[Indices, Indices]
    through: tuple[Indices, Indices]
    equal: int


class SlopeMeasure:
    """Slopes of pairs, and bounds on them: either signed or absolute."""

    def __init__(self, points: SortedPoints, absolute: bool) -> None:
        self.points, self.absolute = points, absolute

    def exact_slope(self, pairs: Pairs, index: int) -> Fraction:
        slope = self.points.slope(pairs[0][index], pairs[1][index])
        return abs(slope) if self.absolute else slope

    def rough_slopes(self, pairs: Pairs) -> Floats:
        """Finite floats within three roundings of the slopes, or one for decimals."""
        (i, j), x, y = pairs, self.points.x, self.points.y
        slopes = np.empty(len(i))
        with np.errstate(over="ignore"):
            for part in chunks(len(i), self.points.check_cancelled):
                np.divide(y[j[part]] - y[i[part]], x[j[part]] - x[i[part]], out=slopes[part])
        if self.absolute:
            np.abs(slopes, out=slopes)
        return slopes if self.points.whole else slopes.clip(-_LARGEST, _LARGEST, out=slopes)

    def fine_slopes(self, pairs: Pairs) -> tuple[Floats, Floats]:
        """The floats nearest to the slopes, and roughly what is left over."""
        nearest, rest = fine_slopes(self.points, pairs)
        return (np.abs(nearest), np.where(nearest < 0, -rest, rest)) if self.absolute else (nearest, rest)

    def signed_bound(self, slope: Fraction) -> SlopeBound:
        at = self._level if slope == 0 else orders_at(self.points, slope)
        return SlopeBound(slope, (self.points.rows, at.before), (self.points.rows, at.after), at.equal)

    def bound(self, slope: Fraction) -> SlopeBound:
        if not self.absolute:
            return self.signed_bound(slope)
        if slope == 0:
            return self.bottom()
        down, up = orders_at(self.points, -slope), orders_at(self.points, slope)
        return SlopeBound(slope, (down.after, up.before), (down.before, up.after), down.equal + up.equal)

    def bottom(self) -> SlopeBound:
        """A bound with nothing below it."""
        if self.absolute:
            before, after, equal = self._level
            return SlopeBound(Fraction(0), (before, before), (before, after), equal)
        orders = (self.points.rows, self.points.rows)
        return SlopeBound(-math.inf, orders, orders, 0)

    def top(self) -> SlopeBound:
        """A bound with every finite slope below it."""
        orders = (self.points.rows, order_past_every_slope(self.points))
        return SlopeBound(math.inf, orders, orders, 0)

    @cached_property
    def _level(self) -> OrdersAtSlope:
        return orders_at(self.points, Fraction(0))


class SlopeRange:
    """The pairs strictly between two bounds. Absolute values come from a falling and a rising stretch."""

    def __init__(self, points: SortedPoints, low: SlopeBound, high: SlopeBound) -> None:
        self._points, self.low, self.high = points, low, high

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
        return [Crossings(self._points, start, end) for start, end in ends]


def _joined(parts: Iterable[Pairs]) -> Pairs:
    i, j = zip(*parts, strict=True)
    return (i[0], j[0]) if len(i) == 1 else (np.concatenate(i), np.concatenate(j))
