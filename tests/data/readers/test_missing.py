import numpy as np
import pytest

from bothways.errors import BothwaysError

USUAL = [12.5, 31, 18, 44, 27.5, 9, 38, 22]


def table(*columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return ",".join("xyz"[: len(columns)]) + "\n" + "\n".join(rows)


@pytest.mark.parametrize(
    "code", ["-999", "-9999.0", "-99.99", "-200", "-1234", "9999", "-99", "999.9", "-1e30"]
)
def test_a_code_far_outside_its_column_is_missing(load, code):
    text = table([code, *USUAL], [20, *USUAL])
    data = load(text)
    np.testing.assert_array_equal(data["x"], [np.nan, *USUAL])
    assert float(data.column("x").cell(0)) == float(code)
    assert "taken as missing: 1 cell in “x”" in data.remarks[0]
    assert load(text, missing="none")["x"][0] == float(code)


@pytest.mark.parametrize(
    "values",
    [
        [-99, -85, -92, -70, -61, -77],
        [-99, -120, -92, -70, -61, -77],
        [-200, -200, 0, 0, 200, 200, 400, 400, 600, 600, 800, 800],
        [0.99, 9.9, 99, 999, 0.99, 9.9, 99, 999],
        [1, 10, 100, 1000, 9999],
        [2, 99, 7, 12],
        [9999, 8200, 5100, 7300, 2500, 900],
        [-100, *USUAL],
    ],
)
def test_a_real_value_stays(load, values):
    data = load(table(values, range(len(values))))
    assert (data["x"].tolist(), data.remarks) == (values, ())


def test_an_extreme_that_the_other_column_shares_is_real(load):
    assert load(table([999, *USUAL], [1012, *USUAL])).remarks == ()


def test_a_code_that_is_plain_in_one_column_holds_in_a_wider_one(load):
    data = load(table([-200, *USUAL], [*(100 * value for value in USUAL), -200]))
    assert np.isnan([data["x"][0], data["y"][-1]]).all()


def test_several_codes(load):
    data = load(table([-9999, -8888, 9999, *USUAL], [20, 21, 22, *USUAL]))
    np.testing.assert_array_equal(data["x"], [np.nan] * 3 + USUAL)


@pytest.mark.parametrize("note", ["# missing value: -1", "# -1 means no data", "_FillValue = -1.0"])
def test_a_declared_code(load, note):
    np.testing.assert_array_equal(load(f"{note}\nx,y\n-1,1\n-2,2\n3,4\n")["x"], [np.nan, -2, 3])


@pytest.mark.parametrize("given", ["0,-1", [0, -1]])
def test_given_codes_replace_those_worked_out(load, given):
    data = load(table([-9999, 0, -1, *USUAL], range(1, 12)), missing=given)
    np.testing.assert_array_equal(data["x"][:3], [-9999, np.nan, np.nan])


def test_codes_must_be_numbers(load):
    with pytest.raises(BothwaysError, match="takes numbers"):
        load("x,y\n1,2\n", missing="lost")


def test_a_code_declared_in_a_heading_holds_for_its_column(load):
    data = load("x,y (missing = -1)\n-1,3\n2,-1\n3,-2\n4,5\n")
    assert data.columns[0].values[0] == -1 and np.isnan(data.columns[1].values).tolist() == [0, 1, 0, 0]


def test_a_recurring_99_near_the_other_values_is_kept_and_questioned(load):
    values = [*range(5, 56, 4), 99.0, 99.0]
    data = load(table(range(len(values)), values))
    assert data["y"].tolist() == values and "99 in 2 rows" in data.remarks[0]


@pytest.mark.parametrize("note", ["# missing value: -1", "Missing values are -1"])
def test_a_code_declared_above_variables_in_rows(load, note):
    data = load(f"{note}\nx,1,2,3,4\ny,2.1,-1,6.2,8.3\n", transpose=True)
    assert data["y"].tolist() == pytest.approx([2.1, float("nan"), 6.2, 8.3], nan_ok=True)
