"""Sentences for a paper's methods section, written from the settings that were used."""

import re

from bothways.fitting.method import Method
from bothways.inference.fit import Fit
from bothways.inference.prediction import PREDICT_X, PREDICT_X_COLUMN, PREDICT_Y, PREDICT_Y_COLUMN, READING_SD
from bothways.methods.registry import FOR_ONE_CV, FOR_ONE_SD
from bothways.options import Settings
from bothways.output.numbers import percent
from bothways.points.declared_errors import CORRELATION_COLUMN, ERROR_FORM, REPLICATE_ERROR, X, Y
from bothways.points.observations import GROUP, THROUGH_ORIGIN, Observations
from bothways.version import __version__
from bothways.wording import listed

SOFTWARE = f"Calculations were made with Bothways {__version__}."
_SURNAMES = ("Deming", "York")


def citation(reference: str) -> str:
    """From `Surname A, Other B (year). Title…`."""
    authors, bracket, rest = reference.partition(" (")
    if not bracket:
        return reference.partition(". ")[0]
    surnames = [author.rpartition(" ")[0] for author in authors.split(", ")]
    return f"{surnames[0] + ' et al.' if len(surnames) > 2 else ' and '.join(surnames)} {rest[:4]}"


def cited(reference: str) -> str:
    return f" ({citation(reference)})" if reference else ""


def references(methods: list[Method], *others: str) -> list[str]:
    return sorted({method.reference for method in methods if method.reference} | set(others))


def line_name(method: Method, title: str = "") -> str:
    """As in `the geometric mean line (Warton et al. 2006)`. Only people and letters keep their capitals."""
    name, _, variant = (title or method.name).partition(" (")
    first = name.split()[0]
    if not (first.isupper() or "-" in first or first in _SURNAMES):
        name = name[0].lower() + name[1:]
    asides = "; ".join(
        filter(None, (variant.removesuffix(")"), method.reference and citation(method.reference)))
    )
    return f"the {name} line" + f" ({asides})" * bool(asides)


def definition(method: Method, title: str = "") -> str:
    return f"T{line_name(method, title)[1:]} {method.definition}."


def _omissions(observations: Observations) -> str:
    said = []
    for each in observations.omissions:
        count, reason = len(each.rows), each.reason
        if each.evidence is not None and each.evidence is observations.dataset.exclusions:
            reason = "by hand"
        elif "row filter" in reason:
            reason = f"by the filter {observations.dataset.row_filter}"
        else:
            reason = f"in which {reason}"
        said.append(f"{count:,} row{'s' * (count > 1)} {reason}")
    return f"We left out {listed(said, 20)}."


def _pooling(settings: Settings, fits: list[Fit]) -> str:
    pooled = str(settings[REPLICATE_ERROR]).upper()
    other, method = ("CV", FOR_ONE_CV) if pooled == "SD" else ("SD", FOR_ONE_SD)
    exception = f" (as one {other} for {method.name})" * any(fit.definition is method for fit in fits)
    return f"pooled over all rows as one {pooled}{exception}"


def data_sentences(observations: Observations, fits: list[Fit]) -> list[str]:
    settings, used, read = observations.settings, len(observations.points), len(observations.dataset)
    x, y = (
        f"{'log₁₀ of ' * settings[v.log]}{'the mean of ' * bool(settings[v.replicates])}"
        f"{listed(observations.reading_names(v), 20)} "
        f"({v.letter.upper()}{f', {column.unit}' * bool(column.unit)})"
        for v, column in ((X, observations.x), (Y, observations.y))
    )
    what = "straight lines" if len(fits) > 1 else "a straight line"
    origin = " through the origin" if settings[THROUGH_ORIGIN] else ""
    by_group = f", separately for each {settings[GROUP]}" if settings[GROUP] else ""
    rows = f"all {read:,}" if used == read else f"{used:,} of {read:,}"
    said = [f"We fitted {what}{origin} to {y} against {x}{by_group}, using {rows} rows."]
    said += [_omissions(observations)] if observations.omissions else []
    for variable in (X, Y):
        name, forms = variable.letter.upper(), variable.forms_given(settings)
        repeats = len(settings[variable.replicates]) + 1
        phrases = {
            variable.sd.key: f"as an SD of {settings[variable.sd] or 0:g}"
            + " (in log₁₀ units by a method that needs one SD, else in the column's)"
            * settings[variable.log],
            variable.cv.key: f"as a CV of {percent(settings[variable.cv] or 0)}",
            variable.sd_column.key: (
                f"for each point from the column {settings[variable.sd_column]} "
                f"({ERROR_FORM.choices[settings[ERROR_FORM]]})"
            ),
            variable.replicates.key: f"from its {repeats} replicates, {_pooling(settings, fits)}",
        }
        if forms:
            said.append(f"The error in {name} was taken {listed([phrases[form] for form in forms])}.")
    if settings[CORRELATION_COLUMN]:
        said.append(f"The errors' correlations were taken from the column {settings[CORRELATION_COLUMN]}.")
    return said


def interval_sentences(fits: list[Fit]) -> list[str]:
    """The commonest way first, and then each exception."""
    titles: dict[str, list[str]] = {}
    for fit in fits:
        if fit.uncertainty:
            way = fit.uncertainty.description
            # Groups differ in their degrees of freedom.
            way = (
                re.sub(r"t on [\d,]+", "t on n − 1" if fit.points.through_origin else "t on n − 2", way)
                if fit.group is not None
                else way
            )
            way = re.sub(", z$", ", with normal quantiles", way.replace(", t on", ", with t on"))
            titles.setdefault(way if way.startswith(("analytic", "from")) else f"from the {way}", []).append(
                fit.title
            )
    ways = sorted(titles, key=lambda way: -len(titles[way]))

    def which(way: str) -> str:
        some = any(set(titles[way]) & set(titles[other]) for other in ways if other != way)
        return f"{f'{len(titles[way]):,} of the fits by ' * some}{listed(titles[way], 20)}"

    return [
        f"For {which(way)} they are {way}."
        if index
        else f"The {percent(fits[0].level)} confidence intervals are {way}."
        for index, way in enumerate(ways)
    ]


def line_sentences(fits: list[Fit]) -> list[str]:
    lines = {fit.method: fit for fit in fits if not fit.error}.values()
    said = [definition(fit.definition, fit.title) for fit in lines] + interval_sentences(fits)
    tested = next((fit.slope_test for fit in fits if fit.slope_test), None)
    if tested:
        said.append(f"The slope was tested against {tested.test_slope:g}, two-sided.")
    for each in next((fit.derived for fit in fits if fit.derived), []):
        said.append(
            f"We derived “{each.name}” as {each.formula}, with its interval carried over from the line's."
        )
    return said + _prediction_sentences(fits)


def _prediction_sentences(fits: list[Fit]) -> list[str]:
    settings, said = next((fit.problem.settings for fit in fits if fit.uncertainty), Settings()), []
    if settings[PREDICT_Y] or PREDICT_Y_COLUMN in settings:
        said.append("Y was predicted from X with the limits of the line's band.")
    if settings[PREDICT_X] or PREDICT_X_COLUMN in settings:
        said.append("X was read from Y by inverting the line, with limits where its band meets that Y.")
    if said and settings[READING_SD] is not None:
        said.append(f"One new Y was taken to have an SD of {settings[READING_SD]:g}.")
    return said
