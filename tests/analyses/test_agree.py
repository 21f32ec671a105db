import numpy as np
import pytest
from pytest import approx
from scipy import stats

import bothways
from bothways.analyses.agree.bias import verdict
from bothways.analyses.agree.outliers import generalised_esd
from tests.support import noisy_line

X, Y = noisy_line(60, noise=1)
"""The bias is 3 + 0.1x."""


@pytest.mark.parametrize(
    ("ci", "expected"),
    [
        ((-1, 2), "acceptable"),
        ((1, 3), "inconclusive"),
        ((-3, 3), "inconclusive"),
        ((-np.inf, np.inf), "inconclusive"),
        ((2.1, 3), "not acceptable"),
        ((-4, -2.1), "not acceptable"),
        (None, None),
    ],
)
def test_verdicts(ci, expected):
    assert verdict(ci, 2) == expected


@pytest.mark.parametrize("options", [{}, {"method": "deming", "x_sd": 1, "y_sd": 1}])
def test_the_greater_allowance_applies(options):
    found = bothways.agree(X, Y, levels=[25, 50, 200], allowable_bias=4, allowable_percent=16, **options)
    assert [each.allowable for each in found.levels] == [4, 8, 32]
    assert [each.verdict for each in found.levels] == ["not acceptable", "inconclusive", "acceptable"]
    assert [each.extrapolated for each in found.levels] == [False, False, True]


def test_on_log_axes_the_bias_is_in_the_columns_units():
    found = bothways.agree(X, 1.1 * X, levels=50, log_x=True, log_y=True, method="geometric-mean")
    assert found.levels[0].bias == approx(5)


def test_an_interval_that_ties_have_collapsed_gives_no_verdict():
    x = np.repeat(np.arange(1.0, 9), 20)
    found = bothways.agree(
        x,
        x + (np.arange(160) % 10 == 0),
        levels=4,
        allowable_bias=0.1,
        method="passing-bablok",
        interval="analytic",
    )
    assert found.collapsed and found.levels[0].verdict is None
    assert any("Deming" in note for note in found.notes)


def test_differences_in_percent():
    percent = 200 * (Y - X) / (X + Y)
    found = bothways.agree(X, Y, differences="percent").bland_altman
    assert (found.bias, found.upper_limit) == approx(
        (percent.mean(), percent.mean() + 1.96 * percent.std(ddof=1))
    )


@pytest.mark.parametrize("repeats", [["x2"], ["x1", "x2"]])
def test_limits_from_replicates_are_for_single_measurements(repeats):
    x1, x2, y1, y2, y3 = X + np.random.default_rng(0).normal(size=(5, 60))
    data = {"x1": x1, "x2": x2, "y1": y1, "y2": y2, "y3": y3}
    found = bothways.agree("x1", "y1", data=data, x_replicates=repeats, y_replicates=["y2", "y3"])
    sx2, sy2 = (np.var(each, axis=0, ddof=1).mean() for each in ([x1, x2], [y1, y2, y3]))
    between = np.var((y1 + y2 + y3) / 3 - (x1 + x2) / 2, ddof=1)
    assert found.bland_altman.sd == approx(np.sqrt(between + sx2 / 2 + sy2 * 2 / 3))


def test_both_tests_of_linearity_reject_a_curve_and_pass_a_line():
    curved = bothways.agree(X, Y + (X - 60) ** 2 / 100)
    assert bothways.agree(X, Y).cusum.linear and not curved.cusum.linear
    assert bothways.agree(X, Y).linearity.linear and not curved.linearity.linear
    assert sum("curve" in note for note in curved.notes) == 1


@pytest.mark.parametrize("options", [{"method": "y-on-x"}, {"method": "orthogonal", "through_origin": True}])
def test_cusum_keeps_its_level_whatever_line_is_shown(options):
    rng, rejected = np.random.default_rng(0), 0
    for _ in range(200):
        x, y = np.geomspace(1, 55, 80) * rng.normal(1, 0.04, (2, 80))
        rejected += not bothways.agree(x, y, interval="none", **options).cusum.linear
    assert rejected <= 20


def test_differences_on_log_axes_are_given_as_a_ratio():
    x = np.geomspace(1, 100, 20)
    text = repr(bothways.agree(x, 1.25 * x * np.tile([1.1, 1 / 1.1], 10), log_x=True, log_y=True))
    row = next(line for line in text.splitlines() if line.startswith("Mean difference"))
    assert "Ratio Y/X" in text and float(row.split()[-4]) == 1.25


def potassium(rng, n=40, bias=0.04):
    truth = rng.normal(4.3, 0.6, n)
    return (truth + rng.normal(0, 0.05, n)).round(1), (truth + bias + rng.normal(0, 0.05, n)).round(1)


def holds(interval, value):
    return interval[0] <= value <= interval[1]


def duplicates(sds):
    x1, x2, y1, y2 = X + np.random.default_rng(1).normal(size=(4, 60)) * sds
    data = {"x1": x1, "x2": x2, "y1": y1, "y2": y2}
    return {"x": "x1", "y": "y1", "data": data, "x_replicates": ["x2"], "y_replicates": ["y2"]}


