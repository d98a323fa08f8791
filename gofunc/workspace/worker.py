"""The process of one run: it waits for its turn, works, and leaves its result in the run's folder."""

import math
import os
import sys
import time
import traceback
from pathlib import Path

from filelock import FileLock

from gofunc.common.errors import InputError
from gofunc.workspace import runs
from gofunc.workspace.home import folder
from gofunc.workspace.runs import Run, State, Status

SCHEDULER = "GOFUNC_SCHEDULER"
"""The environment variable that gives the dashboard's runs to a Dask cluster."""
REPORT_EVERY_SECONDS = 0.3
NICENESS = 5
"""Pages then stay responsive while a run works."""


class _Reporter:
    """A progress callback that writes to the run's status."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._start = time.monotonic()
        self._last_report = -math.inf

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def __call__(self, share: float, step: str) -> None:
        if self.seconds - self._last_report > REPORT_EVERY_SECONDS:
            self._last_report = self.seconds
            self._run.report(Status(State.RUNNING, float(share), step, self.seconds))


def _wait_for_earlier_runs(run: Run) -> None:
    ahead = [other for other in runs.in_every_project() if other.created < run.created]
    while ahead := [other for other in ahead if other.status().is_active]:
        time.sleep(REPORT_EVERY_SECONDS)


def _work(run: Run) -> None:
    progress = _Reporter(run)
    progress(0, "Reading the files")
    from gofunc.workspace.running import perform

    perform(run, scheduler=os.environ.get(SCHEDULER), progress=progress)
    run.report(Status(State.DONE, share=1, seconds=progress.seconds))


def main(run: Run) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    try:
        _wait_for_earlier_runs(run)
        with FileLock(folder() / "turn.lock"):
            _work(run)
    except InputError as error:
        run.report(Status(State.FAILED, message=str(error)))
    except Exception as error:
        traceback.print_exc()
        cause = "It ran out of memory" if isinstance(error, MemoryError) else f"It failed ({type(error).__name__})"
        run.report(Status(State.FAILED, message=f"{cause}. The log in its folder has the details."))


if __name__ == "__main__":
    main(Run.at(Path(sys.argv[1])))
