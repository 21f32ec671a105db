"""What the pages say."""

import numpy as np
import pytest

import bothways
from bothways.options import Settings
from bothways.output.figures.figure import Curve
from bothways.output.figures.ticks import ticks
from bothways.output.pages.fit.equation import equation
from bothways.output.pages.presentations import present
from bothways.progress import unwatched
from tests.support import WORKED_X, WORKED_Y, noisy_line


def figure_of(answer, key="plot"):
    return next(page for page in present(answer.result, Settings()).pages() if page.key == key).figure(
        unwatched
    )


def test_the_axes_say_when_they_show_means():
    data = {"a": [1, 2, 3], "a2": [1.1, 2.2, 2.9], "b": [2, 4, 7]}
    panel = figure_of(bothways.fit("a", "b", data=data, x_replicates=["a2"])).panels[0]
    assert (panel.x.label, panel.y.label) == ("Mean of a, a2", "b")


def test_a_methods_groups_stand_together():
    data = {"x": WORKED_X * 2, "y": WORKED_Y * 2, "site": ["A"] * 5 + ["B"] * 5}
    answer = bothways.fit("x", "y", data=data, group="site", method=["y-on-x", "x-on-y"])
    rows = present(answer.result, Settings()).summary()[0].shown(9)
    assert [row[:2] for row in rows] == [["Y on X", "A"], ["Y on X", "B"], ["X on Y", "A"], ["X on Y", "B"]]


def test_a_groups_line_reaches_its_last_point():
    data = {"x": [0, 1, 2, 3, 9] * 2, "y": [0, 3, 6, 9, 10] * 2, "site": ["A"] * 5 + ["B"] * 5}
    panel = figure_of(bothways.fit("x", "y", data=data, group="site", method="geometric-mean")).panels[0]
    assert all(np.nanmax(mark.x) >= 9 for mark in panel.marks if isinstance(mark, Curve))


def test_a_loop_on_generated_data_marks_the_true_slope():
    answer = bothways.loop(data=bothways.generate(y_slope=3), over="x_noise=5,20")
    (true,) = (mark for mark in figure_of(answer, "trend").legend if mark.label == "True slope")
    assert true.y.tolist() == [3, 3]


def test_exclusions_too_many_for_a_legend_are_counted():
    answer = bothways.fit(*noisy_line(200), exclude=list(range(1, 100, 2)))
    assert "Excluded: 50 rows" in [mark.label for mark in figure_of(answer).legend]


def test_a_figure_without_its_legend_still_lists_exclusions(tmp_path):
    bothways.fit(WORKED_X, WORKED_Y, exclude=[2]).plot(tmp_path / "a.svg", no_legend=True)
    text = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "Excluded: row 2" in text and "Geometric mean" not in text


def test_a_word_compared_without_quotes_gets_the_hint():
    with pytest.raises(bothways.BothwaysError, match="quotes: 'adult'"):
        bothways.fit(
            "x", "y", data={"x": [1, 2], "y": [1, 2], "stage": ["adult"] * 2}, filter="stage = adult"
        )


def test_yorks_residuals_are_in_sds_and_their_squares_add_up_to_chi_square():
    x, y = noisy_line(12)
    sx, sy = np.linspace(1, 3, 12), np.linspace(4, 2, 12)
    answer = bothways.fit(x, y, method="york", x_sd=sx, y_sd=sy)
    panel = figure_of(answer).panels[1]
    expected = (y - answer.intercept - answer.slope * x) / np.hypot(sy, answer.slope * sx)
    assert panel.y.label == "Residual, σ" and panel.marks[0].y == pytest.approx(expected)
    assert np.sum(expected**2) / 10 == pytest.approx(answer.mswd)


def test_a_censored_cell_is_told_from_other_text():
    answer = bothways.fit("x", "y", data={"x": [1, 2, 3, 4, 5], "y": ["<LOD", "lost", "3", "4", "6"]})
    assert [each["reason"] for each in answer.as_json()["left_out"]] == [
        "y is only a limit",
        "y is not a number",
    ]


@pytest.mark.parametrize("cell", ["(3.75)", "(1.234,5)", "$(12)", "(8%)", "3.75-"])
def test_a_number_with_an_unclear_sign_is_left_out_for_that_reason(cell):
    answer = bothways.fit("x", "y", data={"x": [1, 2, 3, 4], "y": [cell, "3", "4", "6"]})
    (left_out,) = answer.as_json()["left_out"]
    assert left_out["reason"].startswith("y has an unclear sign") and left_out["rows"] == [1]


def test_a_decay_constant_alone_leads_to_the_age():
    assert (
        "The decay constant is not used yet." in bothways.fit(WORKED_X, WORKED_Y, decay_constant=1e-5).notes
    )


def assays(**options):
    rng = np.random.default_rng(0)
    true = np.geomspace(1, 100, 60)
    data = {name: true * rng.normal(1, 0.04, 60) for name in ("old", "old2", "new", "new2")}
    data = {"Sample ID": [f"S{row}" for row in range(60)], **data, "new": [np.nan, *data["new"][1:]]}
    repeats = {"x_replicates": "old2", "y_replicates": "new2", "replicate_error": "cv"}
    return bothways.agree("old", "new", data=data, levels=[10], **repeats, **options)


def test_the_differences_say_that_they_are_of_means():
    assert figure_of(assays(), "differences").panels[0].y.label == "Mean of new, new2 − Mean of old, old2"


