"""What a file's ending asks for. Checked before any work is done, and without loading what writes it."""

from collections.abc import Collection
from pathlib import Path

from bothways.errors import BothwaysError

FIGURE_FORMATS = {".pdf": "pdf", ".svg": "svg", ".png": "png", ".tif": "tiff", ".tiff": "tiff"}


def ending(path: str | Path, what: str, allowed: Collection[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise BothwaysError(f"A {what} is saved as {', '.join(allowed)}; not as “{Path(path).name}”.")
    return suffix


def figure_format(path: str | Path) -> str:
    return FIGURE_FORMATS[ending(path, "figure", FIGURE_FORMATS)]
