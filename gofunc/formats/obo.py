"""OBO ontologies, parsed by pronto and compiled to a sparse graph."""

import gc
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

from gofunc.formats.source import MAX_WHOLE, check_line, is_workbook, peek, refuse, text_blocks

NAMESPACES = {"biological_process": "BP", "molecular_function": "MF", "cellular_component": "CC"}
IS_A, PART_OF = 1, 2
MAX_TERMS = 250_000
MAX_DEPTH = 100
MAX_ANCESTOR_LINKS = 20_000_000
# Official releases have had malformed lines under other tags, and an `import` would be fetched.
_USED = re.compile(
    r"^(\[\w+\]|(?:id|namespace|alt_id|is_a|is_obsolete|replaced_by|subset|relationship: part_of):? +[^\s!]+"
    r'|name: .*\S|def: "(?:[^"\\\n]|\\.)*")',
    re.MULTILINE,
)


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
    in_term, terms = False, 0
    for block in text_blocks(path, MAX_WHOLE):
        for line in _USED.findall(block):
            check_line(path, len(line))
            if line[0] == "[":
                in_term = line == "[Term]"
                terms += in_term
                if terms > MAX_TERMS:
                    raise refuse(path, f"it has more than the limit of {MAX_TERMS:,} terms", "Use go-basic.obo")
            if in_term:
                yield f"{line} []" if line.startswith("def:") else line


def parse_terms(path: Path) -> list[Any]:
    """pronto's terms, with only the tags that we use."""
    import pronto

    if is_workbook(path) or not re.search(r"^(\[Term\]|format-version:)", peek(path), re.MULTILINE):
        raise refuse(path, "this is not an ontology in OBO format", "Give go-basic.obo from geneontology.org")
    lines = ["format-version: 1.4", "[Typedef]", "id: part_of", *_used_lines(path), ""]
    gc.disable()  # the collector would walk pronto's growing heap again and again
    try:
        with warnings.catch_warnings(action="ignore"):
            stream = io.BytesIO("\n".join(lines).encode())
            return list(pronto.Ontology(stream, import_depth=0, threads=1, encoding="utf-8").terms())
    except SyntaxError as error:
        cause = f"the line '{(error.text or '').strip()[:80]}' is not valid OBO"
        raise refuse(path, cause, "Mend the line, or download the file again") from error
    except (KeyError, ValueError) as error:
        raise _incomplete(path, str(error)) from error
    finally:
        gc.enable()


def _incomplete(path: Path, missing: str) -> Exception:
    return refuse(path, f"it refers to a term that it lacks ({missing}), so it may be truncated", "Download it again")


def parents_of(path: Path, term: Any) -> dict[str, int]:
    try:
        wholes = {whole.id: PART_OF for targets in term.relationships.values() for whole in targets}
        return wholes | {parent.id: IS_A for parent in term.superclasses(distance=1, with_self=False)}
    except KeyError as error:
        raise _incomplete(path, str(error)) from error
