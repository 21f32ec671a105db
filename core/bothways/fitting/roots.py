"""Root finding. SciPy is imported on first use, so that the window opens without it."""

from collections.abc import Callable

import numpy as np

from bothways.arrays import Value

MAX_STEPS = 200


def root_between(f: Callable[[float], float], a: float, b: float, tolerance: float) -> float:
    """Where f changes sign, to within `tolerance`. Raises `ValueError` if it has one sign at both ends."""
    from scipy.optimize import brentq

    return float(brentq(f, a, b, xtol=max(tolerance, 1e-300), maxiter=1000))


@np.errstate(all="ignore")
def roots_between(
    f: Callable[[Value], Value], ends: tuple[Value, Value], values: tuple[Value, Value], tolerance: float
) -> Value:
    """Many roots at once, given f's values at two ends between which it changes sign. NaN where f is.

    Secant steps, or halving where they stray or lag. f's last call is at the roots, unless no step is needed.
    SciPy's `find_root` would take longer to import and set up than a simulation takes.
    """
    (before, x), (f_before, f_x) = ends, values
    other, done = before, np.False_
    for count in range(MAX_STEPS):
        step, room = f_x * (x - before) / (f_before - f_x), other - x
        # A short step proves nothing unless the secant is short too.
        close = (abs(step) <= tolerance) & (abs(x - before) < tolerance**0.5)
        done = done | close | ~(abs(f_x) > 0) | ~(abs(room) > tolerance)
        if done.all():
            break
        trusted = (abs(step / room - 0.5) <= 0.5) & (step != 0) & (count < 10 or count % 2 == 0)
        new = np.where(done, x, x + np.where(trusted, step, room / 2))[()]
        before, f_before, x, f_x = x, f_x, new, f(new)
        other = np.where((f_x > 0) == (f_before > 0), other, before)
    return np.where(np.isnan(f_x), np.nan, x)[()]
