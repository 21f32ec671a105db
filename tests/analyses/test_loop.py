import numpy as np
import pytest
from pytest import approx

import bothways
from bothways.analyses import loop
from tests.support import WORKED_X, WORKED_Y


def looped(**options):
    return bothways.loop(WORKED_X, WORKED_Y, **options).fits


def test_the_default_loop_fans_from_x_on_y_to_y_on_x():
    assert [fit.slope for fit in looped()] == approx([12.5, 11.9544062474, 10, 8.3651164207, 8], abs=1e-10)


def test_the_inner_loop_turns_fastest():
    fits = bothways.loop(WORKED_X, [2, 1, 4, 3, 5], over=["x_sd=1,2", "y_sd=2,1"]).fits
    assert [(fit.varied["x_sd"], fit.varied["y_sd"]) for fit in fits] == [(1, 2), (2, 2), (1, 1), (2, 1)]
    assert [fit.slope for fit in fits] == approx([0.8664640249, 1, 1, 1.1541160062])


def test_a_loop_over_methods():
    assert [fit.slope for fit in looped(over="method=x-on-y,y-on-x")] == approx([12.5, 8])


@pytest.mark.parametrize(
    ("over", "values"), [("yfe=0:0.3:4", [0, 0.1, 0.2, 0.3]), ("yfe=0.01:1:3:log", [0.01, 0.1, 1])]
)
def test_steps(over, values):
    assert [fit.varied["yfe"] for fit in looped(over=over)] == values


@pytest.mark.parametrize(("key", "values"), [("x_noise", [0, 30]), ("n_max", [10, 50]), ("seed", [3, 4])])
def test_a_generator_parameter_draws_new_points(key, values):
    fits = bothways.loop(data=bothways.generate(y_slope=3), over={key: values}, method="y-on-x").fits
    for fit, value in zip(fits, values, strict=True):
        data = bothways.generate(y_slope=3, **{key: value})
        assert fit.slope == approx(np.polyfit(data["xn"], data["yn"], 1)[0])


@pytest.mark.parametrize(
    ("over", "message"),
    [
        ("x_noise=1,2", "generated data set"),
        ("colour=1", "cannot vary"),
        ("yfe=", "no values"),
        ("yfe=0,2", "from 0 to 1"),
        ("yfe=0:1:3:log", "zero"),
        ("yfe=0:1", "first:last:count"),
        (["yfe=0,1", "yfe=0.5"], "different things"),
        (["yfe=0:1:200", "level=0.5:0.9:200"], "40,000 runs"),
        (["yfe=0:1:10000", "level=0.5:0.9:10000"], "100,000,000 runs"),
    ],
)
def test_a_bad_loop_is_explained(over, message):
    with pytest.raises(bothways.BothwaysError, match=message):
        looped(over=over)


def test_only_runs_with_their_own_points_count_against_memory(monkeypatch):
    monkeypatch.setattr(loop, "MAX_POINTS_KEPT", 300)
    data = bothways.generate()
    assert len(bothways.loop(data=data, over="x_sd=1:9:9", y_sd=1).fits) == 9
    with pytest.raises(bothways.BothwaysError, match="more than 300 points"):
        bothways.loop(data=data, over="x_noise=1:9:9")
