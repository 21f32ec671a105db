"""Parquet."""

import json
import os
import subprocess
import sys
from typing import BinaryIO

from bothways.data.dataset import Dataset
from bothways.data.readers import limits
from bothways.data.readers.choosing import chosen
from bothways.data.readers.formats import parquet_decoder
from bothways.data.readers.library_calls import damage_reported, watched
from bothways.data.readers.options import DATASET
from bothways.data.readers.table.names import name_columns
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress


def read(stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> list[Dataset]:
    chosen([stem], settings[DATASET])
    with _decoder(stream) as process:
        try:
            # Loaded while the decoder loads its own copy.
            import polars as pl

            from bothways.data.readers.formats.typed import typed_dataset

            assert process.stdout is not None
            shape = watched(process.stdout.readline, lambda: progress(0))
            rows, width, nested = json.loads(shape) if shape else (0, 0, [])
            limits.check_shape(rows, width)
            arrow = watched(process.stdout.read, lambda: progress(0))
            if process.wait():
                raise BothwaysError("It is a damaged Parquet file, or too large for the memory.")
        finally:
            process.kill()
    with damage_reported():
        frame = pl.read_ipc_stream(arrow)
        del arrow
        names = name_columns(frame.columns, [""] * frame.width)
        return [typed_dataset(stem, frame.get_columns(), names, nested, settings, progress)]


def _decoder(stream: BinaryIO) -> "subprocess.Popen[bytes]":
    # The standalone application is its own interpreter: see main.py.
    program = [parquet_decoder.FLAG] if getattr(sys, "frozen", False) else ["-P", parquet_decoder.__file__]
    os.lseek(stream.fileno(), 0, os.SEEK_SET)
    return subprocess.Popen(
        [sys.executable, *program, str(limits.MAX_ROWS), str(limits.MAX_CELLS)],
        stdin=stream,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
