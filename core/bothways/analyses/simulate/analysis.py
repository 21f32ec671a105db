"""Which line should I use? Find out on data sets whose true line is known."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bothways.analyses.choice import chosen_methods, method_for_errors, usual_methods
from bothways.analyses.data_notes import data_notes
from bothways.analyses.fit.analysis import LIKELIHOOD_OPTIONS, LINE_OPTIONS, unused_for_limits
from bothways.analyses.fit.limit_notes import about_rank_methods
from bothways.analyses.fit.notes import remarks_on_errors
from bothways.analyses.result import DECLARE_ERRORS, Action, AnalysisKind, Headline, Note, Result
from bothways.analyses.simulate.advice import PURPOSE, Advice, advise
from bothways.analyses.simulate.imperfections import Imperfections
from bothways.analyses.simulate.trials import Score, run_trials
from bothways.analyses.simulate.truth import (
    TRUE_SLOPE,
    TRUTH_OPTIONS,
    errors_too_large,
    errors_too_small,
    populations_like,
    with_error_shared,
)
from bothways.arrays import Floats
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.fitting.method import Method
from bothways.inference.adapting import uses_limits
from bothways.inference.fitting import fit_line
from bothways.inference.intervals.choice import INTERVAL
from bothways.methods import registry
from bothways.methods.bces import VARIANT
from bothways.methods.intrinsic_scatter import PLACES, SCATTER_IN
from bothways.options import Kind, Option, Settings
from bothways.points.data_options import DATA_OPTIONS, FILTER, GROUP, ROBUST, THROUGH_ORIGIN
from bothways.points.declared_errors import ERROR_OPTIONS, X, Y, known_errors
from bothways.points.generator import GENERATOR_OPTIONS, population
from bothways.points.measured import Known
from bothways.points.observations import Observations, observe
from bothways.points.points import Points
from bothways.points.population import Population
from bothways.progress import Progress, part, unwatched
from bothways.wording import listed

REPLICATES = Option(
    "replicates",
    Kind.INTEGER,
    2000,
    "Data sets",
    "How many data sets to draw and fit. Unless you set it, large data and slow methods get fewer.",
    10,
    1_000_000,
)
USUAL_POINTS_DRAWN, FEWEST_REPLICATES = 4_000_000, 200
USUAL_IF_SLOW = 500
"""Unless the user sets the number: the data sets for a method that is not a formula in the moments."""
TRUTH = Option(
    "truth",
    Kind.CHOICE,
    "auto",
    "Truth from",
    "Where the assumed truth comes from.",
    choices={"auto": "The generator, if any", "data": "The data"},
)
_OWN_OPTIONS = (PURPOSE, REPLICATES, TRUTH, *TRUTH_OPTIONS, *GENERATOR_OPTIONS)
OPTIONS = tuple(dict.fromkeys((*LINE_OPTIONS, *LIKELIHOOD_OPTIONS, GROUP, *_OWN_OPTIONS)))

VARIANT_FOR_SCATTER = {"x": "x-on-y", "shared": "bisector", "perpendicular": "orthogonal"}
"""The form of BCES that suits scatter which is not in Y."""

SHARES = np.linspace(0, 1, 11)
SWEEP_REPLICATES = 300


@dataclass(frozen=True, eq=False, repr=False)
class SimulationResult(Result):
    observations: Observations
    settings: Settings
    definitions: list[Method]
    populations: dict[str, Population]
    """By where the real scatter lies."""
    scores: dict[str, list[Score]]
    from_generator: bool
    clean: Points
    """The user's points, with a likely value for each limit, and without outliers."""

    @property
    def population(self) -> Population:
        """That of the first scenario, as are `true_slope` and `methods`."""
        return next(iter(self.populations.values()))

    @property
    def true_slope(self) -> float:
        return self.population.slope

    @property
    def methods(self) -> list[Score]:
        return next(iter(self.scores.values()))

    @property
    def group(self) -> str | None:
        """Of grouped data, the one group that was simulated."""
        return next(iter(self.observations.points_by_group))

    @cached_property
    def slope_range(self) -> tuple[float, float] | None:
        """The outer confidence limits of Y on X and X on Y: all that data without errors can say."""
        if self.from_generator or Known.BOTH in self.observations.points.known:
            return None
        analytic = self.settings.setting(INTERVAL, "analytic")
        fits = [
            fit_line(method, self.observations.points, analytic)
            for method in (registry.Y_ON_X, registry.X_ON_Y)
        ]
        ends = [end for fit in fits for end in fit.slope_ci or (-math.inf, math.inf)]
        return min(ends), max(ends)

    @cached_property
    def advice(self) -> Advice:
        # A true slope that the user gives is not in doubt.
        bounds = None if TRUE_SLOPE in self.settings else self.slope_range
        return advise(self.definitions, self.populations, self.scores, self.settings, bounds)

    def bias_by_share(self, progress: Progress = unwatched) -> Floats | None:
        """Each method's median bias (rows) as the error moves from X to Y (columns, at `SHARES`)."""
        if self.true_slope == 0:
            return None
        bare = self.settings.setting(INTERVAL, "none")
        replicates = min(self.settings[REPLICATES], SWEEP_REPLICATES)
        trials = []
        for index, share in enumerate(SHARES):
            truth, step = with_error_shared(self.population, share), part(progress, index, len(SHARES))
            trials.append(run_trials(truth, self.definitions, bare, replicates, step))
        return np.array([[score.median_bias for score in scores] for scores in trials]).T

    def values(self) -> dict[str, Any]:
        scenarios = [
            {"scatter_in": place, "true_slope": self.populations[place].slope, "methods": scores}
            for place, scores in self.scores.items()
        ]
        return {
            "true_slope": self.true_slope,
            "methods": self.methods,
            "replicates": self.settings[REPLICATES],
            "scenarios": scenarios,
            "slope_range": self.slope_range,
            "best": [method.id for method in self.advice.best],
        }

    def headline(self) -> Headline:
        best = self.advice.best
        return {"Recommended line": best[0].title(self.settings) if best else "none"}

    def find_notes(self) -> list[Note]:
        notes = [*self._about_the_advice(), *self._about_limits_and_outliers()]
        if not self.from_generator:
            notes += self._about_the_data()
        elif any(option in self.settings for option in ERROR_OPTIONS):
            text = "The methods are given the generator's true errors, not those that you declared."
            notes.append(Note(text))
        return notes

    def _about_the_advice(self) -> Iterator[Note]:
        scope = [] if self.group is None else [f"This is for the largest group, {self.group}, alone."]
        yield Note(" ".join(scope + self.advice.sentences), self._next_step())
        for place, text in self.advice.answers.items():
            yield Note(text, Action(f"It is {PLACES[place]}", {SCATTER_IN.key: place}))
        if self.advice.bounds:
            yield Note(self.advice.bounds)
        exact = self.population.exact
        for method in self.definitions:
            if obstacle := method.obstacle(exact.known, exact.through_origin):
                yield Note(f"{method.name} was not tried. {obstacle}", warning=True)

    def _next_step(self) -> Action | None:
        if best := self.advice.best:
            return Action(f"Use {best[0].name} in the fit", self._fit_settings(best[0]), "fit")
        if self.slope_range:
            return DECLARE_ERRORS
        if not self.from_generator:
            return None
        # The generator's errors are known, although the user declared none.
        truth = self.population
        return self._add(registry.FOR_REAL_SCATTER if truth.y_scatter else method_for_errors(truth.exact))

    def _about_limits_and_outliers(self) -> Iterator[Note]:
        truth = self.population
        if truth.has_limits:
            unable = [each.name for each in self.definitions if not uses_limits(each.under(self.settings))]
            without = f" {listed(unable)} cannot use them, and so left them out." if unable else ""
            yield Note(f"The simulated data have limits, as yours do.{without}")
        if truth.outliers:
            text = (
                f"The simulated data have outliers like yours, in {100 * truth.outliers:.2g}% of the points."
            )
            yield Note(text, None if self.settings[ROBUST] else Action("Try robust fits", {ROBUST.key: True}))
        if self.settings[ROBUST]:
            by_ranks = [each.title(self.settings) for each in self.definitions if each.resists_outliers]
            if by_ranks:
                yield about_rank_methods(by_ranks)
            if not truth.outliers and len(by_ranks) < len(self.definitions):
                yield Note("The simulated data have no outliers for a robust fit to discount.")

    def _about_the_data(self) -> Iterator[Note]:
        if errors_too_large(self.clean):
            text = (
                "The points lie closer to a line than the declared errors allow. The errors are "
                "probably too large."
            )
            yield Note(text, Action("Check the errors", page="errors"), warning=True)
        elif errors_too_small(self.clean):
            text = (
                "The points scatter more than their errors explain, and this takes the excess for real "
                "scatter. If an outlier causes it, exclude that first."
            )
            yield Note(text, self._add(registry.FOR_REAL_SCATTER), warning=True)
        points, simulated = self.observations.points, len(self.population.exact)
        if simulated != len(points):
            yield _about_the_size(simulated, len(points))
        if points.clusters is not None:
            yield Note("The simulated rows are independent, although yours share subjects.")
        yield from remarks_on_errors(self.observations, self.definitions)
        yield from data_notes(self.observations)

    def _add(self, method: Method) -> Action | None:
        obstacle = method.obstacle(Known.BOTH | Known.CVS, self.settings[THROUGH_ORIGIN])
        if obstacle or method in self.definitions:
            return None
        ids = tuple(each.id for each in (*self.definitions, method))
        return Action(f"Add {method.name}", {registry.METHOD.key: ids})

    def _fit_settings(self, method: Method) -> dict[str, Any]:
        """The method, with the columns, errors and options under which it won."""
        changes = {
            option.key: self.settings.given.get(option.key) for option in (*DATA_OPTIONS, *method.options)
        }
        changes |= self.settings.only(LIKELIHOOD_OPTIONS).given
        if self.from_generator and method.needs:
            exact = self.population.exact
            changes |= dict.fromkeys(option.key for option in ERROR_OPTIONS)
            for variable, error in ((X, exact.x_error), (Y, exact.y_error)):
                if Known.CVS in exact.known:
                    changes[variable.cv.key] = error.cv
                else:
                    changes[variable.sd.key] = float(error.typical)
        return changes | {registry.METHOD.key: (method.id,)}


