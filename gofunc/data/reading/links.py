"""Links from a GPI file or an id map."""

from pathlib import Path

from gofunc.data.links import Links
from gofunc.formats.links import read_link_table


def read_links(path: Path) -> Links:
    """Read other ids for the same genes.

    Parameters
    ----------
    path
        A GPI 1.2 or 2.0 file, or a table in which each row lists ids of one gene.

    Returns
    -------
    Links
    """
    table = read_link_table(path)
    if table.genes is None:
        return Links(table.pairs, reports=(table.report,))
    return Links(table.pairs, table.genes, (table.report,))
