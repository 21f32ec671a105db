import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.analyses.optimise.analysis import classic_set_ups
from bothways.methods.registry import METHODS
from tests.methods.cases import errors_for, uneven_errors
from tests.support import WORKED_X, WORKED_Y, noisy_line

X, Y = noisy_line(30, noise=8)
both_algorithms = pytest.mark.parametrize("algorithm", ["gradient", "simplex"])
CLOSED_FORMS = {
    "y-on-x": np.polyfit(X, Y, 1)[0],
    "x-on-y": 1 / np.polyfit(Y, X, 1)[0],
    "orthogonal": np.divide(*np.linalg.eigh(np.cov(Y, X))[1][:, 1]),
}


@both_algorithms
@pytest.mark.parametrize("method", CLOSED_FORMS)
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e7, 1), (0, 1e-6)])
@pytest.mark.parametrize("start", [(None, None), (-50, 1000), (1e4, -1e6), (0, 0)])
def test_it_meets_the_closed_form(method, algorithm, shift, scale, start):
    x, y = X * scale + shift, Y * scale + shift
    found = bothways.optimise(
        x, y, method=method, algorithm=algorithm, start_slope=start[0], start_intercept=start[1]
    )
    assert found.converged and found.slope == approx(CLOSED_FORMS[method], rel=1e-6)
    assert found.line.y_at(x.mean()) == approx(y.mean(), abs=1e-6 * y.std())


@pytest.mark.parametrize("method", [name for name, each in METHODS.items() if each.minimises_distances])
@pytest.mark.parametrize("through_origin", [False, True])
def test_every_method_that_minimises_distances(method, through_origin):
    options = errors_for(method, *uneven_errors(30)) | {
        "through_origin": through_origin and METHODS[method].through_origin
    }
    found = bothways.optimise(X, Y, method=method, **options)
    assert found.converged and found.slope == approx(found.closed_form.slope, rel=1e-6)


def test_the_trace_starts_level_through_the_centroid_and_descends():
    trace = bothways.optimise(WORKED_X, WORKED_Y).as_json()["trace"]
    assert (trace[0]["slope"], trace[0]["intercept"], trace[0]["objective"]) == approx((0, 30, 1000))
    assert (
        trace[-1]["objective"] == approx(360) and np.diff([step["objective"] for step in trace]).max() < 1e-9
    )


@both_algorithms
@pytest.mark.parametrize(
    ("bounds", "line"),
    [
        ({"slope_max": 5}, (5, 15)),
        ({"slope_min": 9}, (9, 3)),
        ({"intercept_max": 0}, (530 / 55, 0)),
        ({"intercept_min": 20}, (230 / 55, 20)),
        ({"intercept_max": 0, "slope_max": 5}, (5, 0)),
    ],
)
def test_a_bound_is_reported_and_gives_the_best_line_within_it(algorithm, bounds, line):
    found = bothways.optimise(WORKED_X, WORKED_Y, algorithm=algorithm, **bounds)
    assert (found.outcome, found.converged) == ("bound", False)
    assert (found.slope, found.intercept) == approx(line, abs=1e-5)


@both_algorithms
@pytest.mark.parametrize("method", CLOSED_FORMS)
def test_bounds_that_leave_room_change_nothing(algorithm, method):
    bounds = {"slope_min": 0, "slope_max": 30, "intercept_min": -500, "intercept_max": 500}
    found = bothways.optimise(X, Y, method=method, algorithm=algorithm, **bounds)
    assert found.converged and found.slope == approx(CLOSED_FORMS[method], rel=1e-6)


@both_algorithms
@pytest.mark.parametrize("tolerance", [1e-9, 0.05])
def test_no_tolerance_turns_a_limit_into_convergence(algorithm, tolerance):
    options = {"algorithm": algorithm, "tolerance": tolerance}
    stopped = bothways.optimise(X, Y, max_steps=1, start_slope=3, start_intercept=-50, **options)
    assert stopped.outcome == "step limit" and len(stopped.trace) == 2
    assert bothways.optimise(X, Y, slope_max=0.9, **options).outcome == "bound"


def test_the_classic_set_ups():
    data = bothways.generate()
    slopes = [bothways.optimise(data=data, **each.changes).slope for each in classic_set_ups(data)]
    assert slopes == approx(
        [np.polyfit(data["x"], data["yn"], 1)[0], 1 / np.polyfit(data["y"], data["xn"], 1)[0]]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "theil-sen"}, "minimises a sum of squares"),
        ({"slope_min": 2, "slope_max": 1}, "less than"),
        ({"slope_min": 2, "start_slope": 1}, "outside its bounds"),
    ],
)
def test_a_bad_set_up_is_explained(options, message):
    with pytest.raises(bothways.BothwaysError, match=message):
        bothways.optimise(X, Y, **options)
