"""The window follows the user: to the line for the errors, and back to where a project was left."""

import pytest

import bothways
from tests.window.user import EXAMPLES


def lines(user):
    return [row["Method"] for row in user.table()]


def declare_sds(user):
    user.choose(user.workspace.settings.errors.way, "One SD each")
    user.type("y_sd", "5")
    user.type("x_sd", "0.5")


def test_the_lines_follow_the_errors_there_and_back(worked):
    before, settings = lines(worked), worked.workspace.settings
    assert "Geometric mean (SMA)" in before
    declare_sds(worked)
    assert lines(worked) == ["Deming"] and not settings.dial.isVisible()
    worked.choose(settings.errors.way, "One CV each")
    worked.type("x_cv", "5%")
    worked.type("y_cv", "5%")
    assert lines(worked) == ["Weighted Deming"]
    worked.choose(settings.errors.way, "Not known")
    assert lines(worked) == before and settings.dial.isVisible()


def test_chosen_lines_stay_and_predictions_move_to_the_one_that_uses_the_errors(worked):
    worked.tick("method:x-on-y")
    chosen = lines(worked)
    worked.drag_dial(0.8)
    worked.tab("Predict")
    worked.type("predict_y", "3")
    declare_sds(worked)
    assert len(lines(worked)) == len(chosen) + 1
    assert worked.workspace.tables.boxes[0].table.title.endswith("by Deming")


def test_an_age_s_settings_are_in_view(user):
    user.press("An isochron with error ellipses")
    assert not user.control("isochron").visibleRegion().isEmpty()
    assert not user.workspace.settings.dial.isVisible()


def test_groups_with_the_same_fault_share_a_note():
    x = list(range(1, 21)) * 3
    data = {"x": x, "y": [each**2 + each % 2 for each in x], "site": sorted("ABC" * 20)}
    notes = bothways.fit(data=data, x="x", y="y", group="site", method="y-on-x").notes
    assert [note.partition(":")[0] for note in notes if "curve" in note] == ["Groups A, B and C"]


def test_a_comparison_speaks_of_neither_mswd_nor_sma(user):
    user.press("Two assays compared")
    declare_sds(user)
    for logs in (False, True):
        if logs:
            user.tick("log_x")
            user.tick("log_y")
        tables = user.results.content.summary
        said = [user.notes, *(field.name for table in tables for field in table.fields)]
        said += user.results.content.figure.panels[0].equation
        assert tables[-1].keys[0] == ("york" if logs else "deming")
        assert not [each for each in said if "MSWD" in each or "χ²" in each or "SMA" in each]


@pytest.fixture
def saved(user, tmp_path):
    user.drop(EXAMPLES / "assays.csv")
    user.menu("Analysis", "New Method Comparison")
    user.tab("Differences")
    user.name_file(path := tmp_path / "work.bothways")
    user.menu("File", "Save")
    return path


def place(user):
    tabs = user.workspace.tabs
    return user.session.analysis.name, tabs.tabText(tabs.currentIndex())


def test_a_copy_of_a_project_opens_where_it_was_saved(user, saved, tmp_path):
    (tmp_path / "copy.bothways").write_bytes(saved.read_bytes())
    user.menu("File", "New Project")
    user.drop(tmp_path / "copy.bothways")
    assert place(user) == ("Method comparison", "Differences") and not user.window.isWindowModified()


def test_a_project_reopens_where_it_was_left_without_being_written(user, saved):
    written = saved.read_bytes()
    user.go_to("Fit")
    user.tab("Data")
    user.menu("File", "New Project")
    user.drop(saved)
    assert place(user) == ("Fit", "Data") and saved.read_bytes() == written
