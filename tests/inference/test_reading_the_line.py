"""Prediction both ways, derived quantities and tests of the slope."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import bothways
from bothways.inference.prediction import predict
from tests.methods.cases import every_method, fit_by
from tests.support import noisy_line

X, Y = noisy_line(20, noise=4)
PEER, T = stats.linregress(X, Y), stats.t.ppf(0.975, 18)
S, SXX = np.std(Y - PEER.slope * X, ddof=2), 20 * X.var()


def fieller(y, new):
    """The roots of (y − a − bx)² = t²s²(new + 1/n + (x − x̄)²/Sxx)."""
    k, d, b = (T * S) ** 2, y - Y.mean(), PEER.slope
    return X.mean() + np.sort(np.roots([b * b - k / SXX, -2 * b * d, d * d - k * (new + 1 / 20)]))


def test_y_from_x_by_the_textbook():
    at = np.array([0.0, 50, 200])
    found, leverage = predict(fit_by("y-on-x", X, Y), "y", at), 1 / 20 + (at - X.mean()) ** 2 / SXX
    for limits, new in ((found.line_ci, 0), (found.new_ci, 1)):
        half = T * S * np.sqrt(new + leverage)
        assert np.array(limits) == approx(PEER.intercept + PEER.slope * at + np.outer([-1, 1], half))
    assert found.extrapolated.tolist() == [True, False, True]


def test_x_from_y_by_fiellers_theorem():
    found = predict(fit_by("y-on-x", X, Y), "x", np.array([100.0]))
    assert np.ravel(found.line_ci) == approx(fieller(100, 0))
    assert np.ravel(found.new_ci) == approx(fieller(100, 1))


def test_calibration_on_a_doubtful_slope_is_unbounded_and_marked():
    found = predict(fit_by("y-on-x", [1, 2, 3, 4, 5], [1, 5, 2, 8, 3]), "x", np.array([100.0]))
    assert found.estimate == approx([140.43], abs=0.005) and found.extrapolated.all()
    assert np.ravel(found.new_ci).tolist() == [-np.inf, np.inf]


@pytest.mark.parametrize(("method", "interval"), [("deming", "jackknife"), ("theil-sen", "bootstrap")])
def test_the_limits_of_x_are_where_the_band_meets_y(method, interval):
    fit = fit_by(method, X, Y, interval=interval)
    low, high = predict(fit, "x", np.array([70.0])).line_ci
    assert (fit.band().limits_at(low)[1], fit.band().limits_at(high)[0]) == approx((70, 70), abs=0.01)


def test_predictions_on_log_axes_come_in_the_columns_units():
    fit = fit_by("y-on-x", [1, 10, 100], [3, 300, 30000], log_x=True, log_y=True)
    assert predict(fit, "y", np.array([2.0, -1])).estimate == approx([12, np.nan], nan_ok=True)
    assert predict(fit, "x", np.array([75.0])).estimate == approx([5])


def test_a_method_with_no_scatter_of_its_own_takes_the_users():
    assert predict(fit_by("bisector", X, Y), "y", X[:1]).new_ci is None
    for method in ("bisector", "deming"):
        found = predict(fit_by(method, X, Y, reading_sd=3), "y", X[:1])
        assert np.ptp(found.new_ci) == approx(np.hypot(np.ptp(found.line_ci), 2 * T * 3))


@pytest.mark.parametrize("repeats", [1, 2])
@pytest.mark.parametrize("method", ["deming", "weighted-deming"])
def test_an_x_read_from_one_new_y_is_within_its_interval_95_times_in_100(method, repeats):
    rng, relative = np.random.default_rng(3), method == "weighted-deming"

    def measured(true, sd):
        return true + sd * rng.normal(size=len(true)) * (true / 50 if relative else 1)

    true, new = rng.uniform(10, 100, 4000), rng.uniform(10, 100, 20_000)
    data = {name: measured(true, 1.5 if name[0] == "x" else 2) for name in ("x", "x2", "y", "y2")}
    # Only the ratio of the declared errors is right.
    declared = {"x_cv": 0.3, "y_cv": 0.4} if relative else {"x_sd": 15, "y_sd": 20}
    if repeats == 2:
        declared = {"x_replicates": "x2", "y_replicates": "y2", "replicate_error": "cv" if relative else "sd"}
    (fit,) = bothways.fit("x", "y", data=data, method=method, **declared).result.fits
    low, high = predict(fit, "x", measured(new, 2)).new_ci
    assert np.mean((low <= new) & (new <= high)) == approx(0.95, abs=0.01)


def test_a_slope_without_bounds_leaves_none_on_the_intercept_or_a_prediction():
    fit = fit_by("x-on-y", [1, 2, 3, 4, 5], [1, 5, 2, 8, 3])
    assert fit.slope_ci == fit.intercept_ci == (-np.inf, np.inf)
    assert np.ravel(predict(fit, "y", np.array([4.0])).line_ci).tolist() == [-np.inf, np.inf]


def test_the_age_can_be_used_in_a_formula():
    (found,) = fit_by("y-on-x", X, Y, derived="Age, Ma = age / 1e6", decay_constant=1e-11).derived
    assert (found.name, found.value) == ("Age, Ma", approx(np.log1p(PEER.slope) / 1e-5))


def test_a_column_is_predicted_row_by_row():
    data = {"x": [1, 2, 3, np.nan], "y": [3, 5, 7, 1], "new": [10, np.nan, 0, 1]}
    fit = bothways.fit("x", "y", data=data, method="y-on-x", predict_y_column="new").as_json()["fits"][0]
    assert fit["predictions"][0]["estimate"] == approx([21, None, 1, 3])


def test_derived_quantities():
    wanted = ["x-intercept", "age", "at 50 = intercept + 50 * slope"]
    crossing, age, height = fit_by("y-on-x", X, Y, derived=wanted, decay_constant=1e-5).derived
    assert (crossing.value, *crossing.ci) == approx((-PEER.intercept / PEER.slope, *fieller(0, 0)))
    slopes = PEER.slope + np.array([0, -T, T]) * PEER.stderr
    assert (age.value, *age.ci) == approx(np.log1p(slopes) / 1e-5)
    assert np.ptp(height.ci) == approx(2 * T * S * np.sqrt(1 / 20 + (50 - X.mean()) ** 2 / SXX))


def test_a_pole_within_the_interval_is_always_found():
    for pole in np.linspace(-0.99, 0.99, 60) * T * PEER.stderr + PEER.slope:
        formulas = [f"{top} / (slope - {pole})" for top in ("1", "intercept")]
        assert {each.ci for each in fit_by("y-on-x", X, Y, derived=formulas).derived} == {(-np.inf, np.inf)}
    beyond = PEER.slope + 1.001 * T * PEER.stderr
    assert np.isfinite(fit_by("y-on-x", X, Y, derived=f"1 / (slope - {beyond})").derived[0].ci).all()


def test_a_bootstrap_carries_over_to_a_derived_quantity():
    fit = fit_by("deming", X, Y, interval="bca", derived="2 * intercept")
    assert fit.derived[0].ci == approx(np.multiply(fit.intercept_ci, 2))


@pytest.mark.parametrize(
    ("formula", "message"), [("age", "decay constant"), ("slop * 2", "not “slop”"), ("3", "derives nothing")]
)
def test_a_bad_formula_is_explained(formula, message):
    with pytest.raises(bothways.BothwaysError, match=message):
        bothways.fit(X, Y, derived=formula)


def test_there_is_no_age_on_log_axes():
    with pytest.raises(bothways.BothwaysError, match="linear axes"):
        bothways.fit([1, 2, 3], [2, 4, 7], derived="age", decay_constant=1e-5, log_y=True)


def test_the_slope_test_of_y_on_x_is_the_t_test():
    assert fit_by("y-on-x", X, Y, test_slope=1).slope_test.p_value == approx(
        stats.linregress(X, Y - X).pvalue
    )


@every_method
def test_p_is_five_percent_at_the_slopes_limits(method):
    for limit in fit_by(method, X, Y).slope_ci:
        assert fit_by(method, X, Y, test_slope=limit).slope_test.p_value == approx(0.05, abs=1e-9)


@pytest.mark.parametrize("interval", ["bootstrap", "bca"])
@pytest.mark.parametrize("method", ["y-on-x", "passing-bablok"])
def test_the_bootstraps_p_passes_five_percent_at_its_limits(method, interval):
    options = {"interval": interval, "resamples": 4999}
    for limit, outward in zip(fit_by(method, X, Y, **options).slope_ci, (-1e-9, 1e-9), strict=True):
        inside, outside = (
            fit_by(method, X, Y, test_slope=limit + step, **options).slope_test.p_value
            for step in (-outward, outward)
        )
        assert inside > 0.048 and outside < 0.052  # To within a few resamples.


@pytest.mark.parametrize("method", ["orthogonal", "geometric-mean"])
def test_the_minor_axis_is_rejected(method):
    slope = fit_by(method, X, Y).slope
    wrong = -1 / slope if method == "orthogonal" else -slope
    assert fit_by(method, X, Y, test_slope=wrong).slope_test.p_value < 1e-6
