"""What a method comparison adds to the methods paragraph."""

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.analysis import AgreeResult
from bothways.analyses.agree.criteria import CRITERIA
from bothways.analyses.agree.options import (
    ALLOWABLE_BIAS,
    ALLOWABLE_PERCENT,
    DIFFERENCES,
    INTERCEPT_WITHIN,
    LEVELS,
    MAX_RMSE,
    MAX_RMSE_PERCENT,
    MIN_R_SQUARED,
    SLOPE_WITHIN,
    TOTAL_ERROR,
    TOTAL_ERROR_PERCENT,
)
from bothways.analyses.agree.outliers import most_outliers
from bothways.analyses.agree.verdicts import SHARE_OUTSIDE
from bothways.options import Option
from bothways.output.pages.fit.prose import cited
from bothways.points.declared_errors import X
from bothways.wording import listed

BLAND_ALTMAN = (
    "Bland JM, Altman DG (1999). Measuring agreement in method comparison studies. "
    "Statistical Methods in Medical Research 8, 135–160."
)
CARKEET = (
    "Carkeet A (2015). Exact parametric confidence intervals for Bland-Altman limits of agreement. "
    "Optometry and Vision Science 92, e71–e80."
)
ZOU = (
    "Zou GY (2013). Confidence interval estimation for the Bland-Altman limits of agreement with multiple "
    "observations per individual. Statistical Methods in Medical Research 22, 630–642."
)
ROSNER = (
    "Rosner B (1983). Percentage points for a generalized ESD many-outlier procedure. "
    "Technometrics 25, 165–172."
)
_LIMIT_INTERVALS = {
    "noncentral-t": f"exact, from the noncentral t{cited(CARKEET)}",
    "mover": f"by the method of variance estimates recovery{cited(ZOU)}",
    "time-series": f"by the method of variance estimates recovery{cited(ZOU)}, widened because each "
    "difference follows the one before it in time",
    "analytic": "symmetric, from their approximate standard errors",
}


def comparison_sentences(result: AgreeResult, other_bands: dict[str, str]) -> tuple[list[str], list[str]]:
    """The sentences, and the references that they cite."""
    _, *more_y = dict.fromkeys(each.observations.y.name for each in result.groups)
    said = [
        *([f"In the same way we compared {listed(more_y, 20)} with X."] if more_y else []),
        *_about_the_choice(result.groups),
        *_about_the_limits(result),
        *_about_the_checks(result),
        *_about_the_bias(result, other_bands),
        *_about_other_criteria(result),
    ]
    references = (BLAND_ALTMAN, CARKEET, ZOU, ROSNER)
    return said, [each for each in references if any(cited(each) in sentence for sentence in said)]


def _about_the_choice(groups: list[Agreement]) -> list[str]:
    chosen: dict[tuple[str, str], list[str]] = {}
    for each in groups:
        if each.why_this_line and each.found.main_fit:
            chosen.setdefault((each.found.main_fit.title, each.why_this_line), []).append(str(each.group))
    return [
        f"{title} was chosen{f' for {listed(names, 20)}' if len(names) < len(groups) else ''} because {why}."
        for (title, why), names in chosen.items()
    ]


def _in_percent(result: AgreeResult) -> str:
    names = [str(each.group) for each in result.groups if each.settings[DIFFERENCES] == "percent"]
    if not names:
        return ""
    return "in percent of their mean" + (
        f" for {listed(names, 20)}" if len(names) < len(result.groups) else ""
    )


def _about_the_limits(result: AgreeResult) -> list[str]:
    limits = [each.found.bland_altman for each in result.groups if each.found.bland_altman]
    if not limits:
        return []
    what = "log₁₀ Y − log₁₀ X" if result.settings[X.log] else "Y − X"
    if in_percent := _in_percent(result):
        what += f", {in_percent}"
    ways = " or ".join(dict.fromkeys(_LIMIT_INTERVALS[each.interval] for each in limits))
    said = [
        f"The limits of agreement{cited(BLAND_ALTMAN)} are the mean ± 1.96 SD of the differences, {what}. "
        f"Their confidence intervals are {ways}."
    ]
    if any(each.subjects for each in limits):
        said.append("Each subject counts once in that mean, and the SD is that between and within subjects.")
    if result.replicated:
        said.append(
            "That SD is for single measurements: the variance within samples that averaging the "
            "replicates removes was added back."
        )
    return said


def _about_the_checks(result: AgreeResult) -> list[str]:
    said, found = [], len(result.outliers)
    if any(most_outliers(len(each.points)) for each in result.groups):
        among, in_percent = "from their trend, each scaled to the scatter at its level", _in_percent(result)
        if in_percent:
            some = any(each.settings[DIFFERENCES] == "units" for each in result.groups)
            among = f"{among}, or {in_percent}" if some else in_percent
        outcome = f"{found:,}, which we kept in the results" if found else "none"
        said.append(
            f"The generalised ESD test{cited(ROSNER)} at 5% sought outliers among the differences {among}, "
            f"and found {outcome}."
        )
    if any(each.linearity for each in result.groups):
        said.append(
            "Linearity was tested by a quadratic term with a standard error that allows uneven scatter"
            f"{', leaving the outliers aside' if found else ''}. It was rejected only if p stayed below 0.05 "
            "whichever method was taken to carry the unexplained error."
        )
    return said


def _about_the_bias(result: AgreeResult, other_bands: dict[str, str]) -> list[str]:
    if not result.levels:
        return []
    how = "".join(f", for {title} with intervals from the {way}" for title, way in other_bands.items())
    settings, own = result.groups[0].settings, CRITERIA in result.settings
    levels = f"X = {listed([f'{each:g}' for each in settings[LEVELS]], 20)}"
    said = [f"Bias was estimated from the line at {'each decision level' if own else levels}{how}."]
    if any(each.verdict for each in result.levels):
        within = "the allowable bias" if own else _limit(result, ALLOWABLE_BIAS, ALLOWABLE_PERCENT)
        said.append(
            f"It was judged acceptable where its interval lay wholly within {within}; not acceptable where "
            "wholly outside; and otherwise inconclusive."
        )
    return said


def _about_other_criteria(result: AgreeResult) -> list[str]:
    said = []
    if result.total_error:
        own = CRITERIA in result.settings
        within = "the allowable total error" if own else _limit(result, TOTAL_ERROR, TOTAL_ERROR_PERCENT)
        said.append(f"At least {1 - SHARE_OUTSIDE:.0%} of the samples had to have Y − X within {within}.")
    names = {SLOPE_WITHIN: "slope", INTERCEPT_WITHIN: "intercept", MIN_R_SQUARED: "R²"}
    names |= dict.fromkeys((MAX_RMSE, MAX_RMSE_PERCENT), "root mean square of Y − X")
    if judged := [
        name for option, name in names.items() if any(option in each.settings for each in result.groups)
    ]:
        said.append(
            f"Targets for the {listed(judged)} were judged by the estimates, without their intervals."
        )
    return said


def _limit(result: AgreeResult, units: Option[float | None], percent: Option[float | None]) -> str:
    found = {each.observations.y.unit or "units" for each in result.groups}
    settings, unit = result.groups[0].settings, f" {found.pop() if len(found) == 1 else 'units'}"
    limits = [
        f"±{settings[option]:g}{suffix}"
        for option, suffix in ((units, unit), (percent, "%"))
        if option in settings
    ]
    return " or ".join(limits) + (", whichever is greater" if len(limits) > 1 else "")
