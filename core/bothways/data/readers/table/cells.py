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
    """A percent or currency sign; or a unit, a flag or both, with the space before each."""
    error: str = ""
    """As written after ±."""


MARKS = {"point": ".", "comma": ","}
SURE = {"point": Form.POINT, "comma": Form.COMMA}
DOUBTFUL = {"point": Form.POINT_OR_THOUSANDS, "comma": Form.COMMA_OR_THOUSANDS}
COMMENT_SIGNS = ("#", "//", "%")
DITTO_MARKS = ('"', "〃", "″", "”", "“", "''", ",,", '-"-', "-//-", "ditto", "Ditto", "idem", "do.")
_FLAG = r"(?:LL?|HH?|N|[Ll]ow?|[Hh]i(?:gh)?|LOW|HIGH)[*!]?|\((?:LL?|HH?)\)|[*!#↑↓†]{1,3}"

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
_STARTS_AS_NUMBER = re.compile(r"[-+−(]?[$€£¥]?[.,]?[0-9]")
PLUS_MINUS = r"(?:±|\+/-|\+-|\+/−|\\pm)"
_WITH_ERROR = re.compile(
    rf"(\S+?) ?{PLUS_MINUS} ?([.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?)( ?%)?( ?[^0-9].*)?"
)
_WITH_SHARED_POWER = re.compile(rf"\((\S+?) ?{PLUS_MINUS} ?([0-9.,]+)\) ?(?:[eE]|[x×] ?10\^)([-+]?[0-9]+)")
_WITH_LAST_DIGITS = re.compile(r"([-−]?[0-9]+([.,])([0-9]+))\(([0-9]{1,3})\)([eE][-+]?[0-9]+)?")
_WITH_FLAG = re.compile(rf"(.*?[0-9])( ?(?:{_FLAG}))")
_WITH_UNIT = re.compile(rf"(.*?[0-9.])( (\S+)(?: (?:{_FLAG}))?)")
_LONGEST_NUMBER = 100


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


def annotated_in(cell: str) -> Number | None:
    """A number with more beside it: `1.2 ± 0.1`, `1.234(5)`, `480 H` or `12.5 g`. `2a` is a label."""
    if len(cell) > _LONGEST_NUMBER or _USUAL.fullmatch(cell) or not _STARTS_AS_NUMBER.match(cell):
        return None
    cell = cell.replace("\u00a0", " ").replace("\u2009", " ")
    error = symbol = ""
    if parts := _WITH_SHARED_POWER.fullmatch(cell):
        amount, error = f"{parts[1]}e{parts[3]}", f"{parts[2]}e{parts[3]}"
    elif parts := _WITH_ERROR.fullmatch(cell):
        amount, error, symbol = parts[1], parts[2], (parts[4] or "").strip()
        error += "%" if parts[3] and not amount.endswith("%") else ""
        if not is_number(error) or (symbol and not is_unit(symbol)):
            return None
    elif parts := _WITH_LAST_DIGITS.fullmatch(cell):
        power = int((parts[5] or "e0")[1:])
        amount, error = parts[1] + (parts[5] or ""), f"{parts[4]}e{power - len(parts[3])}"
    elif parts := _WITH_FLAG.fullmatch(cell):
        amount, symbol = parts.groups()
    elif (parts := _WITH_UNIT.fullmatch(cell)) and is_unit(parts[3]) and parts[3][0] not in "([":
        amount, symbol = parts[1], parts[2]
    else:
        return None
    number = number_in(amount)
    return number and number._replace(symbol=symbol or number.symbol, error=error)


def is_flag(symbol: str) -> bool:
    return re.fullmatch(_FLAG, symbol.strip()) is not None


def looks_numeric(cell: Cell) -> bool:
    """Whether a cell starts as a number or a date does: a quick test for rows that hold data."""
    return not isinstance(cell, str) or _STARTS_AS_NUMBER.match(cell) is not None


def is_number(cell: Cell) -> bool:
    return number_in(cell) is not None


def is_word(cell: Cell) -> bool:
    """Whether a cell could be a name: filled, but with neither a number nor a stand-in such as `n/a`."""
    if not isinstance(cell, str) or not cell or is_number(cell):
        return False
    # Sodium and neodymium are column names.
    return cell in ("Na", "Nd") or not (_MISSING.fullmatch(cell) or cell in DITTO_MARKS)


def is_blank(cells: list[Cell]) -> bool:
    return cells.count("") == len(cells)


def is_comment(cells: list[Cell], first_is_numeric: bool) -> bool:
    """`# note`, or a row that has been commented out; but not a sample called `#1` or `% fat`, nor `#N/A`."""
    first = cells[0]
    if not (isinstance(first, str) and first.startswith(COMMENT_SIGNS) and is_word(first)):
        return False
    return first_is_numeric or first.startswith(("# ", "//")) or not any(map(is_number, cells))


def reach(cells: list[Cell]) -> int:
    """The count of cells up to the last filled one."""
    return next((index + 1 for index in reversed(range(len(cells))) if cells[index] != ""), 0)


def outline(text: str) -> str:
    """What `Sample 9` and `Sample 10` have in common."""
    return re.sub(r"[0-9]+|(?<=\W)[A-Z]\b", "0", text)
