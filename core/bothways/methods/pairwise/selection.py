"""Find the slopes of given ranks, exactly, in expected O(n log n) time and O(n) memory.

Slope selection by random sampling (Matoušek 1991; Dillencourt, Mount and Netanyahu 1992). A sample of the
pairs in a gap suggests a fence at the rank, and counting shows by how much it missed. A second fence just
past the rank then leaves about 1/√n of the gap. Once few pairs remain, they are listed. A fence stands on a
real slope and takes all its ties with it, so ties only shorten the search. Chance affects only the time.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.methods.pairwise.cloud import Pairs
from bothways.methods.pairwise.crossings import Crossings
from bothways.methods.pairwise.fences import Fence, Gap, Scale
from bothways.methods.pairwise.precision import ROUNDINGS, UNDERFLOW, fine_slopes, order_slopes

# Each is a fixed part, which outweighs numpy's overhead on small data, and a part for each point.
LISTED = (24_000, 3.0)
DRAWN = (3_000, 0.5)

_LARGEST = float(np.finfo(float).max)


@dataclass(frozen=True)
class _Sample:
    """Some of a gap's pairs: `order` picks them from `pairs`, by rising `slopes`."""

    pairs: Pairs
    order: Indices
    slopes: Floats

    def __getitem__(self, part: slice) -> "_Sample":
        return _Sample(self.pairs, self.order[part], self.slopes[part])


@dataclass(frozen=True)
class _Search:
    """A gap that holds the ranks `span`, of which `ranks` are wanted."""

    gap: Gap
    span: range
    ranks: list[int]
    sample: _Sample | None = None


class Selection:
    """The `total` finite slopes of a scale, by rank from 0."""

    def __init__(self, scale: Scale, total: int) -> None:
        self._scale, self._cloud, self._total = scale, scale.cloud, total
        self._listed, self._drawn = (int(fixed + each * scale.cloud.n) for fixed, each in (LISTED, DRAWN))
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
            if self._is_short(search.gap):
                self._pick(search.gap.pairs, search.span, wanted)
            else:
                pending += self._split(search, wanted)

    @cached_property
    def _everything(self) -> Gap:
        return Gap(self._cloud, self._scale.bottom(), self._scale.top())

    @cached_property
    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def _is_short(self, gap: Gap) -> bool:
        return gap.candidates <= self._listed

    def _split(self, search: _Search, ranks: list[int]) -> tuple[_Search, _Search]:
        gap, span = search.gap, search.span
        for sample in self._samples(search):
            place, near = self._aim(span, ranks, len(sample.order))
            slope = self._exact_slope(sample.pairs, sample.order[place])
            # Rounding can leave a stray in a sample handed down from a wider gap.
            if gap.low.slope < slope < gap.high.slope:
                break
        fence = self._scale.fence(slope)
        lower, upper = Gap(self._cloud, gap.low, fence), Gap(self._cloud, fence, gap.high)
        if near is _BOTTOM and self._is_short(lower):
            below = span.start + len(lower.pairs[0])
        elif near is _TOP and self._is_short(upper):
            below = span.stop - len(upper.pairs[0]) - fence.equal
        else:
            below = self._count_below(fence)
        above = below + fence.equal
        self._found |= {rank: slope for rank in ranks if below <= rank < above}
        left, right = (sample.slopes.searchsorted(sample.slopes[place], side) for side in ("left", "right"))
        return (
            _Search(lower, range(span.start, below), ranks, sample[:left]),
            _Search(upper, range(above, span.stop), ranks, sample[right:]),
        )

    def _count_below(self, fence: Fence) -> int:
        return Crossings(self._cloud, *fence.under).count()

    def _aim(self, span: range, ranks: list[int], size: int) -> tuple[int, str | None]:
        """Where in a sample to put the fence, and the end of the gap that it shuts ranks in with, if any."""
        places = [(rank - span.start) / len(span) * size for rank in ranks]
        reach = min(4 * math.sqrt(self._drawn), size / 4)
        middle = places[len(places) // 2]
        if middle < reach:
            depth = max(place for place in places if place < reach)
            return min(_just_past(depth), size - 1), _BOTTOM
        if size - middle < reach:
            depth = max(size - place for place in places if size - place < reach)
            return max(size - 1 - _just_past(depth), 0), _TOP
        return int(middle), None

    def _samples(self, search: _Search) -> Iterator[_Sample]:
        if search.sample and len(search.sample.order) > self._drawn / 8:
            yield search.sample
        while True:
            pairs = search.gap.sample(self._drawn, self._rng)
            if len(pairs[0]):
                yield self._sorted(pairs)

    def _sorted(self, pairs: Pairs) -> _Sample:
        slopes = self._rough_slopes(pairs)
        order = slopes.argsort()
        slopes = slopes[order]
        if self._cloud.floats_suffice:
            return _Sample(pairs, order, slopes)
        # Where rounding scrambles much of the sample, as on a computed line, it would be a poor guide.
        halves = slopes / 2
        blurred = np.count_nonzero(halves[1:] - halves[:-1] < ROUNDINGS * np.abs(halves[1:]))
        if blurred > len(slopes) / 16:
            slopes, rest = fine_slopes(self._cloud, pairs)
            if self._scale.absolute:
                slopes, rest = np.abs(slopes), np.where(slopes < 0, -rest, rest)
            order = np.lexsort((rest, slopes))
            slopes = slopes[order]
        return _Sample(pairs, order, slopes)

    def _pick(self, pairs: Pairs, span: range, ranks: list[int]) -> None:
        slopes = self._rough_slopes(pairs)
        rising = np.sort(slopes)
        self._cloud.pulse()
        rivals, first = np.empty(0, np.intp), 0
        settled = math.nan
        for rank in ranks:
            place = rank - span.start
            rough = float(rising[place])
            if self._cloud.floats_suffice:
                self._found[rank] = self._exact_slope(pairs, (slopes == rough).argmax())
                continue
            if rough != settled:
                doubt = ROUNDINGS * abs(rough) + UNDERFLOW
                rivals = ((slopes >= rough - doubt) & (slopes <= rough + doubt)).nonzero()[0]
                rivals = rivals[
                    order_slopes(self._cloud, (pairs[0][rivals], pairs[1][rivals]), self._scale.absolute)
                ]
                first, settled = int(rising.searchsorted(rough - doubt)), rough
            self._found[rank] = self._exact_slope(pairs, rivals[place - first])

    def _rough_slopes(self, pairs: Pairs) -> Floats:
        self._cloud.pulse()
        slopes = self._cloud.rough_slopes(pairs)
        self._cloud.pulse()
        if self._scale.absolute:
            np.abs(slopes, out=slopes)
        return slopes if self._cloud.decimal else slopes.clip(-_LARGEST, _LARGEST, out=slopes)

    def _exact_slope(self, pairs: Pairs, index: int | np.intp) -> Fraction:
        slope = self._cloud.slope(pairs[0][index], pairs[1][index])
        return abs(slope) if self._scale.absolute else slope


_BOTTOM, _TOP = "bottom", "top"


def _just_past(depth: float) -> int:
    """A place in the sample that is very likely beyond a rank expected at `depth`."""
    return int(depth + 2.5 * math.sqrt(depth) + 2)
