"""Tests of whether groups have the same mean, when their variances may differ."""

from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.fitting.distributions import chi2_tail, f_tail


@dataclass(frozen=True)
class Test:
    statistic: float
    df: float
    p_value: float
    denominator_df: float | None = None
    """Of the F distribution that gave the p-value; None for χ²."""


def chi_square_test(statistic: float, df: int) -> Test:
    return Test(statistic, df, chi2_tail(statistic, df))


def wald(means: Floats, variances: Floats, change: Floats, slope_variance: float) -> Test:
    """For means that depend on a slope b: their covariance is diagonal plus var(b)·ddᵀ, with d = `change`."""
    weights = 1 / variances
    means, change = (each - np.average(each, weights=weights) for each in (means, change))
    absorbed = (weights @ (means * change)) ** 2 / (1 / slope_variance + weights @ change**2)
    return chi_square_test(max(float(weights @ means**2 - absorbed), 0.0), len(means) - 1)


def welch(test: Test, variances: Floats, df: Floats) -> Test:
    """The same statistic, with a p-value that allows for its variances being estimates (Welch 1951)."""
    k, shares = len(variances), (1 / variances) / np.sum(1 / variances)
    noise = float(np.sum((1 - shares) ** 2 / df)) / (k * k - 1)
    f, denominator_df = test.statistic / (k - 1) / (1 + 2 * (k - 2) * noise), 1 / (3 * noise)
    return Test(test.statistic, k - 1, f_tail(f, k - 1, denominator_df), denominator_df)


def brown_forsythe(means: Floats, variances: Floats, n: Floats) -> Test:
    """F of Brown and Forsythe (1974), on Mehrotra's (1997) degrees of freedom, from each group's variance."""
    shares = n / n.sum()
    parts = (1 - shares) * variances
    f = float(n @ (means - shares @ means) ** 2 / parts.sum())
    df = float(parts.sum() ** 2 / ((1 - 2 * shares) @ variances**2 + (shares @ variances) ** 2))
    denominator_df = float(parts.sum() ** 2 / np.sum(parts**2 / (n - 1)))
    return Test(f, df, f_tail(f, df, denominator_df), denominator_df)


def holm(p_values: Floats) -> Floats:
    order: Indices = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return corrected
