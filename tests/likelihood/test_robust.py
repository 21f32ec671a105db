"""Robust fits, unequal errors and the pivot."""

import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.points.column_roles import suggested_errors
from tests.likelihood import direct

X = np.array([0.3, 0.9, 1.4, 1.8, 2.2, 2.9, 3.1, 3.8, 4.4, 4.9, 5.3, 6.1, 6.6, 7.2, 7.9, 8.5, 9.0, 9.8])
Y = np.array([2, 2, 2.6, 2, 2, 3.9, 2.4, 4.1, 3.5, 5.8, 4.4, 6.9, 5.7, 7.7, 6.8, 8, 8, 8])
ERRORS = {"x_sd_column": "sx", "y_sd_column": "sy"}


@pytest.mark.parametrize(
    ("method", "slope"), [("y-on-x", 0.764536314027), ("geometric-mean", 0.813407806307)]
)
def test_without_gross_outliers_the_moments_are_those_of_smatr(method, slope):
    """From tests/peers/ask_survreg.R. smatr stops when either its centre or its covariance is still."""
    fit = bothways.fit(X, np.where(X == 4.4, 2.3, Y), method=method, robust=True, pivot=4.786065642738)
    assert (fit.intercept, fit.slope) == approx((4.717106632795, slope), rel=1e-5) and fit.outliers == []


@pytest.mark.parametrize("method", ["y-on-x", "geometric-mean", "bces", "york", "intrinsic-scatter"])
@pytest.mark.parametrize(("column", "by"), [("y", 15), ("y", 1e6), ("x", 10), ("x", 300)])
def test_outliers_are_found_and_do_not_move_the_line(method, column, by):
    data = direct.sample(6)
    rest = {name: np.delete(values, [3, 20, 21, 40, 55]) for name, values in data.items()}
    without = bothways.fit("x", "y", data=rest, method=method, robust=True, **ERRORS)
    data[column][[3, 20, 21, 40, 55]] += by
    found = bothways.fit("x", "y", data=data, method=method, robust=True, **ERRORS)
    assert found.outliers == [4, 21, 22, 41, 56]
    assert found.slope == approx(without.slope, abs=0.2 * without.slope_se)
    assert any("rows 4, 21, 22, 41 and 56" in note for note in found.notes)


@pytest.mark.parametrize("method", ["y-on-x", "intrinsic-scatter"])
def test_a_point_far_along_the_line_is_no_outlier(method):
    data = direct.sample(7)
    data["x"][0], data["y"][0] = 16, 33
    assert bothways.fit("x", "y", data=data, method=method, robust=True, **ERRORS).outliers == []


def test_outliers_among_limits():
    data = direct.sample(8, y_below=9)
    data["y"][[5, 9]], data["y flag"][[5, 9]] = 40, ""
    found = bothways.fit("x", "y", data=data, method="y-on-x", robust=True, y_limit_column="y flag")
    assert found.outliers == [6, 10] and found.slope == approx(2, abs=0.3)


def test_an_outlier_beside_an_exact_line():
    y = 2 * X + 1
    y[4] = 30
    for fit in bothways.fit(X, y, robust=True).fits:
        assert (fit.slope, fit.intercept, *fit.outlier_places) == approx((2, 1, 4))


def test_a_rank_method_says_that_it_marks_none():
    assert any(
        "resists outliers" in note for note in bothways.fit(X, Y, method="theil-sen", robust=True).notes
    )


@pytest.mark.parametrize(
    ("analyse", "options", "when_there_are_some"),
    [
        (bothways.loop, {"over": "level=0.9,0.95"}, "discounted outliers for 2 of 2 lines"),
        (bothways.simulate, {"replicates": 10, "scatter_in": "y"}, "have outliers like yours"),
    ],
)
def test_a_loop_and_a_simulation_say_when_robust_changes_nothing(analyse, options, when_there_are_some):
    def said(y, method, robust=True):
        return " ".join(analyse(X, y, method=method, robust=robust, **options).notes)

    assert "no outliers" in said(Y, "y-on-x") and "outliers" not in said(Y, "y-on-x", robust=False)
    assert "resists outliers" in said(Y, "theil-sen") and "no outliers" not in said(Y, "theil-sen")
    spoilt = said(np.where(X == 4.4, 30, Y), "y-on-x")
    assert when_there_are_some in spoilt and "no outliers" not in spoilt


