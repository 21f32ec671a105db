"""The tables of docs/validation.md: agreement with the peers, false alarms, and coverage.

python benchmarks/validation.py [peers] [notes] [coverage] [tight] [weak] [rounded] [--methods ID…]
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np
from validation_coverage import MODELS, SIZES, table

import bothways
from bothways.methods.registry import METHODS

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.peers.answers import CASES, VERSIONS, gaps, our_answer

NOTES = {
    "curvature": "follow a curve",
    "uneven scatter": "with X, so intervals",
    "a driving point": "drives the fit",
    "dependent rows": "not independent",
    "weak correlation": "The correlation",
    "excess scatter": "more than their errors",
}


def peers():
    yield "| peer | methods | cases | numbers | largest relative difference |"
    yield "| --- | --- | ---: | ---: | ---: |"
    for peer in dict.fromkeys(case["peer"] for case in CASES):
        cases = [case for case in CASES if case["peer"] == peer]
        found = [gap for case in cases for gap in gaps(our_answer(case), case["expected"])]
        methods = ", ".join(dict.fromkeys(f"`{case['options']['method']}`" for case in cases))
        version = VERSIONS.get(peer.split(",")[0], "")
        name = peer.replace(",", f" {version},") if "," in peer else f"{peer} {version}".strip()
        yield f"| {name} | {methods} | {len(cases)} | {len(found)} | {max(found):.0e} |"


def false_alarms(runs):
    yield f"| method | n | {' | '.join(NOTES)} |"
    yield "| --- " + "| ---: " * (1 + len(NOTES)) + "|"
    for method in ("geometric-mean", "weighted-deming", "york"):
        for n in (10, 20, 100, 1000):
            rng, counts = np.random.default_rng(n), np.zeros(len(NOTES))
            for _ in range(runs):
                x, y, declared = MODELS[method].draw(rng, n, 0.9)
                options = declared if METHODS[method].needs else {}
                said = " ".join(bothways.fit(x, y, method=method, interval="none", **options).notes)
                counts += [words in said for words in NOTES.values()]
            yield f"| `{method}` | {n:,} | {' | '.join(f'{100 * count / runs:.1f}' for count in counts)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--methods", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--interval", help="in place of each method's own")
    parser.add_argument("--runs", type=int, help="by default 10,000 for coverage and 2,000 for the rest")
    given = parser.parse_args()
    runs = given.runs or 2000
    coverage = partial(table, given.methods, interval=given.interval, sizes=given.sizes)
    tables = {
        "peers": peers(),
        "notes": false_alarms(runs),
        "coverage": coverage(0.9, given.runs or 10_000),
        "tight": coverage(0.99, runs),
        "weak": coverage(0.5, runs),
        "rounded": coverage(0.9, runs, rounded=True),
    }
    if unknown := set(given.tables) - tables.keys():
        parser.error(f"there is no table {unknown.pop()}")
    for name in given.tables or tables:
        print(f"\n## {name}\n")
        for line in tables[name]:
            print(line, flush=True)


if __name__ == "__main__":
    main()
