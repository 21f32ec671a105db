"""Tables in every form."""

import csv
import io
import math

import numpy as np
import openpyxl
import pytest

import bothways
from bothways.data import editing
from bothways.data.readers import read_text
from bothways.output import numbers
from bothways.output.tables import markup
from bothways.output.tables.files import dataset_table, for_clipboard, save_table
from bothways.output.tables.table import Table, figures, words
from tests.output.gallery import CASES, MARKUP, answer
from tests.support import WORKED_X, WORKED_Y, noisy_line

TEXTS = [*MARKUP, "-2+3", "@A1", 'a,"b"\nc', "http://example.org"]
NAMES = Table("=a/b", [words("=name", TEXTS), figures("<r>x</r>", [-1 / 3] * len(TEXTS))])


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def test_csv_guards_formulas_and_keeps_every_digit(tmp_path):
    save_table(NAMES, tmp_path / "a.csv")
    head, *rows = csv_rows(tmp_path / "a.csv")
    assert head == ["'=name", "<r>x</r>"]
    assert [text for text, _ in rows] == ["'" * (text in ("=1+1", "-2+3", "@A1")) + text for text in TEXTS]
    assert {float(number) for _, number in rows} == {-1 / 3}


@pytest.mark.parametrize("sheets", [1, 2])
def test_xlsx_holds_text_as_text_and_numbers_as_numbers(tmp_path, sheets):
    save_table([NAMES] * sheets, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["=a b", "=a b 2"][:sheets]
    texts, values = book.active.columns
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in texts] == [
        (t, "s", None) for t in ("=name", *TEXTS)
    ]
    assert [cell.value for cell in values] == ["<r>x</r>", *[pytest.approx(-1 / 3, rel=1e-15)] * len(TEXTS)]


def test_markdown():
    table = Table(
        "", [words("<b>x</b>", ["$x$|*a*\n[b](c)"]), figures("Größe (µm)", [-0.5])], excluded="row 3"
    )
    assert markup.markdown(table).splitlines() == [
        r"| \<b\>x\</b\> | Größe (µm) |",
        "| :--- | ---: |",
        r"| \$x\$\|\*a\* \[b\](c) | −0.5 |",
        "",
        "Excluded: row 3.",
    ]


def test_latex():
    table = Table("", [words("$x$ & 5%_a", [r"[1] \input{b}--"]), figures("δ¹⁸O, λ", [-0.5])])
    assert markup.latex(table).splitlines()[2:5] == [
        r"\$x\$ \& 5\%\_a & $\delta$$^{1}$$^{8}$O, $\lambda$ \\",
        r"\hline",
        r"{[}1{]} \textbackslash{}input\{b\}-{}- & $-$0.5 \\",
    ]


def test_the_clipboard_has_the_users_decimal_mark():
    text, page = for_clipboard(NAMES, ",")
    assert list(csv.reader(io.StringIO(text), delimiter="\t"))[3] == ["'=1+1", "-0,3333333333333333"]
    assert "<td>&lt;b&gt;x&lt;/b&gt;</td><td>-0,3333333333333333</td>" in page


@pytest.mark.parametrize("name", CASES)
def test_every_export_lists_the_excluded_rows(tmp_path, name):
    for file, page in (("a.csv", None), ("a.md", "summary"), ("a.tex", "summary")):
        answer(name).table(tmp_path / file, page)
        assert "rows 4, 9–10" in (tmp_path / file).read_text(encoding="utf-8")


def test_the_points_of_the_worked_example(tmp_path):
    result = bothways.fit(
        [*WORKED_X, 6, 7], [*WORKED_Y, "<0.5", 0], method="y-on-x", limits="leave-out", exclude=[7]
    )
    result.styled(residuals="perpendicular").table(tmp_path / "a.csv", "points")
    _, first, *_, text, excluded = csv_rows(tmp_path / "a.csv")
    assert list(map(float, first[:6])) == pytest.approx(
        [1, 1, 20, 1.7384615385, 19.9076923077, 6 / math.sqrt(65)]
    )
    assert text == ["6", "6", "<0.5", "", "", "", "y is only a limit"]
    assert excluded[:3] == ["7", "7", "0"] and "excluded" in excluded[-1]


def test_all_of_a_pages_tables_are_saved(tmp_path):
    result = bothways.fit(*noisy_line(12), group=["A", "B"] * 6, method="y-on-x", predict_y=[50])
    result.table(tmp_path / "a.csv", "predict")
    found = [float(row[1]) for row in csv_rows(tmp_path / "a.csv") if row[:1] == ["50"]]
    x, y = noisy_line(12)
    assert found == pytest.approx([np.polyval(np.polyfit(x[i::2], y[i::2], 1), 50) for i in (0, 1)])


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_exported_data_set_reads_back(tmp_path, suffix):
    data = read_text("id,Größe (µm),y\n007,0.1,<0.5\n008,1e-300,-2\n009,,3\n", "Data")
    data = editing.set_excluded(editing.set_excluded(data, np.array([1]), True), np.array([2]), True, "spilt")
    save_table(dataset_table(data), tmp_path / f"a.{suffix}")
    found = bothways.read(tmp_path / f"a.{suffix}")
    assert {column.title: [column.cell(row) for row in range(3)] for column in found.columns} == {
        "id": ["007", "008", "009"],
        "Größe (µm)": ["0.1", "1e-300", ""],
        "y": ["<0.5", "-2", "3"],
        "Excluded": ["", "yes", "spilt"],
    }


def test_a_table_too_long_for_its_form_is_refused(tmp_path):
    for suffix in ("xlsx", "md"):
        with pytest.raises(bothways.BothwaysError, match="Export these 1,048,576 as CSV"):
            save_table(Table("", [figures("x", np.zeros(2**20))]), tmp_path / f"a.{suffix}")
    assert not list(tmp_path.iterdir())


def test_a_terminal_lines_up_wide_letters_and_gets_no_control_codes():
    text = repr(
        bothways.fit(WORKED_X * 2, WORKED_Y * 2, group=["北海道"] * 5 + ["a\x1b[2Jb"] * 5, method="y-on-x")
    )
    assert "Y on X  北海道  5" in text and "Y on X  a [2Jb  5" in text


@pytest.mark.parametrize(
    ("value", "uncertainty", "text"),
    [
        (1.23456, 0.0123, "1.235"),
        (-12345.6, 230, "−12350"),
        (-0.0001, 0.5, "0.00"),
        (10000050.0, None, "10000050"),
        (1.23456e-12, 2e-14, "1.235e−12"),
        (math.nan, None, "–"),
    ],
)
def test_a_number_is_rounded_to_its_uncertainty(value, uncertainty, text):
    assert numbers.rounded(value, uncertainty) == text


def test_latex_sets_a_bar_over_its_letter():
    assert r"\={k} in" in markup.latex(Table("Bars", [words("k̄ in", ["a"])]))
