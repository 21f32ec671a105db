from importlib.resources import files

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

ANALYTES = files("bothways_resources") / "examples" / "analytes.csv"
CRITERIA = "Analyte\tDecision levels\tAllowable bias, %\nalbumin\t30; 45\t4\nCalcium\t2.1; 2.7\t3\n"


@pytest.fixture
def comparing(user):
    return compare(user)


def compare(user):
    user.window.resize(1280, 720)
    user.drop(ANALYTES)
    user.menu("Analysis", "New Method Comparison")
    user.choose("group", "Analyte")
    return user


def paste_criteria(user):
    def fill(dialog):
        QApplication.clipboard().setText(CRITERIA)
        user.press("Paste", dialog)
        user.press("Use", dialog)

    user.expect(fill)
    user.press("Set the criteria…")


def verdicts(user):
    return {row["Analyte"]: row["Verdict"] for row in user.table()}


def click_cell(user, grid, row, column):
    user.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center())


def test_from_the_overview_a_click_opens_an_analyte(comparing):
    user = comparing
    paste_criteria(user)
    assert verdicts(user) == {
        "Calcium": "✓ acceptable",
        "Urea": "",
        "Albumin": "✗ not acceptable",
        "Ferritin": "",
    }
    grid = user.workspace.answer.tables.boxes[0].grid
    colours = [grid.model().index(row, 1).data(Qt.ItemDataRole.ForegroundRole) for row in (0, 2)]
    assert colours[0].green() > colours[0].red() and colours[1].red() > colours[1].green()
    assert grid.viewport().visibleRegion().contains(grid.visualRect(grid.model().index(3, 1)))
    click_cell(user, grid, 2, 0)
    user.wait()
    assert user.workspace.tabs.tabText(user.workspace.tabs.currentIndex()) == "Albumin"
    assert [row["Level"] for row in user.table()] == ["30", "45"]
    user.tab("Overview")
    assert len(verdicts(user)) == 4


def test_criteria_are_typed_and_a_slip_is_refused(comparing):
    user = comparing

    def type_in(dialog, row, column, text):
        click_cell(user, dialog.grid, row, column)
        QTest.keyClicks(dialog.grid, text[0])
        QTest.keyClicks(dialog.grid.focusWidget(), text[1:])

    def fill(dialog):
        assert [dialog.grid.item(row, 0).text() for row in range(2)] == ["Calcium", "Urea"]
        type_in(dialog, 1, 4, "big")
        user.press("Use", dialog)
        assert dialog.isVisible() and "Urea" in dialog.problem.text()
        type_in(dialog, 1, 4, "0.01")
        user.press("Use", dialog)

    user.expect(fill)
    user.press("Table…")
    assert verdicts(user)["Urea"] == "✗ not acceptable"


def test_criteria_are_kept_for_next_time(start):
    paste_criteria(compare(start()))
    user = compare(start())
    user.expect(lambda dialog: user.press("Use", dialog))
    user.menu("Analysis", "Criteria")
    assert verdicts(user)["Albumin"] == "✗ not acceptable"


def test_criteria_are_imported_and_the_report_leaves_out_the_unasked_fit(comparing, tmp_path):
    user, path = comparing, tmp_path / "criteria.tsv"
    path.write_text(CRITERIA, encoding="utf-16")

    def fill(dialog):
        user.name_file(path)
        user.press("Import…", dialog)
        user.press("Use", dialog)

    user.expect(fill)
    user.press("Table…")
    user.expect(lambda dialog: user.press("Continue", dialog))
    user.name_file(tmp_path / "report.pdf")
    user.menu("File", "Export", "Report of the Whole Project")
    pages = [page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages]
    assert "Albumin: not acceptable" in pages[0] and "Fit:" not in "".join(pages)


def test_the_ready_made_row_judges_a_sensor(user):
    user.drop(files("bothways_resources") / "examples" / "particles.csv")
    user.menu("Analysis", "New Method Comparison")

    def fill(dialog):
        next(each for each in dialog.findChildren(QAction) if "PM2.5" in each.text()).trigger()
        user.press("Use", dialog)

    user.expect(fill)
    user.press("Table…")
    assert [row["Criterion"] for row in user.table()] == ["Slope", "Intercept", "R²", "RMSE"]


def test_from_a_laboratorys_export_to_the_report(user, shared, tmp_path):
    def pair(dialog):
        user.wait()
        user.press("Use the last", dialog)
        user.wait()
        user.press("Pair", dialog)

    def fill(dialog):
        user.name_file(shared / "faults/laboratory-criteria.csv")
        user.press("Import…", dialog)
        user.press("Use", dialog)

    user.expect(pair)
    user.drop(shared / "faults/laboratory-january.csv")
    user.expect(fill)
    user.press("Table…")
    user.name_file(tmp_path / "report.pdf")
    user.press("Report")
    pages = [page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages]
    assert len(pages) <= 14 and "Creatinine: not acceptable" in pages[0] and "Glucose: S1021" in pages[0]


def test_an_ampersand_in_an_analytes_name_is_shown_on_its_tab(user, tmp_path):
    path = tmp_path / "analytes.csv"
    path.write_text(ANALYTES.read_text(encoding="utf-8").replace("Calcium", "Ca&Mg"), encoding="utf-8")
    user.drop(path)
    user.menu("Analysis", "New Method Comparison")
    user.choose("group", "Analyte")
    click_cell(user, user.workspace.answer.tables.boxes[0].grid, 0, 0)
    user.wait()
    assert user.workspace.tabs.tabText(user.workspace.tabs.currentIndex()) == "Ca&&Mg"


EPA = "US EPA targets for PM2.5 sensors"


def test_one_tick_gives_a_sensor_the_epas_targets(user, tmp_path):
    user.drop(files("bothways_resources") / "examples" / "particles.csv")
    user.menu("Analysis", "New Method Comparison")
    user.press("Targets for a sensor")
    user.type("slope_within", "0.01")
    user.press(EPA)
    assert [row["Allowed"] for row in user.table()] == [
        "0.65 to 1.35",
        "−5 to 5",
        "at least 0.7",
        "at most 7",
    ]
    assert user.control("slope_within").text() == "0.35" and not user.control("slope_within").isEnabled()
    user.name_file(tmp_path / "report.pdf")
    user.press("Report")
    assert EPA in " ".join(PdfReader(tmp_path / "report.pdf").pages[0].extract_text().split())
    user.press(EPA)
    assert [row["Allowed"] for row in user.table()] == ["0.99 to 1.01"]
    assert user.control("slope_within").isEnabled() and "criteria" not in user.session.analysis.settings.given


def test_the_epas_targets_leave_the_other_criteria_as_they_were(comparing):
    user = comparing
    paste_criteria(user)
    before = user.session.analysis.settings
    user.press("Targets for a sensor")
    user.press(EPA)
    assert verdicts(user)["Albumin"] == "✗ not acceptable" and verdicts(user)["Urea"]
    user.press(EPA)
    assert user.session.analysis.settings == before
