"""Runs: each has a folder in its project, and a process of its own that outlives the browser tab and the server.

This module stays light, since every queued process imports it while it waits.
"""

import os
import shutil
import subprocess
import sys
import time
import uuid
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

import psutil

from gofunc.common.errors import DamagedError
from gofunc.common.files import scratch_beside
from gofunc.workspace.home import home
from gofunc.workspace.records import read_if_sound, read_record, write_record

RESULT = "result.zip"
STARTING_SECONDS = 2
"""A run this young may not have recorded its process yet."""
_ID_TIME = "%Y%m%d-%H%M%S"
_children: list[subprocess.Popen[bytes]] = []


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    DAMAGED = "damaged"


@dataclass(frozen=True)
class Status:
    state: State
    share: float = 0
    message: str = ""
    seconds: float = 0

    @property
    def is_active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)


def damaged(file: str) -> Status:
    message = f"Its {file} can no longer be read. Delete this run, and run it again. Decisions are not affected."
    return Status(State.DAMAGED, message=message)


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """What a run was asked to do, and with what."""

    kind: str
    title: str
    created: datetime
    version: str
    """Of the package."""
    checksums: dict[str, str]
    """For each file that it reads, by its path in the workspace."""
    job: dict[str, Any]
    """The job's fields."""
    key: str = ""
    """The job's cache key, for a run that a command kept."""
    has_result: bool = True
    """Whether it leaves a result file when it is done."""
    code: str = ""
    """The checksum of gofunc's code. A back-test speaks only for runs of the same."""
    after: str = ""
    """The id of the back-test that it was queued behind, as the first of two steps."""


@dataclass(frozen=True)
class _Process:
    pid: int


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    record: RunRecord | None
    """None if it is damaged."""

    @classmethod
    def at(cls, folder: Path) -> "Run":
        return cls(folder, read_if_sound(folder / "run.json", RunRecord))

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def kind(self) -> str:
        return self.record.kind if self.record else ""

    @property
    def title(self) -> str:
        return self.record.title if self.record else "A damaged run"

    @property
    def created(self) -> datetime:
        """In this machine's time zone."""
        if self.record:
            return self.record.created.astimezone()
        with suppress(ValueError):
            return datetime.strptime(self.id.rpartition("-")[0], _ID_TIME).replace(tzinfo=UTC).astimezone()
        return datetime.now(UTC).astimezone()

    @property
    def result(self) -> Path:
        return self.folder / RESULT

    def files(self) -> list[Path]:
        """The stored files that it needs."""
        return [home() / path for path in self.record.checksums] if self.record else []

    def process(self) -> psutil.Process | None:
        """Its process, while that lives."""
        started = read_if_sound(self.folder / "process.json", _Process)
        if started is None:
            return None
        with suppress(psutil.Error):
            process = psutil.Process(started.pid)
            is_ours = any(self.id in word for word in process.cmdline())  # a process id may be used again
            if is_ours and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

    def _reported(self) -> Status:
        try:
            return read_record(self.folder / "status.json", Status) or Status(State.QUEUED)
        except DamagedError:
            return damaged("status")

    def _result_is_whole(self) -> bool:
        """A quick look at the file's end. Damage inside it shows when the run is opened."""
        try:
            with zipfile.ZipFile(self.result) as archive:
                return "header.json" in archive.namelist()
        except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
            return False

    def status(self) -> Status:
        if self.record is None:
            return damaged("record")
        status = self._reported()
        is_starting = (datetime.now(UTC) - self.record.created).total_seconds() < STARTING_SECONDS
        if status.is_active and not is_starting and self.process() is None:
            status = self._reported()  # it may have finished in between
            if status.is_active:
                message = "It was stopped from outside, perhaps for lack of memory. Run it again."
                return Status(State.FAILED, message=message)
        if status.state == State.DONE and self.record.has_result and not self._result_is_whole():
            return damaged("result")
        return status

    def report(self, status: Status) -> None:
        for _ in range(20):
            with suppress(PermissionError):  # Windows cannot replace a file while a page is reading it
                write_record(self.folder / "status.json", status)
                return
            time.sleep(0.05)

    def _kill(self) -> None:
        if process := self.process():
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                for member in family:
                    member.kill()
                psutil.wait_procs(family, timeout=5)

    def cancel(self) -> None:
        self._kill()
        if self.folder.exists() and self._reported().is_active:
            self.report(Status(State.CANCELLED))

    def delete(self) -> None:
        self._kill()
        hidden = scratch_beside(self.folder)
        with suppress(FileNotFoundError):  # a colleague was quicker
            self.folder.rename(hidden)
        shutil.rmtree(hidden, ignore_errors=True)

    def wait(self) -> Status:
        while (status := self.status()).is_active:
            time.sleep(0.1)
        return status


def newest_first(folders: Iterable[Path]) -> list[Run]:
    runs = [Run.at(folder) for folder in folders if folder.is_dir()]
    return sorted(runs, key=lambda run: run.created, reverse=True)


def in_every_project() -> list[Run]:
    return newest_first(home().glob("projects/*/runs/[!.]*"))


def create(parent: Path, record: RunRecord, fill: Callable[[Run], None] | None = None) -> Run:
    """A new run in a project's folder of runs. It appears whole, after `fill` has added to it."""
    folder = parent / f"{record.created:{_ID_TIME}}-{uuid.uuid4().hex[:6]}"
    hidden = scratch_beside(folder)
    hidden.mkdir(parents=True)
    try:
        write_record(hidden / "run.json", record)
        if fill:
            fill(Run(hidden, record))
        hidden.rename(folder)
    finally:
        shutil.rmtree(hidden, ignore_errors=True)
    return Run(folder, record)


def start(run: Run) -> None:
    """Give a run its process. Runs take turns, so that memory never has to hold two."""
    with (run.folder / "log.txt").open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "gofunc.workspace.worker", str(run.folder)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=os.environ | {"GOFUNC_HOME": str(home())},
            start_new_session=True,
        )
    write_record(run.folder / "process.json", _Process(process.pid))
    # Polling lets the system forget the processes that have ended.
    _children[:] = [child for child in _children if child.poll() is None]
    _children.append(process)
