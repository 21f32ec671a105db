"""Whether two series would fit much better with one of their clocks moved."""

import numpy as np

from bothways.arrays import Floats

MAX_LAG = 14 * 3600.0
"""As far as a zone can be from UTC."""
MIN_PAIRS = 20
MAX_INTERVALS = 50_000
Series = tuple[Floats, Floats]
"""The whole number of each interval, in order, and its mean."""


def better_lag(x: Series, y: Series, step: float) -> tuple[float, float, float] | None:
    """The seconds to add to Y's clock, with r then and r as it is.

    A lag counts if it leaves less than half as much of the variance unexplained, and r is then at least 0.6.
    """
    (x_at, x_values), (y_at, y_values) = ((at[np.isfinite(v)], v[np.isfinite(v)]) for at, v in (x, y))
    if min(len(x_at), len(y_at)) < MIN_PAIRS:
        return None
    zones = np.arange(0, MAX_LAG + 1, 1800) / step
    near = np.union1d(np.arange(11 if step < 86_400 else 2), zones[zones % 1 == 0]).astype(int)
    reach, shifts = int(near.max()), np.concatenate([near, -near[1:]])
    start = max(x_at[0], y_at[0]) - reach
    size = int(min(MAX_INTERVALS + 2 * reach, min(x_at[-1], y_at[-1]) + reach + 1 - start))
    if size <= 0 or reach > 10 * MAX_INTERVALS:
        return None
    grid = np.full(size + 1, np.nan)
    inside = (x_at >= start) & (x_at < start + size)
    grid[(x_at[inside] - start).astype(int)] = x_values[inside]
    inside = (y_at >= start - reach) & (y_at < start + size + reach)
    places, y_values = (y_at[inside] - start).astype(int), y_values[inside]
    r, pairs = np.zeros(len(shifts)), np.zeros(len(shifts))
    for index, shift in enumerate(shifts):
        partners = grid[np.clip(places + shift, -1, size)]
        both = ~np.isnan(partners)
        if np.count_nonzero(both) >= MIN_PAIRS:
            with np.errstate(all="ignore"):
                r[index], pairs[index] = np.corrcoef(partners[both], y_values[both])[0, 1], both.sum()
    r = np.nan_to_num(r)
    # A sensor that falls as the reference rises has a lag too, but half a day's lag also turns a sign.
    sign = -1 if -r.min() > r.max() and r[0] < 0 else 1
    best = int(np.argmax(np.where(pairs >= pairs.max() / 2, sign * r, -1)))
    unexplained = 1 - np.maximum(sign * r[[0, best]], 0) ** 2
    if sign * r[best] < 0.6 or unexplained[0] < 1e-9 or unexplained[1] > unexplained[0] / 2:
        return None
    return float(shifts[best] * step), float(r[best]), float(r[0])
