from dataclasses import replace

import pytest
from builders import go, row, write_gaf

import gofunc
from gofunc import example
from gofunc.curation.evidence import Evidence


def test_under_paper_nothing_comes_from_an_iea_row():
    old = example.releases()[0]
    stripped = old.where(old.counts_as("curated")).present()
    first, second = (gofunc.predict(release, protocol="paper", aspects=["MF"]).table() for release in (old, stripped))
    ranked = ["gene", "term", "score"]  # the doubts and relations, which are for curators, do read the whole release
    assert first[ranked].equals(second[ranked])


def test_other_species_help():
    old, new = example.releases()
    alone, helped = (gofunc.validate(data, new, aspects=["MF"]) for data in (old, example.dataset()))
    assert helped.counts()["MF"]["confirmed"] > 1.15 * alone.counts()["MF"]["confirmed"]


@pytest.mark.parametrize("link", ["symbol", "ortholog table", "hit"])
def test_an_orthologs_term_is_offered_and_explained(planted, tmp_path, link):
    def theirs(gene):
        return {"symbol": gene.upper() if link == "symbol" else "", "taxon": "taxon:9606", "reference": "PMID:77"}

    rows = [row(f"H{line.split()[1]}", line.split()[2 + 1], **theirs(line.split()[1])) for line in planted.rows]
    rows.append(row("HP011", 2007, **theirs("P011")))
    human = gofunc.load_annotations(write_gaf(tmp_path / "human.gaf", rows), planted.ontology)
    hit = "\t90\t99\t0\t0\t1\t99\t1\t99\t1e-50\t900" * (link == "hit")
    (tmp_path / "links.tsv").write_text(
        "gene\tortholog\n" * (not hit) + "".join(f"{g}\tH{g}{hit}\n" for g in planted.old.ids)
    )
    features = [gofunc.load_features(tmp_path / "links.tsv")] * (link != "symbol")
    dataset = gofunc.Dataset.of(planted.old, features=features, other_species=[human])
    ranking = gofunc.predict(dataset, aspects=["MF"])
    assert ranking.table()[["gene", "term"]].iloc[0].tolist() == ["P011", go(2007)]
    assert ranking.pairs.filter(like="driver: ").drop(columns="driver: common").iloc[0].idxmax() == "driver: species"
    support = Evidence(dataset, planted.old).support("P011", planted.ontology.position(go(2007)))
    assert support.witnesses.iloc[0][["gene", "taxon", "evidence", "references"]].tolist() == [
        "HP011",
        "9606",
        "IDA",
        "PMID:77",
    ]


def test_evidence_names_the_genes_domains_and_papers(planted):
    support = Evidence(planted.dataset(), planted.old).support("P020", planted.ontology.position(go(1012)))
    assert set(support.witnesses["gene"]) == {f"P02{member}" for member in range(1, 9)}
    assert support.papers == ["PMID:3"]
    assert support.companions.iloc[0].tolist() == [
        "Domain",
        "IPR000002",
        "domain or family of p021, p022, p023 and 6 more",
        8,
        8,
    ]


def test_works_with_no_dates_or_references(planted, tmp_path):
    (tmp_path / "lab.tsv").write_text("".join(f"{line.split()[1]}\t{line.split()[3]}\n" for line in planted.rows))
    table = gofunc.predict(gofunc.load_annotations(tmp_path / "lab.tsv", planted.ontology), aspects=["BP"]).table(24)
    assert set(zip(table["gene"], table["term"], strict=True)) == planted.missing


def test_the_newer_release_never_changes_the_ranking(planted):
    fewer = replace(planted.new, rows=planted.new.rows[::-2]).on_genes(planted.new.ids[:100])
    rankings = [gofunc.validate(planted.old, new).ranking.table() for new in (planted.new, fewer)]
    assert rankings[0].equals(rankings[1])
    assert rankings[0].equals(gofunc.predict(planted.old).table()[rankings[0].columns])


def test_doubles_the_best_baseline_on_chicken(real):
    pair = real.chicken()
    ranker, svd = (gofunc.validate(*pair, model=model).counts()["total"]["confirmed"] for model in ("ranker", "svd"))
    assert ranker > 2 * svd > 100
