"""Choosing a calibration's weights from the scatter of its standards."""

from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Value
from bothways.points.moments import measure

POWERS = {"none": 0, "1/x": 1, "1/x2": 2}
"""The variance of a reading goes as x to this power."""
MIN_STANDARDS = 4
WIDE_RANGE = 30
"""Over a wider range than this, few instruments scatter evenly, so even scatter is not presumed."""
EVIDENCE = 1.0
"""The gain in log likelihood that outweighs a presumption."""


@dataclass(frozen=True)
class TwoComponent:
    """A reading's SD is √(σ₀² + (c·x)²): constant near 0, and proportional far from it."""

    at_zero: float
    per_x: float

    def sd_at(self, x: Value) -> Value:
        return np.hypot(self.at_zero, self.per_x * x)


def restricted_likelihood(x: Floats, y: Floats, weights: Floats) -> float:
    """−½[(n − 2) ln Σwe² − Σ ln w + ln Σw + ln Sxx]."""
    m = measure(x, y, weights=weights)
    squares = m.sy**2 * m.unexplained
    return -0.5 * float((len(x) - 2) * np.log(squares) - np.log(weights).sum() + np.log(m.n * m.sx**2))


def _weights(x: Floats, key: str) -> Floats:
    return np.asarray((x / x.max()) ** -float(POWERS[key]))


@np.errstate(all="ignore")
def likelier_scatter(x: Floats, y: Floats, chosen: str) -> TwoComponent | None:
    """Scatter in two parts, if it describes the standards better than the chosen weights do."""
    x, y = x[x > 0], y[x > 0]
    if chosen == "none" or len(x) <= MIN_STANDARDS:
        return None
    knees = np.geomspace(x.min() / 3, x.max(), 40)
    scores = np.array([restricted_likelihood(x, y, 1 / (1 + (x / knee) ** 2)) for knee in knees])
    if not scores.max() - restricted_likelihood(x, y, _weights(x, chosen)) > EVIDENCE / 2:
        return None
    knee = knees[scores.argmax()]
    m = measure(x, y, weights=1 / (1 + (x / knee) ** 2))
    at_zero = float(m.sy * np.sqrt(m.unexplained / (len(x) - 2)))
    return TwoComponent(at_zero, at_zero / knee)


@np.errstate(all="ignore")
def choose_weights(x: Floats, y: Floats) -> tuple[str, str]:
    """A key of `POWERS`, and the words that complete "because…". Blanks take no part."""
    if len(x) and x.min() < 0:
        return "none", "some standards are below 0"
    x, y = x[x > 0], y[x > 0]
    if len(x) < MIN_STANDARDS or not np.ptp(x):
        return "none", "there are too few standards to judge the scatter"
    if not measure(x, y).unexplained > 1e-14:
        return "none", "the standards lie exactly on a line"
    wide = x.max() > WIDE_RANGE * x.min()
    scores = {key: restricted_likelihood(x, y, _weights(x, key)) for key in POWERS}
    presumed = "1/x2" if wide else "none"
    best = max(scores, key=lambda key: scores[key])
    if scores[best] - scores[presumed] < EVIDENCE and best != presumed:
        return presumed, "the standards' scatter is unclear, and their range is " + (
            "wide" if wide else "narrow"
        )
    how = {"none": "is even", "1/x": "grows as the root of the level", "1/x2": "grows in step with the level"}
    return best, f"the standards' scatter {how[best]}"
