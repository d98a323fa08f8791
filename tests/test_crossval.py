from dataclasses import replace

import numpy as np
import pytest

import gofunc
from gofunc.data.feature_sets import FeatureSet
from gofunc.evaluation.crossval import assign_folds, fold_truth


def fmax(dataset, model):
    scores = gofunc.crossval(dataset, model=model, aspects=["BP", "MF"])
    return np.array([fold_truth(dataset).judge(scores, aspect).headline()["Fmax"] for aspect in ("BP", "MF")])


@pytest.mark.parametrize("model", ["layered", "pogo", "ranker", "knn", "svd", "frequency"])
def test_a_test_folds_rows_never_reach_its_scores(planted, model):
    fold, random = assign_folds(len(planted.old.ids), 3, 0)[0], np.random.default_rng(0)
    rows, genes = planted.old.rows.copy(), planted.old.genes.copy()
    inside = rows["gene"].isin(fold)
    rows.loc[inside, "term"] = random.permutation(rows.loc[inside, "term"].to_numpy())
    genes.iloc[fold, genes.columns.get_loc("name")] = "a telling name"
    changed = gofunc.Dataset.of(replace(planted.old, rows=rows, genes=genes), features=planted.features)
    options = {"model": model, "folds": 3, "options": {"min_genes": 3}}
    before, after = (gofunc.crossval(data, **options).matrix for data in (planted.dataset(), changed))
    assert (before[fold] != after[fold]).nnz == 0
    assert (before != after).nnz > 0


@pytest.mark.parametrize("model", ["ranker", "knn", "bayes", "lda"])
def test_with_no_features_nothing_tells_the_test_genes_apart(planted, model):
    scores = gofunc.crossval(planted.old, model=model, folds=3).matrix[assign_folds(216, 3, 0)[0]].toarray()
    assert scores.max() > 0 and np.allclose(scores, scores[0], atol=2e-4)


def test_on_yeast_layered_beats_frequency_and_shuffled_features_do_not(real):
    dataset = real.yeast()
    baseline = fmax(dataset, "frequency")
    assert baseline == pytest.approx([0.33, 0.36], abs=0.01)
    assert (fmax(dataset, "layered") > baseline + 0.15).all()
    order = np.random.default_rng(0).permutation(len(dataset.ids))
    shuffled = {name: FeatureSet(found.matrix[order], found.columns) for name, found in dataset.features.items()}
    assert fmax(replace(dataset, features=shuffled), "layered") == pytest.approx(baseline, abs=0.02)
