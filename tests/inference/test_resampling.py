import numpy as np
import pytest
from pytest import approx
from scipy import signal, stats

import bothways
from bothways.fitting.estimators import MAX_REFITS
from bothways.inference.intervals.bootstrap import _draw
from bothways.inference.intervals.jackknife import influence
from tests.methods.cases import fit_by, uneven_errors
from tests.support import noisy_line


def geometric_mean(x, y, axis=-1):
    return y.std(axis=axis) / x.std(axis=axis)


@pytest.mark.parametrize(("interval", "name"), [("bootstrap", "percentile"), ("bca", "BCa")])
def test_bootstrap_limits_equal_scipys_on_the_same_draws(interval, name):
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=40)
    y = x * rng.lognormal(0, 0.2, 40)
    peer = stats.bootstrap(
        (x, y), geometric_mean, paired=True, n_resamples=1999, method=name, rng=np.random.default_rng(7)
    )
    fit = fit_by("geometric-mean", x, y, interval=interval, resamples=1999, seed=7)
    assert (*fit.slope_ci, fit.slope_se) == approx((*peer.confidence_interval, peer.standard_error), rel=1e-9)


def test_the_seed_settles_the_draws():
    limits = [fit_by("deming", *noisy_line(), interval="bootstrap", seed=seed).slope_ci for seed in (1, 1, 2)]
    assert limits[0] == limits[1] != limits[2]


def test_blocks_keep_neighbours_together_and_favour_no_row():
    counts = _draw(np.random.default_rng(0), 20, 4000, 10)
    assert (counts.sum(axis=1) == 20).all() and counts.max() == 2
    assert np.abs(counts - np.roll(counts, 1, axis=1)).sum(axis=1).max() == 4
    assert counts.mean(axis=0) == approx(1, abs=0.05)


def test_the_block_bootstrap_finds_the_true_error_of_rows_in_time_order():
    n, rho = 3000, 0.7
    x = np.linspace(0, 1, n)
    y = x + signal.lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=n))
    true_se = np.sqrt(12 / n) / (1 - rho)
    blocks, rows = (fit_by("y-on-x", x, y, interval=kind) for kind in ("block-bootstrap", "bootstrap"))
    assert blocks.slope_se == approx(true_se, rel=0.2) and rows.slope_se < true_se / 2


def test_blocks_that_are_too_long_are_refused():
    fit = fit_by("y-on-x", *noisy_line(10), interval="block-bootstrap", block_length=6)
    assert "at least 12 rows" in fit.why_no_interval


def test_resamples_that_turn_past_the_vertical_leave_the_interval_unbounded():
    x, y = np.random.default_rng(0).normal(size=(2, 20))
    assert fit_by("x-on-y", x, y, interval="bootstrap").slope_ci == (-np.inf, np.inf)


def test_jackknife_and_influence_by_their_definitions():
    x, y = noisy_line(15)
    without = np.array([np.polyfit(np.delete(x, row), np.delete(y, row), 1) for row in range(15)])
    fit, covariance = fit_by("y-on-x", x, y, interval="jackknife"), 14 * np.cov(without.T, ddof=0)
    assert (fit.slope_se**2, fit.covariance, fit.intercept_se**2) == approx(covariance.ravel()[[0, 1, 3]])
    assert influence(fit.definition, fit.problem, fit.line) == approx(fit.slope - without[:, 0])


@pytest.mark.parametrize("method", ["york", "weighted-y-on-x"])
def test_influence_with_an_exact_point(method):
    (x, y), (sx, sy) = noisy_line(45), uneven_errors(45)
    sx[1] = sy[1] = 0
    fit = fit_by(method, x, y, sx, sy)
    without = [fit_by(method, *(np.delete(each, row) for each in (x, y, sx, sy))).slope for row in range(4)]
    assert fit.slope - influence(fit.definition, fit.problem, fit.line)[:4] == approx(without, rel=1e-8)


def test_a_jackknife_whose_work_grows_with_n_squared_is_refused_at_a_stated_size():
    fit = fit_by("ranged-major-axis", *noisy_line(MAX_REFITS + 1), interval="jackknife")
    assert fit.slope and f"{MAX_REFITS:,} points" in fit.why_no_interval


def test_a_bootstrap_that_would_take_hours_is_refused_at_a_stated_size():
    fit = fit_by("york", *noisy_line(2000), interval="bca", resamples=100_000)
    assert fit.slope and "limited to 1,000 points" in fit.why_no_interval


def test_bca_by_groups_of_many_points_stays_close_to_scipys():
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=1200)
    y = x * rng.lognormal(0, 0.2, 1200)
    peer = stats.bootstrap((x, y), geometric_mean, paired=True, n_resamples=999, rng=np.random.default_rng(1))
    fit = fit_by("geometric-mean", x, y, interval="bca")
    assert fit.slope_ci == approx(tuple(peer.confidence_interval), abs=0.1 * peer.standard_error)


def test_an_interval_that_is_not_valid_gives_way_and_says_so():
    found = bothways.fit(*noisy_line(), method="theil-sen", interval="jackknife")
    assert found.interval == "sandwich" and "not valid" in found.notes[0]
