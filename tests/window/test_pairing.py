"""From raw exports to paired points, by mouse."""

import pytest
from PySide6.QtWidgets import QMenu, QToolButton

from tests.window.user import EXAMPLES


def pairing(user, *steps):
    """In the next dialog, press each button or make each choice, and then pair."""

    def act(dialog):
        for step in (*steps, "Pair"):
            user.wait()
            if callable(step):
                step(dialog)
            elif isinstance(step, str):
                user.press(step, dialog)
            else:
                user.choose(*step, within=dialog)

    user.expect(act)


def names(user):
    return [each.name for each in user.session.project.datasets.values()]


def page_tables(user):
    return {table.title: table.shown(20) for table in user.results.content.tables}


@pytest.fixture
def laboratory(user):
    pairing(user, "Use the last")
    user.drop(EXAMPLES / "results.csv")
    return user


def test_the_published_hourly_figures_of_a_sensor(user, shared):
    user.drop(shared / "real" / "sensor-minutes.csv")
    user.drop(shared / "real" / "reference-hours.csv")
    pairing(user, "PM2.5-88101")
    user.menu("Data", "Pair")
    user.press("Y on X")
    found = user.results.content.presentation.result.as_json()
    line = next(fit for fit in found["fits"] if fit["method"] == "y-on-x")
    assert (line["n"], line["slope"], line["intercept"], line["r_squared"], found["rmse"]) == pytest.approx(
        (710, 0.81918, -1.67624, 0.52162, 3.52819), abs=1e-5
    )
    user.press("Use the analytic one")
    shown = next(row for row in user.table() if row["Method"] == "Y on X")
    assert (round(float(shown["Slope"]), 2), shown["Constant bias"]) == (0.82, "−1.68")
    assert "R² = 0.52" in user.results.content.summary[0].footnote
    user.tab("Details")
    details = {row["Method"]: row["Y on X"] for row in user.table(on_page=True)}
    assert round(float(details["RMSE"]), 2) == 3.53
    assert "3 intervals are less than 75% complete" in user.notes
    user.tab("Over time")
    assert user.legend == ["Value", "PM2.5"]


def test_bland_and_altmans_limits_from_triplicates(user, shared):
    pairing(user, "Keep as replicates", ("y", "S"))
    user.drop(shared / "real" / "blood-pressure.csv")
    user.tab("Differences")
    assert {row["Value"] for row in user.table()} >= {"15.6", "−25.4", "56.7"}
    found = user.results.content.presentation.result.as_json()["bland_altman"]
    assert [found[key] for key in ("bias", "lower_limit", "upper_limit")] == pytest.approx(
        [15.6196, -25.4403, 56.6795], abs=1e-3
    )


def test_six_analytes_in_january_and_again_in_february(user, shared):
    pairing(user, "Use the last")
    user.drop(shared / "faults" / "laboratory-january.csv")
    assert [each.kind for each in user.session.project.analyses.values()] == ["agree"]
    assert len(user.table()) == 6
    user.tab("Pairing")
    assert page_tables(user)["Repeats"] == [["S1005", "Sodium", "145", "26", "145; 146", "314; 315"]]
    assert [row[:2] for row in page_tables(user)["Unmatched"]] == [["S1012", "ALT"], ["S1031", "ALT"]]
    user.press("Exclude it")
    user.name_file(shared / "faults" / "laboratory-february.csv")
    user.menu("Data", "Use Another File")
    assert names(user) == ["laboratory-february", "Paired"]
    assert user.session.dataset.excluded is None
    assert 1.1 < float(next(row for row in user.table() if row["Analyte"] == "Glucose")["Slope"]) < 1.16
    user.menu("Edit", "Undo")
    assert names(user) == ["laboratory-january", "Paired"]
    assert user.session.dataset.excluded.sum() == 1


def test_a_long_table_can_be_imported_as_it_is(user):
    def decline(dialog):
        user.wait()
        assert "has repeats" in dialog.warned.text() and not dialog.accept_button.isEnabled()
        user.press("Import as It Is", dialog)

    user.expect(decline)
    user.drop(EXAMPLES / "results.csv")
    assert names(user) == ["results"]


