"""Nothing that holds for one line, group or data set is shown as if it held for all."""

import numpy as np
import pytest

import bothways
from bothways.analyses.registry import run
from bothways.api.answer import Answer
from bothways.data.dataset import Column, Dataset
from bothways.options import Settings
from bothways.output.pages.presentations import present
from bothways.progress import unwatched
from bothways.project.project import Analysis
from tests.support import noisy_line

X, Y = noisy_line(30)
GROUPS = ["a", "b"] * 15


def batch(kind, datasets=None, **given):
    datasets = datasets or [
        Dataset(name, tuple(map(Column, "xy", noisy_line(20, seed)))) for seed, name in enumerate("ABC")
    ]
    settings = Settings({"every_dataset": True, **given})
    return Answer(Analysis("Batch", kind, 0, settings), datasets, run(kind, datasets, settings))


def tables(answer, key):
    return next(page for page in present(answer.result).pages() if page.key == key).tables(unwatched)


def columns(table):
    return {column.name: column for column in table.columns()}


def test_stacked_intervals_of_several_levels_stay_with_their_estimates():
    answer = batch("loop", method=("y-on-x",), over=("level=0.9,0.95",))
    fits = [fit for name in "ABC" for fit in answer[name].fits]
    for table in (present(answer.result).summary()[0], present(answer.result).results()):
        found = columns(table)
        assert found["Slope CI low"].values.tolist() == [fit.slope_ci[0] for fit in fits]
        assert found["Intercept CI low"].values.tolist() == [fit.intercept_ci[0] for fit in fits]


def test_a_column_that_the_first_data_set_lacks_keeps_its_place():
    data = [
        Dataset(name, (Column("x", X), Column("y", Y), Column("site", np.arange(30.0) % 2))) for name in "AB"
    ]
    answer = batch("fit", data, x="x", y="y", method=("y-on-x",), for_dataset=("B: group = site",))
    names = [field.name for field in present(answer.result).summary()[0].fields]
    assert names[:5] == ["Data set", "Method", "Group", "n", "Slope"]


def test_data_sets_are_said_to_be_analysed_alike_only_if_they_were():
    options = {"method": ("y-on-x",), "interval": "analytic"}
    said = batch("fit", **options).methods_paragraph()
    assert said.startswith("We analysed 3 data sets in the same way, and describe A here.")
    answer = batch("fit", for_dataset=("B: method = theil-sen",), **options)
    said = answer.methods_paragraph()
    assert "We analysed A and C in the same way" in said and said.count("Calculations were made") == 1
    assert "Theil-Sen line" in said.partition("We analysed B as follows.")[2] and "Sen PK (1968)" in said
    assert present(answer.styled(selected="theil-sen").result).method_ids() == ["y-on-x", "theil-sen"]


def test_a_batch_accounts_for_the_sources_of_each_data_set():
    plain = Dataset("Plain", (Column("x", X), Column("y", Y)))
    made = bothways.stack({"x": X, "y": Y}, {"x": Y, "y": X})
    for datasets in ([plain, made], [made, plain]):
        found = tables(batch("fit", datasets, x="x", y="y"), "pairing")
        assert found[0].title == f"How “{made.name}” was made"


def test_an_overview_gives_no_level_that_its_parts_do_not_share():
    table = present(batch("agree", for_dataset=("B: level = 0.9",)).result).summary()[0]
    assert [field.name for field in table.fields if field.interval_of] == ["CI"]


def test_each_group_is_named_with_its_own_errors_and_line():
    deming = {"method": "deming", "y_sd": 1}
    criteria = {"a": deming | {"x_sd": 1}, "b": deming | {"x_sd": 2}}
    said = bothways.agree(X, Y, group=GROUPS, criteria=criteria).methods_paragraph()
    assert "For Deming in group a, the error in X was taken as an SD of 1." in said
    assert "For Deming in group b, the error in X was taken as an SD of 2." in said
    mixed = bothways.agree(X, Y, group=GROUPS, criteria={"a": criteria["a"]})
    assert tables(mixed, "points")[0].title == "Points by Deming and Passing-Bablok"


