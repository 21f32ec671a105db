"""Long work on every core."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from bothways.progress import Cancelled, Progress, part

T = TypeVar("T")

MAX_THREADS = 8
"""More would only queue for Python's lock, each with its arrays."""


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return min(len(usable(0)) if usable else os.cpu_count() or 1, MAX_THREADS)


def in_parallel(
    jobs: Iterable[Callable[[Progress], T]],
    count: int,
    progress: Progress,
    threads: bool = True,
    ahead: int = 1,
) -> Generator[T, None, None]:
    """The results of `count` jobs, in order. Threads suit jobs that spend their time on large arrays.

    Jobs are taken in this thread, at most `ahead` more than there are cores. So random numbers that are drawn
    in making a job do not depend on the number of cores, and `progress` is called from here alone.
    """
    workers = min(cores(), count) if threads else 1
    if workers <= 1:
        for index, job in enumerate(jobs):
            yield job(part(progress, index, count))
        return
    shares, stopped, pending = [0.0] * count, False, deque[tuple[int, Future[T]]]()

    def watching(index: int) -> Progress:
        def note(share: float) -> None:
            if stopped:
                raise Cancelled
            shares[index] = max(shares[index], share)

        return note

    def oldest() -> T:
        first, future = pending[0]
        while True:
            progress((first + shares[first]) / count)
            if wait([future], 0.02).done:
                return pending.popleft()[1].result()

    pool = ThreadPoolExecutor(workers, "bothways")
    try:
        for index, job in enumerate(jobs):
            pending.append((index, pool.submit(job, watching(index))))
            if len(pending) >= workers + ahead:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        stopped = True
        pool.shutdown(cancel_futures=True)
