"""Past its top rows a file is read in blocks, by polars where it can be. Nothing may change there."""

import random

import numpy as np
import pytest

from bothways.data.readers import read
from bothways.data.readers.text import decoding, delimited
from bothways.progress import Cancelled

COUNT = 3000
X = [index / 8 for index in range(COUNT)]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(decoding.Lines.take, "__defaults__", (5000,))
    monkeypatch.setattr(delimited, "_SMALL_BLOCK", 0)


def lines(separator=",", mark="."):
    rows = (f"{x}{separator}{index}".replace(".", mark) for index, x in enumerate(X))
    return [f"x{separator}y", *rows]


def test_text_at_row_900_000(load):
    column = load("x,y\n" + "1.5,2\n" * 899_998 + "hemolysed,3\n2.5,4\n").column("x")
    assert column.is_numeric
    assert (column.text.count(), column.cell(899_998), column.values[-1]) == (1, "hemolysed", 2.5)


@pytest.mark.parametrize(
    ("separator", "mark"), [(",", "."), (";", ","), ("\t", ","), ("   ", "."), (", ", ".")]
)
@pytest.mark.parametrize(("ending", "encoding"), [("\n", "ascii"), ("\r\n", "utf-16"), ("\r", "utf-8-sig")])
def test_dialects(load, small_blocks, separator, mark, ending, encoding):
    data = load(ending.join(lines(separator, mark)).encode(encoding))
    assert (data["x"].tolist(), data["y"].tolist()) == (X, list(range(COUNT)))
    assert (data.file_rows, data.skipped, data.remarks) == (range(2, COUNT + 2), (), ())


@pytest.mark.parametrize(
    ("written", "cell"),
    [
        ("1.234", "1234"),
        ("−1,5", "-1.5"),
        (" 2,5 ", "2.5"),
        ("", ""),
        ("inf", "inf"),
        ("NaN", "NaN"),
        ("µ", "µ"),
    ],
)
def test_a_late_odd_cell(load, small_blocks, written, cell):
    text = lines(";", ",")
    text[2001] = f"{written};2000"
    data = load("\n".join(text).encode("cp1252" if written == "µ" else "utf-8"))
    assert data.column("x").cell(2000) == cell
    assert np.delete(data["x"], 2000).tolist() == X[:2000] + X[2001:]


@pytest.mark.parametrize(
    ("line", "reason"),
    [("", "blank"), (",", "blank"), (" , ", "blank"), ("# 1,2", "comment"), ("x,y", "repeated header")],
)
def test_a_late_row_that_is_not_data(load, small_blocks, line, reason):
    text = lines()
    text.insert(2000, line)
    data = load("\n".join(text))
    assert (data["x"].tolist(), data.skipped) == (X, ((2001, reason),))
    assert data.file_rows[1998:2001].tolist() == [2000, 2002, 2003]


def test_late_evidence_settles_early_cells(load, small_blocks):
    data = load("x;y\n" + "1,234;1\n" * COUNT + "1,234,567;2\n")
    assert set(data["x"].tolist()) == {1234, 1234567}


def test_quoted_line_breaks_across_blocks(load, small_blocks):
    choose = random.Random(1).choice
    notes = [choose(["plain", "a,b", 'say ""hi""', "1\n2,3\n4"]) for _ in X]
    data = load("note,x\n" + "".join(f'"{note}",{x}\n' for note, x in zip(notes, X, strict=True)))
    assert data["x"].tolist() == X
    assert data.column("note").text.to_list() == [note.replace('""', '"') for note in notes]
    assert np.diff(data.file_rows).tolist() == [1 + note.count("\n") for note in notes[:-1]]


def test_progress_rises_and_cancels(tmp_path, small_blocks):
    path = tmp_path / "long.csv"
    path.write_text("\n".join(lines()))
    shares = []
    read(path, progress=shares.append)
    assert shares == sorted(shares)
    assert len(set(shares)) > 3
    assert shares[-1] == 1

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read(path, progress=cancel)


@pytest.mark.parametrize("code", ["007", "12345678901234567891"])
def test_a_late_code_keeps_its_spelling(load, small_blocks, code):
    text = lines()
    text[2001] = f"250,{code}"
    assert load("\n".join(text)).column("y").cell(2000) == code


def test_late_flags_errors_and_ditto_marks(load, small_blocks):
    text = lines()
    text[1001], text[2001], text[2501] = "125 H,1000", "250 ± 2,2000", '","'
    data = load("\n".join(text))
    assert data["x"].tolist() == [*X[:2500], X[2499], *X[2501:]]
    assert (data.column("x flag").cell(1000), data["x ±"][2000]) == ("H", 2)


def test_a_late_date_settles_the_order(load, small_blocks):
    data = load("date,y\n" + "01/02/1970,1\n" * COUNT + "13/02/1970,2\n")
    assert set(data["date"] / 86400) == {31, 43}


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("  ", ".")])
@pytest.mark.parametrize(
    "labels",
    [["1.1", "1.2", "1.10"], ["1.10", "1.2", "1.1"], ["1", "1.10", "1.1"], ["1.1", "other", "1.10"]],
)
def test_labels_that_are_far_apart_stay_apart(load, small_blocks, separator, mark, labels):
    cells = [label.replace(".", mark) for label in labels for _ in X]
    data = load(f"plot{separator}y\n" + "".join(f"{c}{separator}{i}\n" for i, c in enumerate(cells)))
    assert data.column("plot").texts().to_list() == cells


def test_many_labels_stay_apart(load):
    labels = [f"{site}.{plot}" for site in range(1, 9) for plot in range(1, 13)]
    data = load("plot,y\n" + "".join(f"{label},{y}\n" for label in labels for y in range(3)))
    assert data.column("plot").categories()[1] == labels


@pytest.mark.parametrize("cells", [["0.50", "1.25", "2.50"], ["0.10", *(str(n / 100) for n in range(99))]])
def test_recurring_measurements_keep_no_text(load, small_blocks, cells):
    data = load("x,y\n" + "".join(f"{cell},{y}\n" for y, cell in enumerate(cells * 2000)))
    assert data.column("x").text is None
    assert data["x"].tolist() == [float(cell) for cell in cells] * 2000
