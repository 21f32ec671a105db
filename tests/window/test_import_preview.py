import pytest


@pytest.mark.parametrize(
    ("text", "doubt", "answer", "x"),
    [
        (
            "x,y\n01/02/1970,1\n01/03/1970,2\n01/04/1970,4\n",
            "01/02/1970",
            "Month, day, year",
            [86400, 172800, 259200],
        ),
        ("x,1,2,3,4,5\ny,2,4,7,8,9\n", "may be a row", "Each row is a variable", [1, 2, 3, 4, 5]),
        ("x,y\n754,2\n1,234,7\n2,000,9\n", "1,234", "Commas mark thousands", [754, 1234, 2000]),
    ],
)
def test_one_click_answers_a_question(user, tmp_path, text, doubt, answer, x):
    (tmp_path / "odd.csv").write_text(text)

    def settle(dialog):
        assert doubt in dialog.problem.text() and "--" not in dialog.problem.text()
        assert not dialog.accept_button.isEnabled()
        user.press(answer, dialog)
        user.qtbot.waitUntil(dialog.accept_button.isEnabled)
        user.press("Import", dialog)

    user.expect(settle)
    user.drop(tmp_path / "odd.csv")
    assert user.session.dataset["x"].tolist() == x


def test_one_click_keeps_a_code_as_a_number(user, tmp_path):
    (tmp_path / "coded.csv").write_text("x,y\n1,2\n2,-9999\n3,7\n4,8\n5,11\n")
    user.drop(tmp_path / "coded.csv")
    assert "4 of 5 rows used" in user.status

    def overrule(dialog):
        user.press("Keep Codes as Numbers", dialog)
        user.qtbot.waitUntil(dialog.accept_button.isEnabled)
        user.press("Import", dialog)

    user.expect(overrule)
    user.press("Change…")
    assert "5 of 5 rows used" in user.status
