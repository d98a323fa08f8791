"""Other ids for the same genes, and finding a gene by any of its names."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.report import Report
from gofunc.data.annotations import GENE_COLUMNS, Annotations

NOT_FOUND = -1
"""The position of a gene that a release lacks."""

_VERSION_OR_ISOFORM = r"(\.\d+(:pep)?|-\d+)$"
_PEPTIDE_SUFFIX = r"\.\d+:pep$"


def no_pairs() -> pd.DataFrame:
    """An empty table of id and alias."""
    return pd.DataFrame({"id": pd.array([], str), "alias": pd.array([], str)})


def _no_genes() -> pd.DataFrame:
    return pd.DataFrame(columns=GENE_COLUMNS, dtype=str)


@dataclass(frozen=True, eq=False)
class Links:
    """Other ids for the same genes, from GPI files or id maps. Those of several files add up with `+`.

    Attributes
    ----------
    pairs : DataFrame
        id and alias. An id and all its aliases name one gene.
    genes : DataFrame
        Indexed by id, where a file describes its genes: db, symbol, name, synonyms, type and taxon.
    reports : tuple of Report
        One for each file.
    """

    pairs: pd.DataFrame = field(default_factory=no_pairs)
    genes: pd.DataFrame = field(default_factory=_no_genes)
    reports: tuple[Report, ...] = ()

    def __add__(self, other: "Links") -> "Links":
        pairs = pd.concat([self.pairs, other.pairs])
        genes = pd.concat([self.genes, other.genes])
        return Links(pairs, genes[~genes.index.duplicated()], self.reports + other.reports)


def unambiguous(keys: Iterable[str], positions: Iterable[int]) -> pd.Series:
    """A look-up from key to position, of the keys that point at exactly one.

    >>> unambiguous(["a", "a", "b", "b", "c"], [0, 0, 1, 2, -1]).to_dict()
    {'a': 0}
    """
    pairs = pd.DataFrame({"key": pd.Series(keys, dtype=str).array, "position": np.asarray(positions)})
    pairs = pairs[(pairs["key"] != "") & (pairs["position"] >= 0)].drop_duplicates()
    return pairs.drop_duplicates("key", keep=False).set_index("key")["position"]


def match_ids(ids: pd.Index, genes: pd.Index, links: Links) -> Array:
    """Find genes by id, directly or through one unambiguous link.

    Parameters
    ----------
    ids
        The ids to find.
    genes
        The ids to find them among.
    links
        Other ids for the same genes.

    Returns
    -------
    array of int
        Each id's position in `genes`, or -1.
    """
    positions = genes.get_indexer(ids)
    if not len(links.pairs) or (positions >= 0).all():
        return positions
    own_ids = links.pairs["id"].drop_duplicates()
    names = pd.concat([links.pairs, pd.DataFrame({"id": own_ids, "alias": own_ids})])
    located = names.assign(position=genes.get_indexer(pd.Index(names["alias"])))
    located = located.loc[located["position"] >= 0, ["id", "position"]]
    # Where one name of a gene is among `genes`, all its other names lead there too.
    linked = names.merge(located, on="id")
    return _fill_in(positions, unambiguous(linked["alias"], linked["position"]), ids)


def match_proteins(ids: pd.Index, release: Annotations, links: Links, aliases: pd.DataFrame) -> Array:
    """Find genes by any of their names: by id, by link, then by unambiguous symbol or synonym in any letter case.

    Parameters
    ----------
    ids
        The names that a file gives its proteins or genes. They may end in a version or an isoform's number.
    release
        The genes to find them among.
    links
        Other ids and synonyms for the same genes.
    aliases
        id and alias: other names that the same file gives, which are tried last.

    Returns
    -------
    array of int
        Each one's position among the release's genes, or -1.
    """
    matched_by_id = match_ids(ids, release.ids, links)
    if (matched_by_id >= 0).all():
        return matched_by_id
    id_lookups = _id_lookups(release)
    all_lookups = id_lookups + _name_lookups(release, links)

    positions = matched_by_id
    as_written = ids.str.lower()
    for lookup in all_lookups:
        positions = _fill_in(positions, lookup, as_written)
    # Only an id may lose such an ending: the symbols unc-1 and unc-2 are two genes.
    unversioned = ids.str.replace(_VERSION_OR_ISOFORM, "", regex=True).str.lower()
    for lookup in id_lookups:
        positions = _fill_in(positions, lookup, unversioned)
    without_suffix = ids.str.replace(_PEPTIDE_SUFFIX, "", regex=True).str.lower()
    for lookup in all_lookups:
        positions = _fill_in(positions, lookup, without_suffix)

    alias_names = aliases["alias"].str.lower()
    for lookup in all_lookups:
        alias_positions = _find(lookup, alias_names)
        has_own_protein = np.isin(alias_positions, matched_by_id)
        alias_positions[has_own_protein] = NOT_FOUND
        positions = _fill_in(positions, unambiguous(aliases["id"], alias_positions), ids)
    return positions


def _id_lookups(release: Annotations) -> list[pd.Series]:
    """Positions by id in lower case, and by the same with its database in front."""
    positions = np.arange(len(release.genes))
    prefixed_ids = release.genes["db"] + ":" + release.ids
    return [unambiguous(release.ids.str.lower(), positions), unambiguous(prefixed_ids.str.lower(), positions)]


def _name_lookups(release: Annotations, links: Links) -> list[pd.Series]:
    """Positions by symbol in lower case, and by each synonym that is no gene's symbol."""
    symbols = release.genes["symbol"].str.lower()
    described = links.genes.reindex(release.ids, fill_value="")
    lists_by_position = (release.genes["synonyms"] + "|" + described["synonyms"]).reset_index(drop=True)
    synonyms = lists_by_position.str.split("|").explode().astype(str).str.lower()
    is_symbol = pd.Index(symbols.unique()).get_indexer(pd.Index(synonyms)) >= 0
    synonyms = synonyms[~is_symbol]
    return [unambiguous(symbols, np.arange(len(symbols))), unambiguous(synonyms, synonyms.index)]


def _find(lookup: pd.Series, keys: pd.Series | pd.Index) -> Array:
    rows = lookup.index.get_indexer(pd.Index(keys))
    # A key that the look-up lacks has the row -1, which picks the value appended here.
    return np.append(lookup.to_numpy(np.int64), NOT_FOUND)[rows]


def _fill_in(positions: Array, lookup: pd.Series, keys: pd.Index) -> Array:
    """The positions, with those that are still missing looked up by their keys."""
    return np.where(positions >= 0, positions, _find(lookup, keys))