def test_the_pairs_follow_their_source_and_outlive_it(laboratory):
    user = laboratory
    assert user.status.startswith("70 of 71")
    user.go_to("results")
    user.cell(0, 0)
    user.menu("Data", "Exclude")
    user.go_to("Method comparison")
    assert user.status.startswith("69 of 70") and "1 row of results is excluded" in user.notes
    user.menu("Edit", "Undo")
    assert user.status.startswith("70 of 71")
    user.go_to("results")
    user.menu("Edit", "Delete")
    user.go_to("Method comparison")
    assert user.status.startswith("70 of 71") and "has been deleted" in user.notes


def test_changing_the_pairing_keeps_the_analysis(laboratory):
    user = laboratory
    pairing(user, ("repeats", "Use the first"), ("y", "Current"), ("x", "New"))
    user.menu("Data", "Change Pairing")
    assert "the first is used" in user.notes
    assert (user.session.analysis.settings.given["x"], names(user)) == ("New", ["results", "Paired"])


def test_another_file_is_asked_for_its_missing_column(laboratory, tmp_path):
    user, path = laboratory, tmp_path / "june.csv"
    path.write_text((EXAMPLES / "results.csv").read_text("utf-8").replace("Analyte", "Assay"), "utf-8")
    user.name_file(path)
    user.expect(lambda dialog: (user.choose("Analyte", "Assay", dialog), user.press("Use It", dialog)))
    user.menu("Data", "Use Another File")
    assert user.session.analysis.settings.given["group"] == "Assay"
    assert user.status.startswith("70 of 71")


def test_repeats_that_are_new_in_another_file_are_asked_about(user, tmp_path):
    text = "Sample,Instrument,Result\n" + "".join(
        f"S{n},{s},{n * n + len(s)}.5\n" for n in range(6) for s in ("Current", "New")
    )
    (tmp_path / "may.csv").write_text(text)
    (tmp_path / "june.csv").write_text(text + "S0,New,4.5\n")
    pairing(user)
    user.drop(tmp_path / "may.csv")
    user.name_file(tmp_path / "june.csv")
    pairing(user, "Use their mean")
    user.menu("Data", "Use Another File")
    assert user.session.dataset["New"][0] == 4


def test_a_wrong_clock_is_pointed_out_and_moved_in_one_click(user):
    user.drop(EXAMPLES / "station.csv")
    user.drop(EXAMPLES / "logger.csv")
    pairing(user)
    user.menu("Data", "Pair")
    assert "2h taken from the times of logger" in user.notes
    pairing(user, "Move Y's clock")
    user.menu("Data", "Change Pairing")
    assert "much better" not in user.notes
    assert float(user.table()[0]["Slope"]) == pytest.approx(0.85, abs=0.04)


def test_ready_made_values_serve_the_mouse(user):
    def daily(dialog):
        field = user.control("every", dialog)
        user.click(field.findChild(QToolButton))
        menu = field.findChild(QMenu)
        user.click(menu, menu.actionGeometry(next(a for a in menu.actions() if a.text() == "1d")).center())

    user.drop(EXAMPLES / "station.csv")
    user.drop(EXAMPLES / "logger.csv")
    pairing(user, daily)
    user.menu("Data", "Pair")
    assert len(user.session.dataset) == 6
    pairing(user, ("way", "Two series, by the nearest time"))
    user.menu("Data", "Change Pairing")
    assert len(user.session.dataset) > 130


def test_two_files_are_paired_by_key_stacked_and_converted(user):
    user.drop(EXAMPLES / "new-analyser.csv")
    user.drop(EXAMPLES / "old-analyser.csv")
    pairing(user)
    user.menu("Data", "Pair")
    assert user.session.dataset.names == ["Sample", "old", "new"]
    assert [each.kind for each in user.session.project.analyses.values()] == ["agree"]
    user.expect(lambda dialog: (user.wait(), user.press("Apply", dialog)))
    user.menu("Analysis", "Apply Line")
    converted = user.session.dataset
    assert converted.name == "new-analyser, converted"
    assert converted["Predicted old"] == pytest.approx(converted["Glucose"] / 1.03, rel=0.03)
    user.go_to("old-analyser")
    user.expect(lambda dialog: user.press("Stack", dialog))
    user.menu("Data", "Stack")
    assert (len(user.session.dataset), user.session.analysis.settings.given["group"]) == (81, "Source")


def test_transposing(worked):
    worked.menu("Data", "Transpose")
    assert (worked.session.dataset.names, worked.session.dataset["2"].tolist()) == (list("x12345"), [10])
