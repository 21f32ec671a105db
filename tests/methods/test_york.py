"""York's line is the global minimum of χ², checked against a plain, dense search."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

import bothways
from bothways.errors import BothwaysError

PEARSON = {
    "x": [0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4],
    "y": [5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5],
    "x_sd": np.array([1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1]) ** -0.5,
    "y_sd": np.array([1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500]) ** -0.5,
}
KINDS = (
    "uneven",
    "wildly uneven",
    "exact in one variable",
    "correlated",
    "fully correlated",
    "one exact point",
)


def chi_square(angles, x, y, sx, sy, rho):
    cos, sin = np.cos(angles)[..., None], np.sin(angles)[..., None]
    variances = (sy * cos - rho * sx * sin) ** 2 + (1 - rho**2) * (sx * sin) ** 2
    weights, distances = 1 / np.maximum(variances, 1e-18), y * cos - x * sin
    distances = distances - np.average(distances, -1, weights)[..., None]
    return np.sum(weights * distances**2, axis=-1)


def least_chi_square(*points):
    # Each point's variance is least along its ellipse, and χ² changes fastest near there.
    _, _, sx, sy, rho = points
    axes = np.arctan2(2 * rho * sx * sy, sx**2 - sy**2) / 2
    near = (axes[:, None] + np.outer([-1, 1], np.geomspace(1e-6, 0.01, 20)).ravel()).ravel()
    angles = np.unique(np.concatenate([np.linspace(-1.6, 1.6, 4001), near]).round(9))
    values = chi_square(angles, *points)
    dips = np.flatnonzero((values[1:-1] <= values[:-2]) & (values[1:-1] <= values[2:]))
    return min(
        minimize_scalar(
            lambda step, at=angles[i + 1]: chi_square(at + step, *points),
            bounds=(angles[i] - angles[i + 1], angles[i + 2] - angles[i + 1]),
            options={"xatol": 1e-12},
        ).fun
        for i in dips[np.argsort(values[dips + 1])[:3]]
    )


def nasty(kind, seed):
    rng = np.random.default_rng(seed)
    n = int(rng.choice([3, 4, 5, 8, 20, 150], p=[0.2, 0.2, 0.2, 0.2, 0.15, 0.05]))
    x = rng.normal(size=n)
    y = rng.normal() * x + rng.choice([0.01, 0.3, 3]) * rng.normal(size=n)
    sx, sy = 10 ** rng.uniform(-4 if kind == "wildly uneven" else -2, 0.5, (2, n))
    rho = np.zeros(n)
    if kind == "exact in one variable":
        which = rng.integers(0, 3, n)
        sx, sy = sx * (which != 0), sy * (which != 1)
    elif kind == "one exact point":
        sx[0] = sy[0] = 0
    elif "correlated" in kind:
        rho = rng.choice([-1, 1], n) * (1 - (kind == "correlated") * 10 ** rng.uniform(-5, -1, n))
    return x, y, sx, sy, rho


def excess_over_the_least(kind, seed):
    x, y, sx, sy, rho = points = nasty(kind, seed)
    fit = bothways.fit(x, y, method="york", x_sd=sx, y_sd=sy, error_correlation=rho)
    least = least_chi_square(*points)
    return (chi_square(np.arctan(fit.slope), *points) - least) / (least + 1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_minimum_is_global(kind):
    assert [seed for seed in range(60) if excess_over_the_least(kind, seed) > 1e-7] == []


def test_where_the_textbook_iteration_swings_for_ever():
    errors = {"x_sd": [1, 0.1, 1, 0.1, 0.1], "y_sd": [1, 1, 0.1, 1, 0.1]}
    fit = bothways.fit([1, 2, 3, 4, 5], [1, 4, 9, 6, 5], method="york", **errors)
    assert fit.slope == approx(1.322238, abs=5e-7) and fit.chi_square == approx(37.3923, abs=5e-5)


def test_pearsons_data():
    fit, scaled = (
        bothways.fit(method="york", interval="analytic", scale_errors=way, **PEARSON)
        for way in ("auto", "always")
    )
    assert fit.slope == approx(-0.48053, abs=5e-6) and fit.covariance == approx(-0.016473, abs=5e-7)
    assert (fit.mswd, fit.slope_se, scaled.slope_se) == approx((1.4833, 0.0580, 0.0706), abs=5e-5)
    assert (fit.errors_scaled, scaled.errors_scaled) == (False, True)
    assert fit.slope_ci[1] - fit.slope == approx(1.959964 * fit.slope_se)
    assert scaled.slope_ci[1] - fit.slope == approx(2.306004 * scaled.slope_se)


def test_errors_are_scaled_when_they_fall_short_of_the_scatter():
    halved = PEARSON | {"x_sd": PEARSON["x_sd"] / 2, "y_sd": PEARSON["y_sd"] / 2}
    fit = bothways.fit(method="york", **halved)
    assert fit.errors_scaled and fit.slope_se == approx(0.0706, abs=5e-5)


def test_an_exact_point_pins_the_line():
    errors = {"x_sd": [1, 0, 1, 1], "y_sd": [1, 0, 1, 1]}
    assert bothways.fit([1, 2, 3, 4], [1, 3, 2, 5], method="york", **errors).line.y_at(2) == approx(
        3, abs=1e-9
    )


def test_through_the_origin():
    x, y, sx, sy = (np.asarray(column, float) for column in PEARSON.values())
    best = minimize_scalar(lambda b: np.sum((y - b * x) ** 2 / (sy**2 + b**2 * sx**2)), (0.1, 1), tol=1e-12)
    fit = bothways.fit(method="york", through_origin=True, **PEARSON)
    assert (fit.slope, fit.chi_square, fit.mswd) == approx((best.x, best.fun, best.fun / 9), rel=1e-7)


@pytest.mark.parametrize("method", ["york", "weighted-y-on-x"])
def test_exact_points_must_lie_on_one_line(method):
    sds = [0, 1, 0, 1, 0, 1]
    options = {"method": method, "x_sd": sds, "y_sd": sds}
    assert bothways.fit([1, 2, 3, 4, 5, 6], [2, 5, 6, 7, 10, 11], **options).slope == approx(2)
    with pytest.raises(BothwaysError, match="3 points have errors of 0"):
        _ = bothways.fit([1, 2, 3, 4, 5, 6], [2, 5, 7, 7, 10, 11], **options).slope
    with pytest.raises(BothwaysError, match="2 points have errors of 0"):
        _ = bothways.fit(
            [1, 2, 3, 4], [2, 5, 7, 7], method=method, x_sd=sds[:4], y_sd=sds[:4], through_origin=True
        ).slope
