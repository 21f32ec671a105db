"""Sentences for a paper's methods section, written from what each fit did."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from bothways.data.written_limits import ABOVE, BELOW
from bothways.fitting.findings import ErrorForm
from bothways.fitting.method import Method
from bothways.inference.adapting import uses_limits
from bothways.inference.fit import Fit
from bothways.inference.groups.comparison import MAX_FOR_PAIRS, Basis, Comparison
from bothways.inference.intervals.posterior import Posterior
from bothways.inference.pivot import PIVOT
from bothways.inference.prediction import PREDICT_X, PREDICT_X_COLUMN, PREDICT_Y, PREDICT_Y_COLUMN, READING_SD
from bothways.methods.geometric_mean import METHOD as GEOMETRIC_MEAN
from bothways.methods.intrinsic_scatter import PLACES, place
from bothways.options import Settings
from bothways.output.numbers import percent
from bothways.points.data_options import GROUP, THROUGH_ORIGIN
from bothways.points.declared_errors import CORRELATION_COLUMN, FORMS, REPLICATE_ERROR, Variable, X, Y
from bothways.points.observations import Observations
from bothways.points.subjects import SUBJECT
from bothways.points.weights import FORMULAS, weight_column, weight_formula
from bothways.version import __version__
from bothways.wording import counted, listed, plural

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


WARTON = GEOMETRIC_MEAN.reference
WELCH = (
    "Welch BL (1951). On the comparison of several mean values: an alternative approach. "
    "Biometrika 38, 330–336."
)
BROWN_FORSYTHE = (
    "Brown MB, Forsythe AB (1974). The small sample behavior of some statistics which test the equality of "
    "several means. Technometrics 16, 129–132."
)
_BY_LIKELIHOOD = f"groups were tested for a common slope by likelihood ratio{cited(WARTON)}"
_SLOPE_TESTS = {
    Basis.TEXTBOOK: _BY_LIKELIHOOD,
    Basis.LIKELIHOOD: _BY_LIKELIHOOD,
    Basis.WEIGHTED_LIKELIHOOD: f"{_BY_LIKELIHOOD}, with weights for scatter that changed along the line",
    Basis.OWN_INTERVALS: "groups were tested for a common slope by a χ² from each slope's own interval",
}
_TEXTBOOK_TESTS = "a common elevation and a shift along the line were judged by Wald tests"
_CORRECTED_TESTS = (
    f"a common elevation was judged by a Wald test with a correction for small samples{cited(WELCH)}, and a "
    f"shift along the line by an F test on ranks{cited(BROWN_FORSYTHE)}"
)


def references(methods: list[Method], *others: str) -> list[str]:
    return sorted({method.reference for method in methods if method.reference} | set(others))


def line_name(method: Method, title: str = "") -> str:
    """As in `the geometric mean line (Warton et al. 2006)`. Only people and letters keep their capitals."""
    name, variant = method.name, title.removeprefix(method.name).strip()[1:-1]
    first = name.split()[0]
    if not (first.isupper() or "-" in first or first in _SURNAMES):
        name = name[0].lower() + name[1:]
    asides = "; ".join(filter(None, (variant, method.reference and citation(method.reference))))
    return f"the {name} line ({asides})" if asides else f"the {name} line"


def definition(method: Method, title: str = "") -> str:
    return f"T{line_name(method, title)[1:]} {method.definition}."


def data_sentences(observations: Observations, fits: list[Fit]) -> list[str]:
    settings, used, read = observations.settings, len(observations.points), len(observations.dataset)
    x, y = _variable(observations, X, observations.x.unit), _variable(observations, Y, observations.y.unit)
    lines = [fit for fit in fits if not fit.error]
    what = "straight lines" if len(lines) > 1 else "a straight line"
    origin = " through the origin" if settings[THROUGH_ORIGIN] else ""
    by_group = f", separately for each {settings[GROUP]}" if settings[GROUP] else ""
    rows = f"all {read:,}" if used == read else f"{used:,} of {read:,}"
    said = [f"We fitted {what}{origin} to {y} against {x}{by_group}, using {rows} rows."]
    if omissions := [f"{counted(len(each.rows), 'row')} {each.clause}" for each in observations.omissions]:
        said.append(f"We left out {listed(omissions, 20)}.")
    for statement in (
        partial(_error_used, X),
        partial(_error_used, Y),
        _correlations_used,
        _weights_used,
        _real_scatter,
        partial(_limits_used, observations),
        partial(_outliers_discounted, observations),
    ):
        said += _for_whichever_lines(lines, statement)
    if any(fit.points.clusters is not None and fit.interval not in (None, "analytic") for fit in lines):
        said.append(f"Rows with the same {settings[SUBJECT]} were taken to come from one subject.")
    return said


def _variable(observations: Observations, variable: Variable, unit: str) -> str:
    names = observations.reading_names(variable)
    name = f"the mean of {listed(names, 20)}" if len(names) > 1 else names[0]
    log = "log₁₀ of " if observations.settings[variable.log] else ""
    return f"{log}{name} ({variable.letter.upper()}{f', {unit}' if unit else ''})"


def which_lines(some: list[Fit], fits: list[Fit]) -> str:
    """Names some of these fits: by their method, and by their groups or count if the method has others."""
    by_title: dict[str, list[Fit]] = {}
    for fit in some:
        by_title.setdefault(fit.title, []).append(fit)
    totals, names = Counter(fit.title for fit in fits), []
    for title, own in by_title.items():
        if len(own) == totals[title]:
            names.append(title)
        elif own[0].varied:
            names.append(f"{len(own):,} of the fits by {title}")
        else:
            names.append(f"{title} in {plural('group', len(own))} {listed([str(fit.group) for fit in own])}")
    return listed(names, 20)


def _for_whichever_lines(fits: list[Fit], statement: Callable[[Fit], str]) -> list[str]:
    """A sentence for each different statement, which names its lines unless it holds for them all.

    What changes from one run of a loop to the next is left to the sentence about the loop.
    """
    by_text: dict[str, list[Fit]] = {}
    by_line: dict[tuple[str, str | None], set[str]] = {}
    for fit in fits:
        text = statement(fit)
        by_text.setdefault(text, []).append(fit)
        by_line.setdefault((fit.title, fit.group), set()).add(text)
    changing = {text for texts in by_line.values() if len(texts) > 1 for text in texts}
    return [
        f"{text[0].upper()}{text[1:]}." if len(by_text) == 1 else f"For {which_lines(some, fits)}, {text}."
        for text, some in by_text.items()
        if text and text not in changing
    ]


def _error_used(variable: Variable, fit: Fit) -> str:
    """How this line took the variable's error, if it used it."""
    settings, inputs, able = fit.problem.settings, fit.inputs_used, fit.definition.uses
    used, needed = (inputs.x_error, able.x_error) if variable is X else (inputs.y_error, able.y_error)
    declared = variable.forms_given(settings)
    if used is None or not declared:
        return ""
    error = fit.points.x_error if variable is X else fit.points.y_error
    one_sd = needed is ErrorForm.ONE_SD and error.constant is not None
    one_cv = needed is ErrorForm.ONE_CV
    # A line that needs one SD, or one CV, takes the declaration that gives one; the others take the first.
    if one_sd:
        preferred = variable.sd.key
    elif one_cv:
        preferred = variable.cv.key
    else:
        preferred = declared[0]
    source = preferred if preferred in declared else variable.replicates.key
    if source == variable.sd.key:
        how = f"as an SD of {settings[variable.sd]:g}"
        if settings[variable.log]:
            how += " in log₁₀ units" if one_sd else " before taking logarithms"
    elif source == variable.cv.key:
        how = f"as a CV of {percent(settings[variable.cv] or 0)}"
    elif source == variable.replicates.key:
        pooled = "CV" if one_cv or (not one_sd and settings[REPLICATE_ERROR] == "cv") else "SD"
        how = f"from its {error.readings} replicates, pooled over all rows as one {pooled}"
    else:
        how = f"from the column {settings[variable.sd_column]} ({FORMS[variable.column_form(settings)]})"
    if needed is ErrorForm.ONE_SD and not one_sd:
        how += ", and reduced to the root mean square of the points' SDs"
    if source == variable.sd_column.key and (upper := settings[variable.upper_sd_column]):
        which = "their mean" if needed is ErrorForm.ONE_SD else "the one that faces the line"
        how += f", with upper errors from {upper} and each point taking {which}"
    elif used is ErrorForm.ONE_CV and inputs.cv_of_fitted:
        how += ", applied to the fitted values"
    return f"the error in {variable.letter.upper()} was taken {how}"


