"""Loops, the optimiser, the simulation, and each field's whole job."""

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from bothways.project.appearance import SMALL_MULTIPLES
from bothways.project.examples import example_titles
from bothways_gui.results import State
from tests.window.user import EXAMPLES


def pdf_text(path):
    return " ".join(" ".join(page.extract_text().split()) for page in PdfReader(path).pages)


def test_one_click_shows_the_fan(worked):
    worked.menu("Analysis", "New Loop")
    assert list(worked.drawn_slopes().values()) == pytest.approx([12.5, 11.9544062474, 10, 8.3651164207, 8])
    inner, outer = worked.workspace.settings.loops.loops
    worked.choose(inner.spacing, "Even steps")
    assert len(worked.table()) == 11
    worked.choose(outer.what, "Confidence level")
    assert len(worked.table()) > 11
    worked.tab("Against the loop")
    assert worked.workspace.plot.figure.panels[0].y.label == "Slope"


def test_the_optimiser_can_be_scrubbed_and_reports_a_bound(worked):
    worked.menu("Analysis", "New Optimiser")
    assert worked.table()[0]["Line"].startswith("Converged") and float(
        worked.table()[0]["Slope"]
    ) == pytest.approx(8)
    QTest.keyClick(worked.workspace.bar.player.slider, Qt.Key.Key_Home)
    worked.wait()
    assert worked.drawn_slopes()["The line at step 0"] == 0
    worked.press("Play")
    worked.qtbot.waitUntil(lambda: worked.workspace.bar.player.play.text() == "Play", timeout=20_000)
    worked.wait()
    assert list(worked.drawn_slopes().values()) == pytest.approx([8, 8])
    worked.press("Bounds")
    worked.type("slope_max", "5")
    assert "Stopped at a bound" in worked.notes


def test_the_classic_set_ups(user):
    user.press("Five lines through noisy data")
    user.go_to("Optimiser")
    user.press("Noisy xn against exact y")
    data = user.session.dataset
    assert float(user.table()[0]["Slope"]) == pytest.approx(
        1 / np.polyfit(data["y"], data["xn"], 1)[0], rel=1e-6
    )


def test_the_simulation_asks_for_errors_and_then_advises(user):
    user.drop(EXAMPLES / "assays.csv")
    user.press("Which line?")
    assert "no line can be called best" in user.notes
    user.choose(user.workspace.settings.errors.way, "One SD each")
    user.type("x_sd", "0.07")
    user.type("y_sd", "0.07")
    assert user.results.state is State.STALE
    user.choose("purpose", "Predict Y from X")
    user.press("Run")
    user.tab("Bias by share of error")
    assert "Y on X" in user.legend
    user.press("Use Y on X in the fit")
    assert user.session.analysis.kind == "fit" and [row["Method"] for row in user.table()] == ["Y on X"]


def test_a_long_run_can_be_cancelled(user):
    user.press("Five lines through noisy data")
    user.go_to("Simulation")
    user.type("replicates", "1000000")
    user.window.commands["run"].trigger()
    user.qtbot.waitUntil(user.window.status.cancel.isVisible)
    user.press("Cancel")
    assert user.results.state is State.STALE and "Out of date" in user.workspace.banner_text.text()


def test_a_laboratory_gets_a_verdict_and_a_report(user, tmp_path):
    user.drop(EXAMPLES / "assays.csv")
    user.menu("Analysis", "New Method Comparison")
    user.type("levels", "1 2.5")
    user.type("allowable_percent", "30")
    assert [row["Verdict"] for row in user.table()] == ["✓ acceptable"] * 2
    assert "r =" not in user.status
    user.name_file(tmp_path / "report.pdf")
    user.press("Report")
    text = pdf_text(tmp_path / "report.pdf")
    assert "acceptable" in text and "hemolysed" in text and "SHA-256" in text


