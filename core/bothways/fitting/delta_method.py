"""Standard errors for any slope that is a function of b₁ (Y on X) and b₂ (X on Y).

Isobe et al. (1990); with measurement errors, Akritas and Bershady (1996). The divisor is n.
"""

import numpy as np

from bothways.arrays import Value
from bothways.fitting.line import Line
from bothways.fitting.uncertainty import Normal
from bothways.points.points import Points


def delta_uncertainty(
    points: Points, line: Line, level: float, by_b1: Value, by_b2: Value, corrected: bool = False
) -> Normal:
    """`by_b1` and `by_b2` are ∂b/∂b₁ and ∂b/∂b₂. `corrected` takes the declared errors out of the moments."""
    x, y, *errors = points.standardised()
    vx, vy, cxy = errors if corrected else (0.0, 0.0, 0.0)
    xx, yy, xy = x * x - vx, y * y - vy, x * y - cxy
    sxx, syy, sxy = xx.mean(axis=0), yy.mean(axis=0), xy.mean(axis=0)
    xi1 = (xy - sxy / sxx * xx) / sxx
    xi2 = (yy - syy / sxy * xy) / sxy
    xi = np.where(by_b1 == 0, 0.0, by_b1 * xi1) + np.where(by_b2 == 0, 0.0, by_b2 * xi2)
    ux, uy = points.units
    zeta = (y - line.slope * (ux / uy) * x) * (not points.through_origin)
    slope_sd, height_sd = (np.sqrt(np.mean(each**2, axis=0)) for each in (xi, zeta))
    correlation = np.nan_to_num(np.mean(xi * zeta, axis=0) / (slope_sd * height_sd))
    root_n = np.sqrt(len(points))
    return Normal(
        line,
        level,
        "delta method",
        slope_sd * (uy / ux) / root_n,
        height_sd * uy / root_n,
        points.df,
        correlation,
    )
