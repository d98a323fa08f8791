"""GO's rules, and decisions that meet an ontology of another release."""

from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from builders import go, row, stanza, write_gaf, write_obo

import gofunc
from gofunc.common.errors import InputError
from gofunc.curation import checks
from gofunc.curation.entries import FIELDS, Decision
from gofunc.curation.export import StandIns, Submission
from gofunc.curation.filters import Filters
from gofunc.curation.listing import Listing
from gofunc.curation.queue import Queue
from gofunc.curation.standing import described
from gofunc.curation.states import State
from gofunc.curation.vetting import Vetting
from gofunc.data.links import Links
from gofunc.evaluation.changes import changes
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.chains import suggestions

NEVER_IN_FISH = TaxonRules(frozenset({(go(14), "never", "7898")}), frozenset({("7955", "7898")}))


def accepted(*changes):
    usual = {"gene": "A", "decision": "accept", "db": "ZFIN", "taxon": "7955", "at": "2020-01-01T00"}
    return pd.DataFrame([dict.fromkeys(FIELDS, "") | usual | change for change in changes])


def faults(ontology, *changes):
    vetting = Vetting(ontology, NEVER_IN_FISH)
    return [vetting.faults(Decision(**one)) for one in accepted(*changes)[FIELDS].to_dict("records")]


@pytest.fixture
def bare(tmp_path):
    """A release on an ontology with none of the terms and subsets that the rules name."""
    stanzas = [stanza(20, "root", "CC"), stanza(13, "ribosome", "CC", [20]), stanza(21, "other", "CC", [20])]
    ontology = gofunc.load_ontology(write_obo(tmp_path / "bare.obo", stanzas))
    return gofunc.load_annotations(write_gaf(tmp_path / "bare.gaf", [row("A", 21), row("B", 13)]), ontology)


def test_every_rule_is_in_the_list():
    modules = [module for module in vars(checks).values() if isinstance(module, ModuleType)]
    written = {value for module in modules for value in vars(module).values() if isinstance(value, checks.Rule)}
    assert written == set(checks.RULES)


def test_faults_come_in_the_lists_order_and_a_dead_term_has_no_others(small):
    found = faults(small.ontology, {"term": go(14), "evidence": "ISS"}, {"term": go(9), "evidence": "ISS"})
    assert [[fault[-3:-1] for fault in one] for one in found] == [["13", "63"], ["20"]]


def test_a_listed_rule_is_checked_both_on_deciding_and_on_export(small, monkeypatch):
    rule = checks.Rule(number=99, check=lambda claim: "No ISM" if claim.code == "ISM" else None)
    monkeypatch.setattr(checks, "RULES", [*checks.RULES, rule])
    rows = {"term": go(3), "evidence": "ISM"}, {"term": go(2)}
    assert faults(small.ontology, *rows) == [["No ISM (rule 99)"], []]
    decisions = described(accepted(*rows), small.ontology)
    submission = Submission.of(decisions, Vetting(small.ontology, NEVER_IN_FISH), StandIns(reference="1"))
    assert submission.held_back["fault"].tolist() == ["No ISM (rule 99)"]


def test_an_export_needs_no_particular_term_in_the_ontology(bare):
    decisions = described(accepted({"term": go(13)}, {"term": go(5515)}), bare.ontology, bare)
    submission = Submission.of(decisions, Vetting(bare.ontology, NEVER_IN_FISH), StandIns(reference="1"))
    assert submission.fit[["term", "relation", "caution"]].values.tolist() == [[go(13), "located_in", ""]]
    assert submission.held_back["fault"].tolist() == [
        "The term is not in the ontology of 2020-01-01, so swap it for another (rule 20)"
    ]


def test_the_queue_passes_over_ids_and_slims_that_its_ontology_lacks(bare):
    pairs = pd.DataFrame(
        {"gene": [0], "term": bare.ontology.positions([go(13)]), "score": [0.5], "block": [0], "doubt": [0]}
    )
    queue = Queue(bare, suggestions(pairs, bare, np.ones(1, bool)), Links())
    decided = queue.decided(accepted({"term": go(3), "suggested": go(2)}))
    assert decided.row_states.tolist() == [State.UNDECIDED]
    filters = Filters(), Filters(slim="goslim_generic"), Filters(branches=[go(3)])
    assert [len(Listing(queue, one).given(decided).pairs.genes) for one in filters] == [1, 0, 0]


def test_a_release_on_another_ontology_is_matched_by_id_or_refused(small, bare):
    decisions = accepted({"gene": "A", "term": go(13)}, {"gene": "B", "term": go(13)}, {"gene": "B", "term": go(3)})
    assert described(decisions, small.ontology, bare)["status"].tolist() == ["", "Now in the release", ""]
    with pytest.raises(InputError, match="different ontologies"):
        changes(bare, small.release([row("A", 13)]))
