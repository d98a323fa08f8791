"""The gene's own terms from which a curator could infer another (IC)."""

from typing import NamedTuple

import numpy as np

from gofunc.common.arrays import row_of, row_sizes
from gofunc.curation.lookup import genes_of_terms
from gofunc.curation.papers import first_paper, is_high_throughput, rows_of_genes
from gofunc.curation.relations import WEAKER, stated_relations
from gofunc.data.annotations import EXPERIMENTAL, Annotations
from gofunc.models.ranker.sources import UNSEEN_HOLDERS

BY_SIMILARITY = frozenset(["ISS", "ISO", "ISA", "ISM"])
FROM_SIMILARITY = "GO_REF:0000111"
"""GO's reference for a curator's inference from an annotation that itself rests on sequence similarity."""
LEAST_TOGETHER = 2
"""Other genes that must have both terms. One may be a paralog that was annotated alongside, and shows no rule."""
LEAST_SHARE = 0.1
"""Of the other genes that have an item, the share that must have the term for the item to be worth showing."""
LEAST_LIFT = 3
"""That share must also be this many times the term's share of all genes, or common terms would go with everything."""


class Premise(NamedTuple):
    """A term of the gene's own."""

    term: int
    relation: str
    evidence: str
    reference: str
    """What an inference from it cites: the paper of its experiment, or else `FROM_SIMILARITY`."""
    with_term: int
    """How many other genes have both it and the suggested term."""
    of_genes: int
    """How many other genes have it."""


def least_share(carriers: int, gene_count: int) -> float:
    """The share of an item's other holders that must have a term, which `carriers` genes have, for it to be telling."""
    return max(LEAST_SHARE, LEAST_LIFT * carriers / gene_count)


def _citable_terms(release: Annotations, gene: int) -> dict[int, tuple[str, str, str]]:
    """The relation, code and reference to cite, for each of the gene's terms that an inference may start from."""
    rows = row_of(rows_of_genes(release), gene)
    rows = rows[~release.rows["negated"].to_numpy()[rows]]
    rows = rows[np.argsort(is_high_throughput(release)[rows], kind="stable")]
    columns = [release.rows[name].array[rows].tolist() for name in ("term", "evidence", "reference")]
    by_experiment: dict[int, tuple[str, str, str]] = {}
    by_similarity: dict[int, tuple[str, str, str]] = {}
    for term, evidence, references, relation in zip(*columns, stated_relations(release)[rows], strict=True):
        if relation in WEAKER and relation != "contributes_to":
            continue  # nothing follows from lying near a thing, or upstream of it
        if evidence in EXPERIMENTAL and first_paper(references):
            by_experiment.setdefault(term, (relation, evidence, first_paper(references)))
        elif evidence in BY_SIMILARITY:
            by_similarity.setdefault(term, (relation, evidence, FROM_SIMILARITY))
    return by_similarity | by_experiment


def premises(release: Annotations, gene: int, term: int) -> list[Premise]:
    """List a gene's own terms that go with a suggested one, the most telling first.

    Parameters
    ----------
    release
        Whose other genes show which terms go together.
    gene, term
        Positions in it and in its ontology.

    Returns
    -------
    list of Premise
        Only terms that the gene has by experiment or by sequence similarity, and that no NOT of its own contradicts.
        The suggested term's ancestors are left out, since nothing more specific follows from them.
    """
    citable = _citable_terms(release, gene)
    excluded = np.union1d(row_of(release.ontology.closure, term), row_of(release.ruled_out, gene))
    own_terms = np.setdiff1d(np.fromiter(citable, int), excluded)
    is_carrier = np.zeros(len(release.ids), np.int32)
    is_carrier[row_of(genes_of_terms(release), term)] = 1
    is_carrier[gene] = 0
    holders = genes_of_terms(release)[own_terms]
    with_term = holders @ is_carrier
    of_genes = row_sizes(holders) - 1
    is_telling = (with_term >= LEAST_TOGETHER) & (
        with_term >= least_share(is_carrier.sum(), len(is_carrier)) * of_genes
    )
    order = np.argsort(-with_term / (of_genes + UNSEEN_HOLDERS), kind="stable")
    return [
        Premise(int(own_terms[place]), *citable[own_terms[place]], int(with_term[place]), int(of_genes[place]))
        for place in order[is_telling[order]]
    ]
