"""What a user should know about the data, whatever the analysis."""

from collections.abc import Iterator

from bothways.analyses.result import Action, Note
from bothways.data.dataset import Dataset
from bothways.data.pairing.derived import derivation, lineage
from bothways.data.readers import TABLE_COLUMN
from bothways.points.data_options import GROUP
from bothways.points.declared_errors import X, Y
from bothways.points.observations import Observations
from bothways.points.pairing_guess import x_then_y
from bothways.wording import listed

_SHOW = Action("Show", page="pairing")
_CHANGE = Action("Change…", command="change_pairing")


def data_notes(observations: Observations) -> list[Note]:
    dataset = observations.dataset
    change = Action("Change…", command="reading_options") if dataset.source else None
    notes = [Note(remark, change) for remark in dataset.remarks]
    notes += [*derivation_notes(dataset), *_about_the_sides(observations)]
    if TABLE_COLUMN in dataset.names and dataset.remarks and observations.settings[GROUP] is None:
        offer = Action("Fit each table", {GROUP.key: TABLE_COLUMN})
        notes.append(Note("The file's tables are fitted together, as one.", offer, warning=True))
    if observations.omissions:
        notes.append(
            Note(
                f"{observations.summary}. Left out: {observations.account()}.",
                Action("Show the rows", page="left-out"),
            )
        )
    for variable in (X, Y):
        if (cv := observations.settings[variable.cv] or 0) > 1:
            text = f"The CV of {variable.letter.upper()} is {100 * cv:,.0f}% of the value."
            notes.append(Note(text, Action(f"Make it {cv:g}%", {variable.cv.key: cv / 100}), warning=True))
        if len(forms := variable.forms_given(observations.settings)) > 1:
            notes.append(
                Note(
                    f"The error in {variable.letter.upper()} is declared as {listed(forms)}. A method that "
                    f"needs one SD or one CV takes that; the others take {forms[0]}."
                )
            )
    return notes


def _about_the_sides(observations: Observations) -> Iterator[Note]:
    """The first of two paired files gives X, even if their names say that the second is the reference."""
    origin, x, y = derivation(observations.dataset), observations.x.name, observations.y.name
    if origin is None or len(origin.sources) != 2:
        return
    if (x, y) != (origin.suggested[X.column], origin.suggested[Y.column]):
        return
    first, second = (each.name for each in origin.sources)
    if first != second and x_then_y([first, second])[0] == second:
        text = f"“{second}” seems to be the reference, but it is on Y. A reference usually goes on X."
        yield Note(text, _CHANGE, warning=True)


def derivation_notes(dataset: Dataset) -> list[Note]:
    """What was left out or decided in making this data set and its sources."""
    notes, told = [], []
    for each in lineage(dataset):
        if each is not dataset:
            notes += [Note(f"{each.name}: {remark}") for remark in each.remarks]
        if (origin := derivation(each)) is None:
            continue
        change = _CHANGE if origin.can_change and each is dataset else None
        for listing in origin.account:
            if listing.warning:
                notes.append(Note(listing.sentence, change if listing.key == "lag" else _SHOW, warning=True))
            elif listing.key not in ("filtered", "unused"):
                told.append(listing.sentence)
        if origin.detachment:
            notes.append(Note(origin.detachment, warning=origin.edited))
    return [Note(" ".join(told), _SHOW), *notes] if told else notes
