"""What replicates say of one method's precision."""

import math
from dataclasses import dataclass

import numpy as np

from bothways.analyses.agree.differences import root_mean_square
from bothways.arrays import Floats, Indices

DISCORDANT = 4.0
"""Replicates are discordant if they spread this many times as widely as is usual."""


@dataclass(frozen=True)
class Repeatability:
    variable: str
    readings: int
    sd: float
    """Of one reading."""
    cv: float | None
    coefficient: float
    """1.96√2 SD: two readings of a sample differ by less in 95% of cases."""
    discordant: Indices
    """Their rows, counted as in the file."""


@np.errstate(all="ignore")
def repeatability(variable: str, readings: list[Floats], row_numbers: Indices) -> Repeatability:
    """Discordant rows exceed the mean spread fourfold both in units and in percent, and by over one step."""
    means, sds = np.abs(np.mean(readings, axis=0)), np.std(readings, axis=0, ddof=1)
    cvs = np.where(means > 0, sds / means, 0.0)
    step = np.diff(np.unique(readings)).min(initial=np.inf)
    wide = (sds > DISCORDANT * sds.mean()) & (cvs > DISCORDANT * cvs.mean())
    discordant = row_numbers[wide & (np.ptp(readings, axis=0) > 1.5 * step)]
    sd, cv = root_mean_square(sds), root_mean_square(cvs[means > 0]) if means.any() else None
    return Repeatability(variable, len(readings), sd, cv, 1.96 * math.sqrt(2) * sd, discordant)
