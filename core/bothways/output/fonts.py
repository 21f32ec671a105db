"""Fitting users' text, in any script, into a figure."""

import unicodedata
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

BUNDLED = "DejaVu Sans"


@lru_cache(maxsize=4096)
def _letters(path: str) -> frozenset[int]:
    try:
        font = FT2Font(path)
        return frozenset(font.get_charmap() if font.scalable else ())
    except (OSError, RuntimeError):
        return frozenset()


def families_for(text: str) -> list[str]:
    """matplotlib's own font, then installed ones for the letters that it lacks."""
    families = [BUNDLED]
    missing = {ord(letter) for letter in text if letter.isprintable()} - _letters(
        str(font_manager.findfont(BUNDLED))
    )
    regular = (
        font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400
    )
    for font in sorted(regular, key=lambda font: ("Sans" not in font.name, font.name)) if missing else ():
        if "Last Resort" not in font.name and missing & _letters(font.fname):
            families.append(font.name)
            missing -= _letters(font.fname)
        if not missing:
            break
    return families


def _width(text: str) -> float:
    return sum(
        1.65 if unicodedata.east_asian_width(letter) in "WF" else 1.15 if letter.isupper() else 0.95
        for letter in text
    )


def wrapped(text: str, digits: float) -> str:
    """Broken into lines no wider than so many digits: at spaces if it has any, and otherwise anywhere."""
    lines = []
    for paragraph in text.splitlines():
        line = ""
        for letter in paragraph:
            if _width(line + letter) > digits and not unicodedata.category(letter).startswith("M"):
                head, _, tail = line.rpartition(" ") if " " in line.strip() else (line, "", "")
                lines.append(head)
                line = tail
            line += letter if letter.isprintable() else " "
        lines.append(line)
    return "\n".join(lines)
