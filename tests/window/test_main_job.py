"""From a file, or the generator, to lines, a saved project and a figure."""

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from bothways.output.figures.figure import Dots
from bothways_gui.results import State
from tests.window.user import EXAMPLES, LEFT, PLAIN

WORKED = {
    "y-on-x": 8,
    "x-on-y": 12.5,
    "bisector": 9.7609852597,
    "orthogonal": 12.4552871893,
    "geometric-mean": 10,
    "yfe": 10,
}


def test_from_a_file_to_a_figure_by_way_of_a_saved_project(start, tmp_path):
    user = start()
    user.name_file(EXAMPLES / "assays.csv")
    user.press("Open a file…")
    assert "78 of 80 rows used" in user.status
    assert set(user.drawn_slopes()) == set(WORKED)
    user.drag_dial(1)
    slopes, table = user.drawn_slopes(), user.table()
    assert slopes["yfe"] == pytest.approx(slopes["y-on-x"])
    user.tab("Residuals")
    residuals = user.table(on_page=True)
    assert len(residuals) == 80 and residuals[51]["Status"] == "New assay is not a number"
    user.name_file(tmp_path / "study")
    user.press("Save")
    user.menu("File", "Quit")
    assert not user.window.isVisible()

    user = start()
    user.press("study")
    assert user.table() == table and not user.window.isWindowModified()

    def style(dialog):
        user.choose(dialog.preset, "Single column", dialog)
        user.type("title", "Agreement <b>", dialog)
        assert not dialog.preview.pixmap().isNull()
        user.press("Save…", dialog)

    user.expect(style)
    user.name_file(tmp_path / "figure.pdf")
    user.menu("File", "Export", "Export Figure")
    page = PdfReader(tmp_path / "figure.pdf").pages[0]
    assert float(page.mediabox.width) == pytest.approx(84 / 25.4 * 72, abs=0.5)
    assert "Agreement <b>" in page.extract_text() and "New assay (mg/dL)" in page.extract_text()


def test_the_shared_creatinine_file(user, shared):
    user.drop(shared / "reference" / "data" / "creatinine-with-gaps.csv")
    assert "108 of 110 rows used" in user.status
    user.press("Show the rows")
    assert [row["Why"] for row in user.table(on_page=True)] == ["plasma is blank"] * 2


def test_generate_store_and_fit(user):
    def exact_x(dialog):
        user.type("x_noise", "0", dialog)
        user.type("y_noise", "0", dialog)
        assert "Expected slope: 2" in dialog.plot.figure.caption
        user.press("Store", dialog)

    def steeper(dialog):
        user.type("y_slope", "3", dialog)
        user.press("Store", dialog)

    user.expect(exact_x)
    user.press("Generate")
    assert user.session.dataset.name == "Noisy"
    assert user.drawn_slopes() == pytest.approx(dict.fromkeys([*WORKED, "True line"], 2))
    user.expect(steeper)
    user.answer("Replace")
    user.press("Generate")
    assert len(user.session.project.datasets) == 1 and user.drawn_slopes()["y-on-x"] == pytest.approx(3)
    user.expect(steeper)
    user.answer("Keep Both")
    user.press("Generate")
    assert [each.name for each in user.session.project.datasets.values()] == ["Noisy", "Noisy 2"]


def test_the_lines_on_screen_are_those_of_the_worked_example(worked):
    assert worked.drawn_slopes() == pytest.approx(WORKED)
    assert "Geometric mean = YFE dial (0.5)" in worked.legend


def test_a_drag_of_the_dial_is_one_step_to_undo(worked):
    worked.drag_dial(0)
    assert worked.drawn_slopes()["yfe"] == pytest.approx(12.5)
    assert "X on Y = YFE dial (0)" in worked.legend
    worked.keys("Ctrl+Z")
    assert worked.drawn_slopes()["yfe"] == pytest.approx(10)
    worked.type("yfe", "0.75")
    assert worked.drawn_slopes()["yfe"] == pytest.approx(8.3651164207)


def test_the_band_is_there_after_a_pause_in_a_drag(worked):
    worked.drag_dial(0.8, release=False)
    worked.wait()
    assert worked.workspace.plot.panel("lines")._bands.isVisible()


def test_residuals_follow_the_dial_before_any_refit(worked):
    worked.menu("Analysis", "Live")
    worked.drag_dial(0, release=False)
    view, x, y = worked.workspace.plot.panel("residuals"), np.arange(1.0, 6), np.array([20.0, 10, 40, 30, 50])
    dots = next(mark for mark in view.panel.marks if isinstance(mark, Dots))
    drawn = [
        view.scales[1].to_data(
            view.dots.transform().map(view.scales[0].to_view(a), view.scales[1].to_view(b))[1]
        )
        for a, b in zip(dots.x, dots.y, strict=True)
    ]
    assert drawn == pytest.approx(x - (0.08 * y + 0.6), abs=1e-9)
    QTest.mouseRelease(worked.workspace.settings.dial.slider, LEFT, PLAIN, QPoint(0, 8))


