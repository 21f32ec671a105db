"""The tables that give a method comparison's verdicts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.bias import ACCEPTABLE, INCONCLUSIVE, NOT_ACCEPTABLE, LevelBias
from bothways.analyses.agree.options import DIFFERENCES
from bothways.analyses.agree.verdicts import SHARE_OUTSIDE, Check, in_own_units
from bothways.inference.intervals.choice import LEVEL
from bothways.output import numbers
from bothways.output.pages.fit.tables import shared_level
from bothways.output.tables.table import Field, Outcome, Table, counts, estimates, figures, words
from bothways.points.declared_errors import X
from bothways.wording import listed, number_text

OUTCOMES = {ACCEPTABLE: Outcome.PASSED, NOT_ACCEPTABLE: Outcome.FAILED, INCONCLUSIVE: Outcome.UNSURE}


def verdict_field(
    verdicts: Sequence[str | None], name: str = "Verdict", texts: Sequence[str] | None = None
) -> Field:
    outcomes = [OUTCOMES.get(each or "") for each in verdicts]
    return replace(words(name, texts or verdicts), strong=True, outcomes=outcomes)


def level_verdict(found: LevelBias) -> str:
    verdict = found.verdict or "no verdict"
    return f"{verdict}, extrapolated" if found.extrapolated else verdict


def levels_table(agreement: Agreement, footnote: str) -> Table:
    levels, titles = agreement.found.levels, {fit.method: fit.title for fit in agreement.found.fits}
    confidence = agreement.settings[LEVEL]
    fields = [
        *([words("Method", [titles[each.method] for each in levels])] if len(titles) > 1 else []),
        figures("Level", [each.level for each in levels], digits=10),
        *estimates("Bias", [each.bias for each in levels], [each.bias_ci for each in levels], confidence),
        *estimates(
            "Bias, %",
            [each.bias_percent for each in levels],
            [each.bias_percent_ci for each in levels],
            confidence,
        ),
        figures("Allowable, ±", [each.allowable for each in levels]),
        verdict_field([each.verdict for each in levels], texts=list(map(level_verdict, levels))),
    ]
    return Table("Bias at the decision levels", fields, footnote)


def _allowed(check: Check) -> str:
    low, high = (None if end is None else numbers.rounded(end) for end in check.allowed)
    if low and high:
        return f"{low} to {high}"
    if low:
        return f"at least {low}"
    return f"at most {high}" if high else ""


def checks_table(title: str, checks: list[Check], confidence: float) -> Table:
    value, ci = estimates("Found", [each.value for each in checks], [each.ci for each in checks], confidence)
    fields = [
        words("Criterion", [each.name for each in checks]),
        value,
        *([ci] if any(each.ci for each in checks) else []),
        words("Allowed", list(map(_allowed, checks))),
        verdict_field([each.verdict for each in checks]),
    ]
    return Table(title, fields)


def overview_table(heading: str, parts: Mapping[str, Agreement]) -> Table:
    groups = list(parts.values())
    fits = [each.found.main_fit for each in groups]
    slopes = [fit.slope if fit else None for fit in fits]
    cis = [fit.slope_ci if fit else None for fit in fits]
    fields = [words(heading, list(parts))]
    if any(each.found.checks for each in groups):
        fields.append(verdict_field([each.found.verdict for each in groups]))
    fields += [
        counts("n", [len(each.points) for each in groups]),
        words("Range of X", list(map(_range, groups))),
        *estimates("Slope", slopes, cis, shared_level([fit for fit in fits if fit])),
        words("Bias", list(map(_bias, groups))),
    ]
    for name in ("Intercept", "R²", "RMSE"):
        found = [next((check for check in each.found.checks if check.name == name), None) for each in groups]
        if any(found):
            fields.append(figures(name, [check and check.value for check in found], digits=3))
    notes = ["Bias: at the worst decision level, or else the mean difference."]
    if any(each.outside is not None for each in groups):
        fields.append(
            counts("Outside", [None if each.outside is None else len(each.outside) for each in groups])
        )
        notes.append(f"Outside: samples beyond the total error, which {SHARE_OUTSIDE:.0%} may be.")
    return Table("Overview", fields, " ".join(notes), keys=list(parts), opens="part")


def _range(agreement: Agreement) -> str:
    x = in_own_units(agreement.points, agreement.settings)[0]
    if not len(x):
        return numbers.MISSING
    unit = agreement.observations.x.unit or agreement.unit
    return f"{numbers.rounded(x.min())} to {numbers.rounded(x.max())} {unit}".strip()


def _bias(agreement: Agreement) -> str:
    found = agreement.found
    if levels := [each for each in found.levels if found.main_fit and each.method == found.main_fit.method]:
        order = [None, ACCEPTABLE, INCONCLUSIVE, NOT_ACCEPTABLE]
        worst = max(
            levels,
            key=lambda each: (
                order.index(each.verdict),
                abs(each.bias) / (each.allowable or abs(each.level) or 1),
            ),
        )
        return (
            f"{numbers.rounded(worst.bias, numbers.half_width(worst.bias_ci))} at {number_text(worst.level)}"
        )
    if (limits := found.bland_altman) is None:
        return numbers.MISSING
    mean = numbers.rounded(limits.bias, numbers.half_width(limits.bias_ci))
    if agreement.settings[X.log]:
        return f"{mean} in log₁₀"
    return f"{mean}%" if agreement.settings[DIFFERENCES] == "percent" else mean


def tally(parts: Mapping[str, Agreement]) -> str:
    """As in `1 not acceptable, 5 acceptable`."""
    found = Counter(each.found.verdict for each in parts.values())
    return ", ".join(
        f"{found[each]:,} {each}" for each in (NOT_ACCEPTABLE, INCONCLUSIVE, ACCEPTABLE) if found[each]
    )


def conclusion(parts: Mapping[str, Agreement]) -> list[tuple[Outcome | None, str]]:
    """What failed and why, what is still open, and what passed."""
    said: list[tuple[Outcome | None, str]] = []
    for verdict in (NOT_ACCEPTABLE, INCONCLUSIVE):
        for name, each in parts.items():
            if each.found.verdict == verdict:
                reasons = [_reason(check) for check in each.found.checks if check.verdict == verdict]
                said.append((OUTCOMES[verdict], f"{name}: {verdict}. {' '.join(reasons)}"))
    for passed, outcome, text in (
        (ACCEPTABLE, Outcome.PASSED, "acceptable on every criterion"),
        (None, None, "not judged, for want of criteria"),
    ):
        if names := [name for name, each in parts.items() if each.found.verdict == passed]:
            said.append((outcome, f"{listed(names, 60)}: {text}."))
    return said


def _reason(check: Check) -> str:
    if check.value is None:
        return f"{check.name}: not found."
    value = numbers.rounded(check.value, numbers.half_width(check.ci))
    ci = f" ({numbers.interval(check.ci)})" if check.ci else ""
    return f"{check.name}: {value}{ci}, where {_allowed(check)} is allowed."
