import math
import subprocess
import sys

import pytest
from pytest import approx
from scipy import stats

from bothways.fitting.distributions import chi2_tail, critical_value, t_tail

every_df = pytest.mark.parametrize("df", [1, 2, 3, 8, 30, 1000, 10**7, math.inf])


@every_df
def test_critical_values(df):
    for level in (0.5, 0.9, 0.95, 0.99, 0.999999):
        assert critical_value(level, df) == approx(stats.t.isf((1 - level) / 2, df), rel=1e-13)


@every_df
def test_tails(df):
    for t in (0, 1e-3, 0.5, -2, 6, 30, 1e5, 1e90, math.inf):
        assert t_tail(t, df) == approx(2 * stats.t.sf(abs(t), df), rel=1e-12, abs=1e-300)


@pytest.mark.parametrize("df", [1, 1.4, 2, 3, 8, 30, 1000, 10**5])
def test_chi_square_tails(df):
    chances = (1 - 1e-12, 0.999, 0.7, 0.5, 0.3, 0.05, 1e-6, 1e-100)
    for statistic in (-1e-9, 0, 1e-300, df, *stats.chi2.isf(chances, df), 1e200, math.inf):
        assert chi2_tail(statistic, df) == approx(stats.chi2.sf(statistic, df), rel=1e-11, abs=1e-300)


def test_usual_weighted_and_grouped_fits_do_not_wait_for_scipy():
    code = (
        "import bothways, sys; y = [1, 3, 2, 5, 4, 7, 9, 8]; "
        "repr(bothways.fit(range(8), y, method='default,york', x_sd=1, y_sd=1, group=[0, 1] * 4)); "
        "print('scipy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
