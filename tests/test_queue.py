"""Which pairs the desk lists, and what is shown around them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import go, row

from gofunc import InputError
from gofunc.curation import grid, listing
from gofunc.curation.decisions import decide
from gofunc.curation.filters import EarlierQueue, Filters, Order
from gofunc.curation.grid import Grid
from gofunc.curation.lineage import outline
from gofunc.curation.listing import Listing
from gofunc.curation.queue import Queue
from gofunc.curation.standing import described
from gofunc.curation.stated import of_genes, of_paper
from gofunc.curation.states import State
from gofunc.curation.store import Store
from gofunc.curation.track_record import now_in_go
from gofunc.data.links import Links
from gofunc.ranking.chains import LABELS, suggestions

NEW = "No gene of this organism has the term yet"
RANKED = [("A", 1, 0.9), ("A", 2, 0.85), ("B", 12, 0.8), ("B", 2, 0.7), ("A", 3, 0.5), ("B", 7, 0.4), ("A", 14, 0.3)]
MORE = [("C", 5, 0.05), ("C", 12, 0.6)]
"""A weak suggestion for a gene of unknown function, and a doubtful one."""


@pytest.fixture
def queue(small):
    rows = [row("A", 5, symbol="pax6"), row("B", 1), row("B", 7, "IEA"), row("B", 11, reference="PMID:2|PMID:1")]
    release = small.release([*rows, row("C", 11, "IEA", reference="GO_REF:0000002"), row("C", 14, qualifier="NOT")])
    genes, terms, scores = zip(*RANKED, *MORE, strict=True)
    columns = {
        "gene": release.ids.get_indexer(genes),
        "term": small.ontology.positions(map(go, terms)),
        "score": scores,
        "block": 0,
        "doubt": [0] * (len(genes) - 1) + [1],
    }
    return Queue(release, suggestions(pd.DataFrame(columns), release, np.ones(len(genes), bool)), Links())


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "decisions.sqlite")


@pytest.fixture(autouse=True)
def short_front(monkeypatch):
    monkeypatch.setattr(listing, "FEWEST_BEFORE_TAIL", 1)
    monkeypatch.setattr("gofunc.curation.queue.FEWEST_BEFORE_TAIL", 1)


def shown(queue, store, **filters):
    pairs = Listing(queue, Filters(**filters)).given(queue.decided(store.current())).pairs
    terms = [int(term[3:]) for term in queue.release.ontology.ids[pairs.terms]]
    return list(zip(queue.release.ids[pairs.genes], terms, strict=True))


def record(queue, store, gene, term, decision, **more):
    made = decide(queue.release, queue.release.ids.get_loc(gene), go(term), decision, curator="one")
    store.record([replace(made, **more)])
    return [State(state).words for state in queue.decided(store.current()).row_states]


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        ("accept", ["Retired", "Retired", "Undecided", "Undecided"]),
        ("reject", ["Undecided", "Retired", "Retired", "Undecided"]),
        ("defer", ["Undecided"] * 4),
    ],
)
def test_a_verdict_holds_for_the_genes_other_accessions(small, store, decision, expected):
    release = small.release([row("A1", 5, symbol="pax6"), row("A2", 5, symbol="pax6"), row("B", 5)])
    pairs = {
        "gene": release.ids.get_indexer(["A2", "A2", "A2", "B"]),
        "term": small.ontology.positions(map(go, [1, 2, 3, 2])),
        "score": [0.9, 0.8, 0.7, 0.6],
        "block": 0,
        "doubt": 0,
    }
    queue = Queue(release, suggestions(pd.DataFrame(pairs), release, np.False_), Links())
    assert record(queue, store, "A1", 2, decision) == expected


def test_a_chain_folds_into_its_narrowest_term_that_scores_nearly_as_well(queue, store):
    assert shown(queue, store) == [("A", 2), ("B", 12), ("B", 2), ("B", 7), ("A", 14)]
    ontology = queue.release.ontology
    offer = queue.alternatives(0, ontology.position(go(2)))
    assert list(zip(ontology.ids[offer["term"]], offer["broader"], strict=True)) == [(go(1), True), (go(3), False)]


def test_labels_cautions_and_ranks(queue):
    assert [LABELS[label].split()[0] for label in queue.pairs["label"][[1, 3, 5]]] == ["New", "Refines", "Already"]
    assert queue.cautions(np.array([2, 3])) == [f"Catalytic term that rests on sequence features; {NEW}", NEW]
    assert queue.rank.tolist() == [1, 1, 2, 3, 1, 4, 5, 6, 1]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"aspects": ("MF", "CC")}, [("B", 12), ("A", 14)]),
        ({"labels": ("Already electronic",)}, [("B", 7)]),
        ({"branches": (go(6),)}, [("B", 7)]),
        ({"branches": (go(3),)}, [("A", 3)]),
        ({"slim": "goslim_generic"}, [("A", 2), ("B", 2)]),
        ({"genes": ("PAX6", "unknown")}, [("A", 2), ("A", 14)]),
        ({"most_carriers": 0, "aspects": ("BP",)}, [("A", 2), ("B", 2)]),
        ({"text": "LYAS"}, [("B", 12)]),
        ({"text": "pax"}, [("A", 2), ("A", 14)]),
        ({"text": "iron transport"}, [("A", 3)]),
        ({"text": "pax6 iron"}, [("A", 3)]),
        ({"text": f"{go(1)} pax6"}, [("A", 1)]),
        ({"text": "pax6 transport"}, [("A", 1), ("A", 2)]),
        ({"text": "transport"}, [("A", 1), ("A", 2), ("B", 2)]),
        ({"text": "pax6 chloro"}, [("A", 14)]),
        ({"text": "growth"}, [("C", 5)]),
        ({"text": "(["}, []),
        ({"order": Order.GENE}, [("A", 2), ("A", 14), ("B", 12), ("B", 2), ("B", 7)]),
        ({"order": Order.TERM}, [("A", 2), ("B", 2), ("B", 12), ("B", 7), ("A", 14)]),
        ({"fold": False, "genes": ("A",)}, [("A", 1), ("A", 2), ("A", 3), ("A", 14)]),
        ({"tail": True, "aspects": ("BP",)}, [("A", 2), ("B", 2), ("B", 7), ("C", 5)]),
        ({"unknown_function": True}, [("C", 5)]),
        ({"doubtful": True}, [("C", 12)]),
        ({"doubtful": None, "genes": ("C",), "tail": True}, [("C", 5), ("C", 12)]),
        ({"genes": ("A",), "first_terms": (go(3),)}, [("A", 3), ("A", 2), ("A", 14)]),
    ],
)
def test_filters(queue, store, filters, expected):
    assert shown(queue, store, **filters) == expected


def test_new_rows_are_the_chains_whose_head_the_earlier_run_did_not_offer(queue, store):
    earlier = EarlierQueue("run", pd.Index(["A", "B", "gone"]), pd.Index([go(2), go(12), go(2)]))
    assert shown(queue, store, new_since=earlier, tail=True) == [("B", 2), ("B", 7), ("A", 14)]


def test_the_queue_ends_and_its_tail_stays_behind_the_switch(queue, store):
    for gene, term in shown(queue, store):
        record(queue, store, gene, term, "defer")
    listed = Listing(queue, Filters(state=State.UNDECIDED)).given(queue.decided(store.current()))
    assert (len(listed.places), listed.in_tail) == (0, 1)


def test_a_decided_pair_is_listed_though_a_chain_or_the_tail_hid_it_or_the_run_never_offered_it(queue, store):
    for gene, term in (("A", 1), ("C", 5), ("B", 13), ("C", 12)):
        record(queue, store, gene, term, "accept")
    record(queue, store, "B", 3, "accept", suggested=go(2))
    accepted = [("A", 1), ("C", 5), ("C", 12), ("B", 13), ("B", 3)]
    assert sorted(shown(queue, store, state=State.ACCEPTED)) == sorted(accepted)
    places = Listing(queue, Filters()).given(queue.decided(store.current())).places
    assert (np.diff(places) > 0).all()
    assert shown(queue, store, state=State.ACCEPTED, text="ribosome") == [("B", 13)]
    assert shown(queue, store, state=State.UNDECIDED) == [("A", 2), ("B", 12), ("B", 7), ("A", 14)]
    assert set(shown(queue, store)) == {*accepted, *shown(queue, store, state=State.UNDECIDED)}


@pytest.mark.parametrize(
    ("term", "decision", "more", "expected"),
    [
        (2, "accept", {}, ["Retired", "Accepted", "Undecided"]),
        (2, "reject", {}, ["Undecided", "Rejected", "Retired"]),
        (2, "reject", {"reason": "Too general"}, ["Undecided", "Rejected", "Undecided"]),
        (2, "not", {}, ["Undecided", "NOT", "Retired"]),
        (2, "defer", {}, ["Undecided", "Deferred", "Undecided"]),
        (1, "accept", {"suggested": go(2)}, ["Accepted", "Swapped", "Undecided"]),
    ],
)
def test_a_decision_retires_relatives_for_that_gene_only(queue, store, term, decision, more, expected):
    states = record(queue, store, "A", term, decision, **more)
    assert ([states[at] for at in (0, 1, 4)], states[3]) == (expected, "Undecided")


def test_decisions_follow_a_new_ontology_and_release(queue, store):
    record(queue, store, "A", 3, "accept")
    stored = pd.concat([store.current()] * 4).assign(term=[go(101), go(9), go(5), go(3)])
    table = described(stored, queue.release.ontology, queue.release)
    assert table[["term", "status"]].values.tolist() == [
        [go(1), "Follows GO:0000101"], [go(9), "Term is obsolete"], [go(5), "Now in the release"], [go(3), ""],
    ]  # fmt: skip
    assert now_in_go(table)["term"].tolist() == [go(5)]
    assert queue.decided(stored).row_states[0] == State.ACCEPTED


def test_a_first_experiment_is_not_yet_held_by_a_release_that_only_infers_the_pair(small, queue, store):
    for term, evidence in ((2, "IDA"), (3, "ISS"), (5, "IDA")):
        record(queue, store, "A", term, "accept", evidence=evidence)
    release = small.release([row("A", 3, "IBA"), row("A", 5)])
    assert now_in_go(described(store.current(), small.ontology, release))["term"].tolist() == [go(3), go(5)]


def test_a_grid_has_a_terms_members_then_its_candidates_and_shows_every_kind_of_cell(queue, store, monkeypatch):
    ontology = queue.release.ontology
    of_term = Grid.of(queue, np.zeros(0, int), ontology.position(go(1)))
    assert list(queue.release.ids[of_term.genes]) == ["B", "A"] and ontology.ids[of_term.terms[0]] == go(1)

    record(queue, store, "A", 3, "accept")
    record(queue, store, "C", 13, "reject")
    decided = queue.decided(store.current())
    whole = Grid.of(queue, np.arange(3)).with_decided_terms(decided)
    cells = pd.DataFrame(whole.cells(decided), ontology.ids[whole.terms], queue.release.ids[whole.genes])[list("ABC")]
    assert {term: cells.loc[go(term)].tolist() for term in (2, 3, 5, 11, 12, 13, 14)} == {
        2: ["Retired", "suggested", "empty"],
        3: ["Accepted", "empty", "empty"],
        5: ["experiment", "empty", "weak"],
        11: ["empty", "experiment", "known"],
        12: ["empty", "suggested", "doubtful"],
        13: ["empty", "empty", "Rejected"],
        14: ["suggested", "empty", "denied"],
    }
    monkeypatch.setattr(grid, "MOST_GENES", 2)
    with pytest.raises(InputError, match="at most 2 genes"):
        Grid.of(queue, np.arange(3))


def test_a_genes_and_a_papers_annotations(queue):
    columns = ["name", "negated", "evidence", "references"]
    assert of_genes(queue.release, [2])[columns].values.tolist() == [
        ["kinase activity", False, "IEA", "GO_REF:0000002"],
        ["chloroplast", True, "IDA", "PMID:1"],
    ]
    assert of_paper(queue.release, "2")[["symbol", "term", "references"]].values.tolist() == [
        ["b", go(11), "PMID:1, PMID:2"]
    ]


def test_the_outline_runs_from_the_nearest_known_term_to_the_best_children(small):
    ontology = small.ontology
    at = {term: ontology.position(go(term)) for term in (1, 2, 3, 4, 8150)}
    lines = outline(ontology, at[3], {at[1], at[8150]}, {at[2]: 0.5})
    assert [tuple(line) for line in lines] == [
        (at[1], 0, "known", "the gene has it"),
        (at[2], 1, "open", "parent, also suggested"),
        (at[3], 2, "suggested", ""),
        (at[4], 3, "open", "child by part_of"),
    ]
