"""What a project must still mean on another day, in another folder, or under a later release."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bothways
from bothways.data import editing
from bothways.data.dataset import Column, Dataset
from bothways.options import Settings
from bothways.project import store
from bothways.project.file import open_project, save_project
from bothways.project.project import Analysis, Project
from tests.project.whole import small
from tests.support import WORKED_X, WORKED_Y

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.bothways"


def edit_manifest(source, target, change):
    with zipfile.ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    change(manifest)
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return target


@pytest.mark.parametrize("place", ["alice/study", "alice", "alice/elsewhere/deep", "outbox"])
def test_a_project_finds_its_source_without_naming_the_home_folder(tmp_path, monkeypatch, place):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "alice")
    data, path = tmp_path / "alice" / "study" / "a.csv", tmp_path / place / "p.bothways"
    for each in (data, path):
        each.parent.mkdir(parents=True, exist_ok=True)
    data.write_text("x,y\n1,2\n2,4\n3,7\n")
    bothways.fit(data).save(path)
    assert b"alice" not in path.read_bytes()
    assert Path(open_project(path).datasets[1].source.path) == data


def test_a_changed_result_is_shown_beside_the_saved_one(tmp_path):
    bothways.fit(WORKED_X, WORKED_Y, method="y-on-x").save(tmp_path / "a.bothways")
    assert not any("changed" in note for note in bothways.run(tmp_path / "a.bothways")[0].notes)

    def as_an_earlier_release_found(manifest):
        manifest["analyses"][0]["results"]["headline"]["Y on X: slope"] = 7.5

    path = edit_manifest(tmp_path / "a.bothways", tmp_path / "b.bothways", as_an_earlier_release_found)
    assert "Y on X: slope was 7.5, and is now 8." in bothways.run(path)[0].notes[0]
    project = open_project(path)
    other = replace(project.analyses[2], settings=Settings({"method": ("x-on-y",)}))
    assert not any("changed" in note.text for note in project.job(other).run().notes)


def test_version_1_is_told_of_corrected_defaults_until_its_results_are_saved(tmp_path):
    def told(project):
        job = project.job(project.analyses[5])
        result = job.run()
        save_project(project.recording({job: result}), tmp_path / "a.bothways")
        return sum("have been corrected" in note.text for note in result.notes)

    project = open_project(VERSION_1)
    assert not any("corrected" in note.text for note in project.job(project.analyses[4]).run().notes)
    assert told(project) == 1
    assert told(open_project(tmp_path / "a.bothways")) == 0


def test_version_1_keeps_the_columns_that_it_guessed(tmp_path):
    """It took the first two that held numbers, where today the reference goes on X."""

    def as_guessed(manifest):
        for column, name in zip(manifest["datasets"][0]["columns"][1:3], ("New", "Reference"), strict=True):
            column["name"] = name
        manifest["datasets"][0]["row_filter"] = ""
        manifest["analyses"][0]["settings"] = {}

    project = open_project(edit_manifest(VERSION_1, tmp_path / "a.bothways", as_guessed))
    assert project.analyses[4].settings.given == {"x": "New", "y": "Reference", "limits": "leave-out"}


def test_a_batch_fixes_the_guess_of_the_data_set_that_is_edited():
    project = small().with_analysis(2, Analysis("Fit", "fit", 1, Settings({"every_dataset": True})))
    project = project.with_guesses_fixed(1).renaming(1, "Na")
    before = project.datasets[1]
    renamed = project.with_dataset(1, editing.redefine_column(before, "y", "New", "", ""))
    settings = renamed.following_column(1, before, "y", "New").analyses[2].settings
    assert settings.given["for_dataset"] == ("Na: x = x", "Na: y = New")


def test_a_setting_for_one_data_set_follows_its_column_however_it_is_spaced():
    given = {"every_dataset": True, "for_dataset": ("Na: y-sd-column=y", "K: y=y")}
    project = small().renaming(1, "Na").with_analysis(2, Analysis("Fit", "fit", 1, Settings(given)))
    settings = project.following_column(1, project.datasets[1], "y", "New").analyses[2].settings
    assert settings.given["for_dataset"] == ("Na: y_sd_column = New", "K: y=y")


def test_a_filter_follows_a_new_name():
    project = small().with_analysis(2, Analysis("Fit", "fit", 1, Settings({"filter": "Y > 1 and x != 'y'"})))
    project = project.following_column(1, project.datasets[1], "y", "Mass [dry]")
    assert project.analyses[2].settings.given["filter"] == "[Mass [dry]]] > 1 and x != 'y'"


def test_no_id_is_given_twice(tmp_path):
    history = store.Store(small())
    history.edit("Add", history.project.adding_analysis(Analysis("More", "fit", 1)))
    history.undo()
    assert history.project.next_id == 4
    save_project(history.project.without(2), tmp_path / "a.bothways")
    assert open_project(tmp_path / "a.bothways").next_id == 4


def test_exclusions_count_towards_the_history_limit(monkeypatch):
    monkeypatch.setattr(store, "MAX_HISTORY_BYTES", 5 * 8 * 1000)
    history = store.Store(Project().adding_dataset(Dataset("a", (Column("x", np.zeros(1000)),))))
    for row in range(30):
        edited = editing.set_excluded(history.project.datasets[1], np.array([row]), True)
        history.edit("Exclude", history.project.with_dataset(1, edited))
    undone = 0
    while history.undo_name:
        history.undo()
        undone += 1
    assert 3 <= undone <= 7


def test_changing_an_array_after_the_fit_changes_nothing(tmp_path):
    x, y = np.array(WORKED_X, float), np.array(WORKED_Y, float)
    result = bothways.fit(x, y, method="y-on-x")
    y *= 10
    result.save(tmp_path / "a.bothways")
    assert bothways.run(tmp_path / "a.bothways")[0].slope == pytest.approx(8)
