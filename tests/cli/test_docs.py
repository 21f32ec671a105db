"""Every Python block, and every subcommand in a shell block, of the README and the docs runs as written."""

import re
import textwrap
from pathlib import Path

import pytest

from bothways.cli.flags import subcommands

ROOT = Path(__file__).parents[2]
_COMMAND = re.compile(rf"^bothways (?:{'|'.join(subcommands())})\b.*", re.MULTILINE)


def steps(page):
    """In the page's order, as later ones use the files and names of earlier ones."""
    text = page.read_text(encoding="utf-8")
    for language, block in re.findall(r"^ *```(python|sh)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        block = textwrap.dedent(block)
        pieces = [block] if language == "python" else _COMMAND.findall(block.replace("\\\n", " "))
        yield from ((language, piece) for piece in pieces)


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if any(steps(page))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(shell, folder, page):
    (folder / "worked.csv").unlink()
    names = {"__name__": "example"}
    for language, piece in steps(page):
        if language == "python":
            exec(compile(piece, page.name, "exec"), names)
        else:
            done = shell(piece)
            assert (done.status, done.err) == (0, ""), piece
