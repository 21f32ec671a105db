"""The tables of a FITS file. Its images are passed over."""

from typing import BinaryIO

import numpy as np
from astropy.io import fits
from astropy.table import MaskedColumn, Table

from bothways.data.dataset import Dataset
from bothways.data.readers import limits
from bothways.data.readers.formats.astronomy.common import read_tables
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress


def read(stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> list[Dataset]:
    return read_tables(lambda: _tables(stream), stem, settings, progress)


def _tables(stream: BinaryIO) -> list[tuple[str, Table]]:
    size = stream.seek(0, 2)
    stream.seek(0)
    tables, total = [], 0
    with fits.open(stream, memmap=False) as units:
        for unit in units:
            if unit.size < 0:
                raise BothwaysError("It is damaged: a header gives a negative size.")
            if isinstance(unit, fits.BinTableHDU | fits.TableHDU):
                limits.check_shape(unit.header["NAXIS2"], unit.header["TFIELDS"])
                total += unit.size
                limits.check(total, limits.MAX_UNPACKED_BYTES, "bytes")
                if unit.fileinfo()["datLoc"] + unit.size > size:
                    raise BothwaysError("It is damaged: a table is cut short.")
                tables.append((unit.name, _table(unit)))
    return tables


def _table(unit: fits.BinTableHDU | fits.TableHDU) -> Table:
    if isinstance(unit, fits.BinTableHDU):
        return Table.read(unit, unit_parse_strict="silent")
    # In a table of text, astropy reads a blank whole number as 0, and fails on a declared blank.
    written, table = np.array(unit.data), Table()
    for column in unit.columns:
        blank = np.isin(np.strings.strip(written[column.name]), [b"", (column.null or "").strip().encode()])
        table[column.name] = MaskedColumn(np.asarray(unit.data[column.name]), mask=blank, unit=column.unit)
    return table
