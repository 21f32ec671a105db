"""Bothways from Python."""

import array
import io
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from PIL import Image

import bothways
from tests.support import WORKED_X as X
from tests.support import WORKED_Y as Y


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        iter,
        np.array,
        lambda values: np.array(values, np.float32),
        lambda values: np.array(values, np.uint8),
        lambda values: array.array("d", values),
        lambda values: [*map(Decimal, values), None],
        lambda values: [*map(str, values), "lost"],
        lambda values: np.ma.masked_equal([*values, -999], -999),
        lambda values: pl.Series([*values, None]),
    ],
)
def test_any_list_of_values(form):
    result = bothways.fit(form(X), form(Y), method="y-on-x")
    assert (result.slope, result.intercept, result.n) == pytest.approx((8, 6, 5))


@pytest.mark.parametrize(
    "form", [dict, pl.DataFrame, lambda data: pl.DataFrame(data).to_numpy(structured=True)]
)
def test_any_table(form):
    table = form({"id": [5, 3, 9, 1, 7], "a": X, "b": Y})
    assert bothways.fit(table, method="y-on-x").slope == pytest.approx(8)
    assert bothways.fit("b", "a", data=table, method="y-on-x").slope == pytest.approx(0.08)


def test_pandas():

    columns = {"a": pd.array([*X, None], "Int64"), "b": [*Y, 0], "site": pd.Categorical([*"NNNNN", None])}
    frame = pd.DataFrame(columns, index=range(10, 16))
    for result in (bothways.fit(frame.a, frame.b, group=frame.site), bothways.fit(frame, group="site")):
        assert result["y-on-x", "N"].slope == pytest.approx(8)
        assert (result.x, result.y, result.rows) == ("a", "b", {"read": 6, "used": 5})


def test_errors_as_one_number_or_one_for_each_point():
    assert bothways.fit(X, [2, 1, 4, 3, 5], method="deming", x_sd=1, y_sd=2).slope == pytest.approx(
        0.8664640249
    )
    york = bothways.fit(
        X, [1, 4, 9, 6, 5], method="york", x_sd=[1, 0.1, 1, 0.1, 0.1], y_sd=[1, 1, 0.1, 1, 0.1]
    )
    assert (york.slope, 3 * york.mswd) == pytest.approx((1.322238, 37.3923), rel=2e-6)


def test_replicates_as_arrays():
    x, y = np.array(X), np.array(Y)
    result = bothways.fit(x - 1, y - 3, x_replicates=x + 1, y_replicates=[y + 1, y + 2], method="y-on-x")
    assert (result.slope, result.intercept) == pytest.approx((8, 6))


@pytest.mark.parametrize(
    "make",
    [
        lambda: bothways.fit(X, Y, method="y-on-x", test_slope=1),
        lambda: bothways.fit(X * 2, Y * 2, group=[1] * 5 + [2] * 5),
        lambda: bothways.agree(X, Y, levels=[2], method="y-on-x"),
        lambda: bothways.loop(X, Y, over={"yfe": [0, 1], "level": 0.9}),
        lambda: bothways.optimise(X, Y),
        lambda: bothways.simulate(n_max=10, replicates=50),
    ],
)
def test_attributes_have_the_names_of_the_json(make):
    result = make()
    found = result.as_json()
    names = [*found, *(found["fits"][0] if len(found.get("fits", [])) == 1 else [])]
    assert [name for name in names if not hasattr(result, name) or name not in dir(result)] == []


def test_one_of_several_lines():
    result = bothways.fit(X, Y)
    assert result[1] is result["x-on-y"] and result[1].slope == pytest.approx(12.5)
    with pytest.raises(AttributeError, match=r"5 lines\. Pick one, as in result\['y-on-x'\]\.slope"):
        _ = result.slope
    with pytest.raises(AttributeError, match=r"Did you mean slope_ci\?"):
        _ = bothways.fit(X, Y, method="y-on-x").slope_cl


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bothways.fit(X), "Give both x and y"),
        (lambda: bothways.fit("a", "b"), "or a file or table"),
        (lambda: bothways.fit(X, Y[:3]), "y has 3 values, but x has 5"),
        (lambda: bothways.fit({"a": X, "b": Y[:3]}), "b has 3 values, but a has 5"),
        (lambda: bothways.fit({"a": X, "b": 1}), "b must be a list of values"),
        (lambda: bothways.fit(set(X), Y), "x must be a list of values, not set"),
        (lambda: bothways.fit(np.ones((5, 2)), Y), r"shape \(5, 2\)"),
        (lambda: bothways.fit(data=[X, Y]), "data must be a path"),
        (lambda: bothways.fit([], []), "needs two points"),
        (lambda: bothways.fit(X, Y, xsd=1), r"Did you mean x_sd\?"),
        (lambda: bothways.fit(X, Y, log_x=np.ones(2)), "true or false"),
        (lambda: bothways.fit(X, Y).save("a.csv"), r"saved as \.bothways"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(bothways.BothwaysError, match=cause):
        call()


def test_it_prints_as_a_table():
    assert repr(bothways.fit(X, Y, method="y-on-x")).splitlines()[:4] == [
        "data: y against x · 5 of 5 rows used · r = 0.800",
        "",
        "Method  Slope    95% CI  Intercept     95% CI   YFE",
        "Y on X      8  −3 to 19          6  −31 to 43  1.00",
    ]


def test_a_notebook_shows_a_table_and_a_picture():
    result = bothways.fit({"<b>x</b>": X, "$y$": Y})
    page = result._repr_html_()
    assert "$y$ against &lt;b&gt;x&lt;/b&gt;" in page and "<td>Geometric mean (SMA)</td>" in page
    assert Image.open(io.BytesIO(result.plot(width=127, dpi=100)._repr_png_())).width == 500


def test_a_saved_analysis_runs_again(tmp_path):
    bothways.fit([*X, 9], [*Y, 0], method="geometric-mean", exclude=[6]).save(tmp_path / "a.bothways")
    (again,) = bothways.run(tmp_path / "a.bothways")
    assert again.slope == pytest.approx(10) and again.rows == {"read": 6, "used": 5}


def test_a_bare_fit_loads_no_heavy_library():
    script = f"import sys, bothways; bothways.fit({X}, {Y}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"PySide6", "matplotlib", "polars", "typst"} & set(loaded)
