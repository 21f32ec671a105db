"""The methods paragraph says only what was done."""

import numpy as np
import pytest

import bothways

RNG = np.random.default_rng(0)
TRUE = np.linspace(10, 40, 30)
DATA = {
    "x": TRUE + RNG.normal(0, 0.5, 30),
    "y": TRUE + RNG.normal(0, 0.5, 30),
    "sy": RNG.uniform(0.3, 0.7, 30),
    "rho": np.full(30, 0.3),
    "two": ["a", "b"] * 15,
    "three": ["a", "b", "c"] * 10,
}


def paragraph(**options):
    return bothways.fit("x", "y", data=DATA, **options).methods_paragraph()


def test_errors_are_claimed_only_for_the_lines_that_used_them():
    errors = {"x_sd": 0.5, "y_sd_column": "sy", "error_correlation_column": "rho"}
    assert "error" not in paragraph(method="y-on-x", **errors)
    weighted = paragraph(method="weighted-y-on-x", **errors)
    assert "The error in Y was taken from the column sy" in weighted
    assert "error in X" not in weighted and "correlations" not in weighted
    said = paragraph(method=["y-on-x", "deming", "york"], **errors)
    assert "For Deming and York, the error in X was taken as an SD of 0.5." in said
    assert "For Deming, the error in Y was taken from the column sy (1σ), and reduced to the root" in said
    assert "For York, the errors' correlations" in said


def test_each_line_names_the_declaration_that_it_took():
    said = paragraph(method=["deming", "weighted-deming"], x_sd=0.5, y_sd=0.5, x_cv=0.02, y_cv=0.02)
    assert "For Deming, the error in X was taken as an SD of 0.5." in said
    assert "For Weighted Deming, the error in X was taken as a CV of 2%" in said


@pytest.mark.parametrize("name", ["row filter flow", "t on 12, z", "by hand"])
def test_a_columns_name_is_only_text(name):
    data = {name: [1, 2, None, 4, 5, 6], "y": [1, 3, 2, 5, 4, 7]}
    said = bothways.fit(name, "y", data=data).methods_paragraph()
    assert f"We left out 1 row in which {name} is blank." in said


def test_the_interval_is_the_one_that_was_made_with_its_reason():
    assert "ranks" not in paragraph(method="passing-bablok", interval="bootstrap")
    assert "from ranks" in paragraph(method="passing-bablok", interval="analytic")
    x = np.geomspace(1, 100, 60)
    y = x * np.random.default_rng(1).normal(1, 0.1, 60)
    assert "because the scatter grows" in bothways.fit(x, y, method="y-on-x").methods_paragraph()
    assert "because" not in bothways.fit(x, y, method="y-on-x", interval="analytic").methods_paragraph()


def test_times_are_named_with_their_unit_and_origin():
    days = np.datetime64("2020-03-01") + np.arange(30, dtype="m8[D]")
    said = bothways.fit("day", "y", data={"day": days, "y": DATA["y"]}).methods_paragraph()
    assert "day (X, days since 2020-03-01)" in said


def test_weights_and_subjects_are_named_where_they_were_used():
    said = paragraph(method=["y-on-x", "orthogonal"], weights="1/x2")
    assert "For Y on X (weights 1/x²), each point was weighted in proportion to 1/x²." in said
    assert "weight" not in paragraph(method="orthogonal", weights="1/x2")
    assert "same three were taken to come from one subject" in paragraph(method="y-on-x", subject="three")
    assert "subject" not in paragraph(method="y-on-x", subject="three", interval="analytic")


def test_holms_correction_is_claimed_only_for_pairs():
    assert "Holm" in paragraph(group="three") and "Holm" not in paragraph(group="two")
    assert "Welch" in paragraph(group="two")
    assert "Welch" not in paragraph(group="two", method="geometric-mean", interval="analytic")
