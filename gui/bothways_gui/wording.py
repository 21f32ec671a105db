"""The library's messages and the user's typing, each in the other's terms."""

import math
import re

from PySide6.QtCore import QLocale

from bothways.data.dataset import Column
from bothways.data.pairing.options import PAIRING_OPTIONS
from bothways.data.readers import READING_OPTIONS
from bothways.errors import BothwaysError
from bothways.output.tables.table import brief_cell


def decimal_mark() -> str:
    return "," if QLocale().decimalPoint() == "," else "."


def cell_text(column: Column, row: int, in_full: bool = False) -> str:
    text = column.cell(row) if in_full else brief_cell(column, row)
    return text if math.isnan(column.values[row]) or column.is_time else text.replace(".", decimal_mark())


def plain_numbers(typed: str) -> str:
    """With decimal points, and spaces between the values."""
    if decimal_mark() == "." and (found := re.search(r"\S*\d,\d\S*", typed)):
        raise BothwaysError(f"“{found[0]}” is unclear. Write decimals with a point, and no comma.")
    return " ".join(re.split(r"[\s;,]+", typed.replace(decimal_mark(), "."))).strip()


def without_flags(message: str) -> str:
    """Reading options by their labels in the import preview, and a pairing's by theirs."""
    for option in READING_OPTIONS:
        chosen = rf"{option.flag} ({'|'.join(map(re.escape, option.choices))})\b"
        if option.choices:
            message = re.sub(chosen, rf"“{option.label}: \1”", message)
        message = message.replace(option.flag, f"“{option.label}”")
    for option in PAIRING_OPTIONS:
        message = re.sub(rf"{option.flag}\b(?!-)", f"“{option.label}”", message)
    return message
