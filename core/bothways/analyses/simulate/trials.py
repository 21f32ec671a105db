"""Fit many samples from a known population, and score each method against the truth."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from bothways.analyses.simulate.truth import Spread
from bothways.arrays import Floats
from bothways.errors import NoAnswerError
from bothways.fitting.estimators import FromPoints
from bothways.fitting.method import RESAMPLED, Method
from bothways.fitting.problem import Problem
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import INTERVAL, LEVEL, interval_kind, uncertainty_of
from bothways.options import SEED, Settings
from bothways.parallel import in_parallel
from bothways.points.data_options import ROBUST
from bothways.points.limits import LIMITS
from bothways.points.moments import blocks
from bothways.points.points import Points
from bothways.points.population import Population
from bothways.progress import Progress, part

POINTS_AT_ONCE = 25_000
"""Samples are drawn this many points at a time, so memory does not grow with their number."""
DRAWS_FOR_FORMULAS = 3
"""Formulas in the moments take little memory, and larger batches spare them much of numpy's overhead."""
MAX_POINTS_TOGETHER = 1500
"""A batch of larger samples holds too few to gain, for a method that works on the points."""


@dataclass(frozen=True, eq=False)
class Score:
    """Each `_se` is a Monte Carlo standard error."""

    method: str
    slopes: Floats
    """One for each sample; NaN where there was no line."""
    mean_slope: float
    median_bias: float
    median_bias_se: float
    median_absolute_error: float
    """A sample with no line counts as infinitely wrong."""
    median_absolute_error_se: float
    coverage: float
    """Among the samples that gave an interval."""
    coverage_se: float
    failures: int
    failures_se: float
    prediction_error: float
    """The median, over samples, of the RMS error in predicting a new Y from its measured X."""
    prediction_error_se: float

    def as_json(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "slopes"} | {
            "replicates": len(self.slopes)
        }


