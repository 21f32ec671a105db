"""The size and appearance of an xlsx file's sheets, which calamine does not give.

The sheets are searched with patterns, as building their XML would take ten times as long as reading them.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from xml.etree.ElementTree import Element, fromstring

from bothways.data.readers.formats.workbooks.appearance import Appearance, Cells, check_sheet, is_percentage

_BUILT_IN_PERCENTAGES = {"9", "10"}
_DIGITS, _LETTERS = b"0123456789", bytes(range(ord("A"), ord("Z") + 1))
_PREFIX = re.compile(rb"<(/?)\w+:")
_PLACE = rb"""\br=["']([A-Za-z]{1,7})([0-9]{1,10})"""
_FILLED_CELL = re.compile(rb"""c\s(?<=[<:]c\s)(?:[^<>]*\s)??r=["']([A-Za-z]{1,7}[0-9]{1,10})[^<>]*+(?<!/)>""")
_UNPLACED = re.compile(rb"<(?:c|row)(?=[\s>/])(?![^<>]*\sr=)")
_ROW_OR_CELL = re.compile(rb"<(c|row)(?=[\s>/])([^<>]*)>")
_HIDDEN = re.compile(rb"""<(row|col)(\s[^<>]*\b(?:hidden=["'](?:1|true)|(?:ht|width)=["']0["'])[^<>]*)>""")
_HIDING = (b"hidden", b'ht="0"', b'width="0"')
_MERGED = re.compile(rb"""<mergeCell\s+ref=["']([A-Z]{1,7})([0-9]{1,10}):[A-Z]+([0-9]{1,10})""")
_FORMULA = re.compile(rb"<c(\s[^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(<is\b|<v\b[^<>]*>[^<]*)?")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")


def survey_xlsx(parts: dict[str, Iterator[bytes]]) -> dict[str, Appearance]:
    """`parts` has the blocks of each member of the archive."""

    def elements(ending: str) -> Element:
        name = next((name for name in parts if f"/{name.lower()}".endswith(ending)), None)
        return fromstring(b"".join(parts.pop(name))) if name else Element("")

    book, links, styles = map(elements, ("/workbook.xml", "/workbook.xml.rels", "/styles.xml"))
    formats = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("*/{*}numFmt")}
    numbers = (each.get("numFmtId") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    percent_styles = [
        index
        for index, number in enumerate(numbers)
        if (is_percentage(formats[number]) if number in formats else number in _BUILT_IN_PERCENTAGES)
    ]
    to_calculate = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    by_file = {
        name.lower().removeprefix("xl/"): _survey(blocks, percent_styles, to_calculate)
        for name, blocks in parts.items()
    }
    files = {link.get("Id"): link.get("Target", "").lower().lstrip("/").removeprefix("xl/") for link in links}
    return {
        sheet.get("name", ""): by_file.get(files.get(link, ""), Appearance())
        for sheet in book.iterfind("*/{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _survey(blocks: Iterable[bytes], percent_styles: list[int], to_calculate: bool) -> Appearance:
    sheet, zeros, height, width = Appearance(), Cells(), 0, 0
    style = rb"""(?=[^<>]*\bs=["'](?:%b)["'])""" % b"|".join(b"%d" % each for each in percent_styles)
    percent_cell = re.compile(rb"<c\s%b[^<>]*?%b[^<>]*(?<!/)>" % (style, _PLACE))
    for block in _with_places(blocks):
        if cells := b" ".join(_FILLED_CELL.findall(block)).upper():
            letters, rows = (set(cells.translate(None, other).split()) for other in (_DIGITS, _LETTERS))
            height, width = max(height, *map(int, rows)), max(width, *(_column(each) + 1 for each in letters))
            check_sheet(height, width)
        _note_layout(sheet, block)
        if percent_styles:
            for letter, row in percent_cell.findall(block):
                sheet.percentages.add(int(row) - 1, _column(letter))
        if b"<f" not in block:
            continue
        for attributes, stored in _FORMULA.findall(block):
            value = stored.partition(b">")[2].strip()
            to_calculate = to_calculate and value in (b"", b"0")
            # A formula that gives "" is saved as text.
            is_empty = not value and stored != b"<is" and not (stored and b"str" in attributes)
            if (is_empty or (value and to_calculate)) and (place := re.search(_PLACE, attributes)):
                (sheet.uncalculated if is_empty else zeros).add(int(place[2]) - 1, _column(place[1]))
    # Libraries that cannot calculate write 0 for every formula, and ask the spreadsheet to mend it.
    if to_calculate:
        sheet.uncalculated.by_column = zeros.by_column | sheet.uncalculated.by_column
    return sheet


def _note_layout(sheet: Appearance, block: bytes) -> None:
    hidden = _HIDDEN.findall(block) if any(mark in block for mark in _HIDING) else []
    for tag, attributes in hidden:
        given = dict(_ATTRIBUTE.findall(attributes))
        if tag == b"row":
            sheet.hidden_rows.append(range(int(given[b"r"]) - 1, int(given[b"r"])))
        else:
            sheet.hidden_columns.append(range(int(given[b"min"]) - 1, int(given[b"max"])))
    sheet.merged += [
        (range(int(top) - 1, int(end)), _column(left)) for left, top, end in _MERGED.findall(block)
    ]


def _with_places(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """As Excel writes them. Some libraries give tags a prefix, or leave out where rows and cells are."""
    row = column = 0

    def placed(found: re.Match[bytes]) -> bytes:
        nonlocal row, column
        tag, attributes = found.groups()
        given = dict(_ATTRIBUTE.findall(attributes)).get(b"r")
        if tag == b"row":
            row, column = int(given) if given else row + 1, 0
        else:
            column = (_column(given.rstrip(_DIGITS)) if given else column) + 1
        place = b"%b%d" % (_letters(column), row)
        return found[0] if given else b'<%b r="%b"%b>' % (tag, place, attributes)

    blocks = iter(blocks)
    first = next(blocks, b"")
    has_prefix = bool(re.search(rb"<\w+:worksheet\b", first))
    lacks_places = False
    for index, block in enumerate(chain([first], blocks)):
        if has_prefix:
            block = _PREFIX.sub(rb"<\1", block)
        if index == 0:
            lacks_places = bool(_UNPLACED.search(block))
        yield _ROW_OR_CELL.sub(placed, block) if lacks_places else block


@lru_cache(maxsize=1 << 14)
def _column(letters: bytes) -> int:
    """Counting from 0."""
    digits = enumerate(reversed(letters.upper()))
    return int(sum((letter - ord("A") + 1) * 26**place for place, letter in digits)) - 1


def _letters(count: int) -> bytes:
    return _letters((count - 1) // 26) + bytes([ord("A") + (count - 1) % 26]) if count else b""
