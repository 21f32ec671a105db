"""A quick part of benchmarks/validation.py: the cases on which the textbook's intervals fail worst."""

import importlib
from pathlib import Path

import pytest

RUNS = 300
CASES = [
    ("theil-sen", "two decades, SD", 60),
    ("passing-bablok", "rounded", 60),
    ("passing-bablok-equivariant", "skewed, CV", 20),
    ("passing-bablok", "two decades, CV", 20),
    ("geometric-mean", "normal, CV", 20),
    ("method comparison", "normal, CV", 50),
    ("comparison, 2 to 500, SD", "", 40),
    ("comparison, duplicates, SDs 0.7 and 2.8", "", 40),
    ("comparison, potassium to 0.1", "", 40),
    ("weighted-y-on-x, CV 10%", "", 100),
    ("weighted-deming, slope 18", "", 50),
    ("york, r = 0.5", "", 50),
    ("y-on-x, CV, skewed", "", 30),
    ("y-on-x, subjects with 5 rows", "", 12),
    ("y-on-x, autocorrelation 0.6", "", 100),
    ("linearity, rounded", "", 100),
    ("limits, three groups", "y-on-x", 30),
    ("ten groups of five, geometric-mean", "", 5),
]


@pytest.fixture
def validation(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("validation")


@pytest.mark.parametrize(("name", "label", "n"), CASES)
def test_defaults_hold_the_truth(validation, name, label, n):
    """So few runs can show only that a figure is within two standard errors of its range."""
    (row,) = (row for row in validation.ROWS if (row.name, row.label) == (name, label))
    for figure in validation.measure(row, n, RUNS, stages=(1,)):
        assert figure.excess < 2 and figure.unanswered < 1, figure
        # A rank estimate from rounded values sticks at 1, so its spread says nothing of the width needed.
        assert label == "rounded" or not figure.width > 1.5 * figure.needed, figure
