"""The ways of stating measurement error, each resolved to SDs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bothways.arrays import Floats, Value
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.points.measured import EXACT, Error, Known

TO_SD: dict[str, tuple[str, Callable[[Floats, Floats], Floats]]] = {
    "sd": ("1σ", lambda error, value: error),
    "2sd": ("2σ", lambda error, value: error / 2),
    "percent": ("1σ percent", lambda error, value: error * np.abs(value) / 100),
    "2sd-percent": ("2σ percent", lambda error, value: error * np.abs(value) / 200),
    "variance": ("Variance", lambda error, value: np.sqrt(error)),
    "weight": ("Weight, 1/σ²", lambda error, value: 1 / np.sqrt(error)),
}
FORMS = {key: label for key, (label, _) in TO_SD.items()}


@dataclass(frozen=True)
class Variable:
    """The options that describe one of the two variables."""

    letter: str
    column: Option[str | None]
    log: Option[bool]
    sd: Option[float | None]
    cv: Option[float | None]
    sd_column: Option[str | None]
    error_form: Option[str | None]
    replicates: Option[tuple[str, ...]]
    upper_sd_column: Option[str | None]
    limit_column: Option[str | None]

    @classmethod
    def called(cls, letter: str) -> "Variable":
        name = letter.upper()
        return cls(
            letter,
            Option(letter, Kind.COLUMN, None, name, f"The column that holds {name}."),
            Option(f"log_{letter}", Kind.SWITCH, False, f"Log {name}", f"Fit log₁₀ of {name}."),
            Option(
                f"{letter}_sd",
                Kind.NUMBER,
                None,
                f"SD of {name}",
                f"The standard deviation of the error in {name}, in its own units. 0 means exact.",
                low=0,
                unset="not known",
            ),
            Option(
                f"{letter}_cv",
                Kind.NUMBER,
                None,
                f"CV of {name}",
                f"The error in {name} as a share of its value: 0.05, or 5%.",
                low=0,
                unset="not known",
                hundred_percent=1,
            ),
            Option(
                f"{letter}_sd_column",
                Kind.COLUMN,
                None,
                f"Error of {name}",
                f"The column that holds each point's error in {name}.",
                unset="not known",
            ),
            Option(
                f"{letter}_error_form",
                Kind.CHOICE,
                None,
                f"{name}'s given as",
                f"How the error column of {name} states the errors. By default as its heading says, or 1σ.",
                choices=FORMS,
                unset="As its heading says",
            ),
            Option(
                f"{letter}_replicates",
                Kind.COLUMN,
                (),
                f"Repeats of {name}",
                f"Further measurements of {name}. The mean is fitted, and the scatter gives the error.",
                many=True,
                unset="none",
            ),
            Option(
                f"{letter}_upper_sd_column",
                Kind.COLUMN,
                None,
                f"Upper error of {name}",
                f"Where the two differ: the column of upper errors in {name}. The error column then holds "
                "the lower ones.",
                unset="same as lower",
            ),
            Option(
                f"{letter}_limit_column",
                Kind.COLUMN,
                None,
                f"Limits in {name}",
                f"A column of flags: 1, true or < where {name} is an upper limit, and > where it is a "
                "lower one.",
                unset="no flags",
            ),
        )

    @property
    def options(self) -> tuple[Option[object], ...]:
        return tuple(each for each in vars(self).values() if isinstance(each, Option))

    def column_form(self, settings: Settings) -> str:
        """How its error column states the errors: a key of `TO_SD`."""
        return settings[self.error_form] or settings[ERROR_FORM]

    def forms_given(self, settings: Settings) -> list[str]:
        """The keys that declare this variable's error. The first supplies each point's SD."""
        options = (self.sd_column, self.replicates, self.sd, self.cv)
        return [option.key for option in options if settings[option] not in (None, ())]


X, Y = Variable.called("x"), Variable.called("y")

ERROR_FORM = Option(
    "error_form",
    Kind.CHOICE,
    "sd",
    "Both given as",
    "How both error columns state the errors, whatever their headings say.",
    choices=FORMS,
)
CORRELATION_COLUMN: Option[str | None] = Option(
    "error_correlation_column",
    Kind.COLUMN,
    None,
    "Correlation",
    "The column that holds the correlation between each point's errors in X and Y.",
    unset="none",
)
REPLICATE_ERROR: Option[str | None] = Option(
    "replicate_error",
    Kind.CHOICE,
    None,
    "Pool as",
    "Whether the repeats scatter by the same amount throughout, or in proportion to the value.",
    choices={"sd": "One SD", "cv": "One CV"},
    unset="Whichever fits",
)
CLEARLY_LIKELIER = 3.0
"""A difference in log likelihood: a ratio of 20."""

WAYS: dict[str, tuple[Option[object], ...]] = {
    "One SD each": (X.sd, Y.sd),
    "One CV each": (X.cv, Y.cv),
    "A column per point": (
        X.sd_column,
        X.upper_sd_column,
        X.error_form,
        Y.sd_column,
        Y.upper_sd_column,
        Y.error_form,
        ERROR_FORM,
        CORRELATION_COLUMN,
    ),
    "Replicate columns": (X.replicates, Y.replicates, REPLICATE_ERROR),
}
ERROR_OPTIONS = tuple(option for options in WAYS.values() for option in options)


def known_errors(settings: Settings) -> Known:
    known = Known.X if X.forms_given(settings) else Known.NOTHING
    if Y.forms_given(settings):
        known |= Known.Y
    if all((settings[v.cv] is not None or settings[v.replicates]) and not settings[v.log] for v in (X, Y)):
        known |= Known.CVS
    return known


def resolve(
    variable: Variable, settings: Settings, readings: list[Floats], stated: Floats | None
) -> tuple[Floats, Error]:
    """A variable's values and error on the scale that is fitted, from its readings and its error column."""
    values = readings[0]
    constant, cv = settings[variable.sd], settings[variable.cv]
    sd: Value = constant
    own: Value = 0.0
    by_cv = constant is None and cv is not None
    if len(readings) > 1:
        if (constant, cv) != (None, None):
            raise BothwaysError(
                f"The error in {variable.letter.upper()} is declared twice. Give its repeats, or an SD or CV."
            )
        values, own, pooled_sd, pooled_cv = _pool(readings)
        by_cv = settings[REPLICATE_ERROR] == "cv"
        if by_cv and pooled_cv is None:
            raise BothwaysError(f"The repeats of {variable.letter.upper()} have no CV: a mean is 0.")
        sd = np.abs(values) * (pooled_cv or 0.0) if by_cv else pooled_sd
        constant = None if settings[variable.log] else pooled_sd
        cv = pooled_cv
    elif by_cv:
        sd = (cv or 0.0) * np.abs(values)
    if stated is not None:
        sd = TO_SD[variable.column_form(settings)][1](stated, values)
    if sd is None:
        return np.log10(values) if settings[variable.log] else values, EXACT
    error = Error(sd, constant, cv, len(readings), by_cv and stated is None, own)
    if stated is not None:
        error = replace(error, relative=variable.column_form(settings) == "weight")
    elif len(readings) > 1:
        error = replace(error, df=max(len(values), 1) * (len(readings) - 1))
    if settings[variable.log]:
        per_log = values * np.log(10)
        return np.log10(values), replace(
            error, sd=sd / per_log, cv=None, proportional=False, own=own / per_log
        )
    return values, error


