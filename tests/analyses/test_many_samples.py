"""Samples that are fitted together, and on several cores, give what each gives alone."""

import threading
from dataclasses import replace

import numpy as np
import pytest

import bothways
from bothways import parallel
from bothways.analyses.simulate.trials import _fit_at_once, _fits_many
from bothways.fitting.problem import Problem
from bothways.fitting.roots import roots_between
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import INTERVAL
from bothways.methods.registry import METHODS
from bothways.options import Settings
from bothways.points.measured import Error, Known
from bothways.points.points import Points
from bothways.points.population import Population
from bothways.progress import Cancelled, unwatched


def populations(n):
    rng = np.random.default_rng(n)
    x = np.sort(rng.lognormal(3, 0.6, n))
    y = 2 + 1.3 * x
    cvs = Error(0.05 * x, None, 0.05, proportional=True), Error(0.08 * y, None, 0.08, proportional=True)
    own = Error(rng.lognormal(0.5, 1, n)), Error(rng.lognormal(1, 1, n))
    levels = np.arange(n) % 5 + 1.0
    replicated = Error(2.0, 2.0, df=12), Error(3.0, 3.0, df=9)
    return {
        "cvs": Population(Points(x, y, *cvs, known=Known.BOTH | Known.CVS), 1.3),
        "origin": Population(Points(x, y, *cvs, known=Known.BOTH | Known.CVS, through_origin=True), 1.3),
        "correlated": Population(Points(x, -y, *own, rng.uniform(-0.9, 0.9, n), Known.BOTH), -1.3, 0, 1),
        "levels": Population(Points(levels, levels, Error(0.0, 0.0), Error(1.0, 1.0), known=Known.BOTH), 1),
        "weak": Population(Points(x / 20, y / 20, *own, known=Known.BOTH), 1.3),
        "replicates": Population(Points(x, y, *replicated, known=Known.BOTH), 1.3, outliers=0.05),
    }


@pytest.mark.parametrize("n", [9, 50])
@pytest.mark.parametrize("design", list(populations(9)))
@pytest.mark.parametrize("interval", ["default", "jackknife"])
def test_each_sample_gets_the_line_and_limits_that_it_would_alone(design, n, interval):
    samples = populations(n)[design].draw(np.random.default_rng(1), 8)
    settings, compared = Settings().setting(INTERVAL, interval), 0
    for method in METHODS.values():
        if method.obstacle(samples.known, samples.through_origin) or not _fits_many(method, settings):
            continue
        found = np.full((4, 8), np.nan)
        _fit_at_once(method, samples, settings, 10.0, unwatched, found)
        for index in np.flatnonzero(~np.isnan(found).any(axis=0)):
            alone = fit_line(method, samples.sample(index), settings)
            if np.isfinite(alone.line.slope):
                compared += not method.estimator.broadcasts
                expected = alone.slope, alone.line.y_at(10.0), *alone.slope_ci
                assert found[:, index] == pytest.approx(expected, rel=1e-6), method.id
    assert compared >= 24


@pytest.mark.parametrize("design", ["cvs", "correlated", "weak"])
@pytest.mark.parametrize(("name", "n"), [("york", 6), ("weighted-y-on-x", 6), ("intrinsic-scatter", 20)])
def test_resamples_get_the_lines_that_they_would_alone(name, n, design):
    rng = np.random.default_rng(2)
    problem = Problem(populations(n)[design].draw(rng, 1).sample(0), Settings())
    counts = np.vstack([rng.multinomial(n, np.ones(n) / n, 60), n * (np.arange(n) == 0)])
    estimator = METHODS[name].estimator
    with np.errstate(all="ignore"):
        together, alone = (
            each.resampler(problem)(counts) for each in (estimator, replace(estimator, at_once=()))
        )
    np.testing.assert_allclose(together.slope, alone.slope, rtol=1e-6)


def test_the_number_of_cores_changes_nothing(monkeypatch):
    def slopes(cores):
        monkeypatch.setattr(parallel, "cores", lambda: cores)
        found = bothways.simulate(method=["york", "deming", "passing-bablok"], replicates=900)
        return [(score.slopes.tolist(), score.coverage) for score in found.methods]

    assert slopes(1) == slopes(2) == slopes(5)


def test_cancelling_stops_every_thread(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 3)
    before = threading.active_count()

    def endless(progress):
        while True:
            progress(0.5)

    def cancel(share):
        if share > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(parallel.in_parallel([endless] * 9, 9, cancel))
    assert threading.active_count() == before


def test_roots_are_found_however_steep_or_flat_the_function():
    powers = np.array([1, 3, 25, 1 / 9, np.nan])

    def f(x):
        return x**powers - 0.3**powers

    ends = np.zeros(5), np.full(5, 40.0)
    found = roots_between(f, ends, (f(ends[0]), f(ends[1])), 1e-13)
    np.testing.assert_allclose(found, [0.3, 0.3, 0.3, 0.3, np.nan], rtol=1e-11)
