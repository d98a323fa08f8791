"""A whole annotated proteome as a GAF, or as the tables that R's packages for enrichment read."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, incidence
from gofunc.common.errors import InputError
from gofunc.common.words import counted
from gofunc.curation.checks.terms_by_kind import TermKinds
from gofunc.curation.entries import TOO_GENERAL
from gofunc.curation.relations import default_relations
from gofunc.formats import gene_terms, submission
from gofunc.formats.go_tables import GoTables
from gofunc.formats.references import ids_in, is_prefixed_id
from gofunc.formats.taxa import TaxonRules, is_group, shipped_rules
from gofunc.ranking.blocks import wrong_taxon
from gofunc.transfer.gaf_details import ELECTRONIC, GafDetails, with_gaf_ids
from gofunc.transfer.result import DEFAULT_CUTOFF, AnnotatedProteome


class Exported(NamedTuple):
    """A file, and what to tell the user of it."""

    content: bytes
    annotations: int
    proteins: int
    notes: tuple[str, ...] = ()
    """What was left out or could not be checked, a sentence each."""

    @property
    def in_words(self) -> str:
        return f"{counted(self.annotations, 'annotation')} of {counted(self.proteins, 'protein')}"


def _citable(with_from: str, itself: str) -> str:
    return "|".join(one for one in ids_in(with_from) if is_prefixed_id(one) and one != itself)


@dataclass(frozen=True, eq=False)
class ProteomeExport:
    """The terms of an annotated proteome that reach a cut-off, to write in one of three formats.

    Parameters
    ----------
    annotated
        What `gofunc.annotate` returns.
    cutoff
        The least score.
    decisions
        A curator's decisions: `gene`, `term` and `decision`, and optionally `reason` and `suggested`. A term that was
        rejected, denied or swapped is left out with those under it, and a broader one may take its place. One that was
        rejected as too general is left out with those above it.
    """

    annotated: AnnotatedProteome
    cutoff: float = DEFAULT_CUTOFF
    decisions: pd.DataFrame | None = None

    @property
    def _decisions(self) -> pd.DataFrame:
        given = pd.DataFrame() if self.decisions is None else self.decisions
        return given.reindex(columns=["gene", "term", "decision", "reason", "suggested"]).astype(str).fillna("")

    def _pairs(self, gene_ids: pd.Series, term_ids: pd.Series) -> Matrix:
        """Protein × term. Unknown ids are passed over."""
        release = self.annotated.release
        genes = release.ids.get_indexer(pd.Index(gene_ids))
        terms = release.ontology.positions(term_ids)
        is_known = (genes >= 0) & (terms >= 0)
        return incidence(genes[is_known], terms[is_known], (len(release.ids), len(release.ontology)))

    def _decided(self, chosen: pd.Series, column: str = "term") -> Matrix:
        rows = self._decisions[chosen]
        return self._pairs(rows["gene"], rows[column])

    def _accepted(self) -> Matrix:
        return self._decided(self._decisions["decision"] == "accept")

    def _turned_down(self) -> Matrix:
        ontology = self.annotated.release.ontology
        decisions = self._decisions
        is_too_general = (decisions["decision"] == "reject") & (decisions["reason"] == TOO_GENERAL)
        rejected = self._decided(decisions["decision"].isin(["reject", "not"]) & ~is_too_general)
        # A term that was swapped for a narrower one still holds.
        swapped = self._decided(decisions["suggested"] != "", "suggested") > self._accepted() @ ontology.closure
        return as_csr((rejected + swapped) @ ontology.below + self._decided(is_too_general) @ ontology.closure)

    def _note_on(self, pairs: Matrix, cause: str) -> list[str]:
        """How many of some pairs would have reached the cut-off, if any."""
        scores = self.annotated.scores.matrix.multiply(self.annotated.statable).multiply(pairs)
        count = (scores >= self.cutoff).nnz
        return [f"Left out: {counted(count, 'term')} {cause}."] if count else []

    def _notes(self) -> tuple[str, ...]:
        return tuple(self._note_on(self._turned_down(), "that decisions in Review rule out"))

    def _stated(self, without: Matrix) -> pd.DataFrame:
        stated = self.annotated.stated(self.cutoff, without=without)
        if stated.empty:
            raise InputError(f"No protein has a term for this file that scores {self.cutoff:g}. Lower the cut-off.")
        return stated

    def _gene_terms(self, *, with_ancestors: bool) -> pd.DataFrame:
        release = self.annotated.release
        ontology = release.ontology
        stated = self._stated(self._turned_down())
        pairs = self._pairs(stated["gene"], stated["term"]) + self._accepted()
        pairs = as_csr(pairs @ ontology.closure if with_ancestors else pairs)
        is_kept = ~ontology.is_root[pairs.indices]
        genes, terms = entry_rows(pairs)[is_kept], pairs.indices[is_kept]
        names = ontology.terms["name"].array
        return pd.DataFrame({"gene": release.ids[genes], "term": ontology.ids[terms], "name": names[terms]})

    def topgo(self) -> Exported:
        """For topGO's `readMappings`: each protein with its most specific terms, and those that a curator accepted."""
        pairs = self._gene_terms(with_ancestors=False)
        return Exported(gene_terms.topgo(pairs), len(pairs), pairs["gene"].nunique(), self._notes())

    def clusterprofiler(self) -> Exported:
        """For clusterProfiler: the same as term, gene and name, with the ancestors, since `enricher` adds none."""
        pairs = self._gene_terms(with_ancestors=True)
        return Exported(gene_terms.clusterprofiler(pairs), len(pairs), pairs["gene"].nunique(), self._notes())

    def _against_the_rules(self, outside_taxon: Array | None) -> Matrix:
        """The pairs whose term GO would refuse in a row that cites other proteins."""
        ontology = self.annotated.release.ontology
        kinds = TermKinds(ontology)
        is_refused = np.zeros(len(ontology), bool) if outside_taxon is None else outside_taxon.copy()
        is_refused[list(kinds.self_binding | kinds.soon_obsolete)] = True
        return as_csr(self.annotated.statable.multiply(is_refused))

    def _without_a_source(self) -> Matrix:
        """The pairs whose term none of the protein's hits has."""
        annotated = self.annotated
        no_terms = sparse.csr_array(annotated.statable.shape, dtype=bool)
        terms = sparse.vstack([no_terms, *(reference.unfolded for reference in annotated.references)], format="csr")
        hits = incidence(annotated.hits["protein"], annotated.hits["feature"], (no_terms.shape[0], terms.shape[0]))
        return as_csr(annotated.statable > hits @ terms)

    def _gaf_rows(self, without: Matrix, details: GafDetails, taxon: str) -> pd.DataFrame:
        release = self.annotated.release
        rows = self._stated(without)
        proteins = release.genes.loc[rows["gene"], ["db", "name", "synonyms", "type"]].reset_index(drop=True)
        rows = rows.assign(**proteins.assign(db=proteins["db"].replace("", details.db)))
        rows = with_gaf_ids(rows, release)
        return rows.assign(
            with_from=list(map(_citable, rows["with_from"], rows["db"] + ":" + rows["gene"])),
            relation=default_relations(release.ontology, release.ontology.positions(rows["term"])),
            negated=False,
            reference=details.reference,
            evidence=ELECTRONIC,
            taxon=taxon,
            day=date.today().isoformat(),
        )

    def gaf(
        self, details: GafDetails, *, taxon_rules: TaxonRules | None = None, tables: GoTables | None = None
    ) -> Exported:
        """Write each protein's most specific terms as GAF 2.2, with the code IEA and its hits in with/from.

        Parameters
        ----------
        details
            The group and the reference, and a database and a taxon if the proteome has none.
        taxon_rules
            GO's taxon constraints, in place of the copy that comes with gofunc.
        tables
            GO's tables, against which the details are checked.

        Returns
        -------
        Exported
            Where GO's rules would refuse a term's row, a broader term takes its place. The notes count those.
        """
        release = self.annotated.release
        details.check(release, tables or GoTables())
        taxon = str(details.taxon) or release.taxon
        group = release.taxon if is_group(release.taxon) else self.annotated.group
        outside_taxon = wrong_taxon(release.ontology, (taxon_rules or shipped_rules()).placing(taxon, group), taxon)
        refused = self._against_the_rules(outside_taxon)
        unsourced = self._without_a_source()
        rows = self._gaf_rows(as_csr(self._turned_down() + refused + unsourced), details, taxon)
        notes = [
            *self._notes(),
            *self._note_on(unsourced, "that no hit has, as IEA needs a source in with/from"),
            *self._note_on(refused, "that GO refuses here: self-binding, about to be obsolete, or not in this taxon"),
        ]
        if uncited := int((rows["with_from"] == "").sum()):
            cause = "whose source is the protein itself, or has no database"
            notes.append(f"Left out: {counted(uncited, 'annotation')} {cause}.")
        rows = rows[rows["with_from"] != ""]
        if rows.empty:
            raise InputError(" ".join(["No row is fit for a GAF.", *notes]))
        if len(renamed := rows["gene"][~rows["gene"].isin(release.ids)].unique()):
            notes.append(
                f"Rewritten: {counted(len(renamed), 'id')} with signs that GO refuses, such as {renamed[0]}. "
                "The column of names ends with the id that the FASTA file has."
            )
        if outside_taxon is None:
            notes.append(f"Taxon constraints (rule 13) were not checked, as the lineage of taxon {taxon} is unknown.")
        return Exported(submission.gaf(rows, details.assigned_by), len(rows), rows["gene"].nunique(), tuple(notes))
