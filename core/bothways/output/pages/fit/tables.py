"""The tables of a fit that have a row for each line."""

from dataclasses import replace
from functools import cache

import numpy as np

from bothways.data.dataset import Column
from bothways.inference.derived import DECAY_CONSTANT, has_age
from bothways.inference.fit import Fit
from bothways.output import numbers
from bothways.output.figures.figure import Pen
from bothways.output.pages.fit.equation import equation, intercept_name, needs_equation
from bothways.output.pages.fit.prose import commonest_first, which_lines
from bothways.output.pages.fit.vocabulary import with_other_name
from bothways.output.tables.table import (
    Field,
    Table,
    counts,
    estimates,
    figures,
    intervals,
    p_values,
    words,
)
from bothways.points.observations import Observations


def naming(fits: list[Fit]) -> list[Field]:
    fields = [words("Method", [fit.title for fit in fits])]
    if any(fit.group is not None for fit in fits):
        fields += [words("Group", [fit.group for fit in fits]), counts("n", [fit.n for fit in fits])]
    return fields


def shared_level(fits: list[Fit]) -> float | None:
    levels = {fit.level for fit in fits}
    return levels.pop() if len(levels) == 1 else None


def _intercept_name(fits: list[Fit]) -> str:
    return intercept_name(fits[0]) if fits else "Intercept"


def coefficients(fits: list[Fit]) -> list[Field]:
    level = shared_level(fits)
    fields = estimates("Slope", [fit.slope for fit in fits], [fit.slope_ci for fit in fits], level)
    return fields + estimates(
        _intercept_name(fits), [fit.intercept for fit in fits], [fit.intercept_ci for fit in fits], level
    )


def with_standard_errors(fits: list[Fit]) -> list[Field]:
    """The slope and the intercept, each as its value ± its standard error."""

    def field(name: str, values: list[float | None], errors: list[float | None]) -> Field:
        def shown(row: int) -> str:
            value, error = values[row], errors[row]
            text = numbers.rounded(value, error, 5)
            return text if error is None else f"{text} ± {numbers.rounded(error, error)}"

        parts = figures(name, values), figures(f"{name} SE", errors)
        return Field(f"{name} ± SE", len(fits), shown, lambda: [*parts[0].exported(), *parts[1].exported()])

    return [
        field("Slope", [fit.slope for fit in fits], [fit.slope_se for fit in fits]),
        field(_intercept_name(fits), [fit.intercept for fit in fits], [fit.intercept_se for fit in fits]),
    ]


def further_results(fits: list[Fit]) -> list[Field]:
    """Those that only some methods, or some settings, give."""
    fields: list[Field] = []
    # One statistic can have several labels, as the scatter does in X and in Y.
    by_key = [{(each.key, each.label): each for each in fit.statistics() if each.label} for fit in fits]
    for key, first in {key: each for found in by_key for key, each in found.items()}.items():
        column = [found.get(key) for found in by_key]
        values = [float(each.value) if each else None for each in column]
        limits = [each.ci if each else None for each in column]
        if first.is_p_value:
            fields.append(p_values(first.label, values))
        elif any(limits):
            fields += estimates(first.label, values, limits, shared_level(fits))
        else:
            fields.append(figures(first.label, values, digits=3))
    if tested := list({fit.slope_test.test_slope for fit in fits if fit.slope_test}):
        name = f"p (slope = {tested[0]:g})" if len(tested) == 1 else "p (slope)"
        fields.append(p_values(name, [fit.slope_test and fit.slope_test.p_value for fit in fits]))
    return fields


def derived_results(fits: list[Fit]) -> list[Field]:
    by_key = [{(index, each.name): each for index, each in enumerate(fit.derived)} for fit in fits]
    fields: list[Field] = []
    for index, name in dict.fromkeys(key for found in by_key for key in found):
        column = [found.get((index, name)) for found in by_key]
        values = [each.value if each else None for each in column]
        fields += estimates(name, values, [each.ci if each else None for each in column], shared_level(fits))
    return fields


def _equations(fits: list[Fit], observations: Observations | None) -> Field:
    """Each is rounded only when it is shown, since a loop may have thousands."""

    @cache
    def shown(row: int) -> str:
        return equation(fits[row], observations)

    def exported() -> list[Column]:
        return words("Equation", list(map(shown, range(len(fits))))).exported()

    return Field("Equation", len(fits), shown, exported, numeric=False)


