"""The organisms that GO publishes a file for, and their names."""

from typing import NamedTuple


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
