"""Run a fit over an inner loop, and perhaps an outer one."""

import math
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, Literal

import numpy as np

from bothways.analyses.choice import chosen_methods, method_for_errors, usual_methods
from bothways.analyses.data_notes import data_notes
from bothways.analyses.fit.analysis import (
    LIKELIHOOD_OPTIONS,
    LINE_OPTIONS,
    QUESTIONS,
    fit_groups,
    require_a_line,
)
from bothways.analyses.fit.limit_notes import about_limits, about_outliers_in_runs
from bothways.analyses.fit.notes import line_notes
from bothways.analyses.result import AnalysisKind, Headline, Note, Result, headline_of_lines
from bothways.data.dataset import Dataset
from bothways.data.refreshing import refreshed
from bothways.errors import BothwaysError
from bothways.fitting.method import Method
from bothways.inference.fit import Fit
from bothways.methods.registry import METHOD, METHODS
from bothways.options import SEED, Kind, Option, Settings
from bothways.parallel import in_parallel
from bothways.points.data_options import DATA_OPTIONS, GROUP
from bothways.points.generator import GENERATOR_OPTIONS, generate
from bothways.points.observations import Observations, observe
from bothways.progress import Progress, unwatched
from bothways.wording import listed

Spacing = Literal["list", "even", "geometric"]
MAX_RUNS = 10_000
MAX_POINTS_KEPT = 30_000_000
"""A run that changes the data keeps its own points."""
POINTS_FOR_THREADS = range(200_000, 2_000_000)
"""With fewer, a run is mostly Python; with more, several at once would take too much memory."""

OVER: Option[tuple[str, ...]] = Option(
    "over",
    Kind.TEXT,
    ("yfe=0,0.25,0.5,0.75,1",),
    "Loops",
    "What to vary, the inner loop first: a list, as in yfe=0,0.5,1; even steps, as in yfe=0:1:11; "
    "or geometric steps, as in x_noise=1:100:5:log.",
    many=True,
)
OPTIONS = (*LINE_OPTIONS, *LIKELIHOOD_OPTIONS, GROUP, *QUESTIONS, OVER)


@dataclass(frozen=True)
class Loop:
    option: Option[Any]
    values: tuple[Any, ...]
    geometric: bool = False


@dataclass(frozen=True)
class LoopText:
    """One entry of `over`, taken apart but not yet checked."""

    key: str
    words: tuple[str, ...]
    """The values; or, for steps, the first, the last and the count."""
    spacing: Spacing = "list"

    @classmethod
    def split(cls, text: str) -> "LoopText":
        key, _, values = (piece.strip() for piece in text.partition("="))
        key = key.replace("-", "_")
        if ":" not in values:
            return cls(key, tuple(values.replace(",", " ").split()))
        steps = tuple(values.removesuffix(":log").split(":"))
        return cls(key, steps, "geometric" if values.endswith(":log") else "even")

    def __str__(self) -> str:
        values = ("," if self.spacing == "list" else ":").join(self.words)
        return f"{self.key}={values}{':log' if self.spacing == 'geometric' else ''}"


def variables(dataset: Dataset) -> dict[str, Option[Any]]:
    """What a loop on this data set can vary."""
    options = (*OPTIONS, *(GENERATOR_OPTIONS if dataset.generator is not None else ()))
    return {
        option.key: option
        for option in options
        if option is METHOD or option.is_numeric or option.kind is Kind.CHOICE
    }


def parse_loop(text: str, dataset: Dataset) -> Loop:
    written, offered = LoopText.split(text), variables(dataset)
    key, steps, geometric = written.key, written.words, written.spacing == "geometric"
    option = offered.get(key)
    if option is None:
        generated = any(key == each.key for each in GENERATOR_OPTIONS)
        hint = "That needs a generated data set." if generated else f"It can vary: {', '.join(offered)}."
        raise BothwaysError(f"A loop cannot vary “{key}”. {hint}")
    if written.spacing == "list":
        if not written.words:
            raise BothwaysError(f"The loop over {key} has no values. Write {key}=first,second,…")
        values = map(option.parse, written.words)
        return Loop(option, tuple(value[0] if option.many else value for value in values))
    if not option.is_numeric or len(steps) != 3:
        raise BothwaysError(
            f"Write steps of a number as first:last:count or first:last:count:log, not “{text}”."
        )
    first, last = option.parse(steps[0]), option.parse(steps[1])
    count = Option("The count of steps", Kind.INTEGER, 0, "", "", 1, MAX_RUNS).parse(steps[2])
    if geometric and first * last <= 0:
        raise BothwaysError("Geometric steps cannot start at, end at or cross zero.")
    spaced = (np.geomspace if geometric else np.linspace)(first, last, count)
    rounded = (round(value) if option.kind is Kind.INTEGER else float(f"{value:.14g}") for value in spaced)
    return Loop(option, tuple(dict.fromkeys(rounded)), geometric)


