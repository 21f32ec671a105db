"""The median of the absolute pairwise slopes."""

from bothways.fitting.method import Invariance, Method
from bothways.fitting.ranks import EQUIVARIANT
from bothways.fitting.ranks import estimator as ranks

ESTIMATOR = ranks.FromRanks.by(EQUIVARIANT)

METHOD = Method(
    id="passing-bablok-equivariant",
    name="Equivariant Passing-Bablok",
    definition="has the median of the absolute pairwise slopes, with the sign of Kendall's tau",
    assumes="The errors in X and Y have the same shape, with sizes in the ratio of the slope.",
    use_when="You want a line that resists outliers, and the two methods report on different scales.",
    reference="Bablok W, Passing H, Bender R, Schneider B (1988). A general regression procedure for method "
    "transformation. Journal of Clinical Chemistry and Clinical Biochemistry 26, 783–790.",
    estimator=ESTIMATOR,
    direction=ranks.along_reflection,
    analytic=ranks.analytic,
    formulas={"sandwich": ESTIMATOR.sandwich},
    intervals=ranks.INTERVALS,
    invariance=Invariance.SHIFT | Invariance.UNITS,
    through_origin=False,
    resists_outliers=True,
    remarks=ranks.remarks,
)
