"""One release of annotations, placed on an ontology."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, chunks, incidence, per_value, row_of, row_sizes
from gofunc.common.caching import once_per_object
from gofunc.common.report import Report
from gofunc.data.ontology import Ontology
from gofunc.formats.columns import GENE_COLUMNS as GENE_COLUMNS

EXPERIMENTAL = frozenset(["EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"])
EVIDENCE_GROUPS = {
    "Experimental": EXPERIMENTAL,
    "Phylogenetic": frozenset(["IBA", "IBD", "IKR", "IRD"]),
    "Computational": frozenset(["ISS", "ISO", "ISA", "ISM", "IGC", "RCA"]),
    "Author or curator": frozenset(["TAS", "NAS", "IC"]),
    "Electronic": frozenset(["IEA"]),
}
Level = Literal["any", "curated", "experiment"]
LEVELS: dict[Level, str] = {"any": "Any evidence", "curated": "Curated evidence", "experiment": "Experiment"}
PAIRS_AT_A_TIME = 200_000
"""Each pair is expanded to its term's ancestors, so this bounds the memory that `refines` takes."""
UNPLACED_COLUMNS = {
    "gene": "str",
    "term": "str",
    "aspect": "str",
    "evidence": "str",
    "reference": "str",
    "date": "int32",
}


def _no_unplaced_rows() -> pd.DataFrame:
    return pd.DataFrame(columns=list(UNPLACED_COLUMNS)).astype(UNPLACED_COLUMNS)


def day_number(day: date) -> int:
    """A date as the rows hold it: YYYYMMDD."""
    return int(f"{day:%Y%m%d}")


def date_of(number: int) -> date:
    """The date that a row's YYYYMMDD stands for."""
    return date.fromisoformat(str(number))


