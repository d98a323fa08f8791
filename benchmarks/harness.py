"""The benchmark's data sets, and how time and memory are taken."""

import gzip
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import psutil

import gofunc
from benchmarks.browser import GOFUNC
from gofunc import example
from gofunc.data.reading.annotations import read_annotations
from gofunc.workspace import projects, runs
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.project import Project
from gofunc.workspace.stored_files import keep_copy

Row: TypeAlias = dict[str, Any]
Rows: TypeAlias = list[Row]
Tables: TypeAlias = Iterator[tuple[str, Rows]]
"""A suite yields each of its tables with a title."""

SHARE_DROPPED = 0.1
"""Of the rows in each further copy of a tenfold release, so that the copies of a gene differ."""
SECONDS_BETWEEN_SAMPLES = 0.02
"""Of a process's memory: often enough to catch its peak, and seldom enough not to slow it."""


class ReleasePair(NamedTuple):
    ontology: str
    older: str
    newer: str


PAIRS = {
    "chicken": ReleasePair("go-2013-07", "chicken-2014-02", "chicken-2018-02"),
    "zebrafish": ReleasePair("go-2014-10", "zebrafish-2014-09", "zebrafish-2019-01"),
    "yeast-sgd": ReleasePair("go-2012-01", "yeast-sgd-2011-12", "yeast-sgd-2017-09"),
    "yeast": ReleasePair("go-2019-01", "yeast-2020-03", "yeast-2025-12"),
    "yeast-sgd-2020": ReleasePair("go-2019-01", "yeast-sgd-2020-01", "yeast-sgd-2025-01"),
    "fly-2017": ReleasePair("go-2019-01", "fly-2017-10", "fly-2023-09"),
    "human": ReleasePair("go-2014-10", "human-2014-09", "human-2019-01"),
}
EARLIER_SETS = ("chicken", "zebrafish", "yeast-sgd")
RECENT_SETS = ("yeast", "yeast-sgd-2020", "fly-2017")
"""The most like a curator's work today, as GO's own pipelines had already filled the easy gaps."""
SIX_SETS = EARLIER_SETS + RECENT_SETS


def organism_of(name: str) -> str:
    """A set's name starts with its organism."""
    return name.replace(" ", "-").split("-")[0]


@dataclass(frozen=True)
class Data:
    """The folder of public releases, and one for what the benchmarks write."""

    folder: Path
    scratch: Path

    def gaf(self, name: str) -> Path:
        return self.folder / "annotations" / f"{name}.gaf.gz"

    def obo(self, name: str) -> Path:
        return self.folder / "ontology" / f"{name}.obo.gz"

    def features(self, *names: str) -> tuple[Path, ...]:
        return tuple(self.folder / "features" / name for name in names)

    def inputs(self, name: str, *, extras: bool = False) -> Inputs:
        """A pair of releases. The extras are yeast's features, or zebrafish's hits with human and mouse."""
        if name == "example":
            return example.INPUTS.on_ontology(example.INPUTS.ontologies[0])
        pair = PAIRS[name]
        inputs = Inputs(ontologies=self.obo(pair.ontology), older=self.gaf(pair.older), newer=self.gaf(pair.newer))
        if extras and name == "yeast":
            return replace(inputs, features=self.features("yeast-uniprot-2018.tsv.gz", "yeast-diamond-2014.tsv.gz"))
        if extras and name == "zebrafish":
            others = self.gaf("human-2014-09"), self.gaf("mouse-2014-09")
            return replace(inputs, features=self.features("zebrafish-diamond-2014.tsv.gz"), other_species=others)
        return inputs

    def unpacked(self, path: Path) -> Path:
        plain = self.scratch / path.stem
        plain.write_bytes(gzip.decompress(path.read_bytes()))
        return plain

    def tenfold(self, name: str) -> Path:
        """A release ten times over, under new gene ids. Every copy but the first drops some of its rows."""
        lines = self.unpacked(self.gaf(name)).read_text().splitlines()
        rows = [line.split("\t", 2) for line in lines if not line.startswith("!")]
        path = self.scratch / f"{name}-tenfold.gaf"
        with path.open("w") as out:
            for copy in range(10):
                draws = np.random.default_rng(copy).random(len(rows))
                for (database, gene, rest), draw in zip(rows, draws, strict=True):
                    if copy == 0 or draw >= SHARE_DROPPED:
                        out.write(f"{database}\t{gene}x{copy}\t{rest}\n")
        return path

    def arguments(self, inputs: Inputs) -> list[object]:
        """The files for `gofunc predict` or `gofunc crossval` on the older release."""
        words: list[object] = [inputs.older, "--ontology", inputs.ontologies[0], "--out", self.scratch / "out.tsv"]
        for path in inputs.features:
            words += ["--features", path]
        for path in inputs.other_species:
            words += ["--other-species", path]
        return words


