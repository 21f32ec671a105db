"""The file formats. A new one is a file with a `read` function, and a line here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import BinaryIO

from bothways.data.dataset import Dataset
from bothways.options import Settings
from bothways.progress import Progress

_START_BYTES = 1 << 16
_XML = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<"


@dataclass(frozen=True)
class Format:
    module: str
    """In this package. It is imported, with its libraries, when a file of the format is first read."""
    suffixes: tuple[str, ...]
    """For the file dialog only: endings are often wrong."""
    signature: bytes
    """A pattern for the start of such a file."""
    is_text: bool = False
    """Whether its first lines are worth showing."""

    def read(self, stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> Sequence[Dataset]:
        datasets: Sequence[Dataset] = import_module(f"{__package__}.{self.module}").read(
            stream, stem, settings, progress
        )
        return datasets


# The first that matches is used.
FORMATS = (
    Format("workbooks.workbook", (".xlsx", ".xlsm", ".xls", ".ods"), rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    Format("parquet", (".parquet",), rb"PAR1[\x00-\x1f]"),
    Format("astronomy.fits", (".fits", ".fit", ".fts"), rb"SIMPLE  = {20}"),
    Format("astronomy.votable", (".vot", ".votable", ".xml"), rb"(?s)(?=%b).*?<(?:\w+:)?VOTABLE\b" % _XML),
    Format("jsim", (".proj", ".jsml"), rb"(?i)%b(?:\?xml|!doctype|!--|jsim|jsml|html|table)" % _XML),
    Format("astronomy.ecsv", (".ecsv",), rb"(?:\xef\xbb\xbf)?\s*# %ECSV", is_text=True),
    Format("astronomy.cds", (".mrt",), rb"(?is)(?:.*?[\r\n])?Byte-by-byte Description", is_text=True),
    Format(
        "astronomy.ipac",
        (".tbl",),
        rb"(?s)(?:.*?[\r\n])\|(?: *(?:double|real|float|int|long|char|date) *\|)+ *[\r\n]",
        is_text=True,
    ),
    Format(
        "delimited",
        (".csv", ".tsv", ".txt", ".dat", ".tab", ".prn", ".cdata", ".ict", ".na", ".nas", ".asc", ".log"),
        b"",
        is_text=True,
    ),
)
SUFFIXES = tuple(suffix for each in reversed(FORMATS) for suffix in each.suffixes)


def format_of(stream: BinaryIO) -> Format:
    stream.seek(0)
    start = stream.read(_START_BYTES)
    stream.seek(0)
    # Without its zero bytes, markup in UTF-16 looks like any other.
    starts = (start, start.replace(b"\0", b""))
    return next(each for each in FORMATS if any(re.match(each.signature, start) for start in starts))
