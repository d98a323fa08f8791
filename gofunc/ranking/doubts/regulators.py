"""An activity, for a gene that is known only to regulate it, or a receptor's for that receptor's ligand."""

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, as_csr, incidence, lookup
from gofunc.common.caching import once_per_object
from gofunc.ranking.blocks import catalytic
from gofunc.ranking.doubts.base import Doubt, Grounds, cited, curated_terms, strongest_rows

TRANSPORTER_AND_RECEPTOR = ("GO:0005215", "GO:0038023")
"""The ids of transporter activity and signaling receptor activity."""
_DOER = r"[a-z]+ase|channel"
_RECEPTOR = r"\w+ receptor"
ACTIVITY = rf"\b({_DOER}|{_RECEPTOR}(?= activity))\b"
"""The words that name a kind of activity, such as "kinase" or "ephrin receptor"."""
REGULATOR = rf"\b((?:{_DOER})(?=(?: \w+)? (?:regulator|regulatory|inhibitor|activator)\b)|{_RECEPTOR}(?= binding))"
"""The same words in "protein kinase inhibitor activity", "channel regulatory protein" or "ephrin receptor binding"."""


class RegulatorOnly(Doubt):
    """go-basic.obo does not link a regulator's term to the activity that it regulates, so their names do."""

    title = "Regulator or ligand"

    @property
    @once_per_object
    def _facts(self) -> pd.DataFrame:
        """`gene`, the `word` for what it regulates, and the `reason` to think so."""
        release = self.release
        ontology = self.ontology
        word_of_term = ontology.terms["name"][ontology.aspect == "MF"].str.lower().str.extract(REGULATOR)[0].dropna()
        is_regulator = release.rows["term"].isin(ontology.positions(word_of_term.index)) & ~release.rows["negated"]
        rows = strongest_rows(release, is_regulator.to_numpy())
        by_term = {
            "gene": rows["gene"].to_numpy(),
            "word": word_of_term[ontology.ids[rows["term"]]].array,
            "reason": [f"it has {row}" for row in cited(ontology, rows)],
        }
        names = release.genes["name"].reset_index(drop=True)
        words = names.str.lower().str.extract(REGULATOR)[0].dropna()
        by_name = {"gene": words.index, "word": words, "reason": 'its name is "' + names[words.index] + '"'}
        return pd.concat([pd.DataFrame(by_term), pd.DataFrame(by_name)]).drop_duplicates(["gene", "word"])

    def find_grounds(self) -> Grounds:
        ontology = self.ontology
        is_activity = catalytic(ontology) | ontology.under(ontology.positions(TRANSPORTER_AND_RECEPTOR))
        names = ontology.terms["name"].reset_index(drop=True)[is_activity].str.lower()
        words_of_terms = names[~names.str.contains("regulator|inhibitor|activator")].str.findall(ACTIVITY).explode()
        word_numbers, words = pd.factorize(self._facts["word"])
        numbers = words.get_indexer(words_of_terms)
        terms = incidence(numbers[numbers >= 0], words_of_terms.index[numbers >= 0], (len(words), len(ontology)))

        genes = self._facts["gene"].to_numpy()
        # A kinase that activates other kinases is a kinase all the same.
        held = curated_terms(self.release)[genes]
        facts = np.arange(len(genes))
        does_it_too = lookup(as_csr(held @ terms.T), facts, word_numbers)
        with_ancestors = (terms @ ontology.closure)[word_numbers]
        return Grounds(genes, facts, as_csr(with_ancestors.multiply(~does_it_too[:, None]) > held))

    def in_words(self, facts: Array, terms: Array) -> list[str]:
        reasons = self._facts["reason"].iloc[facts].tolist()
        return [
            f"The gene may act on a protein with this activity, rather than have it: {reason}." for reason in reasons
        ]
