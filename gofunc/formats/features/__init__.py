"""Feature files, recognised by their content. Each format has a module, and each reader gives `FeatureContents`."""

from itertools import chain
from pathlib import Path

from gofunc.formats.cells import read_cells
from gofunc.formats.fasta import is_fasta
from gofunc.formats.features.blast import BLAST_TABLE
from gofunc.formats.features.contents import FeatureContents
from gofunc.formats.features.edge_list import read_edge_list
from gofunc.formats.features.entry_list import read_entry_list
from gofunc.formats.features.gene_table import read_headed_table, read_headless_table
from gofunc.formats.features.hdf5 import is_hdf5, read_hdf5
from gofunc.formats.features.interproscan import INTERPROSCAN
from gofunc.formats.features.networks import read_network_download
from gofunc.formats.features.ortholog_table import read_ortholog_table
from gofunc.formats.features.protein2ipr import PROTEIN2IPR
from gofunc.formats.features.sequences import read_sequences
from gofunc.formats.features.uniprot import read_uniprot_export
from gofunc.formats.source import is_workbook, refuse

PROGRAM_OUTPUTS = [INTERPROSCAN, BLAST_TABLE, PROTEIN2IPR]
"""Formats with fixed columns, which are known by the look of their rows."""
TABLE_READERS = [
    read_entry_list,
    read_uniprot_export,
    read_headed_table,
    read_ortholog_table,
    read_edge_list,
    read_headless_table,
]
"""Readers that give None for a table that is not theirs, from the most particular to the least."""
ROWS_TO_RECOGNISE = 200
"""How far into a file a program's first row may be. Banners and comments come before it."""


def read_contents(path: Path) -> FeatureContents:
    """Read a feature file in any of the formats of this package.

    Parameters
    ----------
    path
        The file, plain or compressed. Its name plays no part.

    Returns
    -------
    FeatureContents
        Its tables under its own protein ids, with a report of what became of each row.
    """
    if is_fasta(path):
        return read_sequences(path)
    if not is_workbook(path) and is_hdf5(path):
        return read_hdf5(path)
    if network := read_network_download(path):
        return network
    blocks = read_cells(path, "|".join(output.line_pattern for output in PROGRAM_OUTPUTS))
    first_block = next(blocks)
    for output in PROGRAM_OUTPUTS:
        is_row = output.is_row(first_block[:ROWS_TO_RECOGNISE]).to_numpy()
        if is_row.any():
            from_first_row = first_block[int(is_row.argmax()) :]
            return output.read(path, chain([from_first_row], blocks))
    for read_table in TABLE_READERS:
        contents = read_table(path, first_block)
        if contents is not None:
            return contents
    raise refuse(
        path,
        "this is not a feature file that we know",
        "Give InterProScan TSV, a UniProt export, protein2ipr, a BLAST table, FASTA, a network, HDF5 embeddings, "
        "or columns 'gene' and 'feature'",
    )
