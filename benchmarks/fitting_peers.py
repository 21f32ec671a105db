"""Timing a fit, in this process or in R."""

import contextlib
import io
import json
import math
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

PEERS = Path(os.environ.get("PEERS", ".peers"))


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    slope: float


def timed(fit):
    """The least of three runs, or one run if it takes a second. A quick fit is looped and averaged."""

    def run(loops):
        wall, cpu = time.perf_counter(), time.process_time()
        for _ in range(loops):
            slope = fit()
        return Timing((time.perf_counter() - wall) / loops, (time.process_time() - cpu) / loops, slope)

    first = run(1)
    if first.seconds > 1:
        return first
    loops = min(1000, math.ceil(0.05 / run(1).seconds)) if first.seconds < 0.1 else 1
    runs = [run(loops) for _ in range(3)]
    return Timing(min(each.seconds for each in runs), min(each.cpu_seconds for each in runs), first.slope)


def linregress(x, y, *errors):
    fit = stats.linregress(x, y)
    stats.t.ppf(0.975, len(x) - 2) * np.array([fit.stderr, fit.intercept_stderr])
    return fit.slope


def robust_ols(x, y, *errors):
    from statsmodels.regression.linear_model import OLS

    fit = OLS(y, np.column_stack([x, np.ones(len(x))])).fit(cov_type="HC3", use_t=True)
    fit.conf_int()
    return fit.params[0]


def theilslopes(x, y, *errors):
    return stats.theilslopes(y, x, method="joint").slope


def odr(x, y, sx, sy):
    from odrpack import odr_fit

    start = np.polyfit(x, y, 1)
    return odr_fit(lambda x, p: p[0] * x + p[1], x, y, start, weight_x=sx**-2, weight_y=sy**-2).beta[0]


def bcesboot(x, y, sx, sy):
    from bces.bces import bcesboot

    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return bcesboot(x, sx, y, sy, 0 * x, nsim=999)[0][0]


IN_PYTHON = {
    "y-on-x/scipy": linregress,
    "y-on-x-hc3/statsmodels": robust_ols,
    "theil-sen-ci/scipy": theilslopes,
    "york/odrpack": odr,
    "bces-bootstrap/bces": bcesboot,
}


def time_peer(peer, points):
    """None if the peer is not installed."""
    if peer in IN_PYTHON:
        try:
            IN_PYTHON[peer](*points[:, :20])  # Its import is not timed.
            return timed(lambda: IN_PYTHON[peer](*points))
        except ImportError:
            return None
    rscript = PEERS / ("rsmatr" if peer.endswith("smatr") else "rpeers") / "bin" / "Rscript"
    if not rscript.exists():
        return None
    with tempfile.TemporaryDirectory() as folder:
        points.tofile(path := Path(folder) / "points")
        script = Path(__file__).parent / "peers" / "time_peers.R"
        printed = subprocess.check_output([rscript, script, peer, path], text=True)
    return Timing(**json.loads(printed.splitlines()[-1]))
