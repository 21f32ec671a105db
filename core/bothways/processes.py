"""Work in Python itself on every core, which takes a process for each.

`multiprocessing` would run the caller's script again in every worker, so these start on this module instead.
"""

import gc
import itertools
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from bothways.parallel import cores, in_parallel
from bothways.progress import Progress

T = TypeVar("T")

JOBS_FOR_A_WORKER = 15
"""Fewer would not repay the second that it takes to start."""
AHEAD = 8
"""So many jobs wait their turn, and keep the workers busy while the caller uses the results."""


def in_processes(jobs: Sequence[Callable[[], T]], progress: Progress) -> Generator[T, None, None]:
    """The results in order, of jobs that can be pickled. One that fails in a worker is run again here."""
    # The standalone application has no interpreter to start.
    count = 0 if getattr(sys, "frozen", False) else min(cores(), len(jobs) // JOBS_FOR_A_WORKER)
    if count < 2:
        for index, job in enumerate(jobs):
            progress(index / len(jobs))
            yield job()
        return
    idle = SimpleQueue[subprocess.Popen[bytes]]()

    def run(job: Callable[[], T], progress: Progress) -> T:
        worker = idle.get()
        assert worker.stdin is not None and worker.stdout is not None
        try:
            with suppress(OSError, EOFError, pickle.PickleError):
                worker.stdin.write(pickle.dumps(job))
                worker.stdin.flush()
                result: T = pickle.load(worker.stdout)
                return result
            return job()
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        for _ in range(count):
            stack.callback(_stop, worker := _start())
            idle.put(worker)
        yield from in_parallel([partial(run, job) for job in jobs], len(jobs), progress, ahead=AHEAD)


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    worker.kill()
    # Input that a dead worker never took cannot be flushed.
    with suppress(OSError):
        worker.communicate()


if __name__ == "__main__":
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    for done in itertools.count():
        results.write(pickle.dumps(pickle.load(sys.stdin.buffer)()))
        results.flush()
        if done == 0:
            # The libraries are loaded by now, and the collector need not search them after every few jobs.
            gc.collect()
            gc.freeze()
