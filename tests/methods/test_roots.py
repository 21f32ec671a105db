import math

import pytest
from pytest import approx

from bothways.fitting.roots import root_between


@pytest.mark.parametrize(
    ("function", "root", "most_calls"),
    [
        (lambda x: x * x - 2, math.sqrt(2), 14),
        (lambda x: math.exp(-40 * x) - 0.5, math.log(2) / 40, 20),
        (lambda x: (x - 1) ** 9, 1, 60),
        (lambda x: -1.0 if x < 0.3 else math.inf, 0.3, 60),
        (lambda x: x - 3, 3, 2),
    ],
)
@pytest.mark.parametrize("ends", [(0, 3), (3, 0)])
def test_roots(function, root, most_calls, ends):
    calls = []
    assert root_between(lambda x: calls.append(x) or function(x), *ends, 1e-14) == approx(root, abs=2e-14)
    assert len(calls) <= most_calls


def test_ends_of_one_sign_are_refused():
    with pytest.raises(ValueError, match="same sign"):
        root_between(math.exp, 0, 1, 1e-14)
