"""Restyling a figure with the mouse and the keyboard."""

import json
from xml.etree import ElementTree

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from bothways.output.figures.maths import as_plain
from tests.output.style_cases import table


@pytest.fixture
def plotted(user, tmp_path):
    pd.DataFrame(table()).to_csv(tmp_path / "fish.csv", index=False)
    user.drop(tmp_path / "fish.csv")
    user.session.change_settings({"x": "mass", "y": "length", "method": "y-on-x"})
    user.wait()
    return user


def editor(user):
    found = user.workspace.plot_style.styling.editor
    return found if found is not None and found.isVisible() else None


def style(user):
    return dict(user.results.style.given)


def middle_of(user, item):
    return user.canvas.parentWidget().mapFromScene(item.sceneBoundingRect().center())


def line_at(user, x):
    return user.results.content.presentation.result.fits[0].line.y_at(x)


def from_menu(user, *path, at=(4, 22)):
    plot = user.workspace.plot
    place = user.canvas.mapTo(plot, user.on_plot(*at))
    QApplication.sendEvent(
        plot, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, place, plot.mapToGlobal(place))
    )
    top = menu = QApplication.activePopupWidget()
    for text in path:
        (action,) = [each for each in menu.actions() if each.text().replace("&", "") == text]
        menu = action.menu()
    top.close()
    action.trigger()
    user.wait()


def test_a_click_on_the_line_restyles_it_and_undo_takes_that_back(plotted):
    plotted.click(plotted.canvas, plotted.on_plot(0.6, line_at(plotted, 0.6)))
    (green,) = [
        each for each in editor(plotted).findChildren(QToolButton) if each.accessibleName() == "Green"
    ]
    plotted.click(green)
    plotted.type("line_width", "3", editor(plotted))
    assert style(plotted) == {"line_color": ("#009e73",), "line_width": ("3.0",)}
    ((_, pen),) = plotted.workspace.plot.panels[0].rules
    assert pen.color().name() == "#009e73"
    plotted.keys("Escape")
    assert editor(plotted) is None
    for _ in range(2):
        plotted.menu("Edit", "Undo")
    assert style(plotted) == {} and plotted.workspace.plot.panels[0].rules[0][1].color().name() != "#009e73"


def test_each_part_opens_its_own_controls(plotted):
    view = plotted.workspace.plot.panels[0]
    (band,) = [mark for mark in view.panel.marks if hasattr(mark, "high")]
    places = {
        "X axis": middle_of(plotted, plotted.workspace.plot.panels[1].x_label),
        "Y axis": middle_of(plotted, view.left),
        "Equation": middle_of(plotted, view.equation),
        "Legend": middle_of(plotted, view.legend),
        "Band": plotted.on_plot(band.x[2], band.high[2] - 0.1),
    }
    for title, place in places.items():
        plotted.click(plotted.canvas, place)
        assert editor(plotted).element.title == title
        assert plotted.workspace.plot.rect().contains(editor(plotted).geometry())
        plotted.press("Done", editor(plotted))


def test_the_first_click_selects_a_point_and_the_second_styles_the_points(plotted):
    x, y = table()["mass"][3], table()["length"][3]
    plotted.click_point(x, y)
    assert plotted.session.selection.tolist() == [3] and editor(plotted) is None
    from_menu(plotted, "Add", "Labels on the Selected Points")
    assert [mark.texts[index] for mark, index, _ in plotted.workspace.plot.panels[0].words.placed()] == ["S3"]
    plotted.click_point(x, y)
    plotted.choose("color_column", "site", editor(plotted))
    assert {"North", "South", "East", "Y on X"} <= set(plotted.legend)


def test_the_equation_and_the_legend_can_be_dragged(plotted):
    view = plotted.workspace.plot.panels[0]
    box = view.box()
    for inset, shift in ((view.equation, QPoint(2000, 0)), (view.legend, QPoint(-2000, 0))):
        start = middle_of(plotted, inset)
        plotted.drag(plotted.canvas, start, start + shift / 50, start + shift)
    assert style(plotted) == {"equation_at": "1.000,1.000", "legend_at": "0.000,0.000"} and view.box() == box


