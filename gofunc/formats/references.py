"""The cells of an annotation that list ids: its references and its with/from."""

import re

from gofunc.formats.columns import standard_reference

_PREFIXED_ID = re.compile(r"[A-Za-z][\w.-]*:[\w.:-]+", re.ASCII)
_PAPER = re.compile(r"PMID:[1-9][0-9]*|DOI:10\.[^\s|]+")
_GO_REF = re.compile(r"GO_REF:[0-9]{7}")
_NO_GENE = re.compile(r"(GO|ECO|NCBITaxon|taxon|PMID|PMC|PMCID|DOI|\w+_REF):|FB:FBrf|ZFIN:ZDB-PUB-", re.IGNORECASE)
_STRICT_PREFIXES = ("PMID:", "DOI:", "GO_REF:")
# A DOI may hold a comma or a semicolon, so those separate only what begins as an id does.
_BETWEEN_REFERENCES = re.compile(r"\||[;,\s]+(?=(?:PMID|GO_REF|DOI):)|[;,]\s+", re.IGNORECASE)
_BETWEEN_IDS = re.compile(r"\s*([|,])\s*")


def is_prefixed_id(text: str) -> bool:
    """Whether the text is one id with its database's prefix, in the characters that GO takes."""
    return _PREFIXED_ID.fullmatch(text) is not None


def is_paper(text: str) -> bool:
    return _PAPER.fullmatch(text) is not None


def is_go_ref(text: str) -> bool:
    return _GO_REF.fullmatch(text) is not None


def names_no_gene(prefixed_id: str) -> bool:
    """Whether an id is plainly that of a term, a taxon or a reference."""
    return _NO_GENE.match(prefixed_id) is not None


def is_reference(text: str) -> bool:
    """Whether the text is one PMID, DOI, GO_REF or a database's own id for a paper."""
    if text.startswith(_STRICT_PREFIXES):
        return is_paper(text) or is_go_ref(text)
    return is_prefixed_id(text)


def sources_in(cell: str) -> list[list[str]]:
    """Read a cell of references as the sources that it cites, each with its ids in their standard spelling.

    To GO, the ids in one cell are names for one source. So a second id with the same prefix begins another source.

    >>> sources_in("pmid: 1|FB:FBrf1|2"), sources_in("PMID:1, go_ref:0000024"), sources_in(" ")
    ([['PMID:1', 'FB:FBrf1'], ['PMID:2']], [['PMID:1', 'GO_REF:0000024']], [])
    """
    ids = map(standard_reference, _BETWEEN_REFERENCES.split(standard_reference(cell)))
    sources: list[dict[str, str]] = []
    for one in dict.fromkeys(filter(None, ids)):
        prefix = one.partition(":")[0]
        if not sources or prefix in sources[-1]:
            sources.append({})
        sources[-1][prefix] = one
    return [list(source.values()) for source in sources]


def standard_with_from(cell: str) -> str:
    """A with/from cell with no spaces around its bars and commas, and none of those at its ends.

    >>> standard_with_from(" SGD:S1 | SGD:S2, SGD:S3|")
    'SGD:S1|SGD:S2,SGD:S3'
    """
    return _BETWEEN_IDS.sub(r"\1", cell.strip()).strip("|,")


def ids_in(with_from: str) -> list[str]:
    """The ids in a with/from cell."""
    cell = standard_with_from(with_from)
    return re.split("[|,]", cell) if cell else []
