"""Which genes of two species are counterparts by their symbols, once sequences and domains have had their say.

Letter case is ignored, and the entries that share a symbol are one gene. An RNA is no protein's namesake.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, incidence, lookup, row_sizes, with_data
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import INTERPRO_ID, FeatureSet, cited_domains
from gofunc.data.product_kinds import product_kinds

COPY_SUFFIX = r"(?<=\d)[a-z]$|\.\d+$|(?<=[a-z]{3})[ab]$"
"""What may tell apart the copies of a duplicated gene, as in pax6a or hbae1.3."""
_MAY_BE_A_WORD = r"[a-z]{2}$"
"""A last letter that follows another may just be part of the name, as in Junb or fusA."""
NEAR_ENOUGH_FOR_A_NAMESAKE = 0.75
"""Of a gene's best bit score in a species. Names settle a close contest, but a distant namesake is a coincidence."""
MOST_CLASHES = 0.06
"""Two species name their genes alike if no more than this share of their namesakes have no domain in common.

Among vertebrates it is 1% to 3%, from fragments. Between two yeasts, or fly and human, it is about 15%.
"""


class Namesakes(NamedTuple):
    """Each is our entry × their entry, boolean."""

    same: Matrix
    """The two have one symbol."""
    copies: Matrix
    """One is named as a copy of the other, as pax6a is of PAX6."""


class _Genes(NamedTuple):
    symbols: pd.Index
    entries: Matrix
    """Symbol × the release's entries that have it."""
    of_entry: Array
    """Each entry's place in `symbols`, or -1."""

    @classmethod
    def of(cls, release: Annotations) -> "_Genes":
        lower = release.genes["symbol"].str.lower()
        of_entry, symbols = lower.where(lower != "").factorize()
        named = np.flatnonzero(of_entry >= 0)
        return cls(pd.Index(symbols), incidence(of_entry[named], named, (len(symbols), len(lower))), of_entry)


class _Verdict(NamedTuple):
    """Masks of some pairs of genes. A pair that the evidence does not cover is in neither."""

    agrees: Array
    contradicts: Array


def _copies(ours: pd.Index, theirs: pd.Index) -> pd.DataFrame:
    """The rows of `_pairs_by_name` in which our symbol is theirs with a suffix.

    A suffix marks a copy only if both genes lack a namesake. Junb is no copy of jun where our species has Jun, nor
    where theirs has junb or junba.
    """
    stems = ours.str.replace(COPY_SUFFIX, "", regex=True)
    their_stems = theirs.str.replace(COPY_SUFFIX, "", regex=True)
    is_copy = ~ours.isin(theirs) & ~ours.isin(their_stems) & stems.isin(theirs) & ~stems.isin(ours)
    pairs = pd.DataFrame({"ours": np.flatnonzero(is_copy), "theirs": theirs.get_indexer(stems[is_copy])})
    has_sibling = pairs["theirs"].duplicated(keep=False).to_numpy()
    return pairs.assign(is_copy=True, stands_alone=has_sibling | ~ours[is_copy].str.contains(_MAY_BE_A_WORD))


def _pairs_by_name(ours: pd.Index, theirs: pd.Index) -> pd.DataFrame:
    """`ours`, `theirs`, `is_copy`, and `stands_alone`: whether the names suffice if nothing else is known."""
    places = theirs.get_indexer(ours)
    same = pd.DataFrame({"ours": np.flatnonzero(places >= 0), "theirs": places[places >= 0]})
    their_copies = _copies(theirs, ours).rename(columns={"ours": "theirs", "theirs": "ours"})
    return pd.concat([same.assign(is_copy=False, stands_alone=True), _copies(ours, theirs), their_copies])


