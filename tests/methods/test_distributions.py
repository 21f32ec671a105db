"""The wrappers' conventions, against closed forms."""

import math
import subprocess
import sys

import pytest
from pytest import approx

from bothways.fitting.distributions import chi2_tail, critical_value, f_tail, t_tail
from bothways.fitting.roots import root_between


def test_t_is_two_sided_and_becomes_normal():
    assert critical_value(0.9, 1) == approx(math.tan(0.45 * math.pi))
    assert critical_value(math.erf(math.sqrt(2))) == approx(2)
    assert t_tail(-1, 1) == approx(0.5)
    assert t_tail(2) == approx(math.erfc(math.sqrt(2)))
    assert t_tail(math.inf, 3) == 0


def test_upper_tails():
    assert [chi2_tail(each, 2) for each in (-1e-9, 3, math.inf)] == approx([1, math.exp(-1.5), 0])
    assert [f_tail(each, 2, 4) for each in (-1e-9, 2)] == approx([1, 0.25])


def test_roots():
    assert root_between(lambda x: x * x - 2, 3, 0, 1e-14) == approx(math.sqrt(2), abs=2e-14)
    assert root_between(lambda x: -1.0 if x < 0.3 else math.inf, 0, 3, 1e-14) == approx(0.3, abs=2e-14)
    with pytest.raises(ValueError):
        root_between(math.exp, 0, 1, 1e-14)


def test_starting_does_not_wait_for_scipy():
    code = "import bothways.cli.commands, sys; print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