@dataclass(frozen=True, eq=False)
class Annotations:
    """One release of an organism's annotations, as `gofunc.load_annotations` returns it.

    A gene has an *id*, which is column 2 of a GAF, and a *position*, which is its row in `genes` and in every matrix.
    A matrix's columns are the ontology's positions. To *unfold* an annotation is to add every ancestor of its term.
    ``len(release)`` counts the rows. No method changes the release.

    Attributes
    ----------
    ontology : Ontology
        The ontology that the terms were placed on.
    genes : DataFrame
        Indexed by id, in sorted order: db, symbol, name, synonyms (separated by ``|``), type and taxon. What the
        file does not say is an empty string.
    rows : DataFrame
        One row for each annotation: gene and term (positions), negated, qualifier, evidence, reference, with_from,
        date (YYYYMMDD, or 0) and source. NOT rows are kept and marked as negated; ND rows are left out.
    report : Report
        Which of the file's rows were skipped or changed, and why.
    unplaced : DataFrame
        The rows that were skipped because the ontology lacks their terms, apart from NOT rows: gene and term (ids),
        aspect (empty if the file does not tell), evidence, reference and date.
    has_later_names : bool
        Whether the symbols, names and synonyms are of a later day than the rows, as on the older side of a split.
        They are then shown and counted by, but no model or doubt reads them.

    Examples
    --------
    >>> from gofunc import example
    >>> old, new = example.releases()
    >>> "GO:0005634" in old.terms_of("P79734")  # tp53 is in the nucleus
    True
    """

    ontology: Ontology
    genes: pd.DataFrame
    rows: pd.DataFrame
    report: Report
    unplaced: pd.DataFrame = field(default_factory=_no_unplaced_rows)
    has_later_names: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Annotations {self.name}: {len(self.genes):,} genes, {len(self):,} rows>"

    @property
    def name(self) -> str:
        """The name of the file."""
        return self.report.file

    @property
    def ids(self) -> pd.Index:
        """The gene id at each position."""
        return self.genes.index

    @property
    @once_per_object
    def symbols(self) -> pd.Series:
        """Each gene's symbol, or its id where it has none."""
        return self.genes["symbol"].where(self.genes["symbol"] != "", self.ids.to_series())

    @property
    @once_per_object
    def date(self) -> date | None:
        """The date of the latest row that is not in the future, or None if no row is dated."""
        days = self.rows["date"].to_numpy()
        latest = days[days <= day_number(date.today())].max(initial=0)
        return date_of(latest) if latest else None

    def _commonest(self, column: str) -> str:
        values = self.genes[column]
        commonest = values[values != ""].mode()
        return commonest.iloc[0] if len(commonest) else ""

    @property
    @once_per_object
    def taxon(self) -> str:
        """The commonest taxon of the genes, or an empty string."""
        return self._commonest("taxon")

    @property
    @once_per_object
    def db(self) -> str:
        """The commonest database of the genes, such as UniProtKB, or an empty string."""
        return self._commonest("db")

    def counts_as(self, level: Level) -> Array:
        """Select rows by their evidence.

        Parameters
        ----------
        level
            "any"; "curated", which is all but IEA and the ECO ids that we cannot map; or "experiment".

        Returns
        -------
        array of bool
            A mask of the rows that reach the level.
        """
        if level == "any":
            return np.ones(len(self), bool)
        if level == "experiment":
            return per_value(self.rows["evidence"], lambda codes: codes.isin(EXPERIMENTAL))
        return per_value(self.rows["evidence"], lambda codes: (codes != "IEA") & ~codes.str.startswith("ECO:"))

    @property
    def is_phylogenetic(self) -> Array:
        """A mask of the rows that were inferred from a family's tree, such as IBA."""
        return per_value(self.rows["evidence"], lambda codes: codes.isin(EVIDENCE_GROUPS["Phylogenetic"]))

    def direct(self, mask: Array) -> Matrix:
        """Tabulate rows as they are stated, negated or not.

        Parameters
        ----------
        mask
            Which of `rows` to use.

        Returns
        -------
        csr_array of bool
            Gene × term.
        """
        gene_positions = self.rows["gene"].to_numpy()[mask]
        term_positions = self.rows["term"].to_numpy()[mask]
        return incidence(gene_positions, term_positions, (len(self.genes), len(self.ontology)))

    def unfold(self, mask: Array) -> Matrix:
        """Tabulate rows with every ancestor of their terms. NOT rows are left out.

        Parameters
        ----------
        mask
            Which of `rows` to use.

        Returns
        -------
        csr_array of bool
            Gene × term.
        """
        stated = self.direct(mask & ~self.rows["negated"].to_numpy())
        return as_csr(stated @ self.ontology.closure)

    @property
    @once_per_object
    def unfolded(self) -> Matrix:
        """Gene × term: all that the release states or implies, on any evidence."""
        return self.unfold(self.counts_as("any"))

    def at(self, level: Level) -> Matrix:
        """Unfold the rows that reach an evidence level.

        Parameters
        ----------
        level
            "any"; "curated", which is all but IEA and the ECO ids that we cannot map; or "experiment".

        Returns
        -------
        csr_array of bool
            Gene × term.
        """
        if level == "any":
            return self.unfolded
        return self.unfold(self.counts_as(level))

    @property
    @once_per_object
    def ruled_out(self) -> Matrix:
        """Gene × term for each NOT row, with every descendant of its term."""
        denied = self.direct(self.rows["negated"].to_numpy())
        return as_csr(denied @ self.ontology.below)

    def refines(self, genes: Array, terms: Array) -> Array:
        """Tell which pairs only add detail to what is known.

        Parameters
        ----------
        genes, terms
            The positions of each pair's gene and term.

        Returns
        -------
        array of bool
            Whether each pair lies at or under a term that the gene is stated to have, other than a root.
        """
        on_root = self.ontology.is_root[self.rows["term"]]
        stated = self.direct(~self.rows["negated"].to_numpy() & ~on_root)
        is_refinement = np.zeros(len(genes), bool)
        for pairs in chunks(len(genes), PAIRS_AT_A_TIME):
            ancestors = self.ontology.closure[terms[pairs]]
            stated_ancestors = as_csr(ancestors.multiply(stated[genes[pairs]]))
            is_refinement[pairs] = row_sizes(stated_ancestors) > 0
        return is_refinement

    def terms_of(self, gene: str) -> set[str]:
        """List what is known about a gene.

        Parameters
        ----------
        gene
            A gene's id. One that is not in the release raises KeyError.

        Returns
        -------
        set of str
            The ids of its terms and all their ancestors, on any evidence.
        """
        term_positions = row_of(self.unfolded, self.ids.get_loc(gene))
        return set(self.ontology.ids[term_positions])

    def where(self, mask: Array) -> "Annotations":
        """Keep some of the rows.

        Parameters
        ----------
        mask
            Which of `rows` to use.

        Returns
        -------
        Annotations
            The same genes, at the same positions, with only those rows and no unplaced ones.
        """
        return replace(self, rows=self.rows[mask].reset_index(drop=True), unplaced=_no_unplaced_rows())

    def on_genes(self, ids: pd.Index) -> "Annotations":
        """Move the rows to another list of genes.

        Parameters
        ----------
        ids
            Gene ids, each once. Those that the release lacks get no rows and blank details.

        Returns
        -------
        Annotations
            Exactly those genes, in that order, with their rows.
        """
        if ids.equals(self.ids):
            return self
        new_positions = ids.get_indexer(self.ids).astype(np.int32)
        gene_of_row = new_positions[self.rows["gene"].to_numpy()]
        rows = self.rows.assign(gene=gene_of_row)[gene_of_row >= 0].reset_index(drop=True)
        unplaced = self.unplaced[ids.get_indexer(pd.Index(self.unplaced["gene"])) >= 0]
        return replace(self, genes=self.genes.reindex(ids, fill_value=""), rows=rows, unplaced=unplaced)

    def renamed(self, ids: pd.Index) -> "Annotations":
        """Give the genes other ids.

        Parameters
        ----------
        ids
            The new id at each position. Genes that come to share an id merge, with the details of the first.

        Returns
        -------
        Annotations
            The same rows, with the genes sorted by their new ids.
        """
        genes = self.genes.set_axis(ids)[~ids.duplicated()].sort_index()
        new_positions = genes.index.get_indexer(ids).astype(np.int32)
        rows = self.rows.assign(gene=new_positions[self.rows["gene"].to_numpy()])
        unplaced = self.unplaced.assign(gene=ids[self.ids.get_indexer(pd.Index(self.unplaced["gene"]))])
        return replace(self, genes=genes, rows=rows, unplaced=unplaced)

    def without_later_names(self) -> "Annotations":
        """Forget the names that postdate the rows. A gene is often named after what was found about it.

        Returns
        -------
        Annotations
            With blank symbols, names and synonyms if it `has_later_names`, and otherwise as it is.
        """
        if not self.has_later_names:
            return self
        return replace(self, genes=self.genes.assign(symbol="", name="", synonyms=""), has_later_names=False)

    def present(self) -> "Annotations":
        """Drop the genes that have no row.

        Returns
        -------
        Annotations
            The same rows, with the remaining genes at new positions.
        """
        return self.on_genes(self.ids[np.unique(self.rows["gene"])])
