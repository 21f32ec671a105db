"""Taking a file's checksum on another core while the file is being read."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

# The thread waits for the GIL after each block, so blocks are large.
_BLOCK = 1 << 21


@contextmanager
def hashing(path: Path) -> Iterator[Callable[[Callable[[], None]], str]]:
    """Gives a function that waits for the SHA-256, calling its argument meanwhile."""
    digest, unwanted = hashlib.sha256(), threading.Event()
    failures: list[OSError | MemoryError] = []

    def run() -> None:
        try:
            with path.open("rb") as stream:
                while not unwanted.is_set() and (block := stream.read(_BLOCK)):
                    digest.update(block)
        except (OSError, MemoryError) as error:
            failures.append(error)

    def result(report: Callable[[], None]) -> str:
        while thread.is_alive():
            report()
            thread.join(0.1)
        if failures:
            raise failures[0]
        return digest.hexdigest()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield result
    finally:
        unwanted.set()
        thread.join()
