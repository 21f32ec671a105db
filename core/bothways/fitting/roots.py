"""Root finding. SciPy is imported on first use, so that the window opens without it."""

from collections.abc import Callable


def root_between(f: Callable[[float], float], a: float, b: float, tolerance: float) -> float:
    """Where f changes sign, to within `tolerance`. Raises `ValueError` if it has one sign at both ends."""
    from scipy.optimize import brentq

    return float(brentq(f, a, b, xtol=max(tolerance, 1e-300), maxiter=1000))
