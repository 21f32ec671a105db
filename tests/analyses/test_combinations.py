"""Options that are each right alone, taken together."""

import json
import pickle

import numpy as np
import pytest
from pypdf import PdfReader
from pytest import approx
from scipy.signal import lfilter

import bothways
from bothways.analyses.registry import KINDS
from bothways.cli.commands import main
from bothways.inference.prediction import predict
from bothways.methods.registry import METHODS
from bothways.output.pages.presentations import present
from bothways.progress import unwatched
from bothways.project.file import save_project
from bothways.project.project import Project
from bothways.project.unasked import new_analysis
from tests.support import noisy_line

X, Y = noisy_line(30, noise=1)
RISING = np.geomspace(1, 100, 40)


def repeated(power):
    rng = np.random.default_rng(0)
    return {name: RISING + 0.04 * RISING**power * rng.normal(size=40) for name in ("x", "x2", "y", "y2")}


def test_a_new_reading_has_its_error_as_well_as_the_real_scatter():
    rng, x = np.random.default_rng(0), np.linspace(20, 100, 3000)
    y = x + rng.normal(0, 1, 3000) + rng.normal(0, 3, 3000)
    (fit,) = bothways.fit(x, y, method="intrinsic-scatter", x_sd=0, y_sd=3).result.fits
    assert np.ptp(predict(fit, "x", np.array([60.0])).new_ci) == approx(2 * 1.96 * np.hypot(1, 3), rel=0.05)


def test_a_loops_headings_name_nothing_that_it_varies():
    text = repr(bothways.loop(X, Y, method="y-on-x", over={"level": [0.5, 0.9], "test_slope": [1, 2]}))
    assert "% CI" not in text and "p (slope)" in text


def test_a_loop_says_when_a_run_has_another_interval():
    found = bothways.loop(X, Y, method="theil-sen", over={"interval": ["analytic", "jackknife"]})
    assert any("jackknife interval is not valid" in note for note in found.notes)


def test_runs_that_generate_their_points_all_have_as_many():
    data = bothways.generate(x_noise=10)
    found = bothways.loop(data=data, exclude=[1, 2, 3], over={"x_noise": [1, 10]}, method="y-on-x")
    assert [fit.n for fit in found.fits] == [101, 101]


@pytest.mark.parametrize(
    ("data", "options", "method"),
    [
        (repeated(0), {"x_replicates": "x2", "y_replicates": "y2"}, "deming"),
        (repeated(1), {"x_replicates": "x2", "y_replicates": "y2"}, "weighted-deming"),
        (repeated(0), {"x_sd": 0.04, "y_sd": 0.04, "log_x": True, "log_y": True}, "york"),
        (repeated(1) | {"y": -repeated(1)["y"]}, {"x_cv": 0.04, "y_cv": 0.04}, "york"),
    ],
)
def test_the_simulation_tries_the_method_that_suits_the_errors(data, options, method):
    found = bothways.simulate("x", "y", data=data, replicates=10, **options)
    assert {each.method for each in found.methods} & {"deming", "weighted-deming", "york"} == {method, "york"}


@pytest.mark.parametrize("analyse", [bothways.loop, bothways.optimise, bothways.simulate])
def test_every_analysis_says_how_deming_reads_an_sd_on_a_log_axis(analyse):
    more = {"replicates": 10} if analyse is bothways.simulate else {}
    found = analyse("x", "y", data=repeated(1), method="deming", x_sd=0.1, y_sd=0.1, log_x=True, **more)
    assert any("log₁₀ units" in note for note in found.notes)


def test_an_x_intercept_is_in_the_columns_units():
    y = 2 * np.log10(RISING / 5) + np.tile([0.01, -0.01], 20)
    (found,) = bothways.fit(RISING, y, log_x=True, method="y-on-x", derived="x-intercept").derived
    assert found.ci[0] < 5 < found.ci[1] and found.value == approx(5, rel=0.01)


