import re
import shutil

import numpy as np
import pandas as pd
import pytest
from builders import go, random_release, row, write_gaf
from proposing import (
    CHLOROPLAST,
    ION_TRANSPORT,
    IRON_TRANSPORT,
    KINASE,
    LYASE,
    RIBOSOME,
    TRANSPORT,
    Case,
    hit,
    human,
)

import gofunc
from gofunc import example
from gofunc.curation.cited_ids import prefixed_id
from gofunc.curation.evidence import Evidence
from gofunc.curation.proposals import Proposer
from gofunc.data.annotations import EXPERIMENTAL


@pytest.fixture
def case(small, tmp_path):
    return lambda *arguments, **keywords: Case(small, tmp_path, *arguments, **keywords)


def test_a_close_hit_with_an_experiment_is_cited(case):
    proposed = case([human("H1", IRON_TRANSPORT, "IMP")], [hit("G1", "H1", 62.5, end=180)]).proposed(ION_TRANSPORT)
    assert proposed.tolist() == [
        "involved_in",
        "ISS",
        "GO_REF:0000024",
        "UniProtKB:H1",
        "Human H1 is involved in iron transport, by mutant phenotype (IMP, PMID:9), "
        "and is this gene's best hit in that species (62% identity, 90% coverage).",
    ]


@pytest.mark.parametrize(
    ("theirs", "hits", "reason"),
    [
        ([human("H1", KINASE, "ISS")], [hit("G1", "H1")], "No hit or listed ortholog"),
        ([human("H1", KINASE, "TAS")], [hit("G1", "H1")], "No hit or listed ortholog"),
        ([human("H1", 3824)], [hit("G1", "H1")], "No hit or listed ortholog"),
        ([human("H1", KINASE, qualifier="NOT")], [hit("G1", "H1")], "No hit or listed ortholog"),
        ([human("H1", KINASE), human("H1", 3824, qualifier="NOT")], [hit("G1", "H1")], "No hit or listed ortholog"),
        ([human("H1", KINASE, symbol="G1")], [], "No hits or orthologs are loaded"),
        ([human("H1", KINASE)], [hit("G1", "H1", 39.9)], "too distant to cite (39% identity, 100% coverage)"),
        ([human("H1", KINASE)], [hit("G1", "H1", end=139)], "too short to cite (80% identity, 69% coverage)"),
        ([human("H1", KINASE)], [hit("G1", "H1"), hit("H1", "H1", 100, end=900)], "22% of that one"),
        ([human("H1", KINASE), human("H2", LYASE)], [hit("G1", "H1", 55, bits=200), hit("G1", "H2")], "paralog"),
        ([human("H1", KINASE, db="")], [hit("G1", "H1")], "names no database"),
    ],
)
def test_anything_less_is_rca_and_says_why(case, theirs, hits, reason):
    proposed = case(theirs, hits).proposed(KINASE)
    assert proposed[:4].tolist() == ["enables", "RCA", "", ""]
    assert reason in proposed["basis"]


def test_a_best_hit_that_has_a_much_better_match_among_our_genes_is_a_paralog(case):
    hits = [hit("G1", "H1", 45, bits=150)]
    assert case([human("H1", KINASE)], hits).cited(KINASE) == "ISS UniProtKB:H1"
    assert case([human("H1", KINASE)], [*hits, hit("G2", "H1")], [row("G2", 7)]).cited(KINASE) == "RCA"


