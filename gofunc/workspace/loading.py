"""Reading files through a cache that is keyed by their checksums."""

import hashlib
import json
import shutil
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from gofunc.common.report import Report
from gofunc.data.annotations import Annotations
from gofunc.data.features import FeatureFile
from gofunc.data.links import Links
from gofunc.data.ontology import Ontology
from gofunc.data.reading.annotations import read_annotations
from gofunc.data.reading.features import read_features
from gofunc.data.reading.links import read_links
from gofunc.data.reading.ontology import read_ontology
from gofunc.formats.eco import read_eco_mapping
from gofunc.formats.source import damage_reported
from gofunc.formats.species import named_taxon
from gofunc.workspace.bundle import Part, read_bundle, write_bundle
from gofunc.workspace.home import folder, home

Packed = tuple[Mapping[str, Any], Mapping[str, Part]]


def checksum(path: Path) -> str:
    with damage_reported(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]


@cache
def code_checksum() -> str:
    """Changes whenever our code does, so that a cache never outlives what filled it."""
    return digest([checksum(path) for path in sorted(Path(__file__).parents[1].rglob("*.py"))])


def _cached(key: Sequence[object], compute: Callable[[], Packed]) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
    name = f"{digest(code_checksum(), *key)}.zip"
    with suppress(OSError, zipfile.BadZipFile):  # absent or damaged: the source is still there to read
        return read_bundle(home() / "cache" / name)
    packed = compute()
    with suppress(OSError):  # a full or read-only disk costs only time
        write_bundle(folder("cache") / name, *packed)
    return packed


def load_ontology(path: str | Path) -> Ontology:
    """Read an OBO file, plain or compressed."""
    digest = checksum(Path(path))

    def compute() -> Packed:
        go = read_ontology(Path(path))
        return {"version": go.version}, {name: getattr(go, name) for name in ("terms", "retired", "parents", "closure")}

    header, parts = _cached(["ontology", digest], compute)
    return Ontology(**parts, version=header["version"], checksum=digest)


def load_links(*paths: str | Path) -> Links:
    """Read GPI files and id maps."""
    return sum((read_links(Path(path)) for path in paths), Links())


def load_annotations(
    path: str | Path,
    ontology: Ontology,
    *,
    taxon: str | int | Iterable[str | int] = (),
    links: Links | None = None,
    eco_mapping: str | Path | None = None,
) -> Annotations:
    """Read GAF, GPAD, gene2go or a gene-term table. A file of several species needs its `taxon` named."""
    path = Path(path)
    taxa = sorted(map(named_taxon, [taxon] if isinstance(taxon, str | int) else taxon))
    gene_info = links.genes if links and len(links.genes) else None
    eco = read_eco_mapping(Path(eco_mapping)) if eco_mapping else None

    def compute() -> Packed:
        read = read_annotations(path, ontology, taxa=taxa, gene_info=gene_info, eco=eco)
        return asdict(read.report), {"genes": read.genes, "rows": read.rows}

    described = None if gene_info is None else str(pd.util.hash_pandas_object(gene_info).sum())
    key = ["annotations", checksum(path), ontology.checksum, taxa, described, eco]
    header, parts = _cached(key, compute) if ontology.checksum else compute()
    return Annotations(ontology, parts["genes"], parts["rows"], replace(Report.from_json(dict(header)), file=path.name))


def load_features(path: str | Path, *, search: bool = True) -> FeatureFile:
    """Read a feature file. With `search`, DIAMOND is run on any sequences that it holds."""
    path = Path(path)

    def compute() -> Packed:
        file = read_features(path, search=search)
        header = {"report": asdict(file.report), "names": file.names, "hint": file.hint}
        return header, {"aliases": file.aliases, **file.tables}

    header, parts = _cached(["features", checksum(path), search, search and bool(shutil.which("diamond"))], compute)
    tables = {name: table for name, table in parts.items() if name != "aliases"}
    report = replace(Report.from_json(header["report"]), file=path.name)
    return FeatureFile(tables, report, parts["aliases"], header["names"], header["hint"])