def test_differences_that_grow_are_offered_in_percent_whatever_the_line():
    def offers(answer):
        return any("differences grow" in note for note in answer.notes)

    assert offers(assays(method="weighted-deming")) and not offers(assays(differences="percent"))
    x = np.geomspace(1, 1000, 60)
    assert not offers(bothways.agree(x, x + 0.1))


def test_a_comparisons_results_hold_its_verdicts():
    table = present(assays(allowable_percent="20%").result).results()
    row = dict(zip([each.name for each in table.fields], table.shown(1)[0], strict=True))
    assert (row["Allowable at 10"], row["Verdict at 10"]) == ("2", "acceptable")


def test_the_paragraph_says_which_biases_were_bootstrapped():
    answer = assays(method=["passing-bablok", "weighted-deming"], interval="analytic")
    said, footnote = answer.methods_paragraph(), present(answer.result).summary()[0].footnote
    assert footnote == "Passing-Bablok: intervals from the percentile bootstrap, 999 resamples, seed 1."
    assert "X = 10, for Passing-Bablok with intervals from the percentile bootstrap" in said


def test_rows_left_out_are_given_with_their_samples():
    (page,) = present(assays().result).left_out_pages()
    assert page.tables(unwatched)[0].shown(9)[0][:3] == ["1", "new is blank", "S0"]


def test_a_loop_lists_what_it_varies_once():
    names = [each.name for each in present(bothways.loop(WORKED_X, WORKED_Y).result).results().fields]
    assert names.count("YFE") == 1


@pytest.mark.parametrize("options", [{"x_cv": "5%", "level": "90 %"}, {"x_cv": 0.05, "level": 0.9}])
def test_a_share_can_be_written_in_percent(options):
    given = bothways.fit(WORKED_X, WORKED_Y, **options).analysis.settings.given
    assert (given["x_cv"], given["level"]) == (0.05, 0.9)


def test_a_size_in_units_cannot_be_written_in_percent():
    with pytest.raises(bothways.BothwaysError, match="must be a number"):
        bothways.fit(WORKED_X, WORKED_Y, x_sd="5%")


@pytest.mark.parametrize("pooled", [None, "sd", "cv"])
@pytest.mark.parametrize("scale", ["percent", "log"])
def test_limits_from_duplicates_are_those_of_single_measurements_however_pooled(scale, pooled):
    rng, true = np.random.default_rng(1), np.geomspace(0.5, 40, 4000)
    data = {name: true * rng.normal(1, 0.04, 4000) for name in ("Old 1", "Old 2", "New 1", "New 2")}
    options = {"differences": "percent"} if scale == "percent" else {"log_x": True, "log_y": True}
    repeats = {"x_replicates": ["Old 2"], "y_replicates": ["New 2"], "replicate_error": pooled}
    answer = bothways.agree("Old 1", "New 1", data=data, method="y-on-x", **repeats, **options)
    unit = 100 if scale == "percent" else 1 / np.log(10)
    assert answer.bland_altman.sd == pytest.approx(0.04 * 2**0.5 * unit, rel=0.03)
    assert "Mean New against Mean Old" in repr(answer) and "added back" in answer.methods_paragraph()
    assert ("Proportional bias" in repr(answer)) == (scale == "percent")


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(("power", "pooled"), [(0, "one SD"), (1, "one CV")])
def test_repeats_are_pooled_as_they_scatter(power, pooled, log):
    rng, true = np.random.default_rng(2), np.geomspace(1, 30, 40)
    data = {name: true + 0.05 * true**power * rng.normal(size=40) for name in ("x", "x2", "y")}
    answer = bothways.fit("x", "y", data=data, x_replicates=["x2"], y_sd=0, method="york", log_x=log)
    assert f"pooled over all rows as {pooled}" in answer.methods_paragraph()


def test_a_line_that_weighs_each_point_is_not_warned_of_uneven_scatter():
    rng, x = np.random.default_rng(0), np.linspace(1, 100, 200)
    y, errors = x + rng.normal(size=200) * x / 20, {"x_sd": 0 * x, "y_sd": np.sqrt(x) / 3}
    said = {method: str(bothways.fit(x, y, method=method, **errors).notes) for method in ("york", "deming")}
    assert "scatter grows" in said["deming"] and "scatter grows" not in said["york"]


def test_a_printed_power_law_passes_through_the_points():
    x = np.linspace(100, 300, 30)
    y = 1.7e-5 * x**2.94 * np.random.default_rng(4).lognormal(0, 0.1, 30)
    answer = bothways.fit(x, y, method="y-on-x", log_x=True, log_y=True)
    factor, exponent = equation(answer.result.fits[0])[4:].replace("−", "-").split(" · x^")
    expected = 10 ** np.polyval(np.polyfit(np.log10(x), np.log10(y), 1), np.log10(200))
    assert float(factor) * 200 ** float(exponent) == pytest.approx(expected, rel=0.002)


def test_the_paragraph_says_how_x_was_read_from_y():
    assert "inverting the line" in bothways.fit(WORKED_X, WORKED_Y, predict_x=30).methods_paragraph()


def test_long_tick_labels_do_not_overprint():
    (first, label), (second, _) = ticks(0.00399975, 0.00400025, False, 20)
    assert 20 * (second - first) / 5e-7 > len(label)


def test_the_paragraph_names_the_repeats_and_how_each_method_pooled_them():
    said = assays(method=["deming", "weighted-deming"]).methods_paragraph()
    assert "to the mean of new and new2 (Y)" in said and "For Deming, the error in Y" in said
    assert "as one SD. For Weighted Deming, the error in Y was taken from its 2 replicates" in said
