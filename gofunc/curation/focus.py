"""Narrowing a prediction to some genes, papers or branches of GO."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.curation.lookup import genes_named, genes_of_paper
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links
from gofunc.data.ontology import ASPECTS, Ontology
from gofunc.formats.columns import standard_reference
from gofunc.ranking.prediction import Scope

SIMILAR_TERMS_SHOWN = 3
"""In the refusal of a name that is only part of some terms' names."""


def _texts(given: str | int | Iterable[str | int]) -> tuple[str, ...]:
    return (str(given),) if isinstance(given, str | int) else tuple(map(str, given))


def _term_named(ontology: Ontology, text: str) -> int:
    if found := ontology.named(text):
        return ontology.position(found[0])
    if text.strip().upper() in ontology.retired.index:
        raise InputError(f"{text} is obsolete in the ontology of {ontology.version}. Give a term that is in use.")
    similar = ontology.terms["name"][ontology.search(text.strip())] if text.strip() else ontology.terms["name"][:0]
    shortest = sorted(similar.index, key=lambda term: len(similar[term]))[:SIMILAR_TERMS_SHOWN]
    advice = (
        f"Did you mean {' or '.join(map(ontology.label, shortest))}?" if shortest else "Give a GO id or a whole name."
    )
    raise InputError(f"No term has the id or name '{text}'. {advice}")


@dataclass(frozen=True, kw_only=True)
class Focus:
    """The part of a ranking that is wanted. A pair must pass each filter that is given, by any one of its values.

    Parameters
    ----------
    genes
        Ids, symbols or synonyms.
    under
        Terms, by id or whole name. Only they and their descendants are offered.
    papers
        PMIDs. Only the genes that were annotated from them are offered terms.
    """

    genes: Sequence[str] = ()
    under: Sequence[str] = ()
    papers: Sequence[str | int] = ()

    def __post_init__(self) -> None:
        for name in ("genes", "under", "papers"):
            object.__setattr__(self, name, _texts(getattr(self, name)))

    def __bool__(self) -> bool:
        return bool(self.genes or self.under or self.papers)

    def scope(self, release: Annotations, links: Links, aspects: Sequence[str]) -> Scope | None:
        """Look everything up.

        Parameters
        ----------
        release
            The release to predict from.
        links
            Other ids for its genes.
        aspects
            Those that are to be ranked.

        Returns
        -------
        Scope or None
            None if there is no filter.

        Raises
        ------
        InputError
            If a gene, term or paper is unknown, or if the filters leave nothing.
        """
        if not self:
            return None
        genes = self._named_genes(release, links) & self._genes_of_papers(release)
        if self.genes and self.papers and not genes.any():
            raise InputError("None of these genes is annotated from these papers. Give only the genes, or the papers.")
        return Scope(genes, self._terms(release.ontology, aspects))

    def _named_genes(self, release: Annotations, links: Links) -> Array:
        if not self.genes:
            return np.ones(len(release.ids), bool)
        found = genes_named(release, links, self.genes)
        if found.unknown:
            names = " or ".join(f"'{name}'" for name in found.unknown)
            raise InputError(f"No gene of {release.name} has the id, symbol or synonym {names}.")
        return found.mask

    def _genes_of_papers(self, release: Annotations) -> Array:
        mask = np.full(len(release.ids), not self.papers)
        for paper in map(str, self.papers):
            genes = genes_of_paper(release, paper)
            if not len(genes):
                raise InputError(
                    f"No row of {release.name} cites '{standard_reference(paper)}'. "
                    "Give the PMID of a paper that has been annotated, or name its genes."
                )
            mask[genes] = True
        return mask

    def _terms(self, ontology: Ontology, aspects: Sequence[str]) -> Array:
        if not self.under:
            return np.ones(len(ontology), bool)
        tops = [_term_named(ontology, text) for text in self.under]
        for top in tops:
            aspect = ontology.aspect[top]
            if aspect not in aspects:
                raise InputError(
                    f"{ontology.label(ontology.ids[top])} is a {ASPECTS[aspect].lower()}, "
                    f"so add {aspect} to the aspects."
                )
        return ontology.under(np.array(tops))
