from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import go, row

from gofunc.curation.decisions import decide
from gofunc.curation.queue import STATES, Filters, Queue
from gofunc.curation.standing import Standing, described, superseding
from gofunc.curation.store import Decision, Store
from gofunc.data.links import Links
from gofunc.ranking.chains import LABELS, suggestions

RANKED = [("A", 1, 0.9), ("A", 2, 0.85), ("B", 12, 0.8), ("B", 2, 0.7), ("A", 3, 0.5), ("B", 7, 0.4), ("A", 14, 0.3)]


@pytest.fixture
def queue(small):
    release = small.release([row("A", 5, symbol="pax6"), row("B", 1), row("B", 7, "IEA"), row("B", 11)])
    genes, terms, scores = zip(*RANKED, strict=True)
    columns = {
        "gene": release.ids.get_indexer(genes),
        "term": small.ontology.positions(map(go, terms)),
        "score": scores,
    }
    pairs = suggestions(pd.DataFrame(columns).assign(block=0, doubt=0), release, np.ones(len(RANKED), bool))
    return Queue(release, pairs, Links())


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "decisions.sqlite")


def shown(queue, store, **filters):
    return [RANKED[at][:2] for at in queue.select(Filters(**filters), queue.states(store.current()))]


def record(queue, store, gene, term, decision, **more):
    at = queue.release.ids.get_loc(gene), queue.release.ontology.position(go(term))
    store.record([replace(decide(queue.release, *at, decision, curator="one"), **more)], seen=store.revision())
    return [STATES[state] for state in queue.states(store.current())]


def test_a_chain_folds_into_its_narrowest_term_that_scores_nearly_as_well(queue, store):
    assert shown(queue, store) == [("A", 2), ("B", 12), ("B", 2), ("B", 7), ("A", 14)]
    offer = queue.alternatives(1)
    assert list(zip(queue.release.ontology.ids[offer["term"]], offer["broader"], strict=True)) == [
        (go(1), True),
        (go(3), False),
    ]


def test_labels_and_cautions(queue):
    assert [LABELS[label].split()[0] for label in queue.pairs["label"][[1, 3, 5]]] == ["New", "Refines", "Already"]
    assert queue.cautions(np.array([2, 3])) == ["Catalytic term that rests on sequence features", ""]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"aspects": ["MF", "CC"]}, [("B", 12), ("A", 14)]),
        ({"labels": ["Already electronic"]}, [("B", 7)]),
        ({"branches": [go(6)]}, [("B", 7)]),
        ({"slim": "goslim_generic"}, [("A", 2), ("B", 2)]),
        ({"genes": ["PAX6", "unknown"]}, [("A", 2), ("A", 14)]),
        ({"most_carriers": 0, "aspects": ["BP"]}, [("A", 2), ("B", 2)]),
        ({"text": "LYAS"}, [("B", 12)]),
        ({"text": "pax"}, [("A", 2), ("A", 14)]),
        ({"text": "iron transport"}, [("A", 3)]),
        ({"text": "transport"}, [("A", 1), ("A", 2), ("B", 2)]),
        ({"text": "pax6 chloro"}, [("A", 14)]),
        ({"text": "(["}, []),
        ({"order": "Gene"}, [("A", 2), ("A", 14), ("B", 12), ("B", 2), ("B", 7)]),
        ({"order": "Term"}, [("A", 2), ("B", 2), ("B", 12), ("B", 7), ("A", 14)]),
    ],
)
def test_filters(queue, store, filters, expected):
    assert shown(queue, store, **filters) == expected


@pytest.mark.parametrize(
    ("term", "decision", "more", "expected"),
    [
        (2, "accept", {}, ["Retired", "Accepted", "Undecided"]),
        (2, "reject", {}, ["Undecided", "Rejected", "Retired"]),
        (2, "defer", {}, ["Undecided", "Deferred", "Undecided"]),
        (1, "accept", {"suggested": go(2)}, ["Accepted", "Swapped", "Undecided"]),
    ],
)
def test_a_decision_retires_relatives_for_that_gene_only(queue, store, term, decision, more, expected):
    states = record(queue, store, "A", term, decision, **more)
    assert ([states[at] for at in (0, 1, 4)], states[3]) == (expected, "Undecided")


def test_decisions_follow_a_new_ontology_and_release(queue, store):
    record(queue, store, "A", 3, "reject")
    stored = pd.concat([store.current()] * 4).assign(term=[go(101), go(9), go(5), go(3)])
    table = described(stored, queue.release.ontology, queue.release)
    assert table[["term", "status"]].values.tolist() == [
        [go(1), "Follows GO:0000101"], [go(9), "Term is obsolete"], [go(5), "Now in the release"], [go(3), ""],
    ]  # fmt: skip
    assert STATES[queue.states(stored)[0]] == "Rejected"


def test_a_decision_under_other_ids_or_a_swap_gives_way_to_a_later_one(queue, store):
    release, links = queue.release, Links(pd.DataFrame({"id": ["A"], "alias": ["S001"]}))
    pair = 0, release.ontology.position(go(2))
    store.record([Decision(gene="S001", term=go(2), decision="accept", curator="one")], seen=0)
    record(queue, store, "A", 2, "defer")
    assert described(store.current(), release.ontology, release, links)["decision"].tolist() == ["defer"]
    record(queue, store, "A", 7, "accept", suggested=go(2))
    earlier = Standing(store.current(), release, links).on(*pair)
    store.record(superseding(decide(release, *pair, "reject", curator="two"), earlier), seen=store.revision())
    assert store.current()[["gene", "term", "decision"]].values.tolist() == [["A", go(2), "reject"]]
    store.undo("two")
    assert len(store.current()) == 3
