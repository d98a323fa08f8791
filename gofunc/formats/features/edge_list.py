"""A network that a person wrote as two columns of ids, with an optional weight."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.formats.cells import ABSENT, Cells
from gofunc.formats.columns import numbers, plain
from gofunc.formats.fasta import accession
from gofunc.formats.features.contents import FeatureContents
from gofunc.formats.features.networks import EdgeBlock, edge_table, gather_edges

LEAST_SHARE_IN_BOTH_COLUMNS = 0.1
"""Of a network's rows, at least this share have a partner that is also in the first column. No domain ever is."""
_TWO_ENDS = r"(\w*?)(1|a|one)(\w*) \1(2|b|two)\3|source target|bait prey|from to|\w+ (partner|interactor)\w*"
_HEADER_WORDS = r"gene|prot|node|orf|id|symbol|name|interact|partner|source|bait|from"
_NOT_PARTNERS = r"ortholog|homolog|query|subject|qseqid|sseqid"
_WEIGHT = r"\w*(weight|score|confidence)"


def _is_mostly_one_set(first: pd.Series, second: pd.Series) -> bool:
    is_self = first == second
    # A search hits each protein itself, and a table of orthologs repeats most symbols. Few proteins bind themselves.
    if 2 * is_self.sum() > first.nunique():
        return False
    return bool((second.isin(first.unique()) & ~is_self).mean() >= LEAST_SHARE_IN_BOTH_COLUMNS)


def read_edge_list(path: Path, cells: Cells) -> FeatureContents | None:
    """Read two columns of ids with an optional weight, or give None.

    The header tells it from a table of genes and features, or else the same ids occur in both columns.
    """
    cells = cells[int(np.argmax(cells.widths > 1)) :] if len(cells) else cells
    if not len(cells):
        return None
    header = [plain(cell) for cell in cells.row(0)]
    if re.search(_NOT_PARTNERS, " ".join(header)):
        return None
    is_headed = bool(re.fullmatch(_TWO_ENDS, " ".join(header[:2]))) and not _are_ids(cells)
    rows = cells[int(is_headed) :].without_comments("#")
    ids = [rows.column(0), rows.column(1)]
    if not len(rows) or not (is_headed or (np.median(rows.widths) <= 3 and _is_mostly_one_set(*ids))):
        return None
    named = [position for position, name in enumerate(header) if is_headed and re.fullmatch(_WEIGHT, name)]
    weights = numbers(rows.column(named[-1] if named else ABSENT if is_headed else 2))
    if 2 * np.isfinite(weights).sum() <= len(rows):
        weights = np.ones(len(rows))
    is_weighed = np.isfinite(weights) & (weights > 0)
    values = pd.Series(weights / weights[is_weighed].max(initial=0) if is_weighed.any() else weights)
    no_taxon = rows.column(ABSENT)
    faults = {"its weight is not a positive number": pd.Series(~is_weighed)}
    block = EdgeBlock(edge_table([accession(side) for side in ids], [no_taxon, no_taxon], values), faults)
    return gather_edges(path, "network table", [(rows, block)])


def _are_ids(cells: Cells) -> bool:
    """Whether the first row names genes, such as TUB1 and TUB2, and only looks like a header."""
    first_row = cells.row(0)[:2]
    has_a_headers_word = re.search(_HEADER_WORDS, plain("".join(first_row)))
    below = pd.concat([cells[1:].column(0), cells[1:].column(1)])
    return not has_a_headers_word or bool(below.isin(first_row).any())
