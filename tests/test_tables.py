"""Tables as people save them, and as we write them."""

import csv
import io
import random
from datetime import date

import openpyxl
import pandas as pd
import pytest
from builders import facts, go
from hypothesis import given
from hypothesis import strategies as st

import gofunc
from gofunc import InputError
from gofunc.data.reading.scores import read_scores
from gofunc.formats import sheets

HEADER = ["gene", "term", "evidence", "date", "note"]
BODY = [["A", go(3), "IDA", "2020-01-31", "seen, twice; é"], ["NA", go(5), "IEA", "2019-12-02", 'a "quote"']]
EXPECTED = {("A", go(3), "IDA", False), ("NA", go(5), "IEA", False)}


def saved(rows, delimiter=",", encoding="utf-8", **style):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **style).writerows(rows)
    return out.getvalue().encode(encoding)


def workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.create_sheet("Notes")["A1"] = "made by the lab"
    for cells in rows:
        book.active.append(cells)
    book.save(out)
    return out.getvalue()


def with_dates(*days):
    return [HEADER, *([*cells[:3], day, cells[4]] for cells, day in zip(BODY, days, strict=True))]


def load(small, content):
    (path := small.folder / "table.csv").write_bytes(content)
    return gofunc.load_annotations(path, small.ontology)


VARIANTS = {
    **{f"separator {d!r}": saved([HEADER, *BODY], d) for d in ",;\t|"},
    **{encoding: saved([HEADER, *BODY], "\t", encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    "all quoted": saved([HEADER, *BODY], "\t", quoting=csv.QUOTE_ALL),
    "sep line": b"sep=;\r\n" + saved([HEADER, *BODY], ";"),
    "title": saved([["Our terms, 2020"], [], HEADER, [""] * 5, *BODY, []], ";"),
    "repeated header": saved([HEADER, BODY[0], HEADER, BODY[1]]),
    "other names": saved([["Gene ID", "GO_ID", "Evidence Code", "DATE", "x"], *BODY]),
    "lower case": saved([HEADER, *([c[0], c[1].lower(), c[2].lower(), *c[3:]] for c in BODY)]),
    "full width": saved([HEADER, *([*c[:2], "".join(chr(ord(x) + 0xFEE0) for x in c[2]), *c[3:]] for c in BODY)]),
    "padded": saved([[f" {cell}\xa0" for cell in cells] for cells in (HEADER, *BODY)]),
    "reordered": saved([["", *cells[::-1], "", ""] for cells in (HEADER, *BODY)]),
    "day first": saved(with_dates("31/01/2020", "02/12/2019")),
    "month first": saved(with_dates("1/31/20", "12/2/19")),
    "month names": saved(with_dates("31 Jan 2020", "December 2, 2019")),
    "times": saved(with_dates("2020-01-31T23:00:00+05:00", "2019/12/02 10:00")),
    "day counts": saved(with_dates("43861", "20191202")),
    "xlsx": workbook([["A title"], [], *with_dates(date(2020, 1, 31), 20191202)]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_labs_table_reads_as_a_clean_one(small, name):
    release = load(small, VARIANTS[name])
    assert facts(release) == EXPECTED
    assert list(release.rows["date"]) == [20200131, 20191202]


@pytest.mark.parametrize(
    "text", ["A\tGO:0000003\nA\tGO:0000005\n", "A GO:0000003\nA   GO:0000005", 'gene,GO terms\nA,"GO:3; GO:0000005"\n']
)
def test_two_columns_suffice_and_count_as_curated(small, text):
    release = load(small, text.encode())
    assert facts(release) == {("A", go(3), "", False), ("A", go(5), "", False)}
    assert release.counts_as("curated").all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (saved(with_dates("01/02/2020", "02/12/2019")), "'01/02/2020' on line 2 could be day/month"),
        (saved([["gene", "term", "Gene"], ["A", go(1), "B"]]), "two columns are headed"),
        (b'gene,term,note\nA,GO:0000001,"open\nB,GO:0000002,x\n', "quote on line 2"),
        (b"who,what,why\nA,B,C\n", "columns headed 'gene' and 'term'"),
    ],
)
def test_an_ambiguous_table_names_the_cause(small, content, message):
    with pytest.raises(InputError, match=message):
        load(small, content)


@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        *(
            (encoding, note)
            for encoding in ("utf-8", "utf-8-sig", "utf-16")
            for note in ("NF-κB", "≥2 papers", "✓", "Müller’s 5 µm", "확인")
        ),
        ("cp1252", "Müller’s 5 µm"),
        ("cp1252", "García – 37 °C"),
        ("utf-8", "trans\x02port"),
    ],
)
def test_a_short_sheet_keeps_its_notes(tmp_path, encoding, note):
    path = tmp_path / "sheet.csv"
    path.write_bytes(saved([["gene", "term", "decision", "note"], ["A", go(1), "accept", note]], encoding=encoding))
    assert list(sheets.read_triage_sheet(path)["note"]) == [note]


