"""Figures with a like panel for each group or data set."""

import math

from bothways.output.figures.figure import Figure, Panel

MAX_PANELS = 48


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
