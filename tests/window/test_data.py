"""Getting data in, editing it, and selecting it."""

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from bothways_gui.plots.dots import CELL_PIXELS
from tests.window.user import LEFT, PLAIN


def type_into_cells(user, *texts):
    for text in texts:
        QTest.keyClicks(user.workspace.data.grid, text[0])
        editor = user.workspace.data.grid.findChildren(QLineEdit)[-1]
        QTest.keyClicks(editor, text[1:])
        QTest.keyClick(editor, Qt.Key.Key_Return)
        user.wait()


def test_typing_into_an_empty_data_set(user):
    user.press("Type values")
    user.cell(0, 0)
    type_into_cells(user, "1", "2", "3", "lost")
    user.cell(0, 1)
    type_into_cells(user, "2.5", "5", "7.5", "1")
    assert "3 of 4 rows used" in user.status and float(user.table()[0]["Slope"]) == 2.5
    assert user.session.dataset.columns[0].cell(3) == "lost"


def test_numbers_are_typed_with_the_users_decimal_mark(worked):
    QLocale.setDefault(QLocale("de_DE"))
    worked.type("yfe", "0,75")
    assert worked.drawn_slopes()["yfe"] == pytest.approx(8.3651164207)
    worked.tab("Data")
    worked.cell(0, 0)
    type_into_cells(worked, "1,234")
    assert worked.session.dataset["x"][0] == 1.234


def test_pasting_a_block_grows_the_table_and_undoes_by_name(worked):
    worked.tab("Data")
    worked.cell(4, 1)
    worked.paste("7\t8\n9\t10\n")
    data = worked.session.dataset
    assert data["y"][-2:].tolist() == [7, 9] and data.columns[2].values[-2:].tolist() == [8, 10]
    assert worked.window.commands["undo"].text() == "&Undo Paste"
    worked.keys("Ctrl+Z")
    assert len(worked.session.dataset) == 5 and len(worked.session.dataset.columns) == 2


def test_sorting_changes_only_the_view(worked):
    worked.tab("Data")
    grid = worked.workspace.data.grid
    header = grid.horizontalHeader()
    worked.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 10, 8))
    worked.wait()
    assert [grid.model().index(row, 1).data() for row in range(5)] == ["10", "20", "30", "40", "50"]
    worked.cell(0, 0)
    type_into_cells(worked, "9")
    assert worked.session.dataset["x"].tolist() == [1, 9, 3, 4, 5]


def test_rows_and_cells_are_copied_cleared_and_deleted(worked):
    worked.tab("Data")
    grid = worked.cell(1, 1)
    worked.keys("Ctrl+C")
    assert QApplication.clipboard().text().strip() == "10"
    QTest.keyClick(grid, Qt.Key.Key_Delete)
    worked.wait()
    assert "4 of 5 rows used" in worked.status
    worked.menu("Data", "Delete Rows")
    assert worked.session.dataset["y"].tolist() == [20, 40, 30, 50]


def test_a_formula_column_follows_its_inputs_and_a_rename(worked):
    def define(name, formula):
        def fill(dialog):
            dialog.name.setText(name)
            dialog.formula.setText(formula)
            worked.press("OK", dialog)

        worked.expect(fill)

    worked.tab("Data")
    define("half", "y / 2")
    worked.press("Add Column")
    worked.choose("y", "half")
    assert float(worked.table()[0]["Slope"]) == 4
    worked.cell(0, 2)
    define("<b>half</b>", "y / 4")
    worked.menu("Data", "Edit Column")
    assert float(worked.table()[0]["Slope"]) == 2
    worked.type(worked.workspace.data.filter, "x > 1")
    assert "4 of 5 rows used" in worked.status
    worked.tab("Plot")
    assert worked.workspace.plot.figure.panels[0].y.label == "<b>half</b>"


def test_selection_is_linked_and_points_can_be_excluded_and_restored(worked):
    worked.click_point(2, 10)
    assert worked.session.selection.tolist() == [1]

    def give_reason(dialog):
        dialog.setTextValue("spilt")
        dialog.accept()

    worked.expect(give_reason)
    worked.menu("Data", "Exclude with a Reason")
    assert worked.drawn_slopes()["y-on-x"] == pytest.approx(np.polyfit([1, 3, 4, 5], [20, 40, 30, 50], 1)[0])
    assert "Excluded: row 3" in worked.legend
    worked.press("Rows left out")
    assert worked.table(on_page=True)[0]["Your reason"] == "spilt"
    worked.tab("Plot")
    # The axes have closed in on the points that are left.
    worked.qtbot.keyClicks(worked.workspace.plot, "---")
    worked.press("Select by Dragging")
    worked.drag(worked.canvas, worked.on_plot(1.5, 9), worked.on_plot(2.5, 30), worked.on_plot(3.5, 45))
    assert worked.session.selection.tolist() == [1, 2]
    worked.press("Restore")
    assert "5 of 5 rows used" in worked.status
    worked.click_point(4, -8, panel=1)
    worked.tab("Data")
    model = worked.workspace.data.model
    assert [model.index(row, 0).data(Qt.ItemDataRole.BackgroundRole) is not None for row in range(5)] == [
        0,
        0,
        0,
        1,
        0,
    ]


