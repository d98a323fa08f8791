"""gofunc beside its peers, in one run."""

import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import gofunc
from benchmarks import peers
from benchmarks.browser import GOFUNC
from benchmarks.harness import (
    Cost,
    Data,
    Row,
    Rows,
    Tables,
    in_own_process,
    measure,
    measure_warm,
    read_and_unfold,
    seconds,
    timed,
)
from gofunc.common.arrays import Matrix, entry_rows, row_sizes
from gofunc.evaluation.backtest import LaterRelease
from gofunc.evaluation.crossval import fold_truth, release_truth, score_release
from gofunc.evaluation.measures import GroundTruth
from gofunc.evaluation.scores import Scores
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs


def _row(job: str, ours: Cost | float, peer: str, peer_seconds: float) -> Row:
    our_seconds = ours.seconds if isinstance(ours, Cost) else ours
    return {
        "Job": job,
        "gofunc": str(ours) if isinstance(ours, Cost) else seconds(ours),
        "Peer": peer,
        "Peer's time": seconds(peer_seconds),
        "Times faster": f"{peer_seconds / our_seconds:,.1f}",
    }


def _reading(data: Data) -> Row:
    obo = data.unpacked(data.obo("go-2019-01"))
    gaf = data.unpacked(data.gaf("human-2019-01"))
    gofunc.load_ontology(obo)  # fills the cache, so that parsing it does not count towards the peak memory
    ours = in_own_process(read_and_unfold, obo, gaf)
    theirs = in_own_process(peers.goatools_reads_and_unfolds, obo, gaf)
    return _row("Read and unfold `human-2019-01`", ours, "goatools", theirs.seconds)


def _per_term_loop(inputs: Inputs, classifier: str) -> float:
    dataset = LoadedInputs(inputs).dataset(backtest=True)
    return peers.per_term(dataset.curated.problem("BP", peers.MIN_GENES), classifier)


def _whole_commands(data: Data) -> Rows:
    zebrafish = data.inputs("zebrafish")
    loop = _per_term_loop(zebrafish, "knn")
    knn = measure_warm("predict", *data.arguments(zebrafish), "--model", "knn", "--protocol", "paper", "--aspect", "BP")
    no_caches = {"GOFUNC_HOME": str(data.scratch / "cold"), "NUMBA_CACHE_DIR": str(data.scratch / "cold-kernels")}
    ranker = measure([*GOFUNC, "predict", *data.arguments(data.inputs("human"))], os.environ | no_caches)
    return [
        _row("`knn`, zebrafish BP, whole command", knn, "3-NN per term", loop),
        _row("`ranker`, all of human, whole command, no caches", ranker, "the same zebrafish loop", loop),
    ]


def _classifier(data: Data, name: str) -> Row:
    chicken = LoadedInputs(data.inputs("chicken")).older
    gofunc.predict(chicken, model=name, protocol="paper", aspects=["CC"])  # loads its kernels
    yeast = data.inputs("yeast")
    older, _ = LoadedInputs(yeast).pair
    ours = timed(gofunc.predict, older, model=name, protocol="paper", aspects=["BP"])
    return _row(f"`{name}`, yeast BP, in Python", ours, "scikit-learn per term", _per_term_loop(yeast, name))


def _table_3(data: Data) -> Row:
    chicken = data.inputs("chicken")
    older, newer = LoadedInputs(chicken).pair
    grid = gofunc.Grid(["knn"], shared={"protocol": "paper"})
    ours = timed(gofunc.sweep, older, newer, grid, reuse=False)
    loop = _per_term_loop(chicken, "knn")
    return _row("Table 3 on chicken: 210 runs of `knn`", ours, "one BP run, 3-NN per term", loop)


def _ten_folds(data: Data) -> Row:
    yeast = data.inputs("yeast", extras=True)
    ours = measure_warm("crossval", *data.arguments(yeast), "--model", "layered")
    theirs = peers.bayes_per_term_set_and_fold(LoadedInputs(yeast).dataset(backtest=True))
    return _row("`layered`, ten folds of yeast, whole command", ours, "BernoulliNB per term, set and fold", theirs)


