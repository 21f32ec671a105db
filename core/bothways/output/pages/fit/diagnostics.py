"""The plots that show whether a line's assumptions hold."""

from dataclasses import replace

import numpy as np

from bothways.errors import NoAnswerError
from bothways.fitting.line import Line
from bothways.fitting.problem import Problem
from bothways.inference.intervals.jackknife import influence
from bothways.output.figures import palette
from bothways.output.figures.figure import Axis, Figure, Panel, Rule, level
from bothways.output.pages import scatter
from bothways.output.pages.fit.figures import FitFigures
from bothways.progress import Progress
from bothways.project import appearance as look


def diagnostics(figures: FitFigures, progress: Progress) -> Figure:
    from scipy.special import ndtri

    observations, residuals = figures.result.observations, figures.residuals
    (x_axis, y_axis), up = scatter.data_axes(observations), figures.residual_axis()
    zero = level(0.0, palette.REFERENCE)
    row = observations.dataset.row_numbers(observations.rows).astype(float)
    fitted = figures.gathered([fit.projection(figures.display[look.RESIDUALS]).y for fit in figures.selected])
    order, known = np.argsort(residuals), int(np.count_nonzero(np.isfinite(residuals)))
    quantiles = np.full(len(residuals), np.nan)
    quantiles[order[:known]] = ndtri((np.arange(known) + 0.5) / known)
    low, high = np.quantile(residuals[order[:known]], [0.25, 0.75], method="hazen") if known else (0, 0)
    normal = Rule(Line(0.0, (low + high) / 2, (high - low) / 1.349), palette.REFERENCE)
    panels = [
        Panel(x_axis, up, [*figures.dots(observations.points.x, residuals), zero]),
        Panel(replace(y_axis, label=f"Fitted {y_axis.label}"), up, [*figures.dots(fitted, residuals), zero]),
        Panel(Axis("Row"), up, [*figures.dots(row, residuals), zero]),
        Panel(Axis("Normal quantile"), up, [*figures.dots(quantiles, residuals), normal]),
    ]
    try:
        pulls = [
            influence(fit.definition, Problem(fit.points, fit.problem.settings, progress=progress), fit.line)
            if fit.points.df > 0
            else np.full(fit.n, np.nan)
            for fit in figures.selected
        ]
        dots = figures.dots(row, figures.gathered(pulls))
        panels.append(Panel(Axis("Row"), Axis("Influence on the slope"), [*dots, zero]))
        caption = ". A limit stands at its own value." if observations.points.limit_count else ""
    except NoAnswerError as why:
        caption = f". Influence is not shown. {why}"
    return Figure(
        panels, 3 if len(panels) == 5 else 2, caption=f"Residuals of {figures.selected[0].title}{caption}"
    )