@pytest.mark.parametrize(
    ("given", "method", "why"),
    [
        ({"x": X, "y": Y}, "passing-bablok", "are not known"),
        ({"x": X, "y": Y, "x_sd": 1, "y_sd": 2}, "deming", "SD is known"),
        ({"x": X, "y": Y, "x_cv": 0.02, "y_cv": 0.03}, "weighted-deming", "CV is known"),
        ({"x": [0, *X], "y": [0, *Y], "x_cv": 0.02, "y_cv": 0.03}, "deming", "0 or less"),
        (duplicates(1), "deming", "SD is known"),
        (duplicates(0.03 * X), "weighted-deming", "CV is known"),
        (dict(zip("xy", potassium(np.random.default_rng(0)), strict=True)), "deming", "ties"),
    ],
)
def test_the_line_follows_from_what_is_known(given, method, why):
    found = bothways.agree(**given)
    assert [fit.method for fit in found.fits] == [method] and found.slope_ci
    assert sum(note.startswith("The line is") and why in note for note in found.notes) == 1


def test_rounded_results_get_a_verdict_whose_interval_holds_the_truth():
    rng = np.random.default_rng(0)
    found = [bothways.agree(*potassium(rng), levels=3.5, allowable_bias=0.15).levels[0] for _ in range(300)]
    assert np.mean([each.verdict == "acceptable" for each in found]) > 0.95
    assert 0.92 <= np.mean([bool(each.bias_ci) and holds(each.bias_ci, 0.04) for each in found]) <= 0.98


def test_deming_takes_the_errors_as_equal_if_none_are_declared():
    found = bothways.agree(X, Y, method="deming")
    across, up = np.linalg.eigh(np.cov(X, Y))[1][:, 1]
    assert found.slope == approx(up / across) and found.title == "Deming (equal errors)"
    weighted = bothways.agree(X, Y, method="weighted-deming")
    assert weighted.slope == approx(bothways.fit(X, Y, method="weighted-deming", x_cv=0.1, y_cv=0.1).slope)


@pytest.mark.parametrize("method", ["default", "deming", "y-on-x"])
def test_four_points_are_never_acceptable(method):
    found = bothways.agree([1, 2, 3, 4], [1.01, 2, 3.02, 3.99], levels=2, allowable_bias=1, method=method)
    assert found.levels[0].verdict != "acceptable"


def test_unrelated_results_are_never_acceptable():
    x, y = np.random.default_rng(3).normal(140, 1, (2, 30))
    found = bothways.agree(x, y, levels=140, allowable_bias=50, method="y-on-x")
    assert found.levels[0].verdict == "inconclusive"
    assert any("not clearly correlated" in note for note in found.notes)


def test_a_pair_of_zeros_is_listed_and_has_no_percent():
    found = bothways.agree([0, *X], [0, *Y], differences="percent")
    assert (found.n, found.bland_altman.n) == (61, 60)
    assert found.bland_altman.bias == approx(np.mean(200 * (Y - X) / (X + Y)))
    assert found.as_json()["left_out"][0]["rows"] == [1] and any("row 1." in note for note in found.notes)


def test_rmse_is_that_of_the_differences():
    assert bothways.agree([1, 2, 3, 4], [2, 1, 6, 5]).rmse == approx(np.sqrt(3))


def test_the_limits_have_exact_intervals():
    d, found = Y - X, bothways.agree(X, Y).bland_altman
    factors = stats.nct.ppf([0.025, 0.975], 59, 1.96 * np.sqrt(60)) / np.sqrt(60)
    assert found.upper_limit_ci == approx(d.mean() + factors * d.std(ddof=1))
    assert found.lower_limit_ci == approx(d.mean() - factors[::-1] * d.std(ddof=1))
    low, high = bothways.agree(X, Y, interval="analytic").bland_altman.upper_limit_ci
    assert (high - low) / 2 == approx(
        stats.t.ppf(0.975, 59) * d.std(ddof=1) * np.sqrt(1 / 60 + 1.96**2 / 118)
    )


def test_intervals_of_limits_from_triplicates_hold_the_truth():
    rng, held = np.random.default_rng(0), []
    repeats = {"x_replicates": ["b", "c"], "y_replicates": ["e", "f"], "interval": "none"}
    for _ in range(300):
        readings = X[:20] + rng.normal(size=(6, 20))
        readings[3:] += rng.normal(size=20)
        found = bothways.agree("a", "d", data=dict(zip("abcdef", readings, strict=True)), **repeats)
        held.append(holds(found.bland_altman.upper_limit_ci, 1.96 * np.sqrt(3)))
    assert 0.92 <= np.mean(held) <= 0.98


def test_generalised_esd_against_its_definition():
    for seed in range(40):
        values = np.random.default_rng(seed).standard_t(2, 120)
        left, removed, count = list(range(120)), [], 0
        for m in range(120, 114, -1):
            z = np.abs(stats.zscore(values[left], ddof=1))
            removed.append(left.pop(z.argmax()))
            t = stats.t.isf(0.05 / (2 * m), m - 2)
            count = len(removed) if z.max() > (m - 1) * t / np.sqrt(m * (m - 2 + t * t)) else count
        assert list(generalised_esd(values)) == sorted(removed[:count])


