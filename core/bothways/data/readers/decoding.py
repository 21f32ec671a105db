"""From the bytes of a text file to blocks of whole lines."""

import io
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from bothways.data.readers import limits
from bothways.data.readers.options import ENCODING
from bothways.errors import BothwaysError

_BLOCK = 1 << 21
_KNOWN = {"utf_8": "utf-8", "utf_16": "utf-16", "cp1252": "windows-1252"}


def not_text() -> BothwaysError:
    return BothwaysError(
        f"It is not in a known format, or is text in an unusual encoding, which {ENCODING.flag} can name."
    )


def encoding_of(stream: BinaryIO) -> str:
    """The encoding of the first block that is not ASCII, so that a huge file is not decoded twice."""
    stream.seek(0)
    sample = next((block for block in iter(lambda: stream.read(_BLOCK), b"") if not block.isascii()), None)
    if sample is None:
        return "utf-8"
    if len(sample) == _BLOCK:
        # End at a line break, and between two UTF-16 units.
        sample = sample[: (max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1) // 2 * 2]
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=list(_KNOWN), threshold=10).best()
    if match is None or match.encoding not in _KNOWN:
        raise not_text()
    return _KNOWN[match.encoding]


def as_text(stream: BinaryIO, encoding: str, errors: str = "strict") -> io.TextIOWrapper:
    stream.seek(0)
    return io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding, errors)


def next_lines(text: TextIO, size: int = _BLOCK) -> str:
    """About `size` characters, ending at a line break that is outside quotes."""
    parts = [text.read(size), text.readline(limits.MAX_LINE_LENGTH + 1)]
    if "\0" in parts[0]:
        raise not_text()
    limits.check(len(parts[1]), limits.MAX_LINE_LENGTH, "characters in one line")
    quotes, extra = sum(part.count('"') for part in parts if '"' in part), 0
    # A stray quote never closes, so give up after the longest cell there can be.
    while quotes % 2 and extra < limits.MAX_CELL_LENGTH and (line := text.readline(limits.MAX_LINE_LENGTH)):
        parts.append(line)
        quotes, extra = quotes + line.count('"'), extra + len(line)
    return "".join(parts)


def blocks(text: TextIO) -> Iterator[str]:
    return iter(lambda: next_lines(text), "")
