"""How a simulation is shown."""

import math

import numpy as np

from bothways.analyses.simulate.analysis import REPLICATES, SHARES, SWEEP_REPLICATES, SimulationResult
from bothways.arrays import Floats
from bothways.inference.intervals.choice import LEVEL
from bothways.methods.intrinsic_scatter import PLACES
from bothways.methods.yfe import YFE, declared_yfe
from bothways.options import SEED
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import (
    Axis,
    Band,
    Curve,
    Dots,
    Figure,
    Mark,
    Panel,
    Pen,
    level,
    span,
    steps,
    upright,
)
from bothways.output.pages.fit import prose
from bothways.output.pages.page import Page, Presentation
from bothways.output.tables.table import Field, Table, counts, figures, words
from bothways.points.data_options import THROUGH_ORIGIN
from bothways.points.declared_errors import X, Y
from bothways.progress import Progress
from bothways.wording import listed


def _scenario(place: str) -> str:
    return f"Scatter {PLACES[place]}" if place in PLACES else ""


def _distribution(slopes: Floats, colour: str, base: float) -> list[Mark]:
    """A histogram that stands on `base`, with the quartiles and the median."""
    low, q1, median, q3, high = np.quantile(slopes, [0.001, 0.25, 0.5, 0.75, 0.999])
    marks: list[Mark] = []
    if high - low > 1e-12 * abs(high):
        if q3 > q1:
            low, high = max(low, median - 6 * (q3 - q1)), min(high, median + 6 * (q3 - q1))
        x, heights = steps(*np.histogram(slopes, 30, (low, high)))
        y = base + 0.75 * heights / heights.max()
        marks += [Band(x, np.full(len(x), base), y, colour), Curve(x, y, Pen(colour, (), 0.6))]
    return [
        *marks,
        Curve(np.array([q1, q3]), np.full(2, base), Pen(colour, (), 2.0)),
        Dots(np.array([median]), np.array([base]), colour, size=1.8),
    ]


