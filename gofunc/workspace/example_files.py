"""The bundled example's files, which make two projects of their own."""

from pathlib import Path

from gofunc.workspace.inputs import Inputs
from gofunc.workspace.stored_files import keep_copy, known_checksum

FOLDER = Path(__file__).parents[1] / "example"
PROJECT_NAME = "example"
PROTEOME_PROJECT_NAME = "example proteome"
TAXON = "7955"
INPUTS = Inputs(
    ontologies=(FOLDER / "go-2014-10.obo.xz", FOLDER / "go-2019-01.obo.xz"),
    older=FOLDER / "zebrafish-2014-09.gaf.xz",
    newer=FOLDER / "zebrafish-2019-01.gaf.xz",
    features=(
        FOLDER / "zebrafish-interpro-2014.tsv.xz",
        FOLDER / "zebrafish-diamond-2014.tsv.xz",
        FOLDER / "zebrafish-sequences-2014.fasta.xz",
    ),
    other_species=(FOLDER / "human-2014-09.gaf.xz", FOLDER / "mouse-2014-09.gaf.xz"),
)
PROTEOME = Inputs(
    ontologies=(FOLDER / "go-2019-01.obo.xz",),
    proteome=FOLDER / "zebrafish-proteome.fasta.xz",
    other_species=(FOLDER / "human-2014-09.gaf.xz",),
    other_sequences=(FOLDER / "human-sequences-2014.fasta.xz",),
    features=(FOLDER / "hits-in-human-2014.tsv.xz",),
    taxon=(TAXON,),
)
"""The same proteins as a new proteome. Its table of hits stands in for DIAMOND."""


def is_on_example(inputs: Inputs) -> bool:
    """Whether the latest release or the proteome of some inputs is one of the example's, under any name."""
    if inputs.latest is None:
        return False
    releases = [path for path in (INPUTS.older, INPUTS.newer, PROTEOME.proteome) if path]
    return known_checksum(inputs.latest) in map(known_checksum, releases)


def stored(*, proteome: bool) -> Inputs:
    """The files of one of the two projects, copied into the workspace."""
    return (PROTEOME if proteome else INPUTS).moved(keep_copy)


def completed(inputs: Inputs, *, proteome: bool = False) -> Inputs:
    """All of the example's files, stored, and those of some stored inputs that are not among them."""
    bundled = stored(proteome=proteome)
    checksums = set(map(known_checksum, bundled.paths()))
    return bundled.adding(file for file in inputs.files() if known_checksum(file.path) not in checksums)