def _by_sequence(pairs: pd.DataFrame, ours: _Genes, theirs: _Genes, bits: Matrix) -> _Verdict:
    """A namesake should be about our gene's best hit. One that no gene hits may not have been searched."""
    hits = pd.DataFrame({"ours": ours.of_entry[entry_rows(bits)], "theirs": theirs.of_entry[bits.indices]})
    best_of_pair = pd.Series(bits.data).groupby([hits["ours"], hits["theirs"]]).max()
    score = best_of_pair.reindex(pd.MultiIndex.from_frame(pairs[["ours", "theirs"]]), fill_value=0).to_numpy()
    best = best_of_pair.groupby(level="ours").max().reindex(pairs["ours"], fill_value=0).to_numpy()
    was_searched = (best > 0) & pairs["theirs"].isin(hits["theirs"]).to_numpy()
    is_near = score >= NEAR_ENOUGH_FOR_A_NAMESAKE * best
    return _Verdict(agrees=was_searched & is_near, contradicts=was_searched & ~is_near)


def _by_domains(pairs: pd.DataFrame, our_domains: Matrix, their_domains: Matrix) -> _Verdict:
    """Namesakes should share a domain.

    Two species that do not name their genes alike have each numbered a family's members in their own order. There a
    namesake must also share more domains with our gene than any other of their genes does.
    """
    our_genes, their_genes = pairs["ours"].to_numpy(), pairs["theirs"].to_numpy()
    with_every_gene = as_csr(our_domains[our_genes].astype(np.int32) @ their_domains.T.astype(np.int32))
    shared = lookup(with_every_gene, np.arange(len(pairs)), their_genes)
    is_known = (row_sizes(our_domains)[our_genes] > 0) & (row_sizes(their_domains)[their_genes] > 0)
    contradicts = is_known & (shared == 0)
    if contradicts.sum() > MOST_CLASHES * is_known.sum():
        rows = entry_rows(with_every_gene)
        is_rival = (with_every_gene.data >= shared[rows]) & (with_every_gene.indices != their_genes[rows])
        contradicts |= is_known & (np.bincount(rows[is_rival], minlength=len(pairs)) > 0)
    return _Verdict(agrees=is_known & ~contradicts, contradicts=contradicts)


def namesakes(
    release: Annotations, other: Annotations, *, bits: Matrix | None = None, domains: FeatureSet | None = None
) -> Namesakes:
    """Link two species' genes by their symbols.

    A link is dropped if sequences contradict it, or if domains do and sequences say nothing. A copy such as thraa,
    whose suffix may be part of its name, needs a sibling such as thrab, or sequences or domains that agree.

    Parameters
    ----------
    release, other
        Our species and theirs.
    bits
        Our entry × their entry: the bit score of each hit.
    domains
        Our entries' domains. The InterPro entries among them are compared with those that their IEA rows cite.

    Returns
    -------
    Namesakes
    """
    ours, theirs = _Genes.of(release), _Genes.of(other)
    pairs = _pairs_by_name(ours.symbols, theirs.symbols)
    verdicts = []
    if domains is not None:
        cited = cited_domains(other)
        entries = cited.columns.union(domains.columns[domains.columns.str.fullmatch(INTERPRO_ID)])
        our_domains = as_csr(ours.entries @ domains.on_columns(entries)).astype(bool)
        their_domains = as_csr(theirs.entries @ cited.on_columns(entries)).astype(bool)
        verdicts.append(_by_domains(pairs, our_domains, their_domains))
    if bits is not None:
        verdicts.append(_by_sequence(pairs, ours, theirs, bits))
    stands = pairs["stands_alone"].to_numpy()
    for verdict in verdicts:  # the last has the final word
        stands = (stands | verdict.agrees) & ~verdict.contradicts

    def between_entries(kept: pd.DataFrame) -> Matrix:
        by_symbol = incidence(kept["ours"], kept["theirs"], (len(ours.symbols), len(theirs.symbols)))
        links = as_csr(ours.entries.T @ by_symbol @ theirs.entries)
        return with_data(links, product_kinds(release)[entry_rows(links)] == product_kinds(other)[links.indices])

    is_copy = pairs["is_copy"].to_numpy()
    return Namesakes(same=between_entries(pairs[stands & ~is_copy]), copies=between_entries(pairs[stands & is_copy]))
