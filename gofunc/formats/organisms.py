"""The organisms that GO publishes a file for, and their names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gofunc.common.errors import InputError


class Organism(NamedTuple):
    old_file: str
    """Its file's name in GO's releases until May 2026."""
    file: str
    """Its file's name since then."""
    taxon: int
    """NCBI's number for it, as GO's files give it today."""
    other_taxa: tuple[int, ...] = ()
    """The numbers of its species or reference strain, which other files give."""


ORGANISMS = {
    "human": Organism("goa_human", "HUMAN-uniprot", 9606),
    "mouse": Organism("mgi", "MOUSE-mod", 10090),
    "rat": Organism("rgd", "RAT-mod", 10116),
    "cow": Organism("goa_cow", "BOVIN-uniprot", 9913),
    "dog": Organism("goa_dog", "CANLF-uniprot", 9615),
    "pig": Organism("goa_pig", "PIG-uniprot", 9823),
    "chicken": Organism("goa_chicken", "CHICK-uniprot", 9031),
    "zebrafish": Organism("zfin", "DANRE-mod", 7955),
    "fly": Organism("fb", "DROME-mod", 7227),
    "worm": Organism("wb", "CAEEL-mod", 6239),
    "yeast": Organism("sgd", "YEAST-mod", 559292, (4932,)),
    "pombe": Organism("pombase", "SCHPO-mod", 284812, (4896,)),
    "arabidopsis": Organism("tair", "ARATH-mod", 3702),
    "dictyostelium": Organism("dictybase", "DICDI-mod", 44689, (352472,)),
    "ecoli": Organism("ecocyc", "ECOLI-mod", 83333, (511145, 562)),
}
_NAMES = {str(taxon): name for name, organism in ORGANISMS.items() for taxon in (organism.taxon, *organism.other_taxa)}
_DISPLAYED_AS = {
    "fly": "fruit fly",
    "worm": "C. elegans",
    "yeast": "budding yeast",
    "pombe": "fission yeast",
    "arabidopsis": "Arabidopsis",
    "dictyostelium": "Dictyostelium",
    "ecoli": "E. coli",
}


def organism_name(taxon: str) -> str:
    """A key that a species shares with its reference strain. It is empty if the taxon is.

    >>> organism_name("4932"), organism_name("559292"), organism_name("1")
    ('yeast', 'yeast', 'taxon 1')
    """
    return _NAMES.get(taxon, f"taxon {taxon}") if taxon else ""


def species_name(taxon: str) -> str:
    """A taxon's name for display: the everyday one, or else NCBI's. It is empty if the taxon is.

    >>> species_name("4896"), species_name("1423"), species_name("999999999")
    ('fission yeast', 'Bacillus subtilis', 'NCBI taxon 999999999')
    """
    from gofunc.formats.taxa import scientific_names  # here, so that the command line's help starts without pandas

    if name := _NAMES.get(taxon):
        return _DISPLAYED_AS.get(name, name)
    return scientific_names().get(taxon, f"NCBI taxon {taxon}") if taxon else ""


def taxon_named(text: str | int) -> str:
    """NCBI's number for an organism or a group, given that number, its scientific name or its everyday name.

    >>> taxon_named("taxon:4896"), taxon_named("fission yeast"), taxon_named("danio rerio"), taxon_named("Fungi")
    ('4896', '284812', '7955', '4751')
    """
    from gofunc.formats.taxa import scientific_names

    wanted = " ".join(str(text).replace("_", " ").split()).casefold()
    if number := re.fullmatch(r"(?:(?:ncbi)? ?(?:taxon|txid):? ?)?0*([1-9]\d*)", wanted):
        return number[1]
    by_name = {name.casefold(): taxon for taxon, name in scientific_names().items() if taxon.isdigit()}
    for name, organism in ORGANISMS.items():
        by_name[name] = by_name[_DISPLAYED_AS.get(name, name).casefold()] = str(organism.taxon)
    if wanted in by_name:
        return by_name[wanted]
    raise InputError(
        f"gofunc does not know the organism '{text}'. Give NCBI's number for it, a group that holds it (such as "
        "Fungi, Metazoa, Viridiplantae or Bacteria), or both."
    )


class Placed(NamedTuple):
    """NCBI's numbers for a proteome's organism, and for a group that was named beside it. Either may be empty."""

    taxon: str = ""
    group: str = ""


def organism_named(names: Sequence[str | int]) -> Placed:
    """Read one taxon, or a species and a group that holds it, in either order.

    >>> organism_named(["Fungi", 5062]), organism_named(["Fungi"])
    (Placed(taxon='5062', group='4751'), Placed(taxon='4751', group=''))
    """
    from gofunc.formats.taxa import is_group, shipped_rules

    taxa = sorted(set(map(taxon_named, names)), key=is_group)
    if len(taxa) < 2:
        return Placed(*taxa)
    if list(map(is_group, taxa)) != [False, True]:
        raise InputError(
            "A proteome is of one organism. Name one taxon, or a species and one group that holds it, such as Fungi."
        )
    species, group = taxa
    if group not in shipped_rules().placing(species, group).lineage_of(species):
        raise InputError(f"The group {species_name(group)} does not hold {species_name(species)}. Leave the group out.")
    return Placed(species, group)
