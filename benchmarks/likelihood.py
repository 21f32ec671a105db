"""Limits, scatter and the posterior, beside the peers that are installed. Prints a Markdown table.

    python benchmarks/likelihood.py [--cpu] [--precision]

peers/README.md installs the peers. Both sides get one BLAS thread.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import math
import sys
from itertools import product
from operator import attrgetter

import numpy as np
from fitting import row
from fitting_peers import time_peer, timed

import bothways

ERRORS = {"x_sd_column": "sx", "y_sd_column": "sy", "method": "intrinsic-scatter"}
FLAGS = {"y_limit_column": "limit"}


def make_data(n, share_of_limits):
    rng = np.random.default_rng(n)
    true_x, sx, sy = rng.normal(0, 1, n), rng.uniform(0.1, 0.3, n), rng.uniform(0.1, 0.6, n)
    x, y = rng.normal(true_x, sx), rng.normal(1 + 2 * true_x, np.hypot(sy, 0.5))
    limit = np.quantile(y, share_of_limits)
    return {"x": x, "y": np.maximum(y, limit), "sx": sx, "sy": sy, "limit": 1.0 * (y < limit)}


def ours(data, **options):
    """With every interval, that of the scatter included."""

    def fit():
        found = bothways.fit("x", "y", data=data, **options).fits[0]
        assert found.slope_ci and found.intercept_ci
        assert found.interval != "posterior" or found.uncertainty.draws.effective >= 4000
        return found.slope

    fit()  # The first one imports SciPy.
    return timed(fit)


def survreg(data):
    return time_peer("tobit/survival", np.array([data[name] for name in ("x", "y", "limit", "sy")]))


def hyperfit(data):
    try:
        from hyperfit.linfit import LinFit
    except ImportError:
        return None
    covariance = np.array([[data["sx"] ** 2, 0 * data["x"]], [0 * data["x"], data["sy"] ** 2]])
    model = LinFit(np.array([data["x"], data["y"]]), covariance)
    return timed(lambda: model.optimize(((0.5, 5), (-5, 5), (0.01, 3)))[0][0])


def precision_lost(runs=2000):
    """On clean data: how much more a robust slope varies from sample to sample than the usual one."""
    for method, n in product(("y-on-x", "geometric-mean", "york", "intrinsic-scatter"), (30, 100)):
        rng, slopes = np.random.default_rng(n), np.empty((runs, 2))
        options = {
            "method": method,
            "interval": "none",
            "x_sd": 0.2,
            "y_sd": 0.7 if method == "york" else 0.4,
        }
        for run in range(runs):
            true_x = rng.normal(0, 1, n)
            x, y = rng.normal(true_x, 0.2), rng.normal(2 * true_x, 0.7)
            slopes[run] = [bothways.fit(x, y, robust=each, **options).slope for each in (False, True)]
        usual, robust = slopes.std(axis=0)
        print(
            f"{method}, n = {n}: the SD of the slope is {100 * (robust / usual - 1):.1f}% greater", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, for a busy machine")
    parser.add_argument("--precision", action="store_true", help="measure what a robust fit loses, instead")
    arguments = parser.parse_args()
    if arguments.precision:
        return precision_lost()
    clock = attrgetter("cpu_seconds" if arguments.cpu else "seconds")
    print("| job | data | n | Bothways | peer | its time | ratio | target | met | same slope |")
    print("| --- | --- | ---: | ---: | --- | ---: | ---: | ---: | --- | --- |")
    well, data = [], make_data(250, 0.2)
    for title, options, most in (
        ("The five usual lines", {}, 0.02),
        ("Intrinsic scatter", ERRORS, 0.02),
        ("4,000 effective draws", ERRORS | {"interval": "posterior"}, 0.1),
    ):
        mine = clock(ours(data, **options, **FLAGS))
        well.append(row(title, "20% limits", "250", mine, target=f"{1000 * most:.0f} ms", met=mine < most))
    # hyperfit takes the true X as flat, so its slope is near ours, and not the same.
    for title, share, options, peer, agreement in (
        ("Y on X", 0.2, FLAGS | {"method": "y-on-x"}, survreg, 1e-6),
        ("Perpendicular scatter", 0, ERRORS | {"scatter_in": "perpendicular"}, hyperfit, 0.03),
    ):
        for n in (250, 100_000):
            data = make_data(n, share)
            mine, theirs = ours(data, **options), peer(data)
            labels = title, "20% limits" if share else "no limits", f"{n:,}", clock(mine)
            if theirs is None:
                well.append(row(*labels))
                continue
            target, met = (
                ("2×", clock(theirs) >= 2 * clock(mine)) if n > 250 else ("20 ms", clock(mine) < 0.02)
            )
            agree = math.isclose(mine.slope, theirs.slope, rel_tol=agreement)
            well.append(row(*labels, peer.__name__, clock(theirs), target, met, agree))
    return 0 if all(well) else 1


if __name__ == "__main__":
    sys.exit(main())
