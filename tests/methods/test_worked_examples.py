"""Small cases whose answers are known by hand."""

import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.methods.yfe import equivalent_yfe
from bothways.points.moments import Moments
from tests.methods.cases import fit_by
from tests.support import WORKED_X, WORKED_Y, noisy_line


@pytest.mark.parametrize(
    ("method", "options", "slope"),
    [
        ("y-on-x", {}, 8),
        ("yfe", {"yfe": 1}, 8),
        ("yfe", {"yfe": 0.75}, 8.3651164207),
        ("bisector", {}, 9.7609852597),
        ("geometric-mean", {}, 10),
        ("yfe", {"yfe": 0.5}, 10),
        ("bisector", {"standardise": True}, 10),
        ("orthogonal", {"standardise": True}, 10),
        ("yfe", {"yfe": 0.25}, 11.9544062474),
        ("orthogonal", {}, 12.4552871893),
        ("x-on-y", {}, 12.5),
        ("yfe", {"yfe": 0}, 12.5),
        ("auto-axis", {}, 12.5),
    ],
)
def test_worked_example(method, options, slope):
    fit = bothways.fit(WORKED_X, WORKED_Y, method=method, **options)
    assert (fit.slope, fit.line.y_at(3), fit.r) == approx((slope, 30, 0.8), abs=1e-10)
    assert bothways.fit(WORKED_X, WORKED_Y, method="yfe", yfe=fit.yfe).slope == approx(slope, abs=1e-10)


def test_auto_axis_says_which_form_it_chose():
    fit = bothways.fit(WORKED_X, WORKED_Y, method="auto-axis")
    assert (fit.form, fit.inverse_slope, fit.x_intercept) == ("x = k̄y + c̄", approx(0.08), approx(0.6))


def test_a_slope_off_the_dial_has_no_yfe():
    assert bothways.fit([1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, -30], method="theil-sen").yfe is None


def test_a_correlation_that_rounds_to_one_has_no_yfe():
    assert equivalent_yfe(Moments(5, 0, 0, 1, 1, r=1.0, unexplained=1e-13), 1.01) is None


def test_perpendicular_projection():
    found = bothways.fit(WORKED_X, WORKED_Y, method="y-on-x").projection("perpendicular")
    assert (found.x[0], found.y[0]) == approx((1.7384615385, 19.9076923077), abs=1e-10)


def test_the_dial_projects_along_its_own_direction():
    x, y = np.array([WORKED_X, WORKED_Y], float)
    fit, vx, vy = bothways.fit(x, y, method="yfe", yfe=0.75), 0.25**2 * x.var(), 0.75**2 * y.var()
    k, c = fit.slope, fit.intercept
    assert fit.projection().x == approx((vy * x + vx * k * (y - c)) / (vy + vx * k * k))


def test_residuals_keep_their_sign_where_some_points_are_exact_in_y():
    x, y = noisy_line(10)
    fit = fit_by("york", x, y, 1.0, np.arange(10.0) % 2)
    assert np.array_equal(np.sign(fit.residuals()), np.sign(y - fit.intercept - fit.slope * x))


@pytest.mark.parametrize(("x_sd", "y_sd", "slope"), [(1, 2, 0.8664640249), (2, 1, 1.1541160062), (0, 1, 0.8)])
def test_which_way_round_demings_errors_go(x_sd, y_sd, slope):
    assert fit_by("deming", WORKED_X, [2, 1, 4, 3, 5], x_sd, y_sd).slope == approx(slope, abs=1e-10)


def test_theil_sens_intercept_is_the_median_residual():
    fit = bothways.fit([1, 2, 3, 10, 11], [1, 2, 6, 10, 11], method="theil-sen")
    assert (fit.slope, fit.intercept) == (1, 0)


@pytest.mark.parametrize("seed", range(5))
def test_passing_bablok_takes_ties_from_the_decimals(seed):
    x, y = np.round(np.array(noisy_line(30, seed, noise=8)) / 3)
    whole, decimal = (fit_by("passing-bablok", x / k, y / k, interval="analytic") for k in (1, 10))
    assert (decimal.slope, decimal.slope_ci) == (whole.slope, whole.slope_ci)
