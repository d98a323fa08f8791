"""A term that the gene's counterpart in another species is said not to have."""

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Array, as_csr, entry_rows
from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_sets import cited_domains
from gofunc.data.namesakes import namesakes
from gofunc.data.orthologs import Pool, listed_orthologs
from gofunc.formats.organisms import organism_name
from gofunc.ranking.doubts.base import Doubt, Grounds, cited, places, strongest_rows

LISTED = "listed as this gene's ortholog"
SAME_SYMBOL = "which has the same symbol"


class CounterpartsNot(Doubt):
    """It argues against its term, the descendants, and the ancestors that the counterpart has no curated row for."""

    title = "A NOT in another species"

    def _links(self, pool: Pool) -> pd.DataFrame:
        """`ours` (a position), `other` (a number in the pool) and the `link` in words. Listed pairs come first."""
        found = [listed_orthologs(table, pool).assign(link=LISTED) for table in self.homology.orthologs]
        domains = cited_domains(self.release)
        for other, start in zip(self.others, pool.starts[1:], strict=False):
            bits = self.homology.bits_between(self.release, other)
            same = namesakes(self.release, other, bits=bits, domains=domains).same
            found.append(pd.DataFrame({"gene": entry_rows(same), "other": start + same.indices, "link": SAME_SYMBOL}))
        return pd.concat(found).drop_duplicates(["gene", "other"]).rename(columns={"gene": "ours"})

    @property
    @once_per_object
    def _facts(self) -> pd.DataFrame:
        """The NOT rows of the linked genes, with their links and their `species`, by its place in `others`."""
        pool = Pool.of([self.release, *self.others])
        denials = []
        for species, other in enumerate(self.others):
            rows = strongest_rows(other, other.rows["negated"].to_numpy())
            denials.append(rows.assign(species=species, other=pool.starts[species + 1] + rows["gene"]))
        facts = self._links(pool).merge(pd.concat(denials), on="other")
        return facts.iloc[np.lexsort((facts["weakness"], facts["link"] != LISTED))]

    def find_grounds(self) -> Grounds:
        ontology = self.ontology
        if not self.others:
            return Grounds(np.zeros(0, int), np.zeros(0, int), sparse.csr_array((0, len(ontology)), dtype=bool))
        facts = self._facts
        held = [other.unfold(other.counts_as("curated") & self._is_denier(other)) for other in self.others]
        held_by_fact = as_csr(sparse.vstack(held))[facts["other"].to_numpy() - len(self.release.ids)]
        terms = facts["term"].to_numpy()
        doubted = ontology.below[terms] + (ontology.closure[terms] > held_by_fact)
        return Grounds(facts["ours"].to_numpy(), np.arange(len(facts)), as_csr(doubted))

    @staticmethod
    def _is_denier(other: Annotations) -> Array:
        """A mask of the rows of the genes that have a NOT, so that a whole genome is not unfolded for a few."""
        return other.rows["gene"].isin(other.rows["gene"][other.rows["negated"]]).to_numpy()

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        rows = self._facts.iloc[facts]
        species = [organism_name(other.taxon) if other.taxon else other.name for other in self.others]
        genes = [
            f"{self.others[place].symbols.array[gene]} ({species[place]})"
            for place, gene in zip(rows["species"], rows["gene"], strict=True)
        ]
        clauses = places(self.ontology, rows["term"].to_numpy(), terms)
        return [
            f"{gene}, {link}, has NOT {row}{place}."
            for gene, link, row, place in zip(genes, rows["link"], cited(self.ontology, rows), clauses, strict=True)
        ]
