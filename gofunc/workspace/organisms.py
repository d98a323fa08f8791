"""The organisms that GO publishes a file for: its name until May 2026, its name since, and NCBI's taxon."""

ORGANISMS = {
    "human": ("goa_human", "HUMAN-uniprot", 9606),
    "mouse": ("mgi", "MOUSE-mod", 10090),
    "rat": ("rgd", "RAT-mod", 10116),
    "cow": ("goa_cow", "BOVIN-uniprot", 9913),
    "dog": ("goa_dog", "CANLF-uniprot", 9615),
    "pig": ("goa_pig", "PIG-uniprot", 9823),
    "chicken": ("goa_chicken", "CHICK-uniprot", 9031),
    "zebrafish": ("zfin", "DANRE-mod", 7955),
    "fly": ("fb", "DROME-mod", 7227),
    "worm": ("wb", "CAEEL-mod", 6239),
    "yeast": ("sgd", "YEAST-mod", 559292),
    "pombe": ("pombase", "SCHPO-mod", 284812),
    "arabidopsis": ("tair", "ARATH-mod", 3702),
    "dictyostelium": ("dictybase", "DICDI-mod", 44689),
    "ecoli": ("ecocyc", "ECOLI-mod", 83333),
}


def organism_name(taxon: str) -> str:
    """
    >>> organism_name("7955"), organism_name("1")
    ('zebrafish', 'taxon 1')
    """
    return next((name for name, (*_, number) in ORGANISMS.items() if str(number) == taxon), taxon and f"taxon {taxon}")
