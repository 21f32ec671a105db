import re
import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import bothways
from bothways.analyses.simulate.trials import median_with_error
from bothways.analyses.simulate.truth import Spread, errors_too_large
from bothways.inference.fitting import fit_line
from bothways.methods.registry import METHODS
from bothways.options import Settings


def measured(n, seed=0, scatter=0.7, error=0.3):
    true_x, ex, ey, s = np.random.default_rng(seed).normal(size=(4, n))
    return true_x + error * ex, true_x + error * ey + scatter * s


@pytest.mark.parametrize("distribution", ["gaussian", "uniform"])
def test_the_generators_noise(distribution):
    data = bothways.generate(
        x_slope=0, y_slope=0, x_noise=2, y_noise=3, n_max=50_000, distribution=distribution
    )
    shape = stats.norm() if distribution == "gaussian" else stats.uniform(-(3**0.5), 12**0.5)
    assert stats.kstest(np.append(data["xn"] / 2, data["yn"] / 3), shape.cdf).pvalue > 0.01
    assert abs(np.corrcoef(data["xn"], data["yn"])[0, 1]) < 0.015


def test_the_generators_relative_noise_scatter_and_outliers():
    data = bothways.generate(
        n_min=1,
        n_max=50_000,
        x_noise=0,
        x_relative_noise=0.1,
        y_noise=3,
        scatter=4,
        outliers=0.1,
        intercept=7,
    )
    assert np.array_equal(data["y"], 7 + 2 * data["n"]) and np.std(data["xn"] / data["x"]) == approx(
        0.1, rel=0.02
    )
    assert np.var(data["yn"] - data["y"]) == approx(25 * (1 + 0.1 * 100), rel=0.07)


def test_y_on_x_is_attenuated_as_theory_says():
    score = bothways.simulate(method="y-on-x", n_max=999, x_noise=200, replicates=500).methods[0]
    true_variance = np.var(np.arange(1000))
    expected = 2 * true_variance / (true_variance + 200**2) - 2
    assert score.median_bias == approx(expected, abs=3 * score.median_bias_se + 0.002) and score.coverage == 0


def test_with_exact_x_y_on_x_is_unbiased_and_covers():
    score = bothways.simulate(method="y-on-x", n_max=19, x_noise=0, replicates=20_000).methods[0]
    se = 5 / np.sqrt(20 * np.var(np.arange(20)))
    assert score.coverage == approx(0.95, abs=3 * score.coverage_se)
    assert abs(score.median_bias) < 3 * score.median_bias_se
    assert score.median_absolute_error == approx(0.67449 * se, abs=3 * score.median_absolute_error_se)
    assert score.coverage_se == approx(np.sqrt(0.95 * 0.05 / 20_000), rel=0.05)


def test_the_monte_carlo_error_of_a_median():
    values = stats.norm.ppf((np.arange(10_000) + 0.5) / 10_000)
    assert median_with_error(values) == approx((0, np.sqrt(np.pi / 2) / 100), abs=1e-5)


def test_real_scatter_misleads_the_methods_as_published():
    methods = ["deming", "geometric-mean", "y-on-x", "bces"]
    found = bothways.simulate(
        *measured(200),
        x_sd=0.3,
        y_sd=0.3,
        method=methods,
        scatter_in="y",
        true_slope=1,
        true_x_sd=1,
        true_scatter=0.7,
        sample_size=1000,
        replicates=300,
    )
    assert [1 + score.median_bias for score in found.methods] == approx([1.27, 1.20, 0.92, 1], abs=0.01)
    assert [method.id for method in found.advice.best] == ["bces"]
    assert "assuming that the scatter is in Y" in found.notes[0]


def test_it_repeats_from_its_seed_whatever_else_is_ticked():
    def slopes(seed, *others):
        return bothways.simulate(method=["y-on-x", *others], seed=seed, replicates=600).methods[0].slopes

    assert np.array_equal(slopes(1), slopes(1, "orthogonal")) and not np.array_equal(slopes(1), slopes(2))


def test_memory_does_not_grow_with_replicates_times_points(monkeypatch):
    # With threads, the peak depends on how their batches happen to overlap.
    monkeypatch.setattr("bothways.parallel.cores", lambda: 1)
    peaks = []
    for replicates in (100, 100, 1000):
        tracemalloc.start()
        bothways.simulate(n_max=999, replicates=replicates, method=["y-on-x", "bisector"])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 500_000  # Keeping the points would take 14 MB more.


def test_large_data_get_fewer_and_smaller_samples_and_are_told_so(monkeypatch):
    monkeypatch.setattr("bothways.analyses.simulate.truth.MAX_POINTS", 100)
    monkeypatch.setattr("bothways.analyses.simulate.analysis.USUAL_POINTS_DRAWN", 30_000)
    x, y = measured(500)
    found = bothways.simulate(x, y, method="y-on-x", scatter_in="y")
    assert found.replicates == len(found.methods[0].slopes) == 300
    assert "has 100 points; yours has 500. At your size" in " ".join(found.notes)
    assert bothways.simulate(x, y, method="y-on-x", scatter_in="y", replicates=400).replicates == 400


