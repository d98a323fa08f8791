import shutil

import numpy as np
import pytest
from builders import row
from hypothesis import given
from hypothesis import strategies as st

import gofunc
from gofunc import Dataset, InputError
from gofunc.data.feature_kinds.properties import RESIDUES
from gofunc.data.features import join
from gofunc.data.links import Links
from gofunc.formats.fasta import read_fasta

SCAN = "A\t" + "0" * 32 + "\t99\t{}\t{}\tabout\t1\t9\t1e-9\tT\t01-01-2020"
HIT = "{}\t{}\t90.0\t99\t0\t0\t1\t99\t1\t99\t1e-50\t{}"


@pytest.fixture
def read(tmp_path):
    def read(*lines, **options):
        (tmp_path / "features.txt").write_text("".join(f"{line}\n" for line in lines))
        return gofunc.load_features(tmp_path / "features.txt", **options)

    return read


def pairs(file):
    return {name: set(zip(t["protein"], t["feature"], strict=True)) for name, t in file.tables.items()}


def test_interproscan_with_mixed_widths(read):
    file = read(
        "Protein\tMD5\tLength\tAnalysis\tSignature",
        SCAN.format("Pfam", "PF00001") + "\tIPR000001\tKringle\tGO:0000001",
        SCAN.format("CDD", "cd1") + "\t-\t-\t-\t-",
        SCAN.format("Gene3D", "G3DSA:1.10.10.10"),
        SCAN.format("Coils", "Coil"),
        SCAN.format("SignalP_EUK", "SignalP-noTM"),
    )
    assert pairs(file) == {"interpro": {("A", "IPR000001"), ("A", "cd1")}, "structure": {("A", "G3DSA:1.10.10.10")}}
    assert (file.names["IPR000001"], file.report.count("skipped")) == ("Kringle", 2)


@pytest.mark.parametrize("header", ["InterPro\tGene3D", "Cross-reference (InterPro)\tCross-reference (Gene3D)"])
def test_uniprot_exports_old_and_new(read, header):
    file = read(f"Entry\t{header}\tGene Ontology IDs", "A\tIPR000001;IPR000002;\t1.10.10.10;\tGO:0000001")
    assert pairs(file) == {
        "interpro": {("A", "IPR000001"), ("A", "IPR000002")},
        "structure": {("A", "G3DSA:1.10.10.10")},
    }


def test_go_terms_are_never_features(read):
    with pytest.raises(InputError, match="never features"):
        read("A\tGO:0000001", "B\tGO:0000002")


def test_hits_lose_self_hits_and_keep_the_best_of_a_pair(read, small):
    file = read("# BLASTP", HIT.format("sp|A|A_X", "A", 999), HIT.format("A", "tr|B|B_X", 50), HIT.format("A", "B", 70))
    release = small.release([row("A", 1), row("B", 5)])
    dataset = Dataset.of(release, features=[file])
    assert dataset.hits_in(release).toarray().tolist() == [[0, 70], [0, 0]]


def test_joins_by_id_then_unambiguous_symbol_or_synonym(read, small):
    names = {"A": ("abc", ""), "B": ("def", "old|both"), "C": ("twin", "both"), "D": ("twin", ""), "E": ("e", "abc")}
    release = small.release([row(gene, 1, symbol=s, synonyms=others) for gene, (s, others) in names.items()])
    joined = join(read("gene,feature", "ABC,f1", "old,f2", "twin,f3", "both,f4", "E,f5"), release, Links())
    assert dict(joined.tables["interpro"][["feature", "protein"]].values) == {
        "f1": "A", "f2": "B", "f3": "twin", "f4": "both", "f5": "E",
    }  # fmt: skip
    assert list(joined.unjoined) == ["twin", "both"]


def test_a_file_that_joins_to_nothing_is_refused_until_linked(read, small, tmp_path):
    release, file = small.release([row("S001", 1)]), read("gene,feature", "P999,f1")
    with pytest.raises(InputError, match=r"P999.*S001"):
        Dataset.of(release, features=[file])
    (tmp_path / "map.csv").write_text("uniprot;sgd\nP999;SGD:S001\n")
    assert (
        Dataset.of(release, features=[file], links=gofunc.load_links(tmp_path / "map.csv")).sets["interpro"].covered
        == 1
    )


