"""A program that turns Parquet on its standard input into Arrow on its standard output.

It runs as a process of its own, because a damaged file can make polars print a panic or abort.
"""

import gc
import json
import os
import sys
from typing import NoReturn

FLAG = "--decode-parquet"


def main(max_rows: int, max_cells: int) -> NoReturn:
    """The first line of output gives the shape, and the names of the columns that are left out."""
    gc.disable()
    import polars as pl

    scan = pl.scan_parquet(sys.stdin.buffer)
    schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
    nested = {title for title, kind in schema.items() if kind.is_nested() or kind == pl.Binary}
    sys.stdout.buffer.write(json.dumps([rows, len(schema), sorted(nested)]).encode() + b"\n")
    sys.stdout.buffer.flush()
    if rows <= max_rows and rows * len(schema) <= max_cells:
        flat = [index for index, title in enumerate(schema) if title not in nested]
        scan.select(pl.nth(flat)).collect().write_ipc_stream(sys.stdout.buffer)
    sys.stdout.buffer.flush()
    # The reader is waiting, and an orderly exit takes a third as long as all the rest.
    os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
