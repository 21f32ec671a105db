"""The printed equation, read back as a reader would, gives the fitted line."""

import numpy as np
import pytest

import bothways
from bothways.output.pages.fit.equation import equation, needs_equation

YEARS = np.arange(2015.0, 2025)
CO2 = [399.6, 401.7, 404.6, 407.3, 410.0, 411.9, 413.9, 416.2, 419.3, 422.1]


def fitted(x, y, method="y-on-x", **options):
    return bothways.fit(x, y, method=method, **options).result.fits[0]


def read_back(text, x):
    left, right = text.replace("−", "-").split(" = ")
    for printed, python in {" log₁₀ x": " * log10(x)", " · ": " * ", "^": "**"}.items():
        right = right.replace(printed, python)
    value = eval(right.replace("* x", "*x").replace(" x", " * x"), {"x": x, "log10": np.log10})
    return 10**value if left == "log₁₀ y" else value


def test_years_far_from_zero():
    fit = fitted(YEARS, CO2)
    assert read_back(equation(fit), YEARS) == pytest.approx(
        np.polyval(np.polyfit(YEARS, CO2, 1), YEARS), abs=0.03
    )
    assert needs_equation(fit) and len(equation(fit)) < 25


@pytest.mark.parametrize("logs", [(False, False), (True, False), (False, True), (True, True)])
@pytest.mark.parametrize("method", ["y-on-x", "geometric-mean", "theil-sen"])
@pytest.mark.parametrize("interval", [None, "none"])
def test_the_line_is_given_back_within_its_standard_error(method, logs, interval):
    rng = np.random.default_rng(1)
    for _ in range(25):
        offset, noise = 10 ** rng.uniform(0, 3 if any(logs) else 9), 10 ** rng.uniform(-7, -1)
        steps = rng.uniform(size=12)
        x = (offset + steps) * 10 ** rng.uniform(-9, 9)
        y = (3 + rng.choice([-1, 1]) * steps + noise * rng.normal(size=12)) * 10 ** rng.uniform(-9, 9)
        fit = fitted(x, y, method, log_x=logs[0], log_y=logs[1], interval=interval)
        if logs[1] and abs(fit.intercept) > 100:
            continue
        printed = read_back(equation(fit), x)
        strayed = (np.log10(printed) if logs[1] else printed) - fit.line.y_at(fit.points.x)
        standard_error = np.std(fit.line.residuals(fit.points.x, fit.points.y)) / np.sqrt(12)
        rounding = 1e-12 * abs(fit.intercept)
        assert np.abs(strayed).max() < max(standard_error, rounding), equation(fit)


@pytest.mark.parametrize(
    ("x", "y", "printed"),
    [
        ([0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1], "y = 3 x"),
        ([1, 2, 3], [1234567.5, 1234570, 1234572.5], "y = 2.5 x + 1234565"),
        ([1, 2, 3], [4, 4, 4], "y = 0 x + 4"),
        ([1, 2, 3], [0, 0, 0], "y = 0 x"),
    ],
)
def test_an_exact_line_shows_no_rounding_noise(x, y, printed):
    assert equation(fitted(x, y)) == printed


def test_a_vertical_line_keeps_its_digits():
    assert equation(fitted([20251231.5] * 3, [1, 2, 3], "orthogonal")) == "x = 20251231.5"


def test_near_the_origin_no_digits_are_added():
    fit = fitted([1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1])
    assert equation(fit) == "y = 1.99 x + 0.05" and not needs_equation(fit)
