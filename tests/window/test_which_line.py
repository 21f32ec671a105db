from bothways_gui.results import State


def test_one_click_says_where_the_scatter_lies_and_one_more_uses_the_line(user, scattered_in_y):
    user.drop(scattered_in_y)
    user.press("Which line?")
    assert "Where does the scatter lie?" in user.notes
    user.press("It is in Y")
    assert user.results.state is State.CURRENT and "Where does" not in user.notes
    user.press("Use Y on X in the fit")
    assert [row["Method"] for row in user.table()] == ["Y on X"]
