"""What must hold for every method in the registry."""

import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.analyses.simulate.trials import run_trials
from bothways.fitting.line import Line
from bothways.fitting.method import Invariance
from bothways.fitting.problem import Problem
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import INTERVAL, uncertainty_of
from bothways.methods.registry import METHODS
from bothways.options import SEED, Settings
from bothways.points.measured import Error, Known
from bothways.points.points import Points
from bothways.points.population import Population
from bothways.progress import unwatched
from tests.methods.cases import errors_for, every_form, every_interval, every_method, fit_by, uneven_errors
from tests.support import noisy_line

X, Y = noisy_line(30)
SX, SY = uneven_errors(30)


def having(invariance):
    return pytest.mark.parametrize("method", [m.id for m in METHODS.values() if invariance in m.invariance])


@every_form
@pytest.mark.parametrize("slope", [0.25, 1, 40, -3])
def test_an_exact_line_is_recovered(method, options, slope):
    x = np.array([1.0, 2, 4, 7, 11, 12])
    intercept = 0 if options.get("through_origin") else 100
    if METHODS[method].needs == Known.CVS and slope < 0 and not intercept:
        slope = -slope
    fit = fit_by(method, x, intercept + slope * x, 1e-6, 1e-6, **options)
    assert fit.slope == approx(slope, rel=1e-9)
    assert fit.intercept == approx(intercept, abs=1e-7)
    assert fit.residuals() == approx(0, abs=1e-7)


@every_form
def test_row_order_does_not_matter(method, options):
    order = np.random.default_rng(1).permutation(len(X))
    first = fit_by(method, X, Y, SX, SY, **options)
    second = fit_by(method, X[order], Y[order], SX[order], SY[order], **options)
    assert (second.slope, *second.slope_ci) == approx((first.slope, *first.slope_ci), rel=1e-9)
    assert second.intercept == approx(first.intercept, abs=1e-7)


@having(Invariance.SHIFT)
def test_a_shift_of_1e9_changes_only_the_intercept(method):
    x, y = X + 1e9, Y + 1e9
    near, far = fit_by(method, x - 1e9, y - 1e9, SX, SY), fit_by(method, x, y, SX, SY)
    assert (far.slope, *far.slope_ci) == approx((near.slope, *near.slope_ci), rel=1e-7)
    assert far.line.y_at(1e9 + 60) - 1e9 == approx(near.line.y_at(60), abs=1e-6)


@every_interval
@pytest.mark.parametrize("scale", [1e150, 1e-150])
def test_a_common_scale_leaves_the_slope(method, interval, scale):
    x, y, sx, sy = X[:12], Y[:12], SX[:12], SY[:12]
    options = {"interval": interval, "resamples": 99}
    plain = fit_by(method, x, y, sx, sy, **options)
    scaled = fit_by(method, x * scale, y * scale, sx * scale, sy * scale, **options)
    assert (scaled.slope, *scaled.slope_ci) == approx((plain.slope, *plain.slope_ci), rel=1e-8)
    assert np.divide(scaled.intercept_ci, scale) == approx(plain.intercept_ci, rel=1e-6)


@having(Invariance.UNITS)
@pytest.mark.parametrize(("kx", "ky"), [(1000, 0.01), (1e-150, 1e150), (1e150, 1e-150), (1, -1)])
def test_units(method, kx, ky):
    plain, scaled = fit_by(method, X, Y, SX, SY), fit_by(method, X * kx, Y * ky, SX * kx, SY * abs(ky))
    assert scaled.slope * kx / ky == approx(plain.slope, rel=1e-9)
    assert sorted(np.multiply(scaled.slope_ci, kx / ky)) == approx(plain.slope_ci, rel=1e-9)


@having(Invariance.SWAP)
def test_swapping_the_variables_gives_the_same_line(method):
    plain, swapped = fit_by(method, X, Y, SX, SY), fit_by(method, Y, X, SY, SX)
    assert (swapped.inverse_slope, swapped.x_intercept) == approx((plain.slope, plain.intercept), rel=1e-9)


@every_interval
def test_every_valid_interval_is_sensible(method, interval):
    fit = fit_by(method, X, Y, 2.0, 2.0, interval=interval, resamples=199)
    low, high = fit.slope_ci
    # Any consistent interval is about as wide as the textbook one.
    textbook = 2 * 2.05 * np.std(Y - fit.slope * X, ddof=2) / np.sqrt(np.sum((X - X.mean()) ** 2))
    assert fit.interval == interval and low < fit.slope < high
    assert 0.6 < (high - low) / textbook < 1.7
    assert fit.intercept_ci[0] < fit.intercept < fit.intercept_ci[1]


@every_method
def test_a_higher_level_gives_a_wider_interval(method):
    narrow, wide = (fit_by(method, X, Y, level=level).slope_ci for level in (0.8, 0.99))
    assert wide[0] < narrow[0] < narrow[1] < wide[1]


@every_interval
def test_the_band_at_zero_is_the_intercepts_interval(method, interval):
    fit = fit_by(method, X, Y, interval=interval, resamples=99)
    if METHODS[method].resists_outliers and interval == "analytic":
        expected = fit_by(method, X, Y, interval="bootstrap", resamples=99).intercept_ci
    else:
        expected = fit.intercept_ci
    low, high = fit.band().limits_at(np.array([-5.0, 0.0, 70.0]))
    assert (low[1], high[1]) == approx(expected, rel=1e-12)


