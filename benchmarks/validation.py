"""How often the default 95% intervals hold the truth, and the default tests reject it.

python benchmarks/validation.py [WORD…] [--each] [--peers] [--sizes N…] [--runs N] [--jobs N]

A word selects the rows whose name or design has it. The figures that miss their target follow the table.
"""

import argparse
import csv
import os
import subprocess
import tempfile
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from validation_rows import ROWS, Row

import bothways

PEERS = Path(os.environ.get("PEERS", ".peers"))
TOLERANCE = 3.0
"""In percent: 92 to 98 for an interval, and 2 to 8 for a test."""
JUDGED_FROM = 20
STAGES = (1, 2, 5, 20)
"""The runs go on to these multiples, while any figure is too near the edge of its range to judge."""
PEER_RUNS = 300


@dataclass(frozen=True)
class Figure:
    check: str
    n: int
    percent: float
    """Of the runs: those whose interval held the truth, or whose test rejected it."""
    target: float
    runs: int
    unanswered: float
    """The percent with no interval, which count as not holding; or with no test."""
    width: float = np.nan
    """The median width of the intervals."""
    needed: float = np.nan
    """The width of the fixed interval about the estimates that would just hold the truth in 95% of runs."""

    @property
    def is_test(self):
        return self.target < 50

    @property
    def excess(self):
        """How far it lies outside its range, in standard errors; negative inside."""
        tolerance = TOLERANCE * min(self.target, 100 - self.target) / 5
        se = (self.target * (100 - self.target) / self.runs) ** 0.5
        return (abs(self.percent - self.target) - tolerance - 1e-9) / se

    def __str__(self):
        return f"{self.percent:.1f}" + (f" ({self.unanswered:.0f}% none)" if self.unanswered >= 1 else "")


def samples(row: Row, n):
    """The same for Bothways and for the peer, whichever rows are selected."""
    rng = np.random.default_rng([zlib.crc32(f"{row.name}{row.label}".encode()), n])
    while True:
        yield row.draw(rng, n)


def outcomes(row: Row, n):
    rng = np.random.default_rng(n)
    for keywords in samples(row, n):
        try:
            answer = row.analysis(**keywords)
        except bothways.BothwaysError:
            yield [None] * len(row.checks)
        else:
            with np.errstate(all="ignore"):
                yield [check(answer, row.design, rng) for check in row.checks.values()]


def summarise(row: Row, check, n, found) -> Figure:
    runs, answered = len(found), [each for each in found if each is not None and each != []]
    if answered and not isinstance(answered[0], tuple):
        p = np.array(answered)
        return Figure(check, n, 100 * np.mean(p < 0.05), 5, runs, 100 - 100 * len(p) / runs)
    table = [(estimate, *limits, truth) for estimate, limits, truth in answered if limits is not None]
    if not table:
        return Figure(check, n, 0, 100 * row.level, runs, 100)
    estimate, low, high, truth = np.array(table, float).T
    held = np.count_nonzero((low <= truth) & (truth <= high))
    widths = np.median(high - low), 2 * np.nanquantile(np.abs(estimate - truth), 0.95)
    widths = widths if row.level == 0.95 else ()
    return Figure(check, n, 100 * held / runs, 100 * row.level, runs, 100 - 100 * len(table) / runs, *widths)


def is_judged(row: Row, n):
    return n >= JUDGED_FROM or len(row.sizes) == 1


def measure(row: Row, n, runs, stages=STAGES) -> list[Figure]:
    stream, found = outcomes(row, n), []
    for stage in stages:
        found += islice(stream, stage * runs - len(found))
        columns = zip(row.checks, zip(*found, strict=True), strict=True)
        figures = [summarise(row, check, n, each) for check, each in columns]
        in_doubt = is_judged(row, n) and any(-0.5 < each.excess < 5 for each in figures)
        if not in_doubt and (len(row.sizes) > 1 or stage >= 5):
            break
    return figures