@pytest.mark.parametrize(
    ("symbol", "nearer", "expected"),
    [
        ("H2", hit("G1", "H2", bits=320), "RCA"),
        ("H2", hit("G1", "H2", bits=310), "ISS UniProtKB:H1"),
        ("H2", hit("G1", "H2", 92, end=170, bits=295), "RCA"),
        ("G1", hit("G1", "H2", 78, bits=280), "RCA"),
        ("G1A", hit("G1", "H2", 78, bits=280), "RCA"),
        ("G1", hit("G1", "H2", 40, bits=120), "ISS UniProtKB:H1"),
    ],
)
def test_a_paralog_of_the_genes_counterpart_is_a_choice_but_not_the_proposal(case, symbol, nearer, expected):
    theirs = [human("H1", KINASE), human("H2", LYASE, symbol=symbol)]
    planted = case(theirs, [hit("G1", "H1"), nearer])
    assert planted.cited(KINASE) == expected
    proposal, second = planted.proposer.choices(planted.gene, planted.term(KINASE))
    if expected == "RCA":
        assert f"counterpart is more likely human {symbol} (" in proposal.basis
        assert second.with_from == "UniProtKB:H1" and "likely a paralog" in second.basis


def test_a_paralog_of_our_own_gives_way_to_a_closer_gene_of_any_species(case):
    for bits, expected in ((300, "ISS UniProtKB:G2"), (350, "RCA")):
        hits = [hit("G1", "G2"), hit("G1", "H1", bits=bits)]
        assert case([human("H1", LYASE)], hits, [row("G2", KINASE)]).cited(KINASE) == expected


def test_the_examples_paralogs_give_way():
    dataset = example.dataset()
    symbols = dataset.annotations.symbols.tolist()
    proposer = Proposer(dataset, dataset.annotations)
    (row,) = proposer.propose([symbols.index("rhbg")], dataset.ontology.positions(["GO:0016324"])).itertuples()
    assert row.evidence == "RCA" and "RHCG" in row.basis and "human RHBG" in row.basis


def test_a_gene_with_its_own_not_cites_nothing(case):
    denied = case([human("H1", KINASE)], [hit("G1", "H1")], [row("G1", 3824, qualifier="NOT")])
    assert [choice.evidence for choice in denied.proposer.choices(denied.gene, denied.term(KINASE))] == ["RCA"]


@pytest.mark.parametrize(
    ("symbol", "identity", "expected"),
    [
        ("g2", 60, "ISS UniProtKB:G2"),
        ("g2", 59, "RCA"),
        ("g2", 100, "ISS UniProtKB:G2"),
        ("G1", 90, "RCA"),
        ("", 99, "RCA"),
    ],
)
def test_a_paralog_must_be_closer_and_not_another_entry_of_the_gene(case, symbol, identity, expected):
    ours = [row("G2", KINASE, symbol=symbol), row("G1", KINASE)]
    assert case(hits=[hit("G1", "G2", identity)], ours=ours).cited(KINASE) == expected


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("gene\thuman ortholog\nG1\tH1", "ISO UniProtKB:H1"),
        ("gene\thuman ortholog\ng1\tABC1", "ISO UniProtKB:H1"),
        ("gene\thuman ortholog\nG1\tUniProtKB:H1", "ISO UniProtKB:H1"),
        ("human gene\tzebrafish ortholog\nH1\tG1", "ISO UniProtKB:H1"),
        ("gene\tmouse ortholog\nG1\tAbc1", "RCA"),
    ],
)
def test_an_ortholog_table_gives_iso(case, table, expected):
    assert case([human("H1", KINASE, symbol="ABC1")], files=[table]).cited(KINASE) == expected


def test_sources_come_in_order_of_merit_and_rca_last(case):
    theirs = [human("H1", KINASE, "HDA"), *(human(f"H{number}", KINASE) for number in (2, 3, 4, 5))]
    hits = [hit("G1", f"H{number}", bits=350 - 20 * number) for number in (1, 2, 3, 4)]
    planted = case(theirs, hits, files=["gene\tortholog\nG1\tH5"])
    choices = planted.proposer.choices(planted.gene, planted.term(KINASE))
    assert [(choice.evidence, choice.with_from) for choice in choices] == [
        ("ISO", "UniProtKB:H5"),
        ("ISS", "UniProtKB:H2"),
        ("ISS", "UniProtKB:H3"),
        ("RCA", ""),
    ]
    assert list(choices[0][1:]) == planted.proposed(KINASE).tolist()


