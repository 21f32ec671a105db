"""The tests between groups meet smatr in `tests/peers`. These are the cases that it does not cover."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import minimize_scalar

import bothways
from bothways.inference.groups.means import holm, wald, welch
from bothways.methods.registry import METHODS
from tests.support import noisy_line

X, Y = np.hstack([noisy_line(20, seed, slope) for seed, slope in enumerate((1.1, 1.15, 1.2))])
NAMES = np.repeat(["a", "b", "c"], 20)


def statistics(x, y, method, **options):
    found = bothways.fit(x, y, method=method, group=NAMES, **options).comparisons[0]
    tests = found.common_slope, found.common_elevation, found.shift
    return [found.common_slope.slope, *(test.statistic for test in tests)]


@pytest.mark.parametrize("method", ["y-on-x", "x-on-y", "orthogonal", "geometric-mean", "bisector"])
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
    assert statistics(X, Y, "y-on-x", interval="analytic") == approx(
        [best.x, 17.5 * best.fun, elevation, shift]
    )


def test_a_group_too_small_to_fit_is_reported():
    found = bothways.fit([*X, 1], [*Y, 1], method="geometric-mean", group=[*NAMES, "lone"])
    assert found["lone"].error and found.comparisons[0].groups == ["a", "b", "c"]
    assert any("lone" in note and "tests between groups" in note for note in found.notes)


def test_a_rejected_common_slope_casts_doubt_on_the_other_tests():
    notes = bothways.fit(X, Y + X * (NAMES == "a"), method="y-on-x", group=NAMES).notes
    assert any("slopes differ" in note for note in notes)


def test_holms_correction():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == approx([0.09, 0.04, 0.09, 0.6])


def alike_groups(rng, sizes, scatter, rows_per_subject=1):
    """Groups on one line, with skewed X. Y alone strays, by `scatter(x, group)`."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    x = 10 * rng.lognormal(0, 0.8, len(group))
    y = 2 * x + scatter(x, group) * rng.normal(size=len(x))
    x, y, group, subject = (np.repeat(each, rows_per_subject) for each in (x, y, group, np.arange(len(x))))
    if rows_per_subject > 1:
        y = y + 0.3 * rng.normal(size=len(y))
    return {"x": x, "y": y, "group": group.astype(str), "subject": subject}


@pytest.mark.parametrize(
    ("sizes", "scatter"),
    [
        ([5] * 10, lambda x, group: 1),
        ([8, 15, 40], lambda x, group: 3 - group),
        ([20, 20], lambda x, group: 0.1 * x),
    ],
    ids=["ten of five", "unequal", "constant CV"],
)
def test_groups_that_are_alike_are_seldom_told_apart(sizes, scatter):
    rng, p_values, covered = np.random.default_rng(0), [], []
    for _ in range(400):
        data = alike_groups(rng, sizes, scatter)
        found = bothways.fit("x", "y", data=data, group="group", method="y-on-x").comparisons[0]
        p_values.append([test.p_value for test in (found.common_slope, found.common_elevation, found.shift)])
        low, high = found.common_elevation.intercept_cis["0"]
        covered.append(low < 0 < high)
    assert np.mean(np.array(p_values) < 0.05, axis=0) == approx([0.05] * 3, abs=0.03)
    assert np.mean(covered) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_difference_that_is_there(method):
    def tests(x, y):
        found = bothways.fit(x, y, method=method, group=np.repeat(["a", "b"], 40), x_cv=0.02, y_cv=0.02)
        each = found.comparisons[0]
        return [test.p_value < 0.001 for test in (each.common_slope, each.common_elevation, each.shift)]

    rng, b = np.random.default_rng(0), np.repeat([0, 1], 40)
    true, (ex, ey) = np.tile(np.linspace(20, 40, 40), 2), 1 + 0.02 * rng.normal(size=(2, 80))
    assert tests(true * ex, (true + 0.5 * b * (true - 30)) * ey)[0]
    assert tests(true * ex, (true + 1.5 * b) * ey) == [False, True, False]
    assert tests((true + 15 * b) * ex, (true + 15 * b) * ey) == [False, False, True]


def test_lines_with_known_errors_are_pooled_by_their_variances():
    found = bothways.fit(X, Y, method="weighted-y-on-x", group=NAMES, y_sd=50.0)
    slopes = np.array(
        [np.polyfit(x, y, 1)[0] for x, y in zip(X.reshape(3, 20), Y.reshape(3, 20), strict=True)]
    )
    weights = 20 * X.reshape(3, 20).var(axis=1) / 50**2
    mean, common = np.average(slopes, weights=weights), found.comparisons[0].common_slope
    assert (common.slope, common.statistic) == approx((mean, weights @ (slopes - mean) ** 2), rel=1e-6)
    assert common.slope_ci == approx(stats.norm.interval(0.95, mean, weights.sum() ** -0.5), rel=1e-6)


def test_one_wild_point_does_not_move_a_resistant_lines_elevation():
    def elevation(y):
        found = bothways.fit(X, y, method="theil-sen", group=NAMES).comparisons[0]
        return found.parallel_line("a").y_at(X.mean())

    scatter = np.std(Y - 1.15 * X)
    assert elevation(Y + 1000 * scatter * (np.arange(60) == 3)) == approx(elevation(Y), abs=scatter / 2)


def test_welchs_correction_is_his_analysis_of_variance():
    samples = [np.random.default_rng(n).normal(0, n, n) for n in (4, 6, 9)]
    means, variances = (
        np.array([f(each) for each in samples]) for f in (np.mean, lambda v: stats.sem(v) ** 2)
    )
    found = welch(wald(means, variances, np.zeros(3), 1.0), variances, np.array([3, 5, 8]))
    assert found.p_value == approx(stats.f_oneway(*samples, equal_var=False).pvalue)


def test_the_shift_between_two_groups_is_welchs_t_on_ranks():
    found = bothways.fit(X[:33], Y[:33], method="y-on-x", group=NAMES[:33]).comparisons[0]
    ranks = stats.rankdata(X[:33])
    assert found.shift.p_value == approx(stats.ttest_ind(ranks[:20], ranks[20:], equal_var=False).pvalue)


def test_a_line_whose_groups_have_unbounded_intervals_says_that_it_has_no_tests():
    found = bothways.fit(X[:8], Y[:8], method=["y-on-x", "passing-bablok"], group=["a", "b"] * 4)
    assert [each.method for each in found.comparisons] == ["y-on-x"]
    assert any("to compare by Passing-Bablok" in note for note in found.notes)


def test_repeated_rows_of_a_subject_add_no_evidence():
    def p_values(**options):
        data = alike_groups(np.random.default_rng(1), [15, 15], lambda x, group: 3, rows_per_subject=30)
        found = bothways.fit("x", "y", data=data, group="group", method="y-on-x", **options).comparisons[0]
        return [test.p_value for test in (found.common_slope, found.common_elevation, found.shift)]

    assert min(p_values()) < 0.001 and min(p_values(subject="subject")) > 0.05
