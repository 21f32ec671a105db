"""What a user should know about a method comparison."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bothways.analyses.agree import differences
from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.bias import why_inconclusive
from bothways.analyses.agree.criteria import CRITERIA, CriteriaLookup
from bothways.analyses.agree.options import DIFFERENCES, LEVELS
from bothways.analyses.agree.verdicts import in_own_units
from bothways.analyses.result import Action, Note, said_once
from bothways.arrays import Indices
from bothways.data.dataset import Dataset
from bothways.options import Settings
from bothways.points.declared_errors import X
from bothways.points.guess import identifier
from bothways.points.observations import Observations
from bothways.wording import listed, plural

MAX_NAMED = 8
USUAL_SAMPLES = 40
"""The least that a laboratory's method comparison is commonly asked to have."""
SET_CRITERIA = Action("Set the criteria…", command=CRITERIA.key)
SHOW_DIFFERENCES = Action("Show the differences", page="differences")


def sample_names(dataset: Dataset, rows: Indices) -> str:
    """As in `S1021 (row 22)`, or `rows 5 and 9` where the samples have no names."""
    numbers, names = dataset.row_numbers(rows[:MAX_NAMED]), identifier(dataset)
    more = [f"{len(rows) - MAX_NAMED:,} more"] if len(rows) > MAX_NAMED else []
    if names is None:
        return f"{plural('row', len(rows))} {listed([*map(str, numbers), *more], MAX_NAMED + 1)}"
    named = [f"{names.cell(row)} (row {number})".strip() for row, number in zip(rows, numbers, strict=False)]
    return listed([*named, *more], MAX_NAMED + 1)


def comparison_notes(observations: Observations, groups: list[Agreement]) -> list[Note]:
    notes = [
        *_by_group(groups, _about_outliers),
        *_by_group(groups, _about_replicates),
        *_by_group(groups, _about_the_verdict),
        *(_for_its_groups(note, observations.settings) for note in _by_group(groups, _about_differences)),
        *_by_group(groups, _about_the_line),
    ]
    x, y = observations.x.unit, observations.y.unit
    if x and y and x.casefold() != y.casefold():
        text = f"X is in {x} and Y in {y}. Differences mean something only in the same unit."
        notes.append(Note(text, warning=True))
    if observations.settings[X.log]:
        notes.append(Note("On log axes the line is a power law, and the biases are read from that curve."))
    return notes + _about_missing_criteria(observations, groups)


def _about_missing_criteria(observations: Observations, groups: list[Agreement]) -> list[Note]:
    unjudged = [each for each in groups if not each.found.checks]
    if not unjudged:
        return []
    if observations.settings[CRITERIA]:
        names = listed([each.group or observations.dataset.name for each in unjudged])
        hint = " If a column names the analytes, group by it." if groups[0].group is None else ""
        return [
            Note(f"The criteria set no limits for {names}, so there is no verdict.{hint}", SET_CRITERIA, True)
        ]
    if groups[0].group is not None:
        return [Note("For verdicts, give each group its decision levels and limits.", SET_CRITERIA)]
    if groups[0].settings[LEVELS]:
        return [Note("For a verdict at each level, give an allowable bias.")]
    return [Note("For a verdict, give decision levels and an allowable bias, or targets for a sensor.")]


def _by_group(groups: list[Agreement], about: Callable[[Agreement], Iterator[Note]]) -> list[Note]:
    """Groups that have the same thing to say, say it once."""
    notes = []
    for note, subjects in said_once((note, each.group) for each in groups for note in about(each)):
        names = [name for name in subjects if name is not None]
        notes.append(
            replace(note, text=f"{listed(names)}: {note.text}", about=tuple(names)) if names else note
        )
    return notes


def _for_its_groups(note: Note, settings: Settings) -> Note:
    """Percent suits some analytes and not others, so it goes in their criteria where they have some."""
    text = CriteriaLookup(settings).with_setting(note.about, DIFFERENCES, "percent")
    if text is None or note.action is None:
        return note
    return replace(note, action=replace(note.action, changes={CRITERIA.key: text}))


def _about_the_line(agreement: Agreement) -> Iterator[Note]:
    found = agreement.found
    if found.main_fit and agreement.why_this_line:
        yield Note(f"The line is {found.main_fit.title}, because {agreement.why_this_line}.")
    if found.main_fit and found.checks and len(found.fits) > 1:
        yield Note(f"The overall verdict is that of {found.main_fit.title}.")