def test_an_interval_of_one_group_is_not_put_down_to_its_whole_method():
    x = np.tile(np.linspace(1, 100, 60), 3)
    noise = np.tile([1.0, -1.0, -1.0, 1.0], 45) * np.where(np.arange(180) < 120, 1, x / 5)
    answer = bothways.fit(x, x + noise, group=np.repeat(["a", "b", "c"], 60), method="y-on-x")
    assert [fit.interval for fit in answer.fits] == ["analytic", "analytic", "sandwich"]
    assert "robust (sandwich) for Y on X in group c." in present(answer.result).summary()[0].footnote


def test_what_a_loop_varies_is_said_once():
    said = bothways.loop(X, Y, method="deming", y_sd=1, over="x_sd=1,2,3").methods_paragraph()
    assert "error in X was taken" not in said
    assert "“SD of X” set to 1, 2 and 3" in said and "The error in Y was taken as an SD of 1." in said


def test_scatter_in_x_is_not_headed_as_scatter_in_y():
    answer = bothways.loop(X, Y, method="intrinsic-scatter", x_sd=0.5, y_sd=0.5, over="scatter_in=x,y")
    found = columns(present(answer.result).summary()[0])
    assert np.isfinite(found["Scatter in X"].values).tolist() == [True, False]
    assert np.isfinite(found["Scatter"].values).tolist() == [False, True]


@pytest.mark.parametrize(
    ("methods", "title"), [("theil-sen,y-on-x", "Theil-Sen"), ("y-on-x,theil-sen", "Y on X")]
)
def test_r_names_its_line_where_the_lines_differ_in_it(methods, title):
    y = Y + 80 * (np.arange(30) == 3)
    assert present(bothways.fit(X, y, robust=True, method=methods).result).status.endswith(f" for {title}")
    assert " for " not in present(bothways.fit(X, y, method=methods).result).status


def test_rows_left_out_are_listed_for_every_y():
    data = {"old": X, "first": Y, "second": np.where(np.arange(30) == 6, np.nan, Y)}
    answer = bothways.agree("old", "first", data=data, more_y=["second"])
    assert tables(answer, "left-out")[0].shown(9)[0][:2] == ["second", "7"]
    assert "30 of 30" not in present(answer.result).status
    assert answer.as_json()["left_out"] == [{"reason": "second is blank", "rows": [7]}]


def test_a_colour_bar_says_whose_it_is_when_two_scales_are_in_use(tmp_path):
    answer, path = bothways.loop(X, Y, over="yfe=0:1:20"), tmp_path / "loop.svg"
    answer.plot(path)
    assert "colour bar" not in path.read_text(encoding="utf-8")
    answer.plot(path, color_column="y")
    assert "The colour bar is for the points only." in path.read_text(encoding="utf-8")


def test_an_overlaid_result_is_named_after_the_line_that_is_drawn(tmp_path):
    other = bothways.fit(X, Y, method=["y-on-x", "theil-sen"]).styled(selected="theil-sen")
    bothways.fit(X, Y, method="orthogonal").plot(tmp_path / "both.svg", overlay=other)
    drawn = (tmp_path / "both.svg").read_text(encoding="utf-8")
    assert "Theil-Sen" in drawn and "Y on X" not in drawn


def test_many_ways_of_analysing_are_not_all_described():
    data = [Dataset(f"S{n}", (Column("x", X), Column("y", Y))) for n in range(1, 9)]
    own = tuple(f"S{n}: x_sd = {n}" for n in range(1, 9))
    said = batch("fit", data, method=("deming",), y_sd=1, for_dataset=own).methods_paragraph()
    assert "in 8 ways" in said and said.count("as follows") == 6 and "intervals of S7 and S8." in said
