"""What the standards say of their scatter: the weights that suit it, and what else it could be."""

from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Value
from bothways.points.moments import measure, restricted_likelihood
from bothways.points.points import Points

POWERS = {"none": 0, "1/x": 1, "1/x2": 2}
"""The variance of a reading goes as x to this power."""
MIN_STANDARDS = 4
WIDE_RANGE = 30
"""Over a wider range than this, few instruments scatter evenly, so even scatter is not presumed."""
EVIDENCE = 1.0
"""The gain in log likelihood that outweighs a presumption."""
KNEES = 12


@dataclass(frozen=True, eq=False)
class ScatterModels:
    """In each model a reading's SD is scale·√(knee² + x²)^power, and no less than at the lowest standard."""

    scales: Floats
    knees: Floats
    powers: Floats
    lowest: float

    def sds_at(self, x: Value) -> Floats:
        """The models run along the last axis."""
        return np.asarray(self.scales * np.hypot(self.knees, np.maximum(x, self.lowest)) ** self.powers)


@np.errstate(all="ignore")
def _why_no_choice(x: Floats, y: Floats) -> str:
    if len(x) and x.min() < 0:
        return "some standards are below 0"
    x, y = x[x > 0], y[x > 0]
    if len(x) < MIN_STANDARDS or not np.ptp(x):
        return "there are too few standards to judge the scatter"
    if not measure(x, y).unexplained > 1e-14:
        return "the standards lie exactly on a line"
    return ""


@np.errstate(all="ignore")
def choose_weights(x: Floats, y: Floats) -> tuple[str, str]:
    """A key of `POWERS`, and the words that complete "because…". Blanks take no part."""
    if why := _why_no_choice(x, y):
        return "none", why
    x, y = x[x > 0], y[x > 0]
    scores = {}
    for key, power in POWERS.items():
        weights = (x.max() / x) ** power
        scores[key] = restricted_likelihood(measure(x, y, weights=weights), weights)
    presumed, extent = ("1/x2", "wide") if x.max() > WIDE_RANGE * x.min() else ("none", "narrow")
    best = max(scores, key=lambda key: scores[key])
    if scores[best] - scores[presumed] < EVIDENCE and best != presumed:
        return presumed, f"the standards' scatter is unclear, and their range is {extent}"
    how = {"none": "is even", "1/x": "grows as the root of the level", "1/x2": "grows in step with the level"}
    return best, f"the standards' scatter {how[best]}"


@np.errstate(all="ignore")
def plausible_scatter(points: Points) -> ScatterModels | None:
    """The models that the standards do not rule out, or None if they cannot tell.

    Those tried are the weightings, and SDs that are constant below a knee and proportional above it. A model
    is kept if its restricted log likelihood is within 1 of the best. With more standards the best is safer to
    rely on, and that margin shrinks, at a rate that simulation set to keep a 95% interval above 92%.
    """
    x, y = points.x, points.y
    if _why_no_choice(x, y):
        return None
    lowest = float(x[x > 0].min())
    knees = np.append(np.zeros(len(POWERS)), np.geomspace(lowest / 2, x.max(), KNEES))
    powers = np.append(np.array(list(POWERS.values())) / 2, np.ones(KNEES))
    scales = np.hypot(knees, x.max()) ** -powers
    scores = np.empty(len(scales))
    for index, sds in enumerate(ScatterModels(scales, knees, powers, lowest).sds_at(x[:, None]).T):
        weights = sds**-2
        m = measure(x, y, through_origin=points.through_origin, weights=weights)
        scores[index] = restricted_likelihood(m, weights, points.through_origin)
        scales[index] *= m.least_residual_root / np.sqrt(points.df)
    if not np.isfinite(scores).all():
        return None
    kept = scores >= scores.max() - min(1, 6 / points.df)
    return ScatterModels(scales[kept], knees[kept], powers[kept], lowest)