def test_an_ecologist_compares_sites_on_log_axes(user):
    user.drop(EXAMPLES / "leaves.csv")
    user.tick("log_x")
    user.tick("log_y")
    user.choose("group", "Site")
    assert {"Coast", "Valley", "Ridge"} <= {text.partition(": y = ")[0] for text in user.legend}
    user.tab("Groups")
    p = {row["Hypothesis"]: row["p"] for row in user.table(on_page=True) if row["Method"] == "Geometric mean"}
    # The example was generated with one slope and three elevations.
    assert float(p["Same slope"]) > 0.05 and p["Same elevation"] == "< 0.0001"


def test_a_geochronologist_pastes_an_isochron(user):
    user.paste((EXAMPLES / "isochron.csv").read_text(encoding="utf-8").split("\n", 1)[1].replace(",", "\t"))
    user.press("Show all")
    assert (
        not user.control("method:york").isEnabled() and "needs errors" in user.control("method:york").text()
    )
    user.choose(user.workspace.settings.errors.way, "A column per point")
    user.choose("x_sd_column", "x error 2σ %")
    user.choose("y_sd_column", "y error 2σ %")
    assert [user.control(f"{axis}_error_form").currentText() for axis in "xy"] == ["2σ percent"] * 2
    user.choose("error_correlation_column", "rho")
    (york,) = user.table()
    assert york["Method"] == "York" and 0.2 < float(york["MSWD (χ²/df)"]) < 2.5
    assert float(york["Slope"]) == pytest.approx(np.expm1(1.666e-5 * 155), rel=0.03)
    assert "95% error ellipses" in user.legend


def test_an_engineer_reads_x_from_y(worked):
    worked.tab("Predict")
    assert "Type values" in worked.workspace.message.text()
    worked.type("predict_x", "30 86")
    found = worked.table(on_page=True)
    assert [float(row["x"]) for row in found] == [3, 10] and found[1]["Note"] == "outside the data"


def test_one_analysis_over_every_data_set(worked):
    worked.paste("x\ty\n1\t3\n2\t6\n3\t9\n")
    worked.press("More")
    worked.tick("every_dataset")
    slopes = {row["Data set"]: float(row["Slope"]) for row in worked.table() if row["Method"] == "Y on X"}
    assert slopes == {"worked": 8, "Pasted": 3}


@pytest.mark.parametrize("title", example_titles())
def test_every_page_of_every_example_has_something_to_show(user, title):
    user.press(title)
    for analysis in list(user.session.project.analyses.values()):
        user.go_to(analysis.name)
        for page in user.results.content.pages:
            user.tab(page.title)
            content = user.results.content
            assert not content.error and (content.figure or content.tables or user.workspace.message.text())
    user.menu("File", "Export", "Copy Methods")
    assert "Bothways" in QApplication.clipboard().text()


def test_one_click_takes_up_the_error_columns(user):
    user.drop(EXAMPLES / "isochron.csv")
    assert "MSWD (χ²/df)" not in user.table()[0]
    user.press("Use the error columns, as 2σ percent")
    (york,) = user.table()
    assert york["Method"] == "York" and 0.2 < float(york["MSWD (χ²/df)"]) < 2.5
    assert "95% error ellipses" in user.legend


def test_one_click_takes_up_duplicates(user):
    user.paste("Old 1\tOld 2\tNew 1\tNew 2\n1\t3\t3\t5\n4\t6\t9\t11\n7\t9\t17\t15\n12\t10\t21\t23\n")
    user.choose("y", "New 1")
    user.press("Use the repeated measurements")
    # The means lie on y = 2x.
    assert user.drawn_slopes() == pytest.approx({"deming": 2})


def test_choosing_the_other_axis_s_column_does_not_fit_it_against_itself(worked):
    worked.choose("x", "y")
    assert worked.drawn_slopes()["y-on-x"] == pytest.approx(0.08)