def test_a_note_is_added_worded_dragged_and_removed(plotted):
    from_menu(plotted, "Add", "Note", at=(8, 8))
    plotted.type("text", r"Small, with $\sigma$", editor(plotted))
    plotted.press("Done", editor(plotted))
    start = plotted.on_plot(8, 8) + QPoint(10, -10)
    shift = plotted.on_plot(6, 10) - plotted.on_plot(8, 8)
    plotted.drag(plotted.canvas, start, start + shift / 2, start + shift)
    ((mark, _, _),) = plotted.workspace.plot.panels[0].words.placed()
    assert (mark.x[0], mark.y[0]) == pytest.approx((6, 10), abs=0.2) and as_plain(
        mark.texts[0]
    ) == "Small, with σ"
    plotted.click(plotted.canvas, start + shift)
    plotted.press("Remove", editor(plotted))
    assert style(plotted) == {}
    for _ in range(2):
        plotted.menu("Edit", "Undo")
    assert float(style(plotted)["note"][0].split(",")[0]) == pytest.approx(8, abs=0.1)


def test_an_arrow_and_a_reference_line(plotted):
    from_menu(plotted, "Add", "Arrow", at=(9, 9))
    plotted.drag(plotted.canvas, plotted.on_plot(9, 9), plotted.on_plot(9.5, 11), plotted.on_plot(10, 14))
    assert list(map(float, style(plotted)["arrow"][0].split(",")[2:])) == pytest.approx([10, 14], abs=0.2)
    from_menu(plotted, "Style", "Arrow 1")
    plotted.type("place_3", "12", editor(plotted))
    assert plotted.workspace.plot.panels[0].curves[-1].y[1] == 12
    from_menu(plotted, "Add", "Reference Line")
    for key, text in {"slope": "1.5", "intercept": "2", "text": "Smith, 1990"}.items():
        plotted.type(key, text, editor(plotted))
    assert plotted.drawn_slopes()["reference 1"] == pytest.approx(1.5) and "Smith, 1990" in plotted.legend


def test_a_style_that_no_longer_fits_leaves_the_plot_and_says_why(plotted):
    from_menu(plotted, "Style", "X axis")
    plotted.type("x_min", "0", editor(plotted))
    plotted.session.change_settings({"log_x": True})
    plotted.wait()
    assert "above zero" in plotted.legend[0] and plotted.drawn_slopes()


def test_another_analysis_is_laid_over_and_another_page_set_beside(plotted):
    first = plotted.session.current
    plotted.menu("Edit", "Duplicate")
    plotted.session.change_settings({"method": "x-on-y"})
    name = plotted.session.analysis.name
    plotted.session.go_to(first)
    plotted.wait()
    from_menu(plotted, "Overlay", name)
    assert len(plotted.drawn_slopes()) == 2 and any(
        text.startswith(f"{name}: y = ") for text in plotted.legend
    )
    from_menu(plotted, "Set Beside It", "Diagnostics")
    assert [view.title.text.strip() for view in plotted.workspace.plot.panels] == ["(a)", "(b)"]


def test_a_look_is_reused_through_a_file_and_across_the_project(plotted, tmp_path):
    from_menu(plotted, "Style", "Figure")
    plotted.type("title", "Mine alone", editor(plotted))
    plotted.click(plotted.control("grid", editor(plotted)))
    plotted.name_file(tmp_path / "look.json")
    from_menu(plotted, "Reuse Style", "Save Style…")
    assert json.loads((tmp_path / "look.json").read_text()) == {"grid": True}
    from_menu(plotted, "Reuse Style", "Use Style for Every Figure")
    assert plotted.session.analysis.styles["diagnostics"].given == {"grid": True}
    from_menu(plotted, "Clear Style")
    plotted.name_file(tmp_path / "look.json")
    from_menu(plotted, "Reuse Style", "Take Style from a File…")
    assert style(plotted) == {"grid": True}


def test_a_copy_has_the_zoom_and_both_a_vector_picture_and_a_bitmap(plotted):
    QTest.keyClick(plotted.workspace.plot, Qt.Key.Key_Plus)
    for _ in range(9):
        QTest.keyClick(plotted.workspace.plot, Qt.Key.Key_Right)
    from_menu(plotted, "Copy Figure", at=(16, 20))
    content = QApplication.clipboard().mimeData()
    said = {each.text for each in ElementTree.fromstring(content.data("image/svg+xml").data()).iter()}
    assert "18" in said and "4" not in said and content.data("application/pdf").data().startswith(b"%PDF")
    assert QApplication.clipboard().image().width() == pytest.approx(2000, abs=10) and style(plotted) == {}


def test_a_square_panel_beside_another_comes_to_rest_with_half_the_width(user):
    user.menu("File", "Open Example", "Two assays compared")
    user.tab("Differences")
    from_menu(user, "Set Beside It", "Plot", at=(1, 0))
    first, second = user.workspace.plot.panels
    assert second.panel.square and first.width() == pytest.approx(second.width(), abs=1)
