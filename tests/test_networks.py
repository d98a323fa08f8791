import gzip
from dataclasses import replace

import numpy as np
import pytest
from builders import go, row, run_cli

import gofunc
from gofunc.curation.evidence import Evidence
from gofunc.data.feature_kinds import NETWORK
from gofunc.data.features import join_all
from gofunc.evaluation.crossval import assign_folds

FISH = "7955"
TAB2 = (
    "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\tSystematic Name Interactor A\t"
    "Systematic Name Interactor B\tOfficial Symbol Interactor A\tOfficial Symbol Interactor B\t"
    "Synonyms Interactor A\tExperimental System Type\tOrganism Interactor A\tOrganism Interactor B"
)


@pytest.fixture(scope="module")
def release(small):
    return small.release(
        [
            row("Q00001", 1, symbol="abc1", synonyms="ORF1"),
            row("Q00002", 1, symbol="abc2", synonyms="ORF2|shared"),
            row("Q00003", 1, symbol="xyz", synonyms="shared"),
            row("Q00003", 2, symbol="xyz", synonyms="shared"),
            row("A0FRAGMENT", 1, symbol="xyz"),
            row("77", 1, symbol="numbered"),
        ],
        "partners.gaf",
    )


@pytest.fixture
def written(tmp_path):
    def written(*lines, name="network.txt"):
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return gofunc.load_features(tmp_path / name)

    return written


def edges(release, *files, links=None):
    dataset = gofunc.Dataset.of(release, features=files, links=links)
    matrix = dataset.links_to(dataset.annotations, NETWORK)
    assert (matrix != matrix.T).nnz == 0
    entries = matrix.tocoo()
    ends = zip(dataset.ids[entries.row], dataset.ids[entries.col], entries.data, strict=True)
    return {(one, other): round(float(value), 3) for one, other, value in ends if one < other}


def skipped(release, file):
    report = join_all([file], release, gofunc.Links())[0].file.report
    return {finding.cause: finding.count for finding in report.findings if finding.outcome == "skipped"}


def biogrid(one, other, system="physical", taxon=FISH, entrez=None, synonyms="-"):
    numbers = [entrez or str(1000 + sum(one.encode())), str(1000 + sum(other.encode()))]
    return "\t".join(["1", *numbers, "-", "-", one, other, synonyms, system, FISH, taxon])


def test_biogrid_keeps_physical_pairs_of_this_species_and_counts_the_rest(release, written):
    file = written(
        TAB2,
        biogrid("abc1", "abc2"),
        biogrid("abc2", "xyz"),
        biogrid("abc1", "abc1"),
        biogrid("abc1", "xyz", "genetic"),
        biogrid("abc1", "xyz", taxon="9606"),
        biogrid("stranger", "abc1", entrez="77", synonyms="xyz"),
        "1\t2",
    )
    assert edges(release, file) == {("Q00001", "Q00002"): 1, ("Q00002", "Q00003"): 1}
    assert skipped(release, file) == {
        "not a whole row": 1,
        "a protein with itself": 1,
        "a genetic interaction, in a file that has physical ones": 1,
        "a protein of another species": 1,
    }


def test_a_file_of_genetic_interactions_alone_is_used(release, written):
    assert edges(release, written(TAB2, biogrid("abc1", "abc2", "genetic"))) == {("Q00001", "Q00002"): 1}


def test_another_organisms_network_is_refused_though_its_symbols_are_ours(release, written):
    with pytest.raises(gofunc.InputError, match="taxa include 9606"):
        edges(release, written(TAB2, biogrid("abc1", "abc2").replace(FISH, "9606")))


def mitab(one, other, aliases="-", kind="MI:0915", negative="false"):
    cells = [one, other, "-", "-", aliases, *"----", f"taxid:{FISH}(danre)", f"taxid:{FISH}", f'psi-mi:"{kind}"(x)']
    return "\t".join([*cells, *"-" * 23, negative])


def test_mitab_with_no_header_joins_isoforms_and_gene_names_and_drops_what_is_no_interaction(release, written):
    file = written(
        mitab("uniprotkb:Q00001-2", "uniprotkb:Q00002-PRO_0000012"),
        mitab("intact:EBI-5", "uniprotkb:Q00003", "uniprotkb:abc2(gene name)|uniprotkb:abc1(gene name synonym)"),
        mitab('chebi:"CHEBI:15422"', "uniprotkb:Q00003"),
        mitab("uniprotkb:Q00001", "uniprotkb:Q00003", negative="true"),
        mitab("uniprotkb:Q00001", "uniprotkb:Q00003", kind="MI:0794"),
    )
    assert edges(release, file) == {("Q00001", "Q00002"): 1, ("Q00002", "Q00003"): 1}
    assert sum(skipped(release, file).values()) == 3


