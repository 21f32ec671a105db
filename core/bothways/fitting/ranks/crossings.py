"""The pairs of rows that two orders disagree on."""

from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Indices, Mask
from bothways.fitting.ranks.cloud import Cloud, Pairs
from bothways.fitting.ranks.inversions import count_inversions, inversions_by_value, weigh_inversions
from bothways.fitting.ranks.runs import ranges, repeated


class Crossings:
    """The pairs that change places between the orders `start` and `end`.

    Let the row at place i move to place p[i]. If i < j and p[i] > p[j], then either j lies in (i, p[i]], or
    p[i] lies in (p[j], j). So each row need only look along its own path. At least half of these candidates
    are crossings (Diaconis and Graham 1977), which makes listing and sampling linear in their output.
    """

    def __init__(self, cloud: Cloud, start: Indices, end: Indices) -> None:
        self._cloud, self._start, self._end = cloud, start, end
        cloud.pulse()
        self._p = self._inverse(end)[start]

    def count(self) -> int:
        return count_inversions(self._p, self._cloud.pulse)

    def count_by_row(self) -> Indices:
        return inversions_by_value(self._p, self._cloud.pulse)[self._inverse(self._end)]

    def weigh(self, weights: Floats) -> Floats:
        """The count for each column of weights, with each row repeated as often as its weight."""
        self._cloud.pulse()
        return weigh_inversions(self._p, weights[self._start])

    @cached_property
    def candidates(self) -> int:
        return int(self._path_lengths.sum())

    def listed(self) -> Pairs:
        lengths = self._path_lengths
        return self._crossed(repeated(self._cloud.rows, lengths), ranges(self._path_starts(), lengths))

    def sample(self, share: float, rng: np.random.Generator) -> Pairs:
        """Draw each crossing `share` times on average, with the draws spread evenly over the rows."""
        lengths = self._path_lengths
        draws = (lengths.cumsum() * share + rng.random()).astype(np.intp)
        draws[1:] -= draws[:-1].copy()
        movers = repeated(self._cloud.rows, draws)
        steps = (rng.random(len(movers)) * lengths[movers]).astype(np.intp)
        return self._crossed(movers, self._path_starts()[movers] + steps)

    @cached_property
    def _path_lengths(self) -> Indices:
        shift = self._p - self._cloud.rows
        lengths: Indices = np.maximum(shift, -shift - 1)
        return lengths

    def _path_starts(self) -> Indices:
        """A path forwards runs through `start`; one backwards runs through `end`, numbered from n."""
        places = self._cloud.rows
        starts: Indices = np.minimum(self._p, places) + (self._p < places) * len(places) + 1
        return starts

    def _crossed(self, movers: Indices, met: Indices) -> Pairs:
        self._cloud.pulse()
        other_place = np.concatenate((self._p, self._inverse(self._p)))
        crossed: Mask = other_place[met] < np.maximum(self._p, self._cloud.rows)[movers]
        kept = crossed.nonzero()[0]
        self._cloud.pulse()
        return self._start[movers[kept]], np.concatenate((self._start, self._end))[met[kept]]

    def _inverse(self, order: Indices) -> Indices:
        places = np.empty_like(self._cloud.rows)
        places[order] = self._cloud.rows
        return places
