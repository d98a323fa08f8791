from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from builders import row, stanza, write_gaf, write_obo
from plain_doubts import PlainDoubts

import gofunc
from gofunc import example
from gofunc.data.releases import split
from gofunc.ranking.doubts import DOUBTS, Doubts
from gofunc.workspace.bundle import read_bundle, write_bundle
from gofunc.workspace.doubts import latest_doubts

TERMS = [
    stanza(8150, "biological_process"),
    stanza(1, "transport", "BP", [8150]),
    stanza(2, "ion transport", "BP", [1]),
    stanza(3, "iron transport", "BP", [2]),
    stanza(4, "growth", "BP", [8150]),
    stanza(3674, "molecular_function", "MF"),
    stanza(5515, "protein binding", "MF", [3674]),
    stanza(10, "actin binding", "MF", [5515]),
    stanza(3824, "catalytic activity", "MF", [3674]),
    stanza(11, "transferase activity", "MF", [3824]),
    stanza(12, "sugar kinase activity", "MF", [11]),
    stanza(13, "lipid kinase activity", "MF", [11]),
    stanza(14, "glucose kinase activity", "MF", [12]),
    stanza(15, "lyase activity", "MF", [3824]),
    stanza(16, "kinase inhibitor activity", "MF", [3674]),
    stanza(38023, "signaling receptor activity", "MF", [3674]),
    stanza(17, "ephrin receptor activity", "MF", [38023]),
    stanza(18, "ephrin receptor binding", "MF", [5515]),
    stanza(5575, "cellular_component", "CC"),
    stanza(32991, "protein-containing complex", "CC", [5575]),
    stanza(20, "cutting complex", "CC", [32991]),
    stanza(21, "nuclease complex", "CC", [20]),
    stanza(22, "lyase complex", "CC", [20]),
    stanza(23, "ribosome", "CC", [32991]),
    stanza(24, "vesicle", "CC", [5575]),
]


@pytest.fixture(scope="module")
def obo(tmp_path_factory):
    return write_obo(tmp_path_factory.mktemp("doubts") / "go.obo", TERMS)


@pytest.fixture
def read(obo, tmp_path):
    ontology = gofunc.load_ontology(obo)
    return lambda rows: gofunc.load_annotations(write_gaf(tmp_path / "release.gaf", rows), ontology)


def doubted(doubts, gene="X"):
    """The number of each term, but the roots, that is doubted for a gene, with the words."""
    ontology = doubts.release.ontology
    terms = np.flatnonzero(~ontology.is_root)
    genes = np.full(len(terms), doubts.release.ids.get_loc(gene))
    words = doubts.in_words(genes, terms)
    in_bulk = doubts.among(genes[:1], terms).of_genes(np.array([0])).toarray()[0]
    assert in_bulk.tolist() == [bool(text) for text in words] == (doubts.bits(genes, terms) != 0).tolist()
    return {int(term[3:]): text for term, text in zip(ontology.ids[terms], words, strict=True) if text}


def others(term, evidence="IDA", genes="ABC", **changes):
    return [row(gene, term, evidence, **changes) for gene in genes]


def inherited(term, node, genes):
    return others(term, "IBA", genes, with_from=f"PANTHER:PTN{node}|SGD:S1", reference="GO_REF:0000033")


