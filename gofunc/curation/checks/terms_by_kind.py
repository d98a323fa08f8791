"""The kinds of term that GO's rules single out."""

from gofunc.common.arrays import row_of
from gofunc.curation.relations import PROTEIN_COMPLEX
from gofunc.data.ontology import IS_A, UNKNOWN, Ontology
from gofunc.ranking.blocks import CATALYTIC

SELF_BINDING = ("GO:0032840", "GO:0042803", "GO:0043621", "GO:0051260", "GO:0051289", "GO:0070207")
"""Homodimerization, homo-oligomerization and the like, in which a protein's partner is itself."""


class TermKinds:
    """An ontology, ready for questions about one term at a time. The sets hold positions."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._ids = ontology.ids.tolist()
        self._subclasses = ontology.children == IS_A
        self.catalytic = self._kinds_of(CATALYTIC)
        self.complexes = self._kinds_of(PROTEIN_COMPLEX)
        self.self_binding = self._kinds_of(*SELF_BINDING)
        self.not_for_annotation = self._in_subsets("gocheck_do_not_annotate", "gocheck_do_not_manually_annotate")
        self.soon_obsolete = self._in_subsets("gocheck_obsoletion_candidate")

    def current_id(self, any_id: str) -> str:
        """The id that a merged or replaced term has now. Any other id stays as it is."""
        position = self.ontology.find(any_id)
        return any_id if position == UNKNOWN else self._ids[position]

    def _kinds_of(self, *term_ids: str) -> set[int]:
        """The terms and their subclasses. GO's rules do not follow part_of here, nor a replaced term."""
        unvisited = [self.ontology.find(term_id) for term_id in term_ids if term_id in self.ontology.ids]
        found = set()
        while unvisited:
            term = unvisited.pop()
            if term not in found:
                found.add(term)
                unvisited += row_of(self._subclasses, term).tolist()
        return found

    def _in_subsets(self, *names: str) -> set[int]:
        return {int(term) for name in names for term in self.ontology.subsets.get(name, [])}
