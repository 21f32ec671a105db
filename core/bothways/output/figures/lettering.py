"""Measuring and wrapping users' text, in any script."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache

from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from bothways.output.text import printable

BUNDLED = "DejaVu Sans"
MAX_LETTERS = 600
"""In one paragraph."""


@dataclass(frozen=True)
class Lettering:
    families: tuple[str, ...]
    size: float

    @classmethod
    def able_to_write(cls, text: str, size: float) -> "Lettering":
        """matplotlib's own font, then installed ones for the letters that it lacks."""
        families = [BUNDLED]
        missing = {ord(letter) for letter in set(text) if letter.isprintable()}
        missing -= _letters(str(font_manager.findfont(BUNDLED)))
        regular = (f for f in font_manager.fontManager.ttflist if f.style == "normal" and f.weight == 400)
        for font in sorted(regular, key=lambda font: ("Sans" not in font.name, font.name)) if missing else ():
            if "Last Resort" not in font.name and missing & _letters(font.fname):
                families.append(font.name)
                missing -= _letters(font.fname)
            if not missing:
                break
        return cls(tuple(families), size)

    @cached_property
    def font(self) -> FontProperties:
        return FontProperties(family=list(self.families), size=self.size)

    def use(self) -> None:
        rcParams.update({"font.family": list(self.families), "font.size": self.size})

    @property
    def leading(self) -> float:
        """The height of one line."""
        return 1.3 * self.size

    def width(self, *texts: str) -> float:
        """That of the widest line."""
        return max((_width(self, line) for text in texts for line in text.splitlines()), default=0.0)

    def fitted(self, text: str, room: float, most: int = 99) -> str:
        return "\n".join(self.wrap(text, room, most))

    def wrap(self, text: str, room: float, most: int = 99) -> list[str]:
        """Lines no wider than `room`. Past `most` lines the middle goes, as names differ at the end."""
        lines = []
        for paragraph in text.splitlines():
            rest = printable(paragraph).strip()
            if len(rest) > MAX_LETTERS:
                rest = f"{rest[: MAX_LETTERS // 2]}…{rest[-MAX_LETTERS // 2 :]}"
            own: list[str] = []
            while self.width(rest) > room and len(rest) > 1:
                if len(own) == most - 1:
                    kept = bisect_right(range(1, len(rest)), room, key=lambda n: self.width(f"…{rest[-n:]}"))
                    rest = f"…{rest[len(rest) - kept :].lstrip()}"
                    break
                end = self._break(rest, room)
                own.append(rest[:end].rstrip())
                rest = rest[end:].lstrip()
            lines += [*own, rest]
        return lines

    def _break(self, text: str, room: float) -> int:
        """The last place that fits: after a semicolon, or else at a space, or else between letters."""
        clauses, spaces = ([found.start() for found in re.finditer(gap, text)] for gap in ("(?<=;) ", " "))
        letters = [i for i in range(1, len(text)) if not unicodedata.category(text[i]).startswith("M")]
        for places in (clauses, spaces, letters):
            if count := bisect_right(places, room, key=lambda end: self.width(text[:end])):
                return places[count - 1]
        return letters[0] if letters else 1


@lru_cache(maxsize=20_000)
def _width(lettering: Lettering, line: str) -> float:
    return float(text_to_path.get_text_width_height_descent(line, lettering.font, ismath=False)[0])


@lru_cache(maxsize=4096)
def _letters(path: str) -> frozenset[int]:
    try:
        font = FT2Font(path)
        return frozenset(font.get_charmap() if font.scalable else ())
    except (OSError, RuntimeError):
        return frozenset()
