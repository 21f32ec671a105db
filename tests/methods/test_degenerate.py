"""Data that define no line, or barely one.

The answer is a line or a reason, never a warning or a traceback.
"""

import json
import math

import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.errors import BothwaysError
from bothways.methods.registry import METHODS
from tests.methods.cases import analyse, every_method, fit_by

PARABOLA = np.arange(-5.0, 6)
STEPS = np.arange(1.0, 10)
WOBBLE = STEPS + np.sin(5 * STEPS)
DEGENERATE = {
    "no usable row": ([np.nan, 1], [1, np.inf]),
    "one point": ([1], [2]),
    "two points": ([1, 3], [2, 8]),
    "one point repeated": ([0.1] * 50, [0.1] * 50),
    "all at the origin": ([0, 0, 0], [0, 0, 0]),
    "two points repeated": ([1, 3] * 25, [2, 8] * 25),
    "vertical": ([2] * 9, STEPS),
    "horizontal": (STEPS, [3] * 9),
    "uncorrelated": (PARABOLA, PARABOLA**2),
    "square": ([1, 1, 2, 2], [1, 2, 1, 2]),
    "exact": (STEPS, 10 - STEPS),
    "one point apart": ([1] * 8 + [5], WOBBLE),
    "three points": ([1, 2, 4], [1, 3, 2]),
    "huge": (STEPS * 1e300, WOBBLE * 1e300),
    "tiny": (STEPS * 1e-310, WOBBLE * 1e-310),
    "too steep for a float": (STEPS * 1e-200, WOBBLE * 1e200),
    "too wide for a float": ([-1.7e308, 1, 2, 1.7e308], [-1e308, 3, 1, 1.7e308]),
}
every_case = pytest.mark.parametrize(("x", "y"), DEGENERATE.values(), ids=DEGENERATE)
ERRORS = {"x_sd": 0.1, "y_sd": 0.2, "x_cv": 0.03, "y_cv": 0.04}
QUESTIONS = {"test_slope": 1, "derived": ["x-intercept", "1 / slope"], "predict_y": 2, "predict_x": 2}


def check(result):
    json.dumps(result.as_json(), allow_nan=False)
    for fit in getattr(result, "fits", []):
        assert fit.error or not math.isnan(fit.slope), fit
        if not fit.error:
            assert math.isinf(fit.slope) or math.isfinite(fit.line.y), fit
            assert fit.slope_ci or fit.why_no_interval or fit.problem.level is None, fit
            fit.projection()


@every_case
@pytest.mark.parametrize(
    "options",
    [
        ERRORS,
        ERRORS | {"interval": "jackknife", "variant": "orthogonal", "yfe": 0},
        ERRORS | {"through_origin": True, "interval": "analytic", "variant": "bisector"},
        {"x_sd": 0, "y_sd": 0, "x_cv": 0, "y_cv": 0},
        {"x_sd": 0, "y_sd": 1, "x_cv": 0, "y_cv": 1, "interval": "analytic", "yfe": 1},
        {"x_sd": 1, "y_sd": 0, "x_cv": 1, "y_cv": 0, "variant": "x-on-y", "log_x": True},
        {"x_sd": 1e-200, "y_sd": 1e200},
    ],
    ids=["usual", "jackknife", "origin", "no errors", "x exact", "y exact", "absurd errors"],
)
def test_every_method_gives_a_line_or_a_reason(x, y, options):
    check(analyse("fit", x, y, method=list(METHODS), resamples=99, **QUESTIONS, **options))


@every_case
@pytest.mark.parametrize("interval", ["bca", "block-bootstrap"])
def test_resampling_gives_an_interval_or_a_reason(x, y, interval):
    methods = [name for name in METHODS if name not in ("york", "intrinsic-scatter") or interval == "bca"]
    check(analyse("fit", x, y, method=methods, interval=interval, resamples=99, **QUESTIONS, **ERRORS))


