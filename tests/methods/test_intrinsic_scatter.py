"""Against the likelihood written out in full, in the model's own five parameters."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import minimize

import bothways


def sample(n, seed, scatter=0.7, decades=0.5):
    rng = np.random.default_rng(seed)
    sx, sy = 0.5 * 10 ** rng.uniform(-decades, 0, (2, n))
    rho, true_x, (e, f, s) = rng.uniform(-0.5, 0.8, n), rng.normal(4, 1.5, n), rng.normal(size=(3, n))
    y = 2 + 1.3 * true_x + scatter * s + sy * (rho * e + np.sqrt(1 - rho**2) * f)
    return true_x + sx * e, y, sx, sy, rho


def fitted(x, y, sx, sy, rho):
    return bothways.fit(x, y, method="intrinsic-scatter", x_sd=sx, y_sd=sy, error_correlation=rho)


def deviance(a, b, sigma, mu, tau, x, y, sx, sy, rho):
    """p(x) p(y | x)."""
    vx, c = tau**2 + sx**2, b * tau**2 + rho * sx * sy
    vy = (b * tau) ** 2 + sigma**2 + sy**2 - c**2 / vx
    return np.sum(np.log(vx * vy) + (x - mu) ** 2 / vx + (y - a - b * mu - c / vx * (x - mu)) ** 2 / vy)


def best_of(points, sigmas=(0.003, 0.05, 1.0)):
    starts = ([2, 1.3, sigma, 4, 1.5] for sigma in sigmas)
    found = (minimize(lambda p: deviance(*p, *points), start, jac="3-point", tol=1e-7) for start in starts)
    return min(found, key=lambda each: each.fun)


def at_line(fit, points):
    return minimize(lambda p: deviance(fit.intercept, fit.slope, fit.scatter, *p, *points), [4, 1.5]).fun


@pytest.mark.parametrize("seed", range(3))
def test_it_meets_the_full_likelihood(seed):
    points = sample(40, seed)
    fit, best = fitted(*points), best_of(points, [1.0])
    assert (fit.intercept, fit.slope, fit.scatter) == approx((*best.x[:2], abs(best.x[2])), rel=1e-6)
    for sigma in fit.scatter_ci:
        profile = minimize(lambda p, s=sigma: deviance(*p[:2], s, *p[2:], *points), best.x[[0, 1, 3, 4]])
        assert profile.fun - best.fun == approx(stats.chi2.ppf(0.95, 1), abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_it_finds_the_higher_peak_with_very_uneven_errors(seed):
    points = sample(8, seed, 0.1, 2.5)
    assert at_line(fitted(*points), points) < best_of(points).fun + 1e-5


def test_it_recovers_known_parameters():
    fits = [fitted(*sample(2000, seed)) for seed in range(5)]
    for name, truth, sd in (("slope", 1.3, 0.013), ("intercept", 2, 0.056), ("scatter", 0.7, 0.016)):
        assert np.mean([getattr(fit, name) for fit in fits]) == approx(truth, abs=3 * sd / 5**0.5)


def test_with_no_errors_it_is_least_squares():
    x, y, *_ = sample(25, 0)
    fit, plain = bothways.fit(x, y, method="intrinsic-scatter", x_sd=0, y_sd=0), stats.linregress(x, y)
    assert (fit.slope, fit.slope_se, fit.intercept_se) == approx(
        (plain.slope, plain.stderr, plain.intercept_stderr)
    )
    assert fit.scatter == approx(np.std(y - plain.slope * x))


def test_errors_that_explain_everything_leave_an_upper_limit():
    x, y, sx, sy, rho = sample(30, 1, scatter=0)
    fit = fitted(x, y, 1.5 * sx, 1.5 * sy, rho)
    assert fit.scatter == fit.scatter_ci[0] == 0 < fit.scatter_ci[1]