@pytest.mark.parametrize("factor", [10, 0.1])
@pytest.mark.parametrize("place", [0, 11, 29])
@pytest.mark.parametrize("sd", [lambda x: 0.1, lambda x: 0.04 * x, lambda x: np.hypot(0.1, 0.03 * x)])
def test_a_slipped_decimal_point_is_named(factor, place, sd):
    truth = np.geomspace(3, 300, 30)
    x, y = truth + sd(truth) * np.random.default_rng(place).normal(size=(2, 30))
    y[place] *= factor
    found = bothways.agree("x", "y", data={"Sample": [f"S{k}" for k in range(30)], "x": x, "y": y})
    assert found.outliers == [place + 1] and sum(f"ow {place + 1}" in note for note in found.notes) == 1
    assert any(note.startswith(f"S{place} (row") for note in found.notes)
    assert found.bland_altman.sd == approx(np.std(y - x, ddof=1))
    assert found.without_outliers.bland_altman.sd == approx(np.std(np.delete(y - x, place), ddof=1))


def test_an_outlier_s_name_keeps_its_letters():
    x, y = np.arange(1.0, 31) + np.random.default_rng(0).normal(0, 0.1, (2, 30))
    y[4] *= 10
    found = bothways.agree("x", "y", data={"Sample": [f"rowan B{k}" for k in range(30)], "x": x, "y": y})
    assert any(note.startswith("rowan B4 (row 5)") for note in found.notes)


@pytest.mark.parametrize("design", ["rounded", "cv", "exact x"])
def test_clean_straight_data_seldom_raise_an_alarm(design):
    rng, alarms = np.random.default_rng(0), []
    for _ in range(300):
        if design == "rounded":
            x, y = potassium(rng, bias=0.1)
        elif design == "cv":
            x, y = rng.lognormal(4, 0.6, 60) * rng.normal(1, 0.05, (2, 60)) * [[1], [1.1]]
        else:
            x = rng.normal(100, 10, 200)
            y = x + rng.normal(0, 10, 200)
        found = bothways.agree(x, y, interval="none")
        alarms.append((found.linearity.p_value < 0.05, bool(found.outliers)))
    curves, outliers = np.mean(alarms, axis=0)
    assert 0.02 <= curves <= 0.08 and outliers <= 0.08


def test_groups_are_never_pooled():
    (k, new_k), names = potassium(np.random.default_rng(0)), ["K"] * 40 + ["Other"] * 60
    found = bothways.agree("x", "y", data={"x": [*k, *X], "y": [*new_k, *Y], "g": names}, group="g")
    assert [fit.method for fit in found.fits] == ["deming", "passing-bablok"] and found.bland_altman is None
    sds = [each["bland_altman"]["sd"] for each in found.as_json()["groups"]]
    assert sds == approx([np.std(new_k - k, ddof=1), np.std(Y - X, ddof=1)])


def test_shared_cases(shared):
    faults = shared / "faults"
    assert bothways.agree(shared / "real/platelets.csv", differences="percent").outliers == [2, 3, 5, 11]
    assert round(bothways.agree(faults / "zero-pair.csv", differences="percent").bland_altman.bias, 2) == 6.74
    levels = bothways.agree(faults / "potassium.csv", levels=[3.5, 5.5], allowable_bias=0.15).levels
    assert all(each.verdict for each in levels)


def test_rows_of_one_subject_count_once():
    rng, held, subjects = np.random.default_rng(0), [], np.repeat(np.arange(20), [2, 3, 4, 7] * 5)
    for _ in range(400):
        x = X[subjects] + rng.normal(0, 3, 80)
        y = x + 1 + rng.normal(0, 2, 20)[subjects] + rng.normal(0, 1, 80)
        data = {"x": x, "y": y, "who": subjects}
        found = bothways.agree("x", "y", data=data, subject="who", interval="none")
        limits = found.bland_altman
        upper = holds(limits.upper_limit_ci, 1 + 1.96 * np.sqrt(5))
        held.append((holds(limits.bias_ci, 1), upper, found.linearity.linear))
    assert (limits.n, limits.subjects) == (80, 20)
    assert np.mean(held, axis=0) == approx([0.95] * 3, abs=0.03)


def test_blood_pressure_in_triplicate(shared):
    """Bland and Altman (1999), S less J."""
    table = bothways.read(shared / "real/blood-pressure.csv")
    names = table.column("meth").texts().to_numpy()
    j, s = ([table["y"][(names == name) & (table["repl"] == k)] for k in (1, 2, 3)] for name in "JS")
    found = bothways.agree(j[0], s[0], x_replicates=j[1:], y_replicates=s[1:]).bland_altman
    assert (found.bias, found.lower_limit, found.upper_limit) == approx(
        (15.6196, -25.4403, 56.6795), abs=1e-4
    )
