"""A likely value for each limit, so that checks made for plain points can be used."""

import numpy as np

from bothways.arrays import Floats
from bothways.points.estimated.estimate import Estimate
from bothways.points.measured import MeasuredPoints

SWEEPS = 30


@np.errstate(all="ignore")
def filled_in(points: MeasuredPoints, estimate: Estimate) -> tuple[Floats, Floats]:
    """Each is drawn from beyond its limit, given the other variable: by Gibbs sampling if both are limits."""
    from scipy.special import log_ndtr, ndtri_exp

    m, rng, sides = estimate.moments(), np.random.default_rng(0), points.sides
    centres, sds = (m.x, m.y), np.array([m.sx, m.sy]) / np.sqrt(m.n)
    given = [(values - centres[axis]) / sds[axis] for axis, values in enumerate((points.x, points.y))]
    drawn, spread = [each.copy() for each in given], max(np.sqrt(m.unexplained), 1e-12)
    both = (sides[0] != 0) & (sides[1] != 0)
    # Sorted, so that the order of the rows does not change the draws.
    order = np.lexsort((points.x if points.times is None else points.times, points.y, points.x))
    for sweep in range(SWEEPS if both.any() else 1):
        for axis in (0, 1):
            rows = order[(both if sweep else sides[axis] != 0)[order]]
            side, mean = sides[axis][rows], m.r * drawn[1 - axis][rows]
            beyond = log_ndtr(side * (mean - given[axis][rows]) / spread)
            drawn[axis][rows] = mean - side * spread * ndtri_exp(beyond - rng.exponential(size=len(rows)))
    x, y = (
        np.where(sides[axis] != 0, centres[axis] + sds[axis] * drawn[axis], values)
        for axis, values in enumerate((points.x, points.y))
    )
    return x, y
