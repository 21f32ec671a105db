"""Users' text on its way out."""

import re
import unicodedata


def printable(text: str) -> str:
    """Without the control characters, which could drive a terminal or spoil a file."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def cell_count(text: str) -> int:
    """Its width in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        0
        if unicodedata.category(each) in ("Mn", "Me", "Cf")
        else 1 + (unicodedata.east_asian_width(each) in "WF")
        for each in text
    )