CATALYSIS = {3824, 11, 12, 13, 14, 15}
FUNCTIONS = CATALYSIS | {5515, 10, 16, 38023, 17, 18}
SECOND_PAPER = row("X", 24, reference="PMID:9")
CASES = {
    "above a NOT": ([row("X", 2, qualifier="NOT")], {1, 2}),
    "beside a NOT reaction": ([row("X", 12, qualifier="NOT|enables")], {3824, 11, 12, 13}),
    "inactive": ([row("X", 4, name="Probable inactive protease")], FUNCTIONS),
    "non-functional": ([row("X", 4, name="Ig variable 3 (Non-functional)")], FUNCTIONS),
    "pseudogene": ([row("X", 4, name="SSU72 pseudogene 7")], FUNCTIONS),
    "pseudokinase": ([row("X", 4, name="Tribbles pseudokinase 3")], CATALYSIS),
    "a mutant's name": ([row("X", 4, name="inactive")], set()),
    "inactivated": ([row("X", 4, name="Glioma-inactivated pseudouridine synthase (gene/pseudogene)")], set()),
    "a sibling's reaction": ([row("X", 12)], {13}),
    "a sibling under a broader tested term": ([row("X", 12), row("X", 11)], {13, 15}),
    "a reaction that is only inferred": ([row("X", 12, "ISS")], set()),
    "a reaction that it only contributes to": ([row("X", 12, qualifier="contributes_to")], set()),
    "two tested reactions": ([row("X", 12), row("X", 13)], set()),
    "a related complex and its activity": ([row("X", 21)], {22, 15}),
    "a complex that is only inferred": ([row("X", 21, "IEA")], set()),
    "a complex that it is only found beside": ([row("X", 21, qualifier="colocalizes_with")], set()),
    "a subunit's inferred location": ([*others(23, genes="ABCX"), row("A", 24, "IEA")], {24}),
    "a subunit's tested location": ([*others(23, genes="ABCX"), row("A", 24)], set()),
    "an inhibitor": ([row("X", 16)], CATALYSIS - {15}),
    "a regulator by name": ([row("X", 4, name="Sugar kinase regulatory subunit")], CATALYSIS - {15}),
    "a kinase that inhibits kinases": ([row("X", 16), row("X", 12, "ISS")], set()),
    "a ligand": ([row("X", 18)], {17, 38023}),
    "passed over by a paper": ([*others(2), row("X", 4), SECOND_PAPER], {1, 2}),
    "one reference throughout": ([*others(2), row("X", 4)], set()),
    "in another paper": ([*others(2), row("X", 4, reference="PMID:2"), SECOND_PAPER], set()),
    "only a binding partner in the paper": ([*others(10), row("X", 5515, "IPI"), row("X", 4), SECOND_PAPER], set()),
    "outside a tree's branch": ([*inherited(4, 1, "ABCX"), *inherited(10, 2, "ABC")], {10, 5515}),
    "a small branch": ([*inherited(4, 1, "ABCDEFX"), *inherited(10, 2, "ABC")], set()),
    "an unknown process": ([row("X", 4), row("X", 999)], {1, 2, 3, 4}),
    "an unknown function, by its relation": ([row("X", 4), row("X", 999, aspect="", qualifier="enables")], FUNCTIONS),
    "NOT an unknown term": ([row("X", 4), row("X", 999, qualifier="NOT")], set()),
}


@pytest.mark.parametrize(("rows", "expected"), CASES.values(), ids=CASES)
def test_each_doubt_marks_just_its_own_terms(read, rows, expected):
    assert set(doubted(Doubts(read(rows)))) == expected


def test_the_words_name_the_strongest_row_and_join_several_doubts(read):
    denials = [row("X", 3, "IEA", qualifier="NOT"), row("X", 3, qualifier="NOT", reference="SGD_REF:5|PMID:7")]
    doubts = Doubts(read(denials), read([row("X", 2, "IMP")]))
    assert doubted(doubts)[2] == (
        "The gene has NOT iron transport (GO:0000003), by IDA in SGD_REF:5 and PMID:7, which lies under this term. "
        "Removed since the earlier release, where the gene had ion transport (GO:0000002), by IMP in PMID:1."
    )
    assert doubts.in_words([-1, 0], [1, -1]) == ["", ""]
    assert doubts.in_words([], []) == []
    assert "3 of 4 genes" in doubted(Doubts(read([*others(2), row("X", 4), SECOND_PAPER])))[2]


def test_a_removed_row_takes_lost_ancestors_and_the_descendants_of_a_specific_term(read):
    earlier = read([row("X", 2), row("X", 5515)])
    assert set(doubted(Doubts(read([row("X", 24)]), earlier))) == {1, 2, 3, 5515}
    assert set(doubted(Doubts(read([row("X", 1), row("X", 10)]), earlier))) == {2, 3}
    assert not doubted(Doubts(read([row("X", 3, "IEA"), row("X", 10)]), earlier))


def test_an_earlier_not_counts_until_a_curated_row_overturns_it(read):
    earlier = read([row("X", 2, qualifier="NOT")])
    words = doubted(Doubts(read([row("X", 24)]), earlier))
    assert set(words) == {1, 2, 3}
    assert words[2] == "In the earlier release the gene had NOT ion transport (GO:0000002), by IDA in PMID:1."
    assert set(doubted(Doubts(read([row("X", 1), row("X", 2, "IEA")]), earlier))) == {2, 3}
    assert not doubted(Doubts(read([row("X", 2)]), earlier))
    assert not any("earlier" in text for text in doubted(Doubts(earlier, earlier)).values())


