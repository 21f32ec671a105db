"""Values that are only limits."""

import pickle

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

import bothways
from bothways.points.estimated.density import log_quadrant
from tests.likelihood import direct

X = [0.3, 0.9, 1.4, 1.8, 2.2, 2.9, 3.1, 3.8, 4.4, 4.9, 5.3, 6.1, 6.6, 7.2, 7.9, 8.5, 9.0, 9.8]
Y = ["<2", "<2", 2.6, "<2", "<2", 3.9, 2.4, 4.1, 3.5, 5.8, 4.4, 6.9, 5.7, 7.7, 6.8, ">8", ">8", ">8"]
Y = list(map(str, Y))
SURVREG = (0.0230757584405, 0.9838133162696, 0.8275967235833, 0.5476118740244, 0.1038885240935)
"""From tests/peers/ask_survreg.R: the intercept, the slope, the scale, and the two standard errors."""
FLAGS = {"x_limit_column": "x flag", "y_limit_column": "y flag"}
ERRORS = {"x_sd_column": "sx", "y_sd_column": "sy"}


def as_survreg(fit):
    return fit.intercept, fit.slope, fit.residual_sd, fit.intercept_se, fit.slope_se


def test_y_on_x_equals_survreg():
    assert as_survreg(bothways.fit(X, Y)["y-on-x"]) == approx(SURVREG, rel=1e-6)


def test_through_the_origin_equals_survreg():
    fit = bothways.fit(X, Y, method="y-on-x", through_origin=True)
    assert (fit.slope, fit.residual_sd, fit.slope_se) == approx(
        (0.9878091024797, 0.8301209417406, 0.0427226584332)
    )


def test_log_axes_equal_survreg():
    expected = 0.0586323519327, 0.9265526547150, 0.1025447978748, 0.0817304303314, 0.1198072214371
    assert as_survreg(bothways.fit(X, Y, method="y-on-x", log_x=True, log_y=True)) == approx(expected)


def test_x_on_y_with_limits_in_x_is_the_same_regression():
    assert bothways.fit(Y, X, method="x-on-y").inverse_slope == approx(SURVREG[1])


@pytest.mark.parametrize(("scale", "shift"), [(1e-100, 0), (1e100, 0), (1, 1e6)])
def test_units_do_not_matter(scale, shift):
    assert bothways.fit(np.array(X) * scale + shift, Y, method="y-on-x").slope * scale == approx(SURVREG[1])


@pytest.mark.parametrize(
    ("below", "above", "measured"),
    [("<", ">", ""), ("1", ">", "0"), ("TRUE", "≥", "FALSE"), ("ND", ">", "=")],
)
def test_flags_in_a_column(below, above, measured):
    flags = [{"<": below, ">": above}.get(cell[0], measured) for cell in Y]
    data = {"x": X, "y": [float(cell.lstrip("<>")) for cell in Y], "remark": flags}
    assert bothways.fit("x", "y", data=data, y_limit_column="remark")["y-on-x"].slope == approx(SURVREG[1])
    data["remark"][3] = "maybe"
    with pytest.raises(bothways.BothwaysError, match="remark is maybe in row 4"):
        bothways.fit("x", "y", data=data, y_limit_column="remark")


@pytest.mark.parametrize(
    ("scale", "below", "above", "decimal"),
    [
        (1, "< 2,0", "≥8", ","),
        (1, "<=2.000", "> 8 mg/L", "."),
        (1000, "<2,000", ">8e3", "."),
        (1000, "<2.000", ">8 000", ","),
    ],
)
def test_limits_as_people_write_them(tmp_path, scale, below, above, decimal):
    cells = [{"<": below, ">": above}.get(y[0]) or f"{scale * float(y):.1f}".replace(".", decimal) for y in Y]
    rows = [f"{str(x).replace('.', decimal)};{y}" for x, y in zip(X, cells, strict=True)]
    (tmp_path / "a.csv").write_text("\n".join(["x;y (mg/L)", *rows]), encoding="utf-8")
    assert bothways.fit(tmp_path / "a.csv", method="y-on-x").slope == approx(scale * SURVREG[1])


def test_a_limit_with_no_number_is_left_out_with_a_warning():
    found = bothways.fit([*X, 1], [*Y, "<LOD"], method="y-on-x")
    assert found.slope == approx(SURVREG[1]) and any("needs its number" in note for note in found.notes)


def test_a_limit_needs_no_error_of_its_own():
    errors = [None if cell[0] in "<>" else 0.0 for cell in Y]
    found = bothways.fit(X, Y, x_sd=0, y_sd=errors, method="intrinsic-scatter")
    assert (found.n, found.slope, found.scatter) == approx((18, *SURVREG[1:3]))


