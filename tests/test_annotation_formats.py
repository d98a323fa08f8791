import bz2
import gzip
import lzma
import zipfile

import pytest
from builders import facts, go, row, write_gaf
from hypothesis import given
from hypothesis import strategies as st

import gofunc
from gofunc import InputError
from gofunc.formats import source
from gofunc.formats.eco import ECO_OF

ROWS = [row("A", 3), row("A", 5, "IEA"), row("B", 2, qualifier="NOT"), row("B", 1, "IMP")]
EXPECTED = {
    ("A", go(3), "IDA", False),
    ("A", go(5), "IEA", False),
    ("B", go(2), "IDA", True),
    ("B", go(1), "IMP", False),
}
TEXT = "".join(f"{line}\n" for line in ROWS)


@pytest.fixture
def read(small, tmp_path):
    def read(content, name="file.gaf", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return gofunc.load_annotations(tmp_path / name, small.ontology, **options)

    return read


def causes(release):
    return {finding.cause: finding.lines for finding in release.report.findings}


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "! a banner\n" + TEXT.replace("\n", "\n!gaf-version: 2.0\n\n", 1),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.rstrip("\n"),
        TEXT.replace("\t\t\n", "\n", 1).replace("\t\t\n", "\t\n", 1),
        TEXT.replace("\n", "\t" * 60 + "\n"),
        TEXT.replace("NOT", "not"),
        TEXT.replace("NOT", "NOT|"),
        TEXT.replace("NOT", "CONTRIBUTES_TO|NOT").replace("a\t\t", "a\tinvolved_in\t"),
        TEXT.replace("taxon:7955", "7955", 1).replace("taxon:7955", "taxon:0", 1).replace("7955\t2", "7955|taxon:1\t2"),
        TEXT.replace("taxon:7955", "taxon:12345", 1),
        TEXT.replace("\tP\t", "\tnull\t"),
        TEXT.replace("UniProtKB", "UniProt", 1),
        TEXT.replace("\ta\t", '\t"a\t'),
        TEXT.replace(go(1), go(101)).replace(go(5), go(8)),
        TEXT.replace("\t", ","),
        TEXT.encode("utf-16"),
        gzip.compress(TEXT.encode()),
        bz2.compress(TEXT.encode()),
        lzma.compress(TEXT.encode()),
    ],
    ids=lambda content: str(len(content)),
)
def test_ordinary_variants_read_alike(read, content):
    release = read(content)
    assert facts(release) == EXPECTED
    assert release.taxon == "7955"


def test_a_zip_with_macos_litter_and_a_plain_file_named_gz(read, tmp_path, small):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.gaf", TEXT)
        archive.writestr("__MACOSX/._a.gaf", "x")
    assert facts(gofunc.load_annotations(tmp_path / "a.zip", small.ontology)) == EXPECTED
    assert facts(read(TEXT, "unpacked-by-the-browser.gaf.gz")) == EXPECTED


def test_odd_symbols_stay_text(small):
    symbols = {"A": "nan", "B": "NA", "C": "1-Mar", "MGI:97490": ""}
    release = small.release([row(gene, 1, symbol=symbol) for gene, symbol in symbols.items()])
    assert release.symbols.to_dict() == symbols | {"MGI:97490": "MGI:97490"}


def test_the_report_counts_each_cause_with_its_lines(small):
    odd = [row("A", 1) + row("B", 1), "A\tshort", row("C", 8150, "ND"), row("A", 9), row("A", "SO:1"), row("A", 77)]
    release = small.release([*ROWS, *odd, row("A", 101), row("", 1)])
    assert causes(release) == {
        "too many columns, perhaps two rows run together": (6,),
        "too few columns": (7,),
        "ND, which marks that nothing is known": (8,),
        "obsolete term with no single replacement": (9,),
        "no GO id": (10,),
        "term not in this ontology": (11,),
        "merged or replaced term": (12,),
        "no gene id": (13,),
    }
    assert (release.report.read, release.report.used, len(release)) == (12, 5, 5)
    assert list(release.ids) == ["A", "B", "C"]


