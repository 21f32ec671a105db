"""Find the slopes of given ranks, exactly, in expected O(n log n) time and O(n) memory.

Slope selection by random sampling (Matoušek 1991; Dillencourt, Mount and Netanyahu 1992). A sample of the
pairs in a gap suggests a fence at the rank, and counting shows by how much it missed. A second fence just
past the rank then leaves about 1/√n of the gap. Once few pairs remain, they are listed. A fence on a tied
slope takes in all its ties, so ties only shorten the search. Chance affects only the time taken.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from bothways.fitting.ranks.crossings import Crossings
from bothways.fitting.ranks.fences import Gap, Scale
from bothways.fitting.ranks.guide import Guide
from bothways.fitting.ranks.picking import pick

# The most pairs to list, and how many to sample. Each is a fixed part, which outweighs numpy's overhead on
# small data, and a part for each point.
LISTED = (24_000, 3.0)
DRAWN = (3_000, 0.5)


@dataclass(frozen=True)
class _Search:
    """A gap that holds the ranks `span`, of which `ranks` are wanted."""

    gap: Gap
    span: range
    ranks: list[int]
    guide: Guide | None = None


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
                places = [rank - search.span.start for rank in wanted]
                self._found.update(zip(wanted, pick(self._scale, search.gap.pairs, places), strict=True))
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
        for guide in self._guides(search):
            place, short_side = self._aim(span, ranks, len(guide))
            slope = guide.slope_at(place)
            # Rounding can leave a stray in a guide handed down from a wider gap.
            if gap.low.slope < slope < gap.high.slope:
                break
        fence = self._scale.fence(slope)
        lower, upper = Gap(self._cloud, gap.low, fence), Gap(self._cloud, fence, gap.high)
        # A side that is to be listed anyway need not be counted.
        if short_side == "lower" and self._is_short(lower):
            below = span.start + len(lower.pairs[0])
        elif short_side == "upper" and self._is_short(upper):
            below = span.stop - len(upper.pairs[0]) - fence.equal
        else:
            below = Crossings(self._cloud, *fence.under).count()
        above = below + fence.equal
        self._found |= {rank: slope for rank in ranks if below <= rank < above}
        lower_guide, upper_guide = guide.either_side(place)
        return (
            _Search(lower, range(span.start, below), ranks, lower_guide),
            _Search(upper, range(above, span.stop), ranks, upper_guide),
        )

    def _aim(self, span: range, ranks: list[int], size: int) -> tuple[int, Literal["lower", "upper"] | None]:
        """Where in a guide to put the fence: at the middle rank, or just past the ranks near one end."""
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

    def _guides(self, search: _Search) -> Iterator[Guide]:
        if search.guide and len(search.guide) > self._drawn / 8:
            yield search.guide
        while True:
            pairs = search.gap.sample(self._drawn, self._rng)
            if len(pairs[0]):
                yield Guide.of(self._scale, pairs)


def _just_past(depth: float) -> int:
    """A place in a guide that is very likely beyond a rank expected at `depth`."""
    return int(depth + 2.5 * math.sqrt(depth) + 2)
