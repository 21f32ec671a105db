"""Pairing from files, against pandas told the format. Each run is a new process, so imports are counted.

python benchmarks/pairing.py [--rows 10000000] [--repeats 3]
"""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from reading import run

START = np.datetime64("2026-01-01T00:00:00", "ms")


def write_series(folder: Path, rows: int) -> None:
    """One reading a second, with outages, and an hourly reference."""
    rng = np.random.default_rng(1)
    hours = np.arange(int(rows * 1.06) // 3600 + 2)
    level = 10 + 5 * np.abs(np.sin(hours / 17)) + rng.gamma(2, 2, len(hours))
    seconds = np.arange(3600 * len(hours))
    seconds = seconds[rng.random(len(hours) * 6)[seconds // 600] > 0.03][:rows]
    readings = (0.8 * level[seconds // 3600] + rng.normal(0, 2, len(seconds))).round(2)
    for name, times, values in (("sensor", seconds, readings), ("reference", 3600 * hours, level.round(1))):
        frame = pl.DataFrame({"Time": START + 1000 * times, name: values})
        frame.write_csv(folder / f"{name}.csv", datetime_format="%Y-%m-%d %H:%M:%S")


def write_long_table(folder: Path, rows: int) -> None:
    rng, row = np.random.default_rng(2), np.arange(rows)
    frame = pl.DataFrame(
        {
            "Sample": "S" + pl.Series(row // 20).cast(pl.String),
            "Analyte": "Analyte " + pl.Series(row % 10).cast(pl.String),
            "Instrument": pl.Series(["Current", "New"]).gather(row // 10 % 2),
            "Result": rng.lognormal(2, 1, rows).round(2),
        }
    )
    frame.sample(fraction=0.999, shuffle=True, seed=3).write_csv(folder / "long.csv")


@dataclass(frozen=True)
class Case:
    label: str
    share: float
    write: Callable[[Path, int], None]
    ours: str
    pandas: str


_SERIES = "bothways.pair(f'{path}/reference.csv', f'{path}/sensor.csv', "
_READ = """
reference, sensor = (
    pandas.read_csv(f'{path}/{name}.csv', parse_dates=['Time'], date_format='%Y-%m-%d %H:%M:%S')
    for name in ('reference', 'sensor')
)"""
CASES = [
    Case(
        "hourly means, 75% complete",
        1,
        write_series,
        _SERIES + "every='1h')",
        f"""{_READ}
hourly = sensor.resample('1h', on='Time')['sensor'].agg(sensor='mean', n='count')
paired = reference.join(hourly[hourly['n'] >= 2700], on='Time', how='inner')""",
    ),
    Case(
        "nearest reading",
        1,
        write_series,
        _SERIES + "within='5s')",
        f"""{_READ}
near = pandas.Timedelta('5s')
paired = pandas.merge_asof(reference, sensor, on='Time', direction='nearest', tolerance=near).dropna()""",
    ),
    Case(
        "long table, shuffled",
        0.1,
        write_long_table,
        "bothways.pair(f'{path}/long.csv', by=['Sample', 'Analyte'], side='Instrument', value='Result')",
        """
table = pandas.read_csv(f'{path}/long.csv')
for key in ('Sample', 'Analyte', 'Instrument'):
    table[key] = table[key].str.strip().str.lower()
paired = table.pivot(index=['Sample', 'Analyte'], columns='Instrument', values='Result').dropna()
paired['sensor'] = paired['new']""",
    ),
]
_RECORD = (
    "\nprint(len(paired), round(float(paired[{1!r}].mean()), 9), file=open(path + '/{0}', 'w'), flush=True)"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print("| pairing | rows | Bothways (s) | pandas (s) | ratio | Bothways (MB) | pandas (MB) |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for case in CASES:
        rows, column = int(arguments.rows * case.share), "sensor" if case.write is write_series else "New"
        codes = (
            f"import bothways\npaired = {case.ours}" + _RECORD.format("ours", column),
            f"import pandas{case.pandas}" + _RECORD.format("theirs", "sensor"),
        )
        with tempfile.TemporaryDirectory() as name:
            case.write(folder := Path(name), rows)
            # The first turn of each is a warm-up.
            runs = [[run(code, folder) for code in codes] for _ in range(arguments.repeats + 1)][1:]
            if (folder / "ours").read_text() != (folder / "theirs").read_text():
                raise SystemExit(f"{case.label}: the two differ in their number of pairs, or in their mean.")
        (ours, our_peak), (theirs, their_peak) = map(min, zip(*runs, strict=True))
        figures = f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} | {our_peak} | {their_peak}"
        print(f"| {case.label} | {rows:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
