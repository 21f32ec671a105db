"""Edits to a project, and undoing them."""

import numpy as np
import pytest

from bothways.data import editing
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.project import store as history
from bothways.project.project import Analysis
from bothways.project.store import Store
from tests.project.whole import small


def type_into_y(store, text, name="Type"):
    dataset = editing.set_cells(store.project.datasets[1], np.array([0]), 1, [[text]])
    store.edit(name, store.project.with_dataset(1, dataset))


def test_undo_and_redo_by_name():
    store = Store(small())
    type_into_y(store, "9", "Type 9")
    store.edit("Delete Old", store.project.without(1))
    assert (store.undo_name, store.redo_name, store.project.analyses) == ("Delete Old", None, {})
    store.undo()
    assert (store.undo_name, store.redo_name, store.project.datasets[1]["y"][0]) == (
        "Type 9",
        "Delete Old",
        9,
    )
    store.undo()
    assert (store.undo_name, store.modified, store.project.datasets[1]["y"][0]) == (None, False, 1)
    store.redo()
    type_into_y(store, "7")
    assert store.redo_name is None and store.modified


def test_history_shares_the_columns_that_were_not_touched():
    store = Store(small())
    before = store.project.datasets[1]
    type_into_y(store, "9")
    assert store.project.datasets[1]["x"] is before["x"]
    store.undo()
    assert store.project.datasets[1] is before and before["y"].tolist() == [1, 2, 4]


def test_one_gesture_is_one_step_and_no_change_is_none():
    store, drag = Store(small()), object()
    store.edit("Nothing", store.project.renaming(2, "Fit"))
    for name in "abc":
        store.edit("Drag", store.project.renaming(2, name), drag)
    store.undo()
    assert store.project.analyses[2].name == "Fit" and store.undo_name is None


def test_the_oldest_steps_go_when_history_is_too_large(monkeypatch):
    monkeypatch.setattr(history, "MAX_HISTORY_BYTES", 2 * 3 * 8)
    store = Store(small())
    for value in range(10, 20):
        type_into_y(store, str(value))
    while store.undo_name:
        store.undo()
    assert store.project.datasets[1]["y"][0] == 16


def test_a_copied_data_set_brings_its_analyses_and_takes_a_free_name():
    project = small().adding_from(small(), 1)
    assert {key: each.name for key, each in project.datasets.items()} == {1: "Old", 3: "Old 2"}
    assert [each.dataset for each in project.analyses.values()] == [1, 3]
    with pytest.raises(BothwaysError, match="already a data set called “Old”"):
        project.renaming(3, " Old ")


def test_analyses_follow_a_renamed_column():
    settings = Settings({"x": "a", "y": "b", "y_replicates": ("c", "a")})
    project = (
        small()
        .with_analysis(2, Analysis("Fit", "fit", 1, settings))
        .following_column(1, small().datasets[1], "a", "z")
    )
    assert project.analyses[2].settings.given == {"x": "z", "y": "b", "y_replicates": ("c", "z")}
