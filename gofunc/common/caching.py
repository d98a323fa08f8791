"""Computing a result once. The results are kept here, so the objects that they come from never change."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import cachetools

Arguments = ParamSpec("Arguments")
Owner = TypeVar("Owner")
Result = TypeVar("Result")


def once_per_object(compute: Callable[[Owner], Result]) -> Callable[[Owner], Result]:
    """Keep a function's result for as long as its one argument lives. It also goes under `@property`.

    The result must not refer to the argument, or neither would ever be freed. Use `once_per_job` for such a result.
    """
    results: WeakKeyDictionary[Owner, Result] = WeakKeyDictionary()
    return cachetools.cached(results, key=lambda owner: owner, condition=threading.Condition())(compute)


class JobCache:
    """The results that the aspects, seeds and threads of one job share."""

    def __init__(self) -> None:
        self._functions: dict[Callable[..., Any], Callable[..., Any]] = {}

    def cached(self, compute: Callable[..., Result], latest: float) -> Callable[..., Result]:
        """The function, with its `latest` results kept. Threads that ask together wait for one computation."""
        if compute not in self._functions:
            decorate = cachetools.cached(cachetools.LRUCache(latest), condition=threading.Condition())
            self._functions.setdefault(compute, decorate(compute))
        return self._functions[compute]

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """It arrives empty on a cluster's worker."""
        return JobCache, ()


_job_cache: ContextVar[JobCache | None] = ContextVar("job cache", default=None)


@contextmanager
def job_cache(cache: JobCache | None = None) -> Iterator[None]:
    """Let `once_per_job` functions keep their results: in `cache`, or else in the enclosing job's, or in a new one."""
    token = _job_cache.set(cache or _job_cache.get() or JobCache())
    try:
        yield
    finally:
        _job_cache.reset(token)


def once_per_job(latest: float = math.inf) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a function's `latest` results, by their arguments, until the job ends. Outside a job nothing is kept."""

    def decorate(compute: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(compute)
        def shared(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            cache = _job_cache.get()
            function = compute if cache is None else cache.cached(compute, latest)
            return function(*arguments, **keywords)

        return shared

    return decorate
