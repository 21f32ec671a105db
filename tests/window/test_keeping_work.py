"""Edits, reloads and closing leave the user's choices as they were."""

import shutil

import pytest
from openpyxl import Workbook
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bothways.project.store import Store


def dropped(user, path, text):
    path.write_text(text)
    user.drop(path)
    return user


def axes(user):
    return user.control("x").currentText(), user.control("y").currentText()


def test_no_edit_moves_the_guess(user, tmp_path):
    dropped(user, tmp_path / "a.csv", "a,b,c\n1.5,1,20\n2.5,2,10\n3.1,3.5,40\n4.9,4,30\n")
    assert axes(user) == ("a", "b")
    user.tab("Data")
    user.cell(0, 2)

    def rename(dialog):
        user.type(dialog.name, "Reference", dialog)

    user.expect(rename)
    user.menu("Data", "Edit Column")
    assert user.session.dataset.names[2] == "Reference" and axes(user) == ("a", "b")


def test_deleting_y_says_what_is_lacking(user, tmp_path):
    dropped(user, tmp_path / "a.csv", "a,b,c\n1.5,1,20\n2.5,2,10\n3.1,3.5,40\n4.9,4,30\n").tab("Data")
    user.cell(0, 1)
    user.menu("Data", "Delete Column")
    assert "lacks its Y" in user.results.content.error and "“b”" in user.results.content.error


def test_a_filter_belongs_to_its_analysis(worked):
    worked.menu("Analysis", "New Loop")
    worked.tab("Data")
    worked.type(worked.workspace.data.filter, "x > 2")
    assert worked.status.startswith("3 of 5")
    worked.go_to("Fit")
    assert worked.status.startswith("5 of 5") and worked.workspace.data.filter.text() == ""


def write_sheets(path, slope):
    book = Workbook()
    book.remove(book.active)
    for name in ("Na", "K", "Cl"):
        sheet = book.create_sheet(name)
        for row in [("x", "y"), *((x, slope * x) for x in (1, 2, 4, 7))]:
            sheet.append(row)
    book.save(path)


def test_reload_refreshes_every_sheet_in_one_step(user, tmp_path):
    write_sheets(tmp_path / "a.xlsx", 2)
    user.answer("Import")
    user.drop(tmp_path / "a.xlsx")
    write_sheets(tmp_path / "a.xlsx", 3)
    user.menu("Data", "Reload")
    assert [each["y"][0] for each in user.session.project.datasets.values()] == [3, 3, 3]
    user.press("Undo")
    assert [each["y"][0] for each in user.session.project.datasets.values()] == [2, 2, 2]


def test_reload_keeps_an_exclusion_through_an_unrelated_change_and_names_a_lost_one(user, tmp_path):
    text = "x,y,note\n1,20,a\n2,10,b\n3,40,c\n4,30,d\n5,50,e\n"
    dropped(user, tmp_path / "a.csv", text)
    for point in ((2, 10), (4, 30)):
        user.click_point(*point)
        user.menu("Data", "Exclude")
    (tmp_path / "a.csv").write_text(text.replace("b", "checked").replace("4,30", "4,38"))
    user.menu("Data", "Reload")
    assert user.session.dataset.excluded.tolist() == [False, True, False, False, False]
    assert "No longer excluded: the former row 5," in user.notes


def test_reload_finds_the_file_after_its_folder_has_moved(user, tmp_path):
    (tmp_path / "old").mkdir()
    dropped(user, tmp_path / "old" / "a.csv", "x,y\n1,2\n2,4\n3,6\n")
    user.name_file(tmp_path / "old" / "p.bothways")
    user.press("Save")
    shutil.move(tmp_path / "old", tmp_path / "new")
    (tmp_path / "new" / "a.csv").write_text("x,y\n1,3\n2,6\n3,9\n")
    user.drop(tmp_path / "new" / "p.bothways")
    user.menu("Data", "Reload")
    assert user.drawn_slopes()["y-on-x"] == pytest.approx(3)


