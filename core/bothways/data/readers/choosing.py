"""Picking a sheet or data set by name."""

from collections.abc import Sequence

from bothways.errors import BothwaysError

_MAX_LISTED = 50


def chosen(names: Sequence[str], wanted: str | None) -> list[str]:
    """All the names if none is wanted; otherwise the one that matches, if need be in another case."""
    if not wanted:
        return list(names)
    if wanted in names:
        return [wanted]
    near = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if len(near) == 1:
        return near
    listed = ", ".join(names[:_MAX_LISTED]) + (", …" if len(names) > _MAX_LISTED else "")
    raise BothwaysError(f"It has no sheet or data set called “{wanted}”. It has: {listed}.")
