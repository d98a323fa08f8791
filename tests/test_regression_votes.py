"""The proteins that the ranker's regression picks to vote, against dense arithmetic."""

import numpy as np
import pytest

import gofunc
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.crossval import assign_folds
from gofunc.models.ranker.plans import whole_view
from gofunc.models.ranker.signals import regression
from gofunc.models.ranker.views import NEIGHBOURS


@pytest.fixture
def view(planted, monkeypatch):
    monkeypatch.setattr(regression, "GENES_AT_A_TIME", 16)
    dataset = planted.dataset().curated
    return whole_view(dataset.holding_out(assign_folds(len(dataset.ids), 3, 0)[0]))


def assert_holds_the_largest(voters, strengths, training_genes, count):
    found = voters.toarray()
    assert not np.delete(found, training_genes, axis=1).any()
    found = found[:, training_genes]
    assert found.any() and (np.count_nonzero(found, axis=1) <= count).all()
    assert np.allclose(found[found > 0], strengths[found > 0], atol=1e-4)
    assert np.allclose(np.sort(found)[:, -count:], np.sort(strengths.clip(0))[:, -count:], atol=1e-4)


def test_the_training_genes_with_most_influence_vote(view):
    genes, weights = regression._influence(view)
    assert not np.isin(view.genes, genes).any()
    strengths = weights.T / regression.STRONG_INFLUENCE
    assert_holds_the_largest(regression._most_influential(view), strengths, genes, NEIGHBOURS)


def test_the_genes_whose_terms_best_match_the_prediction_vote(view):
    genes, weights = regression._influence(view)
    ontology = view.dataset.ontology
    known = view.unfolded[genes].toarray() > 0
    overlaps = totals = 0
    for aspect in ASPECTS:
        terms = known[:, (ontology.aspect == aspect) & ~ontology.is_root & (known.sum(axis=0) >= 3)]
        annotated = terms.any(axis=1)
        chances = (weights.T @ terms / np.maximum(weights.T @ annotated, 0.1)[:, None]).clip(0, 1)
        rarities = terms * np.log(annotated.sum() / terms.sum(axis=0))
        overlaps = overlaps + chances @ rarities.T
        totals = totals + rarities.sum(axis=1)
    matches = overlaps / np.sqrt(np.maximum(totals, 1e-12))
    matches /= matches.max(axis=1, keepdims=True)
    assert_holds_the_largest(regression._most_like_prediction(view), matches, genes, regression.PROFILE_VOTERS)


def test_a_gene_with_no_feature_has_no_voters(planted):
    view = whole_view(gofunc.Dataset.of(planted.old).curated.holding_out(np.arange(20)))
    assert not regression._most_influential(view).toarray().any()
    assert not regression._most_like_prediction(view).toarray().any()
