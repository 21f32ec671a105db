"""Small commands and menus that the tests of whole jobs do not reach."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from bothways.errors import BothwaysError


def choose_in_popup(user, text):
    menu = QApplication.activePopupWidget()
    entry = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
    user.click(menu, menu.actionGeometry(entry).center())
    user.wait()


def test_swapping_exchanges_the_axes(worked):
    worked.press("Swap X and Y")
    assert (worked.control("x").currentText(), worked.control("y").currentText()) == ("y", "x")
    assert worked.drawn_slopes()["y-on-x"] == pytest.approx(0.08)


def test_a_row_is_inserted_above_the_selected_one(worked):
    worked.tab("Data")
    worked.cell(1, 0)
    worked.menu("Data", "Insert Rows")
    assert [worked.session.dataset.column("x").cell(row) for row in range(3)] == ["1", "", "2"]


def test_a_heading_offers_to_delete_its_column(worked):
    worked.tab("Data")
    worked.workspace.data.grid.horizontalHeader().customContextMenuRequested.emit(QPoint(5, 5))
    choose_in_popup(worked, "Delete Column")
    assert list(worked.session.dataset.names) == ["y"]


def test_a_table_is_copied_from_its_menu(worked):
    worked.workspace.answer.tables.boxes[0].grid.customContextMenuRequested.emit(QPoint(5, 5))
    choose_in_popup(worked, "Copy Table")
    assert "Y on X\t8" in QApplication.clipboard().text()


def test_a_method_offers_to_stand_alone(worked):
    worked.control("method:x-on-y").actions()[0].trigger()
    worked.wait()
    assert list(worked.drawn_slopes()) == ["x-on-y"]


def test_a_list_of_columns_is_ticked_and_unticked(worked):
    worked.menu("Analysis", "New Method Comparison")
    worked.press("Differences", worked.workspace.settings)
    for expected in ("x", "the level"):
        worked.control("against").menu().popup(QPoint(0, 0))
        choose_in_popup(worked, "x")
        assert worked.control("against").text() == expected


@pytest.mark.parametrize(
    ("error", "said"),
    [(BothwaysError("No good."), "No good."), (MemoryError(), "There is not enough free memory for this.")],
)
def test_work_that_fails_says_why(user, error, said):
    def work(progress):
        raise error

    user.answer("OK")
    user.window.runner.start("failing", work, print)
    user.wait()
    assert user.messages == [said]
