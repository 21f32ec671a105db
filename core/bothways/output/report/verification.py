"""A method comparison as a document to sign: a first page that stands alone, then each part."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from bothways.analyses.agree.agreement import Agreement
from bothways.analyses.agree.criteria import HEADINGS, READY_MADE, cell_text
from bothways.analyses.agree.options import (
    AGAINST,
    LIST_SAMPLES,
    REPORT_FIELDS,
    TARGET_OPTIONS,
    VERDICT_OPTIONS,
)
from bothways.analyses.data_notes import data_notes
from bothways.analyses.result import Note, Result
from bothways.data.times import time_text
from bothways.methods.registry import METHOD
from bothways.options import Settings
from bothways.output.figures.figure import Figure
from bothways.output.pages.agree.differences import Differences
from bothways.output.pages.agree.overview import Overview
from bothways.output.pages.agree.presentation import AgreePresentation
from bothways.output.pages.agree.samples import samples_table
from bothways.output.pages.agree.verdicts import conclusion, overview_table
from bothways.output.pages.left_out import left_out_tables
from bothways.output.pages.page import Presentation
from bothways.output.report.blocks import Block, heading, notes, paragraph, picture
from bothways.output.report.tables import table_blocks
from bothways.output.tables.table import Table, words
from bothways.output.text import printable
from bothways.points.subjects import time_column
from bothways.progress import Progress, part, unwatched
from bothways.project.style import OF_AXES, OF_BANDS, OF_LINES, OF_POINTS
from bothways.wording import listed

MAX_PARTS = 200
ROW_OF_PANELS_MM = 72.0


def verification(
    title: str, presentation: Presentation[Result], styles: Mapping[str, Settings], progress: Progress
) -> list[Block] | None:
    """None for any other analysis, and for a lone comparison with nothing to judge or to fill in."""
    # A label or an axis's range suits only the figure that it was given for.
    style = styles.get("plot", Settings()).only((*OF_POINTS, *OF_LINES, *OF_BANDS, *OF_AXES))
    if isinstance(presentation, Overview):
        return _document(
            title, presentation, presentation.heading, presentation.parts, presentation.part, style, progress
        )
    if not isinstance(presentation, AgreePresentation):
        return None
    result = presentation.result
    if result.verdict is None and not any(option in result.settings for option in REPORT_FIELDS):
        return None
    parts = {result.observations.y.name: presentation.agreement}
    one = AgreePresentation(result.part(presentation.agreement), presentation.display)
    return _document(title, presentation, "Y", parts, lambda name: one, style, progress)


def _document(
    title: str,
    whole: Presentation[Result],
    what: str,
    parts: dict[str, Agreement],
    open_part: Callable[[str], AgreePresentation],
    style: Settings,
    progress: Progress,
) -> list[Block]:
    settings = whole.result.settings
    outcomes = [
        {"outcome": outcome and outcome.name, "text": printable(text)} for outcome, text in conclusion(parts)
    ]
    # What concerns the whole data set is said once, on the first page.
    of_the_data = data_notes(whole.result.observations)
    general = [note for note in whole.result.notes if note in of_the_data]
    cautions = [note for note in whole.result.notes if _is_caution(note) and note not in general]
    blocks = [
        heading(title, 1),
        paragraph(" · ".join([whole.headline, *_period(parts), *_named_criteria(parts)])),
        {"fields": [(option.label, printable(settings[option] or "")) for option in REPORT_FIELDS]},
        heading("Conclusion"),
        {"outcomes": outcomes},
        *table_blocks(overview_table(what, parts)),
        *notes(cautions + general),
        {"signatures": ["Performed by", "Reviewed by"]},
    ]
    names = list(parts)[:MAX_PARTS]
    for index, name in enumerate(names):
        blocks += _part(name, open_part(name), general, style, part(progress, index, len(names)))
    if len(parts) > MAX_PARTS:
        blocks.append(paragraph(f"Only the first {MAX_PARTS} of {len(parts):,} have pages of their own."))
    blocks.append(heading("How the results were found", 1, listed=False))
    if (criteria := _criteria_table(what, parts)) is not None:
        blocks += table_blocks(criteria)
    for page in whole.pages():
        if page.key == "series" and page.figure:
            blocks.append(picture(page.figure(unwatched), style))
        if page.key in ("groups", "predict", "pairing") and page.tables:
            blocks += [block for table in page.tables(progress) for block in table_blocks(table)]
    return blocks


def _period(parts: dict[str, Agreement]) -> list[str]:
    """The first and last times of the rows that were used, if the data have times."""
    found = [
        (column.name, column.values[each.rows])
        for each in parts.values()
        if (column := time_column(each.observations.dataset, each.observations.x.name)) is not None
    ]
    times = np.concatenate([[], *(values for _, values in found)])
    if not len(times := times[np.isfinite(times)]):
        return []
    ends = dict.fromkeys((time_text(times.min()), time_text(times.max())))
    return [f"{listed([name for name, _ in found])}: {' to '.join(ends)}"]


def _named_criteria(parts: dict[str, Agreement]) -> list[str]:
    """The ready-made criteria whose limits and line were in force for every part."""
    return [
        f"judged by the {title}"
        for title, values in READY_MADE.values()
        if all(
            each.settings[option] == Settings(values)[option]
            for each in parts.values()
            for option in (*TARGET_OPTIONS, *VERDICT_OPTIONS)
        )
        and all((fit := each.found.main_fit) and fit.method == values[METHOD.key] for each in parts.values())
    ]


def _lists_rows_left_out(note: Note) -> bool:
    return note.action is not None and note.action.page == "left-out"


def _is_caution(note: Note) -> bool:
    """Advice to change a setting is for the analyst, and stays on the part's own page."""
    return note.warning and not (note.action and note.action.changes)


def _part(
    name: str, one: AgreePresentation, said: list[Note], style: Settings, progress: Progress
) -> list[Block]:
    agreement, observations = one.agreement, one.result.observations
    tables, panels = one.summary(), list(one.against_identity(progress).panels)
    later: list[Table] = []
    if agreement.found.bland_altman:
        differences = Differences(agreement)
        if agreement.settings[AGAINST]:
            usual = replace(agreement, settings=agreement.settings.setting(AGAINST, None))
            panels += Differences(usual).panels()
        panels += differences.panels()
        later += [differences.table(), *one.check_tables()]
    later += left_out_tables(observations)
    later += [samples_table(agreement)] if agreement.settings[LIST_SAMPLES] else []
    figure = Figure(
        [replace(panel, square=False, equal_aspect=False) for panel in panels], min(len(panels), 2)
    )
    verdict = agreement.found.verdict
    return [
        heading(f"{name}: {verdict}" if verdict else name, 1, listed=False),
        *(block for table in tables for block in table_blocks(table)),
        picture(figure, style, 14 + ROW_OF_PANELS_MM * math.ceil(len(panels) / 2)),
        *notes([note for note in one.result.notes if note not in said and not _lists_rows_left_out(note)]),
        *(block for table in later for block in table_blocks(table)),
    ]


def _criteria_table(what: str, parts: dict[str, Agreement]) -> Table | None:
    """As they were in force, from a table or from the settings."""
    rows = [each.settings for each in parts.values()]
    fields = [
        words(option.label, [cell_text(option, row) for row in rows])
        for option in HEADINGS
        if any(option in row for row in rows)
        and (option in (*VERDICT_OPTIONS, *TARGET_OPTIONS) or len({row[option] for row in rows}) > 1)
    ]
    footnote = "Where a limit is given both in units and in percent, the greater applies."
    return Table("Criteria", [words(what, list(parts)), *fields], footnote) if fields else None
