"""Each point's log likelihood under a bivariate normal with known errors, and its gradient.

True x is normal (μ, τ²), and true y is a + bx plus normal scatter σ. The work is done in u = x − μ and
e = y − a − bx, so that nothing cancels however close the points lie to the line. For any region, the
gradient by the covariance is half the second derivative by the mean, which gives every case one form.
"""

import math
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Indices, Value

_LOG_ROOT_2PI = math.log(2 * math.pi) / 2


@dataclass(frozen=True, eq=False)
class Block:
    """Points that are limits in the same variables. A side is −1 for `<` and +1 for `>`."""

    rows: Indices
    x: Floats
    y: Floats
    vx: Value
    vy: Value
    cxy: Value
    """The variances and covariance of their errors."""
    x_sides: Floats | None
    y_sides: Floats | None


def covariance(block: Block, theta: Value, floor: Value) -> tuple[Value, Value, Value]:
    """Of each point's u and e. `floor` is added to σ², so that it is never 0."""
    _, _, tau, b, sigma = theta
    ue = block.cxy - b * block.vx
    return tau * tau + block.vx, ue, (sigma * sigma + floor) + block.vy - b * (block.cxy + ue)


def log_density(block: Block, theta: Value, floor: float, gradient: bool) -> tuple[Floats, list[Value]]:
    """The gradient is by (μ, a, τ, b, σ), if asked for."""
    mu, a, tau, b, sigma = theta
    u, e = block.x - mu, block.y - (a + b * block.x)
    uu, ue, ee = covariance(block, theta, floor)
    if block.x_sides is not None and block.y_sides is not None:
        value, by = _both_limits(block.x_sides, block.y_sides, u, e, b, (uu, ue, ee), gradient)
    elif block.x_sides is not None:
        yy, root = b * (b * uu + 2 * ue) + ee, np.sqrt(uu * ee - ue * ue)
        x_given_y = (ee + b * ue) / (root * np.sqrt(yy)), -(ue + b * uu) / (root * np.sqrt(yy))
        value, by = _one_limit(block.x_sides, u, e, (b, 1.0), yy, x_given_y, gradient)
    elif block.y_sides is not None:
        sd = np.sqrt(ee - ue * ue / uu)
        value, by = _one_limit(block.y_sides, u, e, (1.0, 0.0), uu, (-ue / (uu * sd), 1 / sd), gradient)
    else:
        value, by = _measured(u, e, (uu, ue, ee), gradient)
    if not gradient:
        return value, []
    by_u, by_e, by_uu, by_ue, by_ee = by
    return value, [by_u, by_e, tau * by_uu, tau * tau * by_ue + mu * by_e, sigma * by_ee]


# Each case returns the log likelihood; then, over the likelihood, its first derivatives by the means of u
# and e, and its three second ones.


def _measured(u: Floats, e: Floats, spread: Value, gradient: bool) -> tuple[Floats, list[Value]]:
    uu, ue, ee = spread
    determinant = uu * ee - ue * ue
    by_u, by_e = (ee * u - ue * e) / determinant, (uu * e - ue * u) / determinant
    value = -0.5 * (u * by_u + e * by_e + np.log(determinant))
    if not gradient:
        return value, []
    second = by_u * by_u - ee / determinant, by_u * by_e + ue / determinant, by_e * by_e - uu / determinant
    return value, [by_u, by_e, *second]


def _one_limit(
    sides: Floats, u: Floats, e: Floats, m: Value, variance: Value, h: Value, gradient: bool
) -> tuple[Floats, list[Value]]:
    """m·(u, e) is the measured variable, and h·(u, e) the limit in SDs from its mean given that."""
    from scipy.special import log_ndtr

    measured, z = m[0] * u + m[1] * e, h[0] * u + h[1] * e
    log_beyond, pull = log_ndtr(-sides * z), measured / variance
    value = log_beyond - 0.5 * (measured * pull + np.log(variance))
    if not gradient:
        return value, []
    mean_z = sides * np.exp(-0.5 * z * z - _LOG_ROOT_2PI - log_beyond)
    first, narrowing = [m[i] * pull + h[i] * mean_z for i in (0, 1)], mean_z * (z - mean_z)
    second = (
        first[i] * first[j] - m[i] * m[j] / variance + h[i] * h[j] * narrowing
        for i, j in ((0, 0), (0, 1), (1, 1))
    )
    return value, [*first, *second]


def _both_limits(
    x_sides: Floats, y_sides: Floats, u: Floats, e: Floats, b: Value, spread: Value, gradient: bool
) -> tuple[Floats, list[Value]]:
    from scipy.special import log_ndtr

    uu, ue, ee = spread
    yy = b * (b * uu + 2 * ue) + ee
    p, q = -x_sides / np.sqrt(uu), -y_sides / np.sqrt(yy)
    h, k, rho = p * u, q * (b * u + e), p * q * (b * uu + ue)
    root = np.sqrt((uu * ee - ue * ue) / (uu * yy))
    value = log_quadrant(h, k, rho, root)
    if not gradient:
        return value, []
    k_given_h, h_given_k = (k - rho * h) / root, (h - rho * k) / root
    by_h = np.exp(log_ndtr(k_given_h) - h * h / 2 - _LOG_ROOT_2PI - value)
    by_k = np.exp(log_ndtr(h_given_k) - k * k / 2 - _LOG_ROOT_2PI - value)
    by_hk = np.exp(-(h * h + k_given_h**2) / 2 - 2 * _LOG_ROOT_2PI - value) / root
    xx, xy = p * p * (-h * by_h - rho * by_hk), p * q * by_hk
    yy = q * q * (-k * by_k - rho * by_hk)
    return value, [-p * by_h - q * b * by_k, -q * by_k, xx + b * (2 * xy + b * yy), xy + b * yy, yy]


def log_quadrant(h: Floats, k: Floats, rho: Value, root: Value) -> Floats:
    """log P(X < h, Y < k) for standard normals, with `root` = √(1 − ρ²), by Owen's (1956) T function.

    Far out in the tail its terms cancel. There the integrand falls off exponentially, and Gauss-Laguerre
    quadrature takes over.
    """
    from scipy.special import log_ndtr, logsumexp, ndtr, owens_t

    h, k, rho, root = np.broadcast_arrays(np.minimum(h, k), np.maximum(h, k), rho, root)
    h, k = np.where(h == 0, 1e-100, h), np.where(k == 0, 1e-100, k)
    chance = (ndtr(h) + ndtr(k) - (h * k < 0)) / 2
    chance -= owens_t(h, (k - rho * h) / (h * root)) + owens_t(k, (h - rho * k) / (k * root))
    found: Floats = np.log(np.maximum(chance, 1e-300))
    if (far := chance < 1e-7).any():
        h, k, rho, root = (each[far][:, None] for each in (h, k, rho, root))
        z = (k - rho * h) / root
        decay = -h - rho / root * np.exp(-z * z / 2 - _LOG_ROOT_2PI - log_ndtr(z))
        nodes, weights = np.polynomial.laguerre.laggauss(20)
        t = h - nodes / decay
        terms = nodes - t * t / 2 - _LOG_ROOT_2PI + log_ndtr((k - rho * t) / root)
        found[far] = logsumexp(terms + np.log(weights / decay), axis=1)
    return found
