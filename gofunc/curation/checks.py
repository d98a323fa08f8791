"""GO's rules for an annotation that is to be submitted."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.data.annotations import EXPERIMENTAL
from gofunc.data.ontology import Ontology
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.blocks import BLOCKS, Block, blocked_terms, catalytic

DEFAULT_EVIDENCE = "RCA"
EVIDENCE = (DEFAULT_EVIDENCE, "ISS", "ISO", "ISA", "ISM", "IC", "TAS", "NAS", *sorted(EXPERIMENTAL))
HELD, DENIED = "Now in the release", "Contradicts a NOT in the release"
_REFERENCE = r"PMID:\d+|GO_REF:\d{7}|DOI:10\.[^\s|]+"
_ENTRY = r"[A-Za-z][\w.-]*:[^\s|,]+"
_RULE_OF = {Block.BINDING: 5, Block.SUBSET: 8, Block.TAXON: 13}


def is_reference(text: str) -> bool:
    return bool(re.fullmatch(_REFERENCE, text))


def evidence_faults(code: str, reference: str, with_from: str, aspect: str, is_catalytic: bool) -> Iterator[str]:
    """What is wrong with a curator's own evidence code, reference and with/from."""
    entries = re.split(r"[|,]", with_from) if with_from else []
    for broken, fault in [
        (code not in EVIDENCE, f"{code} is not an evidence code that a curator can give here (rule 1)"),
        (reference and not is_reference(reference), "The reference is not a PMID, DOI or GO_REF (rule 30)"),
        (
            code in {*EXPERIMENTAL, "TAS"} and not reference.startswith(("PMID:", "DOI:")),
            f"{code} needs its paper's PMID",
        ),
        (
            not all(re.fullmatch(_ENTRY, entry) for entry in entries),
            "With/from needs ids like UniProtKB:P12345 (rule 1)",
        ),
        (code in ("IEP", "HEP") and aspect != "BP", f"{code} is only for biological processes (rule 6)"),
        (code == "IPI" and is_catalytic, "IPI cannot support a catalytic activity (rule 7)"),
        (
            code == "IC" and not (entries and all(e.startswith("GO:") for e in entries)),
            "IC needs GO ids in with/from (rule 16)",
        ),
        (code in ("IDA", "HDA", "TAS", "NAS") and entries, f"{code} takes no with/from (rule 17)"),
        (
            code in ("IPI", "IGI", "ISS", "ISO", "ISA") and not entries,
            f"{code} needs the other gene in with/from (rule 18)",
        ),
    ]:
        if broken:
            yield fault


def faults(rows: pd.DataFrame, ontology: Ontology, rules: TaxonRules) -> Array:
    """For each described decision, the rules that it breaks as one text, which is empty if it is fit to submit."""
    blocks, is_catalytic = cache(lambda taxon: blocked_terms(ontology, rules, taxon)), catalytic(ontology)

    def of(row: dict) -> Iterator[str]:
        if (term := row["position"]) < 0:
            yield f"{row['status']} (rule 20)"
            return
        if block := blocks(row["taxon"])[term]:
            yield f"{BLOCKS[block]} (rule {_RULE_OF[block]})"
        if row["status"] in (HELD, DENIED):
            yield row["status"]
        if not row["db"] or not row["taxon"]:
            yield "The gene's file gave no database or taxon: name them for the export (rule 1)"
        if re.search(r"[\s|]", row["gene"] + row["db"]):
            yield "The gene's id holds a space or a bar (rule 1)"
        code = row["evidence"] or DEFAULT_EVIDENCE
        yield from evidence_faults(code, row["reference"], row["with_from"], row["aspect"], is_catalytic[term])

    return np.array(["; ".join(of(row)) for row in rows.to_dict("records")], object)
