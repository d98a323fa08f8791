"""The bundled example: zebrafish's Swiss-Prot proteins, September 2014 to January 2019. See CREDITS.md."""

from functools import cache
from pathlib import Path

from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.ontology import Ontology
from gofunc.workspace import library
from gofunc.workspace.inputs import Inputs, Loaded

FOLDER = Path(__file__).parent
FILES = [
    ("ontology", FOLDER / "go-2014-10.obo.xz"),
    ("older", FOLDER / "zebrafish-2014-09.gaf.xz"),
    ("newer", FOLDER / "zebrafish-2019-01.gaf.xz"),
    ("features", FOLDER / "zebrafish-interpro-2014.tsv.xz"),
    ("features", FOLDER / "zebrafish-diamond-2014.tsv.xz"),
    ("features", FOLDER / "zebrafish-sequences-2014.fasta.xz"),
    ("other_species", FOLDER / "human-2014-09.gaf.xz"),
    ("other_species", FOLDER / "mouse-2014-09.gaf.xz"),
]
CREDIT = (
    "Zebrafish Swiss-Prot proteins, September 2014 to January 2019, with the ontology of October 2014 and a slice of "
    "the human and mouse annotations of September 2014. From the Gene Ontology Consortium and UniProt, CC BY 4.0."
)


@cache
def _loaded() -> Loaded:
    return Loaded(library.adding(Inputs(), FILES))


def ontology() -> Ontology:
    return _loaded().ontology


def releases() -> tuple[Annotations, Annotations]:
    """The older and the newer release."""
    return _loaded().pair


def dataset() -> Dataset:
    """The older release with its features, human and mouse."""
    return _loaded().dataset(backtest=True)


def load_into_workspace() -> Inputs:
    """Make the example the dashboard's inputs."""
    kept = [(role, library.keep(path.name, path.read_bytes())) for role, path in FILES]
    return library.change(lambda _: library.adding(Inputs(), kept))
