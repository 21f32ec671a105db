"""Progress for work whose length is not known in advance."""

from collections.abc import Callable, Iterator
from itertools import count

from bothways.progress import Progress

Pulse = Callable[[], None]
"""Called between short steps. It raises `Cancelled` to stop the work."""

_STEPS_TO_HALFWAY = 50
_CHUNK = 1 << 14


def pulse_for(progress: Progress) -> Pulse:
    """Report a share that creeps towards 1."""
    steps = count()
    return lambda: progress(1 - _STEPS_TO_HALFWAY / (_STEPS_TO_HALFWAY + next(steps)))


def chunks(total: int, pulse: Pulse, size: int = _CHUNK) -> Iterator[slice]:
    """Cover range(total) in pieces that fit the cache and soon let other threads run."""
    for start in range(0, total, size):
        pulse()
        yield slice(start, min(start + size, total))
