import datetime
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
