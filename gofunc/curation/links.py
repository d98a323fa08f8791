"""Addresses of the pages that curators look things up on. Ids are quoted, so they stay ids."""

from urllib.parse import quote

MOST_PAPERS = 50
"""How many papers one link lists, so that its address stays short."""
_ALLIANCE = "https://www.alliancegenome.org/gene/"
_AMIGO = "https://amigo.geneontology.org/amigo/"
_PUBMED_SEARCH = "https://pubmed.ncbi.nlm.nih.gov/?term="
_GENE_PAGES = {
    "UniProtKB": "https://www.uniprot.org/uniprotkb/",
    "UniProt": "https://www.uniprot.org/uniprotkb/",
    "SGD": "https://www.yeastgenome.org/locus/",
    "PomBase": "https://www.pombase.org/gene/",
    "NCBIGene": "https://www.ncbi.nlm.nih.gov/gene/",
    "ZFIN": "https://zfin.org/",
    "MGI": _ALLIANCE,  # MGI's ids carry their own prefix
    "RGD": f"{_ALLIANCE}RGD:",
    "FB": f"{_ALLIANCE}FB:",
    "WB": f"{_ALLIANCE}WB:",
    "Xenbase": f"{_ALLIANCE}Xenbase:",
}


def _gene_page(db: str, gene_id: str) -> str:
    """The gene's page in its own database if we know that, or else in AmiGO."""
    in_amigo = f"{_AMIGO}gene_product/{quote(db, safe='')}:"
    return _GENE_PAGES.get(db, in_amigo) + quote(gene_id, safe=":")


def links_for(db: str, gene: str, symbol: str, term: str, term_name: str) -> dict[str, str]:
    """Find the pages about a suggestion.

    Parameters
    ----------
    db, gene
        The gene's database and id. With no database there is no link to the gene.
    symbol
        The gene's symbol, to search PubMed for.
    term, term_name
        The term's id and name.

    Returns
    -------
    dict
        Each address, by its link's text.

    Examples
    --------
    >>> links_for("SGD", "S000005290", "ATG3", "GO:0006914", "autophagy")["Gene"]
    'https://www.yeastgenome.org/locus/S000005290'
    """
    quoted_term = quote(term, safe=":")
    links = {"QuickGO": f"https://www.ebi.ac.uk/QuickGO/term/{quoted_term}", "AmiGO": f"{_AMIGO}term/{quoted_term}"}
    if db:
        links["Gene"] = _gene_page(db, gene)
    links["PubMed"] = _PUBMED_SEARCH + quote(f"{symbol} {term_name}", safe="")
    return links


def papers_link(references: str) -> str | None:
    """Find PubMed's page of some papers.

    Parameters
    ----------
    references
        Separated by a comma and a space.

    Returns
    -------
    str or None
        The address, or None if no reference is a PMID.

    Examples
    --------
    >>> papers_link("PMID:1, GO_REF:0000002, PMID:23")
    'https://pubmed.ncbi.nlm.nih.gov/?term=1,23'
    """
    numbers = []
    for reference in references.split(", "):
        prefix, _, number = reference.partition(":")
        if prefix == "PMID" and number.isdigit():
            numbers.append(number)
    if not numbers:
        return None
    return _PUBMED_SEARCH + ",".join(numbers[:MOST_PAPERS])
