"""Opening a file: telling its format from its first bytes, and noting where its data sets came from."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from bothways.data.dataset import Dataset, Source
from bothways.data.readers.choosing import chosen
from bothways.data.readers.hashing import hashing
from bothways.data.readers.options import DATASET, ENCODING, READING_OPTIONS
from bothways.data.readers.text.decoding import Lines
from bothways.data.readers.text.delimited import read_delimited
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress, unwatched

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".tab", ".prn"),
    *(".xlsx", ".xlsm", ".xls", ".ods"),
    ".parquet",
    *(".proj", ".jsml", ".cdata"),
)
_SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x1f]",
    "markup": rb"(?i)(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<(?:\?xml|!doctype|!--|jsim|jsml|html|table)",
}
_NO_SETTINGS = Settings()
_PEEK_LINES = 40
_PEEK_LENGTH = 200_000


def read(
    path: str | Path, settings: Settings = _NO_SETTINGS, progress: Progress = unwatched
) -> tuple[Dataset, ...]:
    """Every sheet or data set of a file that holds numbers, or just the one that DATASET names."""
    path, settings = Path(path), settings.only(READING_OPTIONS)
    with _opened(path) as stream, hashing(path) as sha256:
        tables = _read_tables(stream, path.stem, settings, progress)
        digest = sha256(lambda: progress(1))
    progress(1)
    datasets = []
    for data in tables:
        found = data.source or Source("", "")
        source = replace(found, path=str(path.resolve()), sha256=digest, reading=settings)
        datasets.append(replace(data, source=source))
    return tuple(datasets)


def read_text(text: str, name: str, settings: Settings = _NO_SETTINGS) -> Dataset:
    """Pasted text. It has no source, as it cannot be read again."""
    stream = Lines(io.BytesIO(text.encode(errors="replace")), "utf-8")
    with _blamed_on("the pasted text"):
        return replace(read_delimited(stream, name, settings.only(READING_OPTIONS), unwatched), source=None)


def peek(path: str | Path, settings: Settings = _NO_SETTINGS) -> str:
    """The first lines of a text file, as decoded. Other formats give an empty string."""
    with _opened(Path(path)) as stream:
        if _format_of(stream) != "text":
            return ""
        try:
            top = Lines(stream, settings[ENCODING], "replace").take(_PEEK_LENGTH)
        except BothwaysError:
            return ""
    return "\n".join(top.decode().removeprefix("\ufeff").split("\n")[:_PEEK_LINES])


def _read_tables(stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> Sequence[Dataset]:
    kind = _format_of(stream)
    if kind == "workbook":
        from bothways.data.readers.formats.workbook import read_workbook

        return read_workbook(stream, stem, settings, progress)
    if kind == "markup":
        from bothways.data.readers.formats.jsim import read_jsim

        return read_jsim(stream, stem, settings, progress)
    chosen([stem], settings[DATASET])
    if kind == "parquet":
        from bothways.data.readers.formats.parquet import read_parquet

        return [read_parquet(stream, stem, settings, progress)]
    return [read_delimited(Lines(stream, settings[ENCODING]), stem, settings, progress)]


def _format_of(stream: BinaryIO) -> str:
    stream.seek(0)
    start = stream.read(256)
    stream.seek(0)
    # Without its zero bytes, markup in UTF-16 looks like any other.
    starts = (start, start.replace(b"\0", b""))
    return next(
        (kind for kind, mark in _SIGNATURES.items() if any(re.match(mark, s) for s in starts)), "text"
    )


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    with _blamed_on(str(path)):
        if not path.is_file():
            kind = "a folder" if path.is_dir() else "not an ordinary file"
            raise BothwaysError(f"It is {kind}." if path.exists() else "There is no such file.")
        with path.open("rb") as stream:
            yield stream


@contextmanager
def _blamed_on(what: str) -> Iterator[None]:
    """Put what was being read at the start of any failure's message."""
    try:
        yield
    except BothwaysError as error:
        error.args = (f"Cannot read {what}. {error}",)
        raise
    except OSError as error:
        raise BothwaysError(f"Cannot read {what}. {error.strerror or error}.") from error
    except MemoryError as error:
        raise BothwaysError(f"Cannot read {what}. There is not enough memory.") from error