def test_a_not_in_another_species_counts_for_the_same_symbol_and_for_a_listed_ortholog(obo, tmp_path, home):
    human = {"taxon": "taxon:9606", "qualifier": "NOT", "date": "20180101"}
    denials = [row("H1", 2, "IMP", symbol="X", **human), row("H2", 2, symbol="DEAD", **human)]
    other = write_gaf(tmp_path / "human.gaf", [*denials, row("H2", 1, symbol="DEAD", taxon="taxon:9606")])
    (table := tmp_path / "orthologs.tsv").write_text("gene\tortholog\nA\tH2\n")
    rows = others(24, genes="ABX")
    inputs = gofunc.Inputs(
        ontologies=(obo,),
        older=write_gaf(tmp_path / "old.gaf", rows),
        newer=write_gaf(tmp_path / "new.gaf", [*rows, row("B", 4, date="20190101")]),
        other_species=(other,),
        features=(table,),
    )
    job = gofunc.DiscoverJob(inputs=inputs)
    unseen = gofunc.DiscoverJob(inputs=inputs, selection=gofunc.Selection(other_species=False))
    for doubts in job.doubts, Doubts.of(job.dataset), latest_doubts(job.loaded), unseen.doubts:
        assert [set(doubted(doubts, gene)) for gene in "XAB"] == [{1, 2, 3}, {2, 3}, set()]
        assert doubted(doubts)[2] == (
            "X (human), which has the same symbol, has NOT ion transport (GO:0000002), by IMP in PMID:1."
        )
        assert doubted(doubts, "A")[3].startswith("DEAD (human), listed as this gene's ortholog, has NOT ion")
    # The human file is from after the older release.
    assert not doubted(gofunc.BacktestJob(inputs=inputs, selection=unseen.selection).doubts)


def test_on_the_example_nots_of_other_species_are_doubts():
    doubts = gofunc.DiscoverJob(inputs=example.INPUTS).doubts
    genes = [doubts.release.symbols.tolist().index(symbol) for symbol in ("ndufa4", "ano10")]
    ndufa4, ano10 = doubts.in_words(genes, doubts.release.ontology.positions(["GO:0005747", "GO:0005229"]))
    assert "NDUFA4 (human), which has the same symbol, has NOT" in ndufa4 and "ANO10 (human)" in ano10


MORE_TERMS = [
    stanza(30, "ATP-dependent transferase activity", "MF", [11]),
    stanza(31, "ATP-dependent sugar kinase activity", "MF", [12, 30]),
    stanza(32, "ribosome assembly", "BP", [8150]),
    stanza(33, "small ribosome", "CC", [23]),
    stanza(34, "polysome", "CC", [32991]),
    stanza(16020, "membrane", "CC", [5575]),
    stanza(35, "outer membrane", "CC", [16020]),
    stanza(36, "vacuole membrane", "CC", [16020]),
    stanza(37, "outer membrane pump", "CC", [35]),
    stanza(38, "anchored component of membrane", "CC", [16020]),
    stanza(39, "anchored component of outer membrane", "CC", [35, 38]),
]
CORE = [*others(21), *others(22), row("X", 21), row("R", 22), *others(3, genes="ABCR", reference="PMID:2")]
MORE_CASES = {
    "one reaction along two axes": ([row("X", 12)], {13}),
    "the other axis": ([row("X", 30)], {13}),
    "a NOT casts doubt along both axes": ([row("X", 30, qualifier="NOT")], {3824, 11, 30, 12, 13}),
    "a related complex's work": (CORE, {22, 15, 1, 2, 3}),
    "work that its own complex does too": ([*CORE, row("Y", 21), row("Y", 2, reference="PMID:3")], {22, 15, 3}),
    "an assembly factor": ([row("X", 32, "IMP")], {23, 33}),
    "what the built complex goes into": ([row("X", 32), *others(23, "ISS"), *others(34, "ISS")], {23, 33, 34}),
    "a subunit that takes part in assembly": ([row("X", 32, "IMP"), row("X", 23, "IEA")], set()),
    "assembly that is only inferred": ([row("X", 32, "IEA")], set()),
    "another membrane": ([row("X", 35, "IEA"), row("X", 36)], {37, 39}),
    "a part of any membrane": ([row("X", 38, "IEA"), row("X", 36)], set()),
    "another membrane in a screen": ([row("X", 35, "IEA"), row("X", 36, "HDA")], set()),
    "two curated membranes": ([row("X", 35, "ISS"), row("X", 36)], set()),
    "some membrane by IEA": ([row("X", 16020, "IEA"), row("X", 36)], set()),
}


