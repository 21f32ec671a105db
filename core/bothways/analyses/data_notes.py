"""What a user should know about the data, whatever the analysis."""

from bothways.analyses.result import Action, Note
from bothways.data.readers import TABLE_COLUMN
from bothways.points.declared_errors import X, Y
from bothways.points.observations import GROUP, Observations
from bothways.wording import listed


def data_notes(observations: Observations) -> list[Note]:
    dataset = observations.dataset
    change = Action("Change…", command="reading_options") if dataset.source else None
    notes = [Note(remark, change) for remark in dataset.remarks]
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
