"""Re-ranking from decisions: against a plain Gaussian process, and on planted answers."""

import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import go, row, run_cli, stanza, write_gaf, write_obo

import gofunc
from gofunc.curation import listing, reranking
from gofunc.curation.decisions import REASONS
from gofunc.curation.filters import Filters, Order
from gofunc.curation.lessons import MEANINGS, lessons_of, teaching
from gofunc.curation.listing import Listing
from gofunc.curation.queue import STATE_COLUMNS, Queue
from gofunc.curation.reranking import RerankedListing, Reranking
from gofunc.curation.states import State
from gofunc.data.links import Links
from gofunc.ranking import learning
from gofunc.ranking.chains import suggestions
from gofunc.ranking.learning import Learner
from gofunc.ranking.traits import gene_traits, term_traits
from gofunc.workspace.relearning import Relearning

BROAD, MIDDLE, NARROW, OTHER, THIRD = 21, 22, 23, 24, 25
FAMILIES = {"kin": ("kinase", 31), "rib": ("ribosomal", 32), "zip": ("zipper", 33)}
GENES = [f"{stem}{number}" for number in range(8) for stem in FAMILIES]


@pytest.fixture
def files(tmp_path):
    """Three families, with nothing in common. Each of the terms on offer has a carrier of its own."""
    parents = {BROAD: 8150, MIDDLE: BROAD, NARROW: MIDDLE} | dict.fromkeys([OTHER, THIRD, 31, 32, 33], 8150)
    terms = [stanza(term, f"process {term}", "BP", [parent]) for term, parent in parents.items()]
    rows = [row(f"C{term}", term) for term in (BROAD, MIDDLE, NARROW, OTHER, THIRD)]
    for gene in GENES:
        name, term = FAMILIES[gene[:3]]
        rows.append(row(gene, term, "IEA", name=name, with_from=f"InterPro:IPR0000{term}"))
    return write_gaf(tmp_path / "a.gaf", rows), write_obo(tmp_path / "go.obo", [stanza(8150, "process"), *terms])


@pytest.fixture
def first(files):
    """Every gene is offered the five terms. The scores are no probabilities."""
    ontology = gofunc.load_ontology(files[1])
    ranking = gofunc.predict(gofunc.load_annotations(files[0], ontology), model="frequency")
    genes, terms = zip(*[(gene, go(term)) for gene in GENES for term in range(BROAD, THIRD + 1)], strict=True)
    columns = {"gene": ranking.annotations.ids.get_indexer(genes), "term": ontology.positions(terms)}
    scores = np.linspace(900, 1, len(genes))
    return replace(ranking, pairs=pd.DataFrame(columns).assign(aspect="BP", score=scores, block=0, doubt=0))


def sheet(*rows):
    """Each row has a gene, a term, a decision, and perhaps a reason and the term that was swapped out."""
    full = [(*one, "", "")[:5] for one in rows]
    named = [(gene, go(term), made, old and go(old), reason) for gene, term, made, reason, old in full]
    return pd.DataFrame(named, columns=STATE_COLUMNS, dtype=str)


def shifts(ranking, *rows):
    """By gene and term number."""
    release = ranking.annotations
    taught = lessons_of(teaching(sheet(*rows), release, Links()), release)
    table = ranking.table(evidence=False)
    pairs = pd.MultiIndex.from_arrays([table["gene"], table["term"].str[3:].astype(int)])
    return pd.Series(Learner(ranking, ranking.proposer.seen).learn(taught).shifts, pairs)


def plain_likeness(traits, weights):
    matrix = traits.matrix.toarray()
    kinds = [kind for kind, width in traits.widths.items() for _ in range(width)]
    return matrix * [weights[kind] for kind in kinds] @ matrix.T


@pytest.mark.parametrize("seed", range(3))
def test_the_shifts_and_their_causes_are_those_of_a_plain_gaussian_process(first, monkeypatch, seed):
    monkeypatch.setattr(learning, "TOLERANCE", 1e-6)
    chance = np.random.default_rng(seed)
    release, dataset, reach = first.annotations, first.proposer.seen, learning.SIMILAR_PAIRS
    genes, terms = first.pairs["gene"].to_numpy(), first.pairs["term"].to_numpy()
    decided, is_right = chance.choice(len(genes), 40, replace=False), chance.random(40) < 0.4
    learner = Learner(first, dataset)
    learnt = learner.learn([learning.Lessons(reach, genes[decided], terms[decided], is_right, np.arange(40))])

    of_genes = plain_likeness(gene_traits(release, dataset), reach.genes)[np.ix_(genes, genes[decided])]
    likeness = of_genes * plain_likeness(term_traits(release), reach.terms)[np.ix_(terms, terms[decided])]
    guess = learning.TOP_LOG_ODDS - learning.RANK_SLOPE * np.log(1 + decided / learning.RANK_SCALE)
    surprises = is_right - 1 / (1 + np.exp(-guess))
    amounts = learning.LOG_ODDS_PER_CHANCE * np.linalg.solve(likeness[decided] + learning.NOISE * np.eye(40), surprises)
    assert learnt.shifts == pytest.approx(likeness @ amounts, abs=1e-4)
    beyond_usual = (likeness[7] - likeness.mean(axis=0)) * amounts
    assert learnt.causes(genes[7], terms[7]).to_numpy() == pytest.approx(beyond_usual, abs=1e-4)


