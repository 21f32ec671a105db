"""The rank methods' default intervals. benchmarks/validation.py measures their coverage."""

import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.fitting.ranks import EQUIVARIANT, PASSING_BABLOK, THEIL_SEN
from bothways.fitting.ranks.slopes import SampleSlopes
from bothways.fitting.ranks.sorted_points import SortedPoints
from bothways.inference.fitting import fit_line
from bothways.methods.registry import METHODS
from bothways.options import Settings
from bothways.points.points import Points

each_method = pytest.mark.parametrize("method", ["theil-sen", "passing-bablok", "passing-bablok-equivariant"])


@pytest.mark.parametrize("rule", [THEIL_SEN, PASSING_BABLOK, EQUIVARIANT])
@pytest.mark.parametrize("side", [1, -1])
def test_each_points_score_is_its_part_in_kendalls_score(rule, side):
    """Each rule makes the residuals unrelated to an axis: x, y + x, or y + bx."""
    rng = np.random.default_rng(1)
    x = rng.integers(0, 12, 30).astype(float)
    y = side * (x + rng.integers(0, 9, 30))
    slopes = SampleSlopes(SortedPoints.of(x, y, lambda: None), rule.absolute)
    ranking = rule.ranking(slopes)
    size = slopes.exact.at(ranking.places.tolist())[0]
    rise, run = side * abs(size.numerator), size.denominator
    x, y = slopes.points.x, slopes.points.y
    axis = {THEIL_SEN: x, PASSING_BABLOK: side * y + x, EQUIVARIANT: side * (run * y + rise * x)}[rule]
    residuals = run * y - rise * x
    expected = (np.sign(residuals[:, None] - residuals) * np.sign(axis[:, None] - axis)).sum(axis=1)
    assert rule.scores(slopes, ranking, size).tolist() == expected.tolist()


def potassium(seed, n=60, slope=1.0):
    rng = np.random.default_rng(seed)
    true = rng.normal(4.3, 0.5, n)
    return (np.array([true, slope * true]) + rng.normal(0, 0.05, (2, n))).round(1)


@each_method
def test_coarse_values_have_an_interval_that_holds_the_estimate(method):
    for seed in range(20):
        fit = bothways.fit(*potassium(seed, slope=1.03), method=method)
        assert fit.slope_ci[0] <= fit.slope <= fit.slope_ci[1] and 0.03 < np.ptp(fit.slope_ci) < 0.25
        assert fit.intercept_ci[0] <= fit.intercept <= fit.intercept_ci[1]


@each_method
def test_a_line_that_rounding_holds_at_1_gives_way_to_the_untied_one(method):
    points = potassium(0, n=2000, slope=1.03)
    default, textbook = (bothways.fit(*points, method=method, interval=kind) for kind in (None, "analytic"))
    # Error in X flattens Theil-Sen by 0.25 / (0.25 + 0.05² + 0.1²/12).
    assert default.slope == approx(1.03 * (0.987 if method == "theil-sen" else 1), abs=0.008)
    assert default.slope_ci[0] > 1 and textbook.slope == approx(1)
    assert any("slope 1, intercept 0.1" in note for note in default.notes)
    assert "ties broken" in default.methods_paragraph()


@each_method
def test_coarse_values_give_one_interval_in_any_order_units_or_precision(method):
    points = potassium(1)
    plain = bothways.fit(*points, method=method)
    for changed, unit in ((points[:, ::-1], 1), (points * 88.4, 88.4), (points.astype(np.float32), 1)):
        fit = bothways.fit(*changed, method=method)
        assert fit.slope_ci == approx(plain.slope_ci, rel=1e-5)
        assert np.divide(fit.intercept_ci, unit) == approx(plain.intercept_ci, abs=1e-5)


@each_method
def test_copying_each_subjects_row_adds_no_certainty(method):
    rng = np.random.default_rng(2)
    x, y = rng.normal(50, 10, 80) + rng.normal(0, 2, (2, 80))
    once = fit_line(METHODS[method], Points(x, y), Settings())
    copied = Points(x.repeat(4), y.repeat(4), subjects=np.arange(80).repeat(4))
    again = fit_line(METHODS[method], copied, Settings())
    assert np.ptp(again.slope_ci) == approx(np.ptp(once.slope_ci), rel=0.05)
    assert np.ptp(again.intercept_ci) == approx(np.ptp(once.intercept_ci), rel=0.05)


@each_method
@pytest.mark.parametrize("side", [1, -1])
def test_x_limits_are_where_the_band_meets_y(method, side):
    x, y = np.random.default_rng(3).lognormal(0, [[0.6], [0.1]], (2, 25))
    band, heights = bothways.fit(x, side * x * y, method=method).band(), side * np.linspace(0, 4, 9)
    for end, places in enumerate(band.x_limits_at(heights, 0.1)[::side]):
        assert band.limits_at(places, 0.1)[1 - end] == approx(heights, abs=1e-9)


@each_method
def test_three_points_bound_nothing_and_an_exact_line_has_no_width(method):
    assert bothways.fit([1, 2, 3], [1.1, 1.9, 3.2], method=method).slope_ci == (-np.inf, np.inf)
    assert bothways.fit(range(12), range(1, 25, 2), method=method).slope_ci == (2, 2)


@pytest.mark.parametrize("name", ["ties.csv", "ties-float32.parquet"])
def test_the_shared_ties_have_one_slope(shared, name):
    data = bothways.read(shared / "faults" / name)
    for unit in (1, 88.4, 1 / 88.4):
        assert bothways.fit(data["x"] * unit, data["y"] * unit, method="passing-bablok").slope == approx(
            0.975
        )
