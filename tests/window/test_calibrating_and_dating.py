"""A calibration and an age, by mouse."""

import pytest


def test_a_calibration_reads_a_typed_unknown(worked):
    worked.menu("Analysis", "New Calibration")
    assert worked.table()[0]["Slope"].startswith("8")
    worked.type("predict_x", "30")
    worked.tab("Unknowns")
    assert float(worked.table(on_page=True)[0]["x"]) == pytest.approx(3)
    for tab in ("Standards", "Limits", "Details"):
        worked.tab(tab)
        assert worked.results.content.tables


@pytest.mark.parametrize("name", ["ReOs1", "ReOs2"])
def test_an_age_in_one_click(user, shared, name):
    user.drop(shared / "real" / f"{name}.csv")
    user.press("Give the Re-Os age")
    assert user.table(1)[0]["Age, Ma"] == "153.5"
