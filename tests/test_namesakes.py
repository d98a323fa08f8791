"""Links between species by symbol."""

import pytest
from builders import go, row

import gofunc
from gofunc.common.arrays import entry_rows
from gofunc.models.ranker.species_links import Link, species_links
from gofunc.ranking.doubts import Doubts


def species(small, taxon, genes, more=()):
    """Each gene is its symbol, and then the numbers of the domains that its IEA rows cite."""
    rows = list(more)
    for gene in genes:
        symbol, *domains = gene.split()
        cited = "|".join(f"InterPro:IPR{int(number):06}" for number in domains)
        rows.append(row(f"{taxon}{symbol}", 5, "IEA", symbol=symbol, with_from=cited, taxon=f"taxon:{taxon}"))
    return small.release(rows, f"{taxon}.gaf")


def hits_file(folder, hits):
    lines = [f"{ours}\t{theirs}\t70\t99\t0\t0\t1\t99\t1\t99\t1e-50\t{bits}\n" for ours, theirs, bits in hits]
    (folder / "hits.tsv").write_text("".join(lines))
    return folder / "hits.tsv"


def by_name(dataset):
    links = species_links(dataset).get(Link.ORTHOLOGY)
    if links is None:
        return set()
    ours = dataset.annotations.symbols.array[entry_rows(links)]
    return set(map(" ".join, zip(ours, dataset.others[0].symbols.array[links.indices], strict=True)))


@pytest.mark.parametrize("taxa", [(10090, 7955), (7955, 9606), (7227, 8364)])
@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (["pax6a", "pax6b"], ["PAX6"], {"pax6a PAX6", "pax6b PAX6"}),
        (["sept7b", "thraa", "thrab"], ["SEPT7", "THRA"], {"sept7b SEPT7", "thraa THRA", "thrab THRA"}),
        (["kitb 1"], ["KIT 1"], {"kitb KIT"}),
        (["Junb"], ["jun"], set()),
        (["Jun 1", "Junb 1"], ["jun 1"], {"Jun jun"}),
        (["Junb 1"], ["jun 1", "junba 1", "junbb 1"], {"Junb junba", "Junb junbb"}),
        (["Rel 1", "Rela 1", "Relb 1"], ["rel 1"], {"Rel rel"}),
        (["Rela 1", "Relb 1"], ["rel 1", "relb 1", "rela 1"], {"Rela rela", "Relb relb"}),
        (["CDC2 1", "ACT1 2", "TOR1"], ["cdc2 3", "act1 2 4", "tor1 5"], {"ACT1 act1", "TOR1 tor1"}),
    ],
)
def test_the_names_and_domains_decide_a_link_in_any_organism(small, taxa, ours, theirs, expected):
    dataset = gofunc.Dataset.of(species(small, taxa[0], ours), other_species=[species(small, taxa[1], theirs)])
    assert by_name(dataset) == expected


def test_a_family_keeps_its_numbers_only_between_species_that_name_genes_alike(small):
    def links(clashes):
        ours = ["MYO2 1", *(f"G{n} {n}" for n in range(10, 40))]
        theirs = ["myo2 1", "myo52 1", *(f"g{n} {n + 100 * (n < 10 + clashes)}" for n in range(10, 40))]
        return by_name(gofunc.Dataset.of(species(small, 4932, ours), other_species=[species(small, 4896, theirs)]))

    assert {"MYO2 myo2", "G39 g39"} <= links(clashes=1)
    assert links(clashes=5) == {f"G{n} g{n}" for n in range(15, 40)}


def test_sequences_overrule_a_symbol_for_votes_and_for_doubts(small, tmp_path):
    denials = [row(f"4896{name}", 7, symbol=name, qualifier="NOT", taxon="taxon:4896") for name in ("myo2", "act1")]
    ours = species(small, 4932, ["MYO1", "MYO2", "ACT1 1", "TOR1"])
    theirs = species(small, 4896, ["myo2", "myo52", "act1 2", "tor1"], denials)
    hits = [("MYO2", "myo52", 900), ("MYO2", "myo2", 500), ("MYO1", "myo2", 900), ("ACT1", "act1", 700)]
    hits.append(("TOR1", "myo52", 50))  # tor1 may not have been searched
    path = hits_file(tmp_path, [(f"4932{one}", f"4896{other}", bits) for one, other, bits in hits])
    dataset = gofunc.Dataset.of(ours, features=[path], other_species=[theirs])
    assert by_name(dataset) == {"ACT1 act1", "TOR1 tor1"}
    genes = dataset.ids.get_indexer(["4932MYO2", "4932ACT1"])
    assert (Doubts.of(dataset).bits(genes, [small.ontology.position(go(7))] * 2) != 0).tolist() == [False, True]


def test_real_namesakes(real):
    yeast, mouse, fish = real.releases("go-2019-01", "yeast-2020-03", "mouse-2014-09", "zebrafish-2014-09")
    pombe = gofunc.load_annotations(real.data / "formats" / "pombe-2018-02.gaf.gz", yeast.ontology)
    of_yeasts = by_name(gofunc.Dataset.of(yeast, other_species=[pombe]))
    assert "COX1 cox1" in of_yeasts
    assert "MYO2 myo2" not in of_yeasts
    of_vertebrates = by_name(gofunc.Dataset.of(mouse, other_species=[fish]))
    assert {"Jun jun", "Junb junba", "Relb relb", "Pax6 pax6a"} <= of_vertebrates
    assert not {"Junb jun", "Relb rel", "Rela rel"} & of_vertebrates
