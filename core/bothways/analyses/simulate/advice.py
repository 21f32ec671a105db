"""From a simulation's scores to a few plain sentences."""

import math
from dataclasses import dataclass, field

from bothways.analyses.simulate.trials import Score
from bothways.fitting.method import Method
from bothways.inference.intervals.choice import LEVEL
from bothways.methods.intrinsic_scatter import PLACES
from bothways.methods.registry import Y_ON_X
from bothways.options import Kind, Option, Settings
from bothways.points.population import Population
from bothways.wording import listed

PURPOSE = Option(
    "purpose",
    Kind.CHOICE,
    "relation",
    "Purpose",
    "What the line is for. The best line depends on it.",
    choices={"relation": "Estimate the relation", "predict": "Predict Y from X"},
)


COVERAGE_SHORTFALL = 0.035
"""A line is recommended only if its interval falls no further below its level, beside Monte Carlo error."""
MAX_BIAS = 0.5
"""As a share of the typical error. More would cost a 95% interval over a point of coverage."""

_EXAMPLES = {
    "y": "as when X was set, or causes Y",
    "x": "as when Y was set, or causes X",
    "shared": "in proportion to the spreads of X and Y",
}


@dataclass(frozen=True)
class Advice:
    best: list[Method]
    """The best method, then those tied with it. Empty if none can be recommended."""
    sentences: list[str]
    answers: dict[str, str] = field(default_factory=dict)
    """If the user must say where the scatter lies: what each choice of `scatter_in` implies."""
    bounds: str = ""
    """What the data say of the slope with no assumption, if the errors are not known."""


@dataclass(frozen=True)
class _Standing:
    """How a method does in the scenario that suits it least."""

    method: Method
    title: str
    error: float
    error_se: float
    bias: float
    """What is left of it beyond Monte Carlo error."""
    coverage: float
    covers: bool


def _covers(score: Score, level: float) -> bool:
    """The assumed truth is itself an estimate, so a biased line that just covers it is not safe."""
    if abs(score.median_bias) - score.median_bias_se > MAX_BIAS * score.median_absolute_error + 1e-12:
        return False
    return math.isnan(score.coverage) or score.coverage + score.coverage_se >= level - COVERAGE_SHORTFALL


def _standing(method: Method, scores: list[Score], units: list[float], settings: Settings) -> _Standing:
    predicting = settings[PURPOSE] == "predict"
    if predicting:
        error, error_se = max((score.prediction_error, score.prediction_error_se) for score in scores)
    else:
        error, error_se = max(
            (score.median_absolute_error / unit, score.median_absolute_error_se / unit)
            for score, unit in zip(scores, units, strict=True)
        )
    return _Standing(
        method,
        method.title(settings),
        error,
        error_se,
        bias=max(max(abs(score.median_bias) - 2 * score.median_bias_se, 0.0) for score in scores),
        coverage=min(score.coverage for score in scores),
        covers=predicting or all(_covers(score, settings[LEVEL]) for score in scores),
    )


def _leaders(standings: list[_Standing], methods: list[Method], predicting: bool) -> list[_Standing]:
    """The first of these, which are in order of error, and those within Monte Carlo error of it."""
    first = standings[0]
    tied = [
        each
        for each in standings
        if each.error - first.error <= 2 * math.hypot(each.error_se, first.error_se) + 1e-12
    ]
    # Chance orders those that are tied, and it shrinks with more data. Bias does not; and for predicting,
    # Y on X is what the others tend to lose to. Failing those, a line with a model of the errors leads.
    tied.sort(key=lambda each: (not (each.method.needs or each.method.one_sided), methods.index(each.method)))
    if predicting:
        return sorted(tied, key=lambda each: each.method is not Y_ON_X)
    return sorted(tied, key=lambda each: each.bias)


