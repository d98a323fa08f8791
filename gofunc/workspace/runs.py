"""Runs: each has a folder, and a process of its own that outlives the browser tab and the server.

This module stays light, since every queued process imports it while it waits.
"""

import os
import re
import shutil
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

from gofunc import __version__
from gofunc.workspace.home import folder, home
from gofunc.workspace.records import read_record, write_record

ACTIVE = ("queued", "running")
_children: list[subprocess.Popen[bytes]] = []


@dataclass(frozen=True)
class Status:
    state: str
    """queued, running, done, failed or cancelled."""
    share: float = 0
    message: str = ""
    seconds: float = 0


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    record: dict[str, Any]
    """kind, title, created, the package's version, inputs (whose paths hold their checksums) and request."""

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def kind(self) -> str:
        return self.record["kind"]

    @property
    def title(self) -> str:
        return self.record["title"]

    @property
    def request(self) -> dict[str, Any]:
        return self.record["request"]

    @property
    def created(self) -> datetime:
        return datetime.fromisoformat(self.record["created"]).astimezone()

    def files(self) -> Iterator[Path]:
        return (home() / path for path in self.record["checksums"])

    def _process(self) -> psutil.Process | None:
        started = read_record(self.folder / "process.json")
        with suppress(psutil.Error, KeyError):
            process = psutil.Process(started["pid"])
            if process.status() != psutil.STATUS_ZOMBIE and self.id in process.cmdline():
                return process
        return None

    def status(self) -> Status:
        def stored() -> Status:
            return Status(**read_record(self.folder / "status.json") or {"state": "queued"})

        starting = datetime.now(UTC).timestamp() - self.created.timestamp() < 2
        if stored().state in ACTIVE and not starting and self._process() is None and stored().state in ACTIVE:
            return Status("failed", message="It was stopped from outside, perhaps for lack of memory. Run it again.")
        return stored()

    def report(self, status: Status) -> None:
        for _ in range(20):
            with suppress(PermissionError):  # Windows cannot replace a file while a page is reading it
                write_record(self.folder / "status.json", vars(status))
                return
            time.sleep(0.05)

    def cancel(self) -> None:
        if process := self._process():
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                for member in family:
                    member.kill()
                psutil.wait_procs(family, timeout=5)
        if self.status().state != "done":
            self.report(Status("cancelled"))

    def delete(self) -> None:
        self.cancel()
        (self.folder / "run.json").unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def wait(self) -> Status:
        while (status := self.status()).state in ACTIVE:
            time.sleep(0.1)
        return status


def find(run_id: str) -> Run | None:
    path = home() / "runs" / run_id
    record = read_record(path / "run.json") if re.fullmatch(r"[\w-]+", run_id) else {}
    return Run(path, record) if record else None


def listed(*kinds: str) -> list[Run]:
    """Newest first."""
    found = (find(path.parent.name) for path in home().glob("runs/*/run.json"))
    return sorted((run for run in found if run and (not kinds or run.kind in kinds)), key=lambda r: r.created)[::-1]


def submit(kind: str, title: str, inputs: dict[str, Any], files: list[Path], request: dict[str, Any]) -> Run:
    """Queue a run. Runs take turns, so that memory never has to hold two."""
    now = datetime.now(UTC)
    path = folder("runs", f"{now:%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}")
    checksums = {file.relative_to(home()).as_posix(): file.parent.name for file in files}
    record = {"kind": kind, "title": title, "created": now.isoformat(), "version": __version__}
    run = Run(path, record | {"inputs": inputs, "checksums": checksums, "request": request})
    write_record(path / "run.json", run.record)
    with (path / "log.txt").open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "gofunc.workspace.worker", run.id],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=os.environ | {"GOFUNC_HOME": str(home())},
            start_new_session=True,
        )
    write_record(path / "process.json", {"pid": process.pid})
    _children[:] = [child for child in _children if child.poll() is None] + [process]
    return run
