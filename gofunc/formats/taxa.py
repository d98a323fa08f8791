"""GO's taxon constraints and NCBI's lineages, from OBO files, GO's two tables, or the copy that comes with us."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, cast

from gofunc.common.caching import once_per_object
from gofunc.formats.cells import read_cells
from gofunc.formats.source import MAX_WHOLE, peek, refuse, text_blocks

Kind = Literal["never", "only"]

SHIPPED = Path(__file__).with_name("go_taxa")
"""The folder of our copy of GO's constraints and lineages."""
_ROOT = "1"
_KINDS: tuple[Kind, ...] = ("never", "only")
_RELATIONS: dict[str, Kind] = {
    "RO:0002161": "never", "never_in_taxon": "never",
    "RO:0002162": "only", "in_taxon": "only", "RO:0002160": "only", "only_in_taxon": "only",
}  # fmt: skip
_TAXON = r"NCBITaxon(?::Union_|_Union[:_]|[:_])\d+"
_USED_LINE = re.compile(r"^(id|is_a|union_of|relationship|property_value): *(.*)", re.MULTILINE)
_BINOMIAL = re.compile(r"(Candidatus )?[A-Z][a-z]+ (?!(group|clade|alliance)$)([a-z-]+|sp\. .+)")
_TERM_COLUMN = 0
_TAXON_COLUMN = 2


class Constraint(NamedTuple):
    """A term, by id, is never or only found in a taxon."""

    term: str
    kind: Kind
    taxon: str


class Membership(NamedTuple):
    """A taxon lies directly within a wider one, or within one of GO's unions of taxa."""

    taxon: str
    group: str


@dataclass(frozen=True)
class TaxonRules:
    """Where terms may be used, and which taxa lie within which. Those of several files add up with `+`."""

    constraints: frozenset[Constraint] = frozenset()
    lineage: frozenset[Membership] = frozenset()

    def __add__(self, other: "TaxonRules") -> "TaxonRules":
        return TaxonRules(self.constraints | other.constraints, self.lineage | other.lineage)

    @property
    @once_per_object
    def _groups_of(self) -> Mapping[str, set[str]]:
        groups_of = defaultdict(set)
        for member, group in self.lineage:
            groups_of[member].add(group)
        return dict(groups_of)

    def lineage_of(self, taxon: str) -> set[str]:
        """The taxon and every group that holds it, directly or not."""
        lineage = {taxon}
        unvisited = [taxon]
        while unvisited:
            new_groups = self._groups_of.get(unvisited.pop(), set()) - lineage
            lineage.update(new_groups)
            unvisited.extend(new_groups)
        return lineage

    def placing(self, taxon: str, group: str) -> "TaxonRules":
        """These rules, with a taxon that their lineages lack put within a group that they have, if there is one."""
        if taxon in self._groups_of or group not in self._groups_of:
            return self
        return self + TaxonRules(lineage=frozenset({Membership(taxon, group)}))


def _shipped_rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (SHIPPED / name).read_text(encoding="utf-8").splitlines()[1:]]


@cache
def shipped_rules() -> TaxonRules:
    """The copy of GO's constraints and lineages that comes with gofunc."""
    constraints = [Constraint(term, cast(Kind, kind), taxon) for term, kind, taxon in _shipped_rows("constraints.tsv")]
    lineage = [
        Membership(taxon, group) for taxon, _, within in _shipped_rows("taxa.tsv") for group in within.split("|")
    ]
    return TaxonRules(frozenset(constraints), frozenset(lineage))


@cache
def scientific_names() -> Mapping[str, str]:
    """NCBI's name for each taxon in that copy."""
    return {taxon: name for taxon, name, _ in _shipped_rows("taxa.tsv") if name}


@cache
def is_group(taxon: str) -> bool:
    """Whether our copy knows a taxon to be wider than a species. It has no ranks, so this goes by the names.

    >>> [is_group(taxon) for taxon in ("4751", "5052", "4896", "284812", "999999999")]
    [True, True, False, False, False]
    """
    names = scientific_names()
    return taxon in names and not any(
        _BINOMIAL.fullmatch(names.get(one, "")) for one in shipped_rules().lineage_of(taxon)
    )


def completed(given: TaxonRules) -> TaxonRules:
    """A user's rules, with our copy standing in for the constraints or the lineages if they lack either."""
    if given.constraints and given.lineage:
        return given
    joined = TaxonRules(lineage=shipped_rules().lineage | given.lineage)
    # A taxon whose lineage breaks off would seem to lie outside every group that the constraints name.
    lineage = frozenset(step for step in joined.lineage if _ROOT in joined.lineage_of(step.group))
    return TaxonRules(given.constraints or shipped_rules().constraints, lineage)


def read_taxon_rules(path: Path) -> TaxonRules:
    """Read taxon constraints, lineages or both.

    Parameters
    ----------
    path
        An OBO file, or GO's never_in_taxon.tsv or only_in_taxon.tsv.

    Returns
    -------
    TaxonRules
    """
    is_obo = re.search(r"^\[Term\]", peek(path), re.MULTILINE)
    rules = _from_obo(path) if is_obo else _from_table(path)
    if not rules.constraints and not rules.lineage:
        raise refuse(path, "it holds no taxon constraints or lineages", "Give one of GO's taxon files")
    return rules


def _from_obo(path: Path) -> TaxonRules:
    # Only ids matter here, and these files refer to terms that they lack, which pronto refuses.
    constraints = set()
    lineage = set()
    stanza_id = ""
    for block in text_blocks(path, MAX_WHOLE):
        for tag, value in _USED_LINE.findall(block):
            words = value.split()
            first_word = words[0] if words else ""
            if tag == "id":
                stanza_id = first_word
                continue
            mentioned = re.search(_TAXON, value)
            if not mentioned:
                continue
            taxon = _taxon_name(mentioned[0])
            if stanza_id.startswith("GO:") and first_word in _RELATIONS:
                constraints.add(Constraint(stanza_id, _RELATIONS[first_word], taxon))
            elif tag == "is_a" and re.fullmatch(_TAXON, stanza_id):
                lineage.add(Membership(_taxon_name(stanza_id), group=taxon))
            elif tag == "union_of" and re.fullmatch(_TAXON, stanza_id):
                lineage.add(Membership(taxon, group=_taxon_name(stanza_id)))
    return TaxonRules(frozenset(constraints), frozenset(lineage))


def _from_table(path: Path) -> TaxonRules:
    cells = next(read_cells(path))
    # The two tables have the same columns: only the file's name tells them apart.
    kinds = [kind for kind in _KINDS if kind in path.name.lower()]
    constraints = set()
    for term_id, taxon_id in zip(cells.column(_TERM_COLUMN), cells.column(_TAXON_COLUMN), strict=True):
        if not re.fullmatch(_TAXON, taxon_id):
            continue
        if len(kinds) != 1:
            cause = "its name does not say which constraint it lists"
            raise refuse(path, cause, "Name it never_in_taxon.tsv or only_in_taxon.tsv")
        constraints.add(Constraint(term_id, kinds[0], _taxon_name(taxon_id)))
    return TaxonRules(frozenset(constraints))


def _taxon_name(taxon_id: str) -> str:
    """One spelling for a taxon or a union, of the several that GO's files use.

    >>> [_taxon_name(text) for text in ("NCBITaxon:Union_0000004", "NCBITaxon_Union:0000004", "NCBITaxon:2")]
    ['union 4', 'union 4', '2']
    """
    number = int(re.findall(r"\d+", taxon_id)[-1])
    return f"union {number}" if "Union" in taxon_id else str(number)
