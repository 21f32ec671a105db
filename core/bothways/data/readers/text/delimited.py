"""Delimited text. The top of the file is read row by row, and so is any block that polars cannot take."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from bothways.data.dataset import Dataset
from bothways.data.readers.options import ENCODING, HEADER_ROW, SEPARATOR, THOUSANDS, TRANSPOSE
from bothways.data.readers.table.cells import Row, is_number
from bothways.data.readers.table.header import TOP_ROWS, Header
from bothways.data.readers.table.table import Table
from bothways.data.readers.text.decoding import Lines
from bothways.data.readers.text.separators import Splitter, find_separator, sample_of
from bothways.data.readers.text.stated_headers import AmesHeader, ames_header, ames_length, stated_header
from bothways.data.readers.text.thousands import comma_filter
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings
from bothways.progress import Progress

_TOP_STEP = 1 << 12
_LONGEST_TOP = 1 << 16
_FEWEST_TOP_ROWS = 20
_SMALL_BLOCK = 1 << 17


def read_delimited(text: Lines, name: str, settings: Settings, progress: Progress) -> Dataset:
    def report(_: float = 0) -> None:
        progress(text.share_read)

    lines = _top_lines(text, settings[HEADER_ROW] or 0)
    if not any(line.strip() for line in lines):
        raise BothwaysError("It is empty.")
    stated: Header | None = None
    if HEADER_ROW not in settings and not settings[TRANSPOSE] and (length := ames_length(lines)):
        if len(lines) < length + _FEWEST_TOP_ROWS:
            lines += _top_lines(text, length - len(lines))
        stated = ames_header(lines[:length])
    sample = sample_of(lines[stated.row if stated else settings[HEADER_ROW] or 0 :])
    separator = settings[SEPARATOR] or find_separator(sample, lines)
    splitter = Splitter(separator, sample)
    top = list(splitter.rows(lines, 1))
    if stated is None and HEADER_ROW not in settings:
        stated = stated_header(top, lines)
    table = Table(top[: (settings[HEADER_ROW] or 0) + TOP_ROWS], settings, separator, stated)
    joined: Callable[[Iterable[Row]], Iterable[Row]] = iter
    if separator == "comma":
        if SEPARATOR not in settings:
            _check_commas_separate(lines, table.header)
        joined = comma_filter(top, table.header, settings)
    table.add_rows(joined(top), report)
    line = len(lines) + 1
    while block := text.take():
        report()
        count = 0
        # Loading polars takes longer than reading a small file without it.
        if len(block) > _SMALL_BLOCK and settings[THOUSANDS] != "unquoted":
            with _collector_paused():
                from bothways.data.readers.text.bulk import add_in_bulk

            count = add_in_bulk(table, block, line, separator)
        if not count:
            lines = _lines(block)
            table.add_rows(joined(splitter.rows(lines, line)), report)
            count = len(lines)
        line += count
    data = table.finish(name, settings.setting(SEPARATOR, separator).setting(ENCODING, text.encoding), report)
    if short := sorted(splitter.short_lines - {number for number, _ in data.skipped} - {table.header.row}):
        remark = (
            f"Line {short[0]} has fewer cells than the others, and spaces cannot show which is missing. "
            "Its last was taken to be: check that, or write NA in the gap."
        )
        data = replace(data, remarks=(*data.remarks, remark))
    return stated.applied_to(data, settings) if isinstance(stated, AmesHeader) else data


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Importing polars makes many objects and no garbage; looking for some takes a sixth of the import."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def _lines(block: bytes) -> list[str]:
    return block.decode().removesuffix("\n").split("\n")


def _top_lines(text: Lines, header_row: int) -> list[str]:
    lines: list[str] = []
    size = 0
    while len(lines) < header_row + (TOP_ROWS if size < _LONGEST_TOP else _FEWEST_TOP_ROWS):
        block = text.take(_TOP_STEP)
        if not block:
            break
        lines += _lines(block)
        size += len(block)
    if lines:
        lines[0] = lines[0].removeprefix("\ufeff")
    return lines


def _check_commas_separate(lines: list[str], header: Header) -> None:
    """Under one name, `1,5` is either two columns with a title or one column with a header."""
    title = max(header.skipped, default=0)
    if header.row or not title or header.skipped[title] != "title" or "," in lines[title - 1]:
        return
    below = [line.strip() for line in lines[title:] if line.strip()]
    if below and lines[title].strip() and all(map(is_number, below)):
        raise AmbiguousFileError(
            f"“{below[0]}” in line {title + 1} may be one number or two. "
            f"Give {SEPARATOR.flag} comma for two, or {SEPARATOR.flag} semicolon for one.",
            SEPARATOR.key,
        )
