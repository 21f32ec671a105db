"""Points whose errors are all 0. A line that is weighted by the errors must pass through them."""

import numpy as np

from bothways.errors import NoAnswerError
from bothways.points.moments import measure
from bothways.points.points import Points


@np.errstate(all="ignore")
def contradicting_count(points: Points) -> int:
    """How many exact points there are among inexact ones, if no line passes through them all; else 0."""
    x_sd, y_sd = points.x_error.sd, points.y_error.sd
    if points.x.ndim > 1 or points.has_proportional_errors or np.all(y_sd) or np.all(x_sd):
        return 0
    exact = np.broadcast_to(np.equal(x_sd, 0) & np.equal(y_sd, 0), points.x.shape)
    count = int(np.count_nonzero(exact))
    if not 1 < count < len(points):
        return 0
    r = measure(points.x[exact], points.y[exact], points.through_origin).r
    return count if 0 < abs(r) < 1 - 1e-12 else 0


def check_exact_points(points: Points) -> None:
    if count := contradicting_count(points):
        raise NoAnswerError(
            f"{count:,} points have errors of 0, which means exact, and no line passes through them all. "
            "If 0 stands for not known, leave those rows out, or use the intrinsic-scatter line."
        )
