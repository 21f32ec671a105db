"""The first guess at X and Y."""

import numpy as np
import pytest

from bothways.data.dataset import Column, Dataset
from bothways.data.readers import read_text
from bothways.errors import BothwaysError
from bothways.points.guess import guess_columns


def table(header):
    """A name that starts with + holds 1, 2, 3…"""
    rng = np.random.default_rng(0)
    return Dataset(
        "Data",
        tuple(
            Column(name.lstrip("+"), np.arange(1.0, 6) if name[0] == "+" else rng.random(5))
            for name in header.split(",")
        ),
    )


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("+Column 1,old,new", "old,new"),
        ("+dose,response", "dose,response"),
        ("Sample ID,Patient no.,old,new,age", "old,new"),
        ("Plot,Tree,mass,area", "mass,area"),
        ("Date,mass,length", "mass,length"),
        ("time,height,speed", "time,height"),
        ("acid,lipid,ID", "acid,lipid"),
        ("Rb/Sr,2σ,Sr/Sr,2σ 2,rho", "Rb/Sr,Sr/Sr"),
        ("Old 1,Old 2,New 1,New 2", "Old 1,New 1"),
        ("t,Y,X", "X,Y"),
        ("+n,x,y,xn,yn", "xn,yn"),
    ],
)
def test_counters_identifiers_dates_errors_and_repeats_are_passed_over(header, expected):
    assert ",".join(each.name for each in guess_columns(table(header), None, None, set())) == expected


def test_a_column_with_another_use_is_not_guessed():
    assert [each.name for each in guess_columns(table("a,b,c"), None, "a", {"b"})] == ["c", "a"]


def test_too_few_columns_of_numbers():
    with pytest.raises(BothwaysError, match=r"two columns of numbers\. Those in “Data”: mass\."):
        guess_columns(read_text("name,mass,site\nA,1,N\nB,2,S\n", "Data"), None, None, set())


def test_a_loggers_clock_is_passed_over_if_there_are_two_signals():
    clock, *signals = (
        Column("Time", np.arange(500) / 100),
        *(Column(name, np.sin(np.arange(500.0))) for name in "pv"),
    )
    assert guess_columns(Dataset("Log", (clock, *signals)), None, None, set()) == tuple(signals)
    assert guess_columns(Dataset("Log", (clock, signals[0])), None, None, set()) == (clock, signals[0])
