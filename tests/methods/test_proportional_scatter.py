import numpy as np
from pytest import approx

import bothways


def test_true_cvs_give_an_mswd_of_one():
    """Its standard error here is √(2/n) = 0.006."""
    rng = np.random.default_rng(0)
    x, y = 2 * 100 ** rng.random(50_000) * rng.normal(1, 0.1, (2, 50_000))
    assert bothways.fit(x, 2 * y, method="york", x_cv=0.1, y_cv=0.1).mswd == approx(1, abs=0.025)
