"""VOTable, the XML tables of the Virtual Observatory."""

import math
import re
from typing import BinaryIO
from xml.parsers import expat

from astropy.io import votable
from astropy.table import Table

from bothways.data.dataset import Dataset
from bothways.data.readers import limits
from bothways.data.readers.formats.astronomy.common import read_tables
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress


def read(stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> list[Dataset]:
    return read_tables(lambda: _tables(stream), stem, settings, progress)


def _tables(stream: BinaryIO) -> list[tuple[str, Table]]:
    limits.checked_size(stream)
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EntityDeclHandler = _Inspection().element, _refuse_entities
    parser.ParseFile(stream)
    stream.seek(0)
    tables = list(votable.parse(stream, verify="ignore").iter_tables())
    for table in tables:
        limits.check_shape(len(table.array), len(table.fields))
    return [(table.name or table.ID, table.to_table(use_names_over_ids=True)) for table in tables]


def _refuse_entities(*_: object) -> None:
    raise BothwaysError("It declares XML entities, which a VOTable has no need of.")


class _Inspection:
    """Refuses what astropy would fetch from elsewhere, or set too much memory aside for."""

    def __init__(self) -> None:
        self._stated_rows = self._rows = self._columns = self._row_bytes = 0

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "TD":
            return
        if tag == "STREAM" and any(key.endswith("href") for key in attributes):
            raise BothwaysError("Its rows are kept at another address. Save the table with its rows in it.")
        if tag == "TABLE":
            self._stated_rows, self._rows = int(attributes.get("nrows") or 0), 0
            if "ref" not in attributes:
                self._columns = self._row_bytes = 0
        elif tag in ("FIELD", "PARAM"):
            length = math.prod(map(int, re.findall(r"\d+", attributes.get("arraysize", ""))))
            limits.check_cell_length(length)
            if tag == "FIELD":
                self._columns += 1
                self._row_bytes += 4 * length
        elif tag == "TR":
            self._rows += 1
        elif tag == "STREAM" and self._columns and not self._row_bytes:
            raise BothwaysError("It is damaged: its rows have no length.")
        rows = max(self._rows, self._stated_rows)
        limits.check_shape(rows, self._columns)
        limits.check(rows * self._row_bytes, limits.MAX_UNPACKED_BYTES, "bytes")
