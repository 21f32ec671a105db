"""Whatever the bytes, a reader gives sound data sets or a BothwaysError."""

import io
import sys
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bothways.data.readers import peek, read, read_text
from bothways.errors import BothwaysError

TEXT = 'Title\nid;Mass (g);y\n;;µm\n"a\nb";0,435;1.234,5\nc;<0,5;2\nd;1;3\nTotal;1,435;1239,5\n\nThe end\n'
JSIM = """<JSim><project><dataset name="d" coding="ascii">
<ndata name="u"><grid tag="g" ct="3" min="0" max="1"/><samples>1 2 3</samples></ndata>
<sampled_data name="v" ndim="1"><datum>0 1</datum><datum>1 2</datum></sampled_data>
</dataset></project></JSim>"""
SPLICES = st.one_of(
    st.binary(max_size=4), st.sampled_from([b"\xff\xff\xff\x7f", b"99999999", b'"', b"\n", b";"])
)
EDITS = st.lists(st.tuples(st.integers(0, 9999), st.booleans(), SPLICES), min_size=1, max_size=6)
# Under Wine, starting the process that decodes Parquet can alone take five seconds.
DEADLINE = 30_000 if sys.platform == "win32" else 5000
seeded = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=DEADLINE,
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(params=["csv", "utf-16", "spaces", "proj", "parquet", "xlsx", "xls", "ods"])
def sound(request, fixtures):
    kind, stream = request.param, io.BytesIO()
    if kind in ("xls", "ods"):
        return (fixtures / f"two-sheets.{kind}").read_bytes()
    if kind == "parquet":
        pl.DataFrame({"id": ["a", "b"], "x": [1.5, None], "y": [1, 2]}).write_parquet(stream)
    elif kind == "xlsx":
        book = openpyxl.Workbook()
        for row in [["x", "y"], [1.5, "n/a"], [2, 3]]:
            book.active.append(row)
        book.save(stream)
    else:
        text = {"proj": JSIM, "spaces": TEXT.replace(";", "   ")}.get(kind, TEXT)
        return text.encode("utf-16" if kind == "utf-16" else "utf-8")
    return stream.getvalue()


def damaged(content, edits):
    content = bytearray(content)
    for place, overwrite, splice in edits:
        start = place * len(content) // 10_000
        content[start : start + (len(splice) if overwrite else 1)] = splice
    return bytes(content)


def damaged_inside(content, edits):
    """Damage the sheets and mend the checksums, or the damage would never reach the parser."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            is_sheet = name.endswith(("content.xml", "sheet1.xml"))
            new.writestr(name, damaged(old.read(name), edits) if is_sheet else old.read(name))
    return stream.getvalue()


def check(data):
    assert len(data) == len(data.file_rows) > 0
    assert len(set(data.names)) == len(data.names)
    assert all(data.names)
    assert not set(data.file_rows) & {row for row, _ in data.skipped}
    for column in data.columns:
        assert len(column.values) == len(data)
        assert not np.isinf(column.values).any()
        assert column.text is None or len(column.text) == len(data)


@seeded
@given(edits=EDITS, how=st.sampled_from(["edit", "edit", "cut", "inside"]))
def test_damaged_file(sound, tmp_path, edits, how):
    path = tmp_path / "damaged"
    if how == "cut":
        path.write_bytes(sound[: edits[0][0] * len(sound) // 10_000])
    else:
        path.write_bytes(
            (damaged_inside if how == "inside" and sound[:2] == b"PK" else damaged)(sound, edits)
        )
    peek(path)
    with suppress(BothwaysError):
        for data in read(path):
            check(data)


PIECES = [*'\n\n\n,,;\t"#|', " ", "   ", "1", "2.5", "1,234", "x", "g", "Total", "Mean", "n/a", "---", "2020"]


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_paste(text):
    with suppress(BothwaysError):
        check(read_text(text, "Pasted"))
