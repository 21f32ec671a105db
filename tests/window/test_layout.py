"""A small screen has room for the plot, the answer and every word."""

import pytest
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from bothways.project.examples import example_titles
from tests.window.clipping import clipped
from tests.window.user import EXAMPLES

WIDTH, HEIGHT = 1280, 720


@pytest.fixture(params=[1, 1.25], ids=["usual font", "larger font"])
def small(request, qapp, start):
    """The larger font is a quarter wider, and as much taller."""
    usual = QApplication.font()
    font = QFont(usual)
    font.setPointSizeF(usual.pointSizeF() * request.param)
    QApplication.setFont(font)
    user = start()
    user.window.resize(WIDTH, HEIGHT)
    user.wait()
    yield user
    QApplication.setFont(usual)


def settle(user):
    """A scroll bar that appears changes the width, and the layout takes further turns to follow."""
    before = None
    for _ in range(20):
        user.wait()
        now = [each.geometry() for each in user.window.findChildren(QWidget) if each.isVisible()]
        if now == before:
            return
        before = now
    raise AssertionError("The layout does not come to rest")


def faults(user):
    settle(user)
    workspace, found = user.workspace, list(clipped(user.window))
    if user.window.size().toTuple() != (WIDTH, HEIGHT):
        found.append(f"the window grew to {user.window.size().toTuple()}")
    if workspace.plot.isVisible() and workspace.plot.height() < HEIGHT / 2:
        found.append(f"the plot is {workspace.plot.height()} high")
    for grid in workspace.answer.findChildren(QTableView):
        last = grid.rowAt(grid.viewport().height() - 1)
        if grid.isVisible() and last >= 0 and last == grid.rowAt(grid.viewport().height()):
            found.append(f"row {last} of {grid.accessibleName()} is cut")
    return [f"{user.session.analysis.name}, {user.results.page}: {each}" for each in found]


def walk(user):
    found, tabs = [], user.workspace.tabs
    for title in [tabs.tabText(index) for index in range(tabs.count())]:
        user.tab(title)
        found += faults(user)
    if user.window.status.left_out.isVisible():
        user.click(user.window.status.left_out)
        found += faults(user)
    for fold in user.workspace.settings.folds.values():
        fold.set_open(True)
    if user.workspace.settings.methods.isVisible():
        user.click(user.workspace.settings.methods.more)
    return found + faults(user)


@pytest.mark.parametrize("title", example_titles())
def test_no_page_of_an_example_clips_text_or_squeezes_the_plot(small, title):
    found = list(clipped(small.window))
    small.press(title)
    for analysis in list(small.session.project.analyses.values()):
        small.go_to(analysis.name)
        found += walk(small)
    assert not found, "\n".join(found)


def test_the_search_finds_clipped_text(worked):
    worked.workspace.settings.errors.way.setFixedWidth(50)
    worked.workspace.answer.tables.boxes[0].grid.setColumnWidth(0, 60)
    worked.control("method:x-on-y").setFixedWidth(40)
    worked.wait()
    expected = {"QComboBox: Not known", "QTableView: X on Y", "QAbstractButton: X on Y"}
    assert expected <= set(clipped(worked.window))


def test_every_verdict_of_a_grouped_comparison_is_in_view(small):
    small.press("Four analytes verified")
    grid = small.workspace.answer.tables.boxes[0].grid
    assert len(small.table()) == 4 and grid.verticalScrollBar().maximum() == 0
    assert small.workspace.tabs.count() <= 6


def test_the_three_answers_to_which_line_are_in_view(small, scattered_in_y):
    small.drop(scattered_in_y)
    small.press("Which line?")
    answer = small.workspace.answer
    asking = [row for note, row in zip(answer.notes, answer.rows, strict=True) if note.action]
    assert len(asking) >= 3 and all(row.isVisible() for row in asking)
    assert not faults(small)


def test_what_has_no_room_is_counted_and_is_one_click_away(small):
    small.drop(EXAMPLES / "leaves.csv")
    small.choose("group", "Site")
    answer = small.workspace.answer
    assert not faults(small) and answer.more.text().startswith("Show more results")
    small.click(answer.more)
    small.wait()
    assert answer.tables.boxes[0].grid.verticalScrollBar().maximum() == 0
    assert all(row.isVisible() for row in answer.rows)
    small.press("Show less")
    assert not faults(small)


def test_details_are_read_downwards(worked):
    worked.tab("Details")
    slope = next(row for row in worked.table(on_page=True) if row["Method"] == "Slope")
    assert (float(slope["Y on X"]), float(slope["X on Y"])) == pytest.approx((8, 12.5), abs=0.5)
