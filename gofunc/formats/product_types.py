"""Column 12 of a GAF, which says what kind of thing is annotated."""

PROTEIN = "protein"
COMPLEX = "protein-containing complex"
NCRNA = "ncRNA"
_NCRNA_KINDS = (
    "antisense_lncRNA", "antisense_RNA", "guide_RNA", "hammerhead_ribozyme", "lincRNA", "lncRNA", "miRNA", "piRNA",
    "ribozyme", "RNase_MRP_RNA", "RNase_P_RNA", "rRNA", "scaRNA", "scRNA", "siRNA", "snoRNA", "snRNA", "SRP_RNA",
    "telomerase_RNA", "tmRNA", "tRNA", "vault_RNA", "Y_RNA",
)  # fmt: skip
PRODUCT_TYPES = (PROTEIN, COMPLEX, NCRNA, *_NCRNA_KINDS)
"""The types that GO takes."""
_OLDER_NAMES = {
    "complex": COMPLEX, "protein_complex": COMPLEX, "macromolecular_complex": COMPLEX, "GO:0032991": COMPLEX,
    "protein_coding": PROTEIN, "protein_structure": PROTEIN, "mRNA": PROTEIN, "PR:000000001": PROTEIN,
    "SO:0001217": PROTEIN, "SO:0000655": NCRNA, "SO:0001263": NCRNA, "lnc_RNA": "lncRNA",
}  # fmt: skip
_BY_DATABASE = {"UniProtKB": PROTEIN, "PR": PROTEIN, "RNAcentral": NCRNA}


def _letters(name: str) -> str:
    return name.lower().replace("-", "_").replace(" ", "_").removesuffix("_gene")


_BY_SPELLING = {_letters(name): name for name in PRODUCT_TYPES}
_BY_SPELLING |= {_letters(older): name for older, name in _OLDER_NAMES.items()}


def product_type(stated: str, db: str) -> str:
    """One of `PRODUCT_TYPES` for what a release says of a gene, or an empty string if that does not tell.

    >>> [product_type(stated, "SGD") for stated in ("complex", "tRNA_gene", "sbRNA", "gene")]
    ['protein-containing complex', 'tRNA', 'ncRNA', '']
    >>> product_type("gene_product", "UniProtKB")
    'protein'
    """
    if db == "ComplexPortal":
        return COMPLEX
    spelling = _letters(stated.strip())
    return _BY_SPELLING.get(spelling) or (NCRNA if spelling.endswith("rna") else _BY_DATABASE.get(db, ""))
