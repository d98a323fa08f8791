"""The other ways to do each job. Those that run here return their seconds."""

import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn import ensemble, linear_model, naive_bayes, neighbors, svm, tree

from benchmarks.harness import timed
from gofunc.data.dataset import Dataset
from gofunc.data.ontology import ASPECTS
from gofunc.data.problem import Problem

CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "knn": lambda: neighbors.KNeighborsClassifier(3),
    "bayes": naive_bayes.BernoulliNB,
    "logistic": linear_model.LogisticRegression,
    "svm": svm.LinearSVC,
    "tree": lambda: tree.DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2),
    "forest": lambda: ensemble.RandomForestClassifier(10),
}
MIN_GENES = 3
"""The peers model the same terms as our classifiers do: those with at least this many genes."""
SAMPLED_TERMS = 60
SAMPLED_TERMS_FOR_KNN = 12
"""Fewer, as each takes about a second."""
SAMPLED_TERMS_FOR_EACH_SET = 30
FOLDS = 10


def _fit_and_score(name: str, train: Any, labels: Any, test: Any) -> None:
    if name == "knn":  # dense is its faster form, and it scores the genes that it was trained on
        train = test = train.toarray()
    with warnings.catch_warnings(action="ignore"):
        model = CLASSIFIERS[name]().fit(train, labels)
        score = model.decision_function if name == "svm" else model.predict_proba
        score(test)


def _random_terms(problem: Problem, count: int) -> np.ndarray:
    return np.random.default_rng(0).choice(problem.width, count, replace=False)


def per_term(problem: Problem, name: str) -> float:
    """One scikit-learn model for each term, timed on a sample of terms and scaled to all."""
    known = problem.known[problem.annotated].astype(np.float32)
    times = []
    for term in _random_terms(problem, SAMPLED_TERMS_FOR_KNN if name == "knn" else SAMPLED_TERMS):
        is_in_lineage = problem.lineage[[term]].toarray()[0]
        features = known[:, ~is_in_lineage]
        labels = known[:, [term]].toarray()[:, 0]
        times.append(timed(_fit_and_score, name, features, labels, features))
    return float(np.mean(times)) * problem.width


def bayes_per_term_set_and_fold(dataset: Dataset) -> float:
    """Timed on one fold and a sample of terms, and scaled to all."""
    total = 0.0
    for aspect in ASPECTS:
        problem = dataset.curated.problem(aspect, MIN_GENES)
        test_genes = problem.annotated[::FOLDS]
        train_genes = np.setdiff1d(problem.annotated, test_genes)
        terms = _random_terms(problem, SAMPLED_TERMS_FOR_EACH_SET)
        labels_by_term = problem.known[train_genes][:, terms].toarray().T
        for feature_set in dataset.sets:
            features = problem.binary(feature_set).astype(np.float32)
            train = features[train_genes]
            test = features[test_genes]
            times = [timed(_fit_and_score, "bayes", train, labels, test) for labels in labels_by_term]
            total += float(np.mean(times)) * problem.width * FOLDS
    return total


def goatools_reads_and_unfolds(obo: str, gaf: str) -> float:
    """The ontology is loaded before the clock starts."""
    from goatools.anno.gaf_reader import GafReader
    from goatools.godag.go_tasks import get_go2ancestors
    from goatools.obo_parser import GODag

    graph = GODag(obo, optional_attrs={"relationship"}, prt=None)
    ancestors = get_go2ancestors(set(graph.values()), {"part_of"})
    start = time.perf_counter()
    terms_by_gene = GafReader(gaf, prt=None).get_id2gos(namespace="all", prt=None)
    for terms in terms_by_gene.values():
        terms.update(*[ancestors.get(term, ()) for term in terms])
    return time.perf_counter() - start


class CafaFiles(NamedTuple):
    """What cafaeval reads, beside the ontology."""

    scores: Path
    """Alone in a folder, since cafaeval judges every file there."""
    truth: Path
    bits: Path
    known: Path
    """The pairs to leave out. There need be no such file."""

    @classmethod
    def inside(cls, folder: Path) -> "CafaFiles":
        return cls(folder / "runs" / "run.tsv", folder / "truth.tsv", folder / "bits.tsv", folder / "known.tsv")


_CAFAEVAL_SCRIPT = """
import sys
from cafaeval.evaluation import cafa_eval

obo, runs, truth, bits, *known = sys.argv[1:]
options = {"exclude": known[0]} if known else {}
table, _ = cafa_eval(obo, runs, truth, ia=bits, no_orphans=True, n_cpu=2, **options)
print(*table.groupby("ns")["f"].max())
"""


def cafaeval_command(python: Path, obo: Path, files: CafaFiles) -> list[object]:
    command: list[object] = [python, "-c", _CAFAEVAL_SCRIPT, obo, files.scores.parent, files.truth, files.bits]
    if files.known.exists():
        command.append(files.known)
    return command


def cafaeval_fmax(output: str) -> dict[str, float]:
    """By aspect, from what that command prints. Its namespaces come in alphabetical order."""
    last_line = output.splitlines()[-1]
    return dict(zip(("BP", "CC", "MF"), map(float, last_line.split()), strict=True))