def test_notes_stay_in_sight_below_a_long_table(user):
    user.drop(EXAMPLES / "leaves.csv")
    user.choose("group", "Site")
    notes = [each for each in user.workspace.answer.findChildren(QLabel) if "groups" in each.text()]
    assert len(user.table()) >= 12 and any(not each.visibleRegion().isEmpty() for each in notes)


def test_every_small_multiple_is_drawn(user):
    user.paste("x\ty\tsite\n" + "".join(f"{x}\t{k * x}\ts{k}\n" for k in range(1, 11) for x in (1, 2, 4)))
    user.choose("group", "site")
    user.workspace.bar.switches[SMALL_MULTIPLES].trigger()
    user.wait()
    panels = user.workspace.plot.panels
    assert [view.panel.title for view in panels if view.opacity() == 1] == [
        f"site s{k}" for k in range(1, 11)
    ]


def test_an_age_waits_for_its_decay_constant_beside_the_lines(worked):
    worked.press("Tests and derived quantities")
    worked.type("derived", "age")
    assert worked.drawn_slopes()["y-on-x"] == pytest.approx(8) and "decay constant" in str(worked.notes)
    worked.type("decay_constant", "0.01")
    assert float(worked.table(1)[0]["age"]) == pytest.approx(100 * np.log(9), abs=5)


def test_a_refused_entry_gives_way_to_the_value_in_force(worked):
    worked.menu("Analysis", "New Method Comparison")
    worked.type("allowable_percent", "8%")
    worked.type("allowable_percent", "much")
    field = worked.control("allowable_percent")
    assert field.text() == "much"
    worked.type("levels", "3")
    assert "“much” was not taken" in QToolTip.text() and "not taken" in field.toolTip()
    assert field.text() == "8" and worked.table()[0]["Allowable, ±"] == "0.24"


def test_the_plots_of_many_data_sets_keep_a_readable_size(user):
    for size in range(7):
        user.paste(f"x\ty\n1\t1\n2\t2.1\n3\t2.9\n4\t{4 + size / 10}\n5\t<0.5\n")
    user.menu("Analysis", "New Method Comparison")
    user.type("levels", "3")
    user.press("More")
    user.tick("every_dataset")
    sizes = [min(panel.view.width(), panel.view.height()) for panel in user.workspace.plot.panels]
    assert len(sizes) == 7 and min(sizes) > 3 * user.window.fontMetrics().height()
    user.type("levels", "30")
    assert user.notes.count("extrapolated") == 1, "what all have to say is said once"
    user.tab("Left out")
    assert [row["y"] for row in user.table(on_page=True)] == ["<0.5"] * 7


def test_undoing_offered_errors_leaves_none_chosen(user):
    user.paste("Old 1\tOld 2\tNew 1\tNew 2\n1\t1.1\t1.2\t1\n2\t2.1\t2\t2.3\n3\t3.2\t3.1\t3\n")
    user.press("Use the repeated measurements")
    user.keys("Ctrl+Z")
    assert user.workspace.settings.errors.way.currentText() == "Not known"


def test_the_simulation_of_a_comparison_tries_its_line_and_answers_it(worked):
    worked.menu("Analysis", "New Method Comparison")
    worked.press("Which line?")
    assert "Passing-Bablok" in {row["Method"] for row in worked.table()}
    worked.choose("purpose", "Predict Y from X")
    worked.press("Run")
    worked.press("Use Y on X in the fit")
    assert worked.session.analysis.kind == "agree" and worked.table()[0]["Method"] == "Y on X"


def test_the_simulation_tries_a_ticked_line_that_the_units_leave_out_of_the_default(user):
    user.paste("x (m)\ty (s)\n1\t20\n2\t10\n3\t40\n4\t30\n5\t50\n")
    user.tick("method:orthogonal")
    user.press("Which line?")
    assert "Orthogonal (data units)" in {row["Method"] for row in user.table()}
