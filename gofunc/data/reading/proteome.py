"""From a FASTA file to a proteome."""

from pathlib import Path

import pandas as pd

from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.ontology import Ontology
from gofunc.data.proteome import Proteome, SequenceFile, no_rows
from gofunc.formats.fasta import is_fasta, read_fasta, refuse_nucleotides
from gofunc.formats.source import refuse

NUCLEOTIDE_SHARE = 0.9
"""The letters of DNA and RNA make up about a quarter of a protein, and nearly all of a sequence of bases."""
SHORTEST_NUCLEOTIDES = 30
"""A shorter peptide may well consist of those letters alone."""
_WANTED = "Give a FASTA file of amino acids, such as the proteins that a gene finder predicts"
_SYMBOL = r"(?:\bgene_symbol:|\[gene=)([^\s\]]+)"
"""As Ensembl and NCBI write it. UniProt's is read with the file."""
_AFTER_THE_NAME = r"\s*(?:\bOS=|\[[A-Za-z][^\]]*[ =:][^\]]*\]).*$"
"""The organism and the other fields that UniProt and NCBI put after a protein's name."""


def _are_nucleotides(sequences: pd.Series) -> pd.Series:
    lengths = sequences.str.len()
    other_letters = sequences.str.replace("[ACGTUN-]+", "", regex=True).str.len()
    return (lengths >= SHORTEST_NUCLEOTIDES) & (other_letters <= (1 - NUCLEOTIDE_SHARE) * lengths)


def _genes(records: pd.DataFrame, taxon: str) -> pd.DataFrame:
    headers = records["header"]
    descriptions = headers.str.replace(r"^\S+\s*", "", regex=True)
    names = descriptions.str.replace(r"^pep .*?(?:\bdescription:|$)", "", regex=True)
    return pd.DataFrame(
        {
            "db": headers.str.match(r"(sp|tr|UniProtKB)\|").map({True: "UniProtKB", False: ""}),
            "symbol": records["symbol"].mask(records["symbol"] == "", headers.str.extract(_SYMBOL)[0].fillna("")),
            "name": names.str.replace(_AFTER_THE_NAME, "", regex=True).str.replace(r"\s+", " ", regex=True),
            "synonyms": "",
            "type": "protein",
            "taxon": taxon,
        },
        dtype=str,
    )


def _read_proteins(path: Path) -> tuple[pd.DataFrame, Report]:
    if not is_fasta(path):
        raise refuse(path, "it is not FASTA, whose first line starts with '>'", _WANTED)
    records, report = read_fasta(path)
    is_nucleotides = _are_nucleotides(records["sequence"])
    if records.empty:
        raise refuse(path, "it holds no protein sequences", _WANTED)
    if is_nucleotides.mean() > 1 / 2:
        raise refuse_nucleotides(path)
    report = report.adding("skipped", "nucleotides, not amino acids", records["line"][is_nucleotides].to_numpy())
    return records[~is_nucleotides], report


def read_sequence_file(path: Path) -> SequenceFile:
    """Read another species' proteins, from a FASTA file that is plain or compressed."""
    records, report = _read_proteins(path)
    aliases = records[["protein", "symbol"]].set_axis(["id", "alias"], axis=1)
    return SequenceFile(
        dict(zip(records["protein"].tolist(), records["sequence"].tolist(), strict=True)), aliases, report
    )


def read_proteome(path: Path, ontology: Ontology, taxon: str = "", group: str = "") -> Proteome:
    """Read the proteins that are to be annotated.

    Parameters
    ----------
    path
        A FASTA file of amino acids, plain or compressed.
    ontology
        The one that their terms will be from.
    taxon
        NCBI's number for the organism, if it is known.
    group
        That of a group that holds it, for an organism whose lineage is not known.

    Returns
    -------
    Proteome
        Its release's `report` counts the records that are empty, repeat an id or hold nucleotides.
    """
    records, report = _read_proteins(path)
    records = records.set_index("protein").sort_index().rename_axis(None)
    written_ids = pd.Index(records["header"].str.replace(r"\s.*", "", regex=True), dtype=str)
    release = Annotations(ontology, _genes(records, taxon), no_rows(), report)
    return Proteome(release, records["sequence"], written_ids, group=group)