def _exclude(rows: Indices) -> Action:
    return Action("Exclude them" if len(rows) > 1 else "Exclude it", exclude=tuple(rows.tolist()))


def _about_outliers(agreement: Agreement) -> Iterator[Note]:
    if agreement.without_outliers is None:
        return
    rows, found, without = agreement.rows[agreement.outliers], agreement.found, agreement.without_outliers
    are, them = ("are outliers", "them") if len(rows) > 1 else ("is an outlier", "it")
    dataset = agreement.observations.dataset
    names = sample_names(dataset, rows)
    if identifier(dataset) is None:
        names = names.capitalize()
    text = f"{names} {are}{_values_of_a_lone_outlier(agreement)}, and still in the results."
    if found.bland_altman and without.bland_altman and without.bland_altman.sd > 0:
        ratio = found.bland_altman.sd / without.bland_altman.sd
        if ratio >= 1.2:
            decimals = 1 if ratio < 10 else 0
            text += f" With {them}, the limits of agreement are {ratio:,.{decimals}f} times as wide."
    if found.verdict != without.verdict:
        text += f" Without {them} the verdict is “{without.verdict}”."
    yield Note(text, _exclude(rows), warning=True)


def _values_of_a_lone_outlier(agreement: Agreement) -> str:
    if len(agreement.outliers) > 1:
        return ""
    outlier = agreement.points.take(agreement.outliers)
    x, y = (values.item() for values in in_own_units(outlier, agreement.settings))
    slipped = x * y > 0 and any(0.8 < y / x / 10**power < 1.25 for power in (-3, -2, -1, 1, 2, 3))
    return f" ({y:.6g} against {x:.6g}{': a slipped decimal point?' if slipped else ''})"


def _about_replicates(agreement: Agreement) -> Iterator[Note]:
    dataset, numbers = agreement.observations.dataset, agreement.row_numbers(slice(None))
    for each in agreement.repeatability:
        if len(rows := agreement.rows[np.isin(numbers, each.discordant)]):
            text = f"The replicates of {each.variable.upper()} disagree in {sample_names(dataset, rows)}."
            yield Note(text, _exclude(rows), warning=True)


def _about_the_verdict(agreement: Agreement) -> Iterator[Note]:
    found = agreement.found
    if agreement.linearity and not agreement.linearity.linear:
        text = "The points follow a curve (p < 0.05), so the biases from a straight line are doubtful."
        yield Note(text, SHOW_DIFFERENCES, warning=True)
    elif agreement.linearity and agreement.linearity.is_unclear:
        text = (
            "The points may follow a curve. A straight line would look the same if one method had most of "
            "the error. Replicates, or each method's SD or CV, help to tell which it is."
        )
        yield Note(text, SHOW_DIFFERENCES)
    if outside := [f"{each.level:g}" for each in found.levels if each.extrapolated]:
        text = f"The samples do not reach level {listed(outside)}, so the bias there is extrapolated."
        yield Note(text, warning=True)
    n = differences.independent_count(agreement.points)
    if n < USUAL_SAMPLES and (agreement.outside is not None or any(each.verdict for each in found.levels)):
        yield Note(
            f"There are only {n} samples. A comparison usually has {USUAL_SAMPLES} or more.", warning=True
        )
    if tied := [f"{each.level:g}" for each in found.levels if each.bias_ci is None]:
        yield Note(f"There is no interval, and so no verdict, at level {listed(tied)}.", warning=True)
    judged = {each.method for each in found.levels if each.verdict}
    for why in dict.fromkeys(why_inconclusive(fit) for fit in found.fits if fit.method in judged):
        if why:
            yield Note(f"The verdict is inconclusive: {why}.", warning=True)


def _about_differences(agreement: Agreement) -> Iterator[Note]:
    if len(rows := agreement.rows[differences.lacks_percent(agreement.points, agreement.settings)]):
        yield Note(
            "A pair whose mean is 0 has no difference in percent. Used for the line, but not for the limits "
            f"of agreement: {sample_names(agreement.observations.dataset, rows)}."
        )
    if differences.suits_percent(agreement.typical_points, agreement.settings):
        text = "The differences grow with the level, so limits of agreement in units suit neither end."
        yield Note(text, Action("Give them in percent", {DIFFERENCES.key: "percent"}), True)