def test_not_flows_down_and_can_stand_beside_a_positive_row(small):
    release = small.release(ROWS)
    assert set(small.ontology.ids[release.ruled_out[[1]].indices]) == {go(2), go(3), go(4)}
    assert release.terms_of("B") == {go(1), go(8150)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (gzip.compress((TEXT * 999).encode())[:-20], "truncated or damaged"),
        (lzma.compress(TEXT.encode())[:-20], "truncated or damaged"),
        (bz2.compress(TEXT.encode())[:-20], "truncated or damaged"),
        (gzip.compress((TEXT * 999).encode())[:30] + b"\xff" * 99, "truncated or damaged"),
        (b"PK\x03\x04 and no more", "truncated or damaged"),
        (TEXT[:-40], "truncated: line 4"),
        ("<!DOCTYPE html><html>404</html>", "web page"),
        ("format-version: 1.2\n\n[Term]\nid: GO:0000001\n", "ontology, not annotations"),
        ("!gaf-version: 2.2\n", "no annotations"),
        (bytes(range(256)) * 9, "not a text table"),
        (TEXT.encode() + b"\xe9\n", "not UTF-8"),
        (row("A", 77) + "\n", "none of its rows"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_files_are_named_with_cause_and_remedy(read, content, message):
    with pytest.raises(InputError, match=rf"^bad\.gz: .*{message}.*\. [A-Z].*\.$"):
        read(content, "bad.gz")


def test_gpad_1_and_2_with_gpi_1_and_2(read, tmp_path):
    gpad1 = "!gpa-version: 1.1\nMGI\tMGI:1\tNOT|involved_in\tGO:0000002\tPMID:1\tECO:0000314\t\t\t20200131\tMGI\t\t\n"
    gpad2 = "!gpad-version: 2.0\nMGI:MGI:1\tNOT\tRO:0002331\tGO:0000002\tPMID:1\tECO:0000314\t\t\t2020-01-31\tMGI\t\t\n"
    gpi1 = "!gpi-version: 1.2\nMGI\tMGI:1\tPax6\tpaired box 6\t\tprotein\ttaxon:10090\t\tUniProtKB:P1\t\n"
    gpi2 = "!gpi-version: 2.0\nMGI:MGI:1\tPax6\tpaired box 6\t\tPR:000000001\tNCBITaxon:10090\t\t\t\tUniProtKB:P1\t\n"
    for gpad, gpi in ((gpad1, gpi1), (gpad2, gpi2)):
        (tmp_path / "a.gpi").write_text(gpi)
        links = gofunc.load_links(tmp_path / "a.gpi")
        release = read(gpad, links=links)
        assert facts(release) == {("MGI:1", go(2), "IDA", True)}
        assert list(release.genes.iloc[0]) == ["MGI", "Pax6", "paired box 6", "", "protein", "10090"]
        assert str(release.date) == "2020-01-31"
        assert ("MGI:1", "P1") in set(links.pairs.itertuples(index=False, name=None))


def test_an_unknown_eco_id_is_reported_and_not_curated_until_mapped(read, tmp_path):
    gpad = "MGI\tMGI:1\tinvolved_in\tGO:0000002\tPMID:1\tECO:0001225\t\t\t20200131\tMGI\t\t\n"
    assert not read(gpad).counts_as("curated").any()
    assert "unknown ECO id" in str(read(gpad).report)
    (tmp_path / "eco.txt").write_text("# about\nECO:0001225\tIMP\t\n")
    assert read(gpad, eco_mapping=tmp_path / "eco.txt").counts_as("experiment").all()


def test_gene2go_is_filtered_by_taxon_or_lists_its_taxa(read):
    text = "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
    text += (
        "9606\t1\tGO:0000002\tIDA\tNOT involved_in\tx\t12|34\tProcess\n10090\t2\tGO:0000001\tIEA\t-\tx\t-\tProcess\n"
    )
    with pytest.raises(InputError, match=r"several species.*9606 \(1 rows\), 10090"):
        read(text)
    with pytest.raises(InputError, match=r"no row has taxon 7955.*9606"):
        read(text, taxon=7955)
    human = read(text, taxon="taxon:9606")
    assert facts(human) == {("1", go(2), "IDA", True)}
    assert (human.rows["reference"][0], human.date, causes(human)) == (
        "PMID:12|PMID:34",
        None,
        {"another species": (3,)},
    )


def test_line_numbers_hold_across_blocks(small, monkeypatch):
    monkeypatch.setattr(source, "BLOCK", 300)
    release = small.release([*(row(f"G{n}", 1) for n in range(50)), row("A", 77), row("B", 1)], "blocks.gaf")
    assert (len(release), causes(release)) == (51, {"term not in this ontology": (52,)})


WORD = st.text(st.characters(codec="utf-8", categories=("L", "N", "P", "S")), min_size=1, max_size=6)
ENTRIES = st.tuples(WORD, st.sampled_from([1, 2, 3, 10, 14]), st.sampled_from(["IDA", "IEA", "ISS"]), st.booleans())


@given(st.lists(ENTRIES, min_size=1, max_size=12), st.randoms())
def test_any_gaf_reads_back_in_any_order(small, entries, random):
    rows = [row(gene, term, code, qualifier="NOT" * negated, name=gene) for gene, term, code, negated in entries]
    first = small.release(rows)
    random.shuffle(rows)
    assert facts(first) == {(gene, go(term), code, negated) for gene, term, code, negated in entries}
    assert small.release(rows).genes.equals(first.genes)


LAYOUTS = {
    "gpad 1": "DB\t{gene}\t{no}enables\t{term}\tPMID:1\t{eco}\t\t\t20200131\tLAB\t\t\n",
    "gpad 2": "DB:{gene}\t{negation}\tRO:0002327\t{term}\tPMID:1\t{eco}\t\t\t2020-01-31\tLAB\t\t\n",
    "gene2go": "7955\t{gene}\t{term}\t{code}\t{negation} enables\tname\t-\tFunction\n",
    "table": "{gene};{term};{code};{negation}\n",
}


@given(st.lists(ENTRIES, min_size=1, max_size=8), st.sampled_from(list(LAYOUTS)))
def test_any_rows_read_alike_in_every_layout(small, entries, layout):
    text, expected = "gene;term;evidence;qualifier\n" * (layout == "table"), set()
    for gene, (_, term, code, negated) in enumerate(entries):
        cells = {"gene": gene, "term": go(term), "code": code, "eco": ECO_OF[code]}
        text += LAYOUTS[layout].format(**cells, no="NOT|" * negated, negation="NOT" * negated)
        expected.add((str(gene), go(term), code, negated))
    (path := small.folder / "layout").write_text(text)
    assert facts(gofunc.load_annotations(path, small.ontology)) == expected


@given(st.lists(WORD, min_size=1, max_size=6), st.booleans())
def test_any_gpi_reads_back(small, symbols, is_second):
    layout = (
        "DB:G{}\t{}\t\t\tSO:0000704\tNCBITaxon:1\t\t\t\tX:{}\n"
        if is_second
        else "DB\tG{}\t{}\t\t\tgene\ttaxon:1\t\tX:{}\n"
    )
    (path := small.folder / "genes.gpi").write_bytes(
        "".join(layout.format(n, s, n) for n, s in enumerate(symbols)).encode()
    )
    links = gofunc.load_links(path)
    assert list(links.genes["symbol"]) == symbols
    assert {(f"G{n}", str(n)) for n in range(len(symbols))} <= set(map(tuple, links.pairs.values))


@given(st.integers(0, len(TEXT)), st.integers(0, 40), st.binary(max_size=20))
def test_damage_is_read_or_refused_but_never_crashes(small, at, length, junk):
    path = write_gaf(small.folder / "damaged.gaf", [])
    path.write_bytes(TEXT.encode()[:at] + junk + TEXT.encode()[at + length :])
    try:
        release = gofunc.load_annotations(path, small.ontology)
    except InputError as error:
        assert str(error).startswith("damaged.gaf: ")
    else:
        assert release.report.used == len(release)


def test_every_real_annotation_file_loads(real):
    ontology, formats = real.ontology("go-2019-01"), real.data / "formats"
    paths = [
        *(real.data / "annotations").iterdir(),
        *formats.glob("*.gaf*"),
        *formats.glob("*.gpad"),
        *formats.glob("*2go"),
    ]
    for path in paths:
        release = gofunc.load_annotations(path, ontology, taxon=4896 if "gorules" in path.name else ())
        assert release.report.used == len(release) > (0 if "gorules" in path.name else 0.9 * release.report.read), path
    zipped = gofunc.load_annotations(formats / "yeast-2025-12.gaf.zip", ontology)
    assert facts(zipped) == facts(real.releases("go-2019-01", "yeast-2025-12")[0])
    mapping = real.data / "rules" / "gaf-eco-mapping-derived.txt"
    assert "ECO" not in str(gofunc.load_annotations(formats / "mgi.test.gpad", ontology, eco_mapping=mapping).report)
