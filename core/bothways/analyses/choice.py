"""Which methods an analysis uses."""

import numpy as np

from bothways.analyses.result import Action
from bothways.fitting.exact_points import contradicting_count
from bothways.fitting.method import STANDARDISE, Method
from bothways.inference.fit import Fit
from bothways.methods import registry
from bothways.methods.registry import DIAL, METHOD, METHODS, USUAL
from bothways.methods.yfe import YFE
from bothways.options import Settings
from bothways.points.declared_errors import X, Y
from bothways.points.measured import Known
from bothways.points.observations import Observations
from bothways.points.points import Points
from bothways.points.weights import is_weighted


def mixes_units(observations: Observations) -> bool:
    """Whether a distance in the plane would add unlike quantities. On log-log axes, slopes have no unit."""
    settings = observations.settings
    if settings[STANDARDISE] or (settings[X.log] and settings[Y.log]):
        return False
    if observations.x_time or observations.y_time:
        return not (observations.x_time and observations.y_time)
    x_unit, y_unit = (
        each.unit.replace(" ", "").replace("l", "L") for each in (observations.x, observations.y)
    )
    return bool(x_unit and y_unit) and x_unit != y_unit


def usual_methods(observations: Observations) -> list[Method]:
    points, settings = observations.points, observations.settings
    if is_weighted(settings):
        return [registry.Y_ON_X]
    dial = [DIAL] if YFE in settings else []
    if points.robust and Known.BOTH in points.known and not points.through_origin:
        return [registry.FOR_REAL_SCATTER, *dial]
    usual = [method for method in USUAL if method.standardised is None or not mixes_units(observations)]
    return usual if METHOD in settings else usual + dial


def method_for_errors(points: Points) -> Method:
    """The method that is defined on errors of the form declared."""
    errors = (points.x_error, points.y_error)
    if all(error.constant is not None and np.ndim(error.sd) == 0 for error in errors):
        return registry.FOR_ONE_SD
    if not points.is_plain or contradicting_count(points):
        return registry.FOR_REAL_SCATTER
    by_cv = Known.CVS in points.known and len(points) and min(points.x.min(), points.y.min()) > 0
    return registry.FOR_ONE_CV if by_cv else registry.FOR_POINT_ERRORS


def add_method(method: Method, fits: list[Fit]) -> Action | None:
    ids = list(dict.fromkeys(fit.method for fit in fits))
    return None if method.id in ids else Action(f"Add {method.name}", {METHOD.key: (*ids, method.id)})


def chosen_methods(settings: Settings, default: list[Method]) -> list[Method]:
    named = (default if name == "default" else [METHODS[name]] for name in settings[METHOD])
    return list(dict.fromkeys(method for methods in named for method in methods))