@every_form
@pytest.mark.parametrize("way", ["own", "vertical", "horizontal", "perpendicular"])
def test_projections_end_on_the_line(method, options, way):
    fit = fit_by(method, X, Y, SX, SY, interval="none", **options)
    found = fit.projection(way)
    assert found.y == approx(fit.intercept + fit.slope * found.x, rel=1e-12)
    assert np.abs(found.residuals) == approx(np.hypot(X - found.x, Y - found.y), abs=1e-10)
    assert fit.residuals(way) == approx(found.residuals)


def plain_refits(method, x, y, sx, sy, rows, options):
    fits = [fit_by(method, x[r], y[r], sx[r], sy[r], interval="none", **options) for r in rows]
    return Line.stack([fit.line for fit in fits])


def errors_that_resampling_keeps(method, n):
    """Deming's one SD for each variable is settled once, from all the points."""
    return np.full((2, n), 2.0) if method == "deming" else uneven_errors(n)


@every_form
@pytest.mark.parametrize(("n", "far_point"), [(9, False), (9, True), (45, False), (45, True)])
def test_leaving_one_out_equals_refitting(method, options, n, far_point):
    (x, y), (sx, sy) = noisy_line(n, 2), errors_that_resampling_keeps(method, n)
    if far_point:
        x[3], y[3] = 1e7, 1.3e7
    fit = fit_by(method, x, y, sx, sy, interval="none", **options)
    with np.errstate(all="ignore"):
        fast = Line.stack(list(fit.definition.estimator.leave_one_out(fit.problem, fit.line)))
    plain = plain_refits(method, x, y, sx, sy, [np.delete(np.arange(n), row) for row in range(9)], options)
    assert fast.slope[:9] == approx(plain.slope, rel=1e-8)
    assert fast.y_at(60)[:9] == approx(plain.y_at(60), rel=1e-7)


@every_form
def test_resampling_equals_refitting(method, options):
    sx, sy = errors_that_resampling_keeps(method, len(X))
    rows = np.random.default_rng(3).integers(0, len(X), (10, len(X)))
    fit = fit_by(method, X, Y, sx, sy, interval="none", **options)
    with np.errstate(all="ignore"):
        resample = fit.definition.estimator.resampler(fit.problem)
        fast = resample(np.array([np.bincount(each, minlength=len(X)) for each in rows]))
    plain = plain_refits(method, X, Y, sx, sy, rows, options)
    assert fast.slope == approx(plain.slope, rel=1e-9)
    assert fast.y_at(60) == approx(plain.y_at(60), rel=1e-9)


@every_form
@pytest.mark.parametrize("interval", ["analytic", "jackknife"])
def test_many_samples_at_once_equal_one_at_a_time(method, options, interval):
    options = dict(options)
    exact = Points(X, 1.1 * X, Error(SX), Error(SY), 0.3, Known.BOTH, options.pop("through_origin", False))
    settings = Settings(options).setting(INTERVAL, interval)
    definition = METHODS[method].under(settings)
    population = Population(exact, 1.1)
    if definition.needs == Known.CVS:
        cv = Error(0.03 * X, cv=0.03, proportional=True), Error(0.033 * X, cv=0.03, proportional=True)
        population = Population(Points(X, 1.1 * X, *cv, 0, Known.BOTH | Known.CVS, exact.through_origin), 1.1)
    samples = population.draw(np.random.default_rng(settings[SEED]), 5)
    fits = [fit_line(definition, samples.sample(index), settings) for index in range(5)]
    score = run_trials(population, [definition], settings, 5, unwatched)[0]
    assert score.slopes == approx([fit.slope for fit in fits], rel=1e-12)
    assert score.coverage == np.mean([fit.slope_ci[0] <= 1.1 <= fit.slope_ci[1] for fit in fits])
    if definition.estimator.broadcasts:
        problem = Problem(samples, settings, 0.95)
        with np.errstate(all="ignore"):
            found = uncertainty_of(definition, problem, definition.estimator.line(problem))
        assert np.transpose(found.slope_ci) == approx(np.array([fit.slope_ci for fit in fits]), rel=1e-10)


@every_method
def test_it_works_in_a_loop(method):
    found = bothways.loop(X, Y, method=method, over={"level": [0.8, 0.9]}, **errors_for(method))
    assert [fit.slope_ci for fit in found.fits] == [
        fit_by(method, X, Y, level=v).slope_ci for v in (0.8, 0.9)
    ]


@every_method
def test_it_works_in_a_simulation(method):
    noise = {"x_noise": 0, "y_noise": 0, "x_relative_noise": 0.01, "y_relative_noise": 0.01}
    score = bothways.simulate(method=method, n_min=20, n_max=60, replicates=20, **noise).methods[0]
    assert score.failures == 0 and score.median_absolute_error < 0.02 and score.coverage >= 0.75


@every_method
def test_what_it_needs_is_never_assumed(method):
    if METHODS[method].needs:
        with pytest.raises(bothways.BothwaysError, match="It needs"):
            bothways.fit(X, Y, method=method)
    if not METHODS[method].through_origin:
        assert "origin" in fit_by(method, X, Y, through_origin=True).error