@every_case
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("agree", {"levels": [0, 2], "allowable_bias": 1, "resamples": 99}),
        ("agree", {"levels": [2], "differences": "percent", "method": "deming", **ERRORS}),
        ("agree", {"levels": [-1, 2], "log_x": True, "log_y": True, "method": "geometric-mean"}),
        ("loop", {}),
        ("optimise", {"method": "orthogonal", "max_steps": 30}),
        ("optimise", {"method": "x-on-y", "algorithm": "simplex", "max_steps": 30}),
        ("optimise", {"method": "york", "intercept_min": 1, "max_steps": 10, **ERRORS}),
        ("simulate", {"replicates": 10}),
        ("simulate", {"replicates": 10, "purpose": "predict", "sample_size": 3, **ERRORS}),
    ],
)
def test_every_analysis_gives_a_result_or_a_reason(x, y, kind, options):
    try:
        result = analyse(kind, x, y, **options)
    except BothwaysError:
        return
    check(result)
    if kind == "simulate":
        result.bias_by_share()


@every_case
def test_a_degenerate_group_does_not_stop_the_others(x, y):
    names = ["odd"] * len(x) + ["a"] * 9 + ["b"] * 9
    methods = [name for name, method in METHODS.items() if method.axes]
    result = analyse("fit", [*x, *STEPS, *WOBBLE], [*y, *WOBBLE, *STEPS], group=names, method=methods)
    check(result)
    assert all(fit.slope_ci for fit in result.fits if fit.group != "odd")


def test_too_few_rows_are_accounted_for():
    with pytest.raises(BothwaysError, match=r"1 of 3 rows used.*x is blank \(row 2\).*y is blank \(row 3\)"):
        bothways.fit([1, np.nan, 3], [1, 2, np.nan])


@every_method
def test_two_points_give_their_line_and_no_interval(method):
    fit = fit_by(method, [1, 3], [2, 8], 1e-6, 1e-6)
    assert (fit.slope, fit.intercept) == approx((3, -1), rel=1e-9)
    assert fit.slope_ci is None and "none is left" in fit.why_no_interval


@every_method
def test_one_point_repeated_gives_no_line(method):
    assert fit_by(method, [0.1] * 1000, [0.1] * 1000).error == "All the points coincide."


@pytest.mark.parametrize("method", ["x-on-y", "orthogonal", "auto-axis", "deming", "york", "passing-bablok"])
def test_a_vertical_line_is_a_result(method):
    fit = fit_by(method, [2, 2, 2], [1, 2, 3])
    assert (fit.slope, fit.intercept, fit.x_intercept, fit.inverse_slope) == (math.inf, None, 2, 0)


def test_y_on_x_says_that_x_does_not_vary():
    assert fit_by("y-on-x", [2, 2, 2], [1, 2, 3]).error == "X does not vary."


@pytest.mark.parametrize("method", ["y-on-x", "orthogonal", "auto-axis", "theil-sen", "deming", "york"])
def test_a_horizontal_line_has_no_correlation(method):
    fit = fit_by(method, [0, 1, 0], [0, 0, 0])
    assert (fit.slope, fit.intercept, fit.r) == (0, 0, None)


def test_uncorrelated_points():
    found = bothways.fit(PARABOLA, PARABOLA**2)
    assert (found["y-on-x"].slope, found["y-on-x"].intercept) == (0, 10)
    assert (found["x-on-y"].slope, found["x-on-y"].x_intercept) == (math.inf, 0)
    assert "no sign" in found["geometric-mean"].error


@every_method
def test_a_falling_exact_line(method):
    # BCES takes the errors out of Sxx = 2: b = −2/(2 − 3·0.1²).
    expected = -2 / 1.97 if method == "bces" else -1
    assert fit_by(method, [1, 2, 3], [3, 2, 1], 0.1, 0.2).slope == approx(expected, rel=1e-9)


def test_resamples_with_no_line_are_counted():
    found = bothways.fit([1, 2, 3, 4], [1, 3, 2, 5], method="y-on-x", interval="bootstrap", resamples=6400)
    failed = found.as_json()["fits"][0]["failed_resamples"]
    # One resample in 64 draws a single point four times.
    assert 70 < failed < 130 and any(f"{failed} resamples defined no line" in note for note in found.notes)


@every_case
@pytest.mark.parametrize(
    "options",
    [
        {"subject": 3},
        {"subject": 1},
        {"interval": "time-series"},
        {"interval": "sandwich"},
        {"weights": "1/y2"},
    ],
    ids=str,
)
def test_the_other_intervals_give_limits_or_a_reason(x, y, options):
    if "subject" in options:
        options = {"subject": np.arange(len(x)) % options["subject"]}
    check(analyse("fit", x, y, method=list(METHODS), x_cv=0.03, y_cv=0.04, **QUESTIONS, **options))