def _correlations_used(fit: Fit) -> str:
    if not fit.inputs_used.correlation:
        return ""
    return f"the errors' correlations were taken from the column {fit.problem.settings[CORRELATION_COLUMN]}"


def _limits_used(observations: Observations, fit: Fit) -> str:
    if not (count := observations.points.limit_count):
        return ""
    kinds = [
        f"{found:,} {end} {plural('limit', found)} in {letter}"
        for letter, sides in zip("XY", observations.points.sides, strict=True)
        for side, end in ((BELOW, "upper"), (ABOVE, "lower"))
        if (found := int((sides == side).sum()))
    ]
    these = f"the {listed(kinds)} {'was' if count == len(kinds) == 1 else 'were'}"
    if not uses_limits(fit.definition):
        return f"{these} left out"
    return f"{these} used by maximum likelihood, with the points taken as bivariate normal"


def _real_scatter(fit: Fit) -> str:
    if fit.definition.real_scatter is None:
        return ""
    where = place(fit.problem.settings)
    in_words = PLACES | {"perpendicular": "perpendicular to the line", "shared": "in both variables"}
    lies = in_words[where]
    in_dex = fit.problem.settings[X.log if where == "x" else Y.log]
    return f"the real scatter was taken to lie {lies}, and is given as an SD{' in dex' if in_dex else ''}"


