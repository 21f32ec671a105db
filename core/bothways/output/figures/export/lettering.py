"""Measuring and wrapping users' text, in any script."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font

from bothways.errors import BothwaysError
from bothways.output.figures.export.runs import DOLLAR, extent
from bothways.output.figures.maths import Maths, as_plain, escaped
from bothways.output.text import printable

BUNDLED = "DejaVu Sans"
MAX_LETTERS = 600
"""In one paragraph."""


@dataclass(frozen=True)
class Lettering:
    families: tuple[str, ...]
    size: float

    @classmethod
    def able_to_write(cls, text: str, size: float, wanted: Sequence[str] = ()) -> "Lettering":
        """The first installed font of those wanted, then others for the letters that it lacks."""
        installed = {font.name for font in font_manager.fontManager.ttflist}
        families = list(dict.fromkeys([*[name for name in wanted if name in installed][:1], BUNDLED]))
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
        family = self.families[0].replace("-", r"\-")
        faces = {
            "rm": "",
            "sf": "",
            "tt": "",
            "cal": ":italic",
            "it": ":italic",
            "bf": ":bold",
            "bfit": ":italic:bold",
        }
        settings: dict[Any, Any] = {f"mathtext.{name}": family + face for name, face in faces.items()}
        rcParams.update(settings | {"font.family": list(self.families), "font.size": self.size})

    def scaled(self, factor: float) -> "Lettering":
        return replace(self, size=factor * self.size)

    @property
    def leading(self) -> float:
        """The height of one line."""
        return 1.3 * self.size

    def width(self, *texts: str) -> float:
        """That of the widest line."""
        lines = [(line, isinstance(text, Maths)) for text in texts for line in text.splitlines()]
        return max((_width(self, *line) for line in lines), default=0.0)

    def fitted(self, text: str, room: float, most: int = 99) -> str:
        """Wrapped, and in the form that matplotlib reads."""
        # matplotlib sets a line with mathematics in one font, which has few scripts.
        if not isinstance(text, Maths) or any(each.isalpha() and ord(each) > 0x2200 for each in text):
            return Maths(escaped("\n".join(self.wrap(as_plain(text), room, most))))
        lines: list[str] = []
        for paragraph in map(printable, text.splitlines()):
            if self.width(Maths(paragraph)) <= room:
                lines.append(paragraph)
                continue
            first, *words = re.findall(r"(?:\\\$|\$[^$]*\$|\S)+", paragraph)
            lines.append(first)
            for word in words:
                fits = self.width(Maths(f"{lines[-1]} {word}")) <= room
                lines[-1:] = [f"{lines[-1]} {word}"] if fits else [lines[-1], word]
        return Maths("\n".join(lines))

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
def _width(lettering: Lettering, line: str, is_maths: bool) -> float:
    try:
        return float(extent(line, lettering.font, is_maths and bool(DOLLAR.search(line)))[0])
    except (ValueError, RecursionError):
        raise BothwaysError(
            f"The mathematics in “{line}” cannot be read. Write a dollar sign as \\$."
        ) from None


@lru_cache(maxsize=4096)
def _letters(path: str) -> frozenset[int]:
    try:
        font = FT2Font(path)
        return frozenset(font.get_charmap() if font.scalable else ())
    except (OSError, RuntimeError):
        return frozenset()