def test_failures_are_counted_and_do_not_count_as_covering():
    score = bothways.simulate(method="x-on-y", y_slope=0, y_noise=0, replicates=50).methods[0]
    assert score.failures == 50 and np.isnan(score.coverage)


def test_each_assumed_truth_reproduces_the_datas_moments():
    x, y = measured(5000)
    found = bothways.simulate(x, y, x_sd=0.3, y_sd=0.3, replicates=10)
    assert [truth.slope for truth in found.populations.values()] == approx([1, 1.49, 1.49**0.5], abs=0.04)
    for truth in found.populations.values():
        spread = Spread.of(truth)
        assert (spread.xx, spread.xy, spread.yy) == approx(np.cov(x, y).ravel()[[0, 1, 3]], rel=1e-3)


def test_a_declared_cv_follows_the_true_values_and_is_known_only_at_the_measured_ones():
    x, y = np.add(measured(50), 20)
    truth = bothways.simulate(x, y, x_cv=0.01, y_cv=0.02, true_slope=3, replicates=10).populations["y"]
    sample = truth.draw(np.random.default_rng(0), 2).sample(1)
    assert truth.exact.y_error.sd == approx(0.02 * truth.exact.y) and sample.y_error.sd == approx(
        0.02 * sample.y
    )


@pytest.mark.parametrize("x_sd", [0, 0.3])
def test_it_asks_where_the_scatter_lies_when_the_answer_hangs_on_that(x_sd):
    x, y = measured(300, error=x_sd)
    found = bothways.simulate(x, y, x_sd=x_sd, y_sd=0.3, replicates=200)
    assert found.advice.best == [] and "Where does the scatter lie?" in found.notes[0]
    assert "york" in [score.method for score in found.methods]
    (xx, xy), (_, yy) = np.cov(x, y) - np.diag([x_sd**2, 0.3**2])
    implied = {"y": xy / xx, "x": yy / xy, "shared": np.sqrt(yy / xx)}
    for note, (place, slope) in zip(found.result.notes[1:4], implied.items(), strict=True):
        assert float(note.text.split()[-1].rstrip(".")) == approx(slope, rel=1e-3)
        assert note.action.changes == {"scatter_in": place}
        assert bothways.simulate(x, y, x_sd=x_sd, y_sd=0.3, replicates=400, **note.action.changes).advice.best


def test_a_little_real_scatter_needs_no_question():
    found = bothways.simulate(*measured(30, 1, scatter=0.1, error=0.05), x_sd=0.05, y_sd=0.05, replicates=400)
    assert len(found.populations) == 3 and "wherever the real scatter lies" in found.notes[0]


def test_no_line_is_named_if_none_holds_the_truth():
    found = bothways.simulate(method=["y-on-x", "x-on-y"], x_noise=20, y_noise=40, replicates=200)
    assert found.advice.best == [] and "misses too often" in found.notes[0]


@pytest.mark.parametrize(
    "method", ["y-on-x", "x-on-y", "geometric-mean", "bisector", "deming", "bces", "york"]
)
@pytest.mark.parametrize("relative", [0, 0.02, 0.1])
def test_coverage_is_that_of_the_intervals_that_a_fit_gives(method, relative):
    noise = {"x_noise": 1, "y_noise": 1, "y_relative_noise": relative, "n_max": 19, "seed": 3}
    found = bothways.simulate(method=method, replicates=150, **noise)
    samples = found.populations["none"].draw(np.random.default_rng(3), 150)
    fits = [fit_line(METHODS[method], samples.sample(index), Settings()) for index in range(150)]
    assert found.methods[0].coverage == np.mean([fit.slope_ci[0] <= 2 <= fit.slope_ci[1] for fit in fits])


def test_a_slow_method_gets_fewer_data_sets_unless_the_number_is_set(monkeypatch):
    monkeypatch.setattr("bothways.analyses.simulate.analysis.USUAL_IF_SLOW", 20)
    for given, counts in (({}, [2000, 20]), ({"replicates": 30}, [30, 30])):
        found = bothways.simulate(method=["deming", "york"], **given)
        assert [len(score.slopes) for score in found.methods] == counts
        assert found.methods[1].slopes == approx(found.methods[0].slopes[: counts[1]])


@pytest.mark.parametrize("declared", [{}, {"y_sd": 0.3}])
def test_without_both_errors_no_method_wins(declared):
    x, y = measured(50)
    found, t = bothways.simulate(x, y, replicates=100, **declared), stats.t.ppf(0.975, 48)
    forward, back = stats.linregress(x, y), stats.linregress(y, x)
    assert found.advice.best == [] and "no line can be called best" in found.notes[0]
    assert found.slope_range == approx(
        (forward.slope - t * forward.stderr, 1 / (back.slope - t * back.stderr))
    )


