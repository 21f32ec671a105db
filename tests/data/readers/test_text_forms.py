"""The same three points, as different people and programs save them."""

import pytest

from bothways.errors import AmbiguousFileError

X, Y = [0.435, -2.5, 1234.5], [10, 2000, 35]
CLEAN = "x,y\n0.435,10\n-2.5,2000\n1234.5,35\n"
BODY = CLEAN.removeprefix("x,y\n")

FORMS = {
    "clean": CLEAN,
    "no final line break": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "single spaces": CLEAN.replace(",", " "),
    "aligned spaces": "       x     y\n   0.435    10\n    -2.5  2000\n  1234.5    35\n",
    "decimal commas": "x;y\n0,435;10\n-2,5;2000\n1234,5;35\n",
    "decimal commas and tabs": "x\ty\n0,435\t10\n-2,5\t2000\n1234,5\t35\n",
    "decimal commas and spaces": "x y\n0,435 10\n-2,5 2000\n1234,5 35\n",
    "quoted decimal commas": 'x,y\n"0,435",10\n"-2,5",2000\n"1234,5",35\n',
    "thousands commas": 'x,y\n0.435,10\n-2.5,"2,000"\n"1,234.5",35\n',
    "thousands points": "x;y\n0,435;10\n-2,5;2.000\n1.234,5;35\n",
    "thousands spaces": "x;y\n0,435;10\n-2,5;2\u202f000\n1\u00a0234,5;35\n",
    "thousands apostrophes": "x;y\n0.435;10\n-2.5;2'000\n1’234.5;35\n",
    "exponents": "x,y\n4.35E-01,1e1\n-2.5e+0,2.0D+03\n+1234.5,35.\n",
    "Unicode minus": CLEAN.replace("-", "−"),
    "spaces around values": ' x , y \n 0.435 , 10\n-2.5, "2000" \n1234.5\u00a0,\t35\n',
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows line endings": CLEAN.replace("\n", "\r\n"),
    "old Mac line endings": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "title": "Run 7 of 2024\n\n" + CLEAN,
    "title touching the header": "Results,\n" + CLEAN,
    "settings above": "Operator,Ann\nTemperature,25\n\n" + CLEAN,
    "many settings above": "".join(f"Setting {i},{i}\n" for i in range(200)) + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# made by 3, 4\n" + CLEAN.replace("-2.5", "# checked\n#9,9\n-2.5"),
    "commented header": "# x y\n" + BODY.replace(",", " "),
    "units row": "x,y\ng,mm\n" + BODY,
    "units row of dashes": "x,y\n-,-\n" + BODY,
    "ruled header": "x,y\n---,---\n" + BODY,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n").replace("10\n", "10\n,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on data only": "x,y\n" + BODY.replace("\n", ",\n"),
    "footer": CLEAN + "\nSource: the lab\nPrinted on 5 May\n",
    "footer touching the data": CLEAN + "End of report\n",
    "repeated header": CLEAN.replace("-2.5", "x,y\n-2.5"),
    "R's row names": '"x" "y"\n"a" 0.435 10\n"b" -2.5 2000\n"c" 1234.5 35\n',
    "quoted line breaks": 'note,x,y\n"two\nlines",0.435,10\n"a, ""b""",-2.5,2000\n,1234.5,35\n',
    "stray quotes": 'note,x,y\n5" pipe,0.435,10\n"open,-2.5,2000\nplain,1234.5,35\n',
    "totals": "id,x,y\na,0.435,10\nb,-2.5,2000\nc,1234.5,35\nTotal,1232.435,2045\n",
    "units in the cells": "x,y\n0.435 g,10 mm\n-2.5 g,2000 mm\n1234.5 g,35 mm\n",
    "percent and currency": "x,y\n0.435%,$10\n-2.5%,$2000\n1234.5%,$35\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_clean_numbers_without_remark(load, form):
    data = load(FORMS[form])
    assert (data["x"].tolist(), data["y"].tolist()) == (X, Y)
    assert data.remarks == ()


@pytest.mark.parametrize("above", ["", "A title\n\n"])
def test_no_header(load, above):
    data = load(above + BODY)
    assert (data["Column 1"].tolist(), data["Column 2"].tolist()) == (X, Y)
    assert data.source.detected.given["header_row"] == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_encodings(load, encoding):
    data = load("T (°C),Größe (µg/m³),±‰\n1,2,3\n".encode(encoding))
    assert [column.title for column in data.columns] == ["T (°C)", "Größe (µg/m³)", "±‰"]
    assert data.source.detected.given["encoding"] == encoding


def test_another_encoding_can_be_named(load):
    assert load("масса;длина\n1;2\n".encode("cp1251"), encoding="windows-1251").names == ["масса", "длина"]


def test_every_row_is_accounted_for(load):
    data = load('Title\n# note\nid,x,y\n,g,mm\n"a\nb",1,5\n\nc,2,\nd,4,6\nTotal,7,11\n\nMade by hand\n\n')
    assert list(data.file_rows) == [5, 8, 9]
    assert dict(data.skipped) == {
        1: "title",
        2: "comment",
        4: "units",
        7: "blank",
        10: "totals",
        11: "blank",
        12: "footer",
    }
    assert data.column("id").cell(0) == "a\nb"


def test_aligned_columns_keep_their_places(load):
    data = load(
        "Sample name   Mass (g)   Length\n"
        "red one            1.5       10\n"
        "red two                      20\n"
        "blue               3.5\n"
        "blue two           4.5       40\n"
        "green              5.5       50\n"
    )
    assert data.names == ["Sample name", "Mass", "Length"]
    assert [data.column("Mass").cell(row) for row in range(5)] == ["1.5", "", "3.5", "4.5", "5.5"]
    assert [data.column("Length").cell(row) for row in range(5)] == ["10", "20", "", "40", "50"]


def test_a_row_with_too_many_cells_is_remarked_on(load):
    (remark,) = load("x,y\n1,2\n1,23.5,7\n3,4\n").remarks
    assert "Line 3 has more cells" in remark


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n754,2\n1,234.5,7\n12,000,4\n",
        "x,y,note\n754,2\n1,234.5,7\n12,000,4\n",
        "x,y,note\n754,2,\n1,234.5,7,\n12,000,4,\n",
    ],
)
def test_unquoted_thousands_are_asked_about(load, text):
    with pytest.raises(AmbiguousFileError, match=r"“1,234\.5” in line 3") as caught:
        load(text)
    assert caught.value.key == "thousands"
    data = load(text, thousands="unquoted")
    assert (data["x"].tolist(), data["y"].tolist()) == ([754, 1234.5, 12000], [2, 7, 4])
    assert load(text, thousands="none")["x"].tolist() == [754, 1, 12]