@pytest.mark.parametrize(("decision", "sign"), [("accept", 1), ("reject", -1), ("not", -1)])
def test_a_decision_moves_the_same_family_and_the_nearest_terms_most(first, decision, sign):
    moved = sign * shifts(first, ("kin0", MIDDLE, decision))
    assert moved["kin1", MIDDLE] > moved["kin1", NARROW] > moved["kin1", OTHER] > moved["rib1", OTHER] > 0
    assert moved["kin1", MIDDLE] > 2 * moved["rib1", MIDDLE]


def test_a_choice_of_feature_sets_without_interpro_keeps_the_cited_domains_out(first):
    for leaves_out in (False, True):
        traits = gene_traits(first.annotations, replace(first.proposer.seen, leaves_out_interpro=leaves_out))
        of_domains = traits.weighted(np.arange(len(first.annotations.ids)), {"domains": 1, "with/from": 1})
        assert of_domains.nnz == (0 if leaves_out else 2 * len(GENES))


RELATED = (BROAD, MIDDLE, NARROW)
FAMILY = GENES[::3]
REACHED = {
    "Too general": (GENES, (BROAD, MIDDLE)),
    "Wrong taxon": (GENES, (MIDDLE, NARROW)),
    **dict.fromkeys(["Paralog differs", "Origin unclear", "Circular support"], (FAMILY, RELATED)),
}


@pytest.mark.parametrize("reason", REASONS)
def test_a_reason_says_which_pairs_a_rejection_lowers(first, reason):
    assert set(MEANINGS) == set(REASONS)
    moved = shifts(first, ("kin0", MIDDLE, "reject", reason.upper()))
    genes, terms = REACHED.get(reason, (["kin0"], RELATED))
    assert set(moved.index[moved != 0]) == {(gene, term) for gene in genes for term in terms}
    assert moved.max() == 0 and moved.min() < -1


def test_a_swap_speaks_against_the_old_term_unless_the_new_implies_it_and_a_deferral_says_nothing(first):
    swapped = shifts(first, ("kin0", OTHER, "accept", "", MIDDLE))
    assert swapped["kin1", OTHER] > 0 > swapped["kin1", MIDDLE]
    accepted = shifts(first, ("kin0", NARROW, "accept"))
    assert shifts(first, ("kin0", NARROW, "accept", "", MIDDLE)).equals(accepted)
    assert shifts(first, ("kin0", NARROW, "accept"), ("kin1", OTHER, "defer"), ("gone", OTHER, "not")).equals(accepted)
    deferred = first.after(sheet(("kin0", BROAD, "defer")))
    assert deferred.table().equals(first.table()[1:].reset_index(drop=True))


def test_a_decision_still_teaches_once_the_release_holds_it(first, files):
    write_gaf(files[0], [*files[0].read_text().splitlines()[1:], row("kin0", OTHER, name="kinase")])
    later = gofunc.predict(gofunc.load_annotations(files[0], first.annotations.ontology), model="frequency")
    later = replace(later, pairs=first.pairs[5:].reset_index(drop=True))
    top = later.after(sheet(("kin0", OTHER, "accept"))).table(top=7)
    assert set(zip(top["gene"], top["term"], strict=True)) == {(gene, go(OTHER)) for gene in FAMILY[1:]}


def test_only_the_order_of_the_scores_matters_and_pairs_below_the_depth_stay_there(first, monkeypatch):
    decisions = sheet(("kin0", OTHER, "accept"), ("rib0", THIRD, "reject"))
    squashed = replace(first, pairs=first.pairs.assign(score=np.log(first.pairs["score"]) - 50))
    assert squashed.after(decisions).table().equals(first.after(decisions).table())
    monkeypatch.setattr(learning, "LEARNING_DEPTH", 100)
    pairs = replace(first).after(decisions).pairs[["gene", "term"]]
    assert pairs[-20:].to_numpy().tolist() == first.pairs[["gene", "term"]][-20:].to_numpy().tolist()


