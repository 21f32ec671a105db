"""Defaults on uneven, repeated and serial data: against textbook formulas in matrices, and by simulation."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, signal, stats

import bothways
from bothways.data.dataset import Column, Dataset
from bothways.fitting.findings import ErrorForm, Inputs
from bothways.fitting.problem import Problem
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import uncertainty_of
from bothways.inference.prediction import predict
from bothways.methods.registry import METHODS
from bothways.options import Settings
from bothways.points.measured import Error, Known
from bothways.points.points import Points
from tests.methods.cases import analyse, every_method, fit_by

RNG = np.random.default_rng(0)
X = 10 ** RNG.uniform(0, 2, 36)
NOISE = RNG.normal(size=(2, 36))
Y = 2 * X * (1 + 0.1 * NOISE[0])
SUBJECTS = RNG.permutation(np.repeat(np.arange(8), [2, 3, 4, 4, 5, 5, 6, 7]))


def covers(method, draw, runs=400):
    """The share of default intervals that hold a slope of 2. Its standard error is about 0.011."""
    rng = np.random.default_rng(1)
    limits = np.array([fit_line(METHODS[method], draw(rng), Settings()).slope_ci for _ in range(runs)])
    return np.mean((limits[:, 0] < 2) & (limits[:, 1] > 2))


def with_cvs(rng, truth, x_cv, y_cv):
    x, y = rng.normal(truth, x_cv * truth), rng.normal(2 * truth, y_cv * 2 * truth)
    errors = (Error(cv * abs(values), None, cv, proportional=True) for cv, values in ((x_cv, x), (y_cv, y)))
    return Points(x, y, *errors, known=Known.BOTH | Known.CVS)


def autoregressive(rng, n, rho):
    return signal.lfilter([1], [1, -rho], rng.normal(size=n + 50))[50:]


@pytest.mark.parametrize(
    ("method", "x_cv", "y_cv"),
    [
        ("y-on-x", 0, 0.1),
        ("geometric-mean", 0.1, 0.1),
        ("weighted-y-on-x", 0, 0.1),
        ("york", 0.03, 0.15),
        ("weighted-deming", 0.08, 0.08),
    ],
)
def test_a_constant_cv_over_two_decades(method, x_cv, y_cv):
    assert 0.92 <= covers(method, lambda rng: with_cvs(rng, 10 ** rng.uniform(0, 2, 60), x_cv, y_cv)) <= 0.98


def test_york_with_errors_as_large_as_the_spread():
    def draw(rng):
        truth, (sx, sy) = rng.normal(size=50), rng.uniform(0.5, 1.4, (2, 50))
        x, y = rng.normal(truth, sx), 2 * rng.normal(truth, sy)
        return Points(x, y, Error(sx), Error(2 * sy), known=Known.BOTH)

    assert 0.92 <= covers("york", draw) <= 0.98


@pytest.mark.parametrize("x_is_time", [True, False])
def test_a_time_series(x_is_time):
    def draw(rng):
        times = np.arange(100.0)
        x = times if x_is_time else autoregressive(rng, 100, 0.6)
        return Points(x, 2 * x + autoregressive(rng, 100, 0.6), times=times).take(rng.permutation(100))

    assert 0.92 <= covers("y-on-x", draw) <= 0.98


def test_few_subjects_over_two_decades_with_a_constant_cv():
    def draw(rng):
        subjects = np.repeat(np.arange(20), 3)
        x = 10 ** rng.uniform(0, 2, 20)[subjects]
        return Points(x, 2 * x * rng.normal(rng.normal(1, 0.05, 20)[subjects], 0.02), subjects=subjects)

    assert 0.92 <= covers("y-on-x", draw, 1000) <= 0.98


def test_a_time_column_matters_only_if_the_residuals_follow_it():
    def fit(y):
        times = Column("when", 3600.0 * np.arange(36), is_time=True)
        data = Dataset("log", (times, Column("x", X), Column("y", y)))
        return bothways.fit("x", "y", data=data, method="y-on-x").result.fits[0]

    assert fit(X + NOISE[0]).interval == "analytic"
    assert "before it in time" in fit(X + NOISE[0].cumsum()).interval_reason


@pytest.mark.parametrize("at", [None, 0.0, 30.0])
def test_the_sandwich_is_hc3_with_bell_and_mccaffreys_degrees_of_freedom(at):
    design = np.column_stack([np.ones(36), X])
    solve = np.linalg.pinv(design)
    rest = np.eye(36) - design @ solve
    weights, slack = np.array([0, 1] if at is None else [1, at]) @ solve, np.diag(rest)
    moves = weights * (rest @ Y) / slack
    spread = np.linalg.eigvalsh(rest @ np.diag(weights**2 / slack) @ rest)
    half = stats.t.ppf(0.975, spread.sum() ** 2 / (spread @ spread)) * np.linalg.norm(moves - moves.mean())
    fit = fit_by("y-on-x", X, Y)
    limits = fit.slope_ci if at is None else fit.band().limits_at(at)
    assert limits == approx((weights @ Y - half, weights @ Y + half), rel=1e-9)
    assert fit.interval_reason.endswith("because the scatter grows with X.")


def test_even_scatter_keeps_the_textbook_interval():
    rng = np.random.default_rng(2)
    samples = [Points(x, x + rng.normal(size=30)) for x in rng.uniform(0, 10, (200, 30))]
    assert (
        np.mean([fit_line(METHODS["y-on-x"], p, Settings()).interval == "analytic" for p in samples]) > 0.93
    )


@pytest.mark.parametrize(
    ("method", "options"),
    [("y-on-x", {}), ("ranged-major-axis", {}), ("york", {}), ("deming", {"subject": SUBJECTS})],
)
def test_the_slope_test_and_predictions_follow_the_interval(method, options):
    fit = fit_by(method, X, Y, **options)
    for end in fit.slope_ci:
        assert fit_by(method, X, Y, test_slope=end, **options).slope_test.p_value == approx(0.05)
    for y in (5.0, 150.0):
        low, high = fit.band().x_limits_at(y)
        assert (fit.band().limits_at(low)[1], fit.band().limits_at(high)[0]) == approx((y, y), rel=1e-3)


def test_yorks_limits_are_where_the_score_reaches_z():
    sx, sy = 12 + X / 10, 30 - X / 10
    x, y = X + sx * NOISE[0], 2 * X + sy * NOISE[1]

    def score(b):
        w = 1 / (sy**2 + b * b * sx**2)
        e = y - b * x - np.average(y - b * x, weights=w)
        adjusted = x + w * e * b * sx**2
        adjusted -= np.average(adjusted, weights=w)
        return w @ (e * adjusted) / np.sqrt(w @ adjusted**2)

    fit = fit_by("york", x, y, sx, sy)
    assert not fit.errors_scaled and [score(end) for end in fit.slope_ci] == approx([1.959964, -1.959964])


def test_weighted_deming_is_free_of_units_and_symmetric():
    def fit(x, y, x_cv=0.05, y_cv=0.1):
        return bothways.fit(x, y, method="weighted-deming", x_cv=x_cv, y_cv=y_cv)

    plain = fit(X, Y + 5)
    assert np.divide(fit(X, 18 * (Y + 5)).slope_ci, 18) == approx(plain.slope_ci, rel=1e-7)
    assert 1 / fit(Y + 5, X, 0.1, 0.05).slope == approx(plain.slope, rel=1e-9)


def test_a_cv_in_y_gives_the_gamma_regression():
    def equations(line):
        fitted = line[0] + line[1] * X
        return [np.sum((Y - fitted) / fitted**2), np.sum(X * (Y - fitted) / fitted**2)]

    fit = bothways.fit(X, Y, method="weighted-y-on-x", y_cv=0.1)
    assert (fit.intercept, fit.slope) == approx(optimize.fsolve(equations, [0, 2]), rel=1e-6)


@pytest.mark.parametrize("method", [m.id for m in METHODS.values() if "jackknife" in m.intervals])
def test_subjects_are_left_out_one_at_a_time(method):
    x = np.linspace(10, 100, 36)
    y = 2 * x + 5 * NOISE[1]
    fit = fit_by(method, x, y, subject=SUBJECTS)
    slopes = [fit_by(method, x[k != SUBJECTS], y[k != SUBJECTS], interval="none").slope for k in range(8)]
    half = stats.t.ppf(0.975, 7) * np.sqrt(7 * np.var(slopes))
    assert fit.slope_ci == approx((fit.slope - half, fit.slope + half), rel=1e-7)
    assert "8 subjects" in fit.interval_reason


@every_method
@pytest.mark.parametrize("interval", ["default", "bootstrap", "bca"])
def test_copies_of_a_subjects_row_add_no_precision(method, interval):
    x, y, how = X[:20], 2 * X[:20] + 10 + NOISE[0, :20], {"interval": interval, "resamples": 99}
    rows = np.repeat(np.arange(20), 4)
    once, copied = (
        fit_by(method, x, y, 0.3, 0.7, **how),
        fit_by(method, x[rows], y[rows], 0.3, 0.7, subject=rows, **how),
    )
    assert np.ptp(copied.slope_ci) > 0.65 * np.ptp(once.slope_ci)


@every_method
def test_every_method_can_treat_its_rows_as_a_time_series(method):
    fit = fit_by(method, X, Y, interval="time-series")
    assert fit.interval == "time-series" and fit.slope_ci[0] < fit.slope < fit.slope_ci[1]


def test_a_simulation_takes_the_time_series_interval():
    assert bothways.simulate(method="y-on-x", interval="time-series", replicates=50).methods[0].coverage > 0.8


def test_an_identifier_that_repeats_is_offered_as_the_subject():
    def offers(ids, **options):
        notes = bothways.fit("x", "y", data={"Patient ID": ids, "x": X, "y": Y}, **options).result.notes
        return [note.action.changes for note in notes if "repeats" in note.text]

    assert offers(SUBJECTS) == [{"subject": "Patient ID"}]
    assert offers(SUBJECTS, subject="Patient ID") == offers(np.arange(36)) == []


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        ({"weights": "1/x"}, 1 / X),
        ({"weights": "1/x²"}, X**-2),
        ({"weights": "1/y2"}, Y**-2),
        ({"weights": 1e6 / X**2}, X**-2),
        ({"method": "weighted-y-on-x", "y_sd_column": 1e-6 / X**2, "error_form": "weight"}, X**-2),
    ],
)
def test_weights_are_relative(options, weights):
    line, covariance = np.polyfit(X, Y, 1, w=np.sqrt(weights), cov=True)
    half = stats.t.ppf(0.975, 34) * np.sqrt(covariance[0, 0])
    fit = bothways.fit(X, Y, **options)
    assert fit.slope_ci == approx((line[0] - half, line[0] + half))
    total = weights @ (Y - np.average(Y, weights=weights)) ** 2
    assert fit.r_squared == approx(1 - weights @ (Y - np.polyval(line, X)) ** 2 / total)


def test_the_optimiser_minimises_the_weighted_squares():
    assert "Converged" in repr(bothways.optimise(X, Y, method="y-on-x", weights="1/x2"))


def test_rows_that_cannot_be_weighed():
    found = bothways.fit([0, 1, 2, 4], [0.1, 1, 2.1, 3.9], weights="1/x").as_json()
    assert found["left_out"] == [{"reason": "x is 0, which 1/x cannot weigh", "rows": [1]}]
    with pytest.raises(bothways.BothwaysError, match="cannot be negative"):
        bothways.fit([1, 2, 3], [1, 2, 4], weights=[1, -1, 1])


def test_published_calibrations(shared):
    ratios = bothways.fit(data=shared / "faults" / "relative-weights.csv", weights="1/x2")
    assert ratios.slope_ci == approx((0.00958, 0.01043), abs=5e-6)
    (toluene,) = bothways.fit(data=shared / "real" / "toluene.csv", weights="1/x2").result.fits
    assert toluene.slope_ci == approx((1.230011, 1.753292), abs=5e-7)
    assert np.ravel(predict(toluene, "x", np.array([200.0])).new_ci) == approx((70.899, 529.93), rel=2e-5)


@pytest.mark.parametrize(
    ("method", "x_sd", "readings", "scatter"),
    [
        ("y-on-x", 0, 3, 0),
        ("deming", 0.5, 1, 0),
        ("deming", 0.5, 2, 0),
        ("york", 0.5, 2, 0),
        ("intrinsic-scatter", 0.3, 1, 1),
    ],
)
def test_a_new_reading_falls_in_its_interval(method, x_sd, readings, scatter):
    rng, inside = np.random.default_rng(3), []
    for _ in range(120):
        truth = rng.normal(10, 3, 215)
        height = rng.normal(2 * truth, scatter)
        xs, ys = rng.normal(truth, x_sd, (readings, 215)), rng.normal(height, 1, (readings, 215))
        errors = {"x_replicates": list(xs[1:, :15]), "y_replicates": list(ys[1:, :15])}
        errors = errors if readings > 1 else {"x_sd": x_sd, "y_sd": 1}
        (fit,) = bothways.fit(xs[0, :15], ys[0, :15], method=method, **errors).result.fits
        low, high = predict(fit, "y", xs[0, 15:]).new_ci
        inside.append((low < ys[0, 15:]) & (ys[0, 15:] < high))
    assert 0.93 <= np.mean(inside) <= 0.97


def test_an_mswd_from_replicates_is_an_f_ratio():
    repeats = 2 * X + NOISE
    fit = bothways.fit(X, repeats[0], method="weighted-y-on-x", y_replicates=[repeats[1]])
    assert fit.p_value == approx(stats.f.sf(fit.mswd, 34, 36))


@every_method
def test_r_squared_and_the_residual_sd(method):
    fit = fit_by(method, X, Y)
    assert fit.r_squared == approx(np.corrcoef(X, Y)[0, 1] ** 2)
    assert fit.residual_sd == approx(np.sqrt(np.sum((Y - fit.intercept - fit.slope * X) ** 2) / 34))


@every_method
def test_rounding_noise_is_not_an_intercept(method):
    fit = fit_by(method, [0.1, 0.2, 0.3, 0.4, 0.7, 0.9], [0.3, 0.6, 0.9, 1.2, 2.1, 2.7], 1e-9, 1e-9)
    assert fit.intercept == fit.x_intercept == fit.residual_sd == 0
    assert fit.intercept_ci[0] <= 0 <= fit.intercept_ci[1]


def test_a_fit_says_which_errors_it_used():
    fits = analyse("fit", X, Y, method="y-on-x,weighted-y-on-x,york", x_sd=1, y_cv=0.1).fits
    by_cv = Inputs(y_error=ErrorForm.ONE_CV, cv_of_fitted=True)
    assert [fit.inputs_used for fit in fits] == [Inputs(), by_cv, replace(by_cv, x_error=ErrorForm.ONE_SD)]


def test_an_interval_that_a_method_cannot_compute_is_not_claimed():
    method = replace(METHODS["y-on-x"], analytic=None)
    assert "analytic" not in method.intervals


@pytest.mark.parametrize("method", ["y-on-x", "geometric-mean", "bisector"])
def test_each_of_many_samples_gets_its_own_default(method):
    rng = np.random.default_rng(4)
    x = 10 ** rng.uniform(0, 2, (20, 30))
    samples = Points(x, rng.normal(x, np.where(np.arange(30) % 2, 0.1 * x, 1)))
    problem = Problem(samples, Settings())
    limits = uncertainty_of(METHODS[method], problem, METHODS[method].estimator.line(problem)).slope_ci
    fits = [fit_line(METHODS[method], samples.sample(index), Settings()) for index in range(30)]
    assert len({fit.interval for fit in fits}) == 2
    assert np.transpose(limits) == approx(np.array([fit.slope_ci for fit in fits]), rel=1e-9)


def test_among_very_many_points_the_shortcuts_agree_with_the_large_sample_formulas():
    rng = np.random.default_rng(5)
    truth = rng.uniform(1, 9, 200_000)
    x, y = rng.normal(truth, 2), rng.normal(truth, 2)
    # Fuller (1987), theorem 1.3.1, for a slope of 1 and equal errors.
    half = 1.96 * np.sqrt((8 * truth.var() + 16) / len(x)) / truth.var()
    assert np.ptp(fit_by("york", x, y, 2, 2).slope_ci) / 2 == approx(half, rel=0.03)
    fit, u = fit_by("y-on-x", truth, rng.normal(truth, 0.1 * truth)), truth - truth.mean()
    assert np.ptp(fit.slope_ci) / 2 == approx(1.96 * np.linalg.norm(0.1 * truth * u) / (u @ u), rel=0.02)


@pytest.mark.parametrize("n", [50, 30_000])
def test_york_with_two_cvs_is_weighted_deming(n):
    rng = np.random.default_rng(6)
    points = with_cvs(rng, rng.uniform(1, 50, n), 0.05, 0.1)
    york, deming = (fit_line(METHODS[name], points, Settings()) for name in ("york", "weighted-deming"))
    assert (york.slope, york.intercept) == approx((deming.slope, deming.intercept), abs=1e-8)
