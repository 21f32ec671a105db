"""The few distribution functions in use. SciPy loads on the first call, to keep start-up quick."""

import math
from functools import lru_cache
from statistics import NormalDist

from bothways.arrays import Value


@lru_cache(maxsize=256)
def critical_value(level: float, df: float = math.inf) -> float:
    """The two-sided t for this confidence level, or z where the degrees of freedom are infinite."""
    if df == math.inf:
        return NormalDist().inv_cdf(0.5 + level / 2)
    from scipy.special import stdtrit

    return float(stdtrit(df, 0.5 + level / 2))


def t_tail(t: Value, df: float = math.inf) -> float:
    """The two-sided p-value."""
    from scipy.special import stdtr

    return float(2 * stdtr(df, -abs(t)))


def chi2_tail(statistic: Value, df: float) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(df, max(statistic, 0.0)))


def correlation_tail(r: float, df: float) -> float:
    """The two-sided p-value of a correlation."""
    return t_tail(r * math.sqrt(df / (1 - r * r)), df) if abs(r) < 1 else 0.0
