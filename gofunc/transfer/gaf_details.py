"""What a proteome's GAF needs beside its terms: who made it, how, of which species, and ids that GO takes."""

import re
from dataclasses import dataclass
from hashlib import sha256

import pandas as pd

from gofunc.common.errors import InputError
from gofunc.curation.export import StandIns, standard_group
from gofunc.data.annotations import Annotations
from gofunc.formats.eco import CODE_OF
from gofunc.formats.go_tables import GoTables
from gofunc.formats.organisms import species_name, taxon_named
from gofunc.formats.references import is_go_ref, is_prefixed_id, sources_in
from gofunc.formats.taxa import is_group

ELECTRONIC = "IEA"
"""GO's evidence code for an annotation that no curator has checked."""
_REFUSED_IN_IDS = re.compile(r"[^A-Za-z0-9_.:-]")
_DIGEST_LENGTH = 8
_ASSIGNED_BY = "a one-word name for your lab or project, which need not belong to GO (--assigned-by)"
_REFERENCE = "one reference for the method: a PMID, DOI or GO_REF (--reference)"


def gaf_ids(ids: pd.Index) -> pd.Series:
    """For each id, one that GO takes. Any other sign becomes "_", and a digest of the id tells apart those that clash.

    >>> gaf_ids(pd.Index(["jgi|Schpo1|11|name", "a|b", "a_b"])).tolist()
    ['jgi_Schpo1_11_name', 'a_b_0eab8a0a', 'a_b']
    """
    plain = pd.Series([_REFUSED_IN_IDS.sub("_", one) for one in ids], index=ids, dtype=str)
    for one in ids[plain.duplicated(keep=False) & (plain != ids)]:
        plain[one] += f"_{sha256(one.encode()).hexdigest()[:_DIGEST_LENGTH]}"
    return plain


def with_gaf_ids(rows: pd.DataFrame, proteins: Annotations) -> pd.DataFrame:
    """Rows with a `gene`, `symbol` and `name`, under `gaf_ids`. A name ends with the id as it was, if that changed."""
    ids = rows["gene"].map(gaf_ids(proteins.ids)).fillna(rows["gene"])
    return rows.assign(
        gene=ids,
        symbol=rows["symbol"].mask(rows["symbol"] == rows["gene"], ids),
        name=rows["name"].mask(ids != rows["gene"], rows["name"] + " [" + rows["gene"] + "]"),
    )


def _lacking_of(proteins: Annotations, db: str, taxon: str) -> list[str]:
    lacking = []
    if not db.strip() and (proteins.genes["db"] == "").any():
        lacking.append("the database of the protein ids, such as RefSeq or your own name (--db)")
    taxon = taxon_named(taxon) if taxon.strip() else proteins.taxon
    if not taxon:
        lacking.append("the organism's taxon, as NCBI's number for the species (--taxon)")
    elif is_group(taxon):
        lacking.append(
            f"NCBI's number for the species, as {species_name(taxon)} is a group. Keep the group for its constraints "
            "(--taxon NUMBER --taxon GROUP)"
        )
    return lacking


def _refuse(lacking: list[str]) -> None:
    if len(lacking) > 1:
        raise InputError("\n- ".join(["A GAF needs:", *lacking]))
    if lacking:
        raise InputError(f"A GAF needs {lacking[0]}.")


def _checked_reference(reference: str, tables: GoTables) -> str:
    sources = sources_in(StandIns(reference=reference).standard().reference)
    if len(sources) != 1:
        raise InputError(f"A GAF needs {_REFERENCE}.")
    for one in sources[0]:
        if one in (tables.retracted or ()):
            raise InputError(f"{one} was retracted, so cite another paper (rule 22).")
        if is_go_ref(one) and tables.go_refs is not None:
            listed = tables.go_refs.get(one)
            codes = [CODE_OF.get(eco_id) for eco_id in listed.eco_ids] if listed else []
            if not listed or listed.is_obsolete or (codes and ELECTRONIC not in codes):
                raise InputError(f"{one} is unknown, obsolete or not for IEA, so cite another (rules 30 and 43).")
    return "|".join(sources[0])


@dataclass(frozen=True, kw_only=True)
class GafDetails:
    """What a GAF needs that only its maker can say. It is checked when it is made.

    Parameters
    ----------
    assigned_by
        The name of the lab or project, in one word.
    reference
        The PMID, DOI or GO_REF that describes the method.
    db
        The database of the protein ids, unless the FASTA file's headers are UniProt's.
    taxon
        The species, by NCBI's number or by name, unless it was named for the run.
    """

    assigned_by: str
    reference: str
    db: str = ""
    taxon: str | int = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "assigned_by", standard_group(self.assigned_by, GoTables()))
        object.__setattr__(self, "reference", _checked_reference(self.reference, GoTables()))
        object.__setattr__(self, "db", self.db.strip())
        object.__setattr__(self, "taxon", str(self.taxon).strip() and taxon_named(self.taxon))
        if self.db and (":" in self.db or not is_prefixed_id(f"{self.db}:1")):
            raise InputError(f"The database must be one word, such as RefSeq, not '{self.db}'.")

    @classmethod
    def for_proteins(
        cls, proteins: Annotations, *, assigned_by: str, reference: str, db: str, taxon: str = ""
    ) -> "GafDetails":
        """The details from a form or a command, where any may be blank. One refusal names all that `proteins` lack."""
        blank = [need for need, given in ((_ASSIGNED_BY, assigned_by), (_REFERENCE, reference)) if not given.strip()]
        _refuse([*blank, *_lacking_of(proteins, db, taxon)])
        return cls(assigned_by=assigned_by, reference=reference, db=db, taxon=taxon)

    def check(self, proteins: Annotations, tables: GoTables) -> None:
        """Refuse details that GO's tables rule out, or that leave some proteins with no database or species."""
        standard_group(self.assigned_by, tables)
        _checked_reference(self.reference, tables)
        _refuse(_lacking_of(proteins, self.db, str(self.taxon)))
