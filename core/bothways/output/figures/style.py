"""A figure with the user's style applied."""

import math
from dataclasses import replace

from bothways.errors import BothwaysError
from bothways.options import Option, Settings
from bothways.output.figures.figure import Axis, Figure
from bothways.project import appearance as look


def styled(figure: Figure, style: Settings) -> Figure:
    """The labels and limits are those of the first panel, and of any that has the same axis."""

    def restyled(axis: Axis, label: str | None, *limits: Option[float | None]) -> Axis:
        ends = [style[option] for option in limits]
        if axis.log and any(end is not None and end <= 0 for end in ends):
            raise BothwaysError("The limits of a log axis must be above zero.")
        low, high = (
            own if end is None else math.log10(end) if axis.log else end
            for end, own in zip(ends, axis.limits, strict=True)
        )
        return replace(axis, label=axis.label if label is None else label, limits=(low, high))

    first = figure.panels[0]
    x = restyled(first.x, style[look.X_LABEL], look.X_MIN, look.X_MAX)
    y = restyled(first.y, style[look.Y_LABEL], look.Y_MIN, look.Y_MAX)
    panels = [
        replace(panel, x=x if panel.x == first.x else panel.x, y=y if panel.y == first.y else panel.y)
        for panel in figure.panels[: 1 if style[look.MAIN_PANEL_ONLY] else None]
    ]
    if any(low >= high for panel in panels for low, high in panel.spans):
        raise BothwaysError("An axis must run from a lower limit to a higher one.")
    title = style[look.TITLE]
    return replace(
        figure,
        panels=panels,
        title=figure.title if title is None else title,
        columns=min(figure.columns, len(panels)),
    )
