"""Addresses of the pages that curators look things up on. Ids are quoted, so they stay ids."""

from urllib.parse import quote

_ALLIANCE = "https://www.alliancegenome.org/gene/"
_GENE_PAGES = {
    "UniProtKB": "https://www.uniprot.org/uniprotkb/",
    "UniProt": "https://www.uniprot.org/uniprotkb/",
    "SGD": "https://www.yeastgenome.org/locus/",
    "PomBase": "https://www.pombase.org/gene/",
    "NCBIGene": "https://www.ncbi.nlm.nih.gov/gene/",
    "ZFIN": "https://zfin.org/",
    "MGI": _ALLIANCE,
    **{db: f"{_ALLIANCE}{db}:" for db in ("RGD", "FB", "WB", "Xenbase")},
}


def links_for(db: str, gene: str, symbol: str, term: str, term_name: str) -> dict[str, str]:
    """
    >>> links_for("SGD", "S000005290", "ATG3", "GO:0006914", "autophagy")["Gene"]
    'https://www.yeastgenome.org/locus/S000005290'
    """
    gene_page = _GENE_PAGES.get(db, f"https://amigo.geneontology.org/amigo/gene_product/{quote(db, safe='')}:")
    return {
        "QuickGO": f"https://www.ebi.ac.uk/QuickGO/term/{quote(term, safe=':')}",
        "AmiGO": f"https://amigo.geneontology.org/amigo/term/{quote(term, safe=':')}",
        **({"Gene": gene_page + quote(gene, safe=":")} if db else {}),
        "PubMed": f"https://pubmed.ncbi.nlm.nih.gov/?term={quote(f'{symbol} {term_name}', safe='')}",
    }


def papers_link(references: str) -> str | None:
    """PubMed's page of the papers in a list of references."""
    numbers = [part[5:] for part in references.split(", ") if part.startswith("PMID:") and part[5:].isdigit()]
    return f"https://pubmed.ncbi.nlm.nih.gov/?term={','.join(numbers[:50])}" if numbers else None
