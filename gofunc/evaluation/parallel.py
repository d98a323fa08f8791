"""Independent tasks through joblib: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from gofunc.common.caching import job_cache
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, thread_count, threads
from gofunc.ranking.protocols import reproducibly

S = TypeVar("S")
T = TypeVar("T")
U = TypeVar("U")


def _task(function: Callable[[S, T], U], shared: S, item: T, own_threads: int) -> U:
    threadpool_limits(1)  # a worker keeps the limit; on this machine, `distribute` lifts it
    with threads(own_threads), job_cache():
        return function(shared, item)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("Running on a cluster needs Dask. Install gofunc with its 'cluster' extra.") from None
    try:
        client = Client(scheduler, timeout=10)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler with a worker answers at {scheduler}. Check the address.") from error
    return client


def distribute(
    function: Callable[[S, T], U], shared: S, items: Sequence[T], scheduler: str | None, progress: Progress, step: str
) -> Iterator[U]:
    """Results as they finish. Each Dask worker is sent `shared` once, and needs no shared disk."""
    if not items:
        return
    progress(0, f"{step}: 0 of {len(items)} done")
    with ExitStack() as stack:
        stack.enter_context(reproducibly())
        if scheduler:
            client = stack.enter_context(_connect(scheduler))
            stack.enter_context(parallel_config("dask", client=client, scatter=[shared], n_jobs=-1))
            own_threads = 1
        else:
            workers = min(thread_count(), len(items))
            stack.enter_context(parallel_config("threading", n_jobs=workers))
            own_threads = thread_count() // workers
        tasks = (delayed(_task)(function, shared, item, own_threads) for item in items)
        for done, result in enumerate(Parallel(return_as="generator_unordered", batch_size=1)(tasks), 1):
            yield result
            progress(done / len(items), f"{step}: {done} of {len(items)} done")
