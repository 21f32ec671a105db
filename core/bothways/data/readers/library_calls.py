"""Calling a library that may take long, or fail in any way, on a file from outside."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from bothways.errors import BothwaysError
from bothways.progress import Cancelled

T = TypeVar("T")
_POLL_SECONDS = 0.1


@contextmanager
def damage_reported() -> Iterator[None]:
    try:
        yield
    except (BothwaysError, Cancelled, MemoryError, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    # A panic in a Rust library is not an Exception.
    except BaseException as error:
        detail = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise BothwaysError(f"It is damaged, or not in a known format ({detail}).") from error


def watched(call: Callable[[], T], report: Callable[[], None]) -> T:
    """Make a call that releases the GIL but cannot be stopped. If `report` cancels, it ends unobserved."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            with damage_reported():
                outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], _POLL_SECONDS).done:
        report()
    return outcome.result()
