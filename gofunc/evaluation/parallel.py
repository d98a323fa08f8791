"""Independent tasks through joblib: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, TypeVar

from joblib import Parallel, delayed, parallel_config

from gofunc.common.errors import InputError
from gofunc.common.work import Progress, thread_count, threads
from gofunc.ranking.protocols import one_blas_thread

if TYPE_CHECKING:
    from distributed import Client

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60


def _do(task: Callable[[Item], Result], item: Item, own_threads: int) -> Result:
    one_blas_thread()  # a cluster's worker keeps this limit; on this machine, `distribute` lifts it
    with threads(own_threads):
        return task(item)


def _connect(scheduler: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise InputError("Running on a cluster needs Dask. Install gofunc with its 'cluster' extra.") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler with a worker answers at {scheduler}. Check the address.") from error
    return client


def distribute(
    task: Callable[[Item], Result], items: Sequence[Item], scheduler: str | None, progress: Progress, step: str
) -> Iterator[Result]:
    """The task's result for each item, as they finish.

    `task` is an object that holds the data. Each Dask worker is sent it once, and needs no shared disk.
    """
    if not items:
        return
    progress(0, f"{step}: 0 of {len(items)} done")
    with ExitStack() as stack:
        stack.enter_context(one_blas_thread())
        if scheduler:
            client = stack.enter_context(_connect(scheduler))
            stack.enter_context(parallel_config("dask", client=client, scatter=[task], n_jobs=-1))
            own_threads = 1
        else:
            workers = min(thread_count(), len(items))
            stack.enter_context(parallel_config("threading", n_jobs=workers))
            own_threads = thread_count() // workers
        calls = (delayed(_do)(task, item, own_threads) for item in items)
        results = Parallel(return_as="generator_unordered", batch_size=1)(calls)
        for done, result in enumerate(results, 1):
            yield result
            progress(done / len(items), f"{step}: {done} of {len(items)} done")
