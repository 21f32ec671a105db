"""The tests between groups."""

from bothways.analyses.fit.analysis import FitResult
from bothways.output.tables.table import Table, counts, estimates, figures, p_values, words
from bothways.progress import Progress

MAX_PAIRS_PRINTED = 45


def group_tables(result: FitResult, method: str | None, progress: Progress) -> list[Table]:
    """The tests for every method that has them, and the pairs for one."""
    if not result.comparisons:
        return []
    titles = {fit.method: fit.title for fit in result.fits}
    slopes = [each.common_slope for each in result.comparisons]
    common = [words("Method", [titles[each.method] for each in result.comparisons])]
    common += estimates(
        "Common slope",
        [each.slope for each in slopes],
        [each.slope_ci for each in slopes],
        result.fits[0].level,
    )
    tests = [
        (titles[each.method], name, test)
        for each in result.comparisons
        for name, test in (
            ("Same slope", each.common_slope),
            ("Same elevation", each.common_elevation),
            ("No shift along the line", each.shift),
        )
        if test is not None
    ]
    tables = [
        Table(
            "Tests between groups",
            [
                words("Method", [title for title, _, _ in tests]),
                words("Hypothesis", [name for _, name, _ in tests]),
                figures("χ²", [test.statistic for _, _, test in tests]),
                counts("df", [test.df for _, _, test in tests]),
                p_values("p", [test.p_value for _, _, test in tests]),
            ],
            "A likelihood-ratio test for the slope; Wald tests, which assume a common slope, for the others.",
        ),
        Table("Common slope", common),
    ]
    chosen = next((each for each in result.comparisons if each.method == method), result.comparisons[0])
    if len(chosen.groups) > 2 and (pairs := result.pairs(chosen.method, progress)):
        ranked = len(pairs) > MAX_PAIRS_PRINTED
        if ranked:
            pairs = sorted(pairs, key=lambda pair: (pair.slope_p_value, pair.elevation_p_value or 0))
        tables.append(
            Table(
                f"Pairs of groups by {titles[chosen.method]}",
                [
                    words("Group", [pair.groups[0] for pair in pairs]),
                    words("Against", [pair.groups[1] for pair in pairs]),
                    p_values("p, slope", [pair.slope_p_value for pair in pairs]),
                    p_values("p, elevation", [pair.elevation_p_value for pair in pairs]),
                    p_values("p, shift", [pair.shift_p_value for pair in pairs]),
                ],
                f"Corrected by Holm's method for {len(pairs):,} pairs."
                + " Those that differ most clearly, in slope and then elevation, come first." * ranked,
                most_printed=MAX_PAIRS_PRINTED,
            )
        )
    return tables
