"""How an optimiser's search is shown."""

from typing import Any

import numpy as np

from bothways.analyses.optimise.analysis import ALGORITHM, MAX_STEPS, OUTCOMES, TOLERANCE, OptimiseResult
from bothways.fitting.line import Line
from bothways.output.figures import palette
from bothways.output.figures.figure import INK, Axis, Curve, Dots, Figure, Mark, Panel, Pen, Rule, span
from bothways.output.pages import scatter
from bothways.output.pages.fit import prose
from bothways.output.pages.page import Page, Presentation
from bothways.output.tables.table import Table, counts, figures, words
from bothways.progress import Progress
from bothways.project import appearance as look

PATH = Pen(palette.COLOURS[6])
"""In a colour that none of the closed forms has."""
GRID = 81


class OptimisePresentation(Presentation[OptimiseResult]):
    @property
    def last_step(self) -> int:
        return len(self.result.trace) - 1

    @property
    def step(self) -> int:
        chosen = self.display[look.STEP]
        return self.last_step if chosen is None else min(chosen, self.last_step)

    def summary(self) -> list[Table]:
        result = self.result
        found, exact = result.trace[-1], result.closed_form.line
        with np.errstate(all="ignore"):
            pairs = {
                "Slope": (found.line.slope, exact.slope),
                "Intercept": (found.line.intercept, exact.intercept),
                "Sum of squares": (found.objective, result.squares.of(result.squares.best)),
            }
            fields = [
                figures(name, [a, b, float(f"{a - b:.2g}")], digits=10) for name, (a, b) in pairs.items()
            ]
        names = [
            f"{OUTCOMES[result.outcome]}, step {self.last_step:,}",
            f"Closed form of {result.closed_form.title}",
            "Difference",
        ]
        return [Table("Optimiser", [words("Line", names), *fields])]

    def results(self) -> Table:
        trace = self.result.trace
        return Table(
            "Steps",
            [
                counts("Step", range(len(trace))),
                figures("Slope", [step.line.slope for step in trace], digits=10),
                figures("Intercept", [step.line.intercept for step in trace], digits=10),
                figures("Sum of squares", [step.objective for step in trace], digits=12),
            ],
        )

    def own_pages(self) -> list[Page]:
        return [
            Page("plot", "Plot", self._search, controls=(look.STEP,)),
            self.details_page("Steps"),
            *self.left_out_pages(),
        ]

    def _search(self, progress: Progress) -> Figure:
        result, observations, step = self.result, self.result.observations, self.step
        exact = result.closed_form
        lines: list[Mark] = [
            Rule(exact.line, palette.method_pen(exact.method), f"Closed form of {exact.title}"),
            Rule(result.trace[step].line, Pen(PATH.colour, (3, 2), 1.3), f"The line at step {step:,}"),
        ]
        objectives = np.array([each.objective for each in result.trace])
        log = bool(objectives.min() > 0 and objectives.max() > 20 * objectives.min())
        heights, steps = np.log10(objectives) if log else objectives, np.arange(len(objectives), dtype=float)
        descent: list[Mark] = [
            Curve(steps, heights, PATH),
            Dots(steps[[step]], heights[[step]], PATH.colour, size=1.8),
        ]
        points = scatter.point_marks(observations, self.display)
        panels = [
            Panel(*scatter.data_axes(observations), points + lines, "The line"),
            self._landscape(progress),
            Panel(Axis("Step"), Axis("Sum of squares", log), descent, "The objective"),
        ]
        return Figure(panels, columns=3)

    @np.errstate(all="ignore")
    def _landscape(self, progress: Progress) -> Panel:
        from contourpy import contour_generator

        squares = self.result.squares
        m, (ux, uy) = squares.points.moments, squares.points.units
        # Far from the origin, the valley in slope and intercept is too thin to draw.
        at = m.x if abs(m.x) > 5 * ux else 0.0
        lines = [squares.as_plotted(step.line) for step in self.result.trace] + [squares.best]
        slopes, heights = np.array([(line.slope, line.y_at(at)) for line in lines]).T
        best = np.nan_to_num([slopes[-1], heights[-1]], posinf=0, neginf=0)
        x = span([slopes, best[0] + 0.3 * uy / ux * np.array([-1, 1])])
        y = span([heights, best[1] + 0.6 * uy * np.array([-1, 1])])
        xs, ys = np.linspace(*x, GRID), np.linspace(*y, GRID)
        surface = np.empty((GRID, GRID))
        for index, slope in enumerate(xs):
            progress(index / GRID)
            surface[:, index] = squares.of(Line(at, ys, slope))
        contours = contour_generator(xs, ys, surface, line_type="ChunkCombinedNan")
        marks: list[Mark] = []
        for share in np.linspace(0.1, 0.95, 9):
            points: Any = contours.lines(np.nanquantile(surface, share**2.2))[0][0]
            if points is not None:
                pen = Pen(palette.scale_colour(share), (), 0.5)
                marks.append(Curve(points[:, 0], points[:, 1], pen, sets_range=False))
        marks += [
            Curve(slopes[:-1], heights[:-1], PATH, "Path"),
            Dots(slopes[:-1], heights[:-1], PATH.colour, size=0.8),
            Dots(slopes[-1:], heights[-1:], INK, label="Least sum of squares", hollow=True, size=2.4),
            Dots(slopes[[self.step]], heights[[self.step]], PATH.colour, size=1.8),
        ]
        if squares.exchanged:
            slope_name, height_name = "k̄ in x = k̄y + c̄", "X at the mean of Y" if at else "c̄"
        else:
            slope_name, height_name = "Slope", "Y at the mean of X" if at else "Intercept"
        return Panel(Axis(slope_name, limits=x), Axis(height_name, limits=y), marks, "The path")

    def methods_paragraph(self) -> tuple[str, list[str]]:
        result, method = self.result, self.result.closed_form.definition
        said = [
            *prose.data_sentences(result.observations, result.fits),
            f"We sought {prose.line_name(method, result.closed_form.title)} by a "
            f"{result.settings[ALGORITHM]} search with SciPy, to a tolerance of "
            f"{result.settings[TOLERANCE]:g} in at most {result.settings[MAX_STEPS]:,} steps. "
            f"It {OUTCOMES[result.outcome].lower()} after {self.last_step:,}.",
        ]
        return " ".join([*said, prose.SOFTWARE]), prose.references([method])