@pytest.mark.parametrize(("rows", "expected"), MORE_CASES.values(), ids=MORE_CASES)
def test_doubts_that_rest_on_the_shape_of_the_ontology(tmp_path, rows, expected):
    ontology = gofunc.load_ontology(write_obo(tmp_path / "go.obo", TERMS + MORE_TERMS))
    assert set(doubted(Doubts(gofunc.load_annotations(write_gaf(tmp_path / "x.gaf", rows), ontology)))) == expected


def test_a_retired_id_passes_what_was_removed_to_the_gene_with_its_symbol(read):
    earlier = read([row("A", 24), row("OLD", 4, symbol="x")])
    now = [row("A", 24), row("X", 24)]
    assert set(doubted(Doubts.of(gofunc.Dataset.of(read(now), previous=earlier)))) == {4}
    assert not doubted(Doubts(read([*now, row("OLD", 4, symbol="renamed")]), earlier))
    assert not doubted(Doubts(read([*now, row("Y", 24, symbol="x")]), earlier))


def test_unknown_terms_follow_their_genes_and_stay_on_their_side_of_a_split(read):
    release = read([row("X", 24), row("X", 999, date="20190101"), row("A", 4, date="20190101")])
    assert "GO:0000999" in doubted(Doubts(release.renamed("new " + release.ids)), "new X")[4]
    assert not doubted(Doubts(split(release, date(2018, 1, 1))[0]))


@pytest.fixture
def inputs(obo, tmp_path, home):
    """X loses growth and then regains it. In the middle release it also has a NOT below ion transport."""
    common = [*others(3, reference="PMID:2"), *others(4, reference="PMID:3"), *others(24), row("X", 23, "IEA")]
    denial = row("X", 3, qualifier="NOT", date="20160101")
    releases = {
        "previous": [*common, row("X", 4)],
        "older": [*common, denial],
        "newer": [*common, row("X", 4, date="20170101"), row("X", 24, date="20170101")],
    }
    paths = {role: write_gaf(tmp_path / f"{role}.gaf", rows) for role, rows in releases.items()}
    return gofunc.Inputs(ontologies=(obo,), **paths)


def terms_of_x(table):
    return {int(term[3:]) for term in table.query("gene == 'X'")["term"]}


@pytest.mark.parametrize("learns", [True, False])
def test_back_tests_and_sweeps_count_the_main_queue_whether_or_not_the_model_learns_from_the_past(inputs, learns):
    choices = {"inputs": inputs, "selection": gofunc.Selection(earlier_release=learns)}
    result = gofunc.BacktestJob(settings=gofunc.Settings(model="frequency", aspects=["BP", "CC"]), **choices).run()
    ranking = result.ranking
    assert terms_of_x(ranking.table()) == {24} and set(ranking.table()["doubt"]) == {""}
    assert terms_of_x(ranking.table(doubtful=True)) == {1, 2, 4} and all(ranking.table(doubtful=True)["doubt"])
    assert len(ranking) == len(ranking.table()) == len(ranking.pairs) - 3
    assert result.counts()["BP"] == {"judged": 0, "confirmed": 0, "by_experiment": 0, "frequency_confirmed": 0}

    grid = gofunc.Grid(models=["frequency"], ps=[0], repeats=1, shared={"aspects": ["BP"]})
    without_past = gofunc.SweepJob(**choices | {"inputs": replace(inputs, previous=None)}, grid=grid)
    assert without_past.run().table()["confirmed"].tolist() == [1]
    assert gofunc.SweepJob(**choices, grid=grid).run().table()["confirmed"].tolist() == [0]


def test_a_back_test_has_no_doubt_from_the_release_that_judges_it(inputs):
    shrinking = replace(inputs, older=inputs.previous, newer=inputs.older, previous=None)
    assert not doubted(gofunc.BacktestJob(inputs=shrinking).doubts)
    discover = gofunc.DiscoverJob(inputs=shrinking)
    assert set(doubted(discover.doubts)) == set(doubted(latest_doubts(discover.loaded))) == {1, 2, 3, 4}


