"""Checking a decision by GO's rules, in one way while it is made and when it is exported."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from gofunc.common.errors import InputError
from gofunc.curation import checks
from gofunc.curation.checks.codes import BY_SIMILARITY
from gofunc.curation.checks.terms_by_kind import TermKinds
from gofunc.curation.entries import ANNOTATING, Decision
from gofunc.curation.known import KnownPairs, whole_gene
from gofunc.curation.relations import allowed_relations
from gofunc.data.annotations import Annotations
from gofunc.data.links import Links
from gofunc.data.ontology import Ontology
from gofunc.formats.go_tables import GoTables
from gofunc.formats.product_types import product_type
from gofunc.formats.references import ids_in, sources_in
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.blocks import wrong_taxon


class Vetting:
    """GO's rules, with all that they are checked against.

    Parameters
    ----------
    ontology
        The newest at hand, since GO judges a submission by today's.
    taxon_rules
        The taxon constraints and lineages. They may be empty.
    tables
        GO's tables. A rule that needs one that is absent is not checked.
    release
        Annotations that may already have a pair, or deny it. They may be on another ontology.
    earlier_releases
        Newest first. They answer for a gene that `release` lacks, as when it has other ids.
    links
        Other ids of the release's genes.
    older_ontologies
        They name the terms that `ontology` has dropped, and tell what a term's default relation used to be.
    other_species
        It gives the releases in which a gene in with/from may be found. It is called only when a row needs them.

    Examples
    --------
    >>> from gofunc import example
    >>> vetting = Vetting(example.ontology(), TaxonRules())
    >>> vetting.faults(Decision(gene="P79734", term="GO:0005739", decision="accept", curator="me", evidence="ISS"))
    ['ISS needs the other gene in with/from (rule 63)']
    """

    def __init__(
        self,
        ontology: Ontology,
        taxon_rules: TaxonRules,
        *,
        tables: GoTables | None = None,
        release: Annotations | None = None,
        earlier_releases: Sequence[Annotations] = (),
        links: Links | None = None,
        older_ontologies: Sequence[Ontology] = (),
        other_species: Callable[[], Sequence[Annotations]] = tuple,
    ) -> None:
        self.ontology = ontology
        self.tables = tables or GoTables()
        self.release = release
        self._releases = [] if release is None else list(dict.fromkeys([release, *earlier_releases]))
        self._links = links or Links()
        self._ontologies = [ontology, *older_ontologies]
        self._other_species = other_species
        self._wrong_in = cache(lambda taxon: wrong_taxon(ontology, taxon_rules, taxon))

    @cached_property
    def kinds(self) -> TermKinds:
        return TermKinds(self.ontology)

    @cached_property
    def known(self) -> KnownPairs | None:
        """What the release says, if there is one."""
        return KnownPairs(self._releases, self._links) if self._releases else None

    @cached_property
    def known_anywhere(self) -> KnownPairs:
        """What the releases of every loaded species say, for the genes that rows cite."""
        return KnownPairs(dict.fromkeys([*self._releases, *self._other_species()]), self._links)

    def _names_own_gene(self, cited: str, db: str, gene: str) -> bool:
        """Whether an id is the gene's, under any prefix or id that it goes by, or is one of its isoforms."""
        other = whole_gene(cited)
        # A gene whose database is still to be named matches under any prefix.
        itself = whole_gene(f"{db or cited.partition(':')[0]}:{gene}")
        return other == itself or (self.known is not None and self.known.are_one_gene(gene, other))

    def _has_undenied(self, cited: str, term_id: str) -> bool:
        gene = whole_gene(cited)
        return self.known_anywhere.has(gene, term_id) and not self.known_anywhere.denies(gene, term_id)

    def _was_default(self, relation: str, term_id: str) -> bool:
        """Whether a relation is the term's default in any of the ontologies, as it is when a run on one proposes it."""
        having = (ontology for ontology in self._ontologies if term_id in ontology)
        return any(allowed_relations(ontology, ontology.position(term_id))[0] == relation for ontology in having)

    def faults(self, decision: Decision, *, final: bool = False) -> list[str]:
        """Check a decision against every rule.

        Parameters
        ----------
        decision
            Only an acceptance or a NOT can have faults.
        final
            Whether it is being exported. Until then the export may still supply a database, a taxon and, for an
            acceptance whose code does not report a paper, a reference.

        Returns
        -------
        list of str
            For each rule that is broken, what to put right and GO's number for the rule. They have no full stop.
        """
        if decision.decision not in ANNOTATING:
            return []
        term = self.ontology.find(decision.term)
        term_id = self.kinds.current_id(decision.term)
        wrong_terms = self._wrong_in(decision.taxon)
        db = self.standard_db(decision.db)
        code = decision.evidence or checks.DEFAULT_EVIDENCE
        with_from = ids_in(decision.with_from)
        is_negated = decision.decision == "not"
        similar = with_from if code in BY_SIMILARITY else []
        claim = checks.Claim(
            db=db,
            gene=decision.gene,
            product_type=product_type(decision.type, db),
            taxon=decision.taxon,
            term_id=term_id,
            term=term,
            is_negated=is_negated,
            relation="" if self._was_default(decision.relation, decision.term) else decision.relation,
            code=code,
            references=sources_in(decision.reference),
            with_from=with_from,
            is_likened_to_itself=any(self._names_own_gene(one, db, decision.gene) for one in similar),
            contrary_sources=[one for one in similar if is_negated and self._has_undenied(one, term_id)],
            is_final=final,
            is_outside_taxon=term >= 0 and wrong_terms is not None and bool(wrong_terms[term]),
            is_held=self.known is not None and self.known.holds(decision.gene, term_id),
            is_shown=self.known is not None and self.known.shows(decision.gene, term_id),
            is_denied=self.known is not None and self.known.denies(decision.gene, term_id),
            kinds=self.kinds,
            tables=self.tables,
        )
        return checks.faults(claim)

    def standard_db(self, db: str) -> str:
        """A gene's database as GO spells it today. That comes from the release, so no curator could put it right."""
        database = self.tables.database(db)
        return database.prefix if database else db

    def taxa_not_checked(self, taxa: Sequence[str]) -> list[str]:
        """A line for each of these taxa that the constraints cannot be checked in."""
        return [
            f"Taxon constraints (rule 13): not checked without {f'the lineage of taxon {one}' if one else 'a taxon'}"
            for one in taxa
            if self._wrong_in(one) is None
        ]

    @property
    def not_checked(self) -> list[str]:
        """A line for each rule that lacks its table."""
        taxa = [] if self.release is None else [self.release.taxon]
        return [*self.taxa_not_checked(taxa), *checks.not_checked(self.tables)]

    def term_named(self, text: str) -> str:
        """The id of the term that a curator means by an id or a whole name, or else an `InputError`."""
        for ontology in self._ontologies:
            if found := ontology.named(text):
                return found[0]
        raise InputError(f"No term has the id or name '{text}'. Correct it, or empty the field.")

    def label(self, term_id: str) -> str:
        """A term's name and id, from whichever ontology has it."""
        for ontology in self._ontologies:
            if term_id in ontology:
                return ontology.label(term_id)
        return term_id
