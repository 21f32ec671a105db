"""Every way of stating the same errors gives the same fit."""

import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.methods.yfe import declared_yfe
from tests.methods.cases import uneven_errors
from tests.support import noisy_line

X, Y = noisy_line(25)
SX, SY = uneven_errors(25)


def summary(*points, method="york", **options):
    fit = bothways.fit(*points, method=method, **options)
    return approx((fit.slope, fit.intercept, fit.slope_se), rel=1e-9)


@pytest.mark.parametrize(
    ("form", "state"),
    [
        ("2sd", lambda sd, value: 2 * sd),
        ("percent", lambda sd, value: 100 * sd / abs(value)),
        ("2sd-percent", lambda sd, value: 200 * sd / abs(value)),
        ("variance", lambda sd, value: sd**2),
        ("weight", lambda sd, value: sd**-2),
    ],
)
def test_forms_of_an_error_column(form, state):
    stated = summary(X, -Y, x_sd=state(SX, X), y_sd=state(SY, -Y), error_form=form)
    assert stated.expected == summary(X, -Y, x_sd=SX, y_sd=SY)


def test_one_sd_is_a_column_of_them():
    assert summary(X, Y, x_sd=2, y_sd=3).expected == summary(X, Y, x_sd=0 * X + 2, y_sd=0 * Y + 3)


def test_a_cv_is_taken_of_the_values_on_the_line():
    fit = bothways.fit(X, Y, method="york", x_sd=0, y_cv=0.03)
    by_column = summary(X, Y, x_sd=0 * X, y_sd=0.03 * (fit.intercept + fit.slope * X))
    assert (fit.slope, fit.intercept, fit.slope_se) == by_column


def test_york_with_even_errors_is_deming_and_with_exact_x_is_weighted_least_squares():
    york, deming = (bothways.fit(X, Y, method=name, x_sd=1, y_sd=2) for name in ("york", "deming"))
    assert york.slope == approx(deming.slope, rel=1e-12)
    (b, a), covariance = np.polyfit(X, Y, 1, w=1 / SY, cov="unscaled")
    for method in ("york", "weighted-y-on-x"):
        found = summary(X, Y, method=method, x_sd=0, y_sd=SY, scale_errors="never")
        assert (b, a, covariance[0, 0] ** 0.5) == found


def test_errors_follow_a_log():
    logged = summary(np.log10(X), np.log10(Y), x_sd=SX / X / np.log(10), y_sd=0.05 / np.log(10))
    assert summary(X, Y, x_sd=SX, y_cv=0.05, log_x=True, log_y=True).expected == logged


def test_rows_with_no_logarithm_are_listed():
    found = bothways.fit([1, 0, 10, -2, 100], [1, 2, 3, 4, 5], method="y-on-x", log_x=True)
    assert found.slope == approx(2) and found.as_json()["left_out"][0]["rows"] == [2, 4]


@pytest.mark.parametrize("scale", [1, 1e-200])
@pytest.mark.parametrize("pooled", ["sd", "cv"])
def test_replicates_are_pooled_over_all_rows(pooled, scale):
    rng = np.random.default_rng(1)
    xs, ys = X + rng.normal(0, 2, (2, 25)), Y + rng.normal(0, 3, (3, 25))
    declared = {}
    for letter, readings in (("x", xs), ("y", ys)):
        sds = readings.std(axis=0, ddof=1) / (readings.mean(axis=0) if pooled == "cv" else 1 / scale)
        declared[f"{letter}_{pooled}"] = np.hypot.reduce(sds) / np.sqrt(25 * len(readings))
    xs, ys = xs * scale, ys * scale
    repeats = {"x_replicates": list(xs[1:]), "y_replicates": list(ys[1:]), "replicate_error": pooled}
    for method in ("york", "deming" if pooled == "sd" else "weighted-deming"):
        how = {"method": method, "scale_errors": "never"}
        by_hand = summary(xs.mean(axis=0), ys.mean(axis=0), **how, **declared)
        assert summary(xs[0], ys[0], **how, **repeats).expected == by_hand


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        ({"x_sd": [1, 1, -1]}, "is -1 in row 3: an error cannot be negative"),
        ({"x_sd": 1, "error_correlation": [0, 1.5, 0]}, "is 1.5 in row 2: a correlation"),
    ],
)
def test_an_impossible_error_is_named_by_row(errors, message):
    with pytest.raises(bothways.BothwaysError, match=message):
        bothways.fit([1, 2, 3], [1, 3, 2], method="york", y_sd=1, **errors)


def test_a_row_with_no_weight_is_left_out():
    found = bothways.fit([1, 2, 3], [1, 9, 3], method="weighted-y-on-x", y_sd=[1, 0, 1], error_form="weight")
    assert (found.n, found.slope) == (2, approx(1))


def test_declared_errors_mark_the_dial():
    ex, ey = 1 / X.std(), 4 / Y.std()
    assert declared_yfe(bothways.fit(X, Y, method="deming", x_sd=1, y_sd=4).points) == approx(ey / (ex + ey))
