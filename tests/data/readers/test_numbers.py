import math

import numpy as np
import pytest

from bothways.data.readers import parse_cells
from bothways.errors import AmbiguousFileError, BothwaysError


@pytest.mark.parametrize(
    ("cell", "with_point", "with_comma"),
    [
        ("1,234", 1234, 1.234),
        ("1.234", 1.234, 1234),
        ("-1,001", -1001, -1.001),
        ("0,435", 0.435, 0.435),
        (" −1.5 ", -1.5, -1.5),
        ("1,234,567.8", 1234567.8, 1234567.8),
        ("1.234.567", 1234567, 1234567),
        ("12,34,567", 1234567, 1234567),
        (",5e3", 500, 500),
        ("１２．５", 12.5, 12.5),
    ],
)
def test_number(cell, with_point, with_comma):
    assert parse_cells("x", [cell, "0.5"], "point").values[0] == with_point
    assert parse_cells("x", [cell, "0,5"], "comma").values[0] == with_comma


@pytest.mark.parametrize(("cell", "own", "other"), [("1,250", "comma", "point"), ("1.250", "point", "comma")])
def test_a_lone_cell_that_may_be_thousands_is_not_guessed(cell, own, other):
    assert parse_cells("x", [cell], own).values.tolist() == [1.25]
    with pytest.raises(BothwaysError, match="unclear"):
        parse_cells("x", [cell], other)


NOT_NUMBERS = (
    "<0.5 n/a hemolysed #DIV/0! inf -inf nan 1e999 2024-01-15 15.01.2024 12:30 1/2 10.20.300 1,2,3 1_000 10²"
    " 2a --1 - =1+1"
)


@pytest.mark.parametrize("cell", [*NOT_NUMBERS.split(), "5 mg"])
def test_anything_else_keeps_its_text(load, cell):
    column = load(f"x;y\n1.5;1\n{cell};2\n2.5;4\n").column("x")
    assert column.is_numeric
    assert math.isnan(column.values[1])
    assert column.text.to_list() == [None, cell, None]


def test_plain_numbers_and_blanks_have_no_text():
    column = parse_cells("x", ["1", "", "2.50"], "point")
    np.testing.assert_array_equal(column.values, [1, np.nan, 2.5])
    assert column.text is None


@pytest.mark.parametrize(
    "labels", [["007", "7", "12345678901234567890"], ["1.1", "1.10", "1.1", "1.10"], ["2.50", *"abcdef"]]
)
def test_labels_keep_their_spelling(labels):
    assert parse_cells("site", labels, "point").categories()[1] == list(dict.fromkeys(labels))


@pytest.mark.parametrize(
    "text", ["x;y\n1,234;2\n5,678;3\n", 'x,y\n"1,234",2\n"5,678",3\n', "x\ty\n1,234\t2\n5,678\t3\n"]
)
def test_ambiguous_commas(load, text):
    with pytest.raises(AmbiguousFileError, match=r"“1,234” in line 2.*--decimal") as caught:
        load(text)
    assert caught.value.key == "decimal"
    assert load(text, decimal="point")["x"].tolist() == [1234, 5678]
    assert load(text, decimal="comma")["x"].tolist() == [1.234, 5.678]


def test_three_decimals_are_doubted_only_where_they_could_be_thousands(load):
    text = "x,y\n1.234,2\n5.678,3\n"
    assert (load(text)["x"][0], load(text).remarks) == (1.234, ())
    tabbed = load(text.replace(",", "\t"))
    assert tabbed["x"][0] == 1.234
    assert "--decimal" in tabbed.remarks[0]
    with pytest.raises(AmbiguousFileError):
        load(text.replace(",", ";"))


def test_one_column_or_two(load):
    text = "mass\n1,5\n2,25\n"
    with pytest.raises(AmbiguousFileError, match=r"line 2.*--separator") as caught:
        load(text)
    assert caught.value.key == "separator"
    assert load(text, separator="semicolon")["mass"].tolist() == [1.5, 2.25]


def test_mixed_marks_in_a_column_are_remarked_on(load):
    text = "x;y\n1,5;1\n2.5;2\n3,5;4\n"
    assert load(text)["x"].tolist() == [1.5, 2.5, 3.5]
    assert "“2.5” (line 3)" in load(text).remarks[0]
    assert load(text, decimal="comma").column("x").text.to_list() == [None, "2.5", None]


def test_thousands_inferred_against_custom_are_remarked_on(load):
    assert "“1,234” in line 2" in load("section;x\n1.1;1,234\n1.2;2,345\n").remarks[0]


@pytest.mark.parametrize(
    ("cell", "value", "error"),
    [
        ("1.2 ± 0.1", 1.2, 0.1),
        ("-1.2±0.1", -1.2, 0.1),
        ("1.2 +/- 0.1 g", 1.2, 0.1),
        ("1,2 ± 0,1", 1.2, 0.1),
        ("(1.2 ± 0.1)e3", 1200, 100),
        ("0.7012(13)", 0.7012, 0.0013),
    ],
)
def test_a_cell_with_its_error(load, cell, value, error):
    data = load(f"x;y\n{cell};1\n{cell};2\n")
    assert data.names == ["x", "x ±", "y"]
    assert (data["x"][0], data["x ±"][0], data.column("x").text) == (value, error, None)


def test_errors_between_spaces_and_in_percent(load):
    data = load("x y\n1.2 ± 0.1 30 ± 5%\n2.4 ± 0.2 60 ± 4%\n")
    assert [column.title for column in data.columns] == ["x", "x ±", "y", "y ± (%)"]
    assert data["y ±"].tolist() == [5, 4]


@pytest.mark.parametrize(
    "cells", [("12 L", "200", "480 H"), ("12L", "200", "480H"), ("12 (L)", "200", "480 (H)")]
)
def test_flags(load, cells):
    data = load("x,y\n" + "".join(f"{cell},1\n" for cell in cells))
    assert (data["x"].tolist(), data.column("x").unit) == ([12, 200, 480], "")
    assert data.column("x flag").text.to_list() == ["L", None, "H"]


def test_litres_and_names_are_not_flags(load):
    data = load("core,v,y\n1H,2 L,1\n2H,3 L,2\n3L,5 L,4\n")
    assert [column.title for column in data.columns] == ["core", "v (L)", "y"]
    assert not data.column("core").is_numeric


@pytest.mark.parametrize("names", [["1 h", "24 h", "1 wk"], ["5 mg", "10 mg"]])
def test_groups_with_units_are_named_as_written(load, names):
    assert load("x,dose\n" + "".join(f"1,{name}\n" for name in names * 2)).columns[1].categories()[1] == names


def test_a_ditto_mark_repeats_the_error_and_the_flag(load):
    data = load("x,y\n1.5 ± 0.1,12 H\nditto,ditto\n2.5 ± 0.2,4\n3.5 ± 0.3,5\n")
    assert data["x ±"].tolist() == [0.1, 0.1, 0.2, 0.3]
    assert data.column("y flag").texts().to_list() == ["H", "H", None, None]
