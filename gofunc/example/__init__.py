"""The bundled example: zebrafish's Swiss-Prot proteins, September 2014 to January 2019. See CREDITS.md."""

from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.ontology import Ontology
from gofunc.workspace.example_files import FOLDER, INPUTS, PROTEOME
from gofunc.workspace.loaded import load

__all__ = ["CREDIT", "FOLDER", "INPUTS", "PROTEOME", "PROTEOME_CREDIT", "dataset", "latest", "ontology", "releases"]

CREDIT = (
    "Zebrafish Swiss-Prot proteins, September 2014 to January 2019, with the ontologies of October 2014 and January "
    "2019, and a slice of the human and mouse annotations of September 2014. From the Gene Ontology Consortium and "
    "UniProt, CC BY 4.0."
)
PROTEOME_CREDIT = (
    "Zebrafish Swiss-Prot proteins, as if nobody had annotated them, with a slice of the human annotations and "
    "sequences of 2014 as their reference. It needs no DIAMOND. From the Gene Ontology Consortium and UniProt, "
    "CC BY 4.0."
)
_FOR_BACKTESTS = INPUTS.on_ontology(INPUTS.ontologies[0])


def ontology() -> Ontology:
    """The ontology of October 2014, which is the older release's."""
    return load(_FOR_BACKTESTS).ontology


def releases() -> tuple[Annotations, Annotations]:
    """The older and the newer release, both on the older one's ontology, for a back-test."""
    return load(_FOR_BACKTESTS).pair


def dataset() -> Dataset:
    """The older release with its features, human and mouse."""
    return load(_FOR_BACKTESTS).dataset(backtest=True)


def latest() -> Annotations:
    """The newer release on the ontology of January 2019, to discover what it lacks."""
    return load(INPUTS).latest