def in_project(inputs: Inputs) -> Project:
    """Load the files as the dashboard does."""
    project = projects.of_release(inputs)
    project.change_inputs(lambda _: inputs.moved(keep_copy))
    projects.remember_opened(project)
    return Project.at(project.folder)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{seconds(self.seconds)}, {self.megabytes:,.0f} MB"


def _resident_bytes(process: psutil.Process) -> int:
    """Of a process with its children, or 0 if one has just ended."""
    with suppress(psutil.Error):
        family = [process, *process.children(recursive=True)]
        return sum(member.memory_info().rss for member in family)
    return 0


def measure(command: Sequence[object], env: dict[str, str] | None = None) -> Cost:
    """Wall time, and the peak resident memory of the process with its children."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        peak_bytes = 0
        start = time.perf_counter()
        process = psutil.Popen([str(word) for word in command], stdout=out, stderr=errors, env=env)
        while process.poll() is None:
            peak_bytes = max(peak_bytes, _resident_bytes(process))
            time.sleep(SECONDS_BETWEEN_SAMPLES)
        elapsed = time.perf_counter() - start
        if process.returncode:
            errors.seek(0)
            raise subprocess.SubprocessError(errors.read())
        out.seek(0)
        return Cost(elapsed, peak_bytes / 1e6, out.read())


def measure_gofunc(*arguments: object) -> Cost:
    """One command. The scratch workspace's runs are deleted first, as a command saves no run that is there already."""
    for run in runs.in_every_project():
        run.delete()
    return measure([*GOFUNC, *arguments])


def measure_warm(*arguments: object) -> Cost:
    """One command, once its files are parsed and its kernels compiled."""
    measure_gofunc(*arguments)
    return measure_gofunc(*arguments)


def in_own_process(function: Callable[..., float], *arguments: object) -> Cost:
    """Call a function that returns its own seconds, with its arguments as text, and take its peak memory."""
    call = f"import sys; from {function.__module__} import {function.__name__} as f; print(f(*sys.argv[1:]))"
    cost = measure([sys.executable, "-c", call, *arguments])
    return replace(cost, seconds=float(cost.output.split()[-1]))


def timed(function: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def read_and_unfold(obo: str, gaf: str) -> float:
    """Seconds, past the cache. The ontology is loaded before the clock starts."""
    ontology = gofunc.load_ontology(obo)
    return timed(lambda: read_annotations(Path(gaf), ontology).unfolded)


def seconds(value: float) -> str:
    if value >= 20:
        return f"{value:,.0f} s"
    if value >= 1:
        return f"{value:.1f} s"
    return f"{value:.2f} s"


def mean_and_deviation(values: Sequence[float] | np.ndarray) -> str:
    return f"{np.mean(values):,.0f} ± {np.std(values, ddof=1):.0f}"


def markdown(rows: Rows) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns)]
    for row in rows:
        lines.append([str(row.get(column, "")) for column in columns])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
