"""Limits, outliers and the posterior, by mouse."""

import numpy as np
import pytest

from bothways.project.appearance import BAND
from tests.likelihood.test_limits import SURVREG, X, Y


def only(user, method):
    methods = user.workspace.settings.methods
    for key in dict.fromkeys([method, *methods.ticked]):
        if methods.boxes[key].isChecked() != (key == method):
            user.click(methods.boxes[key])
            user.wait()
    return user.results.content.presentation.result.fits[0]


def test_written_limits_are_used_drawn_and_follow_the_dial(user):
    user.paste("x\ty\n" + "\n".join(f"{x}\t{y}" for x, y in zip(X, Y, strict=True)))
    assert {"Upper limits", "Lower limits"} <= set(user.legend) and "7 of the 18 points" in user.notes
    user.drag_dial(1)
    assert user.results.content.presentation.figures.selected[0].slope == pytest.approx(SURVREG[1])


def test_the_note_about_an_outlier_offers_a_robust_fit(user):
    y = 2 * np.arange(20) + np.cos(np.arange(20) * 2.4) + 30 * (np.arange(20) == 18)
    user.paste("x\ty\n" + "\n".join(f"{x}\t{each}" for x, each in enumerate(y)))
    user.press("Use a robust fit")
    assert "Discounted outliers" in user.legend
    user.press("Show the points")
    assert [row["x"] for row in user.table(on_page=True)] == ["18"]


def test_the_black_holes(user, shared):
    user.drop(shared / "real" / "black-holes.csv")
    user.choose("x", "SIG")
    user.choose("y", "MBH")
    user.tab("Data")
    user.type(user.workspace.data.filter, "SELECTED = 1")
    user.tab("Plot")
    user.press("Use it")
    user.press("Use the error columns, as 1σ")
    only(user, "intrinsic-scatter")
    user.press("Tests and derived quantities")
    user.type("pivot", repr(float(np.log10(200))))
    fit = only(user, "intrinsic-scatter")
    assert (fit.n, fit.points.limit_count) == (244, 49)
    assert (fit.slope, fit.intercept, fit.scatter) == pytest.approx((5.43226, 8.31119, 0.48656), abs=6e-6)
    user.workspace.bar.choices[BAND, "scatter"].trigger()
    user.wait()
    assert {"Upper limits", "Real scatter, ±1σ", "95% confidence band"} <= set(user.legend)
    user.press("Intervals")
    user.choose("interval", "Posterior")
    user.tab("Posterior")
    assert [row["Quantity"] for row in user.table()] == ["Slope", "Intercept at 2.30103", "Scatter"]


def test_tully_fisher(user, shared):
    user.drop(shared / "real" / "tully-fisher.mrt")
    user.choose("x", "Vf")
    user.choose("y", "log(Mb)")
    user.tick("log_x")
    user.press("Use the error columns, as 1σ")
    fit = only(user, "intrinsic-scatter")
    assert (fit.n, fit.slope) == pytest.approx((123, 3.70060), abs=6e-6)
    user.choose("scatter_in", "Perpendicular")
    assert only(user, "intrinsic-scatter").slope == pytest.approx(3.75062, abs=6e-6)


def test_hoggs_outliers(user, shared):
    user.drop(shared / "real" / "hogg.txt")
    user.press("Use the error columns, as 1σ")
    user.press("Limits and outliers")
    user.tick("robust")
    fit = only(user, "intrinsic-scatter")
    assert fit.slope == pytest.approx(2.24, abs=0.11) and list(fit.outlier_places) == [1, 2, 3]
