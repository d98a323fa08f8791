"""The experiments on related genes that a suggestion could be inferred from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from gofunc.common.arrays import Array, Matrix, as_csr, entry_rows, incidence, lookup, per_value
from gofunc.common.caching import once_per_object
from gofunc.curation.cited_ids import prefixed_ids
from gofunc.curation.counterparts import NO_RIVAL
from gofunc.curation.homologs import Homologs
from gofunc.curation.papers import first_paper, is_high_throughput
from gofunc.curation.relations import is_complex, is_weaker, stated_relations
from gofunc.data.annotations import Annotations

CODES_BY_DIRECTNESS = ("IDA", "EXP", "IMP", "IPI", "IGI", "IEP", "HDA", "HTP", "HMP", "HGI", "HEP")
"""The experimental codes. Of a gene's several rows, the one with the earliest code is cited."""


def _experiments_of(release: Annotations, start: int, wanted_genes: Array) -> pd.DataFrame:
    """The experimental rows that no NOT of their gene contradicts: the best for each term and relation, best first."""
    rows = release.rows
    genes, terms = rows["gene"].to_numpy(), rows["term"].to_numpy()
    chosen = np.flatnonzero(release.counts_as("experiment") & ~rows["negated"].to_numpy() & wanted_genes[genes])
    chosen = chosen[~lookup(release.ruled_out, genes[chosen], terms[chosen])]
    directness = per_value(rows["evidence"], pd.Index(CODES_BY_DIRECTNESS).get_indexer)[chosen]
    is_screen = is_high_throughput(release)[chosen]
    weaker = is_weaker(release)[chosen]
    # Once a curator has found a gene to be one subunit, another's "enables" of that same function does not undo it.
    # Otherwise a row with the full relation has gone beyond one with the weaker.
    contributes = weaker & (release.ontology.aspect[terms[chosen]] == "MF")
    contributed = incidence(genes[chosen][contributes], terms[chosen][contributes], release.ruled_out.shape)
    is_overruled = ~weaker & lookup(contributed, genes[chosen], terms[chosen])
    order = np.lexsort((directness, weaker, is_overruled, is_screen))
    table = pd.DataFrame({"other": start + genes[chosen], "term": terms[chosen], "is_weaker": weaker, "row": chosen})
    table = table.assign(is_screen=is_screen).iloc[order].drop_duplicates(["other", "term", "is_weaker"])
    kept = table.pop("row").to_numpy()
    return table.assign(
        relation=stated_relations(release)[kept],
        evidence=np.asarray(rows["evidence"].array[kept], object),
        paper=[first_paper(cell) for cell in rows["reference"].array[kept].tolist()],
    )


class Experiments(NamedTuple):
    """Rows of the linked genes, in every species. A gene's rows are in the order in which to cite them."""

    term: Array
    relation: Array
    is_weaker: Array
    evidence: Array
    paper: Array
    is_screen: Array
    of_genes: Matrix
    """Gene of the pool × its experiments."""
    shown: Matrix
    """Gene of the pool × the terms that its experiments state or imply."""


class Found(NamedTuple):
    """Sources, by pair and then from the best."""

    pair: Array
    """A position among the pairs that were asked for."""
    link: Array
    """A row of `Homologs.links`."""
    experiment: Array
    """A position in `Experiments`."""
    can_cite: Array
    """Whether the other gene is close enough for ISS or ISO, and has an id to cite."""


@dataclass(frozen=True, eq=False)
class Sources:
    """Finds the linked genes that have a term by experiment."""

    homologs: Homologs

    @property
    @once_per_object
    def ids(self) -> Array:
        """The with/from id of each gene of the pool."""
        return np.concatenate([prefixed_ids(release) for release in self.homologs.pool.releases])

    @property
    @once_per_object
    def experiments(self) -> Experiments:
        pool = self.homologs.pool
        is_linked = np.zeros(pool.starts[-1], bool)
        is_linked[self.homologs.links["other"]] = True
        by_species = zip(pool.releases, pool.starts, strict=False)
        table = pd.concat([_experiments_of(release, start, is_linked[start:]) for release, start in by_species])
        ontology = pool.releases[0].ontology
        stated = incidence(table["other"], table["term"], (len(is_linked), len(ontology)))
        return Experiments(
            **{name: table[name].to_numpy() for name in Experiments._fields if name in table},
            of_genes=as_csr(incidence(table["other"], np.arange(len(table)), (len(is_linked), len(table)))),
            shown=sparse.csr_array(stated @ ontology.closure),
        )

    @property
    @once_per_object
    def _can_cite(self) -> Array:
        links = self.homologs.links
        return links["is_close"].to_numpy() & (self.ids != "")[links["other"]]

    def find(self, genes: Array, terms: Array) -> Found:
        """Find, for each pair, every linked gene that has the term or a descendant by experiment, with its best row.

        Those that can be cited come first, and among them the gene's counterparts, then small-scale experiments, and
        then the closest genes.
        """
        ontology = self.homologs.pool.releases[0].ontology
        experiments = self.experiments
        links_of_pairs = self.homologs.of_genes[genes]
        pairs, links = entry_rows(links_of_pairs), links_of_pairs.indices
        others = self.homologs.links["other"].to_numpy()[links]
        has_term = lookup(experiments.shown, others, terms[pairs])
        pairs, links = pairs[has_term], links[has_term]

        rows_of_links = experiments.of_genes[others[has_term]]
        places, rows = entry_rows(rows_of_links), rows_of_links.indices
        wanted_terms = terms[pairs[places]]
        supports = lookup(ontology.closure, experiments.term[rows], wanted_terms)
        # The only relation to a complex is part_of, which a gene that colocalizes with it has not been shown to be.
        supports &= ~(experiments.is_weaker[rows] & is_complex(ontology)[wanted_terms])
        places, first = np.unique(places[supports], return_index=True)
        pairs, links, rows = pairs[places], links[places], rows[supports][first]

        can_cite = self._can_cite[links]
        has_rival = self.homologs.links["rival"].to_numpy()[links] != NO_RIVAL
        order = np.lexsort((links, experiments.is_screen[rows], has_rival, ~can_cite, pairs))
        return Found(pairs[order], links[order], rows[order], can_cite[order])
