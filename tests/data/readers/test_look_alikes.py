"""Faults beside the innocent tables that resemble them."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

import bothways
from bothways.errors import AmbiguousFileError, BothwaysError

# The means are 5.65 and 11.85, and the SDs 2.74 and 5.11.
X = [1.3, 4.1, 2.9, 7.7, 5.2, 9.4, 6.1, 8.5]
Y = [3.4, 9.3, 6.8, 15.1, 11.6, 19.2, 12.7, 16.7]
BARE = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
NAMED = "".join(f"S{i},{row}\n" for i, row in enumerate(BARE.split()))
STANDARDS = "c,area\n" + "".join(f"{c},{2 * c + d}\n" for c in (1, 5, 10, 50, 999) for d in (0.1, 0.3))


@pytest.mark.parametrize("code", [-99, 8888])
def test_a_lone_code_is_missing(load, code):
    assert np.isnan(load(f"x,y\n{BARE}3.3,45.1\n5.5,{code}\n")["y"][-1])


def test_a_replicated_standard_is_no_code(load):
    assert load(STANDARDS)["c"][-2:].tolist() == [999, 999]


def test_a_code_is_not_vouched_for_by_what_was_calculated_from_it(load):
    rows = "".join(f"{x},{2 * x}\n" for x in [*X, 999, 999])
    assert np.isnan(load(f"x,twice\n{rows}")["x"][-2:]).all()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"Sample,450,620\n{NAMED}", ["Sample", "450", "620"]),
        (f"Run,Tuesday\nT1,T2\n{BARE}", ["T1", "T2"]),
        (f"8,2\nx,y\n{BARE}", ["x", "y"]),
        (f"flow,stage\n5s,10n\n{BARE}", ["flow", "stage"]),
        ("~A  GR  RHOB\n" + BARE.replace(",", "  "), ["GR", "RHOB"]),
        ("x,y\n" + BARE.replace("\n", " +0.2 -0.1\n"), ["x", "y"]),
    ],
)
def test_the_header_is_found(load, text, names):
    data = load(text)
    assert (data.names, len(data)) == (names, 8)


def test_a_large_first_sample_is_no_header(load):
    assert len(load(f"Elephant,6654,5712\n{NAMED}")) == 9


@pytest.mark.parametrize(
    "text",
    [
        f"id,x,y\n{NAMED}Keskiarvo,5.65,11.85\n",
        f"id,x,y\n{NAMED},5.65,11.85\n",
        f"id,x,y\n{NAMED}Weighted mean,5.1,11.2\n",
        f"id,x,y\n{NAMED}Mittelwert,5.65,11.85\nStabw,2.8,5.3\nVK,49,44\n",
        f"id,x,y\n{NAMED}\nn,8,8\nMean,5.65,11.85\nQ1,3.8,8.7\n",
        f"x,y\n{BARE}\n5.65,11.85\n2.8,5.3\n",
    ],
)
def test_means_are_left_out_under_any_label(load, text):
    assert load(text)["x"].tolist() == X


def test_a_centre_point_is_data(load):
    rows = [f"{name},{1.111 * i:.3f},{2.222 * i:.3f}\n" for i, name in enumerate("abcdefg", 1)]
    assert len(load("id,x,y\n" + "".join(rows) + "centre,4.444,8.888\n")) == 8


def test_a_unit_and_a_flag(load):
    data = load("x,y\n1,12 g/L L\n2,30 g/L\n3,41 g/L\n4,5 mg/L H\n5,90 g/L H\n")
    np.testing.assert_array_equal(data["y"], [12, 30, 41, np.nan, 90])
    assert data.column("y flag").texts().to_list() == ["L", None, None, None, "H"]


@pytest.mark.parametrize(
    "text", ["x,y (mL)\n1,500\n2,1.2 L\n3,700\n", "x,y\n1,20%\n2,0.25\n3,31%\n4,0\n5,8%\n"]
)
def test_a_cell_on_another_scale_is_text(load, text):
    assert np.flatnonzero(np.isnan(load(text)["y"])).tolist() == [1]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("id,x,y,note\na,812,905,\nb,1,234,1,300,\nc,2,500,2,710,\n", "thousands"),
        (f"x,y\n{BARE}3.3,12,5\n", "separator"),
        ("x,y\n" + BARE * 20_000 + "4,802,7.5\n", "thousands"),
        ("x,y,note\n" + BARE.replace("\n", ",\n") * 20_000 + "7.5,4,802,\n", "thousands"),
        ("Who,Ann,Bob,Cy,Di,Ed\nMass (kg),61,80,75,58,90\nHeight (cm),160,181,177,158,190\n", "transpose"),
    ],
    ids=range(5),
)
def test_it_asks(load, text, key):
    with pytest.raises(AmbiguousFileError) as caught:
        load(text)
    assert caught.value.key == key


@pytest.mark.parametrize(
    "text",
    [
        "id,x,y\n1,200,310,\n2,300,,\n3,400,520,\n",
        "x,y\n1,200\n2,300,rerun\n3,400\n",
        "x,y\n1,200\n2,300\n3,400\n4,550\n\nx,y,z\n1,200,5\n2,300,6\n",
        "Rock,SiO2,TiO2,FeO,MgO,CaO\nBasalt,49.1,1.8,10.2,7.1,9.5\nDacite,65.3,0.6,4.4,1.8,4.3\n",
    ],
)
def test_it_does_not_ask(load, text):
    assert len(load(text)) > 1


@pytest.mark.parametrize("repeats", [1, 20_000])
def test_a_change_of_unit_starts_a_column(load, repeats):
    data = load(f"x (g),y\n{BARE * repeats}x (kg),y\n{BARE * repeats}")
    assert np.isfinite(data["x (g)"]).sum() == 8 * repeats


@pytest.mark.parametrize(
    "cell",
    [
        *("Mon Mar  4 10:00:00 2024", "Mon Mar 04 10:00:00 UTC 2024", "04MAR2024:10:00:00"),
        *("2024:03:04 10:00:00", "10:00 2024-03-04", "4. März 2024 10:00", "04-Mrz-24 10:00"),
    ],
)
def test_spellings_of_one_time(load, cell):
    assert (
        load(f"when,y\n{cell},1\n{cell},2\n")["when"][0] == datetime(2024, 3, 4, 10, tzinfo=UTC).timestamp()
    )


def test_dates_that_only_one_order_sorts(load):
    days = [datetime(2023, 1, 14, tzinfo=UTC) + timedelta(17 * i) for i in range(12)]
    data = load("when,y\n" + "".join(f"{day:%d.%m.%y},{i}\n" for i, day in enumerate(days)))
    assert data["when"].tolist() == [day.timestamp() for day in days]


@pytest.mark.parametrize("name", ["Date (BP)", "Radiocarbon date"])
def test_an_age_is_no_spreadsheet_date(load, name):
    assert load(f"{name},depth\n35200,1\n41000,2\n")[name].tolist() == [35200, 41000]


@pytest.mark.parametrize(
    ("first", "values"),
    [
        ("Error rate", X),
        ("Refractive error", X),
        ("Errors", [3, 9, 4, 7, 1, 8, 2, 6]),
        ("Load (kg)", range(8)),
    ],
)
def test_a_measurement_is_guessed(tmp_path, first, values):
    path = tmp_path / "a.csv"
    path.write_text(
        f"{first},b,c\n" + "".join(f"{a},{b}\n" for a, b in zip(values, BARE.split(), strict=True))
    )
    assert first.startswith(bothways.fit(path, method="y-on-x").x)


def york(heading):
    data = {"a": X, heading: [0.4] * 8, "b": Y}
    return bothways.fit("a", "b", data=data, method="york", x_sd_column=heading, y_sd=0.3)


@pytest.mark.parametrize("heading", ["two sigma", "2σm", "2std"])
def test_two_sigma_is_halved(heading):
    assert york(heading).mswd == pytest.approx(bothways.fit(X, Y, method="york", x_sd=0.2, y_sd=0.3).mswd)


def test_three_sigma_is_not_taken_as_one():
    with pytest.raises(BothwaysError, match="3σ"):
        york("3σ")


def test_per_mil_is_not_taken_as_the_measurement_s_own_unit():
    with pytest.raises(BothwaysError, match="in ‰"):
        york("2σ ‰")


def test_months_with_short_years_are_dates_and_days_are_not(load):
    data = load("month,day,y\nOct-23,Jan-30,1\nNov-23,Jan-31,2\nDec-23,Feb-01,4\n")
    assert data.column("month").texts().to_list() == ["2023-10-01", "2023-11-01", "2023-12-01"]
    assert not data.column("day").is_time


def test_a_gap_between_spaces_is_remarked_on_unless_columns_line_up(load):
    assert "Line 3 has fewer cells" in load("a b c\n1.5 2 3\n14 9\n2 5.25 7\n3 6 8\n").remarks[0]
    assert not load("  a   b   c\n1.5   2   3\n     14   9\n  2   5   7\n  3   6   8\n").remarks


@pytest.mark.parametrize("series", ["at 10 min,at 20 min", "of 40,of 1000", "with filter,without filter"])
def test_a_series_of_names_is_not_a_sentence(load, series):
    data = load(f"x,y,{series}\n1.5,2.5,3.1,4.2\n2.5,3.5,5.3,6.4\n3.5,4.5,7.5,8.6\n")
    assert data.names == ["x", "y", *series.split(",")]
