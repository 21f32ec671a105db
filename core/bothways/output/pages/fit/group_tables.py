"""The tests between groups."""

from bothways.analyses.fit.analysis import FitResult
from bothways.inference.groups.comparison import Basis, CommonElevation, Comparison, Pair
from bothways.output.tables.table import Table, estimates, figures, formatted, p_values, words
from bothways.progress import Progress
from bothways.wording import listed

MAX_PAIRS_PRINTED = 45

_SLOPE_TESTS = {
    Basis.TEXTBOOK: "Likelihood ratio",
    Basis.LIKELIHOOD: "Likelihood ratio",
    Basis.WEIGHTED_LIKELIHOOD: "Weighted likelihood ratio",
    Basis.OWN_INTERVALS: "χ² from each line's interval",
}


def group_tables(result: FitResult, method: str | None, progress: Progress) -> list[Table]:
    """The tests for every method; the elevations and the pairs for one."""
    if not result.comparisons:
        return []
    titles, level = {fit.method: fit.title for fit in result.fits}, result.fits[0].level
    slopes = [each.common_slope for each in result.comparisons]
    common = [
        words("Method", [titles[each.method] for each in result.comparisons]),
        *estimates(
            "Common slope", [each.slope for each in slopes], [each.slope_ci for each in slopes], level
        ),
    ]
    weighted = [titles[each.method] for each in result.comparisons if each.basis is Basis.WEIGHTED_LIKELIHOOD]
    footnote = (
        f"For {listed(weighted)} it is weighted, and the groups' own lines are not." if weighted else ""
    )
    tables = [_tests_table(result.comparisons, titles), Table("Common slope", common, footnote)]
    chosen = next((each for each in result.comparisons if each.method == method), result.comparisons[0])
    if chosen.common_elevation:
        tables.append(_elevations_table(chosen.common_elevation, titles[chosen.method], level))
    if len(chosen.groups) > 2 and (pairs := result.pairs(chosen.method, progress)):
        tables.append(_pairs_table(pairs, titles[chosen.method]))
    return tables


def _tests_table(comparisons: list[Comparison], titles: dict[str, str]) -> Table:
    rows = []
    for each in comparisons:
        textbook = each.basis is Basis.TEXTBOOK
        for hypothesis, name, test in (
            ("Same slope", _SLOPE_TESTS[each.basis], each.common_slope),
            ("Same elevation", "Wald" if textbook else "Wald, Welch's correction", each.common_elevation),
            ("No shift along the line", "Wald" if textbook else "F on ranks", each.shift),
        ):
            if test is not None:
                rows.append((titles[each.method], hypothesis, name, test))
    methods, hypotheses, names, tests = zip(*rows, strict=True)
    fields = [
        words("Method", methods),
        words("Hypothesis", hypotheses),
        p_values("p", [test.p_value for test in tests]),
        words("Test", names),
        figures("Statistic", [test.statistic for test in tests]),
        formatted("df", [test.df for test in tests], _df),
    ]
    if any(test.denominator_df for test in tests):
        fields.append(formatted("Denominator df", [test.denominator_df for test in tests], _df))
    footnote = "The tests of elevation and shift assume a common slope."
    return Table("Tests between groups", fields, footnote if any(each.shift for each in comparisons) else "")


def _df(value: float) -> str:
    return f"{round(value, 1):.10g}" if value > 0 else ""


def _elevations_table(elevation: CommonElevation, title: str, level: float) -> Table:
    values, limits = list(elevation.intercepts.values()), list(elevation.intercept_cis.values())
    return Table(
        f"Elevations by {title}",
        [words("Group", list(elevation.intercepts)), *estimates("Elevation", values, limits, level)],
        f"Each group's {'height at the pivot' if elevation.x else 'intercept'} at the common slope. The "
        "limits share that slope's error, so they may overlap although the groups differ.",
    )


def _pairs_table(pairs: list[Pair], title: str) -> Table:
    footnote = f"Corrected by Holm's method for {len(pairs):,} pairs."
    if len(pairs) > MAX_PAIRS_PRINTED:
        pairs = sorted(pairs, key=lambda pair: (pair.slope_p_value, pair.elevation_p_value or 0))
        footnote += " Those that differ most clearly, in slope and then elevation, come first."
    return Table(
        f"Pairs of groups by {title}",
        [
            words("Group", [pair.groups[0] for pair in pairs]),
            words("Against", [pair.groups[1] for pair in pairs]),
            p_values("p, slope", [pair.slope_p_value for pair in pairs]),
            p_values("p, elevation", [pair.elevation_p_value for pair in pairs]),
            p_values("p, shift", [pair.shift_p_value for pair in pairs]),
        ],
        footnote,
        most_printed=MAX_PAIRS_PRINTED,
    )
