"""Find the slopes of given ranks, exactly, in expected O(n log n) time and O(n) memory.

Slope selection by random sampling (Matoušek 1991; Dillencourt, Mount and Netanyahu 1992). A sample of the
pairs in a range suggests a bound at the rank, and counting shows by how much it missed. A second bound just
past the rank then leaves about 1/√n of the range. Once few pairs remain, they are listed. A bound on a tied
slope takes in all its ties, so ties only shorten the search. Chance affects only the time taken.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.fitting.ranks.crossings import Crossings, SlopeMeasure, SlopeRange
from bothways.fitting.ranks.exact import FINE_ROUNDINGS, ROUNDINGS, UNDERFLOW, order_slopes
from bothways.fitting.ranks.sorted_points import Pairs

FEW_CANDIDATES = 64
"""So few are compared sooner as integers than in two floats each."""

# The most pairs to list, and how many to sample. Each is a fixed part, which outweighs numpy's overhead on
# small data, and a part for each point.
MAX_LISTED = (24_000, 3.0)
SAMPLE_SIZE = (3_000, 0.5)


@dataclass(frozen=True)
class SlopeSample:
    """A random sample of pairs, which shows roughly where each rank lies. `order` sorts them by slope."""

    measure: SlopeMeasure
    pairs: Pairs
    order: Indices
    slopes: Floats

    @classmethod
    def of(cls, measure: SlopeMeasure, pairs: Pairs) -> "SlopeSample":
        slopes = measure.rough_slopes(pairs)
        order = slopes.argsort()
        rising = slopes[order]
        # Where rounding scrambles much of the sample, as on a computed line, use twice the precision.
        if not measure.points.floats_suffice and _is_scrambled(rising):
            slopes, rest = measure.fine_slopes(pairs)
            order = rest.argsort()
            measure.points.check_cancelled()
            order = order[slopes[order].argsort(kind="stable")]
            rising = slopes[order]
        return cls(measure, pairs, order, rising)

    def __len__(self) -> int:
        return len(self.order)

    def slope_at(self, place: int) -> Fraction:
        """A slope for a bound. Where ties are likely it is the pair's own, so as to take them all in."""
        if not self.measure.points.whole and 0 < place < len(self) - 1:
            before, here, after = self.slopes[place - 1 : place + 2].tolist()
            if min(here - before, after - here) > 2.0**-30 * abs(here) and math.isfinite(after):
                # No pair is likely to have this slope, which spares the bound all exact arithmetic.
                return Fraction(here / 2 + after / 2)
        return self.measure.exact_slope(self.pairs, int(self.order[place]))

    def either_side(self, place: int) -> tuple["SlopeSample", "SlopeSample"]:
        """The parts below and above the slope at a place."""
        slope = self.slopes[place]
        below = slice(self.slopes.searchsorted(slope))
        above = slice(self.slopes.searchsorted(slope, side="right"), None)
        return self._part(below), self._part(above)

    def _part(self, places: slice) -> "SlopeSample":
        return SlopeSample(self.measure, self.pairs, self.order[places], self.slopes[places])


def _is_scrambled(rising: Floats) -> bool:
    halves = rising / 2
    return bool(
        np.count_nonzero(halves[1:] - halves[:-1] < ROUNDINGS * np.abs(halves[1:])) > len(rising) / 16
    )


def order_statistics(measure: SlopeMeasure, pairs: Pairs, places: list[int]) -> Iterator[Fraction]:
    """The slopes that sorting would put at these places."""
    slopes = measure.rough_slopes(pairs)
    rising = np.sort(slopes)
    for place in places:
        measure.points.check_cancelled()
        rough = float(rising[place])
        if measure.points.floats_suffice:
            yield measure.exact_slope(pairs, int((slopes == rough).argmax()))
        else:
            candidates, below = _near(pairs, slopes, rough, ROUNDINGS * abs(rough))
            yield _settle(measure, candidates, place - below, rough)


def _settle(measure: SlopeMeasure, candidates: Pairs, place: int, rough: float) -> Fraction:
    if len(candidates[0]) > FEW_CANDIDATES:
        nearest, rest = measure.fine_slopes(candidates)
        offsets = nearest - rough + rest
        offset = float(np.partition(offsets, place)[place])
        candidates, below = _near(candidates, offsets, offset, FINE_ROUNDINGS * abs(rough))
        place -= below
    return measure.exact_slope(
        candidates, int(order_slopes(measure.points, candidates, measure.absolute)[place])
    )