def test_limits_in_both_give_every_line_the_most_likely_moments():
    data = direct.sample(1, 30, x_below=4.3, y_below=9, y_above=14)
    (mu, a, tau, b, sigma), _ = direct.maximum(
        lambda *theta: direct.about_a_line(data, *theta, errors=False), [5, 1, 1.5, 2, 1]
    )
    xx, xy, yy = tau**2, b * tau**2, (b * tau) ** 2 + sigma**2
    major = np.linalg.eigh([[xx, xy], [xy, yy]])[1][:, 1]
    expected = {"y-on-x": b, "x-on-y": yy / xy, "geometric-mean": (yy / xx) ** 0.5, "yfe": (yy / xx) ** 0.5}
    expected["orthogonal"] = expected["deming"] = major[1] / major[0]
    for fit in bothways.fit("x", "y", data=data, method=list(expected), x_sd=1, y_sd=1, **FLAGS).fits:
        assert (fit.slope, fit.line.y_at(mu)) == approx((expected[fit.method], a + b * mu), rel=1e-4)


@pytest.mark.parametrize(("place", "shape"), [("y", (0, 1)), ("x", (1, 0)), ("perpendicular", (1, 1))])
def test_real_scatter_in_any_direction_with_its_profile_limits(place, shape):
    data = direct.sample(2, 40, y_below=9)
    theta, best = direct.maximum(lambda *theta: direct.about_a_line(data, *theta, shape), [5, 1, 1.5, 2, 0.5])
    fit = bothways.fit("x", "y", data=data, method="intrinsic-scatter", scatter_in=place, **FLAGS, **ERRORS)
    assert (fit.slope, fit.scatter) == approx((theta[3], abs(theta[4])), rel=1e-4)
    for end in fit.scatter_ci:
        _, held = direct.maximum(lambda *rest, s=end: direct.about_a_line(data, *rest, s, shape), theta[:4])
        assert 2 * (best - held) == approx(3.841459, rel=1e-4) if end else 2 * (best - held) < 3.841459


@pytest.mark.parametrize(
    ("h", "k", "rho"), [(0, 0, 0.5), (1, -1, 0.99), (-7, -6, 0.6), (-3, -3, -0.9), (-9, 2, 0)]
)
def test_the_chance_of_a_quadrant_far_into_its_tail(h, k, rho):
    root = np.sqrt(1 - rho**2)
    expected, _ = integrate.quad(
        lambda t: stats.norm.pdf(t) * stats.norm.cdf((k - rho * t) / root), h - 12, h, epsabs=0, epsrel=1e-11
    )
    assert log_quadrant(np.array([h], float), np.array([k], float), rho, root) == approx(np.log(expected))


@pytest.mark.parametrize("noise", [0, 1e-9, 1e-5])
@pytest.mark.parametrize("in_x", [False, True])
def test_points_on_a_line(noise, in_x):
    x = np.arange(1.0, 13)
    y = ["<5", "<5", *map(str, 2 * x[2:] + noise * np.cos(7 * x[2:]))]
    given = ["<2.5", "<2.5", *map(str, x[2:])] if in_x else x
    for fit in bothways.fit(given, y).fits:
        assert fit.slope == approx(2, abs=1e-5)


def test_many_points_start_from_a_sample_and_reach_the_same_line():
    assert as_survreg(bothways.fit(X * 1001, Y * 1001, method="y-on-x"))[:3] == approx(SURVREG[:3])


@pytest.mark.parametrize("measured", [0, 2, 4])
def test_too_many_limits_are_refused(measured):
    y = ["<1"] * (30 - measured) + ["2.5", "1.2", "3", "2"][:measured]
    with pytest.raises(bothways.BothwaysError, match=f"Too many values are limits.*only {measured} of 30"):
        bothways.fit(np.arange(30), y)


@pytest.mark.parametrize("options", [{"method": "theil-sen"}, {"method": "york", "x_sd": 1, "y_sd": 1}])
def test_a_method_that_cannot_use_them_says_so(options):
    found = bothways.fit(X, Y, **options)
    x, y = np.array([(x, float(y)) for x, y in zip(X, Y, strict=True) if y[0] not in "<>"]).T
    assert (found.n, found.slope) == (11, bothways.fit(x, y, **options).slope)
    assert any("left out those 7 points" in note and "biased" in note for note in found.notes)
    assert found.as_json()["fits"][0]["limits"] == {"used": 0, "left_out": 7}


