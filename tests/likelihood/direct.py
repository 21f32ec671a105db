"""The model written out the slow, plain way, with nothing from Bothways."""

import numpy as np
from scipy import stats
from scipy.optimize import minimize


def sample(seed, n=60, x_below=-np.inf, y_below=-np.inf, y_above=np.inf):
    """Points about y = 1 + 2x with scatter 0.8, their errors, and each value's side."""
    rng = np.random.default_rng(seed)
    true_x, sx, sy = rng.normal(5, 1.5, n), rng.uniform(0.2, 0.5, n), rng.uniform(0.2, 0.9, n)
    x = true_x + sx * rng.normal(size=n)
    y = 1 + 2 * true_x + 0.8 * rng.normal(size=n) + sy * rng.normal(size=n)
    return {
        "x": np.maximum(x, x_below),
        "y": np.clip(y, y_below, y_above),
        "sx": sx,
        "sy": sy,
        "x flag": np.where(x < x_below, "<", ""),
        "y flag": np.where(y < y_below, "<", np.where(y > y_above, ">", "")),
    }


def log_likelihood(data, mean, covariance, errors=True):
    """`mean` and `covariance` may hold many models, along their last axis."""
    total = 0.0
    for x, y, sx, sy, x_flag, y_flag in zip(*data.values(), strict=True):
        xx, xy, yy = covariance[0] + errors * sx**2, covariance[1], covariance[2] + errors * sy**2
        if x_flag and y_flag:
            signs = np.array([1 if flag == "<" else -1 for flag in (x_flag, y_flag)])
            matrix = np.array([[xx, xy], [xy, yy]]) * np.outer(signs, signs)
            total += np.log(stats.multivariate_normal.cdf(signs * (np.array([x, y]) - mean), cov=matrix))
            continue
        u, v, flag = x - mean[0], y - mean[1], y_flag
        if x_flag:
            u, v, xx, yy, flag = v, u, yy, xx, x_flag
        second = {"": stats.norm.logpdf, "<": stats.norm.logcdf, ">": stats.norm.logsf}[flag]
        total += stats.norm.logpdf(u, 0, np.sqrt(xx)) + second(v, xy / xx * u, np.sqrt(yy - xy**2 / xx))
    return total


def about_a_line(data, mu, a, tau, b, sigma, shape=(0, 1), errors=True):
    """Points spread by τ along y = a + bx, with scatter σ in X, in Y or in both, as `shape` says."""
    covariance = tau**2 + shape[0] * sigma**2, b * tau**2, (b * tau) ** 2 + shape[1] * sigma**2
    return log_likelihood(data, np.array([mu, a + b * mu]), covariance, errors)


def maximum(function, start):
    found = minimize(lambda theta: -function(*theta), start, method="SLSQP", options={"ftol": 1e-12})
    return found.x, -found.fun


def metropolis(log_posterior, start, steps, chains=400, length=350):
    """Many chains side by side, each moving by the difference of two others (ter Braak 2006)."""
    rng = np.random.default_rng(0)
    theta = np.array(start)[:, None] + np.array(steps)[:, None] * rng.normal(size=(len(start), chains))
    value, kept = log_posterior(*theta), []
    for step in range(length):
        first, second = rng.integers(0, chains, (2, chains))
        trial = theta + 0.7 * (theta[:, first] - theta[:, second])
        new = log_posterior(*trial)
        accepted = np.log(rng.random(chains)) < new - value
        theta, value = np.where(accepted, trial, theta), np.where(accepted, new, value)
        kept += [theta] if step >= 100 else []
    return np.hstack(kept)