@pytest.mark.parametrize(
    ("stated", "qualifiers", "offered", "expected"),
    [
        (KINASE, ["contributes_to"], KINASE, "contributes_to ISS"),
        (KINASE, ["enables", "contributes_to"], 3824, "contributes_to ISS"),
        (CHLOROPLAST, ["colocalizes_with"], CHLOROPLAST, "colocalizes_with ISS"),
        (CHLOROPLAST, ["colocalizes_with", "located_in"], CHLOROPLAST, "located_in ISS"),
        (CHLOROPLAST, ["part_of"], CHLOROPLAST, "located_in ISS"),
        (RIBOSOME, [""], RIBOSOME, "part_of ISS"),
        (RIBOSOME, ["colocalizes_with"], RIBOSOME, "part_of RCA"),
        (ION_TRANSPORT, ["acts_upstream_of_negative_effect"], ION_TRANSPORT, "acts_upstream_of_negative_effect ISS"),
        (ION_TRANSPORT, ["acts_upstream_of_negative_effect"], TRANSPORT, "acts_upstream_of_or_within ISS"),
    ],
)
def test_a_sources_relation_is_never_promoted(case, stated, qualifiers, offered, expected):
    theirs = [human("H1", stated, qualifier=qualifier) for qualifier in qualifiers]
    assert " ".join(case(theirs, [hit("G1", "H1")]).proposed(offered)[:2]) == expected


def test_contributing_to_one_function_does_not_weaken_another(case):
    theirs = [human("H1", LYASE, qualifier="contributes_to"), human("H1", KINASE, "IMP")]
    planted = case(theirs, [hit("G1", "H1")])
    assert [planted.proposed(term)["relation"] for term in (3824, LYASE)] == ["enables", "contributes_to"]


def test_a_hit_too_distant_to_cite_still_gives_its_weaker_relation(case):
    proposed = case([human("H1", KINASE, qualifier="contributes_to")], [hit("G1", "H1", 30)]).proposed(KINASE)
    assert proposed[:2].tolist() == ["contributes_to", "RCA"]


@pytest.mark.parametrize(
    ("line", "files", "words"),
    [
        (hit("G1", "H1"), [], "(80% identity, coverage unknown)"),
        (hit("G1", "H1"), [">sp|G1|X\n" + "ACDEFGHIKL" * 25], "(80% identity, 80% coverage)"),
        (hit("G1", "H1") + "\t220\t210", [], "(80% identity, 90% coverage)"),
        (hit("G1", "H1") + "\t95\t9606", [], "(80% identity, coverage unknown)"),
        (hit("G1", "H1", 0.75), [], "(75% identity, coverage unknown)"),
        (hit("G1", "H1", end=60), [], "too short to cite (80% identity, coverage unknown)"),
    ],
)
def test_coverage_comes_from_a_length_or_is_called_unknown(case, line, files, words):
    for _ in ("read", "from the cache"):
        assert words in case([human("H1", KINASE)], [line], files=files, itself=False).proposed(KINASE)["basis"]


@pytest.mark.skipif(not shutil.which("diamond"), reason="needs DIAMOND")
def test_our_own_search_keeps_identity_and_coverage(small, tmp_path):
    sequence = "".join(np.random.default_rng(0).choice(list("ACDEFGHIKLMNPQRSTVWY"), 200))
    (tmp_path / "p.fa").write_text(f">G1\n{sequence}\n>G2\n{sequence[:160]}\n")
    release = small.release([row("G1", 7), row("G2", KINASE)])
    dataset = gofunc.Dataset.of(release, features=[gofunc.load_features(tmp_path / "p.fa")])
    proposed = Proposer(dataset, release).propose([0], [small.ontology.position(go(KINASE))])
    assert proposed["basis"][0].endswith("is a paralog (100% identity, 80% coverage).")


