"""From a figure and the user's style to a sheet with everything in its place."""

import math
from dataclasses import replace

from bothways.errors import BothwaysError
from bothways.options import Option, Settings
from bothways.output.figures.figure import Axis, Figure
from bothways.output.sheet.grid import Grid
from bothways.output.sheet.legend import add_legend, add_scale
from bothways.output.sheet.lettering import Lettering
from bothways.output.sheet.parts import Sheet
from bothways.project import appearance as look

POINTS_PER_MM = 72 / 25.4


def lay_out(figure: Figure, style: Settings) -> Sheet:
    figure = _styled(figure, style)
    texts = [figure.title, figure.caption, figure.footnote, *(mark.label for mark in figure.legend)]
    for panel in figure.panels:
        texts += [panel.title, panel.x.label, panel.y.label, *panel.x.names, *panel.y.names]
    lettering = Lettering.able_to_write("".join(texts), style[look.FONT_SIZE])
    sheet, trial = (Sheet(lettering, style[look.WIDTH] * POINTS_PER_MM) for _ in range(2))
    sheet.height = sheet.pad
    sheet.add_paragraph(figure.title)
    sheet.add_paragraph(figure.caption)
    if (height := style[look.HEIGHT]) is not None:
        _add_foot(trial, figure, style)
        height = height * POINTS_PER_MM - sheet.height - trial.height
    Grid(sheet, figure).add(height)
    _add_foot(sheet, figure, style)
    return sheet


def _add_foot(sheet: Sheet, figure: Figure, style: Settings) -> None:
    if figure.scale:
        add_scale(sheet, figure.scale)
    legend = [] if style[look.NO_LEGEND] else figure.legend
    add_legend(sheet, legend)
    if all(mark.label != figure.footnote for mark in legend):
        sheet.add_paragraph(figure.footnote)


def _styled(figure: Figure, style: Settings) -> Figure:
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