def test_under_paper_doubts_are_shown_and_no_pair_moves(read):
    release = read([*others(3, reference="PMID:2"), row("X", 4), row("X", 3, qualifier="NOT")])
    ranking = gofunc.predict(release, model="frequency", protocol="paper")
    assert terms_of_x(ranking.table()) == terms_of_x(ranking.table().query("doubt != ''")) == {1, 2, 3}
    assert ranking.table(doubtful=True).empty


def test_the_main_queue_is_complete_to_its_depth(planted):
    denials = [row(gene, term, qualifier="NOT") for gene in planted.old.ids[::2] for term in range(1000, 1144, 7)]
    release = gofunc.load_annotations(
        write_gaf(planted.obo.with_name("not.gaf"), planted.rows + denials), planted.ontology
    )
    choices = {"model": "frequency", "aspects": ["BP"], "max_share": 1}
    deep, shallow = (gofunc.predict(release, depth=depth, **choices) for depth in (50_000, 2000))
    assert deep.table(doubtful=True)["score"].iloc[0] > deep.table()["score"].iloc[1999]
    assert shallow.table(2000).equals(deep.table(2000))


def test_chains_keep_to_a_lane_and_a_run_without_lanes_gets_them_when_opened(inputs, tmp_path):
    write_gaf(inputs.previous, [*others(3), row("X", 1)])
    write_gaf(inputs.older, [*others(3, date="20160101"), row("X", 23), row("X", 2, qualifier="NOT"), row("Y", 24)])
    write_gaf(inputs.newer, [*others(3, date="20170101"), *others(14, reference="PMID:2"), row("X", 13), row("Y", 24)])
    job = gofunc.DiscoverJob(inputs=inputs, settings=gofunc.Settings(model="frequency"))
    job.save(job.run(), path := tmp_path / "result.zip")
    saved = job.load(path).ranking
    assert terms_of_x(saved.table(doubtful=True)) == {1, 2, 3, 12} and 14 in terms_of_x(saved.table())
    lanes = saved.pairs["doubt"].to_numpy() != 0
    assert lanes[saved.pairs["head"]].tolist() == lanes[saved.pairs["best"]].tolist() == sorted(lanes)

    bundle = read_bundle(path)
    without_lanes = bundle.tables["pairs"].drop(columns="doubt").assign(head=0, best=0, caution=5)
    write_bundle(path, bundle._replace(tables={"pairs": without_lanes}))
    assert job.load(path).ranking.pairs.equals(saved.pairs[job.load(path).ranking.pairs.columns])


def test_on_yeast_the_lanes_are_those_of_a_plain_implementation(real):
    earlier, release = real.releases("go-basic-2026-05", "yeast-2020-03", "yeast-2025-12")
    ranking = gofunc.predict(gofunc.Dataset.of(release, previous=earlier), depth=1000)
    plain = PlainDoubts(release, earlier)
    top = ranking.table(250)
    assert len(top) == 750 and not any(map(plain.bits, top["gene"], top["term"]))
    lane = ranking.table(doubtful=True).head(500)
    expected = list(map(plain.bits, lane["gene"], lane["term"]))
    assert ranking.pairs["doubt"].iloc[len(ranking) :].head(500).tolist() == expected
    assert np.bitwise_or.reduce(expected).item().bit_count() >= len(DOUBTS) - 3

    def kinds(symbol, name):
        gene, term = release.symbols.tolist().index(symbol), release.ontology.terms["name"].tolist().index(name)
        return {kind.title for place, kind in enumerate(DOUBTS) if ranking.doubts.bits([gene], [term])[0] >> place & 1}

    assert "An earlier NOT" in kinds("CCS1", "superoxide dismutase activity")
    assert kinds("NAS6", "proteasome complex") == kinds("AAR2", "spliceosomal complex") == {"Assembly factor"}
    assert kinds("FET5", "plasma membrane protein complex") == {"Another membrane"}
    assert kinds("RMP1", "tRNA 5'-end processing") == {"Related complex"}
    assert kinds("RMP1", "tRNA-specific ribonuclease activity") == {"Related complex"}
    assert not kinds("RMP1", "ribonuclease MRP activity")
    assert not kinds("RKM5", "N-methyltransferase activity") and not kinds("MCM3", "3'-5' DNA helicase activity")
    assert "Sibling reaction" not in kinds("RPB7", "DNA-directed RNA polymerase activity")
