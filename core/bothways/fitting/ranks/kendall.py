"""The spread of Kendall's score, which sets how many ranks a slope's interval spans."""

import math
from statistics import NormalDist

from bothways.arrays import Indices, Value


def ranks_spanned(n: int, level: float, *ties: Indices) -> float:
    """C = z·√((n(n − 1)(2n + 5) − Σ u(u − 1)(2u + 5)) / 18), over the sizes u of any groups of ties."""
    variance = (_cubic(n) - sum(_cubic(sizes.astype(float)).sum() for sizes in ties)) / 18
    return NormalDist().inv_cdf((1 + level) / 2) * math.sqrt(max(variance, 0))


def _cubic(u: Value) -> Value:
    return u * (u - 1) * (2 * u + 5)
