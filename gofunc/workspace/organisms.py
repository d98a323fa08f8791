"""The organisms that projects are of. The names live a layer down, where the evidence's sentences can use them too."""

from gofunc.formats.organisms import ORGANISMS, organism_name, species_name

__all__ = ["ORGANISMS", "organism_name", "species_name"]
