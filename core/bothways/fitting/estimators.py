"""The two kinds of estimator, and how each is refitted on resamples."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from bothways.arrays import Indices, Mask, Value
from bothways.errors import NoAnswerError
from bothways.fitting.line import NO_LINE, Line
from bothways.fitting.problem import Problem
from bothways.points.measured import Known
from bothways.points.moments import BLOCK, Moments, blocks, from_sums
from bothways.points.points import Points

MAX_REFITS = 5000
"""The most points for which the jackknife may refit from scratch, as that work grows with n²."""

MAX_KEPT = 8 * BLOCK

Resampler = Callable[[Indices], Line]
"""From how often each row was drawn, one resample per row of the array, to their lines."""


class Estimator(Protocol):
    broadcasts: ClassVar[bool]
    """Whether it fits many samples at once."""

    def line(self, problem: Problem) -> Line:
        """Raises `NoAnswerError`, or gives a NaN slope, if there is none."""

    def leave_one_out(self, problem: Problem, line: Line) -> Iterator[Line]:
        """The line without each point in turn, in blocks of rows."""

    def leave_sets_out(self, problem: Problem, sets: Indices) -> Line:
        """The line without each set in turn, given each point's set, numbered from 0."""

    def resampler(self, problem: Problem) -> Resampler: ...