@pytest.mark.parametrize("log", [False, True])
def test_limits_in_a_skewed_x_get_a_warning(log):
    rng = np.random.default_rng(0)
    x = rng.lognormal(1, 0.7, 100)
    found = bothways.fit(
        [str(v) if v > 2 else "<2" for v in x], x * rng.lognormal(0, 0.1, 100), log_x=log, log_y=log
    )
    assert any("it is skewed" in note for note in found.notes) != log


def test_they_can_be_left_out():
    found = bothways.fit(X, Y, method="y-on-x", limits="leave-out")
    assert found.n == 11 and any("Leaving out 7 limits can bias" in note for note in found.notes)


def test_a_comparison_leaves_them_out_and_counts_those_that_agree():
    x = [*range(2, 12), "<1", "<1", ">20", 0.4, 3, "<1", None]
    y = [*np.arange(2, 12) + 0.1 * np.cos(range(10)), "<1", "<2", ">20", "<1", "<1", ">20", "<1"]
    found = bothways.agree(*([None if v is None else str(v) for v in each] for each in (x, y)))
    assert (found.rows["used"], found.beyond_range) == (10, {"pairs": 6, "agree": 4})
    assert any("In 4 of those 6" in note for note in found.notes)


def test_groups_loops_and_copies():
    doubled = [f"{y[0]}{2 * float(y[1:])}" if y[0] in "<>" else str(2 * float(y)) for y in Y]
    found = bothways.fit(X * 2, Y + doubled, group=[1] * 18 + [2] * 18, method="y-on-x")
    assert [fit.slope for fit in found.fits] == approx([SURVREG[1], 2 * SURVREG[1]])
    assert found.comparisons[0].common_slope.p_value < 0.01
    assert pickle.loads(pickle.dumps(found)).as_json() == found.as_json()
    assert bothways.loop(X, Y, over={"yfe": [1]}).fits[0].slope == approx(SURVREG[1])


@pytest.mark.parametrize("interval", ["jackknife", "bootstrap", "time-series"])
def test_other_intervals_are_of_the_same_size(interval):
    data = direct.sample(3, 300, y_below=10)
    usual, other = (
        bothways.fit("x", "y", data=data, method="y-on-x", interval=each, resamples=99, **FLAGS)
        for each in ("default", interval)
    )
    assert other.interval == interval and other.slope_se == approx(usual.slope_se, rel=0.35)


def test_the_generator_writes_limits():
    plain, cut = bothways.generate(), bothways.generate(y_detection_limit=50.5)
    assert [cut.column("yn").cell(row) == "<50.5" for row in range(101)] == list(plain["yn"] < 50.5)
    assert bothways.fit(cut).fits[0].n == 101


def test_a_simulation_has_the_limits_of_the_data():
    data = direct.sample(4, 80, y_below=11)
    found = bothways.simulate(
        "x", "y", data=data, method=["y-on-x", "theil-sen"], scatter_in="y", replicates=100, **FLAGS
    )
    samples = found.populations["y"].draw(np.random.default_rng(0), 200)
    assert np.mean(samples.y_limits < 0) == approx(np.mean(data["y flag"] == "<"), abs=0.05)
    uses, drops = found.methods
    assert abs(uses.median_bias) < 0.06 and drops.median_bias < -0.2


def test_limits_that_differ_are_simulated_as_often_as_they_occur():
    data = direct.sample(5, 100)
    data["y flag"] = np.where(np.arange(100) % 5 == 0, "<", "")
    data["y"] += data["y flag"] == "<"
    found = bothways.simulate("x", "y", data=data, method="y-on-x", scatter_in="y", replicates=10, **FLAGS)
    assert np.mean(found.populations["y"].draw(np.random.default_rng(1), 200).y_limits < 0) == approx(
        0.2, abs=0.02
    )


def test_a_few_huge_errors_do_not_set_the_slope_that_is_simulated():
    data = direct.sample(15, 100)
    data["sx"][:4] = 6
    found = bothways.simulate("x", "y", data=data, method="y-on-x", scatter_in="y", replicates=10, **ERRORS)
    assert found.true_slope == approx(2, abs=0.25)


def test_a_loop_says_when_it_left_limits_out():
    found = bothways.loop(X, Y, method="york", x_sd=1, over={"y_sd": [1, 2]})
    assert any("cannot use limits" in note for note in found.notes)


def test_the_slopes_interval_holds_when_errors_grow_with_x():
    x = np.linspace(10, 100, 100)
    errors = {"x_sd": 0.03 * x, "y_sd": 0.04 * x, "method": "intrinsic-scatter"}
    samples = np.random.default_rng(0).normal(x, [0.03 * x, 0.04 * x], (150, 2, 100))
    limits = np.array([bothways.fit(*sample, **errors).slope_ci for sample in samples])
    assert np.mean((limits[:, 0] < 1) & (limits[:, 1] > 1)) > 0.92
