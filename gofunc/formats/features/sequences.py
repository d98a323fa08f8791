"""A FASTA file as a source of features."""

from pathlib import Path

from gofunc.formats.fasta import read_fasta
from gofunc.formats.features.contents import FeatureContents


def read_sequences(path: Path) -> FeatureContents:
    """Read the sequences, with the gene symbols in their headers as aliases."""
    records, report = read_fasta(path)
    return FeatureContents(
        report,
        sequences=dict(zip(records["protein"], records["sequence"], strict=True)),
        aliases=records[["protein", "symbol"]].set_axis(["id", "alias"], axis=1),
    )
