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


def test_a_second_table_is_remarked_on(load):
    assert "Row 5 looks like another header" in load("x,y\n1,2\n3,5\n\na,b\n7,8\n9,9\n").remarks[0]
