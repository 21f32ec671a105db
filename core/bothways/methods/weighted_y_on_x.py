"""Weighted least squares."""

from bothways.fitting.findings import ErrorForm, Inputs
from bothways.fitting.method import RESAMPLED, Invariance, Method
from bothways.fitting.weighted import chi_square
from bothways.fitting.weighted.least_squares import ESTIMATOR, direction, with_relative_weights
from bothways.points.measured import Known

METHOD = Method(
    id="weighted-y-on-x",
    name="Weighted Y on X",
    definition="minimises the squared vertical distances, each over its point's error SD",
    assumes="X is exact, and each point's error in Y is known.",
    use_when="You calibrate against exact standards, and some readings are more precise than others.",
    reference="ISO/TS 28037:2010. Determination and use of straight-line calibration functions.",
    estimator=ESTIMATOR,
    direction=direction,
    analytic=chi_square.analytic,
    intervals=("analytic", "jackknife", *RESAMPLED),
    options=(chi_square.SCALE_ERRORS,),
    needs=Known.Y,
    invariance=Invariance.SHIFT | Invariance.UNITS,
    one_sided=True,
    minimises_distances=True,
    uses=Inputs(y_error=ErrorForm.PER_POINT, cv_of_fitted=True),
    weights=chi_square.weights,
    reading_sds=chi_square.reading_sds,
    variant=with_relative_weights,
    goodness_of_fit=chi_square.goodness_of_fit,
)