def test_a_gafs_own_interpro_entries_hide_with_its_iea_rows(small):
    rows = [row("A", 1), row("A", 5, "IEA", with_from="InterPro:IPR000001|InterPro:IPR000002")]
    dataset = Dataset.of(small.release(rows), feature_sets=["interpro"])
    assert list(dataset.sets["interpro"].columns) == ["IPR000001", "IPR000002"]
    assert dataset.curated.sets["interpro"].covered == 0


def test_sequences_give_properties_and_say_how_to_get_diamond(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    file = read(">sp|A|A_X kinase GN=abc", "KKKK", "llll*")
    values = file.tables["properties"].set_index("feature")["value"]
    assert values[["share of K", "charge", "hydropathy"]].tolist() == pytest.approx([0.5, 0.5, -0.05])
    assert "apt install diamond-aligner" in file.hint


@pytest.mark.skipif(not shutil.which("diamond"), reason="needs DIAMOND on PATH")
def test_diamond_finds_a_planted_homolog(read):
    a, c = ("".join(np.random.default_rng(seed).choice(list(RESIDUES), 200)) for seed in (1, 2))
    hits = pairs(read(">A", a, ">B", a[:90] + "WWW" + a[95:], ">C", c))["blast"]
    assert {(x, y) for x, y in hits if x != y} == {("A", "B"), ("B", "A")}


@given(
    st.dictionaries(st.from_regex(r"[A-Z]\d{1,4}", fullmatch=True), st.text("EFILMPQ", min_size=1), min_size=1),
    st.integers(1, 9),
)
def test_any_fasta_reads_back(small, sequences, width):
    wrapped = {name: "\r\n".join(s[i : i + width] for i in range(0, len(s), width)) for name, s in sequences.items()}
    (path := small.folder / "a.fa").write_bytes("".join(f">{n} x\r\n{s}*\r\n" for n, s in wrapped.items()).encode())
    assert dict(read_fasta(path)[0][["protein", "sequence"]].values) == sequences


LAYOUTS = {
    "interproscan": "P{}\t" + "0" * 32 + "\t9\tPfam\tPF1\t\t1\t9\t-\tT\t01-01-2020\tIPR{:06}\tname\n",
    "protein2ipr": "P{}\tIPR{:06}\tname\tPF00001\t1\t9\n",
    "uniprot": "P{}\tIPR{:06};\n",
    "hits": HIT.format("sp|P{}|X", "IPR{:06}", 50) + "\n",
}


@given(st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1), st.sampled_from(list(LAYOUTS)))
def test_any_pairs_read_alike_in_every_layout(small, numbers, layout):
    text = "Entry\tInterPro\n" * (layout == "uniprot") + "".join(LAYOUTS[layout].format(*pair) for pair in numbers)
    (path := small.folder / "layout").write_text(text)
    assert list(pairs(gofunc.load_features(path)).values()) == [{(f"P{a}", f"IPR{b:06}") for a, b in numbers}]


def test_every_real_feature_file_loads(real):
    formats = [p for kind in ("tsv", "tabular", "m8", "txt", "dat", "gpi") for p in real.data.glob(f"formats/*.{kind}")]
    loaded = {}
    for path in (*(real.data / "features").iterdir(), *formats):
        if ".gpi" in path.name:
            assert len(gofunc.load_links(path).genes) > 10
        else:
            loaded[path.name] = file = gofunc.load_features(path, search=False)
            assert file.report.used > 0.3 * file.report.read, path
    assert pairs(loaded["yeast-uniprot-2018.xlsx"]) == pairs(loaded["yeast-uniprot-2018.tsv.gz"])
    assert loaded["interpro-entry.list.gz"].names["IPR000001"] == "Kringle"
    assert loaded["tab_2226_tblastn_005.txt"].report.used == 12
