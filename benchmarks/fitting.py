"""`bothways.fit` against the fastest peer, on the same points. Prints a Markdown table.

    python benchmarks/fitting.py [--jobs york simulation] [--sizes 1e2 1e4] [--data rounded] [--cpu]

peers/README.md installs the peers. Both sides get one BLAS thread.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import math
import sys
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np
from fitting_peers import time_peer, timed
from scipy import stats

import bothways

SIZES = (100, 1000, 10_000, 100_000, 1_000_000)
LINEAR, SORTING, QUADRATIC = 1.0, 1.1, 2.0
"""How a peer's time grows, as a power of n."""


@dataclass(frozen=True)
class Peer:
    name: str
    growth: float = LINEAR
    largest: int = SIZES[-1]
    """Beyond this size another peer is faster, or this one fails."""


@dataclass(frozen=True)
class Job:
    title: str
    options: dict
    peers: list
    targets: dict = field(default_factory=dict)
    """The ratio wanted at each size, where it is not 2."""
    agreement: float = 1e-9
    point_errors: bool = False
    most_seconds: float = math.inf


# The peers take the upper middle slope or the mean angle, and decide ties in binary.
RANKS = 1e-3
EQUAL_SDS, BOOTSTRAP = {"x_sd": 1, "y_sd": 1}, {"interval": "bootstrap"}
JOBS = {
    "y-on-x": Job("Y on X", {"method": "y-on-x", "interval": "analytic"}, [Peer("y-on-x/scipy")]),
    "y-on-x-default": Job(
        "Y on X, default (here HC3)", {"method": "y-on-x"}, [Peer("y-on-x-hc3/statsmodels")]
    ),
    "geometric-mean": Job(
        "Geometric mean",
        {"method": "geometric-mean", "interval": "analytic"},
        [Peer("geometric-mean/smatr")],
        {100_000: 10, 1_000_000: 10},
    ),
    "deming": Job(
        "Deming, jackknife",
        {"method": "deming", "interval": "jackknife", **EQUAL_SDS},
        [Peer("deming-jackknife/mcr", QUADRATIC)],
        {10_000: 1000},
    ),
    "weighted-deming": Job(
        "Weighted Deming, jackknife",
        {"method": "weighted-deming", "x_cv": 0.03, "y_cv": 0.03, "linnet": True},
        [Peer("weighted-deming-jackknife/mcr", QUADRATIC)],
        {10_000: 5},
        agreement=1e-6,
    ),
    "york": Job(
        "York",
        {"method": "york", "interval": "analytic"},
        [Peer("york/odrpack"), Peer("york/deming")],
        {1_000_000: 4},
        agreement=1e-3,
        point_errors=True,
    ),
    "theil-sen": Job(
        "Theil-Sen, no interval",
        {"method": "theil-sen", "interval": "none"},
        [Peer("theil-sen/robslopes", SORTING)],
        agreement=RANKS,
    ),
    "theil-sen-ci": Job(
        "Theil-Sen",
        {"method": "theil-sen", "interval": "analytic"},
        [Peer("theil-sen-ci/scipy", QUADRATIC, 1000), Peer("theil-sen-ci/mcr", SORTING)],
        agreement=RANKS,
    ),
    "equivariant": Job(
        "Equivariant Passing-Bablok, no interval",
        {"method": "passing-bablok-equivariant", "interval": "none"},
        [Peer("passing-bablok-equivariant/robslopes", SORTING)],
        agreement=RANKS,
    ),
    "equivariant-ci": Job(
        "Equivariant Passing-Bablok",
        {"method": "passing-bablok-equivariant", "interval": "analytic"},
        [Peer("passing-bablok-equivariant-ci/mcr", SORTING)],
        agreement=RANKS,
    ),
    "passing-bablok": Job(
        "Passing-Bablok",
        {"method": "passing-bablok", "interval": "analytic"},
        [Peer("passing-bablok-ci/mcr", QUADRATIC, 20_000)],
        {10_000: 50},
        agreement=RANKS,
        most_seconds=15,
    ),
    "deming-bootstrap": Job(
        "Deming, 999 resamples",
        {"method": "deming", **EQUAL_SDS, **BOOTSTRAP},
        [Peer("deming-bootstrap/mcr")],
        dict.fromkeys(SIZES, 5),
    ),
    "bces-bootstrap": Job(
        "BCES, 999 resamples",
        {"method": "bces", **BOOTSTRAP},
        [Peer("bces-bootstrap/bces")],
        dict.fromkeys(SIZES, 5),
        agreement=2e-3,  # The peer reports the mean of its resamples.
        point_errors=True,
    ),
    "passing-bablok-bootstrap": Job(
        "Passing-Bablok, 999 resamples",
        {"method": "passing-bablok", **BOOTSTRAP},
        [Peer("passing-bablok-bootstrap/mcr", 1.85)],
        {1000: 100},
        agreement=RANKS,
    ),
}


