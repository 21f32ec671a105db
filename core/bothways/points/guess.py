"""A first guess at which columns hold X and Y."""

import re

import numpy as np

from bothways.data.dataset import Column, Dataset
from bothways.errors import BothwaysError
from bothways.points.column_roles import is_about_error, replicate_sets

_IDENTIFIER = re.compile(
    r"^(#|n[or]\.?|num(ber)?|row|index|idx|sample|specimen|patient|subject|case|run|obs|barcode|accession)$"
    r"|(^|[\W_])id$|^id[\W_]|(sample|specimen|patient|subject|row|case|lab)[\W_]*(id|n[or]\.?|number|#)$",
    re.IGNORECASE,
)
_DATE = re.compile(r"(^|[\W_])(date|datum|fecha|timestamp)($|[\W_])", re.IGNORECASE)
_DESIGN = re.compile(r"site|plot|block|tree|plant|well|plate|batch|lot|rep(licate)?|group", re.IGNORECASE)
_TIME = re.compile(r"time|zeit|elapsed|^t$", re.IGNORECASE)
_PAIRS = (("xn", "yn"), ("x", "y"))


def guess_columns(
    dataset: Dataset, x: str | None, y: str | None, spoken_for: set[str]
) -> tuple[Column, Column]:
    """The columns named, with the likeliest of the others in place of any that is not."""
    chosen = [None if name is None else dataset.column(name) for name in (x, y)]
    if chosen[0] is not None and chosen[1] is not None:
        return chosen[0], chosen[1]
    numeric = [column for column in dataset.columns if column.is_numeric or len(dataset.columns) == 2]
    free = [column for column in numeric if column not in chosen and column.name not in spoken_for]
    wanted = chosen.count(None)
    if len(free) < wanted:
        found = ", ".join(column.name for column in numeric) or "none"
        raise BothwaysError(f"A line needs two columns of numbers. Those in “{dataset.name}”: {found}.")
    by_name = {column.name.casefold(): column for column in free}
    for pair in _PAIRS:
        first, second = (column or by_name.get(name) for column, name in zip(chosen, pair, strict=True))
        if first and second:
            return first, second
    # Two readings of one thing are not X and Y.
    repeats = {column for columns in replicate_sets(dataset) for column in columns[1:]}
    likeliest = sorted(
        sorted(free, key=lambda column: max(_doubt(column), column in repeats))[:wanted], key=free.index
    )
    return chosen[0] or likeliest[0], chosen[1] or likeliest[-1]


def identifier(dataset: Dataset) -> Column | None:
    """The column by which the user is likely to know the samples."""
    return next((column for column in dataset.columns if _IDENTIFIER.search(column.name)), None)


def _doubt(column: Column) -> int:
    if _IDENTIFIER.search(column.name):
        return 3
    if is_about_error(column) or _DATE.search(column.name) or _DESIGN.fullmatch(column.name):
        return 2
    head = column.values[:1000]
    with np.errstate(all="ignore"):
        steps = np.diff(head)
    counter = len(head) > 2 and head[0].is_integer() and np.all(steps == 1)
    clock = len(head) > 100 and _TIME.search(column.name) and np.all(steps > 0)
    return int(bool(counter or clock))
