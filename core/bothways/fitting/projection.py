"""Where each point meets a line, and how far it has to go."""

from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Value
from bothways.fitting.line import Line
from bothways.fitting.method import Direction


@dataclass(frozen=True, eq=False)
class Projection:
    x: Floats
    y: Floats
    residuals: Floats
    """The signed distance: positive above the line, or to its right when measured horizontally."""


@np.errstate(all="ignore")
def project(x: Value, y: Value, line: Line, direction: Direction) -> Projection:
    """Move each point to x + r(b·vx − c)/(vy − 2bc + b²vx), where r is its height above the line.

    NaN where the direction never meets the line.
    """
    sx, sy, rho = direction
    if np.isinf(line.slope):
        meets = np.where(sx > 0, 1.0, np.nan)
        return Projection(np.full_like(x, line.x) * meets, y * meets, (x - line.x) * meets)
    exact = (sx == 0) & (sy == 0)
    size = np.maximum(abs(line.slope * sx), sy + exact)
    p, q = line.slope * sx / size, (sy + exact) / size
    across = sx / size * (p - rho * q) / (p * p - 2 * rho * p * q + q * q)
    heights = line.residuals(x, y)
    horizontal = np.ndim(sy) == 0 and sy == 0
    length = np.where(horizontal & (q == 0), -across, np.hypot(across, line.slope * across - 1))
    moved = x + heights * across
    return Projection(moved, line.y_at(moved), heights * length)
