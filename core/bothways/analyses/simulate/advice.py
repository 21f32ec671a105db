"""From a simulation's scores to a few plain sentences."""

import math
from dataclasses import dataclass

from bothways.analyses.simulate.trials import Score
from bothways.analyses.simulate.truth import PLACES
from bothways.fitting.method import Method
from bothways.inference.intervals import LEVEL
from bothways.methods.registry import Y_ON_X
from bothways.options import Kind, Option, Settings
from bothways.points.generator import Population
from bothways.wording import listed

PURPOSE = Option(
    "purpose",
    Kind.CHOICE,
    "relation",
    "Purpose",
    "What the line is for. The best line depends on it.",
    choices={"relation": "Estimate the relation", "predict": "Predict Y from X"},
)


@dataclass(frozen=True)
class Advice:
    best: list[Method]
    """The best method, then those tied with it. Empty if the data cannot tell."""
    sentences: list[str]


@dataclass(frozen=True)
class _Standing:
    method: Method
    title: str
    error: float
    error_se: float
    score: Score
    """In the method's worst scenario, as is the error."""


def advise(
    methods: list[Method],
    populations: dict[str, Population],
    scores: dict[str, list[Score]],
    settings: Settings,
    slope_range: tuple[float, float] | None,
) -> Advice:
    predicting = settings[PURPOSE] == "predict"
    if slope_range is not None and not predicting and len(populations) > 1:
        return Advice([], _only_bounded(populations, slope_range, settings))
    relative = not predicting and all(truth.slope != 0 for truth in populations.values())
    standings = []
    for index, method in enumerate(methods):
        cases = []
        for place, truth in populations.items():
            score, unit = scores[place][index], abs(truth.slope) if relative else 1.0
            error = (score.median_absolute_error, score.median_absolute_error_se)
            error = (score.prediction_error, score.prediction_error_se) if predicting else error
            cases.append(_Standing(method, method.title(settings), error[0] / unit, error[1] / unit, score))
        standings.append(max(cases, key=lambda case: case.error))
    standings = sorted((each for each in standings if math.isfinite(each.error)), key=lambda each: each.error)
    if not standings:
        return Advice([], ["None of these methods gave a line in most of the simulated data sets."])
    first = standings[0]
    tied = [
        each
        for each in standings
        if each.error - first.error <= 2 * math.hypot(each.error_se, first.error_se) + 1e-12
    ]
    # Chance orders those that are tied, and it shrinks with more data. Bias does not; and for predicting,
    # Y on X is what the others tend to lose to.
    tied.sort(key=lambda each: each.method is not Y_ON_X if predicting else abs(each.score.median_bias))
    first = tied[0]

    def size(each: _Standing) -> str:
        return f"{float(f'{100 * each.error:.2g}'):g}%" if relative else f"{each.error:.3g}"

    aim = "To predict Y from a measured X" if predicting else "To estimate the underlying relation"
    measure = "its typical prediction error is" if predicting else "its slope is typically off by"
    worst = (
        " in the worst case, wherever the real scatter lies"
        if len(populations) > 1 and not predicting
        else ""
    )
    sentences = [f"{aim}, {first.title} does best here: {measure} {size(first)}{worst}."]
    if len(tied) > 1:
        others = listed([each.title for each in tied[1:]], 20)
        sentences.append(
            f"{others} {'is' if len(tied) == 2 else 'are'} tied with it, within Monte Carlo error."
        )
    if behind := [f"{each.title} ({size(each)})" for each in standings if each not in tied]:
        sentences.append(f"Further off: {listed(behind, 20)}.")
    if not predicting and first.score.coverage < settings[LEVEL] - 0.05:
        sentences.append(
            f"Even so, its {settings[LEVEL]:.0%} interval holds the true slope only "
            f"{first.score.coverage:.0%} of the time{worst and ' in that case'}."
        )
    if not predicting and len(populations) == 1 and (assumed := PLACES.get(next(iter(populations)))):
        sentences.append(f"This follows from assuming that the scatter is {assumed}, not from the data.")
        sentences += [] if slope_range is None else [_range(slope_range, settings)]
    return Advice([each.method for each in tied], sentences)


def _in_range(slope: float, slope_range: tuple[float, float]) -> str:
    """With enough digits to place it between the ends."""
    width = slope_range[1] - slope_range[0]
    digits = 2 + math.ceil(math.log10(abs(slope) / width)) if slope and 0 < width < math.inf else 4
    return f"{slope:.{min(max(digits, 4), 15)}g}"


def _range(slope_range: tuple[float, float], settings: Settings) -> str:
    low, high = slope_range
    if not math.isfinite(high - low):
        return "The data alone put no bound on the slope, since the correlation cannot be told from zero."
    return (
        f"The data alone only put the slope between {_in_range(low, slope_range)} and "
        f"{_in_range(high, slope_range)}, the outer "
        f"{100 * settings[LEVEL]:g}% limits of Y on X and X on Y, if the errors are uncorrelated."
    )


def _only_bounded(
    populations: dict[str, Population], slope_range: tuple[float, float], settings: Settings
) -> list[str]:
    implied = listed(
        [
            f"{_in_range(truth.slope, slope_range)} if it is {PLACES[place]}"
            for place, truth in populations.items()
        ]
    )
    return [
        "Without the errors in both X and Y, no line can be called best: each wins under its own assumption.",
        _range(slope_range, settings),
        f"Where the scatter lies decides the slope: {implied}.",
    ]
