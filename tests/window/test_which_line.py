import numpy as np

from bothways_gui.results import State


def test_one_click_says_where_the_scatter_lies_and_one_more_uses_the_line(user, tmp_path):
    x = np.linspace(5, 15, 60)
    rows = np.c_[x, x + np.random.default_rng(0).normal(0, 2, 60)]
    np.savetxt(tmp_path / "set.csv", rows, "%.3f", ",", header="x,y", comments="")
    user.drop(tmp_path / "set.csv")
    user.press("Which line?")
    assert "Where does the scatter lie?" in user.notes
    user.press("It is in Y")
    assert user.results.state is State.CURRENT and "Where does" not in user.notes
    user.press("Use Y on X in the fit")
    assert [row["Method"] for row in user.table()] == ["Y on X"]
