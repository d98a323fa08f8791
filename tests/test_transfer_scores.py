"""What a reference's rows weigh, and how the scores of different proteins are levelled."""

import numpy as np
import pytest
from builders import go, row, stanza, write_gaf, write_obo
from scipy import sparse

import gofunc
from gofunc.common.arrays import as_csr
from gofunc.transfer import ranker
from gofunc.transfer import testimony as weighing

ROOT, SHARED, PECULIAR, STUDIED = 5575, 901, 902, 903
SCREENED = weighing.MOST_GENES_OF_A_STUDY + 1


@pytest.fixture
def weights_of(tmp_path):
    """The weights of the gene a0. A gene's first letter is its species."""
    stanzas = [stanza(term, f"place {term}", "CC", [ROOT]) for term in (SHARED, PECULIAR, STUDIED)]
    ontology = gofunc.load_ontology(write_obo(tmp_path / "go.obo", [stanza(ROOT, "component", "CC"), *stanzas]))

    def weights(rows, shown="ab"):
        release = gofunc.load_annotations(write_gaf(tmp_path / "all.gaf", rows), ontology)
        letters = release.ids.str[0]
        matrix = weighing.testimony(release, (letters == "b") + 1, letters.isin(list(shown))).toarray()
        return [matrix[release.ids.get_loc("a0"), ontology.position(go(term))] for term in (SHARED, PECULIAR, STUDIED)]

    return weights


def screen(species, term, paper):
    return [row(f"{species}{number}", term, "IDA", reference=paper) for number in range(SCREENED)]


def test_a_screen_counts_by_how_common_its_term_is_in_the_other_shown_species(weights_of):
    rows = [*screen("a", SHARED, "PMID:1"), *screen("a", PECULIAR, "PMID:2"), *screen("b", SHARED, "PMID:3")]
    rows.append(row("a0", STUDIED, "IDA", reference="PMID:4"))
    assert weights_of(rows) == pytest.approx([1, weighing.LEAST_WEIGHT_OF_A_SCREEN, 1])
    assert weights_of(rows, shown="a") == pytest.approx([weighing.WEIGHT_OF_A_SCREEN] * 2 + [1])
    assert weights_of(rows, shown="b") == [0, 0, 0]


def test_a_species_with_one_source_throughout_loses_nothing(weights_of):
    assert weights_of(screen("a", SHARED, "PMID:1")) == [1, 0, 0]


def test_a_paper_counts_once_for_a_term_by_its_best_evidence(weights_of):
    statements = [
        (SHARED, "IPI", 1),
        (SHARED, "IDA", 1),
        (PECULIAR, "IGI", 1),
        (STUDIED, "IDA", 1),
        (STUDIED, "IMP", 2),
    ]
    rows = [row("a0", term, code, reference=f"PMID:{paper}") for term, code, paper in statements]
    assert weights_of(rows) == pytest.approx([1, weighing.WEIGHT_OF_INDIRECT, 2])


def test_firmness_is_a_share_of_the_proteins_most_and_a_weak_statement_stays_weak():
    weights = sparse.csr_array(np.array([[4, 1], [0.4, 0], [0, 0]]))
    np.testing.assert_allclose(weighing.firmness(weights).toarray(), [[1, 0.25], [0.4, 0], [0, 0]])


def test_levelling_equals_a_plain_loop():
    random = np.random.default_rng(0)
    chances = random.random((30, 12)) * random.random((30, 1)) * (random.random((30, 12)) < 0.6)
    chances[3], chances[4] = 0, 1
    found = ranker.levelled(as_csr(sparse.csr_array(chances))).toarray()
    for own, scores in zip(chances, found, strict=True):
        best_first = sorted(own, reverse=True)
        cutoff = max(sum(best_first[:size]) / (size + ranker.WEIGHT_OF_RECALL * own.sum()) for size in range(1, 13))
        factor = np.clip((1 - cutoff) / max(cutoff, 1e-9), 1 / ranker.MOST_LEVELLING, ranker.MOST_LEVELLING)
        np.testing.assert_allclose(scores, factor * own / (factor * own + 1 - own), atol=1e-6)
