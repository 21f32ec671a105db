import pytest

# x sums to 20 with mean 4 and SD 2.236; y sums to 150 with mean 30 and SD 15.81.
NAMED = "id,x,y\na,1,20\nb,3,10\nc,5,40\nd,7,30\ne,4,50\n"
BARE = "x,y\n1,20\n3,10\n5,40\n7,30\n4,50\n"


@pytest.mark.parametrize(
    "rows",
    [
        "Total,20,150",
        "GRAND TOTAL:,,150",
        "Summe,20,150",
        "Total (n=5),20,150",
        "\nMean,4,30\nSD,2.24,15.8\nn,5,5",
        "Total,20,150\nMean,4,30\n\nChecked by Ann",
    ],
)
def test_summaries_that_add_up_are_left_out_without_remark(load, rows):
    data = load(NAMED + rows)
    assert (data.file_rows, data.remarks) == (range(2, 7), ())
    assert [row for row, _ in data.skipped] == list(range(7, 8 + rows.count("\n")))


@pytest.mark.parametrize(
    "row",
    ["Total protein,6,70", "Max,7,12", "SD,3,3", "N,5,9", "Summer,2,2", "Ann Lee,,", "f,n/a,n/a", "\nf,2,9"],
)
def test_a_sample_stays(load, row):
    data = load(NAMED + row)
    assert (len(data), data.remarks) == (6, ())


@pytest.mark.parametrize(
    "text", [NAMED + "Total,21,149", NAMED + ",20,150", BARE + "20,150", BARE + "Total,150"]
)
def test_totals_leave_the_columns_as_they_were(load, text):
    data = load(text)
    assert (len(data), data.skipped, data.column("x").text) == (5, ((7, "totals"),), None)
    assert bool(data.remarks) != text.endswith("Total,150")


def test_a_named_sample_that_equals_the_sums_stays_with_a_remark(load):
    data = load(NAMED + "f,20,150")
    assert len(data) == 6
    assert "Row 7 equals the sums" in data.remarks[0]


def test_an_even_series_that_ends_in_its_sum_is_data(load):
    data = load("x,y\n0,0\n1,2\n2,4\n3,6\n")
    assert (len(data), data.remarks) == (4, ())


def test_total_as_a_kind_of_sample_is_data(load):
    data = load("kind,x,y\nFree,1,2\nTotal,5,7\nFree,2,3\nTotal,6,9\n")
    assert (len(data), data.remarks) == (4, ())


def test_a_replicate_that_equals_the_sums_stays(load):
    assert len(load("x,y\n-2,-4\n-1,-2\n1,2\n2,4\n3,6\n3,6\n")) == 6


def test_subtotals(load):
    data = load("id,x,y\na,1,2\nb,3,5\nSubtotal,4,7\nc,5,1\nd,6,1\nSubtotal,11,2\nTotal,15,9\n")
    assert data["x"].tolist() == [1, 3, 5, 6]
    assert (list(data.file_rows), data.remarks) == ([2, 3, 5, 6], ())


def test_totals_on_top(load):
    assert load("id,x,y\nTotal,4,7\na,1,2\nb,3,5\n").skipped == ((2, "totals"),)


def test_a_footer_with_numbers_is_remarked_on(load):
    data = load(BARE + "\nRows exported,5\n")
    assert len(data) == 5
    assert "Row 8 holds numbers" in data.remarks[0]


@pytest.mark.parametrize(
    "rows", ["\nSlope,2,0.1\nIntercept,3,1\nR2,0.9,", "R²,0.9,", "\nFit,value,error\nslope,2,0.1\nr,0.9,"]
)
def test_statistics_of_a_fit_are_left_out(load, rows):
    data = load(NAMED + "f,2,2\ng,3,3\n" + rows)
    assert (data.names, len(data)) == (["id", "x", "y"], 7)


@pytest.mark.parametrize("labels", [("Mean", "SD"), ("Mean A", "SD A"), ("Site average", "Max")])
def test_summaries_under_each_block(load, labels):
    second = "3,5" if labels[1] == "Max" else "1.41,2.12"
    block = f"a,1,2\nb,3,5\n{labels[0]},2,3.5\n{labels[1]},{second}\n"
    data = load("id,x,y\n" + block * 3)
    assert data["x"].tolist() == [1, 3] * 3


def test_a_table_of_summaries_is_data(load):
    assert len(load("kind,x,y\nmean,1,2\nmax,5,7\nmean,2,3\nmax,6,9\nmean,3,3\nmax,7,8\n")) == 6


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("x,y", "\nx,y\n7,8\n9,9", ["Table 1", "Table 2"]),
        ("x,y", "\ny,x\n8,7\n9,9", ["Table 1", "Table 2"]),
        ("Monday\nx,y\ng,mm", "\nTuesday\nx,y\ng,mm\n7,8\n9,9", ["Monday", "Tuesday"]),
    ],
)
def test_stacked_tables(load, first, second, names):
    data = load(f"{first}\n1,2\n3,5\n{second}\n")
    assert (data["x"].tolist(), data["y"].tolist()) == ([1, 3, 7, 9], [2, 5, 8, 9])
    assert data.column("Table").texts().to_list() == [names[0]] * 2 + [names[1]] * 2
    assert "two tables" in data.remarks[0]


def test_a_table_of_other_things_gets_its_own_columns(load):
    data = load("x,y\n1,2\n3,5\n\na,b\n7,8\n9,9\n")
    assert data.names == ["x", "y", "a", "b", "Table"]
    assert data.column("x").texts().to_list() == ["1", "3", None, None]


@pytest.mark.parametrize(
    "names", [["Ridge", "Valley", "Crest", "Slope"], ["Slope", "Ridge"] * 3, ["R1", "R2"]]
)
def test_samples_named_like_statistics_stay(load, names):
    assert len(load(NAMED + "".join(f"{name},2,9\n" for name in names))) == 5 + len(names)


def test_a_short_first_table_is_not_lost(load):
    unknowns = "".join(f"U{i},0.{i},2\n" for i in range(1, 20))
    data = load("Conc,Abs\n1,0.1\n2,0.2\n4,0.4\n\nSample,Abs,Dilution\n" + unknowns)
    assert (data["Conc"][:3].tolist(), len(data), data["Abs"][-1]) == ([1, 2, 4], 22, 0.19)


# By hand: Sxy = 48.5 and Sxx = 42, so the slope is 1.15476 and the intercept 0.42857.
LINE = "id,x,y\n" + "".join(f"s{x},{x},{y}\n" for x, y in enumerate([1, 3, 4, 6, 5, 8, 9, 9], 1))


@pytest.mark.parametrize(
    "rows", ["m,1.155,0.115\nb,0.429,0.58", "\nk,,1.1548\nc,,0.4286\nr,,0.97", ",1.1548,0.4286"]
)
def test_a_slope_and_an_intercept_are_known_by_their_values(load, rows):
    assert load(LINE + rows).file_rows == range(2, 10)


def test_rounded_values_that_happen_to_match_the_line_stay(load):
    assert len(load(LINE + "m,1.2,0.4")) == 9
