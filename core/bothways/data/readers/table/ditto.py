"""Ditto marks, which stand for the cell above."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bothways.data.dataset import Column
from bothways.data.readers.table.cells import DITTO_MARKS


def with_dittos_filled(columns: Sequence[Column]) -> tuple[list[Column], list[str]]:
    filled, remarks = list(columns), []
    for index, column in enumerate(columns):
        if column.text is None or column.is_time:
            continue
        marks = column.text.is_in(DITTO_MARKS).fill_null(False)
        # With nothing above it, the mark means inches or seconds of arc.
        if marks.any() and not marks[0]:
            above = np.maximum.accumulate(np.where(marks.to_numpy(), 0, np.arange(len(marks))))
            text = column.text.gather(above)
            filled[index] = replace(column, values=column.values[above], text=text if text.count() else None)
            remarks.append(f"Ditto marks in “{column.name}” were read as the cell above.")
    return filled, remarks
