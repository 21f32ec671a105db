import math
import subprocess
import sys

import pytest
from pytest import approx
from scipy import stats

from bothways.methods.distributions import critical_value, t_tail

every_df = pytest.mark.parametrize("df", [1, 2, 3, 8, 30, 1000, 10**7, math.inf])


@every_df
def test_critical_values(df):
    for level in (0.5, 0.9, 0.95, 0.99, 0.999999):
        assert critical_value(level, df) == approx(stats.t.isf((1 - level) / 2, df), rel=1e-13)


@every_df
def test_tails(df):
    for t in (0, 1e-3, 0.5, -2, 6, 30, 1e5, 1e90, math.inf):
        assert t_tail(t, df) == approx(2 * stats.t.sf(abs(t), df), rel=1e-12, abs=1e-300)


def test_the_usual_fit_does_not_wait_for_scipy():
    code = (
        "import bothways, sys; repr(bothways.fit(range(9), [1,3,2,5,4,7,9,8,9])); print('scipy' in "
        "sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
