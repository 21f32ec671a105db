"""Work off the window's thread.

On each channel the newest request wins, and an older one is never heard from.
"""

import gc
import sys
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bothways.errors import BothwaysError
from bothways.progress import Cancelled, Progress

T = TypeVar("T")

QUIET_SECONDS = 0.2
"""Work that ends sooner shows no progress bar."""


def in_own_process(function: Callable[..., T], *arguments: object) -> T:
    """For a worker's call that would hold Python's lock for too long."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


class _WindowTimer(QTimer):
    """Painting takes four times as long beside a worker that runs Python, so workers give way to it."""

    SECONDS_LATE = (0.025, 0.3)
    """Quick frames need no help; and after so long, it may be the worker that the window waits for."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=8, timerType=Qt.TimerType.PreciseTimer)
        self._last = 0.0
        self.timeout.connect(self._note)

    def _note(self) -> None:
        self._last = time.monotonic()

    def wait_while_late(self) -> None:
        least, most = self.SECONDS_LATE
        while least < time.monotonic() - self._last < most:
            time.sleep(0.002)


@dataclass(eq=False)
class _Task:
    channel: Hashable
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[BothwaysError], object] | None
    label: str
    must_finish: bool
    window: _WindowTimer
    asked: float = field(default_factory=time.monotonic)
    paused: float = 0.0
    share: float = 0.0
    cancelled: bool = False
    thread: threading.Thread | None = None
    value: Any = None
    error: BaseException | None = None

    def report(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = max(self.share, share)
        # Many small numpy calls each drop Python's lock and retake it at once, which starves the window.
        if time.monotonic() - self.paused > 0.005:
            time.sleep(0.00002)
            self.window.wait_while_late()
            self.paused = time.monotonic()


class Runner(QObject):
    progressed = Signal(str, float)
    """The label and share of the work to show; no label if there is none."""
    refused = Signal(str)
    """Bad input, in work that has no handler for it."""
    cancelled = Signal()
    _ended = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._running: dict[Hashable, _Task] = {}
        self._waiting: dict[Hashable, _Task] = {}
        self._closed = False
        self._window = _WindowTimer(self)
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._clock = QTimer(self, interval=50)
        self._clock.timeout.connect(self._tick)
        # The window gives up Python's lock at every call into Qt, and by default waits 5 ms to get it back.
        sys.setswitchinterval(0.00005)

    @property
    def idle(self) -> bool:
        return not self._running

    def is_running(self, channel: Hashable) -> bool:
        return channel in self._running

    def start(
        self,
        channel: Hashable,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[BothwaysError], object] | None = None,
        *,
        label: str = "",
        must_finish: bool = False,
    ) -> None:
        """Work with a label shows its progress, and the user can cancel it.

        Closing waits for what must finish.
        """
        if self._closed:
            return
        self.cancel(channel)
        self._waiting[channel] = _Task(channel, work, done, failed, label, must_finish, self._window)
        self._advance(channel)

    def cancel(self, channel: Hashable) -> None:
        self._waiting.pop(channel, None)
        if channel in self._running:
            self._running[channel].cancelled = True

    def cancel_visible(self) -> None:
        for task in self._wanted():
            if task.label:
                self.cancel(task.channel)
        self._tick()
        self.cancelled.emit()

    def close(self) -> None:
        self._closed = True
        unstarted = [task for task in self._waiting.values() if task.must_finish]
        self._waiting.clear()
        for task in self._running.values():
            task.cancelled = task.cancelled or not task.must_finish
        for task in self._running.values():
            if task.thread:
                task.thread.join()
        for task in unstarted:
            self._work(task)
        self._running.clear()
        self._tick()

    def _wanted(self) -> list[_Task]:
        return [task for task in (*self._running.values(), *self._waiting.values()) if not task.cancelled]

    def _advance(self, channel: Hashable) -> None:
        if channel in self._running or channel not in self._waiting:
            return
        task = self._running[channel] = self._waiting.pop(channel)
        # A collection in a worker could free a widget there, which crashes Qt. `_tick` collects instead.
        gc.disable()
        task.thread = threading.Thread(target=self._work, args=(task,), name="bothways worker", daemon=True)
        task.thread.start()
        if not self._clock.isActive():
            self._clock.start()
            self._window.start()

    def _work(self, task: _Task) -> None:
        try:
            task.value = task.work(task.report)
        except BaseException as error:
            task.error = error
        self._ended.emit(task)

    def _deliver(self, task: _Task) -> None:
        if self._closed:
            return
        del self._running[task.channel]
        self._advance(task.channel)
        value, error, task.value, task.error = task.value, task.error, None, None
        if task.cancelled:
            return
        failed = task.failed or (lambda problem: self.refused.emit(str(problem)))
        if error is None:
            task.done(value)
        elif isinstance(error, BothwaysError):
            failed(error)
        elif isinstance(error, MemoryError):
            failed(BothwaysError("There is not enough free memory for this."))
        else:
            if task.failed is not None:
                task.failed(BothwaysError(f"Something unexpected went wrong: {error!r}."))
            raise error

    def _tick(self) -> None:
        shown = [
            task for task in self._wanted() if task.label and time.monotonic() - task.asked > QUIET_SECONDS
        ]
        label, share = (shown[0].label, shown[0].share) if shown else ("", 0.0)
        self.progressed.emit(label, share)
        if self.idle:
            self._clock.stop()
            self._window.stop()
            gc.enable()
        elif gc.get_count()[0] > 10_000:
            gc.collect(0)
