"""A proteome with its predicted terms, their support and the precision to expect."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, incidence, lookup, with_data
from gofunc.common.caching import once_per_object
from gofunc.common.errors import InputError
from gofunc.curation.cited_ids import prefixed_ids
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds.blast import BLAST
from gofunc.data.feature_sets import FeatureSet
from gofunc.data.features import FeatureFile, Joined
from gofunc.data.homology import Homology
from gofunc.data.ontology import ASPECTS, Ontology
from gofunc.data.orthologs import Pool
from gofunc.evaluation.scores import LOWEST, Scores
from gofunc.ranking.chains import HEAD_SCORE_SHARE
from gofunc.ranking.doubts import Doubts
from gofunc.ranking.prediction import Ranking
from gofunc.ranking.settings import Settings
from gofunc.transfer.hits import BANDS, bands_of
from gofunc.transfer.precision import Tally
from gofunc.transfer.priority import priorities

DEFAULT_CUTOFF = 0.4
"""From here up, about half the calls or more were right when human and yeast were predicted from each other."""
LEAST_FOR_REVIEW = 0.2
"""Lower scores would make the queue many times longer, with rows that are seldom right."""
MOST_CITED = 3
"""Reference proteins in one with/from cell."""
TOOL_TRUST = 0.5
"""The chance that another tool's pair is right. It cannot be measured, as that tool has seen the references' terms."""


def _best_below(scores: Matrix, ontology: Ontology) -> Array:
    """For each entry, the best score of the same protein on a descendant of its term, or 0."""
    genes = entry_rows(scores)
    parents = ontology.parents[scores.indices]
    child = entry_rows(parents)
    raised = Scores.of(ontology, pd.RangeIndex(scores.shape[0]), genes[child], parents.indices, scores.data[child])
    return lookup(raised.matrix, genes, scores.indices)


@dataclass(frozen=True, eq=False)
class AnnotatedProteome:
    """What `gofunc.annotate` returns.

    Attributes
    ----------
    release
        The proteins, as the genes of a release. Its only rows are those of other tools.
    references
        The reference species, with the rows that could be transferred.
    settings
        The model that scored the pairs.
    scores
        Protein × term, from 0.01 to 1, ancestors included.
    statable
        Protein × term: the scored pairs that something supports, on terms that may be annotated to.
    hits
        Each protein's hits, best first: protein (a position), feature (a number among the proteins of `release` and
        then of each reference), value (the bit score), identity and the ends of the alignment.
    lengths
        The residues of the protein with each such number, or 0.
    is_broad
        A mask of the terms that are so common and so general that a protein needs no support to get them.
    tally
        The counts behind `precision`.
    measured_by
        How the precision was measured, in a sentence or two.
    """

    release: Annotations
    references: tuple[Annotations, ...]
    settings: Settings
    scores: Scores
    statable: Matrix
    hits: pd.DataFrame
    lengths: Array
    is_broad: Array
    tally: Tally
    measured_by: str
    notes: tuple[str, ...] = ()
    """What the user should know of the files."""
    group: str = ""
    """NCBI's number for a group that was named beside the organism."""

    def __repr__(self) -> str:
        return f"<{len(self.release.ids):,} proteins of {self.release.name}, annotated by {self.settings.model}>"

    def table(self) -> pd.DataFrame:
        """Every score of 0.01 or more, ancestors included: `gene`, `term`, `aspect` and `score`."""
        return self.scores.table()

    @property
    @once_per_object
    def precision(self) -> pd.DataFrame:
        """How the reference proteins fared when they were left out.

        There is a row for each `aspect`, `similarity` (the identity of the best hit) and `cutoff`. Of the `calls` at or
        above the cut-off, ancestors included, `precision` is the share that the references have. `specific_precision`
        is that share without the broad terms, and `recall` the share of the `proteins`' terms that were called. A share
        of too few is NaN.
        """
        return self.tally.table(self.settings.aspects)

    @property
    @once_per_object
    def similarity(self) -> pd.Categorical:
        """For each protein, the identity of its best hit, as one of the levels of `precision`."""
        bands = bands_of(self.hits, np.arange(len(self.release.ids)))
        return pd.Categorical.from_codes(bands, pd.Index(BANDS), ordered=True)

    def _statable_from(self, cutoff: float) -> Matrix:
        scores = as_csr(self.scores.matrix.multiply(self.statable))
        return with_data(scores, scores.data * (scores.data >= cutoff))

    def stated(self, cutoff: float = DEFAULT_CUTOFF, *, without: Matrix | None = None) -> pd.DataFrame:
        """The annotations to publish: each protein's most specific terms that have support and may be annotated to.

        Parameters
        ----------
        cutoff
            The least score, from 0.01 to 1.
        without
            Protein × term: pairs to leave out, so that broader terms take their place.

        Returns
        -------
        pandas.DataFrame
            `gene`, `symbol`, `term`, `name`, `aspect` and `score`, and the columns of `describe`.
        """
        if not LOWEST <= cutoff <= 1:
            raise InputError(f"The cut-off must be from {LOWEST} to 1, not {cutoff}.")
        ontology = self.release.ontology
        scores = self._statable_from(cutoff)
        if without is not None:
            scores = as_csr(scores - scores.multiply(without))
        scores = with_data(scores, scores.data * (_best_below(scores, ontology) == 0))
        order = np.lexsort((-scores.data, entry_rows(scores)))
        genes, terms = entry_rows(scores)[order], scores.indices[order]
        columns = {
            "gene": self.release.ids[genes],
            "symbol": self.release.symbols.array[genes],
            "term": ontology.ids[terms],
            "name": ontology.terms["name"].array[terms],
            "aspect": ontology.aspect[terms],
            "score": scores.data[order],
        }
        return pd.DataFrame(columns).join(self.describe(genes, terms))

    def describe(self, genes: Array, terms: Array) -> pd.DataFrame:
        """What stands behind some pairs.

        Parameters
        ----------
        genes, terms
            The positions of each pair's protein in `release`, and of its term in the ontology.

        Returns
        -------
        pandas.DataFrame
            `precision`: the share that was right of the left-out calls with such a score, similarity and breadth, or
            NaN if there were too few. `similarity`: the protein's level. `with_from`: its best hits that have the
            term, if any. `identity`: that of the first of those, in per cent.
        """
        genes, terms = np.asarray(genes, np.int32), np.asarray(terms, np.int32)
        columns = {"precision": self.expected_precision(genes, terms), "similarity": self.similarity[genes]}
        return pd.DataFrame(columns).join(self._witnesses(genes, terms))

    def expected_precision(self, genes: Array, terms: Array) -> Array:
        """Just the `precision` of `describe`, which is much quicker."""
        scores = lookup(self.scores.matrix, genes, terms)
        is_of_tool = lookup(self.release.unfolded, genes, terms)
        own_scores = np.where(is_of_tool, (scores - TOOL_TRUST) / (1 - TOOL_TRUST), scores)
        bands = self.similarity.codes[genes]
        precision = self.tally.expected(self.release.ontology, terms, own_scores, bands, self.is_broad)
        of_tool = np.flatnonzero(is_of_tool)
        has_no_witness = self._witnesses(genes[of_tool], terms[of_tool])["with_from"] == ""
        precision[of_tool[has_no_witness]] = np.nan
        precision[own_scores < LOWEST] = np.nan
        return precision.round(2)

    @property
    @once_per_object
    def _hits_of_genes(self) -> Matrix:
        return incidence(self.hits["protein"], np.arange(len(self.hits)), (len(self.release.ids), len(self.hits)))

    def _witnesses(self, genes: Array, terms: Array) -> pd.DataFrame:
        candidates = self._hits_of_genes[genes]
        pair_of_hit, rows = entry_rows(candidates), candidates.indices
        numbers = self.hits["feature"].to_numpy()[rows]
        pool = Pool.of([self.release, *self.references])
        has_term = np.zeros(len(rows), bool)
        for reference, start in zip(self.references, pool.starts[1:], strict=False):
            is_there = (numbers >= start) & (numbers < start + len(reference.ids))
            has_term[is_there] = lookup(reference.unfolded, numbers[is_there] - start, terms[pair_of_hit[is_there]])
        pair_of_hit, rows, numbers = pair_of_hit[has_term], rows[has_term], numbers[has_term]
        places = np.arange(len(rows)) - np.searchsorted(pair_of_hit, pair_of_hit)

        with_from = np.full(len(genes), "", object)
        for place in range(MOST_CITED):
            with_from[pair_of_hit[places == place]] += "|" * (place > 0) + self._cited_ids[numbers[places == place]]
        identity = np.full(len(genes), np.nan)
        identity[pair_of_hit[places == 0]] = self.hits["identity"].to_numpy()[rows[places == 0]]
        return pd.DataFrame({"with_from": pd.array(with_from, str), "identity": identity.round(1)})

    @property
    @once_per_object
    def _cited_ids(self) -> Array:
        """By number. An id whose database cannot be told stays bare."""
        releases = [self.release, *self.references]
        prefixed = np.concatenate([prefixed_ids(release) for release in releases])
        return np.where(prefixed == "", np.concatenate([release.ids for release in releases]), prefixed)

    @property
    @once_per_object
    def ranking(self) -> Ranking:
        """The rows for Review, with the highest `priority` first: those that are likely, informative and varied.

        A term that scores hardly more than a descendant gets no row of its own. Nor does a broad term with any
        descendant here.
        """
        ontology = self.release.ontology
        scores = self._statable_from(LEAST_FOR_REVIEW)
        best_below = _best_below(scores, ontology)
        says_more = np.where(
            self.is_broad[scores.indices], best_below == 0, best_below < HEAD_SCORE_SHARE * scores.data
        )
        genes, terms = entry_rows(scores)[says_more], scores.indices[says_more]
        doubts = Doubts(self.release, others=self.references)
        columns = {
            "gene": genes,
            "term": terms,
            "aspect": pd.Categorical(ontology.aspect[terms], list(ASPECTS)),
            "score": scores.data[says_more].astype(np.float32),
            "block": np.int8(0),
            "doubt": doubts.bits(genes, terms),
        }
        pairs = pd.DataFrame(columns)
        pairs["priority"] = priorities(pairs, self.expected_precision(genes, terms), self.references)
        order = np.lexsort((-pairs["score"], -pairs["priority"], pairs["doubt"] != 0))
        return Ranking(self.release, self.settings, pairs.iloc[order].reset_index(drop=True), {}, doubts)

    @property
    @once_per_object
    def dataset(self) -> Dataset:
        """The proteins with their hits, and the references as other species, for the evidence that Review shows."""
        ids = self.release.ids.append([reference.ids for reference in self.references])
        table = self.hits.assign(protein=ids[self.hits["protein"]], feature=ids[self.hits["feature"]])
        lengths = dict(zip(ids[self.lengths > 0], self.lengths[self.lengths > 0].tolist(), strict=True))
        file = FeatureFile({BLAST.name: table}, self.release.report, lengths=lengths)
        return Dataset(
            self.release,
            features={BLAST.name: FeatureSet.from_tables([table], self.release.ids)},
            others=self.references,
            homology=Homology.of([Joined(file, file.tables, ids[:0], same_ids=False)]),
        )
