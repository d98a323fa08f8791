"""Progress and threads for long computations."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeAlias, TypeVar

T = TypeVar("T")
U = TypeVar("U")

Progress: TypeAlias = Callable[[float, str], None]
"""Told the share done and the current step. It cancels the work by raising."""

_thread_limit: ContextVar[int | None] = ContextVar("thread limit", default=None)


def silent(share: float, step: str) -> None:
    """The progress callback that does nothing."""


def portion(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    """Map a step's own 0 to 1 onto its part of the whole, under a label."""
    return lambda share, step: progress(start + share * (end - start), ": ".join(filter(None, (label, step))))


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Limit `map_in_threads` in this thread. Results never depend on the limit."""
    token = _thread_limit.set(count)
    try:
        yield
    finally:
        _thread_limit.reset(token)


def thread_count() -> int:
    from joblib import cpu_count

    return _thread_limit.get() or min(cpu_count(), 16)


def map_in_threads(
    function: Callable[[T], U], items: Iterable[T], progress: Progress = silent, step: str = ""
) -> Iterator[U]:
    """Map over threads, in order, holding only a few results at a time. Nested calls run serially."""
    todo: Sequence[T] = list(items)
    workers = min(thread_count(), len(todo))
    progress(0, step)
    if workers <= 1:
        for done, item in enumerate(todo, 1):
            yield function(item)
            progress(done / len(todo), step)
        return

    def alone(item: T) -> U:
        with threads(1):
            return function(item)

    pool = ThreadPoolExecutor(workers)
    try:
        ahead = 2 * workers
        pending: deque[Future[U]] = deque(pool.submit(copy_context().run, alone, item) for item in todo[:ahead])
        for done in range(len(todo)):
            result = pending.popleft().result()
            pending.extend(
                pool.submit(copy_context().run, alone, item) for item in todo[done + ahead : done + ahead + 1]
            )
            yield result
            progress((done + 1) / len(todo), step)
    finally:
        pool.shutdown(cancel_futures=True)