def _about_the_size(simulated: int, own: int) -> Note:
    text = f"Each simulated data set has {simulated:,} points; yours has {own:,}."
    if simulated < own:
        text += (
            " At your size chance matters less, so among close methods prefer the least bias, and expect "
            "a biased method's interval to hold the truth less often than shown."
        )
    return Note(text)


def _with_replicates(settings: Settings, size: int) -> Settings:
    """Large data sets get fewer replicates by default. The Monte Carlo errors show what that costs."""
    affordable = max(USUAL_POINTS_DRAWN // size, FEWEST_REPLICATES)
    if REPLICATES in settings or affordable >= settings[REPLICATES]:
        return settings
    return settings.setting(REPLICATES, affordable)


def uses_generator(dataset: Dataset, settings: Settings) -> bool:
    """The generator knows the truth only of its own noisy columns, as they are."""
    as_generated = settings[X.column] in (None, "xn") and settings[Y.column] in (None, "yn")
    changes = (X.log, Y.log, THROUGH_ORIGIN, GROUP, FILTER)
    untouched = not any(settings[option] for option in changes)
    return dataset.generator is not None and settings[TRUTH] == "auto" and as_generated and untouched


def unused_options(dataset: Dataset, settings: Settings) -> tuple[Option[Any], ...]:
    unused = tuple(unused_for_limits(dataset, settings))
    if uses_generator(dataset, settings):
        return unused + TRUTH_OPTIONS
    return unused + (GENERATOR_OPTIONS if dataset.generator is not None else (TRUTH, *GENERATOR_OPTIONS))


def default_methods(observations: Observations) -> list[Method]:
    usual = usual_methods(replace(observations, points=observations.points.as_plain()))
    if Known.BOTH not in known_errors(observations.settings):
        return usual
    for_errors = method_for_errors(observations.points), registry.FOR_POINT_ERRORS
    methods = dict.fromkeys([*usual, *for_errors, registry.FOR_CORRECTED_MOMENTS])
    return [method for method in methods if uses_limits(method) or not observations.points.limit_count]


def simulate(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> SimulationResult:
    observations = observe(dataset, settings, can_use_limits=True).largest_group()
    from_generator = uses_generator(dataset, settings)
    if from_generator:
        truth = population((dataset.generator or Settings()) | settings.only(GENERATOR_OPTIONS))
        if not math.isfinite(truth.slope) or len(truth.exact) < 3:
            raise BothwaysError(
                "A simulation needs at least three points and a true slope, so x_slope cannot be 0."
            )
        populations, clean = {"none": truth}, observations.points
    else:
        data = Imperfections.of(observations.points)
        populations, clean = populations_like(data, settings), data.clean
    methods = chosen_methods(settings, default_methods(observations))
    if not methods:
        raise BothwaysError("Choose at least one method.")
    max_slow = None if REPLICATES in settings else USUAL_IF_SLOW
    settings = _with_replicates(observations.settings, len(next(iter(populations.values())).exact))
    if VARIANT not in settings and not from_generator and settings[SCATTER_IN] in VARIANT_FOR_SCATTER:
        settings = settings.setting(VARIANT, VARIANT_FOR_SCATTER[settings[SCATTER_IN]])
    scores = {}
    for index, (place, truth) in enumerate(populations.items()):
        step = part(progress, index, len(populations))
        scores[place] = run_trials(truth, methods, settings, settings[REPLICATES], step, max_slow)
    return SimulationResult(observations, settings, methods, populations, scores, from_generator, clean)


KIND = AnalysisKind(
    "simulate",
    "Simulation",
    "Find which line suits the data, by simulation.",
    OPTIONS,
    simulate,
    {"Question": (PURPOSE, REPLICATES, TRUTH), "Assumed truth": (*TRUTH_OPTIONS, *GENERATOR_OPTIONS)},
    result=SimulationResult,
    pages="bothways.output.pages.simulate:SimulationPresentation",
    icon="simulate",
    examples=("data.csv --x-sd 1 --y-sd 2 --scatter-in y", "--x-noise 10 --y-noise 5 --replicates 2000"),
    advises=True,
    needs_data=False,
    follows_changes=False,
    unused=unused_options,
)
