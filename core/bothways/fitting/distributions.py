"""The few distribution functions in use.

They are worked out here, because SciPy takes longer to load than a small fit has in all. With t = √df·sinh u,
the density of u is in proportion to cosh(u)^−df; and with χ² = df·eᵘ, to exp(df(u − eᵘ)/2). Both are smooth
enough for a double-exponential rule to integrate to full precision.
"""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from bothways.arrays import Value

_STEPS = np.arange(-76, 93) / 20
_NODES = np.exp(_STEPS - np.exp(-_STEPS))
_WEIGHTS = _NODES * (1 + np.exp(-_STEPS)) / 20


def _log_cosh(u: Value) -> Value:
    return np.log1p(2 * np.sinh(u / 2) ** 2)


def _tail_over_density(u: float, df: float) -> float:
    reach = 1 / (df * math.tanh(u) + math.sqrt(df))
    return float(reach * (_WEIGHTS @ np.exp(df * (_log_cosh(u) - _log_cosh(u + reach * _NODES)))))


def _log_tail(u: float, df: float) -> float:
    return float(math.log(_tail_over_density(u, df) / _tail_over_density(0.0, df)) - df * _log_cosh(u))


@lru_cache(maxsize=4096)
def critical_value(level: float, df: float = math.inf) -> float:
    """The two-sided t for this confidence level, or z where the degrees of freedom are infinite."""
    z = -NormalDist().inv_cdf((1 - level) / 2)
    if df == math.inf:
        return z
    # The log of the tail is concave, so Newton's method cannot go astray.
    u, step = math.asinh(z / math.sqrt(df)), math.inf
    while abs(step) > 1e-9 * u:
        step = (_log_tail(u, df) - math.log1p(-level)) * _tail_over_density(u, df)
        u += step
    return math.sqrt(df) * math.sinh(u)


def t_tail(t: Value, df: float = math.inf) -> float:
    """The two-sided p-value."""
    if df == math.inf or abs(t) > 1e200:
        return math.erfc(abs(t) / math.sqrt(2))
    u = math.asinh(abs(t) / math.sqrt(df))
    return 0.0 if df * _log_cosh(u) > 750 else min(math.exp(_log_tail(u, df)), 1.0)


def _chi2_tail_over_density(u: float, half_df: float, side: int) -> float:
    reach = 1 / (half_df * abs(math.expm1(u)) + math.sqrt(half_df))
    steps = side * reach * _NODES
    return float(reach * (_WEIGHTS @ np.exp(half_df * (steps - math.exp(u) * np.expm1(steps)))))


def chi2_tail(statistic: Value, df: float) -> float:
    """The chance of a greater χ²."""
    ratio = float(statistic / df)
    if ratio <= 0 or ratio > 1e6:
        return float(ratio <= 0)
    u, half_df = math.log(ratio), df / 2
    whole = sum(_chi2_tail_over_density(0.0, half_df, side) for side in (-1, 1))
    density = math.exp(half_df * (u - (ratio - 1))) / whole
    smaller = density * _chi2_tail_over_density(u, half_df, 1 if u > 0 else -1)
    return smaller if u > 0 else 1 - smaller


def has_clear_sign(r: float, df: float) -> bool:
    """Whether a correlation differs from zero at 5%."""
    t = critical_value(0.95, df)
    return bool(r * r * (df + t * t) > t * t)


def correlation_tail(r: float, df: float) -> float:
    """The two-sided p-value of a correlation."""
    return t_tail(r * math.sqrt(df / (1 - r * r)), df) if abs(r) < 1 else 0.0
