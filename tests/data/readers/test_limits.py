"""Files past a limit are refused by a process that has too little memory to load them."""

import subprocess
import sys
import zipfile

import openpyxl
import polars as pl
import pytest

from bothways.data.readers import limits
from bothways.errors import BothwaysError

CAPPED = """
import os, resource, sys
os.environ.update(POLARS_MAX_THREADS="2", OPENBLAS_NUM_THREADS="1")
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
from bothways.data.readers import read
from bothways.errors import BothwaysError
for path in sys.argv[1:]:
    try:
        print(read(path))
    except BothwaysError as error:
        print(error)
"""


def sparse_xlsx(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1000000"] = 1
    book.save(path)


def repeated_ods(path):
    cell = '<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f'<table:table table:name="A">{row}</table:table>')


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 60_000_000)


def long_parquet(path):
    part = pl.LazyFrame({"x": pl.repeat(True, 1_000_000, eager=True)})
    pl.concat([part] * (limits.MAX_ROWS // 1_000_000 + 1)).sink_parquet(path, row_group_size=1_000_000)


OVERSIZED = {
    "cells in a sheet": sparse_xlsx,
    "counting blank ones": repeated_ods,
    "unpacked bytes": zip_bomb,
    "rows": long_parquet,
    "columns": lambda path: path.write_text("1," * 20_000 + "1\n"),
    "in one cell": lambda path: path.write_text("x,y\n1,2\n3," + "z" * 200_000),
    "in one line": lambda path: path.write_text("1," * 10_000_000),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_refused_under_a_memory_cap(tmp_path):
    paths = [tmp_path / str(index) for index in range(len(OVERSIZED))]
    for path, write in zip(paths, OVERSIZED.values(), strict=True):
        write(path)
    messages = subprocess.check_output([sys.executable, "-c", CAPPED, *paths], text=True, timeout=60)
    for limit, message in zip(OVERSIZED, messages.splitlines(), strict=True):
        assert "over the limit" in message
        assert limit in message


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_CELLS", "MAX_SKIPPED_ROWS"])
def test_text_is_counted_as_it_is_read(load, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(BothwaysError, match="over the limit of 100 "):
        load("x,y\n" + "1,2\n\n" * 200)
