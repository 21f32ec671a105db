"""What a rule can ask about the pairwise slopes, and the answers for one set of points."""

from fractions import Fraction
from typing import Protocol

import numpy as np

from bothways.arrays import Floats, Indices, Mask, Value
from bothways.fitting.ranks.cloud import Cloud
from bothways.fitting.ranks.crossings import Crossings
from bothways.fitting.ranks.fences import Scale
from bothways.fitting.ranks.precision import to_float
from bothways.fitting.ranks.runs import lengths_of, repeated
from bothways.fitting.ranks.selection import Selection


class Slopes(Protocol):
    """The slopes of one sample, or of many at once. A repeated point has no slope with itself."""

    finite: Value
    vertical: Value

    def tally(self, slope: int) -> tuple[Value, Value]:
        """How many finite slopes lie below this one, and how many equal it."""

    def at(self, ranks: Indices, wanted: Mask) -> Floats:
        """The finite slopes, or absolute slopes, at those ranks from 0 that are `wanted`."""


def kendall_sign(slopes: Slopes) -> Value:
    """The sign of Kendall's τ: of the number of rising pairs less the number of falling pairs."""
    falling, level = slopes.tally(0)
    return np.sign(slopes.finite - level - 2 * falling)


class SampleSlopes:
    """The slopes of one set of points."""

    def __init__(self, cloud: Cloud, absolute: bool) -> None:
        self.cloud = cloud
        self.scale = Scale(cloud, absolute)
        sharing_x = lengths_of(cloud.x_bounds)
        same_x = int(sharing_x @ sharing_x)
        self.finite = (cloud.n**2 - same_x) // 2
        self.vertical = (same_x - int(cloud.repeats @ cloud.repeats)) // 2
        self.exact = Selection(self.scale, self.finite)

    def tally(self, slope: int) -> tuple[int, int]:
        fence = self.scale.signed_fence(Fraction(slope))
        return Crossings(self.cloud, *fence.under).count(), fence.equal

    def at(self, ranks: Indices, wanted: Mask) -> Floats:
        found = np.zeros(ranks.shape)
        found[wanted] = [to_float(slope) for slope in self.exact.at(ranks[wanted].tolist())]
        return found

    def balance_by_row(self, slope: Fraction) -> Indices:
        """For each row, how many of its pairs lie above this slope, vertical or not, less how many below."""
        fence = self.scale.fence(slope)
        under = Crossings(self.cloud, *fence.under).count_by_row()
        through = Crossings(self.cloud, *fence.through).count_by_row() if fence.equal else under
        partners: Indices = self.cloud.n - repeated(self.cloud.repeats, self.cloud.repeats)
        return partners - through - under