def test_the_desk_lifts_rows_from_the_tail_keeps_its_trail_first_and_says_why(first, monkeypatch):
    for module in (listing, reranking):
        monkeypatch.setattr(module, "FEWEST_BEFORE_TAIL", 1)
    release = first.annotations
    queue = Queue(release, suggestions(first.pairs, release, np.zeros(len(first.pairs), bool)), Links(), ceiling=4500)
    decisions = sheet(("kin0", OTHER, "accept"), ("rib0", THIRD, "reject", "Paralog differs"))
    learnt = Reranking.of(queue, Learner(first, first.proposer.seen), decisions)
    undecided, decided = Listing(queue, Filters(state=State.UNDECIDED)), queue.decided(decisions)
    last_kinase, next_ribosomal = (5 * GENES.index(gene) + place for gene, place in [("kin7", 3), ("rib1", 4)])

    before = undecided.given(decided).pairs.rows.tolist()
    after = RerankedListing(undecided, learnt).given(decided).pairs.rows.tolist()
    assert last_kinase in after[:7] and last_kinase not in before and set(before) < set(after)
    assert learnt.why(last_kinase).startswith(f"Decisions moved this up, from rank {queue.rank[last_kinase]} to ")
    assert learnt.why(last_kinase).endswith(": accepting kin0 → process 24.")
    assert learnt.direction(next_ribosomal) == "down"
    assert learnt.why(next_ribosomal).endswith(": rejecting rib0 → process 25 (Paralog differs).")

    trail = [next_ribosomal, len(first.pairs) - 1, before[0]]
    pinned = RerankedListing(undecided, learnt, queue.every_pair.take(np.array(trail))).given(decided)
    assert pinned.pairs.rows.tolist() == trail + [one for one in after if one not in trail]
    kept_and_lifted = queue.every_pair.take(np.array([next_ribosomal, last_kinase]))
    assert RerankedListing(undecided, learnt).directions(kept_and_lifted) == ["down", "up"]
    assert RerankedListing(undecided, learnt, kept_and_lifted).directions(kept_and_lifted) == ["", "up"]
    assert Reranking.of(queue, Learner(first, first.proposer.seen), sheet()) is None
    assert not Filters(learn=True, order=Order.GENE).is_reranked


def test_a_slow_relearning_gives_the_last_order_and_then_catches_up():
    relearning, may_end = Relearning(), threading.Event()
    assert relearning.latest(1, lambda: "one", None) == ("one", True)
    assert relearning.latest(2, lambda: may_end.wait() and "two", 0) == ("one", False)
    assert relearning.latest(3, lambda: "skipped", 0) == ("one", False)
    may_end.set()
    assert relearning.latest(4, lambda: "four", None) == ("four", True)


def test_predict_learns_from_a_sheet_before_it_cuts_or_filters(files, tmp_path):
    def predicted(*options):
        arguments = files[0], "--ontology", files[1], "--model", "frequency", "--no-save", "--out", tmp_path / "out.tsv"
        code, _, said = run_cli("predict", *arguments, *options)
        assert code == 0, said
        return pd.read_csv(tmp_path / "out.tsv", sep="\t")[["gene", "term", "score"]], said

    path = tmp_path / "sheet.csv"
    path.write_text("gene,term,decision\n")
    assert predicted("--decisions", path)[0].equals(predicted()[0])

    lines = ["Gene;GO ID;Decision;Reason", f"KIN0;{go(33)};Accepted;", f"nobody;{go(33)};accept;"]
    lines += [f"rib0;{go(BROAD)};reject;no idea", f"zip0;{go(33)};;"]
    path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    top, said = predicted("--decisions", path, "--top", 7)
    assert set(zip(top["gene"], top["term"], strict=True)) == {(gene, go(33)) for gene in FAMILY[1:]}
    assert "4 rows read, 2 used" in said and "gene not in a.gaf (line 3)" in said and "no reason (line 4)" in said

    whole, _ = predicted("--decisions", path)
    assert whole["score"].is_monotonic_decreasing and whole[:7].equals(top)
    assert set(whole["term"][whole["gene"] == "rib0"]) == {go(31), go(33)}
    focused, _ = predicted("--decisions", path, "--gene", "kin1")
    assert focused.equals(whole[whole["gene"] == "kin1"].reset_index(drop=True))
    code, _, said = run_cli("predict", files[0], "--ontology", files[1], "--decisions", path, "--out", path)
    assert code != 0 and "one of the inputs" in said
