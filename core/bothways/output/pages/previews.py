"""Figures that explain: what the generator makes, and what each method minimises."""

import math
from dataclasses import replace

import numpy as np

from bothways.analyses.fit.analysis import fit
from bothways.data.dataset import Column, Dataset
from bothways.fitting.method import Method
from bothways.options import Settings
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import Axis, Curve, Figure, Mark, Panel, Pen, steps
from bothways.output.pages import scatter
from bothways.output.pages.fit.figures import FitFigures
from bothways.output.tables.table import Table, figures, words
from bothways.points import generator
from bothways.points.observations import observe
from bothways.progress import unwatched


def generator_preview(dataset: Dataset) -> tuple[Figure, Table]:
    """The points with their true line, a histogram of the noise, and the SDs beside those asked for."""
    settings = dataset.generator or Settings()
    observations, exact = observe(dataset, Settings()), generator.population(settings).exact
    noises = (dataset["xn"] - dataset["x"], dataset["yn"] - dataset["y"])
    histograms: list[Mark] = []
    pens = Pen(palette.COLOURS[0]), Pen(palette.COLOURS[1], (3, 2))
    for name, noise, pen in zip("XY", noises, pens, strict=True):
        if np.ptp(noise) > 0:
            bins = min(60, max(6, round(2 * len(noise) ** (1 / 3))))
            histograms.append(Curve(*steps(*np.histogram(noise, bins)), pen, f"Noise in {name}"))
    if math.isnan(slope := generator.true_slope(settings)):
        expected = "none, as both slopes are 0"
    else:
        expected = "vertical" if math.isinf(slope) else numbers.rounded(slope)
    figure = Figure(
        [
            Panel(*scatter.data_axes(observations), scatter.point_marks(observations, Settings())),
            Panel(Axis("Noise"), Axis("Points"), histograms, height=0.55),
        ],
        caption=f"{len(dataset):,} points. Expected slope: {expected}.",
    )

    def sd(values: np.ndarray) -> float | None:
        return float(values.std(ddof=1)) if len(values) > 1 else None

    table = Table(
        "Standard deviations",
        [
            words("SD", ["X", "Y"]),
            figures(
                "Noise asked for",
                [exact.x_error.rms, math.hypot(exact.y_error.rms, settings[generator.SCATTER])],
            ),
            figures("Noise in the sample", [sd(noise) for noise in noises]),
            figures("Sample SD of xn, yn", [sd(dataset[name]) for name in ("xn", "yn")]),
        ],
    )
    return figure, table


def method_picture(method: Method) -> Figure:
    """A few made-up points, each joined to the line in the way that the method measures its distance."""
    values = {
        "x": [2.0, 2.9, 4.6, 5.0, 6.9, 7.4, 9.3, 10.0],
        "y": [3.2, 1.9, 5.6, 3.7, 7.6, 5.3, 8.6, 7.1],
        "sx": [0.3, 0.7, 0.3, 0.8, 0.5, 0.2, 0.8, 0.4],
        "sy": [0.7, 0.3, 0.8, 0.3, 0.5, 0.8, 0.3, 0.7],
    }
    dataset = Dataset("Picture", tuple(Column(name, np.array(each)) for name, each in values.items()))
    errors = {"x_sd_column": "sx", "y_sd_column": "sy", "x_cv": 0.1, "y_cv": 0.1} if method.needs else {}
    result = fit(dataset, Settings({"method": (method.id,), "interval": "none", **errors}))
    display = Settings(
        {"segments": True, "equal_aspect": True, "band": "none", "error_bars": False, "equation": False}
    )
    panel = FitFigures(result, display).main_panel(unwatched)
    marks = [
        replace(mark, pen=replace(mark.pen, width=1.0)) if isinstance(mark, Curve) else mark
        for mark in panel.marks
    ]
    return Figure(
        [replace(panel, marks=marks)], caption="Made-up points, each joined to its place on the line."
    )
