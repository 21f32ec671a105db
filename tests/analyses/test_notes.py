"""Each note fires when it should, and its action answers it."""

import numpy as np
import pytest
from scipy import signal

import bothways
from tests.methods.cases import analyse

X = np.random.default_rng(0).uniform(10, 100, 80)
NOISE = np.random.default_rng(1).normal(size=80)
ERRORS = {"x_sd": 0.1, "y_sd": 1}


def note_about(words, x, y, **options):
    return next((note for note in analyse("fit", x, y, **options).notes if words in note.text), None)


@pytest.mark.parametrize(
    ("words", "y", "options"),
    [
        ("follow a curve", X**2 * np.exp(0.02 * NOISE), {}),
        ("scatter grows", X * (1 + 0.1 * NOISE), {"interval": "analytic"}),
        ("not independent", X + signal.lfilter([1], [1, -0.8], NOISE), {}),
        ("cannot be told from zero", NOISE, {}),
    ],
)
def test_a_note_fires_and_its_action_ends_it(words, y, options):
    note = note_about(words, X, y, **options)
    assert note.warning and note_about(words, X, y, **options | note.action.changes) is None


def test_ties_that_pin_the_intercepts_limit_offer_the_bootstrap():
    x, y, options = (
        (X / 8).round(),
        ((X + 8 * NOISE) / 8).round(),
        {"method": "passing-bablok", "interval": "analytic"},
    )
    note = note_about("intercept's interval", x, y, **options)
    assert note.warning and note_about("intercept's interval", x, y, **options | note.action.changes) is None
    assert note_about("intercept's interval", X, X + 8 * NOISE, **options) is None
    assert note_about("intercept's interval", x, x, **options) is None


def test_well_behaved_points_get_no_notes():
    assert bothways.fit(X, X + NOISE).notes == bothways.fit(X, X + NOISE, method="york", **ERRORS).notes == []


def test_scatter_that_the_declared_errors_expect_to_grow_is_not_remarked():
    for method in ("york", "weighted-deming"):
        assert not note_about("scatter", X, X * (1 + 0.1 * NOISE), method=method, x_cv=0, y_cv=0.1)


def test_scatter_that_shrinks():
    assert note_about("scatter shrinks", X, X + (101 - X) * NOISE / 10)


@pytest.mark.parametrize("point", [(3000, 3000), (100, 130)])
def test_the_row_that_drives_the_fit_is_named(point):
    x, y = [np.nan, *X, point[0]], [0, *(X + NOISE), point[1]]
    assert note_about("Row 82 drives", x, y).action.exclude == (81,)
    assert not note_about("drives", x, y, method="theil-sen")


def test_more_scatter_than_the_errors_explain_offers_intrinsic_scatter():
    note = note_about("more than their errors", X, X + 3 * NOISE, method="york", **ERRORS)
    assert note.action.changes == {"method": ("york", "intrinsic-scatter")}


def test_many_groups_with_too_much_scatter_share_one_note():
    notes = bothways.fit(X, X + 9 * NOISE, method="york", group=np.arange(80) % 8, **ERRORS).notes
    assert sum("more than their errors" in note for note in notes) == 1


def test_a_weak_correlation_matters_only_to_symmetric_lines():
    assert note_about("is weak", X, X - 70 * NOISE)
    assert not note_about("is weak", X, X - 70 * NOISE, method="y-on-x")


@pytest.mark.parametrize("by", ["x", "y"])
def test_sorted_rows_are_not_taken_for_dependent_ones(by):
    y = X + 25 * NOISE
    order = np.argsort(X if by == "x" else y)
    assert not note_about("not independent", X[order], y[order])


def test_declared_errors_that_no_line_uses():
    assert note_about("None of these lines uses", X, X + NOISE, **ERRORS).action.label == "Add Deming"


def test_dependent_rows_are_not_called_a_curve():
    rng, x = np.random.default_rng(2), np.arange(100.0)
    series = [x + signal.lfilter([1], [1, -0.8], rng.normal(size=100)) for _ in range(60)]
    said = [" ".join(bothways.fit(x, y, method="y-on-x").notes) for y in series]
    assert sum("a curve" in text for text in said) <= 3
    assert all("not independent" in text for text in said)


@pytest.mark.parametrize("curve", [np.square, np.log, lambda x: x / (20 + x)])
def test_a_curve_in_sorted_rows_is_a_curve_and_nothing_else(curve):
    x = np.sort(X)
    y = curve(x) + 0.02 * np.std(curve(x)) * NOISE
    assert note_about("follow a curve", x, y) and not note_about("not independent", x, y)


def test_a_curve_does_not_hide_uneven_scatter():
    y = X + X**2 / 60 + X * NOISE / 12
    assert all(note_about(words, X, y, interval="analytic") for words in ("a curve", "scatter grows"))


def test_the_high_points_of_a_constant_cv_are_not_outliers():
    rng = np.random.default_rng(3)
    samples = [(x, rng.normal(x, 0.1 * x)) for x in 10 ** rng.uniform(0, 2, (60, 30))]
    assert sum(bool(note_about("drives", x, y, method="y-on-x")) for x, y in samples) <= 4


def test_forcing_the_origin():
    assert note_about("have an intercept", X, X + 3 + NOISE, through_origin=True)
    assert not note_about("have an intercept", X, X + NOISE, through_origin=True)
    assert note_about("goes through (1, 1)", X, X + NOISE, through_origin=True, log_x=True, log_y=True)


def test_errors_far_larger_than_the_scatter():
    note = note_about("far less", X, X + NOISE / 3, method="york", **ERRORS)
    assert not note_about("far less", X, X + NOISE / 3, method="york", **ERRORS | note.action.changes)
