"""Weights for scatter that widens or narrows along the line, judged from all the groups together.

A small group cannot show this by itself, and the tests between groups go badly wrong if it is ignored.
"""

import numpy as np

from bothways.arrays import Floats, Indices

OFFSETS = (1.0, 0.4, 0.15, 0.06, 0.025, 0.01)
SHAPES = [(end, offset, power) for end in (0, 1) for offset in OFFSETS for power in (1, 2)]
"""The SD is the distance from one end of the data plus a share of their range, directly or in quadrature."""
EVIDENCE = 4.5
"""How far twice the log likelihood must rise. Even scatter does so in about 5% of data sets."""
PRIOR_DF = 10
"""The groups' variances are taken to be alike, as if each had this many more points of typical scatter."""
MAX_POINTS = 2000


@np.errstate(all="ignore")
def scatter_weights(positions: list[Floats], residuals: list[Floats]) -> list[Floats] | None:
    """Each group's weights, given its points' places along the line and across it; None for even scatter."""
    low, high = min(each.min() for each in positions), max(each.max() for each in positions)
    total = sum(map(len, positions))
    kept = [slice(None, None, max(1, min(total // MAX_POINTS, len(each) // 20))) for each in positions]
    along = [(each[rows] - low) / (high - low) for each, rows in zip(positions, kept, strict=True)]
    across = np.concatenate([each[rows] - each[0] for each, rows in zip(residuals, kept, strict=True)])
    v, sizes = np.concatenate(along), np.array(list(map(len, along)))
    weights = np.vstack([np.ones(len(v)), *(_weights(v, *shape) for shape in SHAPES)])
    deviances = _deviances(v, across / np.abs(across).max(), weights, sizes)
    best = int(deviances.argmin())
    if not deviances[0] - deviances[best] > EVIDENCE:
        return None
    return [_weights((each - low) / (high - low), *SHAPES[best - 1]) for each in positions]


def _weights(along: Floats, end: int, offset: float, power: int) -> Floats:
    distance = np.abs(along - end)
    return np.asarray(1 / ((distance + offset) ** 2 if power == 1 else distance**2 + offset**2))


def _deviances(v: Floats, u: Floats, weights: Floats, sizes: Indices) -> Floats:
    """−2 × the restricted log likelihood of a line of u on v in each group, for each row of weights."""
    starts, df = np.cumsum(sizes) - sizes, sizes - 2

    def sums(values: Floats) -> Floats:
        return np.add.reduceat(values, starts, axis=1)

    total = sums(weights)
    v, u = (each - np.repeat(sums(weights * each) / total, sizes, axis=1) for each in (v, u))
    vv = sums(weights * v * v)
    rss = sums(weights * (u - np.repeat(sums(weights * u * v) / vv, sizes, axis=1) * v) ** 2)
    prior = PRIOR_DF * rss.sum(axis=1, keepdims=True) / df.sum()
    for _ in range(10):
        prior = PRIOR_DF / np.mean((df + PRIOR_DF) / (rss + prior), axis=1, keepdims=True)
    each = (df + PRIOR_DF) * np.log(rss + prior) - PRIOR_DF * np.log(prior) + np.log(total * vv)
    return np.asarray(each.sum(axis=1) - np.log(weights).sum(axis=1))