class SimulationPresentation(Presentation[SimulationResult]):
    leads_with_notes = True

    def method_ids(self) -> list[str]:
        return [method.id for method in self.result.definitions]

    @property
    def titles(self) -> list[str]:
        return [method.title(self.result.settings) for method in self.result.definitions]

    @property
    def status(self) -> str:
        size = len(next(iter(self.result.populations.values())).exact)
        return f"{self.drawn:,} simulated data sets of {size:,} points"

    def summary(self) -> list[Table]:
        result = self.result
        scores = [score for scores in result.scores.values() for score in scores]

        def with_error(name: str, key: str, scale: float = 1.0) -> Field:
            values, errors = (
                [scale * getattr(score, each) for score in scores] for each in (key, f"{key}_se")
            )
            value, error = figures(name, values, errors), figures(f"{name}, Monte Carlo SE", errors, errors)
            return Field(
                name,
                len(scores),
                lambda row: (
                    value.shown(row) + (f" ± {error.shown(row)}" if 0 < errors[row] < math.inf else "")
                ),
                lambda: value.exported() + error.exported(),
            )

        fields = [words("Method", self.titles * len(result.scores))]
        if len(result.scores) > 1:
            fields.append(
                words("Scatter", [PLACES[place] for place in result.scores for _ in result.definitions])
            )
        fields += [
            with_error("Median bias", "median_bias"),
            with_error("Median |error|", "median_absolute_error"),
            with_error("Coverage, %", "coverage", 100),
            with_error("Prediction error", "prediction_error"),
            with_error("Failures", "failures"),
        ]
        footnote = (
            "Each ± is one Monte Carlo standard error. Coverage is of the slope's "
            f"{numbers.percent(result.settings[LEVEL])} interval.{self._fewer()}"
        )
        return [
            Table("Simulation", fields, footnote, pens=[palette.method_pen(score.method) for score in scores])
        ]

    def _fewer(self) -> str:
        """Which methods were fitted to only some of the data sets."""
        counts = [len(score.slopes) for score in self.result.methods]
        slow = [title for title, count in zip(self.titles, counts, strict=True) if count < self.drawn]
        return f" Only the first {min(counts):,} data sets were used for {listed(slow, 20)}." if slow else ""

    @property
    def drawn(self) -> int:
        return max(len(score.slopes) for score in self.result.methods)

    def own_pages(self) -> list[Page]:
        return [
            Page("plot", "Slopes", self._distributions),
            Page("bias", "Bias by share of error", self._bias_by_share),
            Page("truth", "Assumed truth", tables=lambda progress: [self._truth_table()], in_terminal=True),
            *self.left_out_pages(),
        ]

    def _truth_table(self) -> Table:
        truths = list(self.result.populations.values())
        exact = [truth.exact for truth in truths]
        source = (
            "the generator's settings" if self.result.from_generator else "the data and the declared errors"
        )
        spread = "RMS" if exact[0].through_origin else "SD"
        return Table(
            "Assumed truth",
            [
                words("Case", [_scenario(place) or "As given" for place in self.result.populations]),
                counts("Points", [len(each) for each in exact]),
                figures("Slope", [truth.slope for truth in truths]),
                figures(
                    "Intercept",
                    [truth.exact.moments.y - truth.slope * truth.exact.moments.x for truth in truths],
                ),
                figures(f"{spread} of true X", [each.moments.sx / math.sqrt(each.df + 1) for each in exact]),
                figures("X error", [each.x_error.rms for each in exact]),
                figures("Y error", [each.y_error.rms for each in exact]),
                figures("X scatter", [truth.x_scatter for truth in truths]),
                figures("Y scatter", [truth.y_scatter for truth in truths]),
            ],
            f"From {source}. Errors and scatter are SDs; uneven errors are given by their root mean square.",
        )

    def _distributions(self, progress: Progress) -> Figure:
        result, panels = self.result, list[Panel]()
        finite = {
            place: [score.slopes[np.isfinite(score.slopes)] for score in scores]
            for place, scores in result.scores.items()
        }
        ends = [
            np.quantile(slopes, [0.005, 0.995]) for some in finite.values() for slopes in some if len(slopes)
        ]
        true_slopes = np.array([truth.slope for truth in result.populations.values()])
        x_axis = Axis("Fitted slope", limits=span([*ends, true_slopes]))
        count = len(result.definitions)
        for index, (place, all_slopes) in enumerate(finite.items()):
            marks: list[Mark] = []
            for row, (method, slopes) in enumerate(zip(result.definitions, all_slopes, strict=True)):
                if len(slopes):
                    marks += _distribution(slopes, palette.method_pen(method.id).colour, count - 1.0 - row)
            marks.append(upright(result.populations[place].slope, palette.TRUTH, "True slope"))
            names = tuple(reversed(self.titles)) if index == 0 else ("",) * count
            y_axis = Axis(limits=(-0.4, count - 0.1), names=names)
            panels.append(Panel(x_axis, y_axis, marks, _scenario(place), height=max(1.0, count / 8)))
        return Figure(
            panels, len(panels), caption="Each dot is the median slope, and each bar the middle half."
        )

    def _bias_by_share(self, progress: Progress) -> Figure:
        result, biases = self.result, self.result.bias_by_share(progress)
        marks: list[Mark] = [level(0.0, palette.HAIRLINE)]
        if biases is None:
            caption = "The true slope is 0, so the error has no share."
        else:
            caption = (
                "All scatter taken as even error, at the same correlation; "
                f"{min(result.settings[REPLICATES], SWEEP_REPLICATES):,} data sets at each share."
            )
            for method, title, bias in zip(result.definitions, self.titles, biases, strict=True):
                marks.append(
                    Curve(SHARES, 100 * bias / abs(result.true_slope), palette.method_pen(method.id), title)
                )
        truth = next(iter(result.populations.values()))
        here = declared_yfe(truth.draw(np.random.default_rng(0), 1).sample(0))
        if here is not None:
            marks.append(upright(here, palette.REFERENCE, "The assumed errors"))
        panel = Panel(
            Axis(f"{YFE.label}: 0 is all in X, 1 is all in Y"),
            Axis("Median bias, % of the true slope"),
            marks,
        )
        return Figure([panel], caption=caption)

    def methods_paragraph(self) -> tuple[str, list[str]]:
        result, settings = self.result, self.result.settings
        if result.from_generator:
            source = "a known line with generated noise"
        else:
            source = "a line, spread and errors like those of the data"
        if result.group is not None:
            source += f" of the largest group, {result.group}"
        said = [f"We drew {self.status} from {source} (seed {settings[SEED]})."]
        if places := [PLACES[place] for place in result.populations if place in PLACES]:
            said.append(f"Scatter that the errors did not explain was placed {', then '.join(places)}.")
        said += [f"{each.letter.upper()} was on a log₁₀ scale." for each in (X, Y) if settings[each.log]]
        if settings[THROUGH_ORIGIN]:
            said.append("The lines passed through the origin.")
        lines = list(map(prose.line_name, result.definitions, self.titles))
        said += [
            f"To each we fitted {listed(lines, 20)}.{self._fewer()}",
            "Methods were compared by the median bias and median absolute error of the slope, the coverage "
            f"of its {numbers.percent(settings[LEVEL])} interval, and the error in predicting Y.",
        ]
        return " ".join([*said, prose.SOFTWARE]), prose.references(result.definitions)
