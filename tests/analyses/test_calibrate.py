"""Calibration against published figures, textbook formulas and simulation."""

import numpy as np
import pytest
from scipy import stats

import bothways

X = np.repeat([1.0, 2, 4, 8, 12], 2)
Y = np.array([3.1, 2.8, 5.3, 4.9, 9.2, 8.8, 17.5, 16.9, 24.6, 25.3])


def test_limits_and_recoveries_follow_their_definitions():
    found = bothways.calibrate(X, Y, weights="none", readings=2, alpha=0.01)
    b, a = np.polyfit(X, Y, 1)
    s, sxx = np.sqrt(np.sum((Y - a - b * X) ** 2) / 8), np.sum((X - X.mean()) ** 2)

    def se(x):
        return s / b * np.sqrt(1 / 2 + 1 / 10 + (x - X.mean()) ** 2 / sxx)

    limits, decision = found.detection, stats.t.ppf(0.99, 8) * se(0)
    assert (limits.decision_limit, limits.detection_limit) == pytest.approx((decision, 2 * decision))
    assert limits.quantitation_limit == pytest.approx(
        3 * stats.t.ppf(0.995, 8) * se(limits.quantitation_limit)
    )
    assert (limits.ich_detection_limit, limits.ich_quantitation_limit) == pytest.approx(
        (3.3 * s / b, 10 * s / b)
    )
    assert [each.recovery for each in found.standards] == pytest.approx((Y - a) / b / X)
    pure = np.sum((Y - np.repeat(Y.reshape(5, 2).mean(axis=1), 2)) ** 2)
    f = (8 * s**2 - pure) / 3 / (pure / 5)
    assert (found.lack_of_fit.statistic, found.lack_of_fit.p_value) == pytest.approx((f, stats.f.sf(f, 3, 5)))


def test_a_falling_line_has_the_limits_of_its_mirror_image():
    rising, falling = (bothways.calibrate(X, sign * Y, predict_x=sign * 10) for sign in (1, -1))
    assert vars(falling.detection) == pytest.approx(vars(rising.detection))
    assert falling.unknowns[0].ci == pytest.approx(rising.unknowns[0].ci)


def test_rows_without_x_are_unknowns_with_replicates_dilutions_and_remarks():
    data = {
        "Sample": [*(f"Std {n}" for n in range(10)), "A", "A", "B", "C"],
        "conc": [*X, None, None, None, None],
        "area": [*Y, 10.0, 11.0, 60.0, 1.0],
        "dil": [None] * 10 + [10, 10, None, None],
    }
    found = bothways.calibrate("conc", "area", data=data, weights="none", dilution_column="dil", dilution=2)
    b, a = np.polyfit(X, Y, 1)
    assert [(each.name, each.readings, each.remark) for each in found.unknowns] == [
        ("A", 2, ""),
        ("B", 1, "above the range"),
        ("C", 1, "not detected"),
    ]
    assert found.unknowns[0].x == pytest.approx(20 * (10.5 - a) / b)
    typed = bothways.calibrate(X, Y, weights="none", predict_x=10.5, readings=2, dilution=20)
    assert found.unknowns[0].ci == pytest.approx(typed.unknowns[0].ci)
    assert found.left_out == [{"reason": "an unknown", "rows": [11, 12, 13, 14]}]


def test_standard_addition_gives_a_positive_concentration():
    x, y = [0, 5, 10, 15, 20, 25, 30], [0.32, 0.41, 0.52, 0.60, 0.70, 0.77, 0.89]
    found = bothways.calibrate(x, y, standard_addition=True, dilution=2).concentration
    b, a = np.polyfit(x, y, 1)
    assert found.value == pytest.approx(2 * a / b) and 0 < found.ci[0] < found.value < found.ci[1]


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2], [2, 4]),
        ([1, 2, 3, 4], [2, 4, 6, 8]),
        ([1, 2, 3, 4], [5, 5, 5, 5]),
        ([0, 0, 1, 1], [0, 1, 5, 6]),
        ([-1, 0, 1, 2], [1, 2, 2.5, 4]),
    ],
)
def test_degenerate_standards_give_every_output(x, y, tmp_path):
    found = bothways.calibrate(x, y, predict_x=3)
    assert found.n == len(x) and "Calibration" not in found.notes and found.as_json()["fits"]
    assert "Weights" in repr(found)
    found.plot(tmp_path / "a.svg", page="standards")


