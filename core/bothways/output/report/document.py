"""A typeset PDF of one analysis or of many. Users' text reaches the template as JSON, so it stays text."""

import io
import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import date
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from bothways.analyses.result import Result
from bothways.files import replacing
from bothways.methods.registry import METHOD
from bothways.options import Settings
from bothways.output.formats import ending
from bothways.output.pages.composing import Composer
from bothways.output.pages.presentations import BatchPresentation, present
from bothways.output.report.blocks import Block, facts, heading, notes, paragraph, picture
from bothways.output.report.facts import data_facts, settings_facts
from bothways.output.report.tables import table_blocks
from bothways.output.report.verification import verification
from bothways.output.text import printable
from bothways.processes import in_processes
from bothways.progress import Progress, part, unwatched
from bothways.project.project import Analysis, Project
from bothways.version import __version__

NOT_DRAWN_IN_A_BATCH = ("diagnostics",)
MAX_FIGURES_AT_ONCE, FIGURES_IN_A_PART = 300, 6
"""Typesetting takes about 2 MB for each figure with its tables, and keeps that of the last ten parts."""
_BEYOND_OWN_FONTS = re.compile("[^\x00-\u017f\u0304\u0391-\u03c9\u2010-\u2026\u2070-\u2089−∞≤≥√]")


def save_report(
    title: str,
    entries: Sequence[tuple[Analysis, Result | str]],
    path: str | Path,
    progress: Progress = unwatched,
    project: Project | None = None,
) -> None:
    """Each entry is an analysis with its result, or with the reason that it has none.

    `project` holds any other analyses that their figures draw on.
    """
    ending(path, "report", [".pdf"])
    blocks, gathering = list[Block](), part(progress, 0, 2)
    for index, (analysis, result) in enumerate(entries):
        if isinstance(result, str):
            blocks += [heading(analysis.name, 1), paragraph(f"No result. {result}")]
        else:
            composer = Composer(present(result, analysis.display), analysis.styles, project or Project())
            blocks += _analysis(analysis, composer, part(gathering, index, len(entries)))
    typeset(title, blocks, path, len(entries) != 1, part(progress, 1, 2))


def typeset(
    title: str,
    blocks: Sequence[Block],
    path: str | Path,
    contents: bool = False,
    progress: Progress = unwatched,
) -> None:
    """A very long report is typeset in parts. It has bookmarks, but no list of contents or count of pages."""
    parts, jobs = _parts(blocks), [block["figure"] for block in blocks if "figure" in block]
    with closing(in_processes(jobs, progress)) as drawn:
        if len(parts) == 1:
            document = _compile(title, blocks, drawn, contents)
            with replacing(path) as stream:
                stream.write(document)
            return
        from pypdf import PdfWriter

        whole = PdfWriter()
        for some in parts:
            whole.append(io.BytesIO(_compile(title, some, drawn, pages_before=len(whole.pages))))
    whole.add_metadata({"/Title": printable(title)})
    with replacing(path) as stream:
        whole.write(stream)


def _parts(blocks: Sequence[Block]) -> list[Sequence[Block]]:
    """Each starts where a page does anyway."""
    if sum("figure" in block for block in blocks) <= MAX_FIGURES_AT_ONCE:
        return [blocks]
    starts, figures = [0], 0
    for index, block in enumerate(blocks):
        if block.get("depth") == 1 and figures >= FIGURES_IN_A_PART:
            starts, figures = [*starts, index], 0
        if "figure" in block:
            figures += 1
    return [blocks[start:stop] for start, stop in pairwise([*starts, len(blocks)])]


def _compile(
    title: str,
    blocks: Sequence[Block],
    drawn: Iterator[bytes],
    contents: bool = False,
    pages_before: int | None = None,
) -> bytes:
    import typst

    # Figures go beside the JSON: escaping them all in one call would hold up every other thread.
    figures = {
        f"figure {index}": next(drawn).decode() for index, block in enumerate(blocks) if "figure" in block
    }
    content = {
        "title": printable(title),
        "contents": contents,
        "pages_before": pages_before,
        "byline": f"Bothways {__version__} · {date.today().isoformat()}",
        "blocks": [{"figure": True} if "figure" in block else block for block in blocks],
    }
    template = files("bothways_resources").joinpath("report.typ").read_bytes()
    text = json.dumps(content, ensure_ascii=False).encode(errors="replace").decode()
    # Looking through the installed fonts holds up every other thread, and few reports need them.
    own_fonts_suffice = _BEYOND_OWN_FONTS.search(text) is None
    return typst.compile(
        template,
        sys_inputs={"report": text} | figures,
        ignore_system_fonts=own_fonts_suffice,
        pdf_tags=pages_before is None,
    )


def _analysis(analysis: Analysis, composer: Composer, progress: Progress) -> list[Block]:
    presentation = composer.presentation
    batch = presentation if isinstance(presentation, BatchPresentation) else None
    methods, references = presentation.methods_paragraph()
    title = f"{analysis.name}: {presentation.subject}"
    to_sign = verification(title, presentation, analysis.styles, progress)
    blocks = to_sign or [
        heading(title, 1),
        *_findings(composer, unwatched if batch else progress),
    ]
    settings = presentation.result.settings
    # In a verification each part names its own line.
    settings = settings if to_sign else settings.setting(METHOD, tuple(presentation.method_ids()))
    blocks += [
        heading("Methods"),
        paragraph(methods),
        {"references": references},
        *facts("Settings", settings_facts(analysis.kind, settings)),
    ]
    if batch is None:
        return blocks + facts("Data", data_facts(presentation.result.observations.dataset))
    for index, (name, member) in enumerate(batch.members.items()):
        if not to_sign:
            step = part(progress, index, len(batch.members))
            blocks += [
                heading(name, 1),
                *_findings(replace(composer, presentation=member), step, NOT_DRAWN_IN_A_BATCH),
            ]
        blocks += facts("Data", data_facts(member.result.observations.dataset))
    return blocks


def _findings(composer: Composer, progress: Progress, not_drawn: Collection[str] = ()) -> list[Block]:
    presentation = composer.presentation
    blocks = [paragraph(presentation.headline)]
    blocks += [block for table in presentation.summary() for block in table_blocks(table)]
    blocks += notes(presentation.result.notes)
    pages = [page for page in presentation.pages() if page.in_report]
    for index, page in enumerate(pages):
        step, shown = part(progress, index, len(pages)), list[Block]()
        if page.figure is not None and page.key not in not_drawn:
            style = composer.styles.get(page.key, Settings())
            shown.append(picture(composer.figure(page, style, step), style))
        tables = page.tables(step) if page.tables else []
        for table in tables:
            repeats = table is tables[0] and not shown and page.title.lower() in table.title.lower()
            shown += table_blocks(table, titled=not repeats)
        blocks += [heading(page.title), *shown] if shown else []
    return blocks
