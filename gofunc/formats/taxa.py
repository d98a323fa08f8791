"""GO's taxon constraints and NCBI's lineages, from OBO files and from GO's two tables."""

import re
from dataclasses import dataclass
from pathlib import Path

from gofunc.formats.cells import read_cells
from gofunc.formats.source import MAX_WHOLE, peek, refuse, text_blocks

_RELATIONS = {
    "RO:0002161": "never", "never_in_taxon": "never",
    "RO:0002162": "only", "in_taxon": "only", "RO:0002160": "only", "only_in_taxon": "only",
}  # fmt: skip
_TAXON = r"NCBITaxon(?::Union_|_Union[:_]|[:_])\d+"


@dataclass(frozen=True)
class TaxonRules:
    """Constraints as (term, "never" or "only", taxon), and lineages as (taxon, a group that holds it)."""

    constraints: frozenset[tuple[str, str, str]] = frozenset()
    lineage: frozenset[tuple[str, str]] = frozenset()

    def __add__(self, other: "TaxonRules") -> "TaxonRules":
        return TaxonRules(self.constraints | other.constraints, self.lineage | other.lineage)


def _taxon(text: str) -> str:
    """
    >>> _taxon("NCBITaxon:Union_0000004") == _taxon("NCBITaxon_Union:0000004"), _taxon("NCBITaxon:2")
    (True, '2')
    """
    return ("union " if "Union" in text else "") + str(int(re.findall(r"\d+", text)[-1]))


def _from_obo(path: Path) -> TaxonRules:
    # Only ids matter here, and these files refer to terms that they lack, which pronto refuses.
    constraints, lineage, subject = set(), set(), ""
    for block in text_blocks(path, MAX_WHOLE):
        for tag, value in re.findall(r"^(id|is_a|union_of|relationship|property_value): *(.*)", block, re.MULTILINE):
            words, taxon = value.split() or [""], re.search(_TAXON, value)
            if tag == "id":
                subject = words[0]
            elif taxon and subject.startswith("GO:") and words[0] in _RELATIONS:
                constraints.add((subject, _RELATIONS[words[0]], _taxon(taxon[0])))
            elif taxon and re.fullmatch(_TAXON, subject) and tag in ("is_a", "union_of"):
                pair = _taxon(subject), _taxon(taxon[0])
                lineage.add(pair if tag == "is_a" else pair[::-1])
    return TaxonRules(frozenset(constraints), frozenset(lineage))


def read_taxon_rules(path: Path) -> TaxonRules:
    if re.search(r"^\[Term\]", peek(path), re.MULTILINE):
        rules = _from_obo(path)
    else:
        cells = next(read_cells(path))
        pairs = zip(cells.column(0), cells.column(2), strict=True)
        found = [(term, _taxon(taxon)) for term, taxon in pairs if re.fullmatch(_TAXON, taxon)]
        # The two tables have the same columns: only the file's name tells them apart.
        kinds = [kind for kind in ("never", "only") if kind in path.name.lower()]
        if found and len(kinds) != 1:
            cause = "its name does not say which constraint it lists"
            raise refuse(path, cause, "Name it never_in_taxon.tsv or only_in_taxon.tsv")
        rules = TaxonRules(frozenset((term, kinds[0], taxon) for term, taxon in found))
    if not rules.constraints and not rules.lineage:
        raise refuse(path, "it holds no taxon constraints or lineages", "Give one of GO's taxon files")
    return rules
