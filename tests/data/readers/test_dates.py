from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import polars as pl
import pytest

from bothways.data.readers import check_dates, parse_cells, parse_time, time_column
from bothways.errors import AmbiguousFileError, BothwaysError


def seconds(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "text",
    [
        *["2024-03-15", "2024/3/15", "2024.03.15", "2024-Mar-15", "2024年3月15日"],
        *["15/03/2024", "3/15/2024", "15.03.2024", "15. 3. 2024", "3/15/24", "15-Mar-24", "15MAR2024"],
        *["15 March 2024", "March 15, 2024", "Mar. 15th, 2024", "Fri, 15 Mar 2024"],
    ],
)
def test_spellings_of_a_date(text):
    assert parse_time(text) == seconds(2024, 3, 15)


@pytest.mark.parametrize("text", ["2024-03", "Mar 2024", "03/2024"])
def test_a_month_is_its_first_day(text):
    assert parse_time(text) == seconds(2024, 3, 1)


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("2024-03-15 14:30", None),
        ("2024-03-15T14:30:00.000", None),
        ("2024-03-15 14:30:00,000", None),
        ("3/15/2024 2:30 PM", None),
        ("3/15/2024, 2:30:00 p.m.", None),
        ("15/03/2024 14.30.00", None),
        ("20240315T143000Z", 0),
        ("2024-03-15 14:30:00 UTC", 0),
        ("2024-03-15T14:30:00+05:30", 330),
        ("2024-03-15 14:30:00 -0500", -300),
        ("2024-03-15 14:30:00+01", 60),
        ("2024-03-15 14:30 GMT+2", 120),
    ],
)
def test_spellings_of_a_time(text, zone):
    column = parse_cells("t", [text], "point")
    assert (column.is_time, column.values[0], column.zone) == (True, seconds(2024, 3, 15, 14, 30), zone)


def test_mixed_offsets_go_on_the_first_clock():
    column = parse_cells(
        "t", ["2024-03-31T01:30+01:00", "2024-03-31T03:30+02:00", "2024-03-31T02:30Z"], "point"
    )
    assert (np.diff(column.values).tolist(), column.zone) == ([3600, 3600], 60)


def test_mixed_spellings_and_other_cells(load):
    column = load("t,y\n2024-01-01,1\n2024-01-01 06:00,2\nlost,3\n,4\n2024-02-30,5\n2 Jan 2024,6\n").column(
        "t"
    )
    np.testing.assert_array_equal(column.values - seconds(2024, 1, 1), [0, 21600, *[np.nan] * 3, 86400])
    assert column.text.to_list() == [None, None, "lost", None, "2024-02-30", None]


def test_day_or_month_is_asked(load):
    text = "date,y\n01/02/2024,1\n01/03/2024,2\n01/04/2024,4\n"
    with pytest.raises(AmbiguousFileError, match=r"01/02/2024.*2024-02-01 or 2024-01-02") as caught:
        load(text)
    assert caught.value.key == "date_order"
    assert load(text, date_order="dmy")["date"][0] == seconds(2024, 2, 1)
    assert load(text, date_order="mdy")["date"][0] == seconds(2024, 1, 2)
    assert load(text + "01/13/2024,5\n")["date"][0] == seconds(2024, 1, 2)


def test_unclear_dates_do_not_stop_a_fit_of_other_columns(load):
    data = load("date,x,y\n01/02/2024,1,2\n01/03/2024,2,5\n")
    assert (data.column("date").cell(0), data.column("date").is_numeric) == ("01/02/2024", False)
    assert "--date-order" in data.remarks[0]
    with pytest.raises(AmbiguousFileError):
        check_dates(data.column("date"))


def test_a_series_that_passes_midnight_settles_the_order(load):
    data = load('"t, GMT+02:00",y\n21.04.08 23:45:00,1\n21.04.09 00:00:00,2\n')
    assert (data.columns[0].values[1], data.columns[0].zone) == (seconds(2021, 4, 9), 120)


def test_a_clock_takes_its_date_from_the_column_before(load):
    data = load("Date,Time,Offset,y\n8/1/2019,23:00,-05:00,1\n8/2/2019,0:00,-05:00,2\n")
    assert data["Time"].tolist() == [seconds(2019, 8, 1, 23), seconds(2019, 8, 2)]
    assert data.column("Time").zone == -300


def test_a_clock_alone_is_a_time_unless_it_passes_midnight(load):
    assert load("t,y\n09:30,1\n10:00:30,2\n")["t"].tolist() == [34200, 36030]
    assert not load("t,y\n23:30,1\n00:30,2\n").column("t").is_numeric


@pytest.mark.parametrize(
    "labels", [["1.2.10", "1.2.11"], ["3-1-12", "3-2-12"], ["1001-01", "1001-02"], ["May", "June"]]
)
def test_labels_are_not_dates(labels):
    assert not parse_cells("id", labels, "point").is_time


def test_typed_cells_follow_their_column():
    times = parse_cells("t", ["2024-01-01T00:00+01:00"], "point")
    typed = parse_cells("", ["2024-01-01T12:00Z", "5", ""], "point", times)
    np.testing.assert_array_equal(typed.values, [seconds(2024, 1, 1, 13), np.nan, np.nan])
    assert typed.cell(1) == "5"
    with pytest.raises(BothwaysError, match="unclear"):
        parse_cells("", ["01/02/2024"], "point", times)
    assert not parse_cells("", ["2024-01-01"], "point", parse_cells("x", ["1"], "point")).is_numeric


def test_stored_times():
    noon = datetime(2024, 7, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    column = time_column("t", pl.Series([noon, None]).dt.convert_time_zone("Europe/Paris"))
    assert (column.values[0], column.zone, column.cell(1)) == (seconds(2024, 7, 1, 12), 120, "")
    assert time_column("t", pl.Series([noon.date()])).values[0] == seconds(2024, 7, 1)


@pytest.mark.parametrize(
    ("cells", "first", "step"),
    [
        (["15 Jan 2024", "16 Jan 2024"], (2024, 1, 15), 24),
        (["45306.4375", "45307.4375"], (2024, 1, 15, 10, 30), 24),
        (["20240131", "20240201"], (2024, 1, 31), 24),
        (["2024013123", "2024020100"], (2024, 1, 31, 23), 1),
        (["2024-01-31 24:00", "2024-02-01 01:00"], (2024, 2, 1), 1),
        (["2024-03-10 01:00 EST", "2024-03-10 03:00 EDT"], (2024, 3, 10, 1), 1),
        (["15/01/65", "16/01/65"], (1965, 1, 15), 24),
        (["01.02.2024", "02.02.2024"], (2024, 2, 1), 24),
    ],
)
def test_a_column_of_dates(load, cells, first, step):
    data = load("date,y\n" + "".join(f"{cell},1.5\n" for cell in cells))
    assert data["date"].tolist() == [seconds(*first), seconds(*first) + 3600 * step]


def test_a_column_with_both_orders_is_asked_about(load):
    with pytest.raises(AmbiguousFileError, match="02/03/2024"):
        load("t,y\n13/01/2024,1\n01/14/2024,2\n02/03/2024,3\n15/01/2024,3\n")


@pytest.mark.parametrize("heading", ["Candidate", "Julian date", "Date (MJD)"])
def test_other_numbers_are_not_serial_dates(load, heading):
    assert load(f"{heading},y\n45306,1\n45307,2\n").columns[0].values.tolist() == [45306, 45307]
