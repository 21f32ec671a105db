"""The API shows what it takes and gives, and its results can be sent to another process."""

import inspect
import pickle
import subprocess
import sys

import pytest

import bothways
from bothways.analyses.registry import KINDS
from bothways.methods.registry import METHODS
from tests.support import noisy_line

X, Y = noisy_line(24)
CALLS = {
    "every method": lambda: bothways.fit(X, Y, method=list(METHODS), x_cv=0.03, y_cv=0.03, standardise=True),
    "groups": lambda: bothways.fit(X, Y, group=["a", "b"] * 12, interval="bca", predict_y=50),
    "batch": lambda: bothways.fit(X, Y, every_dataset=True),
    "agree": lambda: bothways.agree(X, Y, levels=50, allowable_bias=9, method=["passing-bablok", "deming"]),
    "loop": lambda: bothways.loop(X, Y),
    "optimise": lambda: bothways.optimise(X, Y),
    "simulate": lambda: bothways.simulate(X, Y, replicates=20),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_result_survives_pickling(call):
    fresh, used = call(), call()
    said = repr(used), used.as_json(), used.methods_paragraph()
    for result in (fresh, used):
        copy = pickle.loads(pickle.dumps(result))
        assert (repr(copy), copy.as_json(), copy.methods_paragraph()) == said


def test_another_process_reads_a_result():
    result = bothways.fit([1, 2, 3, 4, 5], [20, 10, 40, 30, 50], method="y-on-x")
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).slope)"
    run = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(result), capture_output=True, check=True
    )
    assert float(run.stdout) == pytest.approx(8)


def test_help_shows_the_keywords_and_the_fields():
    assert {"method", "x_sd", "group", "level"} <= set(inspect.signature(bothways.fit).parameters)
    for kind in KINDS.values():
        assert all(f"{option.key}: " in getattr(bothways, kind.id).__doc__ for option in kind.options)
    result = bothways.fit(X, Y, method="y-on-x")
    assert isinstance(result, bothways.Answer) and isinstance(result.fits[0], bothways.Fit)
    assert all(hasattr(result, name) for name in bothways.Answer.__annotations__)


def test_a_batch_has_the_observations_of_its_first_data_set():
    assert len(bothways.fit(X, Y, every_dataset=True).observations.points) == 24
