"""Starts Bothways: from a checkout in which it is installed, or as the standalone application."""

import multiprocessing
import sys

from bothways_gui.launch import main

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if sys.argv[1:2] == ["--decode-parquet"]:
        from bothways.data.readers.formats import parquet_decoder

        parquet_decoder.main(*map(int, sys.argv[2:]))
    sys.exit(main())
