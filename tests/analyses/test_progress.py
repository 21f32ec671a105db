"""Long work reports a share that never goes back, and stops when told to."""

import numpy as np
import pytest

from bothways.progress import Cancelled
from tests.methods.cases import analyse, errors_for
from tests.support import noisy_line

JOBS = [
    ("fit", "theil-sen", {"interval": "bca", "resamples": 99}),
    ("fit", "passing-bablok", {"derived": "x-intercept", "resamples": 99}),
    ("fit", "york", {"interval": "bootstrap", "resamples": 99}),
    ("fit", "weighted-deming", {}),
    ("fit", "intrinsic-scatter", {"group": np.arange(200) % 2}),
    ("agree", "passing-bablok", {"levels": 50, "resamples": 99}),
    ("loop", "yfe", {}),
    ("optimise", "york", {}),
    ("simulate", "york", {"replicates": 10}),
]


@pytest.mark.parametrize(("kind", "method", "options"), JOBS)
def test_progress_goes_forward_and_can_cancel(kind, method, options):
    shares, options = [], options | errors_for(method) | {"method": method}
    analyse(kind, *noisy_line(200), shares.append, **options)
    assert len(shares) >= 5 and shares[0] >= 0 and shares[-1] <= 1 and np.diff(shares).min() > -1e-12

    def cancel_at_the_last_report(share):
        shares.pop()
        if not shares:
            raise Cancelled

    with pytest.raises(Cancelled):
        analyse(kind, *noisy_line(200), cancel_at_the_last_report, **options)
