"""Opening a file: telling its format from its first bytes, and noting where its data sets came from."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from bothways.data.dataset import Dataset
from bothways.data.origin import Origin, Source
from bothways.data.readers.formats.registry import format_of
from bothways.data.readers.hashing import hashing
from bothways.data.readers.options import ENCODING, READING_OPTIONS
from bothways.data.readers.table.missing import without_missing_codes
from bothways.data.readers.text.decoding import Lines
from bothways.data.readers.text.delimited import read_delimited
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress, unwatched

_NO_SETTINGS = Settings()
_PEEK_LINES = 40
_PEEK_LENGTH = 200_000


def read(
    path: str | Path, settings: Settings = _NO_SETTINGS, progress: Progress = unwatched
) -> tuple[Dataset, ...]:
    """Every sheet or data set of a file that holds numbers, or just the one that DATASET names."""
    path, settings = Path(path), settings.only(READING_OPTIONS)
    with _opened(path) as stream, hashing(path) as sha256:
        tables = format_of(stream).read(stream, path.stem, settings, progress)
        digest = sha256(lambda: progress(1))
    progress(1)
    datasets = []
    for table in tables:
        data = without_missing_codes(table, settings)
        found = data.source or Source("", "")
        source = replace(found, path=str(path.resolve()), sha256=digest, reading=settings)
        datasets.append(data.with_origin(source))
    return tuple(datasets)


def read_text(text: str, name: str, settings: Settings = _NO_SETTINGS) -> Dataset:
    """Pasted text. It has no source, as it cannot be read again."""
    stream = Lines(io.BytesIO(text.encode(errors="replace")), "utf-8")
    with _blamed_on("the pasted text"):
        data = read_delimited(stream, name, settings.only(READING_OPTIONS), unwatched)
        return without_missing_codes(data, settings).with_origin(Origin())


def peek(path: str | Path, settings: Settings = _NO_SETTINGS) -> str:
    """The first lines of a text file, as decoded. Other formats give an empty string."""
    with _opened(Path(path)) as stream:
        if not format_of(stream).is_text:
            return ""
        try:
            top = Lines(stream, settings[ENCODING], "replace").take(_PEEK_LENGTH)
        except BothwaysError:
            return ""
    return "\n".join(top.decode().removeprefix("\ufeff").split("\n")[:_PEEK_LINES])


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
