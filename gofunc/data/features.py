"""Protein features, and how they join to the genes of a release."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, incidence, row_sizes
from gofunc.common.errors import InputError
from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links, match_proteins, no_pairs

FEATURE_SETS = {
    "interpro": "InterPro domains",
    "blast": "BLAST hits",
    "structure": "Structural superfamilies",
    "properties": "Sequence properties",
}
ORTHOLOGS = "orthologs"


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
