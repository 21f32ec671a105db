"""A result as plain text."""

import textwrap

from bothways.analyses.batch import BatchResult
from bothways.analyses.result import Result
from bothways.output.pages.page import Presentation
from bothways.output.table_files import plain_text, printable
from bothways.progress import unwatched


def headline(presentation: Presentation[Result]) -> str:
    if isinstance(presentation.result, BatchResult):
        return presentation.status
    seen = presentation.result.observations
    return f"{seen.dataset.name}: {seen.y.title} against {seen.x.title} · {presentation.status}"


def as_text(presentation: Presentation[Result]) -> str:
    first, *others = presentation.summary()
    for page in presentation.pages():
        others += page.tables(unwatched) if page.tables and page.in_terminal else []
    parts = [
        printable(headline(presentation)),
        plain_text(first),
        *(f"{printable(table.title)}\n{plain_text(table)}" for table in others),
    ]
    notes = [
        textwrap.fill(
            printable(note.text), 100, initial_indent="! " if note.warning else "- ", subsequent_indent="  "
        )
        for note in presentation.result.notes
    ]
    return "\n\n".join(parts + ["\n".join(notes)] * bool(notes))
