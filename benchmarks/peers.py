"""The other ways to do each job. Each function returns seconds."""

import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import ensemble, linear_model, naive_bayes, neighbors, svm, tree

from benchmarks.harness import timed
from gofunc.data.dataset import Dataset
from gofunc.data.problem import Problem

CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "knn": lambda: neighbors.KNeighborsClassifier(3),
    "bayes": naive_bayes.BernoulliNB,
    "logistic": linear_model.LogisticRegression,
    "svm": svm.LinearSVC,
    "tree": lambda: tree.DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2),
    "forest": lambda: ensemble.RandomForestClassifier(10),
}


def _one(name: str, train: Any, labels: Any, test: Any) -> None:
    if name == "knn":  # dense is its faster form; the others are faster on sparse
        train = test = train.toarray()
    with warnings.catch_warnings(action="ignore"):
        model = CLASSIFIERS[name]().fit(train, labels)
        getattr(model, "decision_function" if name == "svm" else "predict_proba")(test)


def per_term(problem: Problem, name: str) -> float:
    """One scikit-learn model for each term, timed on a sample of terms and scaled to all."""
    known, times = problem.known[problem.annotated].astype(np.float32), []
    for term in np.random.default_rng(0).choice(problem.width, 12 if name == "knn" else 60, replace=False):
        features = known[:, ~problem.lineage[[term]].toarray()[0]]
        times.append(timed(_one, name, features, known[:, [term]].toarray()[:, 0], features))
    return float(np.mean(times)) * problem.width


def bayes_per_term_set_and_fold(dataset: Dataset, folds: int = 10, sample: int = 30) -> float:
    total = 0.0
    for aspect in ("BP", "MF", "CC"):
        problem = dataset.curated.problem(aspect, 3)
        test, train = problem.annotated[::folds], np.delete(problem.annotated, np.s_[::folds])
        terms = np.random.default_rng(0).choice(problem.width, sample, replace=False)
        for name in dataset.sets:
            x = problem.binary(name).astype(np.float32)
            split, labels = (x[train], x[test]), problem.known[train][:, terms].toarray().T
            total += sum(timed(_one, "bayes", split[0], y, split[1]) for y in labels) / sample * problem.width * folds
    return total


def goatools_reads_and_unfolds(obo: str, gaf: str) -> float:
    """The ontology is loaded before the clock starts."""
    from goatools.anno.gaf_reader import GafReader
    from goatools.godag.go_tasks import get_go2ancestors
    from goatools.obo_parser import GODag

    graph = GODag(obo, optional_attrs={"relationship"}, prt=None)
    above = get_go2ancestors(set(graph.values()), {"part_of"})
    start = time.perf_counter()
    for terms in GafReader(gaf, prt=None).get_id2gos(namespace="all", prt=None).values():
        terms.update(*[above.get(term, ()) for term in terms])
    return time.perf_counter() - start


def cafaeval_command(python: Path, obo: Path, folder: Path, *, known: bool) -> list[object]:
    """Prints each namespace's Fmax. The fork has the same name, so each has a Python of its own."""
    script = (
        "import sys; from cafaeval.evaluation import cafa_eval\n"
        "obo, runs, truth, bits, *known = sys.argv[1:]\n"
        "table = cafa_eval(obo, runs, truth, ia=bits, no_orphans=True, n_cpu=2, **dict(zip(['exclude'], known)))[0]\n"
        "print(*table.groupby('ns')['f'].max())"
    )
    files = ["runs", "truth.tsv", "bits.tsv", *["known.tsv"] * known]
    return [python, "-c", script, obo, *(folder / name for name in files)]
