"""The project's store, and never losing work."""

import pytest
from PySide6.QtWidgets import QApplication

from bothways.project.file import open_project
from bothways_gui.dialogs.crash import report_exception


def names(user):
    return [item.text(0) for item in user.window.tree.items.values()]


def save(user, path):
    user.name_file(path)
    user.press("Save")


def test_data_sets_are_renamed_duplicated_deleted_and_brought_back(worked):
    def rename(dialog):
        dialog.setTextValue("A & <i>B</i>")
        dialog.accept()

    worked.go_to("worked")
    worked.expect(rename)
    worked.menu("Edit", "Rename")
    worked.menu("Edit", "Duplicate")
    assert names(worked) == ["A & <i>B</i>", "A & <i>B</i> 2", "Fit", "Fit"]
    worked.menu("Edit", "Delete")
    assert names(worked) == ["A & <i>B</i>", "Fit"]
    worked.press("Undo")
    assert len(names(worked)) == 4
    worked.press("Redo")
    assert len(names(worked)) == 2


def test_a_data_set_is_loaded_from_another_project(worked, tmp_path):
    save(worked, tmp_path / "first.bothways")
    worked.menu("File", "New Project")
    assert worked.window.welcome.isVisible()
    worked.name_file(tmp_path / "first.bothways")
    worked.answer("Load")
    worked.menu("Data", "Load from Another")
    assert worked.drawn_slopes()["y-on-x"] == pytest.approx(8)


def test_closing_with_unsaved_work_asks(worked, tmp_path):
    worked.answer("Cancel")
    worked.menu("File", "Quit")
    assert worked.window.isVisible()
    worked.answer("Save")
    worked.name_file(tmp_path / "kept.bothways")
    worked.menu("File", "Quit")
    assert not worked.window.isVisible()
    assert open_project(tmp_path / "kept.bothways").datasets[1]["y"].tolist() == [20, 10, 40, 30, 50]


def test_a_failed_save_leaves_the_work_open(worked, tmp_path):
    (tmp_path / "folder").mkdir()
    save(worked, tmp_path / "folder" / "p.bothways")
    (tmp_path / "folder").rename(tmp_path / "moved")
    worked.type("yfe", "1")
    worked.answer("Save")
    worked.answer("OK")
    worked.menu("File", "Quit")
    assert (
        "Cannot write" in worked.messages[-1]
        and worked.window.isVisible()
        and worked.window.isWindowModified()
    )


def test_saving_over_a_file_that_changed_asks_first(worked, tmp_path):
    path = tmp_path / "p.bothways"
    save(worked, path)
    worked.type("yfe", "1")
    worked.press("Save")
    path.write_bytes(b"someone else's")
    worked.answer("Cancel")
    worked.press("Save")
    assert path.read_bytes() == b"someone else's"
    worked.answer("Save Over It")
    worked.press("Save")
    assert open_project(path).analyses[2].settings.given["yfe"] == 1


def test_a_damaged_project_is_refused_and_the_open_one_stays(worked, tmp_path):
    (tmp_path / "bad.bothways").write_bytes(b"PK\x03\x04 not really")
    worked.answer("OK")
    worked.drop(tmp_path / "bad.bothways")
    assert "damaged" in worked.messages[-1] and "worked" in names(worked)


def test_unsaved_work_is_offered_after_a_crash_but_not_while_its_program_runs(worked, start, tmp_path):
    worked.qtbot.waitUntil(lambda: any((tmp_path / "state" / "recovery").glob("*/*.bothways")))
    worked.wait()
    second = start()
    second.window.begin([])
    second.wait()
    assert not second.messages and not worked.messages
    worked.window.files.recovery.release()
    second.answer("Recover")
    second.window.begin([])
    second.wait()
    assert second.drawn_slopes()["y-on-x"] == pytest.approx(8) and second.window.isWindowModified()


def test_an_unexpected_exception_shows_details_and_keeps_the_project(worked, capsys):
    worked.answer("Copy Details")
    report_exception(worked.window, ZeroDivisionError("odd"))
    worked.qtbot.waitUntil(lambda: "ZeroDivisionError: odd" in QApplication.clipboard().text())
    assert "worked" in names(worked)


def test_recovered_work_stays_when_its_own_file_is_named_and_can_be_saved_over_it(worked, start, tmp_path):
    save(worked, tmp_path / "study.bothways")
    worked.type("yfe", "0.75")
    worked.qtbot.waitUntil(lambda: any((tmp_path / "state" / "recovery").glob("*/origin")))
    worked.wait()
    worked.window.files.recovery.release()
    second = start()
    second.answer("Recover")
    second.window.begin([tmp_path / "study.bothways"])
    second.wait()
    assert len(second.messages) == 1, "nothing is asked after the offer"
    second.answer("Save Over It")
    second.press("Save")
    assert second.messages[-1] == "Save the recovered work in place of study.bothways?"
    (analysis,) = open_project(tmp_path / "study.bothways").analyses.values()
    assert analysis.settings.given["yfe"] == 0.75


def test_an_untouched_example_is_not_unsaved_work(user):
    user.press("A sensor calibrated")
    assert user.drawn_slopes() and not user.window.isWindowModified()
