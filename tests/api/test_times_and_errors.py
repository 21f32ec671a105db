"""Dates as X and in filters, and errors as their headings state them."""

from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

import bothways

DAYS = [date(2020, 3, day) for day in (1, 2, 4, 9)]
Y = [0.0, 3.0, 9.0, 24.0]


@pytest.mark.parametrize(
    "x",
    [
        DAYS,
        [datetime(each.year, each.month, each.day) for each in DAYS],
        [each.isoformat() for each in DAYS],
        np.array(DAYS, "datetime64[D]"),
        pd.to_datetime(DAYS),
        pd.Series(pd.to_datetime(DAYS)).dt.tz_localize("Asia/Kolkata"),
        pl.Series(DAYS),
        pl.Series(DAYS).cast(pl.Datetime).dt.replace_time_zone("UTC"),
    ],
)
def test_dates_from_python_give_a_slope_per_day(x):
    result = bothways.fit(x, Y, method="y-on-x")
    assert (result.slope, result.intercept) == pytest.approx((3, 0), abs=1e-9)
    assert "days since 2020-03-01" in repr(result)
    assert bothways.fit(x, Y, method="y-on-x", time_unit="year").slope == pytest.approx(3 * 365.25)


@pytest.mark.parametrize(
    ("condition", "used"),
    [
        ("t <= '2020-03-04'", 3),
        ("'2020-03-02' <= t", 3),
        ("t < '2020-03-04 11:00'", 2),
        ("t != '2020-03-04'", 3),
        ("year(t) = 2020 and month(t) = 3 and hour(t) = 12", 4),
    ],
)
def test_dates_in_a_filter(condition, used):
    data = {"t": [f"{each} 12:00" for each in DAYS], "y": Y}
    assert bothways.fit(data, filter=condition).rows["used"] == used


def test_dates_have_no_logarithm():
    with pytest.raises(bothways.BothwaysError, match="no logarithm"):
        bothways.fit(DAYS, Y, log_x=True)


def test_each_error_column_has_the_form_of_its_heading_and_a_blank_correlation_is_0():
    x, y, sx, sy = np.array(
        [[1, 2, 3, 4, 5], [2, 1, 4, 3, 5], [0.1, 0.2, 0.1, 0.3, 0.2], [0.5, 0.4, 0.6, 0.5, 0.9]]
    )
    data = {"x": x, "y": y, "x 2σ %": 200 * sx / x, "y 1σ": sy, "rho": [None, 0, None, 0, 0]}
    columns = {"x_sd_column": "x 2σ %", "y_sd_column": "y 1σ", "error_correlation_column": "rho"}
    found = bothways.fit(data, method="york", **columns)
    plain = bothways.fit(x, y, method="york", x_sd=sx, y_sd=sy)
    assert (found.n, found.slope, found.mswd) == pytest.approx((5, plain.slope, plain.mswd))


def test_dates_in_a_published_series(shared):
    assert bothways.fit(shared / "faults" / "dates.csv", method="theil-sen").slope == pytest.approx(
        -2.398, abs=5e-4
    )
