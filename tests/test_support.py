import pytest
from builders import go, row
from proposing import CHLOROPLAST, GROWTH, KINASE, LYASE, Case, hit, human

import gofunc
from gofunc.curation.evidence import SHOWN_OF_OTHER_SPECIES
from gofunc.curation.stated import of_genes


@pytest.fixture
def case(small, tmp_path):
    return lambda *arguments, **keywords: Case(small, tmp_path, *arguments, **keywords)


def test_the_paper_to_read_is_small_and_cited_for_both_genes(case):
    screen = [row(gene, KINASE, reference="PMID:6") for gene in map("S{}".format, range(60))]
    ours = [*screen, row("G1", 7, reference="PMID:6"), row("G3", KINASE, reference="PMID:8")]

    def paper(**planted):
        planted = case(**planted)
        return planted.proposer.paper_to_read(planted.gene, planted.term(KINASE))

    assert paper(ours=ours) is None
    assert paper(ours=[*ours, row("G2", KINASE, "ISS", reference="PMID:5")]) is None
    assert paper(ours=[*ours, row("G2", KINASE, qualifier="NOT", reference="PMID:5")]) is None
    assert paper(ours=ours, hits=[hit("G1", "S1")]) == (
        "PMID:6",
        "It is cited for g1, and supports this term for s1 by direct assay (IDA), but it is a large-scale study.",
    )
    theirs = [human("H1", KINASE, "IMP", reference="MGI:MGI:1|PMID:5")]
    assert paper(ours=ours, theirs=theirs, hits=[hit("G1", "S1")]) == (
        "PMID:5",
        "It is cited for g1, and supports this term for human H1 by mutant phenotype (IMP).",
    )


def test_support_counts_the_papers_of_the_witnesses_shown(case):
    theirs = [human(f"H{n}", KINASE, reference=f"PMID:10{n}", qualifier="contributes_to") for n in range(7)]
    theirs.append(human("H0", KINASE, "IEA", qualifier="enables"))
    planted = case(theirs, [hit("G1", f"H{n}", 80 - n, end=190, bits=300 - n) for n in range(7)])
    support = planted.evidence.support("G1", planted.term(KINASE))
    assert support.papers == [f"PMID:10{n}" for n in range(SHOWN_OF_OTHER_SPECIES)]
    assert support.papers_in_words == "4 papers give the term by experiment to 4 of these 4 related genes, not to g1."
    first = support.witnesses.iloc[0]
    assert first[["species", "relation", "identity", "coverage"]].tolist() == ["human", "contributes_to", 80, 95]


@pytest.mark.parametrize(
    ("symbol", "files", "link"),
    [
        ("ZBC1A", [], "same symbol"),
        ("ZBC1", [], "similar symbol"),
        ("X", ["gene\tortholog\nG1\tH1"], "listed ortholog"),
    ],
)
def test_only_a_table_makes_an_ortholog(case, symbol, files, link):
    planted = case([human("H1", KINASE, symbol=symbol)], ours=[row("G1", 7, symbol="zbc1a")], files=files)
    assert planted.evidence.support("G1", planted.term(KINASE)).witnesses["link"].tolist() == [link]


def test_known_terms_have_their_relation_and_negation(case):
    ours = [row("G1", KINASE, qualifier="contributes_to"), row("G1", LYASE, qualifier="NOT|enables")]
    planted = case(ours=[*ours, row("G1", KINASE, "IEA")])
    known = of_genes(planted.evidence.release, [planted.gene])
    assert sorted(known[["name", "relation", "negated", "evidence"]].values.tolist()) == [
        ["kinase activity", "contributes_to", False, "IDA"],
        ["kinase activity", "enables", False, "IEA"],
        ["lyase activity", "enables", True, "IDA"],
        ["response to heat", "involved_in", False, "IDA"],
    ]


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("PANTHER:PTN1", "family of k1, g1 and k0"),
        ("InterPro:IPR000001", "Kringle"),
        ("InterPro:IPR000002", "domain or family of k1, g1 and k0"),
        ("UniProtKB-KW:KW-0150", "UniProt keyword for chloroplast"),
        ("UniProtKB:U3-2", "u3"),
        ("UniProtKB:H1", "human H1"),
        ("ZFIN:ZDB-GENE-4", "u4"),
        ("MGI:MGI:1", "mouse gene cited for k1, g1 and k0"),
        (go(GROWTH), "growth"),
    ],
)
def test_every_companion_has_a_name(case, tmp_path, entry, name):
    ours = [row(gene, CHLOROPLAST, "IEA", with_from=entry) for gene in ("G1", "K0", "K1")]
    ours += [row("K0", KINASE), row("K1", KINASE), row("K1", LYASE), *(row(f"U{n}", 7) for n in range(40))]
    (tmp_path / "ids.tsv").write_text("U4\tZDB-GENE-4\n")
    entry_list = "ENTRY_AC\tENTRY_TYPE\tENTRY_NAME\nIPR000001\tDomain\tKringle"
    planted = case([human("H1", 7)], ours=ours, files=[entry_list], links=gofunc.load_links(tmp_path / "ids.tsv"))
    companions = planted.evidence.support("G1", planted.term(KINASE)).companions
    kind = "Domain" if entry.startswith("InterPro") else "With/from"
    assert name in companions.loc[companions["kind"] == kind, "name"].tolist()
