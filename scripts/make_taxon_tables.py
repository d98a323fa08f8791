"""Derive the taxon constraints and lineages that come with gofunc.

usage: python scripts/make_taxon_tables.py FOLDER

FOLDER holds the four files named below, from GO's go-ontology repository.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from gofunc.formats.organisms import ORGANISMS
from gofunc.formats.taxa import SHIPPED, Constraint, TaxonRules, read_taxon_rules

CONSTRAINTS = ("never_in_taxon.tsv", "only_in_taxon.tsv")
LINEAGES = "ncbitaxon_import.obo"
UNIONS = "go-taxon-groupings.obo"
MISFILED = {Constraint("GO:0019905", "only", "2")}
"""GO's table has syntaxin binding only in Bacteria. Syntaxins are eukaryotic, so it would stop every true row."""


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), encoding="utf-8", newline="\n")


def main(source: Path, out: Path = SHIPPED) -> None:
    rules = sum((read_taxon_rules(source / name) for name in (*CONSTRAINTS, LINEAGES, UNIONS)), TaxonRules())
    stanzas = (source / LINEAGES).read_text(encoding="utf-8")
    names = dict(re.findall(r"^id: NCBITaxon:(\d+)\nname: (.+)", stanzas, re.MULTILINE))
    groups_of = defaultdict(list)
    for taxon, group in sorted(rules.lineage):
        groups_of[taxon].append(group)
    # Some releases give a reference strain that GO's lineages leave out.
    for organism in ORGANISMS.values():
        for strain in organism.other_taxa:
            groups_of.setdefault(str(strain), [str(organism.taxon)])

    write(out / "constraints.tsv", ["term", "kind", "taxon"], sorted(rules.constraints - MISFILED))
    taxa = ([taxon, names.get(taxon, ""), "|".join(groups)] for taxon, groups in sorted(groups_of.items()))
    write(out / "taxa.tsv", ["taxon", "name", "within"], taxa)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
