"""Measuring an xlsx or ods file before it is loaded, as a few kilobytes can ask for gigabytes."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from bothways.data.readers import limits

_BLOCK = 1 << 19
_HARMLESS_BYTES = 50_000_000
_XLSX_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*\s)??r=["']([A-Za-z]{1,7})([0-9]{1,10})[^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*|/?)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["']([0-9]{1,18})""")


def check_packed(stream: BinaryIO, report: Callable[[], None]) -> None:
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        packed = stream.seek(0, 2)
        allowed = min(limits.MAX_UNPACKED_BYTES, max(_HARMLESS_BYTES, limits.MAX_PACKING_RATIO * packed))
        limits.check(unpacked, allowed, "unpacked bytes for a file of its size")
        for member in members:
            if member.filename.lower().endswith((".xml", ".rels", ".bin")):
                # Reading to the end also proves the declared size and the checksum.
                blocks = _whole_tags(archive, member, report)
                (_check_ods if member.filename == "content.xml" else _check_xlsx)(blocks)


def _whole_tags(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, report: Callable[[], None]
) -> Iterator[bytes]:
    rest = b""
    with archive.open(member) as stream:
        while block := stream.read(_BLOCK):
            report()
            whole, end, rest = (rest[-_BLOCK:] + block).rpartition(b">")
            yield whole + end


def _check_xlsx(blocks: Iterable[bytes]) -> None:
    rows = columns = 0
    for block in blocks:
        if cells := _XLSX_FILLED_CELL.findall(block):
            rows = max(rows, *(int(row) for _, row in cells))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            check_sheet(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _check_ods(blocks: Iterable[bytes]) -> None:
    """All the sheets of an ods file are loaded at once, so they count together."""
    row = column = rows = columns = earlier = 0
    for block in blocks:
        for tag, attributes in _ODS_TAG.findall(block):
            repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                earlier, row, rows, columns = earlier + rows * columns, 0, 0, 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes or b"formula" in attributes:
                    rows, columns = row, max(columns, column)
        check_sheet(rows, columns, earlier)


def check_sheet(rows: int, columns: int, earlier_cells: int = 0) -> None:
    limits.check_shape(rows, 0)
    limits.check_shape(0, columns)
    what = "cells in a sheet, counting blank ones up to the last filled row and column"
    limits.check(earlier_cells + rows * columns, limits.MAX_SHEET_CELLS, what)
