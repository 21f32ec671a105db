"""Criteria, verdicts, and the report that is signed."""

from importlib.resources import files

import numpy as np
import pytest
import xlsxwriter
from pypdf import PdfReader
from pytest import approx
from scipy import stats

import bothways
from bothways.analyses.agree.criteria import load_criteria, parse_criteria
from bothways.cli.commands import main
from bothways.errors import BothwaysError
from bothways.output.figures.figure import Band
from bothways.output.pages.presentations import present
from bothways.progress import unwatched
from tests.support import noisy_line

X, Y = noisy_line(60, noise=1)
EXAMPLES = files("bothways_resources") / "examples"
CRITERIA = """Analyte,levels,allowable_bias,allowable_percent,total_error,total_error_percent
CALCIUM,2.1;2.7,0.06,,0.15,
urea,5;15,,10,0.6,9
Albumin,30;45,,4,,10
"""


def verify(**options):
    return bothways.agree(EXAMPLES / "analytes.csv", group="Analyte", **{"criteria": CRITERIA} | options)


def pages_of(answer, tmp_path):
    answer.report(tmp_path / "report.pdf")
    return [" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "report.pdf").pages]


def figure_of(answer, key):
    return next(page for page in present(answer.result).pages() if page.key == key).figure(unwatched)


def test_each_analyte_is_judged_by_its_own_row():
    found = verify()
    assert [(each.group, each.level, each.allowable) for each in found.levels] == [
        ("Calcium", 2.1, 0.06), ("Calcium", 2.7, 0.06), ("Urea", 5, 0.5), ("Urea", 15, 1.5),
        ("Albumin", 30, 1.2), ("Albumin", 45, 1.8),
    ]  # fmt: skip
    verdicts = [each["verdict"] for each in found.as_json()["groups"]]
    assert (
        verdicts == ["acceptable", "acceptable", "not acceptable", None] and found.verdict == "not acceptable"
    )
    assert any("no limits for Ferritin" in note for note in found.notes) and not found.comparisons


def test_a_row_replaces_both_forms_of_a_limit_and_the_settings_serve_the_rest():
    found = verify(allowable_bias=100, levels=50)
    assert {each.group: each.allowable for each in found.levels}["Albumin"] == 1.8
    assert (found.levels[-1].group, found.levels[-1].allowable) == ("Ferritin", 100)


def test_a_row_can_give_an_analyte_its_errors():
    found = verify(criteria={"Ferritin": {"x_cv": "3%", "y_cv": "6%"}})
    alone = bothways.fit(
        EXAMPLES / "analytes.csv",
        filter="Analyte = 'Ferritin'",
        method="weighted-deming",
        x_cv=0.03,
        y_cv=0.06,
    )
    assert found["Ferritin"].slope == approx(alone.slope)


@pytest.mark.parametrize(
    "text",
    [
        "name,levels,total_error_percent\nTotal protein,3.5;5.5,7.5\n",
        'Test,Decision levels,"Total error, %"\r\nTotal protein,"3.5, 5.5",7.5%\r\n',
        'Test;Levels;Total error (%)\nTotal protein;"3,5;5,5";7,5\n;;\n',
        "\tlevels\tAllowable total error\nTotal protein\t3,5; 5,5\t7.5%\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_criteria_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "c.csv").write_bytes(text.encode(encoding))
    row = parse_criteria(load_criteria(tmp_path / "c.csv"))["Total protein"]
    assert row.given == {"levels": (3.5, 5.5), "total_error_percent": 7.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,alowable_bias\nNa,1\n", "Did you mean allowable_bias"),
        ("name,levels\nNa,1\nNA,2\n", "two rows for NA"),
        ("name,levels\nNa,135,145\n", "no heading"),
        ('name,levels\nNa,"135,145"\n', "two ways"),
        ("name\ttotal_error\nNa\t1,000\n", "two ways"),
        ("name,total_error\nNa,-1\n", "criteria for Na"),
        ("levels,total_error\n1,1\n", "must hold names"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_unclear_criteria_are_refused(text, message):
    with pytest.raises(BothwaysError, match=message):
        load_criteria(text)


def test_a_project_keeps_the_criteria_without_their_file(tmp_path):
    (path := tmp_path / "criteria.csv").write_text(CRITERIA)
    words = ["agree", str(EXAMPLES / "analytes.csv"), "--group", "Analyte", "--criteria", str(path)]
    assert main([*words, "--save", str(tmp_path / "p.bothways")]) == 0
    path.unlink()
    assert bothways.run(tmp_path / "p.bothways")[0].levels == verify().levels


def test_total_error_is_the_greater_limit_and_its_edge_is_inside():
    x = [2.0, 2.0, 4.1, 10.0, 10.0, 20.0, 20.0, 30.0]
    y = [2.3, 2.4, 4.4, 10.5, 9.4, 19.0, 21.1, 30.0]
    for logs in ({}, {"log_x": True, "log_y": True}):
        found = bothways.agree(x, y, total_error=0.3, total_error_percent=5, **logs)
        assert found.total_error == [{"group": None, "n": 8, "outside": 3, "rows": [2, 5, 7]}]
        assert found.verdict == "not acceptable"


def test_the_difference_plot_shows_the_allowable_band_against_x():
    (panel,) = figure_of(bothways.agree(X, Y, total_error=8, total_error_percent=12), "differences").panels
    band = next(mark for mark in panel.marks if isinstance(mark, Band))
    assert band.high == approx(np.maximum(8, 0.12 * band.x)) and band.low == approx(-band.high)
    marked = next(mark for mark in panel.dots if mark.key == "outside")
    assert list(marked.x) == list(X[np.abs(Y - X) > np.maximum(8, 0.12 * X)])


def test_the_median_and_the_percent_bias_have_limits():
    found = bothways.agree(X, Y, levels=50)
    limits = stats.quantile_test(Y - X).confidence_interval()
    assert (found.bland_altman.median, *found.bland_altman.median_ci) == approx((np.median(Y - X), *limits))
    assert found.levels[0].bias_percent_ci == approx(2 * np.array(found.levels[0].bias_ci))


def test_duplicates_give_the_repeatability_and_name_a_discordant_pair():
    a, b, c, d = X + np.random.default_rng(2).normal(0, 0.5, (4, 60))
    d[7] += 12
    found = bothways.agree(a, c, x_replicates=[b], y_replicates=[d])
    of_x, of_y = found.as_json()["repeatability"]
    assert of_x["sd"] == approx(np.sqrt(np.sum((a - b) ** 2) / 120))
    assert (of_x["discordant"], of_y["discordant"]) == ([], [8])
    assert any("replicates of Y disagree in row 8" in note for note in found.notes)


def test_few_samples_and_a_missed_level_are_warned_of():
    notes = " ".join(bothways.agree(X[:20], Y[:20], levels=500, allowable_bias=99).notes)
    assert "only 20 samples" in notes and "do not reach level 500" in notes


def test_instruments_are_each_compared_with_the_reference(tmp_path):
    data = {"Ref": X, "A": X + (Y - 3 - 1.1 * X) / 2, "B": Y, "C": [np.nan, *(Y[1:] - 3) / 1.1]}
    asked = {"data": data, "levels": 50, "allowable_bias": 2}
    found = bothways.agree("Ref", "A", more_y=["B", "C"], **asked)
    assert [(fit.group, fit.n) for fit in found.fits] == [("A", 60), ("B", 60), ("C", 59)]
    assert [each.bias for each in found.levels] == [
        bothways.agree("Ref", y, **asked).levels[0].bias for y in "ABC"
    ]
    assert "B: not acceptable" in pages_of(found, tmp_path)[0]


def test_a_sheet_for_each_analyte(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for name, y in (("Good", X + (Y - 3 - 1.1 * X)), ("Bad", Y)):
        sheet = book.create_sheet(name)
        for row in [("Old", "New"), *zip(X, y, strict=True)]:
            sheet.append(row)
    book.save(tmp_path / "b.xlsx")
    criteria = {"good": {"levels": 40, "allowable_bias": 2}, "bad": {"levels": 60, "allowable_bias": 2}}
    found = bothways.agree(tmp_path / "b.xlsx", every_dataset=True, criteria=criteria)
    first = pages_of(found, tmp_path)[0]
    assert "Bad: not acceptable. Bias at 60" in first and "Good: acceptable" in first


@pytest.mark.parametrize(("gain", "failed"), [(1, []), (1.6, ["Slope", "RMSE"])])
def test_the_epas_targets(gain, failed):
    data = bothways.read(EXAMPLES / "particles.csv")
    x, y = data["Reference"], gain * data["Sensor"]
    checks = bothways.agree(x, y, criteria="epa-pm2.5").checks
    line, rmse = stats.linregress(x, y), np.sqrt(np.mean((y - x) ** 2))
    assert [each.value for each in checks] == approx([line.slope, line.intercept, line.rvalue**2, rmse])
    assert [each.name for each in checks if each.verdict != "acceptable"] == failed


def test_errors_against_time_and_humidity():
    data = bothways.read(EXAMPLES / "particles.csv")
    by_day, by_humidity = figure_of(bothways.agree(data, against=["date", "Humidity"]), "differences").panels
    assert by_day.x.time and list(np.diff(by_day.dots[0].x)) == [1] * 44
    assert list(by_humidity.dots[0].x) == list(data["Humidity"])
    assert by_humidity.dots[0].y == approx(data["Sensor"] - data["Reference"])


def test_the_report_opens_with_what_is_signed(tmp_path):
    first, *rest = pages_of(verify(laboratory="St #Elsewhere $x$", exclude=[4]), tmp_path)
    for phrase in ("St #Elsewhere $x$", "Albumin: not acceptable", "P113", "slipped decimal", "Signature"):
        assert phrase in first
    assert len(rest) <= 9 and "P130" not in " ".join(rest)
    assert sum("Rows left out" in page for page in rest) == 1
    assert " ".join(pages_of(verify(list_samples=True), tmp_path)).count("P130") == 4


def test_the_first_page_gives_the_period_and_names_ready_made_criteria(tmp_path):
    days = [str(day) for day in np.datetime64("2024-03-01") + np.arange(60, dtype="m8[D]")]
    data = {"Day": days, "x": X, "y": [None, *Y[1:]]}
    first = pages_of(bothways.agree(data=data, x="x", y="y", criteria="epa-pm2.5"), tmp_path)[0]
    assert "Day: 2024-03-02 to 2024-04-29" in first and "US EPA targets" in first
    limits = {"slope_within": 0.35, "intercept_within": 5, "min_r_squared": 0.7, "max_rmse": 7}
    for other in ({"method": "y-on-x"}, {"method": "deming", "max_rmse_percent": 30}):
        assert "EPA" not in pages_of(bothways.agree(X, Y, **limits, **other), tmp_path)[0]


def test_notes_do_not_call_further_columns_groups():
    answer = bothways.agree(
        data={"x": X, "a": Y, "b": Y[::-1]}, x="x", y="a", more_y="b", method="y-on-x", interval="score"
    )
    said = " ".join(note.text for note in answer.result.notes)
    assert "Y on X for a" in said and "in group" not in said


def test_a_calibration_draws_its_unknowns_as_they_were_before_dilution():
    answer = bothways.calibrate([1, 2, 3, 4], [2.1, 3.9, 5.9, 8.1], predict_x=[5, 99], dilution=10)
    drawn = next(each for each in figure_of(answer, "plot").panels[0].dots if each.key == "unknowns")
    assert (*drawn.x, *drawn.y) == approx((2.5, 5)) and "1 of 2" in drawn.label


@pytest.mark.parametrize("swap", [1, -1])
@pytest.mark.parametrize("design", ["some read high", "unequal cvs", "curve"])
def test_the_errors_of_one_method_are_not_taken_for_a_curve(design, swap):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(60):
        truth = rng.uniform(1, 5, 60)
        x, y = truth + rng.normal(0, 0.1, (2, 60))
        if design == "some read high":
            y += (rng.random(60) < 0.15) * rng.uniform(1, 5, 60)
        elif design == "unequal cvs":
            x, y = truth * rng.normal(1, [[0.05], [0.2]], (2, 60))
        else:
            y -= 0.08 * (truth - 3) ** 2
        alarms += not bothways.agree(*(x, y)[::swap], interval="none").linearity.linear
    assert alarms >= 54 if design == "curve" else alarms <= 6


def test_a_bend_that_unequal_errors_could_make_is_unclear_until_they_are_declared():
    rng, said = np.random.default_rng(0), []
    for _ in range(20):
        x, y = rng.uniform(1, 5, 400) * rng.normal(1, [[0.05], [0.2]], (2, 400))
        unknown, declared = (bothways.agree(x, y, **errors) for errors in ({}, {"x_cv": 0.05, "y_cv": 0.2}))
        unclear = "unclear" in str(unknown) and any("may follow a curve" in note for note in unknown.notes)
        said.append((unclear, not unknown.linearity.linear, declared.linearity.p_value < 0.05))
    unclear, rejected, with_errors = np.sum(said, axis=0)
    assert unclear >= 12 and rejected <= 1 and with_errors <= 3


def test_a_footnote_under_many_data_sets_says_whose_it_is(tmp_path):
    sheets = {"Tight": [1, 2.1, 2.9, 4, 5], "Loose": [1, 3, 2, 5, 4]}
    with xlsxwriter.Workbook(tmp_path / "two.xlsx") as book:
        for name, y in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["x", 1, 2, 3, 4, 5])
            sheet.write_column(0, 1, ["y", *y])
    said = " ".join(str(bothways.fit(tmp_path / "two.xlsx", every_dataset=True, method="y-on-x")).split())
    assert "Tight: R² = 0.998" in said and "Loose: R² = 0.64" in said
