import numpy as np
import pytest

from bothways.errors import BothwaysError


@pytest.mark.parametrize(
    ("title", "name", "unit"),
    [
        ("Mass (g)", "Mass", "g"),
        ("Mass [kg]", "Mass", "kg"),
        ("t(s)", "t", "s"),
        ("Flux (mol/(m² s))", "Flux", "mol/(m² s)"),
        ("Größe (µm)", "Größe", "µm"),
        *((name, name, "") for name in ["log(x)", "a[0]", "<b>x</b>", "$x$", "=1+1", "#", "Na", "% fat"]),
    ],
)
def test_name_and_unit(load, title, name, unit):
    column = load(f"{title},y\n1,2\n3,5\n").columns[0]
    assert (column.name, column.unit) == (name, unit)


def test_names_are_unique_and_never_empty(load):
    data = load("x,x,,x 2,m (g),m (kg)\n1,2,3,4,5,6\n")
    assert data.names == ["x", "x 3", "Column 3", "x 2", "m (g)", "m (kg)"]


@pytest.mark.parametrize("units", [",mg/dL,°C", "-,(mg/dL),[°C]", "Units,mg/dL,°C"])
def test_units_row(load, units):
    data = load(f"id,glucose,T\n{units}\na,1,2\nb,3,5\n")
    assert [column.title for column in data.columns] == ["id", "glucose (mg/dL)", "T (°C)"]


@pytest.mark.parametrize("first", ["a,n/a,<0.5", "a,,", "a,hemolysed,4", "a,hemolysed,hemolysed", "#1,7,8"])
def test_an_odd_first_row_is_data(load, first):
    data = load(f"id,x,y\n{first}\nb,1,2\nc,3,5\n")
    assert (data.names, data.file_rows, data.skipped) == (["id", "x", "y"], range(2, 5), ())


@pytest.mark.parametrize("header", ["dose,450,620", "2018,2019,2020"])
def test_a_header_with_numbers_is_remarked_on(load, header):
    data = load(f"{header}\n1,0.1,0.2\n2,0.3,0.4\n5,0.6,0.7\n")
    assert data.names == header.split(",")
    assert "--header-row" in data.remarks[0]


def test_two_possible_headers_are_remarked_on(load):
    assert "--header-row" in load("x,y\nfurlongs,stones\n1,2\n3,5\n").remarks[0]


def test_header_row_can_be_given(load):
    text = "1,2\n10,20\n3,4\n5,7\n"
    data = load(text, header_row=2)
    assert (data.names, data.skipped, data["10"].tolist()) == (["10", "20"], ((1, "title"),), [3, 5])
    assert len(load("x,y\n1,2\n3,4\n", header_row=0)) == 3
    with pytest.raises(BothwaysError, match="Row 9 is empty"):
        load(text, header_row=9)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("#x y\n1 2\n3 5\n", ["x", "y"]),
        ("% x y\n1 2\n3 5\n", ["x", "y"]),
        ("# Made today by the fitter\n# Columns: x y\n#\n1 2\n3 5\n", ["x", "y"]),
        ("# x y\n1,2\n3,5\n", ["x", "y"]),
        ("id,from,to,y\na,1,2,3\nb,2,3,5\n", ["id", "from", "to", "y"]),
        ("#,x,y\n1,2\n3,5\n", ["x", "y"]),
        ("#   1 FLUX    Total flux  [count]\n#   2 MAG     Magnitude\n1 2\n3 5\n", ["FLUX (count)", "MAG"]),
        ('"Plot"\n"#","x","y","Event"\n1,7,2,\n2,3,5,\n', ["#", "x", "y", "Event"]),
        ("These were measured by Ann, and checked by Bob\n1,2\n3,5\n", ["Column 1", "Column 2"]),
        ("x,y\ng,mm\nAvg,Avg\n1,2\n3,5\n", ["x (g)", "y (mm)"]),
        ("id\tx\ty\n5s\t8n\t8n\na\t1\t2\nb\t3\t5\n", ["id", "x", "y"]),
        (",A,,B,\nid,mean,sd,mean,sd\na,1,2,3,4\nb,3,5,6,7\n", ["id", "A mean", "A sd", "B mean", "B sd"]),
        ("id,A,A,B,B\n,mean,sd,mean,sd\na,1,2,3,4\nb,3,5,6,7\n", ["id", "A mean", "A sd", "B mean", "B sd"]),
        ("Latitude,51.2\nHeight,25\ndate,rain\n2024-01-01,2\n2024-01-02,5\n", ["date", "rain"]),
        ("id,1 h,24 h\na,1,2\nb,3,5\n", ["id", "1 h", "24 h"]),
        (
            '"TOA5","a","b"\n"TIMESTAMP","x","y"\n"TS","mV",""\n"","Avg","Smp"\n' + '"2024-01-01",1,2\n' * 2,
            ["TIMESTAMP", "x (mV)", "y"],
        ),
    ],
)
def test_kinds_of_header(load, text, titles):
    data = load(text)
    assert ([column.title for column in data.columns], len(data)) == (titles, 2)


