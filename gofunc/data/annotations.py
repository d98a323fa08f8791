"""One release of annotations, placed on an ontology."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, incidence, per_value, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.common.report import Report
from gofunc.data.ontology import Ontology

EXPERIMENTAL = frozenset(["EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"])
EVIDENCE_GROUPS = {
    "Experimental": EXPERIMENTAL,
    "Phylogenetic": frozenset(["IBA", "IBD", "IKR", "IRD"]),
    "Computational": frozenset(["ISS", "ISO", "ISA", "ISM", "IGC", "RCA"]),
    "Author or curator": frozenset(["TAS", "NAS", "IC"]),
    "Electronic": frozenset(["IEA"]),
}
GENE_COLUMNS = ["db", "symbol", "name", "synonyms", "type", "taxon"]
Level = Literal["any", "curated", "experiment"]
LEVELS: dict[Level, str] = {"any": "Any evidence", "curated": "Curated evidence", "experiment": "Experiment"}


@dataclass(frozen=True, eq=False)
class Annotations:
    """The genes of a file, sorted by id, and its rows. NOT rows are kept and marked; ND rows are not rows.

    >>> from gofunc import example
    >>> old, new = example.releases()
    >>> "GO:0005634" in old.terms_of("P79734")  # tp53 is in the nucleus
    True
    """

    ontology: Ontology
    genes: pd.DataFrame
    """Indexed by id, with GENE_COLUMNS."""
    rows: pd.DataFrame
    """gene and term (positions), negated, qualifier, evidence, reference, with_from, date (YYYYMMDD or 0), source."""
    report: Report

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Annotations {self.name}: {len(self.genes):,} genes, {len(self):,} rows>"

    @property
    def name(self) -> str:
        return self.report.file

    @property
    def ids(self) -> pd.Index:
        return self.genes.index

    @property
    @once_per_object
    def symbols(self) -> pd.Series:
        """Each gene's symbol, or its id where it has none."""
        return self.genes["symbol"].where(self.genes["symbol"] != "", self.ids.to_series())

    @property
    @once_per_object
    def date(self) -> date | None:
        """The date of the latest row that is not in the future."""
        days = self.rows["date"].to_numpy()
        latest = days[days <= int(f"{date.today():%Y%m%d}")].max(initial=0)
        return date.fromisoformat(str(latest)) if latest else None

    def _commonest(self, column: str) -> str:
        values = self.genes[column]
        return next(iter(values[values != ""].mode()), "")

    @property
    @once_per_object
    def taxon(self) -> str:
        """The commonest taxon of the genes, or an empty string."""
        return self._commonest("taxon")

    @property
    @once_per_object
    def db(self) -> str:
        return self._commonest("db")

    def counts_as(self, level: Level) -> Array:
        """A mask of the rows whose evidence reaches a level. An ECO id that we cannot map is never curated."""
        if level == "any":
            return np.ones(len(self), bool)
        if level == "experiment":
            return per_value(self.rows["evidence"], lambda code: code.isin(EXPERIMENTAL))
        return per_value(self.rows["evidence"], lambda code: (code != "IEA") & ~code.str.startswith("ECO:"))

    def direct(self, mask: Array) -> Matrix:
        """Gene × term over the chosen rows, as they are stated."""
        shape = len(self.genes), len(self.ontology)
        return incidence(self.rows["gene"].to_numpy()[mask], self.rows["term"].to_numpy()[mask], shape)

    def unfold(self, mask: Array) -> Matrix:
        """Gene × term over the chosen positive rows, with every ancestor of each term."""
        return as_csr(self.direct(mask & ~self.rows["negated"].to_numpy()) @ self.ontology.closure)

    @property
    @once_per_object
    def unfolded(self) -> Matrix:
        return self.unfold(self.counts_as("any"))

    def at(self, level: Level) -> Matrix:
        """The unfolded matrix of the rows that reach an evidence level."""
        return self.unfolded if level == "any" else self.unfold(self.counts_as(level))

    @property
    @once_per_object
    def ruled_out(self) -> Matrix:
        """Gene × term for each NOT row, with every descendant of its term."""
        return as_csr(self.direct(self.rows["negated"].to_numpy()) @ self.ontology.below)

    def refines(self, genes: Array, terms: Array) -> Array:
        """Whether each pair lies at or under a term that the gene is stated to have, other than a root."""
        stated = self.direct(~self.rows["negated"].to_numpy() & ~self.ontology.is_root[self.rows["term"]])
        found = [
            row_sizes(as_csr(self.ontology.closure[terms[part]].multiply(stated[genes[part]]))) > 0
            for part in chunks(len(genes), 200_000)
        ]
        return np.concatenate([np.zeros(0, bool), *found])

    def terms_of(self, gene: str) -> set[str]:
        return set(self.ontology.ids[self.unfolded[[self.ids.get_loc(gene)]].indices])

    def where(self, mask: Array) -> "Annotations":
        """The same genes with only the chosen rows."""
        return replace(self, rows=self.rows[mask].reset_index(drop=True))

    def on_genes(self, ids: pd.Index) -> "Annotations":
        """The rows of the given genes, in a table of exactly those genes."""
        if ids.equals(self.ids):
            return self
        moved = ids.get_indexer(self.ids).astype(np.int32)[self.rows["gene"].to_numpy()]
        rows = self.rows.assign(gene=moved)[moved >= 0].reset_index(drop=True)
        return replace(self, genes=self.genes.reindex(ids, fill_value=""), rows=rows)

    def renamed(self, ids: pd.Index) -> "Annotations":
        """The same rows under another id for each gene. Genes that come to share an id merge."""
        genes = self.genes.set_axis(ids)[~ids.duplicated()].sort_index()
        moved = genes.index.get_indexer(ids).astype(np.int32)
        return replace(self, genes=genes, rows=self.rows.assign(gene=moved[self.rows["gene"].to_numpy()]))

    def present(self) -> "Annotations":
        """Without the genes that have no row."""
        return self.on_genes(self.ids[np.unique(self.rows["gene"])])
