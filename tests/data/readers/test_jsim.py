import numpy as np
import pytest

from bothways.data.readers import DATASET, read
from bothways.errors import BothwaysError
from bothways.options import Settings


@pytest.mark.parametrize(
    ("file", "shapes"),
    [
        ("regular-grid.proj", {"t2": (31, 3)}),
        ("irregular-grids.proj", {"lowdose": (7, 2), "middose": (11, 2), "hidose": (9, 2)}),
        ("two-grids.proj", {"data24": (31, 3)}),
        ("noisy.proj", {"Noisy": (68, 2)}),
        ("legacy-coding.proj", {"data_1": (13, 2)}),
        ("curves.cdata", {"curves": (13, 7)}),
    ],
)
def test_samples(shared, file, shapes):
    datasets = read(shared / "jsim" / file)
    assert {data.name: (len(data), len(data.columns)) for data in datasets} == shapes
    assert not any(data.remarks for data in datasets)


def test_values_lie_on_their_grids(shared):
    (regular,), (legacy,) = read(shared / "jsim/regular-grid.proj"), read(shared / "jsim/legacy-coding.proj")
    t = regular.columns[0].values
    assert (t[0], t[-1], regular["v"][0]) == (0, 3, 1)
    np.testing.assert_allclose(regular["u"], 2 * np.exp(-t), rtol=1e-12)
    np.testing.assert_allclose(legacy["u"], np.exp(legacy.columns[0].values), rtol=1e-7)


def test_names_and_units(shared):
    assert [column.title for column in read(shared / "jsim/noisy.proj")[0].columns] == [
        "t (sec)",
        "NoisyC (mM)",
    ]
    assert read(shared / "jsim/two-grids.proj")[0].names == ["t", "u4", "u2"]


def test_many_sets_can_each_be_picked_again(shared):
    path = shared / "jsim/many-sets.proj"
    datasets = read(path)
    assert len(datasets) == 12
    assert {(len(data), len(data.columns)) for data in datasets} == {(59, 4), (60, 4)}
    (again,) = read(path, Settings().setting(DATASET, datasets[5].source.table))
    assert again.columns[1].values.tolist() == datasets[5].columns[1].values.tolist()


EXPORT = """<JSMLDataSet coding="ascii">
  <grid tag="g" desc="t" ct="3" min="0" max="1"/>
  <ndata name="a"><grid tag="g"/><samples>1 NaN 3</samples></ndata>
  <ndata name="b"><grid nsamples="3"><samples>0 .5 1</samples></grid><samples>4 5 6</samples></ndata>
  <ndata name="c"><grid desc="s" ct="2" min="5" max="6"/><samples>7 8</samples></ndata>
  <ndata name="field"><grid tag="g"/><grid tag="g"/><samples>1 2 3 4 5 6 7 8 9</samples></ndata>
  <ndata name="gain" value="2"/>
  <ndata name="vast"><grid ct="1e15" min="0" max="1"/><samples>1 2</samples></ndata>
</JSMLDataSet>"""


def test_export_with_different_grids_and_unusable_curves(tmp_path):
    (tmp_path / "run.jsml").write_text(EXPORT)
    first, second = read(tmp_path / "run.jsml")
    assert (first.name, first.names, first["t"].tolist()) == ("run: a", ["t", "a", "b"], [0, 0.5, 1])
    assert (second.name, second["s"].tolist(), second["c"].tolist()) == ("run: c", [5, 6], [7, 8])
    assert "“field” of “run” was skipped: it has 2 dimensions" in first.remarks[0]
    assert "“gain”" in first.remarks[1]
    assert "“vast”" in first.remarks[2]


def test_entities_are_refused(load):
    with pytest.raises(BothwaysError, match="entities"):
        load('<?xml version="1.0"?><!DOCTYPE JSim [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><JSim>&b;</JSim>')


def test_a_project_without_data(load):
    with pytest.raises(BothwaysError, match="no curves"):
        load("<JSim><project><model/></project></JSim>")
