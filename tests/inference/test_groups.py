"""The tests between groups meet smatr in `tests/peers`. These are the cases that it does not cover."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

import bothways
from bothways.inference.groups import holm
from tests.support import noisy_line

with_axes = pytest.mark.parametrize("method", ["y-on-x", "x-on-y", "orthogonal", "geometric-mean"])
X, Y = np.hstack([noisy_line(20, seed, slope) for seed, slope in enumerate((1.1, 1.15, 1.2))])
NAMES = np.repeat(["a", "b", "c"], 20)


def statistics(x, y, method):
    found = bothways.fit(x, y, method=method, group=NAMES).comparisons[0]
    tests = found.common_slope, found.common_elevation, found.shift
    return [found.common_slope.slope, *(test.statistic for test in tests)]


@with_axes
@pytest.mark.parametrize(("scale", "shift"), [(1e150, 0), (1e-150, 0), (1, 1e9)])
def test_scale_and_shift_change_nothing(method, scale, shift):
    assert statistics(X * scale + shift, Y * scale + shift, method) == approx(
        statistics(X, Y, method), rel=1e-6
    )


def test_x_on_y_is_y_on_x_with_the_variables_exchanged():
    assert statistics(X, Y, "x-on-y")[:2] == approx(np.power(statistics(Y, X, "y-on-x")[:2], [-1, 1]))


def test_y_on_x_against_its_likelihood():
    """smatr has no common slope for it. Each group has its own variance, and Bartlett's correction."""
    groups = list(zip(X.reshape(3, 20), Y.reshape(3, 20), strict=True))

    def misfit(b):
        return sum(np.log(np.var(y - b * x) / np.var(y - np.polyfit(x, y, 1)[0] * x)) for x, y in groups)

    best = minimize_scalar(misfit, (1, 1.2), tol=1e-12)
    spreads = np.array([np.var(y - best.x * x, ddof=2) for x, y in groups])
    slope_variance = 1 / np.sum([18 * np.var(x, ddof=2) for x, _ in groups] / spreads)
    (x, y), contrasts = np.mean(groups, axis=2).T, np.array([[1, -1, 0], [1, 0, -1]])

    def wald(means, covariance):
        return contrasts @ means @ np.linalg.solve(contrasts @ covariance @ contrasts.T, contrasts @ means)

    elevation = wald(y - best.x * x, np.diag(spreads / 20) + slope_variance * np.outer(x, x))
    shift = wald(x, np.diag([np.var(each, ddof=2) / 20 for each, _ in groups]))
    assert statistics(X, Y, "y-on-x") == approx([best.x, 17.5 * best.fun, elevation, shift])


def test_a_group_too_small_to_fit_is_reported():
    found = bothways.fit([*X, 1], [*Y, 1], method="geometric-mean", group=[*NAMES, "lone"])
    assert found["lone"].error and found.comparisons[0].groups == ["a", "b", "c"]
    assert any("lone" in note and "tests between groups" in note for note in found.notes)


def test_a_rejected_common_slope_casts_doubt_on_the_other_tests():
    notes = bothways.fit(X, Y + X * (NAMES == "a"), method="y-on-x", group=NAMES).notes
    assert any("slopes differ" in note for note in notes)


def test_holms_correction():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == approx([0.09, 0.04, 0.09, 0.6])