def test_closing_while_a_cell_is_being_typed_asks(worked, tmp_path):
    worked.name_file(tmp_path / "p.bothways")
    worked.press("Save")
    worked.tab("Data")
    grid = worked.cell(0, 1)
    worked.qtbot.waitUntil(grid.hasFocus)
    QTest.keyClicks(grid, "7")
    worked.answer("Cancel")
    worked.window.close()
    assert worked.window.isVisible() and worked.session.dataset["y"][0] == 7


def test_a_missing_value_code_is_overruled_from_its_note(user, tmp_path):
    rows = "".join(f"{x}.5,{2 * x}.1\n" for x in range(12))
    dropped(user, tmp_path / "a.csv", f"x,y\n{rows}3.3,-9999\n")
    assert user.status.startswith("12 of 13") and "y is a missing-value code" in user.notes

    def overrule(dialog):
        user.type("missing", "none", dialog)
        user.press("Import", dialog)

    user.expect(overrule)
    user.press("Change…")
    assert user.status.startswith("13 of 13")


def test_a_slow_reload_does_not_land_in_a_project_opened_meanwhile(user, tmp_path):
    user.paste("x\ty\n1\t5\n2\t6\n3\t8\n")
    other = user.session.project
    user.answer("Discard")
    user.menu("File", "New Project")
    dropped(user, tmp_path / "a.csv", "x,y\n1,20\n2,10\n3,40\n")
    user.window.commands["reload"].trigger()
    user.session.open(Store(other), None)
    user.wait()
    assert user.session.dataset["y"].tolist() == [5, 6, 8]


@pytest.fixture
def model(worked, monkeypatch):
    """The Data tab's, with every edit slow and one already made."""
    monkeypatch.setattr("bothways_gui.session.MAX_CELLS_EDITED_AT_ONCE", 0)
    worked.tab("Data")
    model = worked.workspace.data.model
    model.setData(model.index(0, 1), "21")
    worked.wait()
    return model


def test_redo_does_not_drop_an_edit_that_is_still_under_way(worked, model):
    worked.window.commands["undo"].trigger()
    model.setData(model.index(1, 1), "11")
    worked.window.commands["redo"].trigger()
    worked.wait()
    assert worked.session.dataset["y"].tolist() == [20, 11, 40, 30, 50]


def test_undo_takes_back_only_an_edit_that_is_still_under_way(worked, model):
    model.setData(model.index(1, 1), "11")
    worked.window.commands["undo"].trigger()
    worked.wait()
    assert worked.session.dataset["y"].tolist() == [21, 10, 40, 30, 50]


def test_a_pasted_quotation_mark_swallows_no_rows(worked):
    worked.tab("Data")
    worked.cell(0, 0)
    worked.paste('6\t60\tnorth\n7\t70\t"\n8\t80\tsouth\n')
    assert worked.session.dataset["y"].tolist() == [60, 70, 80, 30, 50]
    worked.cell(0, 0)
    worked.paste('1\t10\t"\n2\t20\t"\n3\t30\teast\n')
    assert worked.session.dataset["y"].tolist() == [10, 20, 30, 30, 50]
    worked.cell(0, 0)
    worked.paste('1\t11\t"two\nlines"\n2\t22\twest\n')
    assert worked.session.dataset["y"].tolist() == [11, 22, 30, 30, 50]


def test_import_stays_off_while_no_sheet_is_ticked(user, tmp_path):
    def untick_all(dialog):
        for row in range(3):
            dialog.sheets.item(row).setCheckState(Qt.CheckState.Unchecked)
        user.type("missing", "-999", dialog)
        assert not dialog.accept_button.isEnabled()
        user.press("Cancel", dialog)

    write_sheets(tmp_path / "a.xlsx", 2)
    user.expect(untick_all)
    user.drop(tmp_path / "a.xlsx")