def test_without_live_results_are_marked_stale_until_run(worked):
    worked.menu("Analysis", "Live")
    worked.tick("log_x")
    assert worked.results.state is State.STALE and worked.workspace.banner.isVisible()
    assert not worked.window.commands["export_figure"].isEnabled()
    worked.keys("Ctrl+R")
    assert not worked.workspace.banner.isVisible()
    assert worked.drawn_slopes()["y-on-x"] == pytest.approx(
        np.polyfit(np.log10([1, 2, 3, 4, 5]), [20, 10, 40, 30, 50], 1)[0]
    )


def test_choosing_a_row_of_the_table_moves_the_band_and_the_segments(worked):
    grid = worked.workspace.answer.tables.boxes[0].grid
    worked.click(grid.viewport(), grid.visualRect(grid.model().index(1, 1)).center())
    worked.wait()
    assert worked.workspace.plot.figure.panels[1].marks[0].y == pytest.approx([-1.2, 0.6, -0.8, 1.0, 0.4])
    next(
        entry for option, entry in worked.workspace.bar.switches.items() if option.key == "segments"
    ).trigger()
    worked.wait()
    segments = next(
        mark for mark in worked.workspace.plot.figure.panels[0].marks if len(getattr(mark, "x", ())) == 15
    )
    assert segments.x[1::3] == pytest.approx([2.2, 1.4, 3.8, 3.0, 4.6])


def test_hover_pan_and_reset(worked):
    for place in (worked.on_plot(1, 45), worked.on_plot(3, 40)):
        worked.qtbot.wait(30)
        QTest.mouseMove(worked.window.windowHandle(), worked.canvas.mapTo(worked.window, place))
    worked.qtbot.waitUntil(lambda: "Row 4" in QToolTip.text())
    viewport = worked.workspace.plot.canvas.viewport()
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, place, viewport.mapToGlobal(place)))
    worked.qtbot.wait(400)
    assert QToolTip.isVisible(), "it stays while the mouse rests"
    top, below = worked.workspace.plot.panels
    before = top.box()
    worked.drag(worked.canvas, worked.on_plot(2, 45), worked.on_plot(2.5, 45), worked.on_plot(3, 45))
    assert top.box()[0][0] == pytest.approx(before[0][0] - 1, abs=0.03)
    assert below.box()[0] == pytest.approx(top.box()[0])
    worked.press("Reset Zoom")
    assert np.ravel(top.box()) == pytest.approx(np.ravel(before))


def test_equal_aspect_gives_both_axes_one_scale(worked):
    next(
        entry for option, entry in worked.workspace.bar.switches.items() if option.key == "equal_aspect"
    ).trigger()
    worked.qtbot.wait(150)
    worked.wait()
    step = worked.on_plot(23, 10) - worked.on_plot(3, 30)
    assert step.x() == pytest.approx(step.y(), abs=2)


def test_a_vertical_line_is_drawn(user):
    user.paste("x\ty\n2\t1\n2\t2\n2\t3\n")
    assert user.drawn_slopes()["x-on-y"] == np.inf
    assert "X does not vary" in user.notes


def test_results_and_the_figure_copy(worked):
    worked.menu("File", "Export", "Copy Results")
    lines = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert float(lines[3][lines[0].index("Slope")]) == pytest.approx(9.7609852597, rel=1e-10)
    assert "<table" in QApplication.clipboard().mimeData().html()
    worked.menu("File", "Export", "Copy Figure")
    assert QApplication.clipboard().image().width() == pytest.approx(2000, abs=10)


def test_copy_as_python_repeats_what_is_on_screen(worked):
    worked.type("yfe", "0.25")
    worked.menu("File", "Export", "Copy as Python")
    names = {}
    exec(QApplication.clipboard().text(), names)
    assert names["result"]["yfe"].slope == pytest.approx(11.9544062474)


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"a,b\nx,y\nz,w\n", "number")])
def test_a_bad_file_is_refused_and_nothing_is_lost(worked, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    before = worked.session.project
    worked.answer("Close")
    worked.drop(tmp_path / "bad.csv")
    assert cause in worked.messages[-1] and worked.session.project is before


def test_a_value_out_of_range_is_marked_and_not_taken(worked):
    worked.type("yfe", "7")
    assert "must be from 0 to 1" in worked.control("yfe").toolTip()
    assert worked.drawn_slopes()["yfe"] == pytest.approx(10)


def test_the_keyboard_pans_the_plot(worked):
    before = worked.workspace.plot.panels[0].box()[0]
    worked.workspace.plot.setFocus()
    QTest.keyClick(worked.workspace.plot, Qt.Key.Key_Right)
    assert worked.workspace.plot.panels[0].box()[0][0] == pytest.approx(
        before[0] + 0.1 * (before[1] - before[0])
    )


def test_a_tiff_has_the_size_asked_for(worked, tmp_path):
    def style(dialog):
        worked.type("width", "127", dialog)
        worked.type("dpi", "100", dialog)
        worked.press("Save…", dialog)

    worked.expect(style)
    worked.name_file(tmp_path / "figure.tiff")
    worked.menu("File", "Export", "Export Figure")
    with Image.open(tmp_path / "figure.tiff") as image:
        assert (image.width, image.info["compression"]) == (500, "tiff_lzw")
