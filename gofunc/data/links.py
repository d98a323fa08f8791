"""Other ids for the same genes, and finding a gene by any of its names."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.common.report import Report
from gofunc.data.annotations import GENE_COLUMNS, Annotations


def no_pairs() -> pd.DataFrame:
    return pd.DataFrame({"id": pd.array([], str), "alias": pd.array([], str)})


@dataclass(frozen=True, eq=False)
class Links:
    """Other ids for the same genes, from a GPI file or an id map."""

    pairs: pd.DataFrame = field(default_factory=no_pairs)
    """id, alias."""
    genes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=GENE_COLUMNS, dtype=str))
    """Indexed by id, where the file describes its genes."""
    reports: tuple[Report, ...] = ()

    def __add__(self, other: "Links") -> "Links":
        genes = pd.concat([self.genes, other.genes])
        return Links(
            pd.concat([self.pairs, other.pairs]), genes[~genes.index.duplicated()], self.reports + other.reports
        )


def unambiguous(keys: Iterable[str], positions: Iterable[int]) -> pd.Series:
    """A look-up from key to position, of the keys that point at exactly one."""
    pairs = pd.DataFrame({"key": pd.Series(keys, dtype=str).array, "position": np.asarray(positions)})
    pairs = pairs[(pairs["key"] != "") & (pairs["position"] >= 0)].drop_duplicates()
    return pairs.drop_duplicates("key", keep=False).set_index("key")["position"]


def _find(table: pd.Series, keys: pd.Series | pd.Index) -> Array:
    return np.append(table.to_numpy(np.int64), -1)[table.index.get_indexer(pd.Index(keys))]


def match_ids(ids: pd.Index, genes: pd.Index, links: Links) -> Array:
    """Each id's position among `genes`, directly or through one unambiguous link; -1 otherwise."""
    found = genes.get_indexer(ids)
    if len(links.pairs) and (found < 0).any():
        own = links.pairs["id"].drop_duplicates()
        names = pd.concat([links.pairs, pd.DataFrame({"id": own, "alias": own})])
        hubs = names.assign(position=genes.get_indexer(pd.Index(names["alias"])))
        joined = names.merge(hubs.loc[hubs["position"] >= 0, ["id", "position"]], on="id")
        found = np.where(found >= 0, found, _find(unambiguous(joined["alias"], joined["position"]), ids))
    return found


def match_proteins(ids: pd.Index, release: Annotations, links: Links, aliases: pd.DataFrame) -> Array:
    """Each protein's position among the release's genes: by id, by link, then by unambiguous symbol or synonym."""
    everyone = np.arange(len(release.genes))
    found = match_ids(ids, release.ids, links)
    if (found >= 0).all():
        return found
    by_id = found.copy()
    described = links.genes.reindex(release.ids, fill_value="")
    synonyms = (release.genes["synonyms"] + "|" + described["synonyms"]).reset_index(drop=True).str.split("|").explode()
    symbols = release.genes["symbol"].str.lower()
    synonyms = synonyms.astype(str).str.lower()
    synonyms = synonyms[pd.Index(symbols.unique()).get_indexer(pd.Index(synonyms)) < 0]
    tables = [
        unambiguous(release.ids.str.lower(), everyone),
        unambiguous((release.genes["db"] + ":" + release.ids).str.lower(), everyone),
        unambiguous(symbols, everyone),
        unambiguous(synonyms, synonyms.index),
    ]
    unversioned = ids.str.replace(r"(\.\d+(:pep)?|-\d+)$", "", regex=True)
    for keys, among in (
        (ids, tables),
        (unversioned, tables[:2]),
        (ids.str.replace(r"\.\d+:pep$", "", regex=True), tables),
    ):
        for table in among:
            found = np.where(found >= 0, found, _find(table, keys.str.lower()))
    for table in tables:
        named = _find(table, aliases["alias"].str.lower())
        named[np.isin(named, by_id)] = -1  # that gene has a protein of its own in this file
        found = np.where(found >= 0, found, _find(unambiguous(aliases["id"], named), ids))
    return found