def advise(
    methods: list[Method],
    populations: dict[str, Population],
    scores: dict[str, list[Score]],
    settings: Settings,
    slope_range: tuple[float, float] | None,
) -> Advice:
    """`slope_range` is given if the errors are not known, so that the data only bound the slope."""
    predicting, level = settings[PURPOSE] == "predict", f"{100 * settings[LEVEL]:g}%"
    relative = not predicting and all(truth.slope != 0 for truth in populations.values())
    units = [abs(truth.slope) if relative else 1.0 for truth in populations.values()]
    standings = [
        _standing(method, [each[index] for each in scores.values()], units, settings)
        for index, method in enumerate(methods)
    ]
    standings = sorted((each for each in standings if math.isfinite(each.error)), key=lambda each: each.error)
    sound = [each for each in standings if each.covers]
    undecided = len(populations) > 1 and not predicting
    if undecided and (slope_range is not None or (standings and not sound)):
        return _question(populations, slope_range, settings)
    if not standings:
        return Advice([], ["None of these methods gave a line in most of the simulated data sets."])

    def size(each: _Standing) -> str:
        return f"{float(f'{100 * each.error:.2g}'):g}%" if relative else f"{each.error:.3g}"

    tied = _leaders(sound, methods, predicting) if sound else []
    if not tied:
        sentences = ["None of these lines can be recommended."]
    elif predicting:
        sentences = [
            f"To predict Y from a measured X, {tied[0].title} does best here: its typical prediction error "
            f"is {size(tied[0])}."
        ]
    else:
        lead = ", wherever the real scatter lies. At worst," if undecided else ":"
        held = ""
        if not math.isnan(tied[0].coverage):
            held = f", and its {level} interval holds the truth {tied[0].coverage:.0%} of the time"
        sentences = [
            f"To estimate the underlying relation, {tied[0].title} does best here{lead} its slope is "
            f"typically off by {size(tied[0])}{held}."
        ]
    if others := [each.title for each in tied[1:]]:
        verb = "is" if len(others) == 1 else "are"
        sentences.append(f"{listed(others, 20)} {verb} tied with it, within Monte Carlo error.")
    if behind := [f"{each.title} ({size(each)})" for each in sound if each not in tied]:
        sentences.append(f"Further off: {listed(behind, 20)}.")
    if unsound := [each.title for each in standings if not each.covers]:
        sentences.append(f"Biased, or with an interval that misses too often: {listed(unsound, 20)}.")
    if not predicting and len(populations) == 1 and (assumed := PLACES.get(next(iter(populations)))):
        sentences.append(f"This follows from assuming that the scatter is {assumed}, not from the data.")
    bounds = "" if predicting else _bounds(slope_range, settings)
    return Advice([each.method for each in tied], sentences, bounds=bounds)


def _in_range(slope: float, slope_range: tuple[float, float]) -> str:
    """With enough digits to place it between the ends."""
    width = slope_range[1] - slope_range[0]
    digits = 2 + math.ceil(math.log10(abs(slope) / width)) if slope and 0 < width < math.inf else 4
    return f"{slope:.{min(max(digits, 4), 15)}g}"


def _bounds(slope_range: tuple[float, float] | None, settings: Settings) -> str:
    if slope_range is None:
        return ""
    low, high = slope_range
    if not math.isfinite(high - low):
        return "The data alone put no bound on the slope, since the correlation cannot be told from zero."
    return (
        f"The data alone only put the slope between {_in_range(low, slope_range)} and "
        f"{_in_range(high, slope_range)}, the outer "
        f"{100 * settings[LEVEL]:g}% limits of Y on X and X on Y, if the errors are uncorrelated."
    )


def _question(
    populations: dict[str, Population], slope_range: tuple[float, float] | None, settings: Settings
) -> Advice:
    slopes = [truth.slope for truth in populations.values()]
    why = (
        "The errors do not explain all the scatter, and no line suits every case."
        if slope_range is None
        else "Without both errors, no line can be called best."
    )
    ends = slope_range or (min(slopes), max(slopes))
    answers = {
        place: f"If it is {PLACES[place]} ({_EXAMPLES[place]}), "
        f"the slope is about {_in_range(truth.slope, ends)}."
        for place, truth in populations.items()
    }
    return Advice([], [why, "Where does the scatter lie?"], answers, _bounds(slope_range, settings))
