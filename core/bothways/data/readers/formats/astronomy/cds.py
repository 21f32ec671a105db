"""The machine-readable tables of the CDS and the AAS journals, which describe their own columns."""

from functools import partial

from bothways.data.readers.formats.astronomy.common import read_text_table

read = partial(read_text_table, "cds", r"^[ \d-]{1,12} [AIFE][\d.]+ ")
