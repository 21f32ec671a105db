"""What several test files share."""

import numpy as np
import pytest

WORKED_X, WORKED_Y = [1, 2, 3, 4, 5], [20, 10, 40, 30, 50]


def assert_matches(found, expected, rtol, where=""):
    """Every number under `expected` is met within `rtol` of its size, or within `rtol` where it is 0."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_matches(found[key], value, rtol, f"{where}.{key}")
    elif isinstance(expected, list):
        assert found is not None and len(found) == len(expected), where
        for index, value in enumerate(expected):
            assert_matches(found[index], value, rtol, f"{where}[{index}]")
    else:
        assert found == pytest.approx(expected, rel=rtol, abs=0 if expected else rtol), where


def noisy_line(n=40, seed=0, slope=1.1, noise=2.0):
    rng = np.random.default_rng(seed)
    truth = rng.uniform(20, 100, n)
    return truth + rng.normal(0, noise, n), 3 + slope * truth + rng.normal(0, noise, n)