@pytest.mark.parametrize("short", ["2,130", "2,87,", "2,,"])
def test_a_missing_last_value_is_not_a_thousands_separator(load, short):
    assert len(load(f"id,x,y\n1,120,80\n{short}\n3,140,90\n")) == 3


def test_ditto_marks(load):
    data = load('site,kind,x,y\nA,p,1,2\n",",3,"\n",q,5,6\nB,",7,8\n",",9,9\n')
    assert [column.texts().to_list() for column in data.columns] == [
        list(each) for each in ("AAABB", "ppqqq", "13579", "22689")
    ]
    assert "Ditto marks in “site”" in data.remarks[0]


def test_a_name_may_start_with_a_percent_sign(load):
    assert len(load("id,x,y\n% fat,1,2\n% a note\nb,3,5\n")) == 2


@pytest.mark.parametrize("above", ["Sample,S1,S2,S3,S4,S5\n", "A title\nid,Ann,Bo,Cy,Di,Ed\n", ""])
def test_variables_in_rows(load, above):
    text = above + "Old,1,2,3,4,5\nNew,2,4,7,8,9\n"
    with pytest.raises(AmbiguousFileError) as caught:
        load(text)
    assert caught.value.key == "transpose"
    assert load(text, transpose=True)["New"].tolist() == [2, 4, 7, 8, 9]
    assert len(load(text, transpose=False)) == 2


def test_decimal_commas_between_commas_are_refused(load):
    with pytest.raises(AmbiguousFileError, match="4 cells under 2 headings"):
        load("x,y\n1,5,2,3\n2,5,4,1\n")


@pytest.mark.parametrize("gap", [" ", "    "])
def test_flags_between_spaces(load, gap):
    rows = [("x", "y"), ("12 L", "14 L"), ("200", "210"), ("220", "230"), ("480 H", "310")]
    data = load("\n".join(map(gap.join, rows)))
    assert (data["x"].tolist(), data["y"].tolist()) == ([12, 200, 220, 480], [14, 210, 230, 310])


@pytest.mark.parametrize("separator", [",", ";", "|", "\t"])
def test_numbers_in_a_quoted_note_do_not_make_spaces_the_separator(load, separator):
    notes = [f'"kept 4 h{separator} spun 10 min at 20 C"', "none"] * 5
    rows = [("id", "note", "x"), *((f"S{n}", note, f"{n}.5") for n, note in enumerate(notes))]
    data = load("\n".join(map(separator.join, rows)))
    assert (data.names, data["x"].tolist()) == (["id", "note", "x"], [n + 0.5 for n in range(10)])