def _outliers_discounted(observations: Observations, fit: Fit) -> str:
    if not observations.points.robust or (fit.definition.resists_outliers and not fit.points.robust):
        return ""
    if not fit.points.robust:
        return "the outliers that a robust fit found were left out"
    if fit.definition.real_scatter or fit.points.limit_count:
        return "outliers were discounted by a mixture with a broad normal background"
    return "the moments were Huber's M-estimates, after points far from the line had been set aside"


def commonest_first(fits: list[Fit], way: Callable[[Fit], str | None]) -> list[tuple[str | None, list[Fit]]]:
    """Each way, with its fits."""
    ways: dict[str | None, list[Fit]] = {}
    for fit in fits:
        ways.setdefault(way(fit), []).append(fit)
    return sorted(ways.items(), key=lambda each: -len(each[1]))


def interval_sentences(fits: list[Fit]) -> list[str]:
    """The commonest way first, and then each exception."""
    fits = [fit for fit in fits if fit.interval_phrase]
    said: list[str] = []
    for phrase, some in commonest_first(fits, lambda fit: fit.interval_phrase):
        subject = (
            f"For {which_lines(some, fits)} they"
            if said
            else f"The {percent(fits[0].level)} confidence intervals"
        )
        said.append(f"{subject} are {phrase}{_because(some)}.")
    return said


def _because(fits: list[Fit]) -> str:
    """Why the data called for this kind of interval, if they did."""
    first = next((fit for fit in fits if fit.choice.why), None)
    if first is None:
        return ""
    if all(fit.choice.why == first.choice.why for fit in fits):
        return f", because {'' if first.group is None else 'in each of these groups '}{first.choice.why}"
    example = first.title if first.group is None else f"group {first.group}"
    return f", because (for {example}, as an example) {first.choice.why}"


def _weights_used(fit: Fit) -> str:
    if not fit.inputs_used.weights:
        return ""
    formula = weight_formula(fit.problem.settings)
    source = FORMULAS[formula] if formula else f"the column {weight_column(fit.problem.settings)}"
    return f"each point was weighted in proportion to {source}"


def line_sentences(fits: list[Fit]) -> list[str]:
    lines = {fit.title: fit for fit in fits if not fit.error}.values()
    said = [definition(fit.definition, fit.title) for fit in lines] + interval_sentences(fits)
    if sampled := next((fit.uncertainty for fit in fits if isinstance(fit.uncertainty, Posterior)), None):
        said.append(f"The posterior was drawn by importance sampling, with priors {sampled.priors}.")
    if (pivot := next((fit.problem.settings[PIVOT] for fit in fits), None)) is not None:
        said.append(f"The intercept is given at X = {pivot:.10g}.")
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


def group_sentences(fits: list[Fit], comparisons: list[Comparison]) -> tuple[list[str], list[str]]:
    """The sentences, and the references that they cite."""
    by_method = {each.method: each for each in comparisons}
    compared = [fit for fit in fits if fit.method in by_method]
    said = _for_whichever_lines(compared, lambda fit: _SLOPE_TESTS[by_method[fit.method].basis])
    bases = {each.basis for each in comparisons}
    references = [WARTON] if bases - {Basis.OWN_INTERVALS} else []
    if any(each.shift for each in comparisons):
        said += _for_whichever_lines(
            compared,
            lambda fit: (
                _TEXTBOOK_TESTS if by_method[fit.method].basis is Basis.TEXTBOOK else _CORRECTED_TESTS
            ),
        )
        references += [WELCH, BROWN_FORSYTHE] if bases - {Basis.TEXTBOOK} else []
    if any(2 < len(each.groups) <= MAX_FOR_PAIRS for each in comparisons):
        said.append("Groups were also compared in pairs, with Holm's correction.")
    return said, references