NOISES = {"SD": lambda x: 2 + 0 * x, "CV": lambda x: 0.05 * x, "both": lambda x: np.hypot(1, 0.03 * x)}


def coverage(x, noise, amounts, **options):
    """At each amount, over 300 calibrations with 20 unknowns there."""
    rng, truth, covered = np.random.default_rng(3), np.tile(amounts, 20), []
    for _ in range(300):
        y, readings = rng.normal(x, noise(x)), rng.normal(truth, noise(truth))
        unknowns = bothways.calibrate(x, y, predict_x=readings, **options).unknowns
        low, high = np.array([each.ci for each in unknowns]).T
        covered.append((low <= truth) & (truth <= high))
    return np.reshape(covered, (-1, len(amounts))).mean(axis=0)


@pytest.mark.parametrize("noise", NOISES)
def test_an_unknown_is_covered_at_either_end_by_default(noise):
    covered = coverage(np.repeat([10.0, 20, 50, 100, 200, 500, 1000], 3), NOISES[noise], [15.0, 700])
    assert np.all((covered >= 0.92) & (covered <= 0.98))


@pytest.mark.parametrize(("noise", "origin"), [("SD", False), ("CV", False), ("both", False), ("both", True)])
def test_single_standards_leave_the_scatter_in_doubt_and_the_interval_allows_for_it(noise, origin):
    x = np.array([5.0, 10, 20, 50, 100, 200, 500, 1000])
    assert coverage(x, NOISES[noise], [7.0, 70, 700], through_origin=origin).min() >= 0.92


def test_few_blanks_pass_the_decision_limit_of_single_standards():
    rng, x, passing = np.random.default_rng(3), np.array([1.0, 2, 5, 10, 20, 50, 100, 200]), []
    for _ in range(300):
        found = bothways.calibrate(x, rng.normal(x, 0.02 * np.hypot(14, x)))
        limit = found.intercept + found.slope * found.detection.decision_limit
        passing.append(stats.norm.sf(limit, scale=0.02 * 14))
    assert 0.02 < np.mean(passing) < 0.07


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_the_limits_do_not_depend_on_the_units(unit):
    plain, scaled = (bothways.calibrate(k * X, Y, predict_x=10) for k in (1, unit))
    assert np.divide(scaled.unknowns[0].ci, unit) == pytest.approx(plain.unknowns[0].ci)
    assert scaled.detection.detection_limit / unit == pytest.approx(plain.detection.detection_limit)


def test_din_32645(shared):
    found = bothways.calibrate(shared / "real" / "din32645.csv", alpha=0.01).detection
    values = found.decision_limit, found.detection_limit, found.quantitation_limit
    assert values == pytest.approx((0.069813, 0.139625, 0.211950), abs=1e-6)
    assert (found.ich_detection_limit, found.ich_quantitation_limit) == pytest.approx(
        (0.065677, 0.199022), abs=1e-6
    )


def test_toluene(shared):
    found = bothways.calibrate(shared / "real" / "toluene.csv", weights="1/x2", predict_x=200)
    assert (found.slope, *found.slope_ci) == pytest.approx((1.491652, 1.230011, 1.753292), abs=1e-6)
    assert found.lack_of_fit.statistic == pytest.approx(0.25512, abs=1e-5)
    assert (found.unknowns[0].x, *found.unknowns[0].ci) == pytest.approx((124.926, 70.899, 529.93), rel=1e-5)