def test_hits_are_cited_though_the_model_did_not_use_them(case):
    planted = case([human("H1", KINASE)], [hit("G1", "H1")], feature_sets=[])
    assert not planted.dataset.sets and planted.cited(KINASE) == "ISS UniProtKB:H1"


def test_a_gene_that_the_protocol_hid_has_a_proposal_and_no_support(case):
    planted = case([human("H1", KINASE)], [hit("G0", "H1")], [row("G0", 7, "IEA")])
    evidence = Evidence(planted.dataset.curated, planted.release)
    assert evidence.proposer.propose([0], [planted.term(KINASE)])["evidence"].tolist() == ["ISS"]
    assert evidence.support("G0", planted.term(KINASE)).witnesses.empty
    assert evidence.proposer.propose([], []).columns.tolist() == planted.proposed(KINASE).index.tolist()


@pytest.mark.parametrize(
    ("db", "gene", "expected"),
    [
        ("MGI", "MGI:98834", "MGI:MGI:98834"),
        ("MGI", "98834", "MGI:MGI:98834"),
        ("", "MGI:98834", "MGI:MGI:98834"),
        ("UniProt", "P04637", "UniProtKB:P04637"),
        ("", "P04637", "UniProtKB:P04637"),
        ("GeneDB_Spombe", "SPCC5E4.05c", "PomBase:SPCC5E4.05c"),
        ("TAIR", "locus:2168514", "TAIR:locus:2168514"),
        ("SGD", "SGD:S000002812", "SGD:S000002812"),
        ("LAB", "gene 1", ""),
    ],
)
def test_with_from_is_spelled_as_go_spells_it(db, gene, expected):
    assert prefixed_id(db, gene) == expected


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_a_plain_search(tmp_path, seed):
    ours = random_release(tmp_path, seed, genes=20)
    ontology, random = ours.ontology, np.random.default_rng(seed)
    stated = [
        (f"H{random.integers(30)}", go(random.integers(2, 26)), random.choice(["IDA", "IMP", "IEA", "ISS"]), negated)
        for negated in random.random(150) < 0.1
    ]
    lines = [human(gene, term, code, qualifier="NOT" * int(negated)) for gene, term, code, negated in stated]
    theirs = gofunc.load_annotations(write_gaf(tmp_path / "theirs.gaf", lines), ontology)
    hits = {
        (f"G{random.integers(20)}", random.choice(theirs.ids)): (
            random.integers(30, 90),
            random.integers(120, 200),
            bits,
        )
        for bits in random.permutation(range(200, 400))[:80]
    }
    itself = [hit(gene, gene, 100) for gene in [*ours.ids, *theirs.ids]]
    (tmp_path / "hits.tsv").write_text(
        "\n".join([*(hit(*pair, *facts) for pair, facts in hits.items()), *itself]) + "\n"
    )
    dataset = gofunc.Dataset.of(ours, features=[gofunc.load_features(tmp_path / "hits.tsv")], other_species=[theirs])

    def has_by_experiment(other, term):
        denied = {stated_term for gene, stated_term, _, negated in stated if gene == other and negated}
        shown = [
            found for gene, found, code, negated in stated if gene == other and code in EXPERIMENTAL and not negated
        ]
        return any(term in above and not above & denied for above in map(ontology.ancestors, shown))

    def expected(gene, term):
        sources = []
        own = [facts for pair, facts in hits.items() if pair[0] == gene]
        near_best = [facts for facts in own if facts[2] >= 0.95 * max(bits for *_, bits in own)]
        most_alike = max([identity for identity, end, _ in near_best if end >= 140], default=0)
        for (query, other), (identity, end, bits) in hits.items():
            if query == gene and end >= 140 and has_by_experiment(other, term):
                is_best = bits >= 0.95 * max(facts[2] for pair, facts in hits.items() if pair[0] == gene)
                is_mutual = bits >= 0.75 * max(facts[2] for pair, facts in hits.items() if pair[1] == other)
                if is_best and identity > most_alike - 10 and identity >= (40 if is_mutual else 60):
                    sources.append((is_best and is_mutual, bits, f"UniProtKB:{other}"))
        return max(sources)[2] if sources else ""

    genes, terms = np.divmod(np.arange(len(ours.ids) * len(ontology)), len(ontology))
    proposed = Proposer(dataset, ours).propose(genes, terms)["with_from"].tolist()
    assert proposed == list(map(expected, ours.ids[genes], ontology.ids[terms]))
    assert 50 < np.count_nonzero(proposed) < len(proposed) - 50


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({"evidence": "IDA", "reference": "ZFIN:ZDB-PUB-1|PMID:77"}, [("enables", "PMID:77")]),
        ({"evidence": "ISS", "reference": "GO_REF:0000024"}, [("enables", "GO_REF:0000111")]),
        ({"evidence": "IEA"}, []),
        ({"qualifier": "NOT"}, []),
        ({"qualifier": "colocalizes_with"}, []),
    ],
)
def test_ic_starts_from_a_telling_term_of_the_genes_own(case, own, expected):
    together = [row(f"K{number}", term) for number in range(3) for term in (CHLOROPLAST, KINASE)]
    unrelated = [row(f"U{number}", 7) for number in range(40)]
    planted = case(ours=[row("G1", CHLOROPLAST, **own), *together, *unrelated])
    proposal, *inferred = planted.proposer.choices(planted.gene, planted.term(KINASE))
    assert proposal.evidence == "RCA"
    assert [(choice.relation, choice.reference) for choice in inferred] == expected
    assert all((choice.evidence, choice.with_from) == ("IC", go(CHLOROPLAST)) for choice in inferred)


