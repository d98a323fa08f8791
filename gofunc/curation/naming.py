"""Names that a curator can read, for the domains, families, keywords and papers that files give only as ids."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, row_of
from gofunc.common.caching import once_per_object
from gofunc.curation.wording import MOST_LISTED, gene_in_words, listed
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.links import match_ids, unambiguous
from gofunc.formats.organisms import species_name
from gofunc.models.ranker.citations import entries_of_rows

_NAMED_BY_THEIR_GENES = {
    r"PMID:.*": "paper on",
    r"PANTHER:.*|PTHR\d+.*": "family of",
    r"(InterPro:)?IPR\d+|(Pfam:)?PF\d+|SM\d+|PS\d+|cd\d+": "domain or family of",
    r"SSF\d+|G3DSA:.*": "structural superfamily of",
}
"""What goes before the best-known genes that have it, by the pattern of an id."""
_NAMED_BY_THEIR_TERM = {
    r"UniProtKB-KW|SP_KW|UniProt_KW": "UniProt keyword",
    r"UniProtKB-SubCell|SP_SL": "UniProt location",
    r"EC": "enzyme class",
    r"RHEA": "reaction",
    r"UniPathway": "pathway",
    r"UniRule|HAMAP|ARBA": "UniProt rule",
}
"""Vocabularies that a pipeline maps to GO, by the pattern of their prefix. The term stands in for an entry's name."""
_TAXON_OF_DATABASE = {
    "MGI": "10090",
    "RGD": "10116",
    "ZFIN": "7955",
    "FB": "7227",
    "WB": "6239",
    "SGD": "559292",
    "PomBase": "284812",
    "TAIR": "3702",
    "AGI_LocusCode": "3702",
    "dictyBase": "44689",
    "EcoGene": "83333",
    "HGNC": "9606",
}
"""The species whose genes, alleles and reagents a database lists, by its prefix."""


def bare_id(item_id: str) -> str:
    """A with/from cell gives a domain a prefix that feature files do not."""
    return item_id.removeprefix("InterPro:")


@once_per_object
def fame(release: Annotations) -> Array:
    """By gene, a number that is larger the better it is known: by its experimental rows, and then by all its rows."""
    genes = release.rows["gene"].to_numpy()
    tested = np.bincount(genes[release.counts_as("experiment")], minlength=len(release.ids))
    rows = np.bincount(genes, minlength=len(release.ids))
    has_symbol = (release.symbols != release.ids).to_numpy()
    return np.where(has_symbol, 1 + tested + rows / (rows + 1), 0)


@once_per_object
def _rows_of_entries(release: Annotations) -> Matrix:
    return as_csr(entries_of_rows(release).matrix.T)


@once_per_object
def _by_synonym(release: Annotations) -> pd.Series:
    """Positions by synonym, since files list a gene's ids in other databases there."""
    synonyms = release.genes["synonyms"].reset_index(drop=True).str.split("|").explode().astype(str)
    return unambiguous(synonyms, synonyms.index)


def _first_match(patterns: dict[str, str], text: str) -> str:
    return next((words for pattern, words in patterns.items() if re.fullmatch(pattern, text)), "")


def _unnamed_entry(prefix: str) -> str:
    if prefix in _TAXON_OF_DATABASE:
        return f"{species_name(_TAXON_OF_DATABASE[prefix])} gene"
    return "protein" if prefix == "UniProtKB" else f"{prefix} entry"


@dataclass(frozen=True, eq=False)
class Namer:
    """Names items from the files where it can, and otherwise by what the release shows of them."""

    dataset: Dataset

    def warm_up(self) -> None:
        """Do the work that the first call would."""
        self._gene_named("")
        self._term_mapped_from("")
        _rows_of_entries(self.dataset.annotations)

    def name(self, item_id: str, kind: str, holders: Array) -> str:
        """Name a feature, a with/from entry or a paper.

        Parameters
        ----------
        item_id
            As a file spells it.
        kind
            What such an item is called, such as "Domain".
        holders
            The positions of the dataset's genes that have it.

        Returns
        -------
        str
            Never empty, and never just the id.
        """
        prefix, _, local_id = item_id.partition(":")
        ontology = self.dataset.ontology
        if name := self.dataset.feature_names.get(bare_id(item_id)):
            return name
        if words := _first_match(_NAMED_BY_THEIR_GENES, item_id):
            return f"{words} {self._best_known(holders)}"
        if prefix == "GO" and item_id in ontology:
            return ontology.terms["name"].array[ontology.position(item_id)]
        vocabulary = _first_match(_NAMED_BY_THEIR_TERM, prefix)
        if vocabulary and (term_name := self._term_mapped_from(item_id)):
            return f"{vocabulary} for {term_name}"
        if local_id and (gene := self._gene_named(local_id)):
            return gene
        if local_id and item_id in entries_of_rows(self.dataset.annotations).columns:
            return f"{_unnamed_entry(prefix)} cited for {self._best_known(holders)}"
        return f"{kind} shared by {self._best_known(holders)}"

    @property
    @once_per_object
    def _by_other_id(self) -> pd.Series:
        """Our genes' positions by their synonyms, and by the ids that a GPI file or an id map links to them."""
        links = self.dataset.links
        linked_ids = pd.Index(pd.concat([links.pairs["id"], links.pairs["alias"]]).unique(), dtype=str)
        linked = unambiguous(linked_ids, match_ids(linked_ids, self.dataset.ids, links))
        both = pd.concat([linked, _by_synonym(self.dataset.annotations)])
        return both[~both.index.duplicated()]

    def _best_known(self, holders: Array) -> str:
        release = self.dataset.annotations
        in_order = holders[np.argsort(-fame(release)[holders], kind="stable")]
        return listed(release.symbols.array[in_order[:MOST_LISTED]].tolist(), total=len(holders))

    def _gene_named(self, local_id: str) -> str:
        own = self.dataset.annotations
        gene_id = re.sub(r"-(\d+|PRO_\d+)$", "", local_id)  # an isoform or a chain
        for release in (own, *self.dataset.others):
            for spelling in (local_id, gene_id):
                position = release.ids.get_loc(spelling) if spelling in release.ids else None
                if position is None:
                    position = (self._by_other_id if release is own else _by_synonym(release)).get(spelling)
                if position is not None and release.genes["symbol"].array[position]:
                    return gene_in_words(release, position, beside=own)
        return ""

    def _term_mapped_from(self, entry: str) -> str:
        """The name of the term that most of the rows that cite an entry have."""
        release = self.dataset.annotations
        entries = entries_of_rows(release).columns
        if entry not in entries:
            return ""
        terms = release.rows["term"].to_numpy()[row_of(_rows_of_entries(release), entries.get_loc(entry))]
        return release.ontology.terms["name"].array[np.bincount(terms).argmax()]
