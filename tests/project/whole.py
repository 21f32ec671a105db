"""Projects for tests, and a way to compare them cell by cell."""

from dataclasses import replace

import numpy as np

from bothways.data.dataset import Column, Dataset
from bothways.data.pairing.derived import Derived
from bothways.project.project import Analysis, Project


def small(name="Old", values=(1.0, 2.0, 4.0)):
    columns = (Column("x", np.arange(len(values), dtype=float)), Column("y", np.array(values)))
    return Project().adding_dataset(Dataset(name, columns)).adding_analysis(Analysis("Fit", "fit", 1))


def _column(column):
    if column is None:
        return None
    text = None if column.text is None else column.text.to_list()
    fields = {name: getattr(column, name) for name in column.__dataclass_fields__}
    return fields | {"values": [repr(each) for each in column.values.tolist()], "text": text}


def _origin(project, key):
    """With the keys of any sources, as data sets are equal only to themselves."""
    origin = project.datasets[key].origin
    return replace(origin, sources=project.source_keys(key)) if isinstance(origin, Derived) else origin


def contents(project):
    """Every field of every data set is here, so one that the file forgets makes a difference."""
    datasets = {
        key: {name: getattr(dataset, name) for name in dataset.__dataclass_fields__}
        | {
            "columns": list(map(_column, dataset.columns)),
            "origin": _origin(project, key),
            "exclusions": _column(dataset.exclusions),
            "file_rows": dataset.row_numbers(np.arange(len(dataset))).tolist(),
        }
        for key, dataset in project.datasets.items()
    }
    return list(datasets.items()), list(project.analyses.items())
