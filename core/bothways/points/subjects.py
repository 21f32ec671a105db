"""What makes rows depend on each other: a subject that they share, or their order in time."""

import re

import numpy as np

from bothways.arrays import Indices
from bothways.data.dataset import Column, Dataset
from bothways.options import Kind, Option
from bothways.points.error_columns import spaced

SUBJECT: Option[str | None] = Option(
    "subject",
    Kind.COLUMN,
    None,
    "Subject",
    "The column that says who or what was measured. Rows from one subject are not taken as independent.",
    unset="none",
)

_NAMES_A_SUBJECT = re.compile(
    r"(?:subj(?:ect)?|patient(?:in|e)?|participant|person|individual|volunteer|donor|animal|mouse|rat|tree"
    r"|sample|specimen|item|case|proband|probe|sujet|sujeto|paciente|muestra|[ée]chantillon)"
    r"(?:\W*(?:id|n[or]\.?|num(?:ber)?|#|code|name))?|(?:.*\W)?id|pid|mrn|barcode|accession",
    re.IGNORECASE,
)
MIN_SUBJECTS = 3


def repeating_identifier(dataset: Dataset, rows: Indices, taken: set[str]) -> tuple[Column, int] | None:
    """A column that seems to name subjects, with how many there are, if a tenth of `rows` are repeats."""
    found = []
    for column in dataset.columns:
        if column.name not in taken and _NAMES_A_SUBJECT.fullmatch(spaced(column.name).strip()):
            codes = column.categories()[0][rows]
            named = codes[codes >= 0]
            count = int(np.count_nonzero(np.bincount(named)))
            if MIN_SUBJECTS <= count <= 0.9 * len(named):
                found.append((column, count))
    return min(found, key=lambda entry: entry[1], default=None)


def time_column(dataset: Dataset, x: str | None) -> Column | None:
    """X, if it holds times; else the first column that does."""
    times = [column for column in dataset.columns if column.is_time]
    return next((column for column in times if column.name == x), times[0] if times else None)
