"""York regression, at the global minimum of χ²."""

from bothways.fitting import chi_square
from bothways.fitting.findings import POINT_ERRORS
from bothways.fitting.line import Line
from bothways.fitting.method import Method, by_errors
from bothways.fitting.problem import Problem
from bothways.fitting.reweighted import Reweighted
from bothways.fitting.york_search import best_line
from bothways.points.points import Known


def fit(problem: Problem) -> Line:
    """The least χ² = Σ (y − a − bx)² / (vy − 2bc + b²vx)."""
    return chi_square.assess(problem.points, best_line(problem))


ESTIMATOR = Reweighted(fit, chi_square.adjust)
METHOD = Method(
    id="york",
    name="York",
    definition="has the least χ², given each point's errors in X and Y and their correlation",
    assumes="Every point's errors are known, and they are the only cause of scatter.",
    use_when="Each point has its own error bars, as on an isochron. An MSWD well above 1 means that "
    "the points scatter more than their errors explain.",
    reference="York D, Evensen NM, López Martínez M, De Basabe Delgado J (2004). Unified equations for the "
    "slope, intercept, and standard errors of the best straight line. American Journal of Physics 72, "
    "367–375.",
    estimator=ESTIMATOR,
    direction=by_errors,
    analytic=chi_square.analytic,
    options=(chi_square.SCALE_ERRORS,),
    needs=Known.BOTH,
    minimises_distances=True,
    uses=POINT_ERRORS,
    weights=ESTIMATOR.weights,
    goodness_of_fit=chi_square.goodness_of_fit,
)
