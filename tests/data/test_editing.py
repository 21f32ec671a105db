"""Edits to a data set."""

import numpy as np
import pytest

from bothways.data import editing
from bothways.data.readers import read_text
from bothways.data.refreshing import refreshed
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.points.generator import generate


def rows(*indices):
    return np.array(indices)


def cells(dataset, name):
    return [dataset.column(name).cell(row) for row in range(len(dataset))]


def numbers(dataset):
    return dataset.row_numbers(np.arange(len(dataset))).tolist()


@pytest.fixture
def data():
    return editing.add_column(read_text("a,b,site\n1,10,N\n2,<5,S\n3,30,N\n", "Data"), "sum", formula="a + b")


def test_typing_into_an_empty_data_set_grows_it():
    found = editing.set_cells(
        editing.empty_dataset("New"), rows(1, 2), 1, [["0,5", "n/a"], ["−3", ""]], "comma"
    )
    assert [cells(found, name) for name in found.names] == [["", "", ""], ["", "0.5", "n/a"], ["", "-3", ""]]
    assert numbers(found) == [1, 2, 3]


def test_formulas_follow_their_inputs_and_the_rest_is_shared(data):
    data = editing.add_column(editing.add_column(data, "half", formula="sum / 2"), "minus", formula="-a")
    found = editing.set_cells(data, rows(1), 1, [["20"]])
    assert cells(found, "half") == ["5.5", "11", "16.5"] and cells(data, "half") == ["5.5", "<3.5", "16.5"]
    assert [name for name in data.names if found.column(name) is data.column(name)] == ["a", "site", "minus"]


def test_a_formula_cannot_be_typed_over_or_cleared(data):
    with pytest.raises(BothwaysError, match="“sum” follows a formula"):
        editing.set_cells(data, rows(0), 3, [["1"]])
    assert editing.clear_cells(data, [(rows(0), range(3, 4))]) is data
    cleared = editing.clear_cells(data, [(rows(0, 1), range(1, 4))])
    assert [cells(cleared, name) for name in ("b", "site", "sum")] == [
        ["", "", "30"],
        ["", "", "N"],
        ["", "", "33"],
    ]


def test_rows_keep_their_numbers_and_exclusions(data):
    data = editing.set_excluded(data, rows(2), True, "spilt")
    found = editing.delete_rows(editing.insert_rows(data, 1, 2), rows(0))
    assert numbers(found) == [5, 6, 3, 4] and cells(found, "b") == ["", "", "<5", "30"]
    assert found.excluded.tolist() == [False, False, False, True] and found.exclusions.cell(3) == "spilt"
    assert editing.delete_rows(found, rows(3)).exclusions is None
    assert editing.set_excluded(found, rows(3), False).exclusions is None


def test_formulas_follow_a_new_name(data):
    found = editing.redefine_column(data, "a", "Mass [dry]", "g", "")
    assert found.column("sum").formula == "[Mass [dry]]] + b"
    assert cells(editing.set_cells(found, rows(0), 0, [["5"]]), "sum") == ["15", "<7", "33"]


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda data: editing.delete_column(data, "a"), "“a” is used by “sum”"),
        (lambda data: editing.add_column(data, " a "), "already a column called “a”"),
        (lambda data: editing.add_column(data, " "), "needs a name"),
        (lambda data: editing.add_column(data, "c", formula="c + 1"), "depend on each other"),
        (lambda data: editing.redefine_column(data, "a", "a", "", "sum"), "depend on each other"),
        (lambda data: editing.insert_rows(data, 0, 10**9), "at most 50,000,000 rows"),
    ],
)
def test_edits_that_are_refused(data, edit, reason):
    with pytest.raises(BothwaysError, match=reason):
        edit(data)


def test_data_stay_generated_until_their_own_cells_or_columns_change():
    data = editing.set_excluded(editing.add_column(generate(Settings()), "f", formula="2 * x"), rows(0), True)
    assert editing.delete_column(data, "f").generator is not None
    for changed in (
        editing.delete_column(data, "xn"),
        editing.add_column(data, "blank"),
        editing.delete_rows(data, rows(3)),
        editing.set_cells(data, rows(3), 0, [["1"]]),
    ):
        assert changed.generator is None


def test_reloading_keeps_exclusions_on_the_same_samples(data):
    old = editing.set_excluded(data, rows(0, 2), True, "spilt")
    found = refreshed(old, read_text("a,b,site\n0,0,E\n3,30,N\n1,11,N\n", "Other"))
    assert (found.name, cells(found, "sum")) == ("Data", ["0", "33", "12"])
    assert found.excluded.tolist() == [False, True, False] and found.exclusions.cell(1) == "spilt"
