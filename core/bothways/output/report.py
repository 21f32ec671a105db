"""A typeset PDF of one analysis or of many. Users' text reaches the template as JSON, so it stays text."""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Any

from bothways.analyses.registry import KINDS
from bothways.analyses.result import Result
from bothways.data.dataset import Dataset, number_text
from bothways.errors import BothwaysError
from bothways.files import replacing
from bothways.options import SEED, Settings
from bothways.output.pages.page import Presentation
from bothways.output.pages.presentations import BatchPresentation, present
from bothways.output.table import Table
from bothways.output.table_files import printable
from bothways.progress import Progress, part, unwatched
from bothways.project import appearance as look
from bothways.project.project import Analysis
from bothways.version import __version__

MOST_ROWS = 1500
MOST_FIELDS = 8
"""A wider table is split, with the columns that name its rows repeated."""
TEXT_WIDTH = 170.0

Block = dict[str, Any]


def save_report(
    title: str,
    entries: Sequence[tuple[Analysis, Result | str]],
    path: str | Path,
    progress: Progress = unwatched,
) -> None:
    """Each entry is an analysis with its result, or with the reason that it has none."""
    import typst

    if Path(path).suffix.lower() != ".pdf":
        raise BothwaysError(f"A report is saved as .pdf, not as “{Path(path).name}”.")
    blocks: list[Block] = []
    for index, (analysis, result) in enumerate(entries):
        if isinstance(result, str):
            blocks += [_heading(analysis.name, 1), {"paragraph": f"No result. {result}"}]
        else:
            blocks += _analysis(
                analysis, present(result, analysis.display), part(progress, index, len(entries))
            )
    content = {
        "title": title,
        "byline": f"Bothways {__version__} · {date.today().isoformat()}",
        "blocks": blocks,
    }
    template = files("bothways_resources").joinpath("report.typ").read_bytes()
    document = typst.compile(template, sys_inputs={"report": json.dumps(content)})
    with replacing(path) as stream:
        stream.write(document)


def _heading(text: str, depth: int) -> Block:
    return {"heading": printable(text), "depth": depth}


def _analysis(analysis: Analysis, presentation: Presentation[Result], progress: Progress) -> list[Block]:
    batch = presentation if isinstance(presentation, BatchPresentation) else None
    subject = "every data set" if batch else presentation.result.observations.dataset.name
    blocks = [
        _heading(f"{analysis.name}: {subject}", 1),
        *_findings(presentation, analysis.styles, unwatched if batch else progress, 2),
    ]
    paragraph, references = presentation.methods_paragraph()
    blocks += [_heading("Methods", 2), {"paragraph": paragraph}, {"references": references}]
    blocks += [_heading("Settings", 2), {"facts": _settings(analysis.kind, presentation.result.settings)}]
    if batch is None:
        return [
            *blocks,
            _heading("Data", 2),
            {"facts": _provenance(presentation.result.observations.dataset)},
        ]
    for index, (name, member) in enumerate(batch.members.items()):
        blocks += [
            _heading(name, 1),
            *_findings(member, analysis.styles, part(progress, index, len(batch.members)), 2, brief=True),
        ]
        blocks += [_heading("Data", 2), {"facts": _provenance(member.result.observations.dataset)}]
    return blocks


def _findings(
    presentation: Presentation[Result],
    styles: Mapping[str, Settings],
    progress: Progress,
    depth: int,
    brief: bool = False,
) -> list[Block]:
    from bothways.output.figure_files import render

    blocks: list[Block] = [{"paragraph": presentation.status}]
    blocks += [block for table in presentation.summary() for block in _table(table)]
    if notes := presentation.result.notes:
        blocks.append({"notes": [{"text": note.text, "warning": note.warning} for note in notes]})
    pages = [
        page for page in presentation.pages() if page.in_report and not (brief and page.key == "diagnostics")
    ]
    for index, page in enumerate(pages):
        step, shown = part(progress, index, len(pages)), list[Block]()
        if page.figure is not None:
            sized = styles.get(page.key, Settings()).updated(
                look.STYLE_OPTIONS, {look.WIDTH.key: TEXT_WIDTH, look.HEIGHT.key: None}
            )
            shown.append({"figure": render(page.figure(step), sized, "svg", outline_text=True).decode()})
        tables = page.tables(step) if page.tables else []
        shown += [block for table in tables for block in _table(table, titled=table.title != page.title)]
        blocks += [_heading(page.title, depth), *shown] if shown else []
    return blocks


def _table(table: Table, titled: bool = True) -> list[Block]:
    rows = table.shown(MOST_ROWS)
    naming = next((index for index, field in enumerate(table.fields) if field.numeric), 0) or 1
    parts: list[list[int]] = [list(range(naming))]
    for index in range(naming, len(table.fields)):
        # An interval stays beside its estimate.
        if len(parts[-1]) >= MOST_FIELDS and not table.fields[index].name.endswith(" CI"):
            parts.append(list(range(naming)))
        parts[-1].append(index)
    cut = f" The first {MOST_ROWS:,} of {len(table):,} rows are shown." if len(table) > MOST_ROWS else ""
    return [
        {
            "table": table.title if titled and columns is parts[0] else "",
            "header": [table.fields[index].name for index in columns],
            "numeric": [table.fields[index].numeric for index in columns],
            "rows": [[printable(row[index]) for index in columns] for row in rows],
            "footnote": (table.footnote + cut) if columns is parts[-1] else "",
        }
        for columns in parts
    ]


def _spelled(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_spelled, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number_text(value) if isinstance(value, float) else str(value)


def _settings(kind: str, settings: Settings) -> list[tuple[str, str]]:
    facts = []
    for option in KINDS[kind].options:
        if option in settings or option is SEED:
            values = settings[option] if option.many else (settings[option],)
            facts.append(
                (option.label, _spelled(tuple(option.choices.get(value, value) for value in values)))
            )
    return [*facts, ("All others", "At their defaults")]


def _provenance(dataset: Dataset) -> list[tuple[str, str]]:
    facts = [("Data set", dataset.name), ("Rows", f"{len(dataset):,}")]
    if source := dataset.source:
        facts += [
            ("File", Path(source.path).name + f", {source.table}" * bool(source.table)),
            ("SHA-256", source.sha256),
        ]
        facts += [("Edited", "Yes: it has been changed since it was read.")] if source.edited else []
    elif dataset.generator is not None:
        given = {SEED.key: dataset.generator[SEED], **dataset.generator.given}
        facts.append(("Generated", ", ".join(f"{key} = {_spelled(value)}" for key, value in given.items())))
    else:
        facts.append(("Source", "Typed, pasted or passed in"))
    facts += [
        ("Formula", f"{column.name} = {column.formula}") for column in dataset.columns if column.formula
    ]
    return facts + [("Row filter", dataset.row_filter)] * bool(dataset.row_filter)