def test_the_paragraph_claims_only_what_was_done():
    data = {"x": X, "y": Y, "site": ["A", "B"] * 15}
    grouped = bothways.fit("x", "y", data=data, group="site", through_origin=True).methods_paragraph()
    assert "common slope" in grouped and "Wald" not in grouped
    assert "band" not in bothways.fit(X, Y, interval="none", predict_y=1).methods_paragraph()
    assert (
        "through the origin"
        in bothways.simulate(X, Y, through_origin=True, replicates=10).methods_paragraph()
    )


@pytest.mark.parametrize(
    ("analyse", "message"),
    [
        (lambda: bothways.simulate(true_slope=-5, replicates=10), "truth taken from data"),
        (lambda: bothways.optimise(X, Y, through_origin=True, intercept_min=5), "no intercept"),
        (lambda: bothways.fit("x", "y", data=repeated(0), x_replicates="x2", x_sd=1), "declared twice"),
        (lambda: bothways.calibrate(X, Y, standard_addition=True, weights="1/x"), "X is not the level"),
        (lambda: bothways.agree(X, Y, log_x=True, log_y=True, intercept_within=5), "needs linear axes"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(analyse, message):
    with pytest.raises(bothways.BothwaysError, match=message):
        analyse()


def random_options(rng):
    def some(*choices):
        return choices[rng.integers(len(choices))]

    errors = some(
        {},
        {"x_sd": some(0, 0.1), "y_sd": 0.1},
        {"x_cv": 0.04, "y_cv": some(0, 0.04)},
        {"x_sd_column": "s", "y_sd_column": "s"},
        {"x_replicates": "x2", "y_replicates": "y2"},
    )
    switches = {key: rng.random() < 0.25 for key in ("log_x", "log_y", "through_origin")}
    rows = {
        "subject": "who",
        "weights": some("1/x", "1/y2", "s"),
        "y_limit_column": "flag",
        "filter": "s < 3",
    }
    rows = {key: value for key, value in rows.items() if rng.random() < 0.25}
    method = "y-on-x" if "weights" in rows and rng.random() < 0.7 else some(*METHODS)
    interval = some("default", "default", "none", "jackknife", "bca", "time-series", "posterior")
    return errors | switches | rows | {"method": method, "interval": interval}


def assert_agrees_with_its_interval(fit):
    if fit.slope_ci and fit.slope_test and np.isfinite(fit.slope_ci).all():
        (low, high), p_value = fit.slope_ci, fit.slope_test.p_value
        # 99 resamples give p in steps of 0.02.
        assert (p_value > 0.05) == (low <= 1 <= high) or abs(p_value - 0.05) < 0.02


@pytest.mark.parametrize("seed", range(40))
def test_any_combination_is_shown_whole_or_refused(seed):
    rng = np.random.default_rng(seed)
    data = {name: values[::4] for name, values in repeated(1).items()}
    data |= {"s": RISING[::4] / 25, "site": ["A", "B"] * 5, "who": list("aabbccddee"), "flag": [1] + [0] * 9}
    if seed % 2:
        data["when"] = np.datetime64("2024-01-01") + np.arange(10, dtype="m8[D]")
    robust = {"robust": seed % 3 == 0}
    asked = {"derived": "x-intercept", "test_slope": 1, "group": "site" if rng.random() < 0.3 else None}
    analyses = {
        bothways.fit: asked | robust | {"predict_x": 5, "predict_y": 5, "resamples": 99},
        bothways.agree: asked | {"levels": 5, "allowable_percent": 5, "resamples": 99},
        bothways.loop: asked | robust | {"over": "level=0.8,0.9", "resamples": 99},
        bothways.optimise: {},
        bothways.simulate: {"group": asked["group"], "replicates": 10, "interval": "none", "scatter_in": "y"},
    }
    for analyse, own in analyses.items():
        try:
            answer = analyse("x", "y", data=data, **random_options(rng) | own)
        except bothways.BothwaysError:
            continue
        assert "Bothways" in answer.methods_paragraph() and "nan" not in repr(answer)
        json.dumps(answer.as_json(), allow_nan=False)
        assert pickle.loads(pickle.dumps(answer)).as_json() == answer.as_json()
        for fit in answer.fits if analyse in (bothways.fit, bothways.agree) else ():
            assert_agrees_with_its_interval(fit)
        for page in present(answer.result).pages():
            assert page.key == "bias" or not page.figure or page.figure(unwatched).panels
            assert all(table.columns() for table in (page.tables(unwatched) if page.tables else ()))


def test_an_exact_y_adds_nothing_to_a_new_reading():
    (fit,) = bothways.fit(
        "x", "y", data=repeated(1), method="intrinsic-scatter", x_cv=0.01, y_cv=0
    ).result.fits
    assert fit.new_point_sd(5.0, x_is_measured=False) == approx(fit.scatter * np.sqrt(fit.n / (fit.n - 2)))


def test_a_comparison_is_not_led_to_log_axes():
    def offers_logs(analyse):
        notes = analyse("x", "y", data=repeated(1)).result.notes
        return any("log_x" in note.action.changes for note in notes if note.action)

    assert offers_logs(bothways.fit) and not offers_logs(bothways.agree)


def test_differences_that_drift_with_the_level_say_so():
    x, y = repeated(1)["x"], repeated(1)["y"]
    assert "differences fall" in repr(bothways.agree(x, y + 1, differences="percent"))
    assert "But the differences" not in repr(bothways.agree(x, 1.1 * x, differences="percent"))


def test_a_cv_that_was_meant_in_percent_is_questioned():
    notes = bothways.fit("x", "y", data=repeated(1), x_cv=7, y_cv=0.07).result.notes
    assert [note.action.changes for note in notes if "CV of" in note.text] == [{"x_cv": 0.07}]


@pytest.mark.parametrize("shift", [0, 3])
def test_an_outlier_is_simulated_as_one_and_not_as_real_scatter(shift):
    x, y = repeated(0)["x"], repeated(0)["y"] + shift * (np.arange(40) == 20)
    found = bothways.simulate(x, y, x_sd=0.04, y_sd=0.04, replicates=10)
    assert any("outliers like yours, in 2.5%" in note for note in found.notes) == bool(shift)
    assert not any("takes the excess for real scatter" in note for note in found.notes)


def test_a_loop_needs_a_decay_constant_for_an_age_but_may_vary_it():
    with pytest.raises(bothways.BothwaysError, match="decay constant"):
        bothways.loop(X, Y, derived="age")
    found = bothways.loop(X, Y, method="y-on-x", derived="age", over={"decay_constant": [1, 2]})
    assert [fit.derived[0].value for fit in found.fits] == approx(np.log1p(np.polyfit(X, Y, 1)[0]) / [1, 2])


def test_the_optimiser_shows_a_weighted_line():
    found = bothways.optimise(RISING, repeated(1)["y"], weights="1/x2")
    slope = np.polyfit(RISING, repeated(1)["y"], 1, w=1 / RISING)[0]
    assert found.as_json()["fits"][0]["slope"] == approx(slope, rel=1e-4)


@pytest.mark.parametrize("interval", ["bootstrap", "bca"])
def test_a_slope_beyond_every_resample_is_rejected(interval):
    x = np.geomspace(1, 30, 12)
    options = {"method": "y-on-x", "interval": interval, "resamples": 99}
    for value in (-100, 100):
        assert bothways.fit(x, x**1.5, test_slope=value, **options).slope_test.p_value == 0.02


def test_a_formulas_intercept_is_the_one_at_the_pivot():
    b, a = np.polyfit(X, Y, 1)
    found = bothways.fit(X, Y, method="y-on-x", pivot=20, derived=["h = 2 * intercept", "x-intercept"])
    assert [each.value for each in found.derived] == approx([2 * (a + 20 * b), -a / b])
    assert found.derived[0].ci == approx(2 * np.array(found.intercept_ci), rel=1e-6)


def drifting(rng, n, rho):
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], rng.normal(size=n + 200))[200:]


@pytest.mark.parametrize(("n", "rho", "noise"), [(200, 0.8, 0), (700, 0.95, 0.6)])
def test_a_comparison_of_two_time_series_holds_the_truth(n, rho, noise):
    rng, held = np.random.default_rng(0), []
    when = np.datetime64("2024-01-01") + np.arange(n, dtype="m8[D]")
    for _ in range(120):
        x = 20 + 5 * drifting(rng, n, 0.9)
        y = x + np.sqrt(1 - noise**2) * drifting(rng, n, rho) + noise * rng.normal(size=n)
        order = rng.permutation(n)
        data = {"when": when[order], "x": x[order], "y": y[order]}
        found = bothways.agree("x", "y", data=data, method="y-on-x", levels=20)
        limits = found.bland_altman
        truths = (limits.bias_ci, 0), (limits.upper_limit_ci, 1.96), (found.levels[0].bias_ci, 0)
        held.append([*(low < truth < high for (low, high), truth in truths), found.linearity.linear])
    assert np.mean(held, axis=0) == approx([0.95] * 4, abs=0.05)
    assert (
        "follows the one before it in time" in found.methods_paragraph().partition("limits of agreement")[2]
    )


def test_a_pairing_gives_its_own_columns_and_groups(tmp_path):
    rows = [
        (f"S{n}", test, side, size * (n + 1) * gain + n % 3)
        for n in range(8)
        for test, size in (("Na", 10), ("Cl", 30))
        for side, gain in (("A", 1), ("B", 2))
    ]
    long = dict(zip(("Sample", "Analyte", "Instrument", "Result"), zip(*rows, strict=True), strict=True))
    paired = bothways.pair(long, by=["Sample", "Analyte"], side="Instrument", value="Result", x="B", y="A")
    bothways.agree(paired).save(tmp_path / "paired.bothways")
    found = bothways.fit(tmp_path / "paired.bothways", method="y-on-x")
    assert {fit.group: fit.slope for fit in found.fits} == approx({"Na": 0.5, "Cl": 0.5}, abs=0.01)
    assert bothways.fit("A", "B", data=paired, method="y-on-x").slope == approx(2, abs=0.01)


def test_a_projects_report_leaves_out_the_fit_that_came_with_the_import(tmp_path):
    project = Project().adding_dataset(bothways.generate()).adding_analysis(new_analysis(1))
    for more, has_fit in ((None, True), (new_analysis(1, KINDS["agree"]), False)):
        save_project(project.adding_analysis(more) if more else project, tmp_path / "p.bothways")
        assert main(["run", str(tmp_path / "p.bothways"), "--report", str(tmp_path / "p.pdf")]) == 0
        text = "".join(page.extract_text() for page in PdfReader(tmp_path / "p.pdf").pages)
        assert ("Bisector" in text) == has_fit


def test_a_reference_that_was_paired_second_is_questioned(tmp_path):
    for name, values in (("sensor", Y), ("reference", X)):
        rows = (f"S{number},{value}" for number, value in enumerate(values))
        (tmp_path / f"{name}.csv").write_text("\n".join(["Sample,PM", *rows]))
    for names, questioned in ((("sensor", "reference"), True), (("reference", "sensor"), False)):
        paired = bothways.pair(*(tmp_path / f"{name}.csv" for name in names), by="Sample")
        assert any("it is on Y" in note for note in bothways.agree(paired).notes) == questioned


@pytest.mark.parametrize("method", ["y-on-x", "geometric-mean", "intrinsic-scatter", "york", "theil-sen"])
@pytest.mark.parametrize(
    "options", [{"y_limit_column": "flag"}, {"robust": True}, {"subject": "who"}, {"interval": "time-series"}]
)
def test_the_slopes_test_turns_at_its_limits(method, options):
    data = {"x": X[:14], "y": Y[:14], "flag": Y[:14] == Y[:14].min(), "who": np.arange(14) // 2}
    options = options | {"data": data, "method": method, "x_sd": 0.3, "y_sd": 0.3}
    for limit in bothways.fit("x", "y", **options).slope_ci:
        assert bothways.fit("x", "y", test_slope=limit, **options).slope_test.p_value == approx(0.05)


def test_nothing_derived_from_an_unbounded_slope_is_bounded():
    found = bothways.fit(
        X, np.tile([1, -1, -1, 1, 0], 6), method="x-on-y", interval="bootstrap", derived="slope"
    )
    assert found.slope_ci == found.derived[0].ci == (-np.inf, np.inf)