def test_most_of_the_examples_top_rows_have_a_source():
    job = gofunc.DiscoverJob(inputs=example.INPUTS, settings=gofunc.Settings(aspects=["MF"]))
    table = job.run().table(top=200)
    cited = table[table["evidence"] == "ISS"]
    assert len(cited) > 100
    assert cited["basis"].str.contains(r"\d+% identity, \d+% coverage").all()
    evidence = Evidence(job.dataset, job.dataset.annotations)
    evidence.warm_up()
    pairs = zip(table["gene"][:30], job.dataset.ontology.positions(table["term"][:30]), strict=True)
    companions = pd.concat([evidence.support(gene, term).companions for gene, term in pairs])
    assert not [name for name in companions["name"] if re.fullmatch(r"\S*\d{4}|", name)]


def test_self_binding_cites_the_gene_itself():
    dataset = example.dataset()
    tp53, tetramerization = dataset.ids.get_loc("P79734"), dataset.ontology.position("GO:0051289")
    (only,) = Proposer(dataset, dataset.annotations).choices(tp53, tetramerization)
    assert (only.evidence, only.with_from) == ("RCA", "UniProtKB:P79734")


def test_subunits_of_todays_yeast_contribute(real):
    (release,) = real.releases("go-basic-2026-05", "yeast-2025-12")
    hits = gofunc.load_features(real.data / "features" / "yeast-diamond-2014.tsv.gz")
    dataset = gofunc.Dataset.of(release, features=[hits])
    expected = {
        ("RPB7", "GO:0003899"): "contributes_to RCA",
        ("OST1", "GO:0004579"): "contributes_to RCA",
        ("PUP3", "GO:0004175"): "contributes_to RCA",
        ("DNF2", "GO:0090555"): "enables ISS",
        ("ALG8", "GO:0042281"): "enables RCA",
    }
    genes = [dataset.annotations.symbols.tolist().index(symbol) for symbol, _ in expected]
    proposed = Proposer(dataset, dataset.annotations).propose(genes, release.ontology.positions(t for _, t in expected))
    assert (proposed["relation"] + " " + proposed["evidence"]).tolist() == list(expected.values())
