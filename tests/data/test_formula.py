"""Formulas and the row filter."""

import math
import random

import pytest

from bothways.data.formula import passes_filter, worked_out
from bothways.data.pairing.readings import condition
from bothways.data.preparation import PREPARATION_OPTIONS, preparation_of, prepared
from bothways.data.readers import read_text
from bothways.errors import BothwaysError
from bothways.options import Settings

DATA = read_text("a,Body mass (g),site,lambda\n1,10,North,1\n2,,South,2\n-4,1000,,3\n", "Data")
NAN = math.nan


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(a + [Body mass]) / 2", [5.5, NAN, 498]),
        ("LOG10([body mass (g)])", [1, NAN, 3]),
        ("−a^2 × 2", [-2, -8, -32]),
        ("2^3^2 + 010 + 1e-1", [522.1] * 3),
        ("sqrt(a) + lambda", [2, 2 + math.sqrt(2), NAN]),
        ("1 / (a - 1)", [NAN, 1, -0.2]),
        ("9^9^9^9", [NAN] * 3),
        ("max(a, 1.5) * cos(pi)", [-1.5, -2, -1.5]),
        ("round(a + 0.5)", [2, 3, -4]),
        ("(a > 0) + (a > 1)", [1, 2, 0]),
    ],
)
def test_values(formula, expected):
    assert worked_out(DATA, formula).values.tolist() == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("site = 'North'", [1, 0, 0]),
        ('"North" <> site', [0, 1, 1]),
        ("site != 'NORTH'", [0, 1, 1]),
        ("site = ''", [0, 0, 1]),
        ("site = 'West'", [0, 0, 0]),
        ("0 < a ≤ 1", [1, 0, 0]),
        ("[Body mass] > 5", [1, 0, 1]),
        ("not [Body mass] > 50", [1, 0, 0]),
        ("[Body mass] > 50 OR (a = 2)", [0, 1, 1]),
        ("not ([Body mass] > 50 and a = 1)", [1, 1, 1]),
    ],
)
def test_a_filter_keeps_the_rows_for_which_it_is_known_to_hold(condition, kept):
    assert passes_filter(DATA, condition).tolist() == kept


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("__import__('os')", "no function __import__"),
        ("eval('1')", "no function eval"),
        ("a.sum()", "Cannot read"),
        ("a.__class__", "no column called “__class__”"),
        ("_0", "no column called “_0”"),
        ("a + _0(1)", "Cannot read"),
        ("(a for a in a)", "no column called “for”"),
        ("(a := 1)", "Cannot read"),
        ("a; a", "Cannot read"),
        ("a # note", "no column called “note”"),
        ("{a}", "Cannot read"),
        ("a\0", "Cannot read"),
        ("'a' * 9", "is text"),
        ("site > 'a'", "is text"),
        ("sqrt(a, a)", "takes one value, not 2"),
        ("(" * 400 + "a" + ")" * 400, "Cannot read"),
        ("a+" * 600 + "a", "at most 1,000 characters"),
    ],
)
def test_nothing_but_arithmetic_on_its_own_columns(formula, reason):
    with pytest.raises(BothwaysError, match=reason):
        worked_out(DATA, formula)


def test_a_formula_is_not_executed(tmp_path):
    with pytest.raises(BothwaysError):
        worked_out(DATA, f"open('{tmp_path.as_posix()}/made', 'w')")
    assert not list(tmp_path.iterdir())


def test_any_jumble_gives_a_column_or_a_message():
    pieces = [*"a12 ()[]+-*/^%<>=,.'\"\\\n@~:", "site", "'North'", " and ", " not ", "abs(", "min(", "٣", "²"]
    rng, answered = random.Random(0), 0
    for _ in range(3000):
        try:
            answered += worked_out(DATA, "".join(rng.choices(pieces, k=rng.randint(1, 6)))).values.shape == (
                3,
            )
        except BothwaysError as error:
            assert str(error).endswith(".")
    assert answered > 50


def test_preparation_is_spelled_so_that_it_gives_the_same_again():
    formulas = ["[a=b (1)] (mg/(kg d)) = later + 1", "ln(a) = ln(a)", "later (g) = a = 2"]
    settings = Settings.parse(PREPARATION_OPTIONS, {"formula": formulas, "exclude": "3-4"})
    for found in (prepared(DATA, settings), prepared(DATA, preparation_of(prepared(DATA, settings)))):
        assert [(each.name, each.unit) for each in found.columns[4:]] == [
            ("a=b (1)", "mg/(kg d)"),
            ("ln(a)", ""),
            ("later", "g"),
        ]
        assert found["a=b (1)"].tolist() == [1, 2, 1]
        assert found.excluded.tolist() == [False, True, True]


LIMITED = read_text("a,b,t\n2,4,-1\n<0.5,4,<-2\n>100,<2,3\n<0.5,<2,1\n3,1,2\n5,3,4\n", "Data")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a * 1000", ["2000", "<500", ">100000", "<500"]),
        ("-log10(a * 2)", [str(-math.log10(4)), ">0", f"<{-math.log10(200)}", ">0"]),
        ("a / b", ["0.5", "<0.125", ">50", ""]),
        ("a + b", ["6", "<4.5", "", "<2.5"]),
        ("a < 1", ["0", "1", "0", "1"]),
        ("t^2", ["1", ">4", "9", "1"]),
    ],
)
def test_a_limit_stays_a_limit_through_a_formula(formula, expected):
    found = worked_out(LIMITED, formula)
    assert [found.cell(row) for row in range(4)] == expected


def test_a_filter_keeps_the_limits_that_surely_pass():
    assert passes_filter(LIMITED, "a < 50").tolist() == [True, True, False, True, True, True]
    assert passes_filter(LIMITED, "a > 0.1").tolist() == [True, False, True, False, True, True]


def test_two_columns_of_text_can_be_compared():
    data = read_text("first,second,x\nA,A,1\nA,B,2\n,B,3\n", "raters")
    assert passes_filter(data, "first = second").tolist() == [True, False, False]
    assert passes_filter(data, "first != second").tolist() == [False, True, False]


@pytest.mark.parametrize("formula", ["month(date)", "date - x", "date > '2024-01-15'"])
def test_a_formula_asks_about_unclear_dates(formula):
    data = read_text("date,x,y\n01/02/2024,1,2\n03/04/2024,2,3.1\n01/01/2024,4,4.9\n", "days")
    with pytest.raises(BothwaysError, match="--date-order"):
        worked_out(data, formula)


def test_a_suggested_filter_keeps_just_its_label():
    data = read_text("plot,x\n1.1,1\n1.10,2\n1.1,3\n1.10,4\n", "plots")
    assert passes_filter(data, condition(data.column("plot"), "1.10")).tolist() == [False, True, False, True]
