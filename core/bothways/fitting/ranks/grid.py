"""Recover the decimals that values were typed as, since 0.3 − 0.2 is not 0.2 − 0.1 in binary.

Values are short decimals if all of them, x and y alike, lie on one grid that gives the largest 15 digits.
"""

import numpy as np

from bothways.arrays import Floats, Mask, Value

_LOWEST_DECADE = -290
_DECADES = np.array([float(f"1e{power}") for power in range(_LOWEST_DECADE, 309)])
_LARGEST_EXACT_POWER = 22
_DIGITS = 15
_DIGITS_IF_INEXACT = 12
_PROBE = 8


def as_whole_numbers(points: Floats) -> Floats | None:
    """The rows x and y as the smallest whole numbers with the same slopes, if they are short decimals."""
    decade = _decade(max(points.max(), -points.min()))
    if not _on_grid(points[:, :_PROBE], decade)[1].all():
        return None
    steps, reproduced = _on_grid(points, decade)
    if not reproduced.all():
        return None
    steps -= steps.min(axis=1, keepdims=True)
    whole: Floats = steps / max(np.gcd.reduce(steps.astype(np.int64), axis=None), 1)
    return whole


def decimal_subsets(points: Floats, drawn: Mask) -> Mask:
    """For each column of `drawn`, whether the points that it marks are short decimals."""
    decades = _decade(np.abs(points).max(axis=0))
    decimal = np.zeros(drawn.shape[1], bool)
    unsettled = ~decimal
    for decade in np.unique(decades)[::-1]:
        led = unsettled & drawn[decades == decade].any(axis=0)
        within = (decades <= decade).nonzero()[0]
        off_grid = within[~_on_grid(points[:, within], decade)[1].all(axis=0)]
        decimal |= led & ~drawn[off_grid].any(axis=0)
        unsettled &= ~led
        if not unsettled.any():
            break
    return decimal


def _decade(size: Value) -> Value:
    """floor(log10(size)), free of rounding."""
    return _DECADES.searchsorted(size, side="right") - 1 + _LOWEST_DECADE


def _on_grid(values: Floats, decade: int) -> tuple[Floats, Mask]:
    """Each value in steps of the grid for that decade, and whether the steps reproduce it."""
    places = _DIGITS - 1 - int(decade)
    if abs(places) <= _LARGEST_EXACT_POWER:
        up, down = float(10 ** max(places, 0)), float(10 ** max(-places, 0))
        steps = np.rint(values * up / down)
        return steps, steps * down / up == values
    # No float equals so extreme a power of ten, so a change of units has itself cost a rounding or two.
    scaled = values * 10.0 ** (_DIGITS_IF_INEXACT - 1 - int(decade))
    steps = np.rint(scaled)
    return steps, (np.abs(scaled - steps) <= 2.0**-50 * np.abs(steps)) & ((steps != 0) | (values == 0))
