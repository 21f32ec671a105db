"""Text with mathematics in it, between dollar signs. Any other string is drawn just as it is."""

import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

SPAN = re.compile(r"(?<!\\)\$(?![\s)\]/,])([^$\n]+?)(?<![\s\\])\$(?!\d{2})")
"""Dollars of money, as in `Cost ($) in $/kg`, open none."""
MAX_LENGTH = 300
"""A longer label is plain text."""

_SYMBOLS = {
    "odot": "⊙",
    "oplus": "⊕",
    "pm": "±",
    "times": "×",
    "cdot": "·",
    "circ": "∘",
    "degree": "°",
    "star": "⋆",
    "ast": "∗",
    "bullet": "•",
    "prime": "′",
    "infty": "∞",
    "sqrt": "√",
    "AA": "Å",
    "leq": "≤",
    "geq": "≥",
    "sim": "∼",
    "approx": "≈",
    "propto": "∝",
    "perthousand": "‰",
    "ell": "ℓ",
    "langle": "⟨",
    "rangle": "⟩",
    "partial": "∂",
    "perp": "⊥",
    "left": "",
    "right": "",
    "!": "",
    ",": "\u2009",
    ";": " ",
    "quad": "  ",
    "-": "−",
}
_ACCENTS = {"bar": "\u0304", "overline": "\u0305", "hat": "\u0302", "dot": "\u0307", "tilde": "\u0303"}
_FACES = {"mathrm": "", "text": "", "rm": "", "mathit": "i", "it": "i", "mathbf": "b", "bf": "b"}
_SCRIPTS = {
    "sup": str.maketrans("0123456789−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}


class Maths(str):
    """Every dollar sign in it that is only text has a backslash before it."""


def escaped(text: str) -> str:
    """As part of a `Maths`."""
    return text if isinstance(text, Maths) else text.replace("$", r"\$")


def joined(*parts: str) -> str:
    if any(isinstance(part, Maths) for part in parts):
        return Maths("".join(map(escaped, parts)))
    return "".join(parts)


def typed(text: str) -> str:
    """A label that the user wrote, in which `$…$` is mathematics and `\\$` a dollar sign."""
    parts = SPAN.split(text) if len(text) <= MAX_LENGTH else [text]
    parts[::2] = [part.replace(r"\$", "$") for part in parts[::2]]
    if len(parts) == 1:
        return parts[0]
    return Maths("".join(f"${part}$" if index % 2 else escaped(part) for index, part in enumerate(parts)))


def number(text: str) -> str:
    """With 2e−5 as 2×10⁻⁵."""
    mantissa, marker, exponent = text.partition("e")
    if not marker:
        return text
    factor = mantissa[:-1] if mantissa in ("1", "−1") else f"{mantissa}×"
    return Maths(f"{factor}10{raised(exponent)}")


def raised(text: str) -> str:
    return f"$^{{{text.replace('−', '-')}}}$"


@dataclass(frozen=True)
class _Run:
    text: str = ""
    face: str | None = None
    """An HTML tag, or none for upright. Unless one is asked for, letters are italic."""
    script: str = ""


def _symbol(name: str) -> str:
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {letter}")
    return _SYMBOLS.get(name, name)


def _item(token: str, rest: Iterator[str], run: _Run) -> list[_Run]:
    """One letter, command or group, with whatever it takes from the tokens after it."""
    name = token[1:] if token.startswith("\\") else ""

    def argument(**changes: str) -> list[_Run]:
        return _item(next(rest, ""), rest, replace(run, **changes))

    if token == "{":
        found = []
        while (token := next(rest, "}")) != "}":
            if token in (r"\rm", r"\it", r"\bf"):
                run = replace(run, face=_FACES[token[1:]])
            else:
                found += _item(token, rest, run)
        return found
    if token in ("^", "_"):
        return argument(script="sup" if token == "^" else "sub")
    if name in _FACES:
        return argument(face=_FACES[name])
    if name in _ACCENTS:
        return [replace(each, text=each.text + _ACCENTS[name]) for each in argument()]
    if name == "frac":
        return [*argument(), replace(run, text="/"), *argument()]
    text = _symbol(name) if name else token.replace("-", "−")
    italic = len(text) == 1 and text.isalpha() and not (name and text.isupper())
    return [replace(run, text=text, face="i" if italic and run.face is None else run.face)]


def _runs(text: Maths) -> list[_Run]:
    found = []
    for index, part in enumerate(re.split(r"(?<!\\)\$", text)):
        tokens = iter(re.findall(r"\\[a-zA-Z]+|\\.|\S", part))
        found += _item("{", tokens, _Run()) if index % 2 else [_Run(part.replace(r"\$", "$"))]
    return found


def as_html(text: str) -> str:
    """For the screen, which cannot wait for matplotlib's typesetter to load."""
    parts = []
    for run in _runs(text) if isinstance(text, Maths) else [_Run(text)]:
        part = html.escape(run.text).replace("\n", "<br>")
        for tag in filter(None, (run.face, run.script)):
            part = f"<{tag}>{part}</{tag}>"
        parts.append(part)
    return "".join(parts)


def as_plain(text: str) -> str:
    if not isinstance(text, Maths):
        return text
    return "".join(run.text.translate(_SCRIPTS.get(run.script, {})) for run in _runs(text))
