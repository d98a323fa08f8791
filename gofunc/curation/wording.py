"""Genes, evidence codes and relations as parts of a sentence."""

from collections.abc import Sequence

from gofunc.data.annotations import Annotations
from gofunc.formats.organisms import species_name

MOST_LISTED = 3
"""Names in one sentence. The rest are counted."""

_METHODS = {
    "EXP": "experiment",
    "IDA": "direct assay",
    "IPI": "physical interaction",
    "IMP": "mutant phenotype",
    "IGI": "genetic interaction",
    "IEP": "expression pattern",
    "HTP": "high-throughput experiment",
    "HDA": "high-throughput direct assay",
    "HMP": "high-throughput mutant phenotype",
    "HGI": "high-throughput genetic interaction",
    "HEP": "high-throughput expression pattern",
    "TAS": "author statement",
    "NAS": "author statement",
}
VERBS = {
    "enables": "has",
    "contributes_to": "contributes to",
    "involved_in": "is involved in",
    "acts_upstream_of": "acts upstream of",
    "acts_upstream_of_positive_effect": "acts upstream of, and promotes,",
    "acts_upstream_of_negative_effect": "acts upstream of, and inhibits,",
    "acts_upstream_of_or_within": "acts upstream of or within",
    "acts_upstream_of_or_within_positive_effect": "acts upstream of or within, and promotes,",
    "acts_upstream_of_or_within_negative_effect": "acts upstream of or within, and inhibits,",
    "part_of": "is part of",
    "located_in": "is located in",
    "is_active_in": "is active in",
    "colocalizes_with": "colocalizes with",
}
"""What goes between a gene and a term, by relation."""


def method_in_words(code: str) -> str:
    """What can follow "by" for an experimental code or an author's statement."""
    return _METHODS[code]


def species_in_words(release: Annotations) -> str:
    """The name of a release's species, or else of its file."""
    return species_name(release.taxon) or release.name


def gene_in_words(release: Annotations, gene: int, *, beside: Annotations) -> str:
    """A gene's symbol, after its species if that is not the species of `beside`."""
    symbol = release.symbols.array[gene]
    return symbol if release is beside else f"{species_in_words(release)} {symbol}"


def listed(names: Sequence[str], total: int | None = None) -> str:
    """The first few names, and how many more there are of `total`, which by default is all of them.

    >>> listed(["a"]), listed(["a", "b", "c"]), listed(["a", "b", "c", "d", "e"])
    ('a', 'a, b and c', 'a, b, c and 2 more')
    """
    parts = list(names[:MOST_LISTED])
    left_out = (len(names) if total is None else total) - len(parts)
    if left_out > 0:
        parts.append(f"{left_out:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