def test_a_sample_with_words_for_results_is_not_the_header(load):
    data = load("id,x,y\nS1,lost,clotted\nS2,1,2\nS3,3,5\n")
    assert (data.names, len(data), data.remarks) == (["id", "x", "y"], 3, ())


def test_results_above_the_data_are_not_its_header(load):
    results = "Parameter   Estimate   SD\n\nB0   -0.26   0.23\nB1    1.00   0.01\n\n"
    data = load(results + "Data:     y      x\n" + "".join(f"{i:11}{2 * i:7}\n" for i in range(12)))
    assert (data.names, data["y"].tolist()) == (["y", "x"], list(range(12)))


@pytest.mark.parametrize("heading", ["CO(GT)", "Mass [g]", "T(K)", "#x"])
def test_a_column_answers_to_its_heading(load, heading):
    assert load(f"{heading},y\n1,2\n3,5\n")[heading].tolist() == [1, 3]


AMES = """{length}{s}1001
Example, A.
Institute
Instrument
Mission
1{s}1
2024{s}06{s}26{s}2025{s}01{s}12
0
{variables[0]}
2
0.1{s}1
{codes}
{variables[1]}
{variables[2]}
0
{notes}
"""


def test_icartt(load):
    variables = ["Start_UTC, seconds", "O3, ppbv, ozone", "NO, pptv"]
    notes = "3\nLLOD_FLAG: -8888\nULOD_FLAG: -7777\nStart_UTC, O3, NO"
    header = AMES.format(length=19, s=", ", variables=variables, codes="-9999, -5", notes=notes)
    data = load(header + "0, 400, -5\n10, -9999, -8888\n20, -5, -7777\n30, 420, 3\n")
    assert [column.title for column in data.columns] == ["Start_UTC (seconds)", "O3 (ppbv)", "NO (pptv)"]
    np.testing.assert_array_equal(data["O3"], [40, np.nan, -0.5, 42])
    assert data.column("NO").texts().to_list() == ["-5", "<LOD", ">LOD", "3"]


def test_nasa_ames(load):
    variables = ["Time (s)", "Air pressure (hPa)", "Height (m)"]
    header = AMES.format(
        length=17, s=" ", variables=variables, codes="99999 9999", notes="1\nNo comments here."
    )
    data = load(header + "0 10130 9999\n10 9000 9000\n")
    assert data.names == ["Time", "Air pressure", "Height"]
    np.testing.assert_array_equal([data["Air pressure"], data["Height"]], [[1013, 900], [np.nan, 9000]])
    given = load(header + "0 10130 9999\n10 500 9000\n", missing="500")
    np.testing.assert_array_equal([given["Air pressure"], given["Height"]], [[1013, np.nan], [9999, 9000]])
