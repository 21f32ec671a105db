"""Critical values and p-values. SciPy is imported on first use, so that the window opens without it."""

import math
from functools import lru_cache

import numpy as np

from bothways.arrays import Value, plain


@lru_cache(maxsize=4096)
def critical_value(level: float, df: float = math.inf) -> float:
    """The two-sided t for this confidence level, or z where the degrees of freedom are infinite."""
    from scipy.special import ndtri, stdtrit

    tail = (1 - level) / 2
    return -float(ndtri(tail) if df == math.inf else stdtrit(df, tail))


def t_tail(t: Value, df: float = math.inf) -> float:
    """The two-sided p-value."""
    from scipy.special import stdtr

    return 2 * float(stdtr(df, -abs(t)))


def chi2_tail(statistic: Value, df: float) -> Value:
    """The chance of a greater χ²."""
    from scipy.special import chdtrc

    return plain(chdtrc(df, np.maximum(statistic, 0)))


def f_tail(statistic: Value, df_above: float, df_below: Value) -> Value:
    """The chance of a greater F."""
    from scipy.special import fdtrc

    return plain(fdtrc(df_above, df_below, np.maximum(statistic, 0)))


def has_clear_sign(r: float, df: float) -> bool:
    """Whether a correlation differs from zero at 5%."""
    t = critical_value(0.95, df)
    return bool(r * r * (df + t * t) > t * t)


def correlation_tail(r: float, df: float) -> float:
    """The two-sided p-value of a correlation."""
    return t_tail(r * math.sqrt(df / (1 - r * r)), df) if abs(r) < 1 else 0.0