def test_large_data_shows_a_lone_outlier_that_can_be_excluded(user, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 100, 60_000)
    y = x + rng.normal(0, 1, len(x))
    x[777], y[777] = 20, 90
    np.savetxt(tmp_path / "many.csv", np.column_stack([x, y]), "%.4f", ",", header="x,y", comments="")
    user.drop(tmp_path / "many.csv")
    user.qtbot.wait(200)
    user.wait()
    image, place = user.canvas.grab().toImage(), user.on_plot(20, 90)
    near = range(-CELL_PIXELS, CELL_PIXELS + 1)
    assert (
        min(image.pixelColor(place.x() + dx, place.y() + dy).lightness() for dx in near for dy in near) < 170
    )
    user.click_point(20, 90)
    assert user.session.selection.tolist() == [777]
    user.keys("Ctrl+E")
    assert "59,999 of 60,000" in user.status


def test_an_ambiguous_file_asks(user, tmp_path):
    (tmp_path / "odd.txt").write_text("x\ty\n1,234\t2,468\n2,345\t4,690\n3,456\t6,912\n")

    def settle(dialog):
        assert "1,234" in dialog.problem.text() and not dialog.accept_button.isEnabled()
        user.choose("decimal", "Comma (1.234,5)", dialog)
        user.press("Import", dialog)

    user.expect(settle)
    user.drop(tmp_path / "odd.txt")
    assert user.session.dataset["x"].tolist() == [1.234, 2.345, 3.456]


def test_a_workbook_offers_its_sheets(user, tmp_path):
    book = openpyxl.Workbook()
    for name, slope in (("Na", 1), ("K", 2)):
        sheet = book.create_sheet(name)
        for row in [("old", "new"), *((x, slope * x) for x in (1, 2, 4))]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")

    def only_the_second(dialog):
        dialog.sheets.item(0).setCheckState(Qt.CheckState.Unchecked)
        user.press("Import", dialog)

    user.expect(only_the_second)
    user.drop(tmp_path / "book.xlsx")
    assert [each.name for each in user.session.project.datasets.values()] == ["K"]
    assert user.drawn_slopes()["y-on-x"] == pytest.approx(2)


def test_reload_keeps_the_analyses(worked, tmp_path):
    worked.type("yfe", "1")
    (tmp_path / "worked.csv").write_text("x,y\n1,3\n2,6\n3,9.5\n")
    worked.menu("Data", "Reload")
    assert worked.drawn_slopes()["yfe"] == pytest.approx(3.25)


def test_a_right_click_offers_to_exclude_the_point_under_it(worked):
    place = worked.on_plot(3, 40)
    click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, worked.canvas.mapToGlobal(place))
    QApplication.sendEvent(worked.canvas, click)
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(menu.actions()[0]).center())
    worked.wait()
    assert worked.status.startswith("4 of 5 rows used") and "row 4" in worked.notes


def test_rows_are_typed_with_tab_and_enter_straight_after_starting_a_table(user):
    user.press("Type values")
    for text, key in zip("123648", (Qt.Key.Key_Tab, Qt.Key.Key_Return) * 3, strict=True):
        QTest.keyClicks(QApplication.focusWidget(), text)
        QTest.keyClick(QApplication.focusWidget(), key)
        user.wait()
    assert [column.values.tolist() for column in user.session.dataset.columns] == [[1, 3, 4], [2, 6, 8]]


def test_a_comma_between_digits_is_not_guessed_at(worked):
    worked.menu("Analysis", "New Method Comparison")
    worked.type("levels", "1,2 4,0")
    assert "levels" not in worked.session.analysis.settings.given
    assert "unclear" in worked.control("levels").toolTip()
    worked.type("levels", "1.2, 4")
    assert worked.session.analysis.settings.given["levels"] == (1.2, 4)


def test_filtered_rows_are_marked_and_so_is_a_filter_that_was_refused(worked):
    worked.tab("Data")
    table = worked.workspace.data
    worked.type(table.filter, "x > 2")
    tips = [table.model.index(row, 0).data(Qt.ItemDataRole.ToolTipRole) for row in range(5)]
    assert tips == ["Outside the row filter"] * 2 + [None] * 3
    worked.answer("OK")
    worked.type(table.filter, "z > 2")
    assert "not in force" in table.filter.toolTip()


def test_a_way_of_stating_errors_does_not_outlive_its_project(worked):
    worked.choose(worked.workspace.settings.errors.way, "One SD each")
    worked.answer("Discard")
    worked.menu("File", "New Project")
    worked.paste("a\tb\n1\t2\n2\t3\n3\t5\n")
    assert worked.workspace.settings.errors.way.currentText() == "Not known"