def test_string_joins_through_its_aliases_given_as_features_or_as_an_id_map(release, written, tmp_path):
    file = written("protein1 protein2 combined_score", "7955.E1 7955.E2 900", "7955.E1 7955.E3 399")
    aliases = written(
        "#string_protein_id\talias\tsource",
        "7955.E1\tQ00001\tUniProt_AC",
        "7955.E1\txyz\tUniProt_GN_Synonyms",
        "7955.E1\t77\tKEGG_GENEID",
        "7955.E2\tabc2\tUniProt_GN_Name",
        name="aliases.txt",
    )
    assert edges(release, file, aliases) == {("Q00001", "Q00002"): 0.9}
    assert edges(release, file, links=gofunc.load_links(tmp_path / "aliases.txt")) == {("Q00001", "Q00002"): 0.9}
    assert "draws on GO" in file.hint
    with pytest.raises(gofunc.InputError, match="Add STRING's aliases file"):
        edges(release, file)


def test_strings_channels_that_know_go_are_left_out(release, written):
    file = written(
        "protein1 protein2 coexpression experimental database textmining combined_score",
        "7955.ORF1 7955.ORF2 500 500 900 0 990",
        "7955.ORF1 7955.xyz 0 0 900 900 990",
    )
    assert edges(release, file) == {("Q00001", "Q00002"): round(1 - 0.5 * 0.5 / (1 - 0.041), 3)}
    assert not file.hint


@pytest.mark.parametrize(
    "lines",
    [
        ["abc1 abc2", "ORF2 xyz", "shared abc1"],
        ["gene1,gene2", "ABC1,abc2", "xyz,abc2"],
        ["Bait\tPrey\tNote", "Q00002\tQ00001\ta b", "Q00002\tQ00003\t"],
        ["one side;the other", "abc1;abc2", "abc2;xyz"],
    ],
)
def test_two_columns_of_ids_as_people_save_them(release, written, lines):
    assert edges(release, written(*lines)) == {("Q00001", "Q00002"): 1, ("Q00002", "Q00003"): 1}


def test_a_third_column_weighs_the_pairs(release, written):
    file = written("abc1\tabc2\t8", "abc2\txyz\t2", "xyz\tabc1\t0")
    assert edges(release, file) == {("Q00001", "Q00002"): 1, ("Q00002", "Q00003"): 0.25}
    assert skipped(release, file) == {"its weight is not a positive number": 1}


def test_a_table_of_domains_is_no_network(written):
    assert list(written("abc1\tIPR000001", "abc2\tIPR000001").tables) == ["interpro"]


@pytest.mark.parametrize(
    ("name", "organism", "used"),
    [
        ("yeast-biogrid-2019-07.txt.gz", "yeast-2020-03", 108_602),
        ("biogrid-sample.tab3.txt.gz", "yeast-2020-03", 4),
        ("biogrid-cow-3.1.74.mitab.gz", "cow-2018-02", 14),
    ],
)
def test_real_downloads(real, name, organism, used):
    path = real.data / "networks" / name
    known = gofunc.load_annotations(real.data / "annotations" / f"{organism}.gaf.gz", real.ontology("go-2019-01"))
    report = join_all([gofunc.load_features(path)], known, gofunc.Links())[0].file.report
    rows = [line for line in gzip.decompress(path.read_bytes()).splitlines() if not line.startswith(b"#")]
    assert (report.read, report.used) == (len(rows), used)


def test_review_names_the_partners_that_have_the_term(planted):
    dataset = gofunc.Dataset.of(planted.old, features=[planted.network])
    witnesses = Evidence(dataset, planted.old).support("P050", planted.ontology.position(go(1030))).witnesses
    partners = witnesses[witnesses["link"].str.contains("interaction partner")]
    assert set(partners["gene"]) == {"P051", "P052", "P057", "P058"}


def test_a_test_genes_terms_never_reach_its_partners_in_the_same_fold(planted):
    fold = assign_folds(len(planted.old.ids), 3, 0)[0]
    rows = planted.old.rows.copy()
    inside = rows["gene"].isin(fold)
    rows.loc[inside, "term"] = np.random.default_rng(0).permutation(rows.loc[inside, "term"].to_numpy())
    datasets = [
        gofunc.Dataset.of(known, features=[planted.network]) for known in (planted.old, replace(planted.old, rows=rows))
    ]
    assert datasets[0].features["network"].matrix[fold][:, fold].nnz > 0
    for model in ("ranker", "layered", "pogo", "knn"):
        options = {"model": model, "folds": 3, "aspects": ["MF"], "options": {"min_genes": 3}}
        before, after = (gofunc.crossval(dataset, **options).matrix for dataset in datasets)
        assert (before[fold] != after[fold]).nnz == 0, model
        assert (before != after).nnz > 0, model


def test_the_command_reports_the_rows_of_other_species(release, small, written, tmp_path, home):
    written(TAB2, biogrid("abc1", "abc2"), biogrid("abc1", "xyz", taxon="9606"))
    arguments = small.folder / "partners.gaf", "--ontology", small.obo, "--features", tmp_path / "network.txt"
    code, out, err = run_cli("inspect", *arguments)
    assert not code and "network: 2 proteins" in out
    assert "1 skipped: a protein of another species (line 3)" in err
