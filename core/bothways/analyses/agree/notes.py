"""What a user should know about a method comparison."""

from collections.abc import Callable, Iterator

from bothways.analyses.agree import differences
from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.bias import why_inconclusive
from bothways.analyses.agree.options import DIFFERENCES, LEVELS
from bothways.analyses.result import Action, Note
from bothways.arrays import Indices
from bothways.data.dataset import Dataset
from bothways.points.declared_errors import X
from bothways.points.guess import identifier
from bothways.points.observations import Observations
from bothways.wording import listed

MAX_NAMED = 8
SHOW_DIFFERENCES = Action("Show the differences", page="differences")


def sample_names(dataset: Dataset, rows: Indices) -> str:
    """As in `S1021 (row 22)`, or `rows 5 and 9` where the samples have no names."""
    numbers, names = dataset.row_numbers(rows[:MAX_NAMED]), identifier(dataset)
    more = [f"{len(rows) - MAX_NAMED:,} more"] if len(rows) > MAX_NAMED else []
    if names is None:
        return f"{'rows' if len(rows) > 1 else 'row'} {listed([*map(str, numbers), *more], MAX_NAMED + 1)}"
    named = [f"{names.cell(row)} (row {number})".strip() for row, number in zip(rows, numbers, strict=False)]
    return listed([*named, *more], MAX_NAMED + 1)


def comparison_notes(observations: Observations, groups: list[Agreement]) -> list[Note]:
    notes = [
        *_by_group(groups, lambda each: _about_outliers(observations.dataset, each)),
        *_by_group(groups, _about_the_verdict),
        *_by_group(groups, lambda each: _about_differences(observations.dataset, each)),
        *_by_group(groups, _about_the_line),
    ]
    x, y = observations.x.unit, observations.y.unit
    if x and y and x.casefold() != y.casefold():
        text = f"X is in {x} and Y in {y}. Differences mean something only in the same unit."
        notes.append(Note(text, warning=True))
    if observations.settings[X.log]:
        notes.append(Note("On log axes the line is a power law, and the biases are read from that curve."))
    if not any(each.settings[LEVELS] for each in groups):
        notes.append(Note("For a verdict, give decision levels and an allowable bias."))
    elif all(level.allowable is None for each in groups for level in each.found.levels):
        notes.append(Note("For a verdict at each level, give an allowable bias."))
    return notes


def _by_group(groups: list[Agreement], about: Callable[[Agreement], Iterator[Note]]) -> list[Note]:
    """Groups that have the same thing to say, say it once."""
    said: dict[str, tuple[Note, list[str]]] = {}
    for each in groups:
        for note in about(each):
            said.setdefault(note.text, (note, []))[1].extend([] if each.group is None else [each.group])
    return [
        Note(f"{listed(names)}: {text}", note.action, note.warning) if names else note
        for text, (note, names) in said.items()
    ]


def _about_the_line(agreement: Agreement) -> Iterator[Note]:
    if agreement.why_this_line:
        yield Note(f"The line is {agreement.found.fits[0].title}, because {agreement.why_this_line}.")


def _about_outliers(dataset: Dataset, agreement: Agreement) -> Iterator[Note]:
    if agreement.without_outliers is None:
        return
    rows, found, without = agreement.rows[agreement.outliers], agreement.found, agreement.without_outliers
    are, them = ("are outliers", "them") if len(rows) > 1 else ("is an outlier", "it")
    names = sample_names(dataset, rows)
    if names.startswith("row"):
        names = names.capitalize()
    text = f"{names} {are}, and still in the results."
    if found.bland_altman and without.bland_altman and without.bland_altman.sd > 0:
        ratio = found.bland_altman.sd / without.bland_altman.sd
        text += f" The limits of agreement are {ratio:.1f} times as wide for {them}." if ratio >= 1.2 else ""
    if [each.verdict for each in found.levels] != [each.verdict for each in without.levels]:
        text += f" A verdict changes without {them}."
    yield Note(text, Action(f"Exclude {them}", exclude=tuple(rows.tolist())), warning=True)


def _about_the_verdict(agreement: Agreement) -> Iterator[Note]:
    found = agreement.found
    if agreement.linearity and not agreement.linearity.linear:
        text = "The points follow a curve (p < 0.05), so the biases from a straight line are doubtful."
        yield Note(text, SHOW_DIFFERENCES, warning=True)
    if outside := [f"{each.level:g}" for each in found.levels if each.extrapolated]:
        yield Note(f"Outside the range of the data, so extrapolated: level {listed(outside)}.", warning=True)
    if tied := [f"{each.level:g}" for each in found.levels if each.bias_ci is None]:
        yield Note(f"There is no interval, and so no verdict, at level {listed(tied)}.", warning=True)
    judged = {each.method for each in found.levels if each.verdict}
    for why in dict.fromkeys(why_inconclusive(fit) for fit in found.fits if fit.method in judged):
        if why:
            yield Note(f"The verdict is inconclusive: {why}.", warning=True)


def _about_differences(dataset: Dataset, agreement: Agreement) -> Iterator[Note]:
    if len(rows := agreement.rows[differences.lacks_percent(agreement.points, agreement.settings)]):
        yield Note(
            "A pair whose mean is 0 has no difference in percent. Used for the line, but not for the limits "
            f"of agreement: {sample_names(dataset, rows)}."
        )
    if differences.suits_percent(agreement.typical_points, agreement.settings):
        text = "The differences grow with the level, so limits of agreement in units suit neither end."
        yield Note(text, Action("Give them in percent", {DIFFERENCES.key: "percent"}), True)
