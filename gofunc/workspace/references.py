"""Downloading the reference species that a new proteome is annotated from."""

import gzip
from collections.abc import Sequence
from pathlib import Path

from gofunc.common.errors import InputError
from gofunc.common.work import Progress, silent
from gofunc.workspace import diamond, fetch
from gofunc.workspace.inputs import RoleFile
from gofunc.workspace.loading import load_annotations, load_ontology
from gofunc.workspace.stored_files import keep, keep_copy


def _annotated_sequences(export: Path, gene_ids: Sequence[str]) -> Path:
    """Store as FASTA the proteins of a UniProt export that are genes of a release.

    UniProt lists several entries for most genes. The others have no terms to give, and would crowd the hits.
    """
    sequences = diamond.sequences_of(export)
    records = [f">{gene}\n{sequences[gene]}\n" for gene in gene_ids if gene in sequences]
    if not records:
        raise InputError(f"{export.name} has none of the proteins that GO annotates. Upload the sequences yourself.")
    return keep(f"{export.stem}.fasta.gz", gzip.compress("".join(records).encode(), mtime=0))


def fetch_references(organisms: Sequence[str], progress: Progress = silent) -> list[RoleFile]:
    """Get and store today's ontology, and each organism's annotations with the sequences of their proteins."""
    ontology_path, *paths = (path for _, path in fetch.fetch(fetch.plan_references(organisms), progress))
    progress(1, "Reading the files")
    ontology = load_ontology(ontology_path)
    files = [RoleFile("ontologies", keep_copy(ontology_path))]
    for annotations, export in zip(paths[::2], paths[1::2], strict=True):
        gene_ids = load_annotations(annotations, ontology).ids.tolist()
        files.append(RoleFile("other_species", keep_copy(annotations)))
        files.append(RoleFile("other_sequences", _annotated_sequences(export, gene_ids)))
    return files
