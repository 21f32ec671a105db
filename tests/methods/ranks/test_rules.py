"""The rank rules against a brute force in exact fractions that shares no code with them."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.special import ndtri

from bothways.errors import NoAnswerError
from bothways.fitting.distributions import critical_value
from bothways.fitting.ranks import (
    EQUIVARIANT,
    PASSING_BABLOK,
    THEIL_SEN,
    exact,
    rules,
    selection,
    sorted_points,
)
from bothways.fitting.ranks import grid as grids
from bothways.fitting.ranks import slopes as ranked_slopes
from bothways.progress import Cancelled

INF = math.inf
RULES = {"theil-sen": THEIL_SEN, "passing-bablok": PASSING_BABLOK, "equivariant": EQUIVARIANT}
each_rule = pytest.mark.parametrize("name", RULES)


def exact_points(x, y):
    """The typed decimals if one grid of 15 digits holds them all, or else the binary values."""
    values = [*x.tolist(), *y.tolist()]
    typed = [Fraction(repr(value)) for value in values]
    step = Fraction(10) ** (int(f"{max(map(abs, values)):.16e}".split("e")[1]) - 14)
    exact = typed if all(value % step == 0 for value in typed) else [Fraction(value) for value in values]
    return list(zip(exact[: len(x)], exact[len(x) :], strict=True))


def slope_of(p, q):
    return INF if p[0] == q[0] else (q[1] - p[1]) / (q[0] - p[0])


def sign(value):
    return (value > 0) - (value < 0)


def median(ordered, shift=0):
    low, high = (len(ordered) - 1) // 2 + shift, len(ordered) // 2 + shift
    return (float(ordered[low]) + float(ordered[high])) / 2 if high < len(ordered) else None


def ranked(ordered, rank):
    return -INF if rank < 1 else INF if rank > len(ordered) else float(ordered[rank - 1])


def score_width(n, level, ties=()):
    cubics = n * (n - 1) * (2 * n + 5) - sum(u * (u - 1) * (2 * u + 5) for u in ties)
    return ndtri((1 + level) / 2) * math.sqrt(max(cubics, 0) / 18)


def brute_theil_sen(points, slopes, tau, level):
    finite = sorted(s for s in slopes if s != INF)
    if not finite:
        return None
    ties = [u for column in zip(*points, strict=True) for u in Counter(column).values()]
    N, C = len(finite), score_width(len(points), level, ties)
    return median(finite), (ranked(finite, round((N - C) / 2)), ranked(finite, round((N + C) / 2) + 1)), None


def brute_passing_bablok(points, slopes, tau, level):
    mirror = -1 if tau < 0 else 1
    kept = sorted(s if s == INF else mirror * s for s in slopes if mirror * s != -1)
    N, K = len(kept), sum(s < -1 for s in kept)
    if (b := median(kept, K)) is None:
        return None
    M = round((N - score_width(len(points), level)) / 2)
    limits = (ranked(kept, M + K) if M > 0 else -INF, ranked(kept, N - M + 1 + K))
    return b if b == INF else mirror * b, tuple(sorted(mirror * limit for limit in limits)), None


def brute_equivariant(points, slopes, tau, level):
    sizes, n = sorted(map(abs, slopes)), len(points)
    b = median(sizes)
    if tau == 0 and 0 < b < INF:
        return None
    if b == INF or n < 4:
        return b if b == INF else sign(tau) * b, (-INF, INF), INF
    centre = (sizes[(len(sizes) - 1) // 2] + sizes[len(sizes) // 2]) / 2
    balances = [0] * n
    for i, j in combinations(range(n), 2):
        if points[i] != points[j]:
            side = sign(abs(slope_of(points[i], points[j])) - centre)
            balances[i] += side
            balances[j] += side
    v = (4 * sum(t * t for t in balances) - 2 * n * (n - 1)) / math.perm(n, 4)
    t = critical_value(level, n - 2)  # Tested on its own, so that all else can be equal to the last bit.
    reach = min(t * math.sqrt(max(v, 1e-5)), 1) / 2

    def quantile(share):
        rank = 1 + (len(sizes) - 1) * share
        under, over = ranked(sizes, math.floor(rank)), ranked(sizes, math.ceil(rank))
        return INF if over == INF else under + rank % 1 * (over - under)

    se = INF if quantile(0.5 + reach) == INF else (quantile(0.5 + reach) - quantile(0.5 - reach)) / (2 * t)
    b *= sign(tau)
    return b, (b - t * se, b + t * se), se


BRUTE = {
    "theil-sen": brute_theil_sen,
    "passing-bablok": brute_passing_bablok,
    "equivariant": brute_equivariant,
}


def fitted(name, x, y, level=None):
    try:
        fit = RULES[name].fit(x, y, level)
    except NoAnswerError:
        return None
    return fit.slope, fit.slope_ci, fit.slope_se


def assert_as_brute_force(x, y, level=0.95):
    points = exact_points(x, y)
    slopes = [slope_of(p, q) for p, q in combinations(points, 2) if p != q]
    tau = sum(sign(s) for s in slopes if s != INF)
    for name, brute in BRUTE.items():
        expected = brute(points, slopes, tau, level) if slopes else None
        assert fitted(name, x, y, level) == expected, (name, x.tolist(), y.tolist())
        assert fitted(name, x, y) == (expected and (expected[0], None, None))


def noisy(rng, n, slope=1.0, noise=0.5):
    x = rng.normal(size=n)
    return np.array([x, slope * x + noise * rng.normal(size=n)])


def grid(rng, n, size):
    return rng.integers(0, size, (2, n)).astype(float)


def nudged(rng, values):
    return values + np.spacing(values) * rng.integers(-1, 2, values.shape)


KINDS = {
    "continuous": noisy,
    "falling": lambda rng, n: noisy(rng, n, -2),
    "unrelated": lambda rng, n: noisy(rng, n, 0, 2),
    "one decimal": lambda rng, n: noisy(rng, n).round(1),
    "one decimal, falling": lambda rng, n: noisy(rng, n, -1).round(1),
    "one decimal, far out": lambda rng, n: noisy(rng, n).round(1) + 1e9,
    "long decimals": lambda rng, n: (grid(rng, n, 6) * 10**12 + grid(rng, n, 2)) / 1000,
    "few points": lambda rng, n: grid(rng, n, 3),
    "few x": lambda rng, n: np.array([grid(rng, n, 2)[0], rng.normal(size=n)]),
    "mostly vertical": lambda rng, n: np.array([rng.random(n) < 0.2, grid(rng, n, 9)[0]]),
    "mostly level": lambda rng, n: np.array([rng.normal(size=n), rng.random(n) < 0.2]),
    "exact line": lambda rng, n: grid(rng, n, 50)[0] * [[1], [-3]] / 10,
    "computed line": lambda rng, n: rng.normal(size=n) * [[1], [0.7]] + [[0], [0.1]],
    "computed line near −1": lambda rng, n: nudged(rng, rng.normal(size=n) * [[1], [-1]]),
    "thirds": lambda rng, n: grid(rng, n, 7) / 3,
    "nudged grid": lambda rng, n: nudged(rng, grid(rng, n, 4) + 1),
    "one long value": lambda rng, n: np.where(np.arange(n) == 0, 1 / 3, grid(rng, n, 8) / 10),
    "repeated binary points": lambda rng, n: noisy(rng, n)[:, rng.integers(0, n // 3 + 1, n)],
    "far out": lambda rng, n: noisy(rng, n) + 1e9,
    "huge": lambda rng, n: noisy(rng, n) * 1e150,
    "tiny over huge": lambda rng, n: noisy(rng, n) * [[1e150], [1e-150]],
    "huge computed line": lambda rng, n: rng.normal(size=n) * [[1e305], [3e304]],
    "tiny computed line": lambda rng, n: rng.normal(size=n) * [[1e-300], [3e-301]],
    "ties beyond two floats": lambda rng, n: grid(rng, n, 3) + grid(rng, n, 4) * 2.0**-130,
    "many decades": lambda rng, n: noisy(rng, n) * 10.0 ** rng.integers(-40, 40, (2, n)),
}
each_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture
def decimals_only(monkeypatch):
    """The brute force knows no other grid, and nudged grids are the hardest test of exact arithmetic."""
    monkeypatch.setattr(grids, "_common_steps", lambda *_, **__: None)


@pytest.fixture
def as_if_large(monkeypatch):
    """Send small data down the paths of large data."""
    monkeypatch.setattr(selection, "MAX_LISTED", (12, 0))
    monkeypatch.setattr(selection, "SAMPLE_SIZE", (24, 0))
    monkeypatch.setattr(exact, "_SORTED_AT_ONCE", 3)
    monkeypatch.setattr(selection, "FEW_CANDIDATES", 1)


@each_kind
def test_small_samples_match_brute_force(kind, decimals_only):
    rng = np.random.default_rng(1)
    for n in (2, 3, 4, 5, 6, 9, 12, 21):
        assert_as_brute_force(*KINDS[kind](rng, n), level=rng.choice([0.5, 0.95]))


@each_kind
def test_the_search_matches_brute_force(kind, as_if_large, decimals_only):
    rng = np.random.default_rng(2)
    for n in (8, 15, 34):
        assert_as_brute_force(*KINDS[kind](rng, n))


@pytest.mark.parametrize("kind", ["one decimal", "falling"])
def test_a_sample_too_large_to_list_matches_brute_force(kind):
    assert_as_brute_force(*KINDS[kind](np.random.default_rng(3), 230))


def assert_as_repeated_rows(x, y, counts):
    for name in RULES:
        fits = (fitted(name, x.repeat(row), y.repeat(row)) if row.sum() > 1 else None for row in counts)
        expected = [fit[0] if fit else np.nan for fit in fits]
        np.testing.assert_array_equal(RULES[name].resampler(x, y)(counts), expected, err_msg=name)


@pytest.fixture
def one_grid(kind, monkeypatch, decimals_only):
    """A resample keeps the ties of its whole sample, even if its own rows lie on a coarser grid."""
    if kind in ("nudged grid", "one long value", "ties beyond two floats"):
        monkeypatch.setattr(sorted_points, "as_whole_numbers", lambda columns: None)


def draws(rng, n, resamples):
    """Bootstrap counts, then leave-one-out for the first two rows."""
    return np.vstack([rng.multinomial(n, np.full(n, 1 / n), resamples), 1 - np.eye(2, n, dtype=int)])


@each_kind
def test_resamples_match_repeated_rows(kind, one_grid):
    rng = np.random.default_rng(4)
    for n in (2, 4, 13):
        assert_as_repeated_rows(*KINDS[kind](rng, n), draws(rng, n, 8))


@each_kind
def test_resamples_match_when_only_the_middle_is_sorted(kind, monkeypatch, one_grid):
    monkeypatch.setattr(ranked_slopes, "MAX_ALL_SORTED", 0)
    monkeypatch.setattr(ranked_slopes, "REACH", 0.4)
    rng = np.random.default_rng(5)
    assert_as_repeated_rows(*KINDS[kind](rng, 25), draws(rng, 25, 12))


@pytest.mark.parametrize("kind", ["continuous", "one decimal, falling", "unrelated"])
def test_large_resamples_match_repeated_rows(kind):
    rng = np.random.default_rng(6)
    assert_as_repeated_rows(*KINDS[kind](rng, 700), draws(rng, 700, 6))


def test_resamples_too_large_to_share_work_match_repeated_rows(monkeypatch):
    monkeypatch.setattr(rules, "MAX_POINTS", 5)
    rng = np.random.default_rng(7)
    assert_as_repeated_rows(*KINDS["one decimal"](rng, 12), draws(rng, 12, 4))


def test_counts_may_be_any_size():
    counts = np.array([[0, 0, 0, 0], [0, 1, 0, 0], [0, 5, 0, 0], [300, 1, 400, 2]])
    assert_as_repeated_rows(*noisy(np.random.default_rng(8), 4), counts)


@each_rule
@pytest.mark.parametrize("kind", ["continuous", "one decimal", "few points", "computed line"])
def test_row_order_does_not_matter(name, kind):
    rng = np.random.default_rng(9)
    points = KINDS[kind](rng, 3000)
    assert fitted(name, *points, 0.95) == fitted(name, *rng.permutation(points, axis=1), 0.95)


@each_rule
def test_decimals_keep_their_ties_when_moved_or_scaled(name):
    points = noisy(np.random.default_rng(10), 60, noise=1).round(1)
    for changed in (points + 1e9, points * 1e150, points * 1e-150):
        assert fitted(name, *changed, 0.95) == fitted(name, *points, 0.95)


CHANGES = {
    "float32": lambda points: points.astype(np.float32).astype(float),
    "times 88.4": lambda points: points * 88.4,
    "over 18.016": lambda points: points / 18.016,
    "to Fahrenheit": lambda points: points * 1.8 + 32,
    "float32, then times 88.4": lambda points: points.astype(np.float32).astype(float) * 88.4,
    "over 88.4 in float32": lambda points: (points.astype(np.float32) / np.float32(88.4)).astype(float),
    "float32 printed in full": lambda points: np.char.mod("%.9g", points.astype(np.float32)).astype(float),
}


@each_rule
@pytest.mark.parametrize("change", CHANGES)
def test_rounded_values_keep_their_ties_in_other_units_and_in_float32(name, change):
    rng = np.random.default_rng(12)
    for n in (16, 16, 16, 40, 40, 300):
        points = (noisy(rng, n) * 0.6 + 4.5).round(1)
        slope, limits, _ = fitted(name, *CHANGES[change](points), 0.95)
        assert (slope, limits) == fitted(name, *points, 0.95)[:2]


@pytest.mark.parametrize("name", ["theil-sen", "equivariant"])
def test_ties_survive_a_change_of_one_unit(name):
    x, y = (noisy(np.random.default_rng(13), 40) * 0.6 + 4.5).round(1)
    plain, changed = fitted(name, x, y, 0.95), fitted(name, x, y / 18.016, 0.95)
    assert np.multiply(changed[1], 18.016) == pytest.approx(plain[1], rel=1e-12)


@pytest.mark.parametrize("stored_as", [np.float32, float])
@pytest.mark.parametrize("outlier", [1e9, -1e9, 9.97e36])
def test_a_huge_outlier_does_not_put_the_rest_on_one_step(stored_as, outlier):
    points = np.hstack([noisy(np.random.default_rng(14), 20), [[outlier], [outlier]]])
    assert_as_brute_force(*points.astype(stored_as).astype(float))


def test_precise_values_near_a_grid_are_not_moved_onto_it():
    x = np.repeat([1.0, 2, 3, 4, 5], 3)
    assert_as_brute_force(x, 2 * x + 1e-8 * np.random.default_rng(15).normal(size=15))


@each_rule
def test_the_largest_and_smallest_floats_do_not_overflow(name):
    points = np.array([[-7.0, -3, 1, 2, 7], [-6, -1, 0, 5, 7]])
    for scale in (2.0**1021, 2.0**-1074):
        assert fitted(name, *points * scale, 0.5) == fitted(name, *points, 0.5)


@each_rule
def test_a_slope_of_minus_one_survives(name):
    assert RULES[name].fit(np.array([1.0, 2, 3]), np.array([3.0, 2, 1])).slope == -1


def test_theil_sen_drops_vertical_pairs():
    assert THEIL_SEN.fit(np.array([0.0, 1, 0]), np.zeros(3)).slope == 0


@pytest.mark.parametrize(
    ("name", "x", "y", "reason"),
    [
        *((name, [0.1] * 1000, [0.1] * 1000, "coincide") for name in RULES),
        ("theil-sen", [2, 2, 2], [1, 2, 3], "x does not vary"),
        ("passing-bablok", [0, 1, 2, 3], [20, 0, 30, 10], "neither rise nor fall"),
        ("equivariant", [0, 1, 2], [0, 5, 0], "no sign"),
    ],
)
def test_no_line_is_explained(name, x, y, reason):
    with pytest.raises(NoAnswerError, match=reason):
        RULES[name].fit(np.array(x, float), np.array(y, float))


@each_rule
def test_progress_rises_and_can_cancel(name):
    x, y = noisy(np.random.default_rng(11), 2000)
    shares = []
    RULES[name].fit(x, y, 0.95, shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1

    def cancel_midway(share):
        if share > shares[len(shares) // 2]:
            raise Cancelled

    with pytest.raises(Cancelled):
        RULES[name].fit(x, y, 0.95, cancel_midway)
