"""Derive the bundled example from public releases.

usage: python scripts/make_example.py DATA

DATA holds the files named below, in the folders ontology/, annotations/ and features/. DIAMOND must be on PATH.
"""

import gzip
import lzma
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from gofunc.data.search import SETTINGS

OUT = Path(__file__).parent.parent / "gofunc" / "example"
HITS_KEPT = 2
"""Each zebrafish protein's best hits in each other species."""
OBO_TAGS = r"\[|$|(\w+-version|subsetdef|id|name|namespace|def|alt_id|is_a|relationship|subset|is_obs\w+|replaced_by):"
"""Matches the start of a stanza, an empty line, or a tag that gofunc reads."""
CREDIT = "!A subset of {}. Gene Ontology Consortium and UniProt-GOA, CC BY 4.0."

Row: TypeAlias = list[str]
# Positions in a row of GAF.
GENE = 1
SYMBOL = 2
EVIDENCE = 6
WITH_FROM = 7
NAME = 9
EXTENSION = 15
# Positions in a row of BLAST's table.
QUERY = 0
SUBJECT = 1
BIT_SCORE = 11


def read_lines(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def read_rows(path: Path) -> list[Row]:
    return [line.split("\t") for line in read_lines(path) if not line.startswith("!")]


def read_release(data: Path, name: str) -> list[Row]:
    return read_rows(data / "annotations" / f"{name}.gaf.gz")


def write(name: str, lines: Iterable[str]) -> None:
    text = "".join(f"{line}\n" for line in lines)
    (OUT / f"{name}.xz").write_bytes(lzma.compress(text.encode(), preset=9))


def write_release(name: str, rows: list[Row], genes: set[str]) -> None:
    """The rows of some genes, with their last two columns emptied."""
    lines = ["!gaf-version: 2.0", CREDIT.format(name)]
    lines += ["\t".join([*row[:EXTENSION], "", ""]) for row in rows if row[GENE] in genes]
    write(f"{name}.gaf", lines)


def without_comments(line: str) -> str:
    """A line of OBO, less a definition's sources or the name after an id."""
    if line.startswith("def:"):
        return re.sub(r'(?<=") \[.*\]$', " []", line)
    return line.split(" ! ")[0]


def write_ontology(data: Path, name: str) -> None:
    lines = read_lines(data / "ontology" / f"{name}.obo.gz")
    write(f"{name}.obo", [without_comments(line) for line in lines if re.match(OBO_TAGS, line)])


def write_domains(rows: list[Row]) -> None:
    """InterPro entries, as the electronic annotations cite them."""
    pairs: set[str] = set()
    for row in rows:
        if row[EVIDENCE] == "IEA":
            entries = re.findall(r"IPR\d{6}", row[WITH_FROM])
            pairs.update(f"{row[GENE]}\t{entry}" for entry in entries)
    write("zebrafish-interpro-2014.tsv", ["gene\tfeature", *sorted(pairs)])


def best_subjects(hits: list[Row], among: set[str]) -> set[str]:
    """The first few subjects of each query, from hits that are sorted best first."""
    subjects = set()
    taken: Counter[str] = Counter()
    for hit in hits:
        if hit[SUBJECT] in among and taken[hit[QUERY]] < HITS_KEPT:
            taken[hit[QUERY]] += 1
            subjects.add(hit[SUBJECT])
    return subjects


def related_genes(theirs: list[Row], zebrafish: list[Row], hits: list[Row]) -> set[str]:
    """Another species' genes that are among the best hits, or are curated and have a zebrafish gene's symbol."""
    symbols = {row[SYMBOL].lower() for row in zebrafish}
    namesakes = {row[GENE] for row in theirs if row[SYMBOL].lower() in symbols and row[EVIDENCE] != "IEA"}
    return namesakes | best_subjects(hits, among={row[GENE] for row in theirs})


def records_of(fasta: list[str], proteins: set[str]) -> list[str]:
    """The lines of some proteins' records."""
    lines = []
    is_kept = False
    for line in fasta:
        if line.startswith(">"):
            is_kept = line[1:].split()[0] in proteins
        if is_kept:
            lines.append(line)
    return lines


def search(queries: list[str], subjects: list[str]) -> list[str]:
    """A BLAST table, with the settings of gofunc's own searches."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "queries.fa").write_text("\n".join(queries))
        Path(folder, "subjects.fa").write_text("\n".join(subjects))
        for arguments in ("makedb --in subjects.fa", f"blastp --query queries.fa --out hits {SETTINGS}"):
            subprocess.run(["diamond", *arguments.split(), "--db", "subjects", "--quiet"], cwd=folder, check=True)
        return Path(folder, "hits").read_text().splitlines()


def write_proteome(fasta: list[str], rows: list[Row]) -> None:
    """The same sequences, with their names in the headers, as UniProt gives them."""
    about = {row[GENE]: f" {row[NAME]} OS=Danio rerio GN={row[SYMBOL]}" for row in rows}
    lines = [f">sp|{line[1:]}{about.get(line[1:], '')}" if line.startswith(">") else line for line in fasta]
    write("zebrafish-proteome.fasta", lines)


def write_reference(data: Path, proteome: list[str], rows: list[Row], genes: set[str]) -> None:
    """The sequences of the curated human genes, and the hits among them of the proteome and of themselves."""
    curated = {row[GENE] for row in rows if row[EVIDENCE] != "IEA"} & genes
    fasta = records_of(read_lines(data / "features" / "human-swissprot-2014.fasta.gz"), curated)
    write("human-sequences-2014.fasta", fasta)
    write("hits-in-human-2014.tsv", search(proteome + fasta, fasta))


def main(data: Path) -> None:
    write_ontology(data, "go-2014-10")
    write_ontology(data, "go-2019-01")

    fasta = read_lines(data / "features" / "zebrafish-swissprot-2014.fasta.gz")
    write("zebrafish-sequences-2014.fasta", fasta)
    proteins = {line[1:].split()[0] for line in fasta if line.startswith(">")}

    older = [row for row in read_release(data, "zebrafish-2014-09") if row[GENE] in proteins]
    write_release("zebrafish-2014-09", older, proteins)
    write_release("zebrafish-2019-01", read_release(data, "zebrafish-2019-01"), proteins)
    write_domains(older)
    write_proteome(fasta, older)

    hits = read_rows(data / "features" / "zebrafish-diamond-2014.tsv.gz")
    hits.sort(key=lambda hit: (hit[QUERY], -float(hit[BIT_SCORE])))
    bundled = set(proteins)
    for name in ("human-2014-09", "mouse-2014-09"):
        theirs = read_release(data, name)
        related = related_genes(theirs, older, hits)
        write_release(name, theirs, related)
        bundled |= related
        if name.startswith("human"):
            write_reference(data, fasta, theirs, related)
    write("zebrafish-diamond-2014.tsv", ["\t".join(hit) for hit in hits if hit[SUBJECT] in bundled])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
