"""Plain text, which is what any file without another format's signature is taken for."""

from typing import BinaryIO

from bothways.data.dataset import Dataset
from bothways.data.readers.choosing import chosen
from bothways.data.readers.options import DATASET, ENCODING
from bothways.data.readers.text.decoding import Lines
from bothways.data.readers.text.delimited import read_delimited
from bothways.options import Settings
from bothways.progress import Progress


def read(stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> list[Dataset]:
    chosen([stem], settings[DATASET])
    return [read_delimited(Lines(stream, settings[ENCODING]), stem, settings, progress)]