def median_with_error(values: Floats) -> tuple[float, float]:
    """The error is half the distance between the order statistics one binomial SD to either side."""
    ordered = np.sort(values)
    n = len(ordered)
    if n == 0:
        return math.nan, math.nan
    reach = math.ceil(math.sqrt(n))
    low, high = max((n - 1) // 2 - reach, 0), min(n // 2 + reach, n - 1)
    with np.errstate(invalid="ignore"):
        per_place = (ordered[high] - ordered[low]) / max(high - low, 1)
        return float((ordered[(n - 1) // 2] + ordered[n // 2]) / 2), float(per_place * math.sqrt(n) / 2)


def run_trials(
    population: Population,
    methods: list[Method],
    settings: Settings,
    replicates: int,
    progress: Progress,
    max_slow: int | None = None,
) -> list[Score]:
    """A method that is not a formula in the moments gets only the first `max_slow` samples."""
    rng, centre = np.random.default_rng(settings[SEED]), population.exact.moments.x
    used = [method.under(settings) for method in methods]
    together = [_fits_many(method, settings) and not population.has_limits for method in used]
    counts = [
        replicates if at_once and method.estimator.broadcasts else min(replicates, max_slow or replicates)
        for method, at_once in zip(used, together, strict=True)
    ]
    found = [np.full((4, count), np.nan) for count in counts]
    drawn_at_once = max(1, POINTS_AT_ONCE // len(population.exact))
    only_formulas = all(together) and all(method.estimator.broadcasts for method in used)
    is_short = len(population.exact) <= MAX_POINTS_TOGETHER
    batches = list(
        blocks(max(counts), drawn_at_once * (DRAWS_FOR_FORMULAS if only_formulas and is_short else 1))
    )

    def samples_for(batch: slice) -> Points:
        """They are the same whichever methods are tried."""
        sizes = (some.stop - some.start for some in blocks(batch.stop - batch.start, drawn_at_once))
        drawn = [population.draw(rng, size) for size in sizes]
        first = drawn[0]
        if len(drawn) == 1:
            return first
        x, y = np.hstack([each.x for each in drawn]), np.hstack([each.y for each in drawn])
        return replace(first, x=x, y=y, x_error=first.x_error.at(x), y_error=first.y_error.at(y))

    def fit_batch(batch: slice, samples: Points, progress: Progress) -> None:
        # The methods share each sample, and so whatever has been estimated from it.
        sample = cache(partial(_one_sample, samples, settings))
        for index, (method, values) in enumerate(zip(used, found, strict=True)):
            step, own = part(progress, index, len(methods)), values[:, batch]
            if own.size == 0 or method.obstacle(samples.known, samples.through_origin):
                continue
            if together[index] and (method.estimator.broadcasts or len(samples) <= MAX_POINTS_TOGETHER):
                count = own.shape[1]
                some = samples if count == samples.x.shape[1] else samples.sample(np.arange(count))
                _fit_at_once(method, some, settings, centre, step, own)
            if not (together[index] and method.estimator.broadcasts):
                _fit_the_rest(method, sample, settings, centre, step, own)

    jobs = (partial(fit_batch, batch, samples_for(batch)) for batch in batches)
    # Threads only hinder each other over fits that are made one at a time.
    list(in_parallel(jobs, len(batches), progress, threads=all(together)))
    return [_score(method, population, *values) for method, values in zip(methods, found, strict=True)]


def _fits_many(method: Method, settings: Settings) -> bool:
    if settings[ROBUST] or settings[INTERVAL] == "posterior":
        return False
    kind = interval_kind(method, settings)
    if isinstance(method.estimator, FromPoints):
        return kind in method.estimator.at_once
    return kind not in (*RESAMPLED, "time-series")


def _one_sample(samples: Points, settings: Settings, index: int) -> Points:
    points = replace(samples.sample(index), robust=settings[ROBUST])
    return points if settings[LIMITS] == "use" else points.take(points.measured)


@np.errstate(all="ignore")
def _fit_at_once(
    method: Method, samples: Points, settings: Settings, centre: float, progress: Progress, found: Floats
) -> None:
    """Fill each column of `found` with a sample's slope, its height at the centre, and the slope's limits."""
    problem = Problem(samples, settings, settings[LEVEL], progress).as_step()
    with suppress(NoAnswerError):
        lines = method.estimator.line(problem)
        found[0], found[1] = lines.slope, lines.y_at(centre)
        if interval_kind(method, settings) != "none":
            found[2], found[3] = uncertainty_of(method, problem, lines).slope_ci


def _fit_the_rest(
    method: Method,
    sample: Callable[[int], Points],
    settings: Settings,
    centre: float,
    progress: Progress,
    found: Floats,
) -> None:
    """One at a time, the samples whose column is not yet filled."""
    wanted = found[:2] if interval_kind(method, settings) == "none" else found
    rest = np.flatnonzero(np.isnan(wanted).any(axis=0)).tolist()
    for done, index in enumerate(rest):
        fit = fit_line(method, sample(index), settings, part(progress, done, len(rest)))
        found[:, index] = fit.line.slope, fit.line.y_at(centre), *(fit.slope_ci or (np.nan, np.nan))


@np.errstate(all="ignore")
def _score(
    method: Method, population: Population, slopes: Floats, heights: Floats, low: Floats, high: Floats
) -> Score:
    truth, failed, count = population.slope, np.isnan(slopes), len(slopes)
    errors = slopes - truth
    has_interval = np.isfinite(slopes) & ~np.isnan(low) & ~np.isnan(high)
    intervals = np.count_nonzero(has_interval)
    slack = 1e-12 * abs(truth)
    coverage = np.divide(
        np.count_nonzero(has_interval & (low - slack <= truth) & (truth <= high + slack)), intervals
    )
    spread = Spread.of(population)
    squared = (
        spread.yy
        - 2 * slopes * spread.xy
        + slopes**2 * spread.xx
        + (heights - population.exact.moments.y) ** 2
    )
    failures = int(np.count_nonzero(failed))
    return Score(
        method.id,
        slopes,
        float(np.divide(slopes[~failed].sum(), count - failures)),
        *median_with_error(errors[~failed]),
        *median_with_error(np.where(failed, np.inf, np.abs(errors))),
        float(coverage),
        float(np.sqrt(coverage * (1 - coverage) / intervals)),
        failures,
        math.sqrt(failures * (1 - failures / count)),
        *median_with_error(np.where(np.isnan(squared), np.inf, np.sqrt(np.maximum(squared, 0)))),
    )
