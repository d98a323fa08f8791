"""The tables of genes and their terms that R's packages for enrichment read."""

import pandas as pd

from gofunc.formats.sheets import tsv


def topgo(pairs: pd.DataFrame) -> bytes:
    r"""What topGO's `readMappings` reads: no header, and on each line a gene, a tab and its terms.

    >>> topgo(pd.DataFrame({"gene": ["a", "a"], "term": ["GO:0000002", "GO:0000001"]}))
    b'a\tGO:0000001, GO:0000002\n'
    """
    terms_by_gene = pairs.sort_values(["gene", "term"]).groupby("gene", as_index=False)["term"].agg(", ".join)
    _header, _, rows = tsv(terms_by_gene).partition(b"\n")
    return rows


def clusterprofiler(pairs: pd.DataFrame) -> bytes:
    """Term, gene and name: the first two are clusterProfiler's TERM2GENE, and the outer two its TERM2NAME."""
    return tsv(pairs[["term", "gene", "name"]].sort_values(["term", "gene"]))