def measure_peer(row: Row, n, ours: Figure) -> str:
    """The peer's default, on the first of the same samples."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "samples.csv"
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            for run, keywords in enumerate(islice(samples(row, n), PEER_RUNS)):
                data = keywords["data"]
                told = {key: keywords[key] for key in ("x_sd", "y_sd", "x_cv", "y_cv") if key in keywords}
                if run == 0:
                    writer.writerow(["run", *data, *told])
                writer.writerows((run, *cells, *told.values()) for cells in zip(*data.values(), strict=True))
        rscript = PEERS / ("rsmatr" if row.peer.startswith("smatr") else "rpeers") / "bin" / "Rscript"
        script = Path(__file__).parent / "peers" / "coverage_peers.R"
        name, *lines = subprocess.check_output([rscript, script, row.peer, path], text=True).splitlines()
    found = [[float(word) for word in line.replace("NA", "nan").split()] for line in lines]
    if ours.is_test:
        return f"{name}: {100 * np.mean([each[0] < 0.05 for each in found]):.0f}"
    truth = getattr(row.design, ours.check)
    low, high = np.array(found).T
    held = 100 * np.mean((low <= truth) & (truth <= high))
    return f"{name}: {held:.0f}, width {np.nanmedian(high - low) / ours.needed:.2f}"


def work(job):
    index, sizes, runs, with_peer = job
    row = ROWS[index]
    figures = [each for n in row.sizes if not sizes or n in sizes for each in measure(row, n, runs)]
    return figures, measure_peer(row, figures[0].n, figures[0]) if with_peer and row.peer and figures else ""


def span(values, digits=0):
    low, high = (f"{pick(values):.{digits}f}" for pick in (min, max)) if values else ("", "")
    return low if low == high else f"{low}–{high}"


def line_of(name, results) -> str:
    judged = [each for row, figures, _ in results for each in figures if is_judged(row, each.n)]
    small = [each for row, figures, _ in results for each in figures if not is_judged(row, each.n)]
    first = next(iter(results[0][0].checks))
    cells = [
        name,
        span([each.n for each in judged]),
        span([each.percent for each in judged if not each.is_test]),
        span([each.percent for each in judged if each.is_test]),
        span([each.width / each.needed for each in judged if each.check == first and each.needed > 0], 2),
        f"{sum(each.excess > 0 for each in judged)} of {len(judged)}",
        span([each.percent for each in small if each.check == first]),
        results[0][2],
    ]
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--each", action="store_true", help="a line for each design")
    parser.add_argument("--peers", action="store_true", help="run the R peers too")
    parser.add_argument("--sizes", nargs="+", type=int)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    given = parser.parse_args()

    def title(row):
        return f"{row.name}: {row.label}" if row.label else row.name

    chosen = [i for i, row in enumerate(ROWS) if any(word in title(row) for word in given.words or [""])]
    print("| case | n | covers, % | rejects, % | width | misses | at n = 8 | peer's default |")
    print("| --- |" + " ---: |" * 6 + " --- |")
    misses = []
    with ProcessPoolExecutor(given.jobs) as pool:
        done = pool.map(work, [(index, given.sizes, given.runs, given.peers) for index in chosen])
        results = ((ROWS[index], *found) for index, found in zip(chosen, done, strict=True) if found[0])
        for name, some in groupby(results, lambda each: title(each[0]) if given.each else each[0].name):
            some = list(some)
            print(line_of(name, some), flush=True)
            for row, figures, _ in some:
                missed = [each for each in figures if each.excess > 0 and is_judged(row, each.n)]
                for check in dict.fromkeys(each.check for each in missed):
                    said = ", ".join(f"{each} at n = {each.n}" for each in missed if each.check == check)
                    misses.append(f"- {title(row)}; {check}: {said}")
    print("", *misses, sep="\n")


if __name__ == "__main__":
    main()
