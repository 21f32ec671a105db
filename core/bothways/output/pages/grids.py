"""Figures with a like panel for each group or data set."""

import math
from dataclasses import replace

from bothways.output.figures.figure import Dots, Figure, Panel

MAX_PANELS = 48


def as_one_of_many(panel: Panel, title: str) -> Panel:
    """It takes the shape of its neighbours, and leaves the list of excluded rows to the figure."""
    marks = [
        replace(mark, label="Excluded") if isinstance(mark, Dots) and mark.hollow else mark
        for mark in panel.marks
    ]
    return replace(panel, marks=marks, title=title, key="", height=1.0, square=False, equal_aspect=False)


def grid(panels: list[Panel], total: int, what: str = "") -> Figure:
    """The panels are for the first of `total`, which are `what`."""
    if len(panels) < 4:
        columns = len(panels)
    elif len(panels) == 4:
        columns = 2
    else:
        columns = min(math.ceil(math.sqrt(len(panels) * 1.3)), 6)
    caption = f"The first {len(panels)} of {total:,} {what}".strip() if total > len(panels) else ""
    return Figure(panels, columns, caption=caption)
