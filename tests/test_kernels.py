"""The compiled loops against plain references on dense arrays."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from builders import random_release
from scipy import sparse

from gofunc.common.arrays import as_csr
from gofunc.evaluation.scores import Scores
from gofunc.evaluation.thresholds import THRESHOLDS, levels_of
from gofunc.models.ranker.kernels import nearest, row_products, tally


def random_matrix(shape, seed, density=0.3):
    return as_csr(sparse.random_array(shape, density=density, rng=seed, dtype=np.float32))


@pytest.mark.parametrize("same", [True, False])
def test_nearest_keeps_the_largest_dot_products(same):
    profiles = random_matrix((40, 12), seed=0)
    genes = np.arange(39, 0, -2)
    products = (profiles @ profiles.T).toarray()
    if same:
        np.fill_diagonal(products, 0)
    products = products[genes]
    third_largest = np.sort(products, axis=1)[:, [-3]]
    expected = np.where(products >= third_largest, products, 0)
    assert nearest(profiles, profiles, genes, 3, same=same).toarray() == pytest.approx(expected)


def test_tally_keeps_the_most_promising_novel_terms_with_their_support():
    sources = [(random_matrix((20, 9), seed), random_matrix((9, 15), seed + 10)) for seed in (0, 1)]
    known = random_matrix((20, 15), seed=2).astype(bool)
    trust = np.array([[1, 0.5], [0.25, 2]])
    prior = np.linspace(0, 0.5, 15)
    columns = []
    for witnesses, terms in sources:
        amounts = witnesses.toarray()[:, :, None] * terms.toarray()
        columns += [amounts.sum(axis=1), amounts.max(axis=1)]
    support = np.stack(columns, axis=-1)
    promise = prior + support @ trust.ravel()
    is_eligible = support.any(axis=-1) & ~known.toarray()

    found = tally(sources, trust, known, prior, k=4)
    for row in range(20):
        best_first = [term for term in np.argsort(-promise[row]) if is_eligible[row, term]]
        assert found.terms[found.rows == row].tolist() == best_first[:4]
    assert found.support == pytest.approx(support[found.rows, found.terms])


def test_row_products_takes_pairs_in_any_order():
    held = random_matrix((10, 8), seed=0)
    weights = random_matrix((6, 8), seed=1)
    rows, terms = np.divmod(np.random.default_rng(0).permutation(60), 6)
    assert row_products(held, weights, rows, terms) == pytest.approx((held @ weights.T).toarray()[rows, terms])


def test_ancestors_get_the_best_score_below_them_when_the_result_outgrows_its_arrays(tmp_path):
    ontology = random_release(tmp_path, 0).ontology
    closure = ontology.closure.toarray()
    random = np.random.default_rng(0)
    genes = random.integers(300, size=600)
    terms = random.integers(len(ontology), size=600)
    values = random.random(600)
    expected = np.zeros((300, len(ontology)))
    np.maximum.at(expected, genes, closure[terms] * values[:, None])

    scores = Scores.of(ontology, pd.RangeIndex(300).astype(str), genes, terms, values)
    assert scores.matrix.nnz > 2 * len(values)
    assert (scores.matrix.toarray() == expected).all()


def test_a_level_is_the_number_of_thresholds_reached():
    scores = np.concatenate([THRESHOLDS, np.nextafter(THRESHOLDS, 0), THRESHOLDS.round(2), [0, 1]])
    assert (levels_of(scores) == np.searchsorted(THRESHOLDS, scores, side="right")).all()


def test_a_kernel_with_named_tuples_and_steps_loads_from_the_disk_cache(tmp_path):
    program = (
        "import numpy as np\n"
        "from gofunc.ranking import shortlist\n"
        "shortlist.Shortlist((1, 1), overall=1, each=1, seed=0).add(np.array([0]), np.ones((1, 1)))\n"
        "print(len(shortlist._offer.stats.cache_hits))"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    hits = [int(subprocess.check_output([sys.executable, "-c", program], env=environment)) for _ in range(2)]
    assert hits == [0, 1]
