"""What one cell says: a number in any of the ways that people write them, a missing value, or words."""

import math
import re
from enum import IntEnum
from typing import NamedTuple

from bothways.data.readers.table.names import is_unit

Cell = str | float
"""Text without surrounding space, empty if blank; or a number that the file stores as a number."""


class Row(NamedTuple):
    number: int
    cells: list[Cell]


class Form(IntEnum):
    """What a number's spelling says about the decimal mark."""

    SILENT = 0
    POINT = 1
    COMMA = 2
    POINT_OR_THOUSANDS = 3
    COMMA_OR_THOUSANDS = 4


class Number(NamedTuple):
    value: float
    """A mark that could also separate thousands is taken as the decimal mark here."""
    form: Form = Form.SILENT
    symbol: str = ""
    """A percent or currency sign, or a unit."""


MARKS = {"point": ".", "comma": ","}
SURE = {"point": Form.POINT, "comma": Form.COMMA}
DOUBTFUL = {"point": Form.POINT_OR_THOUSANDS, "comma": Form.COMMA_OR_THOUSANDS}

# These two patterns also run in polars, so they keep to the syntax that both engines know.
NUMBER_LIKE = r"^[^0-9A-Za-z]{0,4}[0-9０-９][^:]*$"
CODE = r"^(?:0[0-9]+|[0-9]{16,})$"
"""Numbers whose spelling a float would lose: `007`, or a long serial number."""

_LOOK_ALIKES = str.maketrans("０１２３４５６７８９．，−–‐‑－＋’\u00a0\u202f\u2009", "0123456789.,-----+'   ")
_USUAL = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,2}|\.[0-9]{4,})?")
_PARTS = re.compile(
    r"([-+]?)(?:([$€£¥]) ?([-+]?))?"
    r"([0-9]*|[1-9][0-9]{0,2}([.,' ])(?:[0-9]{2,3}\5)*[0-9]{3})"
    r"(?:([.,])([0-9]*))?"
    r"(?:[eE]([-+]?[0-9]+)|[dD]([-+][0-9]+))?"
    r"(?: ?([%‰$€£¥]))?"
)
_MISSING = re.compile(
    r"[<>≤≥~].*[0-9].*|[<>] ?[a-z]{2,4}|#[a-z/0_]+[!?]|#n/a|[-+]?(?:inf|infinity|nan)|[-–—.?*]+"
    r"|n[./]?[ad]\.?|null|none|missing|b[dq]l|blq",
    re.IGNORECASE,
)


def number_in(cell: Cell) -> Number | None:
    if not isinstance(cell, str):
        return Number(cell)
    if _USUAL.fullmatch(cell):
        return Number(float(cell), Form.POINT if "." in cell else Form.SILENT)
    parts = _PARTS.fullmatch(cell if cell.isascii() else cell.translate(_LOOK_ALIKES))
    if parts is None:
        return None
    sign, before, late_sign, whole, grouping, mark, decimals, power, fortran_power, after = parts.groups("")
    power = power or fortran_power
    if not (whole or decimals) or (mark and (mark == grouping or (not decimals and mark == ","))):
        return None
    if sign and late_sign:
        return None
    if mark:
        doubtful = len(decimals) == 3 and 0 < len(whole) <= 3 and whole[0] != "0" and not power
        form = (DOUBTFUL if doubtful else SURE)["point" if mark == "." else "comma"]
    else:
        form = {",": Form.POINT, ".": Form.COMMA}.get(grouping, Form.SILENT)
    digits = whole.replace(grouping, "") if grouping else whole
    # Only India groups digits in twos, and never with points: 10.20.300 is a code.
    if grouping == "." and len(digits) <= 3 * whole.count(".") + (whole.index(".") - 1):
        return None
    value = float(f"{sign or late_sign}{digits}.{decimals}e{power or 0}")
    return Number(value, form, before or after) if math.isfinite(value) else None


def quantity_in(cell: str) -> Number | None:
    """`12.5 g`. Without the space it could be a label, such as `2a`."""
    amount, _, unit = cell.replace("\u00a0", " ").rpartition(" ")
    number = number_in(amount) if amount else None
    return number._replace(symbol=unit) if number and is_unit(unit) and unit[0] not in "([" else None


def is_number(cell: Cell) -> bool:
    return number_in(cell) is not None


def is_word(cell: Cell) -> bool:
    """Whether a cell could be a name: filled, but with neither a number nor a stand-in such as `n/a`."""
    if not isinstance(cell, str) or not cell or is_number(cell):
        return False
    # Sodium and neodymium are column names.
    return cell in ("Na", "Nd") or not _MISSING.fullmatch(cell)


def is_blank(cells: list[Cell]) -> bool:
    return cells.count("") == len(cells)
