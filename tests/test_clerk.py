"""A decision lands as the curator saw it, and never over one that they have not seen."""

import pandas as pd
import pytest
from builders import clerk_of, go, row

from gofunc import InputError
from gofunc.curation.clerk import Step, UnseenError, mark
from gofunc.curation.decisions import Draft
from gofunc.curation.entries import Decision
from gofunc.curation.store import Store
from gofunc.data.links import Links


@pytest.fixture
def clerk(small, tmp_path):
    release = small.release([row("A", 14), row("B", 14), row("C", 14), row("C", 3, qualifier="NOT")])
    links = Links(pd.DataFrame({"id": ["A"], "alias": ["S001"]}))
    return clerk_of(Store(tmp_path / "decisions.sqlite"), release, links)


def draft(term, decision, gene="A", **more):
    return Draft(gene=gene, term=go(term), decision=decision, **more)


def on(step, term):
    return (mark(step, go(term)),)


def save(clerk, step, curator, *drafts, undoes=""):
    return clerk.save(Step(id=step, curator=curator, drafts=drafts, undoes=undoes))


def standing(clerk, *more):
    return clerk.store.current()[["gene", "term", "decision", *more]].values.tolist()


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        (draft(2, "accept", evidence="IDA", reference="1", note="theirs"), draft(2, "reject", note="mine")),
        (draft(2, "reject"), draft(5, "accept", swap="ion transport")),
        (draft(2, "reject"), draft(5, "accept", swap=f"iron transport ({go(3)})")),
        (draft(2, "accept", swap=go(5)), draft(2, "defer")),
        (draft(2, "accept", swap=go(5)), draft(2, "accept", swap=go(7))),
        (draft(3, "accept"), draft(1, "reject")),
        (draft(3, "accept"), draft(2, "not", evidence="IDA", reference="1")),
        (draft(101, "defer"), draft(1, "accept")),
    ],
)
def test_a_colleagues_decision_is_overruled_only_once_it_was_seen(clerk, theirs, mine):
    save(clerk, "theirs", "two", theirs)
    before = clerk.store.entries()
    with pytest.raises(UnseenError, match="what two decided") as refusal:
        save(clerk, "mine", "one", draft(5, "accept", "B"), mine)
    assert clerk.store.entries() == refusal.value.unseen == before
    save(clerk, "mine", "one", Draft(**vars(mine) | {"seen": (mark("theirs", theirs.term),)}))
    assert standing(clerk, "curator")[-1][2:] == [mine.decision, "one"]


def test_to_have_seen_one_row_of_a_step_is_not_to_have_seen_the_rest(clerk):
    save(clerk, "bulk", "two", draft(2, "defer"), draft(5, "reject"))
    with pytest.raises(UnseenError):
        save(clerk, "mine", "one", draft(2, "accept", swap=go(5), seen=on("bulk", 2)))


def test_a_narrower_term_than_one_that_is_too_general_contradicts_nothing(clerk):
    save(clerk, "1", "two", draft(1, "reject", reason="Too general"))
    save(clerk, "2", "one", draft(3, "accept"))
    assert len(standing(clerk)) == 2


def test_a_step_that_arrives_twice_is_saved_once_and_reverts_nothing(clerk):
    save(clerk, "1", "one", draft(2, "accept"))
    save(clerk, "2", "two", draft(2, "reject", seen=on("1", 2)))
    save(clerk, "1", "one", draft(2, "accept"))
    assert standing(clerk) == [["A", go(2), "reject"]] and len(clerk.store.entries()) == 2


def test_a_step_with_one_faulty_row_saves_none(clerk):
    with pytest.raises(InputError, match=r"b and ion transport.*PMID"):
        save(clerk, "1", "one", draft(2, "accept"), draft(2, "accept", "B", evidence="IDA"))
    with pytest.raises(InputError, match="Two of these rows"):
        save(clerk, "2", "one", draft(2, "accept", swap=go(5)), draft(7, "accept", swap=go(5)))
    assert standing(clerk) == []


def test_an_acceptance_keeps_its_evidence_rank_and_doubt_and_a_rejection_no_evidence(clerk):
    evidence = {"relation": "acts_upstream_of", "evidence": "IMP", "reference": "pmid: 12", "rank": "7"}
    save(clerk, "1", "one", draft(2, "accept", "C", **evidence), draft(5, "reject", swap="nothing", **evidence))
    accepted, rejected = standing(clerk, "relation", "reference", "rank", "doubt")
    assert accepted[3:6] == ["acts_upstream_of", "PMID:12", "7"] and "NOT iron transport" in accepted[6]
    assert rejected == ["A", go(5), "reject", "", "", "7", ""]


def test_a_decision_under_other_ids_or_a_swap_gives_way_and_comes_back_on_undo(clerk):
    clerk.store.record([Decision(gene="S001", term=go(2), decision="defer", curator="one")])
    save(clerk, "swap", "one", draft(2, "accept", swap=go(7), seen=on(clerk.store.entries()[0].batch, 2)))
    save(clerk, "note", "one", draft(7, "accept", note="more", seen=on("swap", 7)))
    assert standing(clerk, "suggested", "note") == [["A", go(7), "accept", go(2), "more"]]
    for step in ("note", "swap"):
        save(clerk, f"undo {step}", "one", undoes=step)
    assert standing(clerk) == [["S001", go(2), "defer"]]


def test_undo_takes_back_the_named_step_alone_and_says_what_it_left(clerk):
    save(clerk, "first", "one", draft(5, "accept"))
    save(clerk, "bulk", "one", draft(2, "reject", "B"), draft(2, "reject"))
    save(clerk, "theirs", "two", draft(2, "accept", seen=on("bulk", 2)))
    with pytest.raises(InputError, match="only they can undo it"):
        save(clerk, "u1", "one", undoes="theirs")
    told = save(clerk, "u2", "one", undoes="bulk")
    assert "Undid the decision on b and" in told and "a and ion transport (GO:0000002) has been decided again" in told
    assert "undone already" in save(clerk, "u3", "one", undoes="bulk")
    assert "never saved" in save(clerk, "u4", "one", undoes="refused")
    assert standing(clerk) == [["A", go(5), "accept"], ["A", go(2), "accept"]]


def test_undo_reaches_a_step_again_once_a_colleague_undoes_theirs(clerk):
    save(clerk, "mine", "one", draft(2, "accept"))
    save(clerk, "theirs", "two", draft(2, "reject", seen=on("mine", 2)))
    with pytest.raises(InputError, match="decided again since"):
        save(clerk, "u1", "one", undoes="mine")
    save(clerk, "u2", "two", undoes="theirs")
    save(clerk, "u3", "one", undoes="mine")
    assert standing(clerk) == []
