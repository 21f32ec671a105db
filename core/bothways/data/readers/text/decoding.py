"""From the bytes of a text file to blocks of whole lines."""

import codecs
import math
from typing import BinaryIO

from bothways.data.readers import limits
from bothways.data.readers.options import ENCODING
from bothways.errors import BothwaysError

BLOCK = 1 << 22
_SAMPLE = 1 << 20
_USUAL_LINE = 1 << 12
_KNOWN = {"utf_8": "utf-8", "utf_16": "utf-16", "cp1252": "windows-1252"}
_NOT_TEXT = f"It is not in a known format, or is text in an unusual encoding, which {ENCODING.flag} can name."


class Lines:
    """A file's text as UTF-8 with plain line feeds, which is what polars reads.

    ASCII is the same in every usual encoding, so the encoding is looked for only once something else appears.
    """

    def __init__(self, stream: BinaryIO, encoding: str | None, errors: str = "strict") -> None:
        self._size = max(stream.seek(0, 2), 1)
        stream.seek(0)
        self._stream = stream
        self._errors = errors
        self._decoder: codecs.IncrementalDecoder | None = None
        self._rest = b""
        self.encoding = "utf-8"
        if encoding:
            self._decode_as(encoding)

    @property
    def share_read(self) -> float:
        return min(self._stream.tell() / self._size, 1)

    def take(self, size: int = BLOCK) -> bytes:
        """About `size` bytes, ending in a line feed that is outside quotes. Empty at the end of the file."""
        text = self._rest
        while raw := self._read(max(size, len(text))):
            text += self._as_utf8(raw)
            # The line feed that belongs to a final carriage return may be yet to come.
            held = b"\r" if text.endswith(b"\r") else b""
            text = _plain_breaks(text.removesuffix(held))
            if end := _last_break(text):
                self._rest = text[end:] + held
                return text[:end]
            text += held
            limits.check(len(text), limits.MAX_LINE_LENGTH, "bytes in one line")
        text, self._rest = _plain_breaks(text + self._as_utf8(b"")), b""
        return text if text.endswith(b"\n") or not text else text + b"\n"

    def _read(self, size: int) -> bytes:
        """Stopping at a line feed, where one is near, saves copying the block to trim it."""
        start = self._stream.tell()
        self._stream.seek(start + size)
        size += len(self._stream.readline(_USUAL_LINE))
        self._stream.seek(start)
        return self._stream.read(size)

    def _as_utf8(self, raw: bytes) -> bytes:
        if self._decoder is None and not raw.isascii():
            position = self._stream.tell()
            self._decode_as(_encoding_of(raw, self._stream))
            self._stream.seek(position)
        if self._decoder is not None:
            try:
                raw = self._decoder.decode(raw, final=not raw).encode()
            except UnicodeError as error:
                advice = f"Name its encoding with {ENCODING.flag}."
                raise BothwaysError(f"It is not all {self.encoding} text. {advice}") from error
        if b"\0" in raw:
            raise BothwaysError(_NOT_TEXT)
        return raw

    def _decode_as(self, encoding: str) -> None:
        self.encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)(self._errors)


def _encoding_of(raw: bytes, stream: BinaryIO) -> str:
    from charset_normalizer import from_bytes

    # The sample must end with a whole character: at a line break, and between two UTF-16 units.
    sample = raw + stream.read(_SAMPLE)
    if stream.read(1):
        sample = sample[: (max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1) // 2 * 2]
    # A table looks like noise to a measure made for prose, which then rejects it or prefers "âˆ’2" to "−2".
    # So no match is rejected, and they are taken in our own order.
    matches = from_bytes(sample, cp_isolation=list(_KNOWN), threshold=math.inf)
    possible = {name for match in matches for name in match.could_be_from_charset}
    for name, encoding in _KNOWN.items():
        if name in possible:
            return encoding
    raise BothwaysError(_NOT_TEXT)


def _plain_breaks(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _last_break(text: bytes) -> int:
    """Where the last row ends, or 0 if none does."""
    last = end = text.rfind(b"\n") + 1
    if b'"' not in text:
        return last
    quotes = text.count(b'"', 0, end)
    while quotes % 2:
        start = text.rfind(b"\n", 0, text.rfind(b'"', 0, end)) + 1
        if last - start > limits.MAX_CELL_LENGTH:
            # No cell is so long, so the quote is a stray one.
            return last
        quotes, end = quotes - text.count(b'"', start, end), start
    return end
