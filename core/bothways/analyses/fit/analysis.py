"""Fit every chosen method, to all the points or to each group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bothways.analyses.choice import chosen_methods, usual_methods
from bothways.analyses.data_notes import data_notes
from bothways.analyses.fit.dating import age_notes, as_isochron
from bothways.analyses.fit.group_notes import group_notes
from bothways.analyses.fit.limit_notes import limit_notes, outlier_rows
from bothways.analyses.fit.notes import fit_notes
from bothways.analyses.result import AnalysisKind, Headline, Note, Result, headline_of_lines, warnings_first
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.fitting.method import Method
from bothways.fitting.problem import onward
from bothways.inference.derived import DECAY_CONSTANT, DERIVED, formulas, lacks_decay_constant
from bothways.inference.fit import Fit
from bothways.inference.fitting import fit_line
from bothways.inference.groups.comparison import Comparison, Pair, comparable, compare, compare_pairs
from bothways.inference.intervals.choice import INTERVAL_OPTIONS
from bothways.inference.isochron import INVERSE, ISOCHRON
from bothways.inference.pivot import PIVOT, pivot_of
from bothways.inference.prediction import PREDICTION_OPTIONS, predictions
from bothways.inference.slope_test import TEST_SLOPE
from bothways.methods.registry import METHOD, METHOD_OPTIONS
from bothways.options import Option, Settings
from bothways.points.data_options import DATA_OPTIONS, GROUP, ROBUST, THROUGH_ORIGIN
from bothways.points.declared_errors import X, Y
from bothways.points.limits import LIMITS, has_written_limits
from bothways.points.observations import Observations, observe
from bothways.progress import Progress, part, unwatched

LINE_OPTIONS = (*DATA_OPTIONS, METHOD, *METHOD_OPTIONS, *INTERVAL_OPTIONS)
"""What every analysis needs to fit a line."""
QUESTIONS = (TEST_SLOPE, DERIVED, DECAY_CONSTANT)
LIKELIHOOD_OPTIONS = (ROBUST, LIMITS)
"""For the analyses that can use limits and discount outliers."""
FIT_OPTIONS = (*LINE_OPTIONS, GROUP, *QUESTIONS, *PREDICTION_OPTIONS)


@dataclass(frozen=True, eq=False, repr=False)
class FitResult(Result):
    observations: Observations
    settings: Settings
    fits: list[Fit]

    def comparable_groups(self) -> dict[str, list[Fit]]:
        """For each method that has tests between groups, the groups that can take part."""
        by_method: dict[str, list[Fit]] = {}
        for fit in self.fits:
            if fit.group is not None and comparable(fit):
                by_method.setdefault(fit.method, []).append(fit)
        return {method: fits for method, fits in by_method.items() if len(fits) > 1}

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [compare(fits) for fits in self.comparable_groups().values()]

    def pairs(self, method: str, progress: Progress = unwatched) -> list[Pair]:
        fits = self.comparable_groups().get(method)
        return compare_pairs(fits, progress) if fits else []

    def values(self) -> dict[str, Any]:
        fits = [fit.as_json() for fit in self.fits]
        for fit, entry in zip(self.fits, fits, strict=True):
            if found := predictions(fit, self.observations.dataset):
                entry["predictions"] = found
            if self.settings[ROBUST]:
                entry["outliers"] = outlier_rows(self.observations, fit)
        if self.settings[GROUP] is None:
            return {"fits": fits}
        return {
            "fits": fits,
            "comparisons": [vars(each) | {"pairs": self.pairs(each.method)} for each in self.comparisons],
        }

    def find_notes(self) -> list[Note]:
        observations, fits = self.observations, self.fits
        return warnings_first(
            age_notes(observations, fits)
            + data_notes(observations)
            + fit_notes(observations, fits, checks_shape=True)
            + limit_notes(observations, fits)
            + group_notes(fits, self.comparisons)
        )

    def headline(self) -> Headline:
        ages = {f"{fit.title}, {fit.group or 'all'}: age": fit.age.value for fit in self.fits if fit.age}
        return headline_of_lines(self.fits) | ages

    def require_answer(self) -> None:
        require_a_line(self.observations, self.fits)


def require_a_line(observations: Observations, fits: list[Fit]) -> None:
    if any(lacks_decay_constant(fit.problem.settings) for fit in fits):
        raise BothwaysError("An age needs the decay constant λ (decay_constant).")
    if any(fit.why_no_age for fit in fits) and all(fit.why_no_age or fit.error for fit in fits):
        raise BothwaysError(f"No age. {next(fit.why_no_age for fit in fits if fit.why_no_age)}")
    if not all(fit.error for fit in fits):
        return
    titles = {str(fit.error): fit.title for fit in fits}
    if len(titles) > 1:
        why = " ".join(f"{title}: {reason}" for reason, title in titles.items())
    else:
        why = next(iter(titles), "Choose a method.")
    if observations.omissions:
        why += f" {observations.summary}. Left out: {observations.account()}."
    raise BothwaysError(f"No line from {fits[0].title}. {why}" if len(fits) == 1 else f"No line. {why}")


def fit_groups(
    observations: Observations, settings: Settings, methods: list[Method], progress: Progress, **labels: Any
) -> list[Fit]:
    # Refuse a bad formula or pivot before any work is done.
    formulas(settings)
    pivot_of(settings)
    progress = onward(progress)
    groups = observations.points_by_group
    fits: list[Fit] = []
    for name, (members, points) in groups.items():
        for method in methods:
            step = part(progress, len(fits), len(groups) * len(methods))
            found = fit_line(method, points, settings, step, group=name, members=members, **labels)
            fits.append(found.complete(step))
    return fits


def fit(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> FitResult:
    if settings[ISOCHRON]:
        settings = as_isochron(dataset, settings)
    observations = observe(dataset, settings, can_use_limits=True)
    methods = chosen_methods(settings, usual_methods(observations))
    fits = fit_groups(observations, observations.settings, methods, progress)
    return FitResult(observations, observations.settings, fits)


def unused_for_limits(dataset: Dataset, settings: Settings) -> list[Option[Any]]:
    in_use = LIMITS in settings or X.limit_column in settings or Y.limit_column in settings
    return [] if in_use or has_written_limits(dataset) else [LIMITS]


def _unused(dataset: Dataset, settings: Settings) -> list[Option[Any]]:
    no_pivot = [PIVOT] if settings[THROUGH_ORIGIN] and PIVOT not in settings else []
    return [
        DECAY_CONSTANT if settings[ISOCHRON] else INVERSE,
        *no_pivot,
        *unused_for_limits(dataset, settings),
    ]


KIND = AnalysisKind(
    "fit",
    "Fit",
    "Fit straight lines.",
    (*FIT_OPTIONS, *LIKELIHOOD_OPTIONS, PIVOT, ISOCHRON, INVERSE),
    fit,
    sections={
        "Limits and outliers": (*LIKELIHOOD_OPTIONS, X.limit_column, Y.limit_column),
        "Tests and derived quantities": (PIVOT, TEST_SLOPE, ISOCHRON, INVERSE, DERIVED, DECAY_CONSTANT),
        "Predict": PREDICTION_OPTIONS,
    },
    result=FitResult,
    pages="bothways.output.pages.fit.presentation:FitPresentation",
    icon="fit",
    has_dial=True,
    unused=_unused,
    examples=(
        "data.csv",
        "data.csv --x old --y new --method deming --x-sd 1 --y-sd 2 --plot figure.pdf",
        "data.csv --log-x --log-y --group site --method geometric-mean --json",
        "standards.csv --weights 1/x2 --predict-x 0.42",
        "data.csv --y-limit-column flag --robust --interval posterior",
    ),
)
