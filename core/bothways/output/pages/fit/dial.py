"""The slope against the share of the error that lies in Y."""

from dataclasses import replace

import numpy as np

from bothways.methods.registry import DIAL
from bothways.methods.yfe import YFE, declared_yfe, slope_at
from bothways.output.figures import palette
from bothways.output.figures.figure import FAINT, Axis, Curve, Dots, Figure, Mark, Panel, Pen, upright
from bothways.output.pages.fit.figures import FitFigures
from bothways.progress import Progress

RING_ROOM = 0.12


def dial(figures: FitFigures, progress: Progress) -> Figure:
    """Every line between X on Y and Y on X, with each named one in its place."""
    points, places = figures.result.observations.points, np.linspace(0, 1, 101)
    slopes = slope_at(points.moments, places)
    marks: list[Mark] = [Curve(places, slopes, Pen(FAINT))]
    if (declared := declared_yfe(points)) is not None:
        marks.append(upright(declared, palette.REFERENCE, "Declared errors"))
    for index, fit in enumerate(figures.result.fits):
        if fit.yfe is None:
            continue
        dot = Dots(np.array([fit.yfe]), np.array([fit.slope]), figures.pen(fit).colour, label=fit.title)
        if fit.method == DIAL.id:
            marks.append(replace(dot, hollow=True, size=2.0))
        else:
            marks.append(replace(dot, shape=palette.group_style(index)[1], size=1.3))
    # The chart is small, and the ring needs room at either end of the curve.
    low, high = float(np.min(slopes)), float(np.max(slopes))
    room = RING_ROOM * (high - low)
    limits = (low - room, high + room) if 0 < room < np.inf else (None, None)
    return Figure([Panel(Axis(YFE.label), Axis("Slope", limits=limits), marks)])
