"""Sentences for a paper's methods section, written from the settings that were used."""

from bothways.analyses.fit_notes import listed
from bothways.data.declared_errors import CORRELATION_COLUMN, ERROR_FORM, REPLICATE_ERROR, X, Y
from bothways.data.observations import GROUP, THROUGH_ORIGIN, Observations
from bothways.inference.fit import Fit
from bothways.methods.method import Method
from bothways.output.numbers import percent
from bothways.version import __version__

SOFTWARE = f"Calculations were made with Bothways {__version__}."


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


def data_sentences(seen: Observations) -> list[str]:
    settings = seen.settings
    x, y = (
        f"log₁₀ of {column.title}" if settings[v.log] else column.title
        for v, column in ((X, seen.x), (Y, seen.y))
    )
    by_group = f", separately for each {settings[GROUP]}" if settings[GROUP] else ""
    origin = " through the origin" if settings[THROUGH_ORIGIN] else ""
    said = [
        f"We fitted straight lines{origin} to {y} (Y) against {x} (X){by_group}, using "
        f"{len(seen.points):,} of {len(seen.dataset):,} rows."
    ]
    if seen.omissions:
        reasons = [
            f"{len(each.rows):,} where {each.reason}".replace(
                "where excluded by you", "that we excluded"
            ).replace("where outside", "outside")
            for each in seen.omissions
        ]
        said.append(
            "Left out were "
            f"{listed(reasons, 20)}{f' ({seen.dataset.row_filter})' if seen.dataset.row_filter else ''}."
        )
    for variable in (X, Y):
        name, forms = variable.letter.upper(), variable.forms_given(settings)
        repeats = len(settings[variable.replicates]) + 1
        phrases = {
            variable.sd.key: f"as an SD of {settings[variable.sd] or 0:g}",
            variable.cv.key: f"as a CV of {percent(settings[variable.cv] or 0)}",
            variable.sd_column.key: (
                f"for each point from {settings[variable.sd_column]} "
                f"({ERROR_FORM.choices[settings[ERROR_FORM]]})"
            ),
            variable.replicates.key: (
                f"from {repeats} replicates, whose mean was fitted, pooled over all rows as one "
                f"{settings[REPLICATE_ERROR].upper()}"
            ),
        }
        if forms:
            said.append(f"The error in {name} was taken {listed([phrases[form] for form in forms])}.")
    if settings[CORRELATION_COLUMN]:
        said.append(f"The errors' correlations were taken from {settings[CORRELATION_COLUMN]}.")
    return said


def line_sentences(fits: list[Fit]) -> list[str]:
    said = []
    for fit in {fit.method: fit for fit in fits if not fit.error}.values():
        method = fit.definition
        sentence = f"The {fit.title} line {method.definition}{cited(method.reference)}"
        ways = {
            each.uncertainty.description for each in fits if each.method == fit.method and each.uncertainty
        }
        if len(ways) > 1:
            ways = {way.partition(", t on")[0] for way in ways}
        said.append(
            sentence
            + (
                f", with {percent(fit.level)} confidence intervals ({' or '.join(sorted(ways))})."
                if ways
                else "."
            )
        )
    tested = next((fit.slope_test for fit in fits if fit.slope_test), None)
    if tested:
        said.append(f"The slope was tested against {tested.test_slope:g}, two-sided.")
    for each in next((fit.derived for fit in fits if fit.derived), []):
        said.append(
            f"We derived {each.name} as {each.formula}, with its interval carried over from the line's."
        )
    return said
