"""The long jobs that people wait for, against their targets. Prints a Markdown table.

    python benchmarks/waiting.py [WORD]

WORD picks the jobs whose names hold it. Each runs in a process of its own, with the libraries loaded first.
"""

import contextlib
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np
from features import noisy, sheets

import bothways
from bothways.methods.registry import METHODS


def comparison(n):
    """x, y and their SDs, with errors in proportion to the value."""
    rng = np.random.default_rng(n)
    truth = rng.lognormal(4, 0.6, n)
    sx, sy = 0.03 * truth, 0.04 * truth
    return {"x": rng.normal(truth, sx), "y": rng.normal(1 + 1.05 * truth, sy), "x_sd": sx, "y_sd": sy}


def which_line(**options):
    return partial(bothways.simulate, **comparison(100) | options)


def resamples(method):
    return partial(bothways.fit, **comparison(100), method=method, interval="bootstrap")


def verdicts(n):
    x, y, *_ = (values.round(1) for values in comparison(n).values())
    return lambda: repr(bothways.agree(x, y, levels=[30, 60, 120], allowable_percent=8))


def loop_runs(rows):
    return lambda: repr(bothways.loop(noisy(rows), over="yfe=0:1:10000"))


def points_as(ending, rows):
    return partial(bothways.fit(noisy(rows)).table, f"points.{ending}", page="points")


def report(count):
    return partial(bothways.fit(sheets(count), every_dataset=True).report, "report.pdf")


ONE_TRUTH = {"replicates": 2000, "scatter_in": "y"}
CVS = {"x_sd": None, "y_sd": None, "x_cv": 0.03, "y_cv": 0.04}
JOBS = {
    "Which line? York": (0.2, lambda: which_line(method="york", **ONE_TRUTH)),
    "Which line? Passing-Bablok": (0.5, lambda: which_line(method="passing-bablok", **ONE_TRUTH)),
    "Which line? intrinsic scatter": (0.7, lambda: which_line(method="intrinsic-scatter", **ONE_TRUTH)),
    "Which line? all methods": (2, lambda: which_line(method=list(METHODS), **CVS, **ONE_TRUTH)),
    "Which line? defaults, no errors declared": (None, lambda: which_line(x_sd=None, y_sd=None)),
    "Which line? defaults, CVs declared": (None, lambda: which_line(**CVS)),
    "999 resamples, York": (0.05, lambda: resamples("york")),
    "999 resamples, intrinsic scatter": (0.1, lambda: resamples("intrinsic-scatter")),
    "method comparison with verdicts, n = 20,000": (1, lambda: verdicts(20_000)),
    "10,000 loop runs, n = 100": (1, lambda: loop_runs(100)),
    "10,000,000 points as CSV": (3, lambda: points_as("csv", 10_000_000)),
    "200,000 points as xlsx": (2.5, lambda: points_as("xlsx", 200_000)),
    "a report of 2,000 sheets": (78, lambda: report(2000)),
}


def measure(name):
    """The least of three runs, or one run if it takes five seconds."""
    import polars  # noqa: F401
    import scipy.special  # noqa: F401

    target, prepare = JOBS[name]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        job, times = prepare(), []
        while len(times) < 3 and sum(times) < 5:
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    verdict = f"{target} s | {'yes' if min(times) <= target else '**no**'}" if target else " | "
    seconds = float(f"{min(times):.2g}")
    print(f"| {name} | {seconds:g} s | {peak:.2f} GB | {verdict} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2])
    else:
        print("| job | time | peak memory | target | met |\n| --- | ---: | ---: | ---: | --- |", flush=True)
        for name in JOBS:
            if "".join(sys.argv[1:2]) in name:
                subprocess.run([sys.executable, __file__, "--measure", name], check=True)
