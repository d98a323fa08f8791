"""Genes' ids as a with/from cell gives them."""

import re

import numpy as np

from gofunc.common.arrays import Array
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations

_PREFIXES_TODAY = {
    "uniprot": "UniProtKB",
    "uniprotkb": "UniProtKB",
    "uniprotkb/swiss-prot": "UniProtKB",
    "uniprotkb/trembl": "UniProtKB",
    "swiss-prot": "UniProtKB",
    "trembl": "UniProtKB",
    "sptr": "UniProtKB",
    "genedb_spombe": "PomBase",
    "flybase": "FB",
    "wormbase": "WB",
    "ddb": "dictyBase",
    "mgd": "MGI",
    "geneid": "NCBIGene",
    "ncbi_gene": "NCBIGene",
}
"""How GO's db-xrefs.yaml spells the databases that older files name otherwise, by their name in lower case."""
_UNIPROT_ACCESSION = re.compile(r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2}")


def prefixed_id(db: str, gene_id: str) -> str:
    """A gene as a with/from cell names it, or an empty string if there is no telling its database.

    >>> prefixed_id("UniProt", "P04637"), prefixed_id("MGI", "MGI:98834"), prefixed_id("", "tp53")
    ('UniProtKB:P04637', 'MGI:MGI:98834', '')
    """
    if not db:
        if _UNIPROT_ACCESSION.fullmatch(gene_id):
            return f"UniProtKB:{gene_id}"
        db, _, gene_id = gene_id.partition(":")
    db = _PREFIXES_TODAY.get(db.lower(), db)
    local_id = gene_id.removeprefix(f"{db}:").removeprefix(f"{db}:")
    if not local_id or re.search(r"[\s|,]", db + local_id):
        return ""
    # MGI's own ids begin with MGI:, so GO writes it twice.
    return f"MGI:MGI:{local_id}" if db == "MGI" else f"{db}:{local_id}"


@once_per_object
def prefixed_ids(release: Annotations) -> Array:
    """`prefixed_id` for each of a release's genes."""
    databases = release.genes["db"].tolist()
    pairs = zip(databases, release.ids.tolist(), strict=True)
    return np.array([prefixed_id(db or release.db, gene_id) for db, gene_id in pairs], object)
