"""Users' text on its way out."""

import re
import unicodedata


def printable(text: str) -> str:
    """Without the control characters, which could drive a terminal or spoil a file."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def cell_count(text: str) -> int:
    """Its width in a terminal."""
    return len(text) if text.isascii() else sum(map(_cells_of, text))


def _cells_of(letter: str) -> int:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1
