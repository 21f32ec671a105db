"""IPAC tables, as NASA's archives give them."""

from functools import partial

from bothways.data.readers.formats.astronomy.common import read_text_table

read = partial(read_text_table, "ipac", r"\| *(?:double|real|float|int|long|char|date)\b")