def test_cadmium_has_its_blanks_in_the_open(shared):
    found = bothways.calibrate(shared / "real" / "cadmium.csv", weights="1/x")
    assert (found.n, len(found.standards), found.standards[0].recovery) == (20, 24, None)
    assert sum("cannot weigh" in note for note in found.notes) == 1 and found.detection.decision_limit > 0


def test_rows_with_one_name_are_averaged_only_if_they_agree():
    names = ["Std"] * 10 + ["A", "A", "Unknown", "Unknown"]
    data = {"Sample": names, "x": [*X, *[None] * 4], "y": [*Y, 10, 10.4, 5, 20]}
    found, (b, a) = bothways.calibrate("x", "y", data=data, weights="none"), np.polyfit(X, Y, 1)
    assert {each.name: a + b * each.x for each in found.unknowns} == pytest.approx(
        {"A": 10.2, "Unknown, row 13": 5, "Unknown, row 14": 20}
    )
    assert "not averaged" in found.notes[0]


def test_a_mistyped_standard_is_not_an_unknown():
    data = {"x": [*map(str, X), "1O", "<0.5", "river"], "y": [*Y, 21, 2, 9]}
    found = bothways.calibrate("x", "y", data=data)
    assert [each.y for each in found.unknowns] == [9]
    assert {"reason": "x is not a number", "rows": [11]} in found.left_out


def test_where_no_level_can_be_quantified_no_unknown_is():
    found = bothways.calibrate([1, 2, 3, 4, 5], [1, 2.6, 2.6, 4.5, 4.6], predict_x=4.5)
    assert found.detection.quantitation_limit is None
    assert found.unknowns[0].remark == "too imprecise to quantify"


def test_a_forced_origin_is_not_called_a_curve():
    said = " ".join(bothways.calibrate(X, Y + 5, through_origin=True).notes)
    assert "have an intercept" in said and "straight line" not in said


def test_standard_addition_says_that_it_reads_no_unknowns():
    found = bothways.calibrate(X, Y, standard_addition=True, predict_x=9)
    assert any("does not use predict_x" in note for note in found.notes)


@pytest.mark.parametrize(("weights", "power"), [("none", 0), ("1/x2", 2)])
@pytest.mark.parametrize("origin", [False, True])
def test_without_replicates_curvature_is_mandel_s_f(weights, power, origin):
    x = np.array([1.0, 2, 4, 6, 8, 10])
    y = 5 * x - 0.15 * x**2 + np.array([0.02, -0.03, 0.1, -0.1, 0.05, -0.04])
    root, first = x ** (-power / 2), int(origin)
    line, parabola = (
        np.linalg.lstsq(root[:, None] * x[:, None] ** np.arange(first, terms), root * y)[1][0]
        for terms in (2, 3)
    )
    f = (line - parabola) / (parabola / (3 + first))
    found = bothways.calibrate(x, y, weights=weights, through_origin=origin)
    assert (found.curvature.statistic, found.curvature.p_value) == pytest.approx(
        (f, stats.f.sf(f, 1, 3 + first))
    )
    assert origin or "do not follow a straight line" in " ".join(note.text for note in found.result.notes)


def test_curvature_is_not_tested_with_replicates_or_on_an_exact_line():
    assert bothways.calibrate(X, Y).curvature is None
    assert bothways.calibrate([1, 2, 3, 4, 5], [0.1, 0.2, 0.3, 0.4, 0.5]).curvature is None


def test_an_applied_calibration_has_the_limits_of_its_unknowns():
    unknown = bothways.calibrate(X, Y, predict_x=20).unknowns[0]
    applied = bothways.apply({"x": X, "y": Y}, {"y": [20, None]}, analysis="calibrate")
    found = np.array([applied[f"Predicted x{end}"] for end in ("", " low", " high")])
    assert found[:, 0] == pytest.approx((unknown.x, *unknown.ci)) and np.isnan(found[:, 1]).all()
