"""The median of the pairwise slopes."""

from bothways.fitting.method import Invariance, Method, vertically
from bothways.fitting.ranks import THEIL_SEN
from bothways.fitting.ranks import estimator as ranks

ESTIMATOR = ranks.FromRanks.by(THEIL_SEN)

METHOD = Method(
    id="theil-sen",
    name="Theil-Sen",
    definition="has the median of the slopes between all pairs of points",
    assumes="X is exact. The errors in Y may have any shape.",
    use_when="You would use Y on X but for outliers. Error in X makes it too shallow in the same way.",
    reference="Sen PK (1968). Estimates of the regression coefficient based on Kendall's tau. "
    "Journal of the American Statistical Association 63, 1379–1389.",
    estimator=ESTIMATOR,
    direction=vertically,
    analytic=ranks.analytic,
    formulas={"sandwich": ESTIMATOR.sandwich},
    intervals=ranks.INTERVALS,
    invariance=Invariance.SHIFT | Invariance.UNITS,
    through_origin=False,
    resists_outliers=True,
    remarks=ranks.remarks,
    one_sided=True,
)
