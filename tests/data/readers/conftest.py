from pathlib import Path

import pytest

from bothways.data.readers import READING_OPTIONS, read
from bothways.options import Settings


@pytest.fixture
def load(tmp_path):
    """Write text or bytes to a file, and read its one data set with these options."""

    def load(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        (data,) = read(path, Settings.parse(READING_OPTIONS, options))
        return data

    return load


@pytest.fixture
def fixtures():
    return Path(__file__).with_name("fixtures")