def with_unequal_errors(
    variable: Variable, settings: Settings, error: Error, values: Floats, lower: Floats, upper: Floats
) -> Error:
    """On a log axis each end of the bar is carried over, so that errors of a factor come out equal."""
    below, above = (TO_SD[variable.column_form(settings)][1](abs(each), values) for each in (lower, upper))
    if settings[variable.log]:
        above = np.log10(1 + above / values)
        below = np.where(below < values, -np.log10(1 - below / values), above)
    return replace(error, sd=(below + above) / 2, unequal=(below, above))


def likelier_pooling(sets: list[list[Floats]], on_logs: bool) -> str:
    """One CV on log axes and one SD on others, unless the sets of repeats clearly favour the other."""
    for_cv = 0.0
    for readings in sets:
        means, _, sd, cv = _pool(readings)
        if cv is None:
            return "sd"
        if sd > 0:
            for_cv += (len(readings) - 1) * float(np.log(sd / (cv * np.abs(means))).sum())
    return "cv" if for_cv > (-CLEARLY_LIKELIER if on_logs else CLEARLY_LIKELIER) else "sd"


def _pool(readings: list[Floats]) -> tuple[Floats, Floats, float, float | None]:
    """Row means, the SD of each by its own readings, and the pooled SD and CV of such a mean."""
    means, m = np.mean(readings, axis=0), len(readings)
    own = np.hypot.reduce(np.array(readings) - means) / np.sqrt(m * (m - 1))
    if len(means) == 0:
        return means, own, 0.0, 0.0
    cv = float(Error(own / np.abs(means)).rms) if np.all(means != 0) else None
    return means, own, float(Error(own).rms), cv
