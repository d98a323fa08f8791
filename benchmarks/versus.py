"""gofunc beside its peers, in one run."""

import os
import subprocess
import sys
import time
import venv
from pathlib import Path

import numpy as np
import pandas as pd

import gofunc
from benchmarks import peers
from benchmarks.browser import GOFUNC
from benchmarks.harness import Cost, Data, Rows, Tables, apart, measure, seconds, timed
from gofunc.common.arrays import Matrix, entry_rows, row_sizes
from gofunc.data.reading.annotations import read_annotations
from gofunc.evaluation.backtest import LaterRelease
from gofunc.evaluation.crossval import fold_truth, release_truth, score_release
from gofunc.evaluation.measures import GroundTruth
from gofunc.evaluation.scores import Scores
from gofunc.evaluation.sweep import Grid
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs


def _row(job: str, ours: Cost | float, peer: str, theirs: float) -> dict[str, str]:
    own = ours.seconds if isinstance(ours, Cost) else ours
    shown = str(ours) if isinstance(ours, Cost) else seconds(ours)
    return {
        "Job": job,
        "gofunc": shown,
        "Peer": peer,
        "Peer's time": seconds(theirs),
        "Times faster": f"{theirs / own:,.1f}",
    }


def _loop(inputs: Inputs, name: str) -> float:
    return peers.per_term(LoadedInputs(inputs).dataset(backtest=True).curated.problem("BP", 3), name)


def _warm(command: list[object]) -> Cost:
    measure(command)
    return measure(command)


def _models(data: Data) -> Rows:
    zebrafish, yeast, chicken = (data.inputs(name) for name in ("zebrafish", "yeast", "chicken"))
    paper_bp, loop = ["--protocol", "paper", "--aspect", "BP"], _loop(zebrafish, "knn")
    knn = _warm(data.predict_command(zebrafish, "--model", "knn", *paper_bp))
    rows = [_row("`knn`, zebrafish BP, whole command", knn, "3-NN per term", loop)]
    empty = {"GOFUNC_HOME": str(data.scratch / "cold"), "NUMBA_CACHE_DIR": str(data.scratch / "cold-kernels")}
    cold = measure(data.predict_command(data.inputs("human")), os.environ | empty)
    rows.append(_row("`ranker`, all of human, whole command, no caches", cold, "the same zebrafish loop", loop))
    for name in ("bayes", "logistic", "svm", "tree", "forest"):
        gofunc.predict(LoadedInputs(chicken).pair[0], model=name, protocol="paper", aspects=["CC"])  # loads its kernels
        ours = timed(gofunc.predict, LoadedInputs(yeast).pair[0], model=name, protocol="paper", aspects=["BP"])
        rows.append(_row(f"`{name}`, yeast BP, in Python", ours, "scikit-learn per term", _loop(yeast, name)))
    sweep = timed(gofunc.sweep, *LoadedInputs(chicken).pair, Grid(["knn"], shared={"protocol": "paper"}))
    rows.append(
        _row("Table 3 on chicken: 210 runs of `knn`", sweep, "one BP run, 3-NN per term", _loop(chicken, "knn"))
    )
    featured = data.inputs("yeast", extras=True)
    command = data.predict_command(featured, "--model", "layered")
    layered = _warm([*GOFUNC, "crossval", *command[len(GOFUNC) + 1 :]])
    bayes = peers.bayes_per_term_set_and_fold(LoadedInputs(featured).dataset(backtest=True))
    return [
        *rows,
        _row("`layered`, ten folds of yeast, whole command", layered, "BernoulliNB per term, set and fold", bayes),
    ]


def read_and_unfold(obo: str, gaf: str) -> float:
    """Past the cache. The ontology is loaded before the clock starts."""
    ontology, start = gofunc.load_ontology(obo), time.perf_counter()
    _ = read_annotations(Path(gaf), ontology).unfolded
    return time.perf_counter() - start


def _reading(data: Data) -> Rows:
    files = data.unpacked(data.obo("go-2019-01")), data.unpacked(data.gaf("human-2019-01"))
    gofunc.load_ontology(files[0])
    theirs = apart(peers.goatools_reads_and_unfolds, *files).seconds
    return [_row("Read and unfold `human-2019-01`", apart(read_and_unfold, *files), "goatools", theirs)]


def _write_task(folder: Path, truth: GroundTruth, scores: Scores) -> None:
    def pairs(matrix: Matrix, name: str) -> None:
        table = pd.DataFrame({"gene": truth.genes[entry_rows(matrix)], "term": truth.ontology.ids[matrix.indices]})
        table.to_csv(folder / name, sep="\t", index=False, header=False)

    (folder / "runs").mkdir(parents=True)
    scores.table().drop(columns="aspect").to_csv(folder / "runs" / "run.tsv", sep="\t", index=False, header=False)
    pd.Series(truth.bits, truth.ontology.ids).to_csv(folder / "bits.tsv", sep="\t", header=False)
    pairs(truth.labels, "truth.tsv")
    if truth.known is not None:
        pairs(truth.known, "known.tsv")


def _cafa(data: Data) -> Rows:
    fork = data.scratch / "protea"
    venv.create(fork, with_pip=True)
    pythons = {"cafaeval": Path(sys.executable), "cafaeval-protea": fork / "bin" / "python"}
    subprocess.run([pythons["cafaeval-protea"], "-m", "pip", "install", "-q", "cafaeval-protea[fast]"], check=True)
    inputs, rows = data.inputs("yeast", extras=True), []
    loaded, obo = LoadedInputs(inputs), data.unpacked(data.obo("go-2019-01"))
    dataset, settings = loaded.dataset(backtest=True), gofunc.Settings(model="layered")
    for known in (False, True):
        if known:
            truth = release_truth(dataset, LaterRelease.of(dataset, loaded.pair[1]))
            scores = score_release(dataset, settings, np.flatnonzero(row_sizes(truth.labels)))
        else:
            truth, scores = fold_truth(dataset), gofunc.crossval(dataset, settings)
        _write_task(folder := data.scratch / f"cafa-{known}", truth, scores)
        releases = [inputs.older, inputs.newer][: 1 + known]
        ours = _warm([*GOFUNC, "judge", folder / "runs" / "run.tsv", *releases, "--ontology", obo])
        fmax = {line.split()[0]: float(line.split()[1]) for line in ours.output.splitlines()[1:]}
        for name in list(pythons)[known:]:
            theirs = measure(peers.cafaeval_command(pythons[name], obo, folder, known=known))
            gap = max(
                abs(fmax[a] - float(f)) for a, f in zip(("BP", "CC", "MF"), theirs.output.split()[-3:], strict=True)
            )
            job = (
                f"CAFA measures{', known terms left out' * known}, {scores.matrix.nnz / 1e6:.1f}M scores, whole command"
            )
            rows.append(_row(job, ours, f"{name} (Fmax differs by {gap:.4f})", theirs.seconds))
    return rows


def tables(data: Data) -> Tables:
    yield "Beside the peers", _reading(data) + _cafa(data) + _models(data)