def _near(pairs: Pairs, values: Floats, value: float, doubt: float) -> tuple[Pairs, int]:
    """The pairs whose values may equal this one, and how many are surely below it."""
    below = values < value - doubt - UNDERFLOW
    near = ((values <= value + doubt + UNDERFLOW) ^ below).nonzero()[0]
    return (pairs[0][near], pairs[1][near]), int(np.count_nonzero(below))


@dataclass(frozen=True)
class _Search:
    """A range of slopes that holds the ranks `span`, of which `ranks` are wanted."""

    within: SlopeRange
    span: range
    ranks: list[int]
    sample: SlopeSample | None = None


class Selection:
    """The `total` finite slopes, by rank from 0."""

    def __init__(self, measure: SlopeMeasure, total: int) -> None:
        self._measure, self._points, self._total = measure, measure.points, total
        self._listed, self._drawn = (
            int(fixed + each * measure.points.n) for fixed, each in (MAX_LISTED, SAMPLE_SIZE)
        )
        self._found: dict[int, Fraction] = {}

    def at(self, ranks: list[int]) -> list[Fraction]:
        """Ranks that are asked for together share their work."""
        if wanted := sorted(set(ranks) - self._found.keys()):
            self._find(wanted)
        return [self._found[rank] for rank in ranks]

    def _find(self, ranks: list[int]) -> None:
        bottom = self._everything.low
        self._found |= {rank: Fraction(bottom.slope) for rank in ranks if rank < bottom.equal}
        pending = [_Search(self._everything, range(bottom.equal, self._total), ranks)]
        while pending:
            search = pending.pop()
            if not (wanted := [rank for rank in search.ranks if rank in search.span]):
                continue
            if self._is_short(search.within):
                places = [rank - search.span.start for rank in wanted]
                self._found.update(
                    zip(wanted, order_statistics(self._measure, search.within.pairs, places), strict=True)
                )
            else:
                pending += self._split(search, wanted)

    @cached_property
    def _everything(self) -> SlopeRange:
        return SlopeRange(self._points, self._measure.bottom(), self._measure.top())

    @cached_property
    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def _is_short(self, within: SlopeRange) -> bool:
        return within.candidates <= self._listed

    def _split(self, search: _Search, ranks: list[int]) -> tuple[_Search, _Search]:
        within, span = search.within, search.span
        for sample in self._samples(search):
            place, short_side = self._aim(span, ranks, len(sample))
            slope = sample.slope_at(place)
            # Rounding can leave a stray in a sample handed down from a wider range.
            if within.low.slope < slope < within.high.slope:
                break
        bound = self._measure.bound(slope)
        lower, upper = (
            SlopeRange(self._points, within.low, bound),
            SlopeRange(self._points, bound, within.high),
        )
        # A side that is to be listed anyway need not be counted.
        if short_side == "lower" and self._is_short(lower):
            below = span.start + len(lower.pairs[0])
        elif short_side == "upper" and self._is_short(upper):
            below = span.stop - len(upper.pairs[0]) - bound.equal
        else:
            below = Crossings(self._points, *bound.under).count()
        above = below + bound.equal
        self._found |= {rank: slope for rank in ranks if below <= rank < above}
        lower_sample, upper_sample = sample.either_side(place)
        return (
            _Search(lower, range(span.start, below), ranks, lower_sample),
            _Search(upper, range(above, span.stop), ranks, upper_sample),
        )

    def _aim(self, span: range, ranks: list[int], size: int) -> tuple[int, Literal["lower", "upper"] | None]:
        """Where in a sample to put the bound: at the middle rank, or just past the ranks near one end."""
        places = [(rank - span.start) / len(span) * size for rank in ranks]
        near = min(4 * math.sqrt(self._drawn), size / 4)
        middle = places[len(places) // 2]
        if middle < near:
            depth = max(place for place in places if place < near)
            return min(_just_past(depth), size - 1), "lower"
        if size - middle < near:
            depth = max(size - place for place in places if size - place < near)
            return max(size - 1 - _just_past(depth), 0), "upper"
        return int(middle), None

    def _samples(self, search: _Search) -> Iterator[SlopeSample]:
        if search.sample and len(search.sample) > self._drawn / 8:
            yield search.sample
        while True:
            pairs = search.within.sample(self._drawn, self._rng)
            if len(pairs[0]):
                yield SlopeSample.of(self._measure, pairs)


def _just_past(depth: float) -> int:
    """A place in a sample that is very likely beyond a rank expected at `depth`."""
    return int(depth + 2.5 * math.sqrt(depth) + 2)