@dataclass(frozen=True)
class FromMoments:
    """A line through the centroid. One formula serves a fit, the jackknife, the bootstrap and simulation."""

    slope: Callable[[Moments, Problem], Value]
    broadcasts: ClassVar[bool] = True

    def line(self, problem: Problem) -> Line:
        return self._line(problem.points.moments, problem)

    def leave_one_out(self, problem: Problem, line: Line) -> Iterator[Line]:
        """Takes each point out of the sums, in O(n)."""
        points = problem.points
        n = len(points)
        moments_without = _kept_moments_without if points.x.size <= MAX_KEPT else _moments_without
        for rows in blocks(n, 2 * BLOCK):
            problem.progress(rows.start / n)
            moments, dominant = moments_without(points, rows.start, rows.stop)
            lines = self._line(moments, problem)
            if dominant.any():
                lines = Line(lines.x.copy(), lines.y.copy(), lines.slope)
                for row in np.unique(dominant.nonzero()[0]):
                    exact = self.line(problem.among(np.delete(np.arange(n), rows.start + row)))
                    for name in ("x", "y", "slope"):
                        rough = getattr(lines, name)
                        rough[row] = np.where(dominant[row], getattr(exact, name), rough[row])
            yield lines

    def leave_sets_out(self, problem: Problem, sets: Indices) -> Line:
        points, m = problem.points, problem.points.moments
        terms = np.broadcast_arrays(*_terms(points, slice(None)))
        sums = np.array([np.bincount(sets, term) for term in terms])
        rest = sums.sum(axis=1, keepdims=True) - sums
        return self._line(from_sums(len(points) - np.bincount(sets), (m.x, m.y), points.units, rest), problem)

    def resampler(self, problem: Problem) -> Resampler:
        points = problem.points
        spaced = slice(None, None, len(points) // 100_000 + 1)
        centre = (
            (0.0, 0.0)
            if points.through_origin
            else (np.median(points.x[spaced]), np.median(points.y[spaced]))
        )
        terms = np.empty((len(_terms(points, slice(1))), len(points)))
        for rows in blocks(len(points), 16 * BLOCK):
            problem.progress(0.0)
            terms[:, rows] = np.broadcast_arrays(*_terms(points, rows, centre))

        def lines(counts: Indices) -> Line:
            weights = counts.astype(float)
            sums = np.vecdot(terms[:, None], weights) if len(counts) < 8 else terms @ weights.T
            return self._line(from_sums(weights[0].sum(), centre, points.units, sums), problem)

        return lines

    def _line(self, m: Moments, problem: Problem) -> Line:
        slope = self.slope(m, problem)
        return Line(m.x, m.y, np.where(slope == -np.inf, np.inf, slope + 0.0)[()])


def _moments_without(points: Points, start: int, stop: int) -> tuple[Moments, Mask]:
    """Without each of these rows in turn; and which leave only rounding error of a sum behind."""
    n, m, (ux, uy) = len(points), points.moments, points.units
    xx, yy = (m.sx / ux) ** 2, (m.sy / uy) ** 2
    both = np.sqrt(xx * yy)
    totals = [0.0, 0.0, xx, yy, m.r * both, m.error_xx * xx, m.error_yy * yy, m.error_xy * both]
    terms = _terms(points, slice(start, stop))
    sums = [total - term for total, term in zip(totals, terms, strict=False)]
    return from_sums(n - 1, (m.x, m.y), (ux, uy), sums), np.maximum(terms[2], terms[3]) > 0.999 * (n - 1)


_kept = WeakKeyDictionary[Points, dict[int, tuple[Moments, Mask]]]()


def _kept_moments_without(points: Points, start: int, stop: int) -> tuple[Moments, Mask]:
    """Every method, and every run of a loop, asks for the same. Only a few sets of points keep theirs."""
    if len(_kept) > 8:
        _kept.clear()
    by_start = _kept.setdefault(points, {})
    if start not in by_start:
        by_start[start] = _moments_without(points, start, stop)
    return by_start[start]


def _terms(points: Points, rows: slice, centre: tuple[Value, Value] | None = None) -> list[Value]:
    """Each point's part in the sums of `from_sums`."""
    u, v, *errors = points.standardised(rows, centre)
    first = [np.zeros_like(u)] * 2 if points.through_origin else [u, v]
    return [*first, u * u, v * v, u * v, *(errors if Known.BOTH in points.known else ())]


@dataclass(frozen=True)
class FromPoints:
    """Any other estimator. Each resample is fitted afresh."""

    fit: Callable[[Problem], Line]
    at_once: tuple[str, ...] = field(default=(), kw_only=True)
    """If `fit` takes many samples at once, the kinds of interval that do too, with "none".

    Any that it refuses, or gives NaN, are then fitted alone.
    """
    broadcasts: ClassVar[bool] = False

    def line(self, problem: Problem) -> Line:
        return self.fit(problem)

    def leave_one_out(self, problem: Problem, line: Line) -> Iterator[Line]:
        n = len(problem.points)
        check_refits(n, n)
        resample = self.resampler(problem.as_step())
        for rows in blocks(n, max(1, 10_000 // n)):
            problem.progress(rows.start / n)
            yield resample((np.arange(n) != np.arange(n)[rows, None]).astype(np.int32))

    def leave_sets_out(self, problem: Problem, sets: Indices) -> Line:
        count, resample = int(sets.max()) + 1, self.resampler(problem.as_step())
        parts = []
        for some in blocks(count, max(1, 100_000 // len(sets))):
            problem.progress(some.start / count)
            parts.append(by_size(resample, (sets != np.arange(count)[some, None]).astype(np.int64)))
        return Line.stack(parts)

    def resampler(self, problem: Problem) -> Resampler:
        def lines(counts: Indices) -> Line:
            rows, found = drawn_rows(counts), np.full((3, len(counts)), np.nan)
            if self.at_once and len(counts) > 1:
                with suppress(NoAnswerError):
                    many = self.fit(problem.among(rows.T))
                    found[0], found[1], found[2] = many.x, many.y, many.slope
            for index in np.flatnonzero(np.isnan(found[2])):
                alone = self.refit(problem, rows[index])
                found[:, index] = alone.x, alone.y, alone.slope
            return Line(*found)

        return lines

    def refit(self, problem: Problem, rows: Indices) -> Line:
        problem.progress(0.0)
        subset = problem.among(rows)
        m = subset.points.moments
        try:
            return self.fit(subset) if m.sx > 0 or m.sy > 0 else NO_LINE
        except NoAnswerError:
            return NO_LINE


def check_refits(refits: int, n: int) -> None:
    if refits * n > MAX_REFITS**2:
        raise NoAnswerError(
            "Leaving out each point in turn needs a new fit each time here, so is limited to "
            f"{MAX_REFITS:,} points."
        )


def by_size(resample: Resampler, counts: Indices) -> Line:
    """For resamples that differ in their number of rows, which a `Resampler` takes one size at a time."""
    sizes = counts.sum(axis=1)
    lines = Line.stack([resample(counts[sizes == size]) for size in np.unique(sizes)])
    places = np.argsort(np.argsort(sizes, kind="stable"))
    return Line(lines.x[places], lines.y[places], lines.slope[places])


def drawn_rows(counts: Indices) -> Indices:
    """The rows of each resample, from how often each was drawn."""
    resamples, n = counts.shape
    return np.repeat(np.tile(np.arange(n), resamples), counts.ravel()).reshape(resamples, -1)
