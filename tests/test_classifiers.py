"""The first paper's method against plain references that take one term at a time."""

import numpy as np
import pytest
from builders import random_release
from scipy import sparse
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import gofunc
from gofunc import example
from gofunc.common.arrays import as_csr
from gofunc.common.work import silent
from gofunc.models.perturbation import Design, perturb
from gofunc.models.registry import CLASSIFIERS, make_model


def plain_knn(train, labels, queries, closure, k):
    scores = np.zeros((len(queries), labels.shape[1]))
    for term in range(labels.shape[1]):
        keep = np.ones(train.shape[1], bool)
        keep[: len(closure)] = ~closure[term] & ~closure[:, term]
        for number, query in enumerate(queries):
            distance = (train[:, keep] != query[keep]).sum(axis=1)
            scores[number, term] = labels[distance <= np.sort(distance)[k - 1], term].mean()
    return scores


def plain_correction(scores, known, closure):
    added = np.zeros_like(scores)
    for gene, term in zip(*np.nonzero(~known), strict=True):
        ancestors = [a for a in np.flatnonzero(closure[term]) if a != term and not known[gene, a]]
        added[gene, term] = scores[gene, term] + (scores[gene, ancestors].mean() if ancestors else 0)
    return np.stack([added[:, closure[:, term]].max(axis=1) for term in range(len(closure))], axis=1)


@pytest.mark.parametrize(("seed", "p", "k"), [(s, (0, 0.1, 0.3)[s % 3], (3, 3, 1, 5)[s % 4]) for s in range(12)])
def test_knn_equals_the_reference_ties_included(tmp_path, seed, p, k):
    release = random_release(tmp_path, seed)
    (tmp_path / "f.tsv").write_text("".join(f"G{g}\tdomain{g % 4}\n" for g in range(0, 60, 1 + seed % 3)))
    features = [gofunc.load_features(tmp_path / "f.tsv")] * (seed % 2)
    problem = gofunc.Dataset.of(release, features=features).problem("BP", 3)
    genes, closure = problem.annotated, problem.closure.toarray()
    known, more = problem.known.toarray()[genes], problem.further_columns.toarray()[genes]
    older = perturb(problem.known, problem.closure, p, seed).toarray()[genes]
    expected = plain_knn(np.hstack([older, more]), known, np.hstack([known, more]), closure, k)
    scores = make_model("knn", k=k).fit(problem, p=p, seed=seed, progress=silent)(genes)
    assert np.allclose(scores[~known], plain_correction(expected, known, closure)[~known], atol=1e-6)


def test_perturbation_takes_descendants_too_and_so_more_than_p(tmp_path):
    problem = gofunc.Dataset.of(random_release(tmp_path, 0, genes=900)).problem("BP", 3)
    known, older = problem.known.toarray(), perturb(problem.known, problem.closure, 0.2, 1).toarray()
    assert not (older & ~known).any()
    assert ((older @ problem.closure.toarray()) == older).all()
    depth = problem.closure.sum(axis=1)
    assert older.sum() == pytest.approx((known * 0.8**depth).sum(), rel=0.04)


def test_a_real_earlier_release_takes_the_place_of_p(planted):
    dataset = gofunc.Dataset.of(planted.new, previous=planted.old)
    first, second = (gofunc.predict(dataset, model="bayes", p=p).table() for p in (0.1, 0.6))
    assert first.equals(second)
    assert not first.equals(gofunc.predict(planted.new, model="bayes", p=0.1).table())


@pytest.fixture(scope="module")
def task():
    """Real annotations: even genes train, and odd genes are held out."""
    problem = gofunc.Dataset.of(example.releases()[0]).problem("MF", 8)
    older, known = perturb(problem.known, problem.closure, 0.1, 0)[problem.annotated], problem.known[problem.annotated]
    return Design(as_csr(older[::2]), as_csr(known[::2]), as_csr(known[1::2]), problem.lineage, problem.closure)


def ours(name, design):
    return make_model(name).learn(design, seed=0, progress=silent)(np.arange(design.queries.shape[0]))


def theirs(make, design, terms):
    for term in terms:
        keep = ~design.lineage[[term]].toarray()[0]
        train, queries = (matrix[:, keep].astype(float) for matrix in (design.train, design.queries))
        model = make().fit(train, design.labels[:, [term]].toarray()[:, 0])
        yield (
            model.predict_proba(queries)[:, 1]
            if hasattr(model, "predict_proba")
            else expit(model.decision_function(queries))
        )


def some_terms(design, count):
    return np.random.default_rng(0).choice(np.flatnonzero(design.labels.sum(axis=0) >= 3), count, replace=False)


@pytest.mark.parametrize(
    ("name", "make", "tolerance"),
    [
        ("bayes", BernoulliNB, 1e-3),
        ("logistic", lambda: LogisticRegression(tol=1e-8, max_iter=999), 0.02),
        ("svm", lambda: LinearSVC(tol=1e-8, dual=False), 0.03),
    ],
)
def test_linear_models_agree_with_scikit_learn(task, name, make, tolerance):
    terms = some_terms(task, 40)
    assert np.abs(ours(name, task)[:, terms] - np.column_stack(list(theirs(make, task, terms)))).max() < tolerance


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("tree", lambda: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)),
        ("forest", lambda: RandomForestClassifier(10, random_state=0)),
    ],
)
def test_trees_match_scikit_learn_in_held_out_quality(task, name, make):
    terms = some_terms(task, 80)
    truth = task.queries[:, terms].toarray().ravel()
    peer = average_precision_score(truth, np.column_stack(list(theirs(make, task, terms))).ravel())
    assert peer > 0.3
    assert average_precision_score(truth, ours(name, task)[:, terms].ravel()) > 0.95 * peer


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_terms_own_lineage_is_never_a_feature(tmp_path, name):
    problem = gofunc.Dataset.of(random_release(tmp_path, 5)).problem("BP", 3)
    known, closure = problem.known.toarray()[problem.annotated], problem.closure.toarray()
    term = int(np.argmax((closure.sum(axis=0) - 1) * (closure.sum(axis=1) - 1)))  # it has relatives on both sides
    blanked, lacking = known & ~(closure[term] | closure[:, term]), ~known[:, term]

    def scores(x):
        matrices = (as_csr(sparse.csr_array(m)) for m in (x, known, x[lacking]))
        return ours(name, Design(*matrices, problem.lineage, problem.closure))[:, term]

    assert scores(known).max() > 0
    assert scores(known) == pytest.approx(scores(blanked), abs=0.01 if name in ("svm", "logistic") else 1e-6)
