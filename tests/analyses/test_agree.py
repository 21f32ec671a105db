import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.analyses.agree.agreement import verdict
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
        x, x + (np.arange(160) % 10 == 0), levels=4, allowable_bias=0.1, interval="analytic"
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


def test_cusum_rejects_a_curve_and_passes_a_line():
    curved = bothways.agree(X, Y + (X - 60) ** 2 / 100)
    assert bothways.agree(X, Y).cusum.linear and not curved.cusum.linear
    assert any("CUSUM" in note for note in curved.notes)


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
