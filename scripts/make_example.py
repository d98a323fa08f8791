"""Derive the bundled example from public releases.

usage: python scripts/make_example.py DATA

DATA holds the files named below, in the folders ontology/, annotations/ and features/.
"""

import gzip
import lzma
import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

OUT = Path(__file__).parent.parent / "gofunc" / "example"
HITS_KEPT = 2
"""Each zebrafish protein's best hits in each other species."""
OBO_TAGS = r"\[|$|(\w+-version|subsetdef|id|name|namespace|def|alt_id|is_a|relationship|subset|is_obs\w+|replaced_by):"
CREDIT = "!A subset of {}. Gene Ontology Consortium and UniProt-GOA, CC BY 4.0."


def lines(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in lines(path) if not line.startswith("!")]


def write(name: str, content: Iterable[str]) -> None:
    (OUT / f"{name}.xz").write_bytes(lzma.compress("".join(f"{line}\n" for line in content).encode(), preset=9))


def write_gaf(name: str, kept: Iterable[list[str]]) -> None:
    write(f"{name}.gaf", ["!gaf-version: 2.0", CREDIT.format(name), *("\t".join([*row[:15], "", ""]) for row in kept)])


def without_comments(line: str) -> str:
    """A line of OBO, less a definition's sources or the name after an id."""
    if line.startswith("def:"):
        return re.sub(r'(?<=") \[.*\]$', " []", line)
    return line.split(" ! ")[0]


def main(data: Path) -> None:
    for name in ("go-2014-10", "go-2019-01"):
        used = (line for line in lines(data / f"ontology/{name}.obo.gz") if re.match(OBO_TAGS, line))
        write(f"{name}.obo", map(without_comments, used))

    fasta = lines(data / "features/zebrafish-swissprot-2014.fasta.gz")
    proteins = {line[1:].split()[0] for line in fasta if line.startswith(">")}
    write("zebrafish-sequences-2014.fasta", fasta)
    releases = {
        name: [row for row in rows(data / f"annotations/{name}.gaf.gz") if row[1] in proteins]
        for name in ("zebrafish-2014-09", "zebrafish-2019-01")
    }
    for name, kept in releases.items():
        write_gaf(name, kept)
    older = releases["zebrafish-2014-09"]
    domains = {f"{row[1]}\t{entry}" for row in older if row[6] == "IEA" for entry in re.findall(r"IPR\d{6}", row[7])}
    write("zebrafish-interpro-2014.tsv", ["gene\tfeature", *sorted(domains)])

    hits = sorted(rows(data / "features/zebrafish-diamond-2014.tsv.gz"), key=lambda hit: (hit[0], -float(hit[11])))
    symbols, subjects = {row[2].lower() for row in older}, set(proteins)
    for name in ("human-2014-09", "mouse-2014-09"):
        theirs = rows(data / f"annotations/{name}.gaf.gz")
        ids, taken, wanted = {row[1] for row in theirs}, Counter[str](), set()
        for query, subject, *_ in hits:
            if subject in ids and taken[query] < HITS_KEPT:
                taken[query] += 1
                wanted.add(subject)
        wanted |= {row[1] for row in theirs if row[2].lower() in symbols and row[6] != "IEA"}
        write_gaf(name, (row for row in theirs if row[1] in wanted))
        subjects |= wanted
    write("zebrafish-diamond-2014.tsv", ("\t".join(hit) for hit in hits if hit[1] in subjects))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
