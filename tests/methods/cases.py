"""Every method in every form, and a way to fit any of them to the same points."""

import numpy as np
import pytest

from bothways.analyses.registry import KINDS
from bothways.api.inputs import gather
from bothways.methods.registry import METHODS
from bothways.options import Settings
from bothways.points.measured import Known
from bothways.progress import unwatched

every_method = pytest.mark.parametrize("method", METHODS)
OTHER_FORMS = [
    ("yfe", {"yfe": 0.0}),
    ("yfe", {"yfe": 0.8}),
    ("bisector", {"standardise": True}),
    ("orthogonal", {"standardise": True}),
    *(("bces", {"variant": variant}) for variant in ("x-on-y", "bisector", "orthogonal")),
]
FORMS = [
    *((method, {}) for method in METHODS),
    *OTHER_FORMS,
    *((method.id, {"through_origin": True}) for method in METHODS.values() if method.through_origin),
]
every_form = pytest.mark.parametrize(
    ("method", "options"),
    FORMS,
    ids=[" ".join([name, *(f"{k}={v}" for k, v in o.items())]) for name, o in FORMS],
)
every_interval = pytest.mark.parametrize(
    ("method", "interval"), [(method.id, kind) for method in METHODS.values() for kind in method.intervals]
)


def errors_for(method, x_sd=2.0, y_sd=3.0):
    """The keywords that declare the errors that this method needs."""
    needs = METHODS[method].needs
    if needs == Known.CVS:
        return {"x_cv": 0.03, "y_cv": 0.04}
    return {"x_sd": x_sd, "y_sd": y_sd} if needs else {}


def analyse(kind, x, y, progress=unwatched, **options):
    """The result, even if it holds no line."""
    options |= {"x": x, "y": y}
    dataset = gather(None, options, Settings())[0]
    return KINDS[kind].run(dataset, Settings.parse(KINDS[kind].options, options), progress)


def fit_by(method, x, y, x_sd=2.0, y_sd=3.0, **options):
    return analyse("fit", x, y, method=method, **errors_for(method, x_sd, y_sd), **options).fits[0]


def uneven_errors(n, seed=0):
    return np.random.default_rng(seed).uniform(1, 3, (2, n))
