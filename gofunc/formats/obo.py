"""OBO ontologies, parsed by pronto."""

import gc
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gofunc.formats.source import MAX_WHOLE, check_line, is_workbook, peek, refuse, text_blocks

if TYPE_CHECKING:
    import pronto

NAMESPACES = {"biological_process": "BP", "molecular_function": "MF", "cellular_component": "CC"}
MAX_TERMS = 250_000
"""Several times the size of GO. pronto holds every term in memory."""

_QUOTED_LENGTH = 80
_PREAMBLE = ["format-version: 1.4", "[Typedef]", "id: part_of"]
# Official releases have had malformed lines under other tags, and an `import` would be fetched.
_USED_LINE = re.compile(
    r"^(\[\w+\]|(?:id|namespace|alt_id|is_a|is_obsolete|replaced_by|subset|relationship: part_of):? +[^\s!]+"
    r'|name: .*\S|def: "(?:[^"\\\n]|\\.)*")',
    re.MULTILINE,
)


class Term(NamedTuple):
    """A term that is not obsolete."""

    id: str
    name: str
    definition: str
    aspect: str
    """BP, MF or CC; in an ontology other than GO, its namespace."""
    subsets: tuple[str, ...]
    is_a: tuple[str, ...]
    part_of: tuple[str, ...]


class ObsoleteTerm(NamedTuple):
    """A term that was withdrawn, and the ids of any that replace it."""

    id: str
    name: str
    replaced_by: tuple[str, ...]


class OboFile(NamedTuple):
    """What an OBO file says."""

    version: str
    terms: list[Term]
    obsolete: list[ObsoleteTerm]
    primary_ids: dict[str, str]
    """For each secondary id, the id of the term that it was merged into."""


def read_obo(path: Path) -> OboFile:
    """Read an OBO file. Where it has GO's namespaces, live terms of any other are left out."""
    if is_workbook(path) or not re.search(r"^(\[Term\]|format-version:)", peek(path), re.MULTILINE):
        raise refuse(path, "this is not an ontology in OBO format", "Give go-basic.obo from geneontology.org")
    version = read_version(path)
    content = "\n".join([*_PREAMBLE, *_used_lines(path), ""]).encode()
    gc.disable()  # the collector would walk pronto's growing heap again and again
    try:
        obo = _parse(content, version)
    except SyntaxError as error:
        line = (error.text or "").strip()[:_QUOTED_LENGTH]
        remedy = "Mend the line, or download the file again"
        raise refuse(path, f"the line '{line}' is not valid OBO", remedy) from error
    except (KeyError, ValueError) as error:
        cause = f"it refers to a term that it lacks ({error}), so it may be truncated"
        raise refuse(path, cause, "Download it again") from error
    finally:
        gc.enable()
    if not obo.terms:
        raise refuse(path, "it holds no terms, so it may be truncated", "Download it again")
    return obo


def release_date(path: Path) -> date | None:
    """The day on which an ontology was released, from its header alone.

    Parameters
    ----------
    path
        An OBO file, plain or compressed.

    Returns
    -------
    date or None
        The date in its ``data-version``, or else that of its ``date`` line. None if it has neither.
    """
    return date_in_version(read_version(path))


def read_version(path: Path) -> str:
    """The file's ``data-version``. Where that holds no date, as a CVS number does not, its ``date`` as YYYY-MM-DD."""
    header = re.split(r"^\[", peek(path), maxsplit=1, flags=re.MULTILINE)[0]
    version = _header_word(header, "data-version").removeprefix("releases/")
    if date_in_version(version):
        return version
    saved = _header_word(header, "date")
    with suppress(ValueError):
        return datetime.strptime(saved, "%d:%m:%Y").date().isoformat()
    if date_in_version(saved):
        return saved
    return version or saved


def date_in_version(version: str) -> date | None:
    """The date that a version holds, if any.

    >>> date_in_version("go/releases/2026-01-23/subsets/goslim_generic.owl")
    datetime.date(2026, 1, 23)
    """
    found = re.search(r"\d{4}-\d\d-\d\d", version)
    try:
        return date.fromisoformat(found[0]) if found else None
    except ValueError:
        return None


def _header_word(header: str, tag: str) -> str:
    """The first word of a tag's value, or an empty string."""
    found = re.search(rf"^{tag}: *(\S+)", header, re.MULTILINE)
    return found[1] if found else ""


def _used_lines(path: Path) -> Iterator[str]:
    """The lines of the [Term] stanzas, with only the tags that we use."""
    in_term = False
    term_count = 0
    for block in text_blocks(path, MAX_WHOLE):
        for line in _USED_LINE.findall(block):
            check_line(path, len(line))
            if line == "[Term]":
                in_term = True
                term_count += 1
                if term_count > MAX_TERMS:
                    raise refuse(path, f"it has more than the limit of {MAX_TERMS:,} terms", "Use go-basic.obo")
            elif line[0] == "[":
                in_term = False
            if in_term:
                # A definition's list of references was cut off, and the syntax requires one.
                yield f"{line} []" if line.startswith("def:") else line


def _parse(content: bytes, version: str) -> OboFile:
    import pronto

    with warnings.catch_warnings(action="ignore"):
        ontology = pronto.Ontology(io.BytesIO(content), import_depth=0, threads=1, encoding="utf-8")
    live = []
    obsolete = []
    primary_ids = {}
    for term in ontology.terms():
        for secondary_id in term.alternate_ids:
            primary_ids[secondary_id] = term.id
        if term.obsolete:
            obsolete.append(ObsoleteTerm(term.id, term.name or "", tuple(term.replaced_by.ids)))
        else:
            live.append(term)
    in_go = [term for term in live if term.namespace in NAMESPACES]
    terms = [_plain_term(term) for term in in_go or live]
    return OboFile(version, terms, obsolete, primary_ids)


def _plain_term(term: "pronto.Term") -> Term:
    namespace = term.namespace or ""
    return Term(
        id=term.id,
        name=term.name or "",
        definition=str(term.definition or ""),
        aspect=NAMESPACES.get(namespace, namespace),
        subsets=tuple(sorted(term.subsets)),
        is_a=tuple(parent.id for parent in term.superclasses(distance=1, with_self=False)),
        # part_of is the only relationship that pronto is shown.
        part_of=tuple(whole.id for wholes in term.relationships.values() for whole in wholes),
    )