def test_a_win_that_was_assumed_says_so():
    notes = bothways.simulate(*measured(50), scatter_in="y", replicates=300).notes
    assert "follows from assuming" in notes[0] and "The data alone" in notes[1]


def test_y_on_x_predicts_best_although_x_has_error():
    found = bothways.simulate(x_noise=20, purpose="predict")
    assert [method.id for method in found.advice.best] == ["y-on-x"]


def test_equal_methods_are_tied():
    found = bothways.simulate(method=["geometric-mean", "yfe", "y-on-x"], x_noise=10, y_noise=20)
    assert {method.id for method in found.advice.best} == {"geometric-mean", "yfe"} and "tied" in found.notes[
        0
    ]


def test_errors_are_called_too_large_only_when_they_are():
    def objects(seed, declared):
        return errors_too_large(
            bothways.fit(*measured(40, seed, 0), x_sd=declared, y_sd=declared).observations.points
        )

    assert sum(objects(seed, 0.3) for seed in range(200)) <= 4 and objects(0, 0.6)
    found = bothways.simulate(*measured(40, 0, 0), x_sd=0.4, y_sd=0.4, replicates=10)
    assert list(found.populations) == ["none"]


def test_one_click_gives_the_fit_the_winner_with_its_errors():
    found = bothways.simulate(method=["y-on-x", "deming"], x_noise=20, replicates=100)
    changes = found.result.notes[0].action.changes
    assert (changes["method"], changes["x_sd"], changes["y_sd"]) == (("deming",), 20, 5)


def test_bias_against_the_share_of_error():
    methods = ["x-on-y", "geometric-mean", "y-on-x"]
    bias = bothways.simulate(method=methods, x_noise=10, y_noise=20).bias_by_share()
    assert bias[[0, 1, 2], [0, 5, 10]] == approx(0, abs=0.03) and (np.diff(bias, axis=0) < 0).all()
    assert bias[2, 0] == approx(2 * (850 / 950) ** 2 - 2, abs=0.03)


def test_of_those_that_are_tied_the_least_biased_leads():
    found = bothways.simulate(x_noise=0.5, y_noise=1, method=["x-on-y", "geometric-mean", "y-on-x"])
    assert len(found.advice.best) == 3 and found.advice.best[0].id == "geometric-mean"


def test_the_truth_of_grouped_data_is_that_of_the_largest_group():
    x, y = measured(50, scatter=0)
    data = {"x": np.r_[x[:20], x], "y": np.r_[100 - y[:20], y], "site": ["dry"] * 20 + ["wet"] * 50}
    errors = {"x_sd": 0.3, "y_sd": 0.3, "replicates": 50}
    grouped = bothways.simulate("x", "y", data=data, group="site", **errors)
    assert grouped.true_slope == approx(bothways.simulate(x, y, **errors).true_slope)
    assert grouped.rows == {"read": 70, "used": 50} and "largest group, wet," in grouped.notes[0]


@pytest.mark.parametrize("scatter", [0, 0.1])
def test_the_chance_errors_of_poor_points_are_not_taken_for_real_scatter(scatter):
    def assumed(seed):
        rng, x, sd = np.random.default_rng(seed), np.linspace(0, 100, 60), np.tile([0.02, 2.0], 30)
        y = x + np.hypot(sd, scatter) * rng.normal(size=60)
        found = bothways.simulate(x, y, x_sd=0 * x, y_sd=sd, method="y-on-x", scatter_in="y", replicates=10)
        return next(iter(found.result.populations.values())).y_scatter

    assert [assumed(seed) for seed in range(8)] == approx([scatter] * 8, abs=0.04)


def test_a_narrow_range_has_the_digits_to_tell_its_ends_apart():
    x = np.linspace(0, 1000, 2000)
    y = 0.004 * x + np.random.default_rng(0).normal(0, 1e-4, 2000)
    found = bothways.simulate(x, y, replicates=10)
    low, high = map(float, re.search(r"between (\S+) and (\S+),", " ".join(found.notes)).groups())
    assert low < np.polyfit(x, y, 1)[0] < high


def test_y_on_x_leads_a_tie_in_predicting():
    found = bothways.simulate(x_noise=0.05, y_noise=0.1, purpose="predict")
    assert len(found.advice.best) == 5 and found.advice.best[0].id == "y-on-x"


@pytest.mark.parametrize(("scatter", "method"), [(0, "deming"), (12, "intrinsic-scatter")])
def test_when_no_usual_line_suits_generated_data_the_note_offers_one_that_does(scatter, method):
    options = {"x_noise": 20, "y_noise": 25, "scatter": scatter, "replicates": 300}
    note = bothways.simulate(**options).result.notes[0]
    assert "None of these" in note.text and note.action.changes["method"][-1] == method
    assert bothways.simulate(**options, **note.action.changes).result.advice.best[0].id == method