def make_points(n, rounded):
    """The rows x, y, sx and sy of a method comparison, with errors in proportion to the value."""
    rng = np.random.default_rng(n)
    truth = rng.uniform(10, 100, n)
    sx, sy = 0.03 * truth, 0.04 * truth
    points = np.array([rng.normal(truth, sx), rng.normal(1 + 1.05 * truth, sy), sx, sy])
    if rounded:
        points[:2] = points[:2].round(1)
    return points


def ours(job, points):
    x, y, sx, sy = points
    fit = bothways.fit(x, y, **job.options, **({"x_sd": sx, "y_sd": sy} if job.point_errors else {})).fits[0]
    assert job.options.get("interval") == "none" or (fit.slope_ci and fit.intercept_ci), fit.why_no_interval
    return fit.slope


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def row(title, data, n, mine, peer="–", theirs=None, target="–", met=None, agree=None):
    times = (duration(theirs), f"{theirs / mine:,.1f}×") if theirs else ("–", "–")
    verdicts = ({True: "yes", False: "**no**", None: "–"}[each] for each in (met, agree))
    print("|", " | ".join([title, data, n, duration(mine), peer, *times, target, *verdicts]), "|", flush=True)
    return met is not False and agree is not False


def compare(job, data, arguments, clock):
    """Prints a row for each size, and returns whether all is well."""
    last, well = {}, True
    for n in arguments.sizes:
        points, found = make_points(n, data == "rounded"), {}
        for peer in job.peers if arguments.peer_seconds else ():
            size, seconds = last.get(peer, (n, 0))
            due = n <= peer.largest and seconds * (n / size) ** peer.growth <= arguments.peer_seconds
            if due and (timing := time_peer(peer.name, points)):
                found[peer.name.split("/")[1]], last[peer] = timing, (n, clock(timing))
        if not found and "bootstrap" in job.options.values() and arguments.peer_seconds and last:
            break
        timing = timed(lambda points=points: ours(job, points))
        mine, labels = clock(timing), (job.title, data, f"{n:,}")
        if not found:
            limited = job.most_seconds < math.inf
            verdict = {"target": f"{job.most_seconds} s", "met": mine < job.most_seconds} if limited else {}
            well &= row(*labels, mine, **verdict)
            continue
        name = min(found, key=lambda name: clock(found[name]))
        theirs, ratio = clock(found[name]), job.targets.get(n, 2)
        target, met = f"{ratio:,}×", theirs >= ratio * mine
        if theirs < 0.002 and n not in job.targets:
            target, met = "1 ms", mine < 0.001
        agree = all(math.isclose(each.slope, timing.slope, rel_tol=job.agreement) for each in found.values())
        well &= row(*labels, mine, name, theirs, target, met, agree)
    return well


def compare_simulation(clock):
    """The five usual methods with their intervals, against a loop over SciPy for one method."""

    def by_scipy():
        rng, n = np.random.default_rng(1), np.arange(50.0)
        x, y = rng.normal(n, 5, (10_000, 50)), rng.normal(2 * n, 5, (10_000, 50))
        return np.mean([stats.linregress(*sample).slope for sample in zip(x, y, strict=True)])

    mine = timed(lambda: bothways.simulate(n_max=49, replicates=10_000).methods[0].mean_slope)
    theirs = timed(by_scipy)
    # The two draw different samples, so their mean slopes agree only to Monte Carlo error.
    verdicts = clock(theirs) >= 10 * clock(mine), math.isclose(mine.slope, theirs.slope, rel_tol=3e-3)
    return row(
        "Simulation", "continuous", "10,000 × 50", clock(mine), "scipy", clock(theirs), "10×", *verdicts
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    names, kinds = [*JOBS, "simulation"], ["continuous", "rounded"]
    parser.add_argument("--jobs", nargs="+", choices=names, default=names)
    parser.add_argument(
        "--sizes", nargs="+", type=lambda text: int(float(text)), default=SIZES, help="rising"
    )
    parser.add_argument("--data", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--peer-seconds", type=float, default=60, help="skip a peer that would take longer")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, for a busy machine")
    arguments = parser.parse_args()
    clock = attrgetter("cpu_seconds" if arguments.cpu else "seconds")
    print("| job | data | n | Bothways | peer | its time | ratio | target | met | same slope |")
    print("| --- | --- | ---: | ---: | --- | ---: | ---: | ---: | --- | --- |")
    well = [
        compare(JOBS[name], data, arguments, clock)
        for name in arguments.jobs
        if name in JOBS
        for data in arguments.data
    ]
    if "simulation" in arguments.jobs:
        well.append(compare_simulation(clock))
    return 0 if all(well) else 1


if __name__ == "__main__":
    sys.exit(main())
