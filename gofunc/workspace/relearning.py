"""Keeping a queue's order up with its decisions, on a thread of its own so that no key waits for it."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, NamedTuple, TypeVar

Result = TypeVar("Result")


class Latest(NamedTuple, Generic[Result]):
    result: Result | None
    """None until there is one."""
    is_current: bool


class Relearning(Generic[Result]):
    """One computation at a time, for all who ask. States that come and go while it runs are never computed."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "relearning")
        self._lock = threading.Lock()
        self._state: Hashable = None
        self._preparing: Future[object] | None = None
        self._running: Future[Result] | None = None
        self._finished: Future[Result] | None = None

    def prepare(self, work: Callable[[], object]) -> None:
        """Start the work that later computations will need, unless that has been done."""
        with self._lock:
            self._preparing = self._preparing or self._thread.submit(work)

    def _start(self, state: Hashable, compute: Callable[[], Result]) -> tuple[Future[Result], bool]:
        """What is being computed, and whether it is for this state."""
        with self._lock:
            if self._running is None or (self._running.done() and self._state != state):
                self._finished = self._running
                self._running = self._thread.submit(compute)
                self._state = state
            return self._running, self._state == state

    def latest(self, state: Hashable, compute: Callable[[], Result], patience: float | None) -> Latest[Result]:
        """The result for a state, or an earlier one if that takes more than `patience` seconds. None waits for it."""
        running, is_for_state = self._start(state, compute)
        wait([running], patience)
        if patience is None and not is_for_state:
            return self.latest(state, compute, patience)
        if running.done():
            return Latest(running.result(), is_for_state)
        return Latest(self._finished.result() if self._finished else None, is_current=False)
