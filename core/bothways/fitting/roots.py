"""A root finder, because SciPy's takes longer to load than a small fit has in all."""

import sys
from collections.abc import Callable


def root_between(f: Callable[[float], float], a: float, b: float, tolerance: float) -> float:
    """A point at which f was evaluated, within about `tolerance` of where it changes sign.

    Chandrupatla (1997): inverse quadratic interpolation where that is safe, and otherwise bisection.
    The root stays between a, the newest point, and b; c is the point last dropped.
    """
    fa, fb = f(a), f(b)
    if fa == 0 or fb == 0:
        return a if fa == 0 else b
    if (fa < 0) == (fb < 0):
        raise ValueError("The function has the same sign at both ends.")
    share = fa / (fa - fb)
    while fa != 0 and abs(b - a) > (near := tolerance + 4 * sys.float_info.epsilon * abs(a)):
        margin = near / abs(b - a) / 2
        x = a + min(1 - margin, max(margin, share)) * (b - a)
        fx = f(x)
        if (fx < 0) != (fa < 0):
            a, fa, b, fb = b, fb, a, fa
        a, fa, c, fc = x, fx, a, fa
        xi, phi, share = (a - b) / (c - b), (fa - fb) / (fc - fb), 0.5
        if phi * phi < xi and (1 - phi) * (1 - phi) < 1 - xi:
            share = fa / (fb - fa) * fc / (fb - fc) + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
    return a if abs(fa) <= abs(fb) else b