def lines_table(
    fits: list[Fit],
    pens: list[Pen],
    observations: Observations | None = None,
    standard_errors: bool = False,
) -> Table:
    places = [fit.yfe for fit in fits]
    on_dial = [figures("YFE", places, [0.1])] if any(place is not None for place in places) else []
    fields = [
        *naming(fits),
        *(with_standard_errors(fits) if standard_errors else coefficients(fits)),
        *on_dial,
        *further_results(fits),
    ]
    fields = [replace(each, name=with_other_name(each.name)) for each in fields]
    fields[0] = replace(fields[0], shown=lambda row: with_other_name(fits[row].title))
    has_times = observations is not None and (observations.x_time or observations.y_time)
    if has_times or any(map(needs_equation, fits[:: len(fits) // 500 + 1])):
        fields.append(_equations(fits, observations))
    footnote = f"{_scatter_of_one_line(fits)} {_kinds_of_interval(fits)}".strip()
    return Table("Lines", fields, footnote, [fit.method for fit in fits], pens)


def _kinds_of_interval(fits: list[Fit]) -> str:
    """The commonest first, and then each exception."""
    fits = [fit for fit in fits if fit.interval]
    if not fits:
        return ""
    (usual, _), *others = commonest_first(
        fits, lambda fit: "robust (sandwich)" if fit.interval == "sandwich" else fit.interval
    )
    exceptions = "".join(f"; {kind} for {which_lines(some, fits)}" for kind, some in others)
    return f"Intervals: {usual}{exceptions}."


def _scatter_of_one_line(fits: list[Fit]) -> str:
    """R², if the lines share it; and the residual SD, if there is only one and it has no weights."""
    shared = {fit.r_squared for fit in fits if not fit.error}
    if len(shared) != 1 or (r_squared := shared.pop()) is None:
        return ""
    sd = fits[0].residual_sd if len(fits) == 1 and not fits[0].definition.weights else None
    residual = "" if sd is None else f", residual SD = {numbers.rounded(sd, digits=3)}"
    return f"R² = {numbers.rounded(r_squared, min(max(1 - r_squared, 1e-6), 0.01))}{residual}."


def derived_table(fits: list[Fit]) -> Table:
    settings = fits[0].problem.settings
    fields, footnote = derived_results(fits), ""
    if has_age(settings):
        footnote = (
            f"age = ln(1 + slope) / {settings[DECAY_CONSTANT]:g}, in the unit of time of that constant."
        )
    if first := next((fit.age for fit in fits if fit.age), None):
        ends = np.array([(fit.age and fit.age.ci_with_decay_constant) or (np.nan, np.nan) for fit in fits])
        fields.insert(2, intervals("With λ's error", *ends.T))
        footnote = f"The age is {first.formula}."
    return Table("Derived quantities", [*naming(fits), *fields], footnote)


def details_table(fits: list[Fit], observations: Observations | None = None) -> Table:
    def of(name: str, attribute: str, digits: int = 7) -> Field:
        return figures(name, [getattr(fit, attribute) for fit in fits], digits=digits)

    how = [
        fit.uncertainty.description if fit.uncertainty else fit.error or fit.why_no_interval for fit in fits
    ]
    fields = naming(fits)
    if all(fit.group is None for fit in fits):
        fields.append(counts("n", [fit.n for fit in fits]))
    fields += [
        *coefficients(fits),
        of("Slope SE", "slope_se", 4),
        of("Intercept SE", "intercept_se", 4),
        of("Covariance", "covariance", 4),
        words("Equation", [equation(fit, observations) for fit in fits]),
        of("k̄ in x = k̄y + c̄", "inverse_slope"),
        of("c̄ in x = k̄y + c̄", "x_intercept"),
        of("YFE", "yfe", 4),
        of("r", "r"),
        of("R²", "r_squared"),
        of("Residual SD", "residual_sd"),
        of("Mean of x", "x_mean"),
        of("Mean of y", "y_mean"),
        of("SD of x", "x_sample_sd"),
        of("SD of y", "y_sample_sd"),
        *further_results(fits),
        *derived_results(fits),
        words("Interval", how),
    ]
    return Table("Results", fields, keys=[fit.method for fit in fits])
