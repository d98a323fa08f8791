"""The process of one run: it waits for its turn, works, and leaves its result in the run's folder."""

import os
import sys
import time
import traceback

from filelock import FileLock

from gofunc.common.errors import InputError
from gofunc.workspace import runs
from gofunc.workspace.home import folder
from gofunc.workspace.runs import Run, Status


def _work(run: Run) -> None:
    start, last = time.monotonic(), 0.0

    def progress(share: float, step: str) -> None:
        nonlocal last
        if (now := time.monotonic()) - last > 0.3:
            last = now
            run.report(Status("running", share, step, now - start))

    progress(0, "Reading the files")
    from gofunc.workspace.jobs import perform

    perform(run, progress)
    run.report(Status("done", 1, seconds=time.monotonic() - start))


def main(run: Run) -> None:
    if hasattr(os, "nice"):
        os.nice(5)  # pages stay responsive while a run works
    try:
        ahead = [other for other in runs.listed() if other.created < run.created]
        while ahead := [other for other in ahead if other.status().state in runs.ACTIVE]:
            time.sleep(0.3)
        with FileLock(folder("runs") / "turn.lock"):
            _work(run)
    except InputError as error:
        run.report(Status("failed", message=str(error)))
    except Exception as error:
        traceback.print_exc()
        cause = "It ran out of memory" if isinstance(error, MemoryError) else f"It failed ({type(error).__name__})"
        run.report(Status("failed", message=f"{cause}. The log in its folder has the details."))


if __name__ == "__main__" and (found := runs.find(sys.argv[1])):
    main(found)
