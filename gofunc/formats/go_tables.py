"""The tables that GO checks submissions against, from the metadata folder of its go-site repository."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from gofunc.formats.eco import ECO_OF
from gofunc.formats.source import MEGABYTE, peek, refuse, text_blocks

FILE_NAMES = {
    "go_refs": "gorefs.yaml",
    "usage": "eco-usage-constraints.yaml",
    "databases": "db-xrefs.yaml",
    "groups": "groups.yaml",
    "retracted": "retracted-publications.txt",
}
"""GO's name for the file behind each field of `GoTables`."""
LARGEST = 16 * MEGABYTE
"""GO's own are under 1 MB. YAML is slow to read, so a large file of another kind is refused first."""
_PAPER_LINE = re.compile(r"^ *(PMID:\d+) *(?:,.*)?$", re.MULTILINE)
_REMEDY = f"Give one of {', '.join(FILE_NAMES.values())}"


class WithFrom(Enum):
    """Whether an evidence code takes ids in the with/from column."""

    REQUIRED = auto()
    OPTIONAL = auto()
    FORBIDDEN = auto()


class Usage(NamedTuple):
    """How an evidence code is to be used."""

    with_from: WithFrom
    go_refs: tuple[str, ...] = ()
    """The GO_REFs that it may cite in place of a paper."""


class GoRef(NamedTuple):
    """One of GO's descriptions of a method."""

    is_obsolete: bool
    eco_ids: tuple[str, ...]
    """The only evidence that may cite it, if it names any."""


class Database(NamedTuple):
    """A prefix of ids."""

    prefix: str
    id_forms: tuple[re.Pattern[str], ...]
    """What may follow the prefix. With none, anything may."""


@dataclass(frozen=True, eq=False)
class GoTables:
    """Whichever of GO's tables are at hand. One that is not is None. In a sum, a later table replaces an earlier.

    Attributes
    ----------
    go_refs
        Each GO_REF, by its id.
    usage
        Each evidence code's use.
    databases
        Each database, by its prefix and by the lower case of that and of its synonyms.
    groups
        The names that may stand in the column Assigned By.
    retracted
        The PMIDs of retracted papers.
    """

    go_refs: Mapping[str, GoRef] | None = None
    usage: Mapping[str, Usage] | None = None
    databases: Mapping[str, Database] | None = None
    groups: frozenset[str] | None = None
    retracted: frozenset[str] | None = None

    def __add__(self, other: "GoTables") -> "GoTables":
        return replace(self, **{name: getattr(other, name) for name in other.present})

    @property
    def present(self) -> list[str]:
        """The names of the fields that hold a table."""
        return [field.name for field in fields(self) if getattr(self, field.name) is not None]

    def database(self, prefix: str) -> Database | None:
        """The database that a prefix means, however it is spelled, or None if no table lists it."""
        databases = self.databases or {}
        return databases.get(prefix) or databases.get(prefix.lower())


def read_go_table(path: Path) -> GoTables:
    """Read one of GO's tables. Which one it is is told by its content.

    Parameters
    ----------
    path
        One of the files in `FILE_NAMES`, under any name, plain or compressed.

    Returns
    -------
    GoTables
        With that one table.
    """
    head = peek(path)
    text = "".join(text_blocks(path, LARGEST))
    if _PAPER_LINE.search(head):
        return GoTables(retracted=frozenset(_PAPER_LINE.findall(text)))
    try:
        tables = _from_yaml(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except (yaml.YAMLError, re.error, KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise refuse(path, "this is not one of GO's tables, or it is damaged", _REMEDY) from error
    if tables is None:
        raise refuse(path, "this is not one of GO's tables", _REMEDY)
    return tables


def _from_yaml(content: Any) -> GoTables | None:
    if isinstance(content, dict) and "eco_usage_constraints" in content:
        return GoTables(usage=_usage(content["eco_usage_constraints"]))
    if not isinstance(content, list) or not content:
        return None
    if "database" in content[0]:
        return GoTables(databases=_databases(content))
    if "shorthand" in content[0]:
        return GoTables(groups=frozenset(group["shorthand"].strip() for group in content))
    if content[0]["id"].startswith("GO_REF:"):
        return GoTables(go_refs={entry["id"]: _go_ref(entry) for entry in content})
    return None


def _go_ref(entry: dict[str, Any]) -> GoRef:
    return GoRef(bool(entry.get("is_obsolete")), tuple(entry.get("evidence_codes") or ()))


def _usage(entries: list[dict[str, Any]]) -> dict[str, Usage]:
    """The table also has rows for finer ECO ids, which we never write."""
    presence = {"mandatory": WithFrom.REQUIRED, "conditional": WithFrom.REQUIRED, "disallowed": WithFrom.FORBIDDEN}
    code_of = {eco_id: code for code, eco_id in ECO_OF.items()}
    # The table gives a code's references as a pattern. GO has issued little over a hundred GO_REFs.
    candidates = [f"GO_REF:{number:07}" for number in range(1000)]
    usage = {}
    for entry in entries:
        if code := code_of.get(entry["eco_id"]):
            allowed = re.compile(entry.get("allowed_reference") or "")
            with_from = presence.get(entry["with_presence"], WithFrom.OPTIONAL)
            usage[code] = Usage(with_from, tuple(filter(allowed.fullmatch, candidates)))
    return usage


def _databases(entries: list[dict[str, Any]]) -> dict[str, Database]:
    by_synonym: dict[str, Database] = {}
    by_prefix: dict[str, Database] = {}
    for entry in entries:
        kinds = entry.get("entity_types") or []
        forms = tuple(re.compile(kind["id_syntax"]) for kind in kinds if kind.get("id_syntax"))
        database = Database(entry["database"], forms)
        by_synonym |= {synonym.lower(): database for synonym in entry.get("synonyms") or []}
        by_prefix |= {database.prefix.lower(): database, database.prefix: database}
    return by_synonym | by_prefix
