"""The size and appearance of an ods file's sheets, which calamine does not give."""

import re
from collections.abc import Iterable
from html import unescape

from bothways.data.readers.formats.workbooks.appearance import Appearance, check_sheet

_TAG = re.compile(rb"<table:(table|table-column|table-row|table-cell|covered-table-cell)(\s[^<>]*|/?)>")
_REPEATS = re.compile(rb"""-repeated=["']([0-9]{1,18})""")
_SPAN = re.compile(rb"""rows-spanned=["']([0-9]{1,18})""")
_NAME = re.compile(rb"""table:name=(["'])(.*?)\1""")
_HIDDEN = re.compile(rb"""table:visibility=["'](?:collapse|filter)""")
_PERCENTAGE = re.compile(rb"""value-type=["']percentage""")


def survey_ods(blocks: Iterable[bytes]) -> dict[str, Appearance]:
    """All the sheets of an ods file are loaded at once, so they count together towards the limit."""
    sheets, sheet = {}, Appearance()
    rows = range(0)
    column = height = width = earlier = 0
    for block in blocks:
        for tag, attributes in _TAG.findall(block):
            repeats = int(found[1]) if b"-rep" in attributes and (found := _REPEATS.search(attributes)) else 1
            if tag == b"table":
                earlier += height * width
                rows = range(0)
                column = height = width = 0
                name = _NAME.search(attributes)
                sheets[unescape(name[2].decode()) if name else ""] = sheet = Appearance()
            elif tag == b"table-row":
                rows, column = range(rows.stop, rows.stop + repeats), 0
                if _HIDDEN.search(attributes):
                    sheet.hidden_rows.append(rows)
            else:
                columns, column = range(column, column + repeats), column + repeats
                if tag == b"table-column":
                    if _HIDDEN.search(attributes):
                        sheet.hidden_columns.append(columns)
                elif b"value" in attributes or b"formula" in attributes:
                    if rows.stop > height or column > width:
                        height, width = rows.stop, max(width, column)
                        check_sheet(height, width, earlier)
                    _note_cell(sheet, attributes, rows, columns)
    return sheets


def _note_cell(sheet: Appearance, attributes: bytes, rows: range, columns: range) -> None:
    if b"spanned" in attributes and (span := _SPAN.search(attributes)):
        sheet.merged.append((range(rows.start, rows.start + int(span[1])), columns.start))
    if b"percentage" in attributes and _PERCENTAGE.search(attributes):
        for column in columns:
            sheet.percentages.add(rows.start, column, len(rows))
    if attributes.endswith(b"/") and b"value-type" not in attributes and b"formula" in attributes:
        for column in columns:
            sheet.uncalculated.add(rows.start, column, len(rows))