JUNK = random.Random(0).randbytes(2000)


@pytest.mark.parametrize(
    "content",
    [JUNK, JUNK.replace(b"\0", b""), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\xff\xfeg\0e"],
    ids=["random", "random without NUL", "image", "UTF-16 cut short"],
)
def test_binary_junk_is_not_a_text_table(small, content):
    with pytest.raises(InputError, match="not a text table"):
        load(small, content)


@pytest.mark.parametrize("header", ["taxon", "TaxID", "Taxon ID"])
def test_a_sheets_taxon_is_ncbis_number(tmp_path, header):
    cells = ["taxon:10090", "NCBITaxon:10116", "9606", "taxon:9606|taxon:11676", ""]
    path = tmp_path / "sheet.csv"
    path.write_bytes(saved([["gene", "term", "decision", header], *(["A", go(1), "accept", cell] for cell in cells)]))
    assert list(sheets.read_triage_sheet(path)["taxon"]) == ["10090", "10116", "9606", "9606", ""]


def test_a_sheet_has_only_its_own_columns(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_bytes(saved([["gene", "term", "decision"], ["A", go(1), "Deferred"]]))
    rows = sheets.read_triage_sheet(path)
    assert rows.to_dict("records") == [{"gene": "A", "term": go(1), "decision": "defer", "line": 2}]


STYLES = st.sampled_from([*(lambda rows, d=d: saved(rows, d) for d in ",;\t|"), workbook])
IDS = st.from_regex(r"[A-Z][A-Z0-9]{1,5}", fullmatch=True)


@given(st.sets(st.tuples(IDS, IDS), min_size=1, max_size=6), STYLES, st.booleans())
def test_any_feature_table_reads_back(small, pairs, save, titled):
    (path := small.folder / "features").write_bytes(save([["My domains"], []] * titled + [("Gene", "Domain"), *pairs]))
    table = pd.concat(gofunc.load_features(path).tables.values())
    assert set(zip(table["protein"], table["feature"], strict=True)) == pairs


@given(st.dictionaries(IDS, st.integers(1, 100), min_size=1, max_size=6), STYLES, st.sampled_from(".,"))
def test_any_score_table_reads_back(small, scores, save, point):
    rows = [[gene, go(3), f"{score / 100:.2f}".replace(".", point)] for gene, score in scores.items()]
    (path := small.folder / "scores").write_bytes(save([["gene", "term", "score"], *rows]))
    table, _ = read_scores(path, small.ontology)
    assert dict(zip(table["gene"], (table["score"] * 100).round(), strict=True)) == scores


NOTES = st.text("ab=+-@'\",;\t\n é", max_size=8).map(str.strip)


@given(st.lists(NOTES, min_size=1, max_size=5), st.sampled_from([sheets.tsv, sheets.xlsx]))
def test_written_notes_come_back_and_never_run(small, notes, write):
    content = write(pd.DataFrame({"gene": "A", "term": go(1), "decision": "accept", "note": notes}))
    (path := small.folder / "sheet").write_bytes(content)
    if write is sheets.tsv:
        cells = [cell for cells in csv.reader(io.StringIO(content.decode()), delimiter="\t") for cell in cells]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    else:
        cells = [cell for cells in openpyxl.load_workbook(io.BytesIO(content)).active for cell in cells]
        assert "f" not in {cell.data_type for cell in cells}
    assert list(sheets.read_triage_sheet(path)["note"]) == notes
