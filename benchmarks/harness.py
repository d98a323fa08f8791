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
from typing import Any, TypeAlias

import numpy as np
import psutil

from benchmarks.browser import GOFUNC
from gofunc import example
from gofunc.workspace import projects
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.project import Project
from gofunc.workspace.stored_files import keep_copy

Rows: TypeAlias = list[dict[str, Any]]
Tables: TypeAlias = Iterator[tuple[str, Rows]]
PAIRS = {
    "chicken": ("go-2013-07", "chicken-2014-02", "chicken-2018-02"),
    "zebrafish": ("go-2014-10", "zebrafish-2014-09", "zebrafish-2019-01"),
    "yeast-sgd": ("go-2012-01", "yeast-sgd-2011-12", "yeast-sgd-2017-09"),
    "yeast": ("go-2019-01", "yeast-2020-03", "yeast-2025-12"),
    "human": ("go-2014-10", "human-2014-09", "human-2019-01"),
}


@dataclass(frozen=True)
class Data:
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
        ontology, older, newer = PAIRS[name]
        inputs = Inputs(ontologies=(self.obo(ontology),), older=self.gaf(older), newer=self.gaf(newer))
        if extras and name == "yeast":
            return replace(inputs, features=self.features("yeast-uniprot-2018.tsv.gz", "yeast-diamond-2014.tsv.gz"))
        if extras and name == "zebrafish":
            others = self.gaf("human-2014-09"), self.gaf("mouse-2014-09")
            return replace(inputs, features=self.features("zebrafish-diamond-2014.tsv.gz"), other_species=others)
        return inputs

    def unpacked(self, path: Path) -> Path:
        (plain := self.scratch / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
        return plain

    def tenfold(self, name: str) -> Path:
        """A release ten times over, under new gene ids. Each copy drops a tenth of its rows, so genes differ."""
        rows = [line.split("\t") for line in self.unpacked(self.gaf(name)).read_text().splitlines() if line[0] != "!"]
        with (path := self.scratch / f"{name}-tenfold.gaf").open("w") as out:
            for copy in range(10):
                for row, draw in zip(rows, np.random.default_rng(copy).random(len(rows)), strict=True):
                    if draw >= 0.1 or not copy:
                        out.write("\t".join([row[0], f"{row[1]}x{copy}", *row[2:]]) + "\n")
        return path

    def predict_command(self, inputs: Inputs, *options: object) -> list[object]:
        files = [("--features", path) for path in inputs.features] + [
            ("--other-species", p) for p in inputs.other_species
        ]
        common = [
            *GOFUNC,
            "predict",
            inputs.older,
            "--ontology",
            inputs.ontologies[0],
            "--out",
            self.scratch / "out.tsv",
        ]
        return [*common, *(word for pair in files for word in pair), *options]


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


def measure(command: Sequence[object], env: dict[str, str] | None = None) -> Cost:
    """Wall time, and the peak resident memory of the process with its children."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([str(word) for word in command], stdout=out, stderr=errors, env=env)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
            time.sleep(0.02)
        elapsed = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(errors.read())
        return Cost(elapsed, peak / 1e6, out.read())


def apart(function: Callable[..., float], *arguments: object) -> Cost:
    """Call a function that times itself in a process of its own, with its arguments as text."""
    call = f"import sys; from {function.__module__} import {function.__name__} as f; print(f(*sys.argv[1:]))"
    cost = measure([sys.executable, "-c", call, *arguments])
    return replace(cost, seconds=float(cost.output.split()[-1]))


def timed(function: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def seconds(value: float) -> str:
    return f"{value:,.0f} s" if value >= 20 else f"{value:.1f} s" if value >= 1 else f"{value:.2f} s"


def spread_of(values: Sequence[float], digits: int = 0) -> str:
    return f"{np.mean(values):,.{digits}f} ± {np.std(values, ddof=1):.{digits}f}"


def markdown(rows: Rows) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, ["---"] * len(names), *([str(row.get(name, "")) for name in names] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
