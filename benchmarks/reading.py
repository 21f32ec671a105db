"""Reading files, against pandas told the dialect. Each run is a new process, so imports are counted.

python benchmarks/reading.py [--rows 1000000] [--repeats 5]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import xlsxwriter

BOTHWAYS = "from bothways.data.readers import read; read(path)"
BYTECODE = tempfile.TemporaryDirectory()
# Linux only. getrusage would count this process too, as a child inherits its high-water mark.
PEAK = """
import os
if os.path.exists("/proc/self/status"):
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@dataclass(frozen=True)
class Case:
    file: str
    label: str
    rows: int
    columns: int = 2
    european: bool = False

    def write(self, path: Path) -> None:
        values = np.random.default_rng(1).normal(100, 30, (self.rows, self.columns)).round(6)
        frame = pl.DataFrame(values, [f"c{index}" for index in range(self.columns)])
        if path.suffix == ".csv":
            frame.write_csv(path, separator=";" if self.european else ",", decimal_comma=self.european)
            return
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for index, row in enumerate([frame.columns, *values.tolist()]):
                sheet.write_row(index, 0, row)

    @property
    def pandas(self) -> str:
        if self.file.endswith(".xlsx"):
            return "import pandas; pandas.read_excel(path, engine='calamine')"
        dialect = ", sep=';', decimal=','" if self.european else ""
        return f"import pandas; pandas.read_csv(path{dialect})"


def run(code: str, path: Path) -> tuple[float, str]:
    """Seconds, and peak memory in MB."""
    # Both sides run from cached bytecode, as an installed program does.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": BYTECODE.name}
    start = time.perf_counter()
    script = f"path = {str(path)!r}\n{code}\n{PEAK}"
    peak = subprocess.run(
        [sys.executable, "-c", script], env=environment, check=True, capture_output=True
    ).stdout.strip()
    return time.perf_counter() - start, f"{int(peak) / 1024:.0f}" if peak else "–"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    rows = arguments.rows
    cases = [
        Case("small.csv", "CSV", 100),
        Case("clean.csv", "CSV", rows),
        Case("twin.csv", "CSV, semicolons and decimal commas", rows, european=True),
        Case("long.csv", "CSV", 10 * rows),
        Case("wide.csv", "CSV", rows // 100, 500),
        Case("book.xlsx", "xlsx", rows // 10),
    ]
    print("| file | rows × columns | Bothways (s) | pandas (s) | ratio | Bothways (MB) | pandas (MB) |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, case.file)
            case.write(path)
            run(BOTHWAYS, path), run(case.pandas, path)
            # After that warm-up, the two take turns, so that other load on the machine falls on both.
            runs = [(run(BOTHWAYS, path), run(case.pandas, path)) for _ in range(arguments.repeats)]
        (ours, our_peak), (theirs, their_peak) = map(min, zip(*runs, strict=True))
        figures = f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} | {our_peak} | {their_peak}"
        print(f"| {case.label} | {case.rows:,} × {case.columns} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
