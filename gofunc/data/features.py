"""Protein features, and how they join to the genes of a release."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, incidence, row_sizes
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.data.annotations import GENE_COLUMNS, Annotations

FEATURE_SETS = {
    "interpro": "InterPro domains",
    "blast": "BLAST hits",
    "structure": "Structural superfamilies",
    "properties": "Sequence properties",
}
ORTHOLOGS = "orthologs"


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


@dataclass(frozen=True, eq=False)
class FeatureFile:
    """What one file holds, still under its own protein ids."""

    tables: Mapping[str, pd.DataFrame]
    """By feature set: protein, feature, value. For hits and orthologs, the feature is the other protein."""
    report: Report
    aliases: pd.DataFrame = field(default_factory=no_pairs)
    """Symbols and other names that the file gives its proteins."""
    names: Mapping[str, str] = field(default_factory=dict)
    """A readable name for each feature that has one."""
    hint: str = ""


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """Gene × feature values."""

    matrix: Matrix
    columns: pd.Index

    @property
    def covered(self) -> int:
        return int((row_sizes(self.matrix) > 0).sum())

    def standardised(self) -> Array:
        """Numeric features, centred and scaled so that a row's length is about 1. A gene with none stays at 0."""
        values = self.matrix.toarray()
        measured = values.any(axis=1, keepdims=True)
        known = values[measured[:, 0]] if measured.any() else values
        return (values - known.mean(axis=0)) / (known.std(axis=0) + 1e-6) / values.shape[1] ** 0.5 * measured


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


@dataclass(frozen=True, eq=False)
class Joined:
    """A feature file under a release's gene ids."""

    file: FeatureFile
    tables: Mapping[str, pd.DataFrame]
    unjoined: pd.Index
    """Proteins that are not genes of the release."""
    same_ids: bool
    """Whether the file uses the release's own ids, so that its other proteins are unannotated genes."""


def join(file: FeatureFile, release: Annotations, links: Links) -> Joined:
    """Rename a file's proteins to the release's genes. A file that joins to nothing is refused."""
    if not file.tables:
        return Joined(file, {}, pd.Index([], dtype=str), False)
    tables = dict(file.tables)
    if (pairs := tables.get(ORTHOLOGS)) is not None:  # either column may hold this organism
        tables[ORTHOLOGS] = pd.concat([pairs, pairs.rename(columns={"protein": "feature", "feature": "protein"})])
    ids = pd.Index(pd.concat([table["protein"] for table in tables.values()]).unique(), dtype=str)
    found = match_proteins(ids, release, links, file.aliases)
    if (found < 0).all():
        raise InputError(
            f"{file.report.file}: none of its proteins is a gene of {release.name}. It has ids like {ids[0]}, and the "
            f"release has ids like {release.ids[0]}. Add a GPI file or an id map that links the two."
        )
    renamed = pd.Series(np.where(found >= 0, release.ids[found], ids), index=ids, dtype=str)
    same_ids = ORTHOLOGS not in tables and (release.ids.get_indexer(ids) >= 0).sum() * 2 > (found >= 0).sum()
    for name, table in tables.items():
        tables[name] = table.assign(protein=table["protein"].map(renamed))
        if name == "blast":
            tables[name]["feature"] = table["feature"].map(renamed).fillna(table["feature"])
    unjoined = ids[found < 0] if ORTHOLOGS not in tables else ids[:0]
    return Joined(file, tables, unjoined, bool(same_ids))


def feature_set(tables: Sequence[pd.DataFrame], genes: pd.Index) -> FeatureSet:
    """One matrix from joined tables, with the largest value given for each gene and feature."""
    table = pd.concat(tables, ignore_index=True)
    table = table.assign(gene=genes.get_indexer(pd.Index(table["protein"])))
    table = table[(table["gene"] >= 0) & (table["protein"] != table["feature"])]
    codes, columns = pd.factorize(table["feature"], sort=True)
    best = table["value"].groupby([table["gene"].to_numpy(), codes]).max()
    rows, positions = best.index.get_level_values(0), best.index.get_level_values(1)
    matrix = incidence(rows, positions, (len(genes), len(columns)), best.to_numpy(np.float32))
    return FeatureSet(as_csr(matrix), pd.Index(columns, dtype=str))


def items_of(cells: pd.Series, pattern: str) -> FeatureSet:
    """Row × item, for each match of a pattern in a column of text."""
    cells = cells.astype("category")
    found = cells.cat.categories.to_series().reset_index(drop=True).str.findall(pattern).explode().dropna()
    codes, columns = pd.factorize(found.astype(str), sort=True)
    by_value = incidence(found.index, codes, (len(cells.cat.categories), len(columns)))
    return FeatureSet(by_value[cells.cat.codes.to_numpy()], pd.Index(columns, dtype=str))


def cited_domains(release: Annotations) -> FeatureSet:
    """The InterPro entries that a release's own IEA rows cite."""
    rows = release.rows[(release.rows["evidence"] == "IEA") & ~release.rows["negated"]]
    cited = items_of(rows["with_from"].cat.remove_unused_categories(), r"IPR\d{6}")
    owner = incidence(rows["gene"], np.arange(len(rows)), (len(release.genes), len(rows)))
    return FeatureSet(as_csr(owner @ cited.matrix).astype(np.float32), cited.columns)
