"""How long work reports its progress and learns that it is no longer wanted."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It raises `Cancelled` to stop the work."""


class Cancelled(Exception):
    """Raised by a progress callback."""


def unwatched(share: float) -> None:
    """The callback for work that nobody follows."""


def part(progress: Progress, index: int, count: int) -> Progress:
    """Report the start of step `index` of `count`, and return the callback for within that step."""
    progress(index / count)
    return lambda share: progress((index + share) / count)
