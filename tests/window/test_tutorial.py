"""The tour's clicks do what its page says, and the examples that it names exist."""

import json
import re
from pathlib import Path

from tests.window.user import EXAMPLES

TOUR = Path(__file__).parents[2] / "docs" / "tutorial.md"


def test_the_tour_leads_from_five_lines_to_deming(user):
    user.press("Five lines through noisy data")
    for button in ("Which line?", "Add Deming", "Use Deming in the fit"):
        assert f"**{button}**" in TOUR.read_text(encoding="utf-8")
        user.press(button)
    assert [row["Method"] for row in user.table()] == ["Deming"]


def test_each_job_s_example_exists():
    titles = {each["title"] for each in json.loads((EXAMPLES / "examples.json").read_text(encoding="utf-8"))}
    cells = re.findall(r"\| ([^|]+) \| \[.*\) \|$", TOUR.read_text(encoding="utf-8"), re.MULTILINE)
    named = {title for cell in cells for title in cell.split("; ")}
    assert len(named) > 5 and named <= titles
