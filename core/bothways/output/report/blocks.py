"""The pieces that the report's template lays out."""

from functools import partial
from typing import Any

from bothways.analyses.result import Note
from bothways.data.origin import Facts
from bothways.options import Settings
from bothways.output.figures.figure import Figure
from bothways.output.text import printable
from bothways.project import appearance as look

TEXT_WIDTH = 170.0

Block = dict[str, Any]


def heading(text: str, depth: int = 2, listed: bool = True) -> Block:
    """One of depth 1 starts a page, and is `listed` in the contents."""
    return {"heading": printable(text), "short": printable(text[:60]), "depth": depth, "listed": listed}


def paragraph(text: str) -> Block:
    return {"paragraph": printable(text)}


def facts(title: str, entries: Facts) -> list[Block]:
    return [heading(title), {"facts": [(name, printable(value)) for name, value in entries]}]


def notes(entries: list[Note]) -> list[Block]:
    said = [{"text": printable(note.text), "warning": note.warning} for note in entries]
    return [{"notes": said}] if said else []


def picture(figure: Figure, style: Settings, height: float | None = None) -> Block:
    """It is drawn when the report is typeset."""
    from bothways.output.figures.export.files import render

    style = style.setting(look.WIDTH, TEXT_WIDTH).setting(look.HEIGHT, height)
    return {"figure": partial(render, figure, style, "svg", outline_text=True)}
