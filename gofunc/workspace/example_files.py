"""The bundled example's files, which make a project of their own."""

from pathlib import Path

from gofunc.workspace.inputs import Inputs
from gofunc.workspace.stored_files import keep_copy, known_checksum

FOLDER = Path(__file__).parents[1] / "example"
PROJECT_NAME = "example"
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


def is_on_example(inputs: Inputs) -> bool:
    """Whether the latest release of some inputs is one of the example's, under any name."""
    if inputs.latest is None:
        return False
    releases = [path for path in (INPUTS.older, INPUTS.newer) if path]
    return known_checksum(inputs.latest) in map(known_checksum, releases)


def completed(inputs: Inputs) -> Inputs:
    """All of the example's files, stored, and those of some stored inputs that are not among them."""
    bundled = INPUTS.moved(keep_copy)
    checksums = set(map(known_checksum, bundled.paths()))
    return bundled.adding(file for file in inputs.files() if known_checksum(file.path) not in checksums)