class _CafaTask(NamedTuple):
    title: str
    truth: GroundTruth
    scores: Scores
    releases: list[Path | None]
    """What `gofunc judge` is given, to find the same truth for itself."""


def _write_for_cafaeval(task: _CafaTask, files: peers.CafaFiles) -> None:
    truth = task.truth

    def write_pairs(matrix: Matrix, path: Path) -> None:
        table = pd.DataFrame({"gene": truth.genes[entry_rows(matrix)], "term": truth.ontology.ids[matrix.indices]})
        table.to_csv(path, sep="\t", index=False, header=False)

    files.scores.parent.mkdir(parents=True)
    task.scores.table().drop(columns="aspect").to_csv(files.scores, sep="\t", index=False, header=False)
    pd.Series(truth.bits, truth.ontology.ids).to_csv(files.bits, sep="\t", header=False)
    write_pairs(truth.labels, files.truth)
    if truth.known is not None:
        write_pairs(truth.known, files.known)


def _our_fmax(output: str) -> dict[str, float]:
    """By aspect, from the table that `gofunc judge` prints."""
    rows = [line.split() for line in output.splitlines()[1:]]
    return {aspect: float(fmax) for aspect, fmax, *_ in rows}


def _judged_by_all(task: _CafaTask, obo: Path, folder: Path, pythons: dict[str, Path]) -> Rows:
    files = peers.CafaFiles.inside(folder)
    _write_for_cafaeval(task, files)
    ours = measure_warm("judge", files.scores, *task.releases, "--ontology", obo)
    our_fmax = _our_fmax(ours.output)
    job = f"{task.title}, {task.scores.matrix.nnz / 1e6:.1f}M scores, whole command"
    rows = []
    for peer, python in pythons.items():
        theirs = measure(peers.cafaeval_command(python, obo, files))
        their_fmax = peers.cafaeval_fmax(theirs.output)
        gap = max(abs(our_fmax[aspect] - fmax) for aspect, fmax in their_fmax.items())
        rows.append(_row(job, ours, f"{peer} (Fmax differs by {gap:.4f})", theirs.seconds))
    return rows


def _install_cafaeval_fork(folder: Path) -> Path:
    """The fork has the original's import name, so it gets a Python of its own, which is returned."""
    venv.create(folder, with_pip=True)
    python = folder / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", "-q", "cafaeval-protea[fast]"], check=True)
    return python


def _cafa(data: Data) -> Rows:
    original = {"cafaeval": Path(sys.executable)}
    fork = {"cafaeval-protea": _install_cafaeval_fork(data.scratch / "protea")}
    inputs = data.inputs("yeast", extras=True)
    obo = data.unpacked(inputs.ontologies[0])
    loaded = LoadedInputs(inputs)
    dataset = loaded.dataset(backtest=True)
    settings = gofunc.Settings(model="layered")

    task = _CafaTask("CAFA measures", fold_truth(dataset), gofunc.crossval(dataset, settings), [inputs.older])
    rows = _judged_by_all(task, obo, data.scratch / "cafa-folds", original | fork)

    # Only the fork can leave known terms out.
    _, newer = loaded.pair
    truth = release_truth(dataset, LaterRelease.of(dataset, newer))
    genes_with_gains = np.flatnonzero(row_sizes(truth.labels))
    scores = score_release(dataset, settings, genes_with_gains)
    task = _CafaTask("CAFA measures, known terms left out", truth, scores, [inputs.older, inputs.newer])
    return rows + _judged_by_all(task, obo, data.scratch / "cafa-release", fork)


def tables(data: Data) -> Tables:
    rows = [_reading(data), *_cafa(data), *_whole_commands(data)]
    rows += [_classifier(data, name) for name in ("bayes", "logistic", "svm", "tree", "forest")]
    rows += [_table_3(data), _ten_folds(data)]
    yield "Beside the peers", rows