def test_too_few_points():
    with pytest.raises(bothways.BothwaysError, match="at least five points"):
        bothways.fit(X[:4], Y[:4], robust=True)


def test_a_simulation_has_the_outliers_of_the_data():
    data = direct.sample(9)
    data["y"][:5] += 25
    plain, robust = (
        bothways.simulate("x", "y", data=data, method="y-on-x", scatter_in="y", replicates=100, robust=each)
        for each in (False, True)
    )
    assert plain.populations["y"].outliers == approx(5 / 60)
    assert robust.methods[0].median_absolute_error < plain.methods[0].median_absolute_error / 3


@pytest.mark.parametrize("sign", [1, -1])
def test_each_point_takes_the_error_that_faces_the_line(sign):
    data = {"x": X, "y": Y, "minus": sign * np.full(18, 0.3), "plus": np.full(18, 0.9)}
    fit = bothways.fit(
        "x", "y", data=data, method="weighted-y-on-x", y_sd_column="minus", y_upper_sd_column="plus"
    )
    sds = np.where(fit.intercept + fit.slope * X > Y, 0.9, 0.3)
    assert (fit.slope, fit.intercept) == approx(np.polyfit(X, Y, 1, w=1 / sds))


def test_errors_of_a_factor_are_equal_on_a_log_axis():
    dex = np.linspace(0.05, 0.4, 18)
    data = {"x": X, "y": Y, "minus": Y - Y / 10**dex, "plus": Y * 10**dex - Y}
    options = {"y_sd_column": "minus", "y_upper_sd_column": "plus", "log_y": True}
    fit = bothways.fit("x", "y", data=data, method="weighted-y-on-x", **options)
    assert (fit.slope, fit.intercept) == approx(np.polyfit(X, np.log10(Y), 1, w=1 / dex))


@pytest.mark.parametrize("method", ["y-on-x", "geometric-mean", "bisector"])
@pytest.mark.parametrize("log_x", [False, True])
def test_a_pivot_is_a_change_of_origin(method, log_x):
    found = bothways.fit(X, Y, method=method, log_x=log_x, pivot=4)
    moved = bothways.fit(np.log10(X / 4) if log_x else X - 4, Y, method=method)
    for name in ("intercept", "intercept_se", "intercept_ci", "covariance"):
        assert getattr(found, name) == approx(getattr(moved, name))
    assert "Intercept at 4" in str(found) and ("(x/4)" if log_x else "(x − 4)") in str(found)


def test_the_elevations_of_groups_are_taken_at_the_pivot():
    found, moved = (
        bothways.fit(x, Y, group=[1, 2] * 9, method="y-on-x", pivot=pivot).comparisons[0].common_elevation
        for x, pivot in ((X, 4), (X - 4, None))
    )
    assert found.intercepts == approx(moved.intercepts) and found.intercept_cis["1"] == approx(
        moved.intercept_cis["1"]
    )


@pytest.mark.parametrize("options", [{"pivot": -1, "log_x": True}, {"pivot": 1, "through_origin": True}])
def test_a_pivot_that_means_nothing(options):
    with pytest.raises(bothways.BothwaysError, match="pivot"):
        bothways.fit(X, Y, **options)


@pytest.mark.parametrize(("lower", "upper"), [("b_err_lo", "b_err_hi"), ("e_b", "E_b"), ("b err-", "b err+")])
def test_unequal_errors_are_offered_by_their_names(lower, upper):
    data = bothways.fit("a", "b", data={"a": X, "b": Y, upper: Y / 8, lower: Y / 10}).observations
    offered = suggested_errors(data.dataset, data.x, data.y, data.settings)
    assert (offered["y_sd_column"], offered["y_upper_sd_column"]) == (lower, upper)