@dataclass(frozen=True, eq=False, repr=False)
class LoopResult(Result):
    observations: Observations
    settings: Settings
    loops: list[Loop]
    fits: list[Fit]

    def values(self) -> dict[str, Any]:
        return {"fits": self.fits}

    def headline(self) -> Headline:
        return headline_of_lines(self.fits[-1:])

    def find_notes(self) -> list[Note]:
        lines = [fit for fit in self.fits if not fit.error]
        notes = data_notes(self.observations)
        notes += [Note(each.text, warning=each.warning) for each in about_limits(self.observations, lines)]
        notes += about_outliers_in_runs(self.observations, lines)
        for reason in dict.fromkeys(fit.error for fit in self.fits if fit.error):
            failed = [fit.title for fit in self.fits if fit.error == reason]
            notes.append(
                Note(f"{len(failed):,} runs of {listed(failed)} gave no line. {reason}", warning=True)
            )
        notes += [replace(note, action=None) for note in line_notes(lines)]
        if len(self.fits) > 1 and any(_regenerates(loop, self.observations.dataset) for loop in self.loops):
            notes.append(
                Note("Each run generates its own points, and excludes none. The plot shows the stored ones.")
            )
        return notes

    def require_answer(self) -> None:
        require_a_line(self.observations, self.fits)


def _regenerates(loop: Loop, dataset: Dataset) -> bool:
    return dataset.generator is not None and loop.option in (*GENERATOR_OPTIONS, SEED)


def default_methods(observations: Observations, loops: list[Loop]) -> list[Method]:
    """The methods that a varied option belongs to; otherwise the usual ones."""
    owners = [method for method in METHODS.values() if any(loop.option in method.options for loop in loops)]
    if any(loop.option in DATA_OPTIONS for loop in loops):
        owners.append(method_for_errors(observations.points))
    return owners or usual_methods(observations)


def loop(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> LoopResult:
    loops = [parse_loop(text, dataset) for text in settings[OVER]]
    if len(loops) not in (1, 2) or len({each.option for each in loops}) < len(loops):
        raise BothwaysError("Give one loop, or two that vary different things.")
    if (count := math.prod(len(each.values) for each in loops)) > MAX_RUNS:
        raise BothwaysError(f"The loops make {count:,} runs. The limit is {MAX_RUNS:,}.")
    base = observe(dataset, settings, can_use_limits=True)
    generated = [each.option for each in loops if _regenerates(each, dataset)]
    changes_points = any(each.option in (*DATA_OPTIONS, *LIKELIHOOD_OPTIONS) for each in loops)

    def fits_for(values: tuple[Any, ...], progress: Progress) -> tuple[list[Fit], int]:
        """With the number of new points that they keep."""
        varied = {each.option.key: value for each, value in zip(loops, reversed(values), strict=True)}
        given = base.settings.updated([each.option for each in loops], varied)
        observations = base
        if generated and dataset.generator is not None:
            fresh = refreshed(
                replace(dataset, exclusions=None), generate(dataset.generator | given.only(generated))
            )
            observations = observe(fresh, given, can_use_limits=True)
        elif changes_points:
            observations = observe(dataset, given, can_use_limits=True)
        methods = chosen_methods(given, default_methods(observations, loops))
        shared = not generated and np.may_share_memory(observations.points.x, base.points.x)
        found = fit_groups(observations, given, methods, progress, varied=varied)
        return found, 0 if shared else len(observations.points)

    fits, kept = list[Fit](), 0
    jobs = (partial(fits_for, values) for values in product(*(each.values for each in reversed(loops))))
    with closing(in_parallel(jobs, count, progress, len(base.points) in POINTS_FOR_THREADS)) as done:
        for found, new_points in done:
            fits += found
            kept += new_points
            if kept > MAX_POINTS_KEPT:
                raise BothwaysError(
                    f"These runs would keep more than {MAX_POINTS_KEPT:,} points in all. "
                    "Use fewer runs or points."
                )
    return LoopResult(base, base.settings, loops, fits)


KIND = AnalysisKind(
    "loop",
    "Loop",
    "Repeat a fit while one or two settings vary.",
    OPTIONS,
    loop,
    {"Loops": (OVER,)},
    result=LoopResult,
    pages="bothways.output.pages.loop:LoopPresentation",
    icon="loop",
    examples=("data.csv --over yfe=0,0.25,0.5,0.75,1 --plot figure.pdf",),
)
