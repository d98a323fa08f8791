"""Progress, threads and memoisation for long computations."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

__all__ = ["Memo", "Progress", "lazy", "portion", "silent", "spread", "thread_count", "threads"]

T = TypeVar("T")
U = TypeVar("U")

Progress: TypeAlias = Callable[[float, str], None]
"""Told the share done and the current step. It cancels the work by raising."""

_local = threading.local()


def silent(share: float, step: str) -> None:
    """The progress callback that does nothing."""


def portion(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    """Map a step's own 0 to 1 onto its part of the whole, under a label."""
    return lambda share, step: progress(start + share * (end - start), ": ".join(filter(None, (label, step))))


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Limit `spread` in this thread. Results never depend on the limit."""
    before = getattr(_local, "threads", None)
    _local.threads = count
    try:
        yield
    finally:
        _local.threads = before


def thread_count() -> int:
    from joblib import cpu_count

    return getattr(_local, "threads", None) or min(cpu_count(), 16)


def spread(function: Callable[[T], U], items: Iterable[T], progress: Progress = silent, step: str = "") -> Iterator[U]:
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
        pending: deque[Future[U]] = deque(pool.submit(alone, item) for item in todo[:ahead])
        for done in range(len(todo)):
            result = pending.popleft().result()
            pending.extend(pool.submit(alone, item) for item in todo[done + ahead : done + ahead + 1])
            yield result
            progress((done + 1) / len(todo), step)
    finally:
        pool.shutdown(cancel_futures=True)


if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """`cached_property` without Python 3.11's one lock for all instances, which makes threads take turns."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))


class Memo:
    """Computes each key's value once, even when threads ask together. It travels empty to other processes."""

    def __init__(self, keep: int | None = None) -> None:
        """With `keep`, only that many of the latest values are kept."""
        self._keep = keep
        self._values: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            try:
                return self._values[key]
            except KeyError:
                pass
            value = self._values[key] = compute()
        for old in list(self._values)[: -self._keep] if self._keep else ():
            self._values.pop(old, None)
        return value

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Memo, ()
