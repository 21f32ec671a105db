import datetime
import io
import math
from decimal import Decimal

import polars as pl
import pytest

from bothways.data.readers import read
from bothways.errors import BothwaysError


def test_every_type(tmp_path):
    path = tmp_path / "run[1].parquet"
    columns = {
        "Mass (g)": [0.1, None, -math.inf],
        "serial": [1, 2, 2**60 + 1],
        "price": [Decimal("1.234"), Decimal("2.5"), None],
        "result": ["1.5", "<0.5", "007"],
        "day": [datetime.date(2024, 3, 1), None, None],
        "passed": [True, False, None],
        "nothing": [None, None, None],
        "spectrum": [[1], [2], [3]],
    }
    pl.DataFrame(columns).write_parquet(path)
    (data,) = read(path)
    assert {column.title: [column.cell(row) for row in range(3)] for column in data.columns} == {
        "Mass (g)": ["0.1", "", "-inf"],
        "serial": ["1", "2", "1152921504606846977"],
        "price": ["1.234", "2.5", ""],
        "result": ["1.5", "<0.5", "007"],
        "day": ["2024-03-01", "", ""],
        "passed": ["true", "false", ""],
        "nothing": ["", "", ""],
    }
    assert math.isnan(data["Mass"][2])
    assert (data.name, data["result"][0], len(data.remarks)) == ("run[1]", 1.5, 1)
    assert "“spectrum”" in data.remarks[0]


@pytest.mark.parametrize("frame", [{"name": ["Ann"]}, {"x": pl.Series(dtype=pl.Float64)}, {"list": [[1]]}])
def test_no_numbers(tmp_path, frame):
    pl.DataFrame(frame).write_parquet(tmp_path / "t.parquet")
    with pytest.raises(BothwaysError, match="No column holds numbers"):
        read(tmp_path / "t.parquet")


def test_float32_gives_the_decimals_that_were_meant(tmp_path):
    pl.DataFrame({"x": pl.Series([3.8, 0.1, 1e-7, None], dtype=pl.Float32)}).write_parquet(tmp_path / "t")
    assert read(tmp_path / "t")[0]["x"][:3].tolist() == [3.8, 0.1, 1e-7]


@pytest.mark.parametrize(
    ("zone", "months", "minutes", "hours"),
    [
        (None, (1, 7), None, ["12:00", "12:00"]),
        ("Asia/Kolkata", (1, 7), 330, ["12:00", "12:00"]),
        ("Europe/Berlin", (6, 7), 120, ["12:00", "12:00"]),
        ("Europe/Berlin", (1, 7), 60, ["12:00", "11:00"]),
    ],
)
def test_times_keep_their_clock(tmp_path, zone, months, minutes, hours):
    times = pl.Series([datetime.datetime(2024, month, 1, 12) for month in months]).dt.replace_time_zone(zone)
    pl.DataFrame({"when": times, "y": [1, 2]}).write_parquet(tmp_path / "t")
    column = read(tmp_path / "t")[0].column("when")
    assert (column.is_time, column.zone, [column.cell(row)[-5:] for row in (0, 1)]) == (True, minutes, hours)


def test_a_file_that_makes_polars_panic(load, capfd):
    stream = io.BytesIO()
    pl.DataFrame({"x": [1.5, None, 2.5] * 20}).write_parquet(stream, compression="uncompressed")
    sound = stream.getvalue()
    # The page's type, the first field of its header, becomes one that does not exist.
    with pytest.raises(BothwaysError, match="damaged Parquet"):
        load(sound[:5] + b"\x7e" + sound[6:])
    assert capfd.readouterr() == ("", "")


def test_labels_that_are_alike_as_numbers_stay_apart(tmp_path):
    pl.DataFrame({"plot": ["1.1", "1.10"] * 3, "y": range(6)}).write_parquet(tmp_path / "t")
    assert read(tmp_path / "t")[0].column("plot").categories()[1] == ["1.1", "1.10"]
