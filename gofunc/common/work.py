"""Progress and threads for long computations."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeAlias, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 16
"""Each thread holds scratch space and results of its own, so this bounds the memory used on a large machine."""
_AHEAD_PER_THREAD = 2
"""One item that runs and one that waits, so that no thread is idle while the caller reads a result."""

Progress: TypeAlias = Callable[[float, str], None]
"""Told the share done and the current step. It cancels the work by raising."""

_thread_limit: ContextVar[int | None] = ContextVar("thread limit", default=None)


def silent(share: float, step: str) -> None:
    """The progress callback that does nothing."""


def portion(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    """Give one part of a computation a progress callback of its own.

    Parameters
    ----------
    progress
        The callback of the whole.
    start, end
        The shares of the whole that are done when the part starts and ends.
    label
        Goes before the name of each of the part's steps.

    Returns
    -------
    A callback that takes the part's own share, from 0 to 1.

    Examples
    --------
    >>> portion(print, 0.5, 1, "MF")(0.5, "fitting terms")
    0.75 MF: fitting terms
    """

    def report(share: float, step: str) -> None:
        names = [name for name in (label, step) if name]
        progress(start + share * (end - start), ": ".join(names))

    return report


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Limit `map_in_threads` in this thread. Results never depend on the limit."""
    token = _thread_limit.set(count)
    try:
        yield
    finally:
        _thread_limit.reset(token)


def thread_count() -> int:
    """The limit that `threads` has set, or else the cores that this process may use, up to MOST_THREADS."""
    from joblib import cpu_count

    return _thread_limit.get() or min(cpu_count(), MOST_THREADS)


def map_in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], progress: Progress = silent, step: str = ""
) -> Iterator[Result]:
    """Call a function on each item, on several threads.

    This is not `joblib.Parallel`, which polls for results every 10 ms and lets them pile up ahead of a slow reader.

    Parameters
    ----------
    function
        It sees the caller's context variables. If it maps in threads itself, that runs serially.
    items
        They are all listed at the start.
    progress
        Called on the caller's thread after each result. If it raises, the items that have not started never do.
    step
        What `progress` is told is going on.

    Yields
    ------
    The results, in the order of the items. Only a few for each thread are held at a time.

    Examples
    --------
    >>> list(map_in_threads(len, ["a", "bc"]))
    [1, 2]
    """
    listed = list(items)
    workers = min(thread_count(), len(listed))
    progress(0, step)
    results = _map_on_pool(function, listed, workers) if workers > 1 else (function(item) for item in listed)
    with closing(results):
        for done, result in enumerate(results, start=1):
            yield result
            progress(done / len(listed), step)


def run_in_threads(
    function: Callable[[Item], None], items: Iterable[Item], progress: Progress = silent, step: str = ""
) -> None:
    """`map_in_threads` for a function that stores its own results. It returns when all items are done."""
    for _ in map_in_threads(function, items, progress, step):
        pass


def _map_on_pool(function: Callable[[Item], Result], items: list[Item], workers: int) -> Generator[Result, None, None]:
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, _call_serially, function, item))
            if len(pending) > _AHEAD_PER_THREAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _call_serially(function: Callable[[Item], Result], item: Item) -> Result:
    with threads(1):
        return function(item)
