"""astropy's ECSV: text under a YAML header that gives types and units."""

from functools import partial

from bothways.data.readers.formats.astronomy.common import read_text_table

read = partial(read_text_table, "ecsv", r"^# *- \{?name:")
