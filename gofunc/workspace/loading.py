"""Reading files through a cache that is keyed by their checksums."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from os import PathLike
from pathlib import Path

import pandas as pd

from gofunc.common.arguments import as_tuple, expect
from gofunc.common.errors import DamagedError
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
from gofunc.formats.species import named_taxon
from gofunc.formats.taxa import SHIPPED, TaxonRules, completed, read_taxon_rules, shipped_rules
from gofunc.workspace import diamond
from gofunc.workspace.bundle import Bundle, read_bundle, write_bundle
from gofunc.workspace.home import folder, home
from gofunc.workspace.stored_files import checksum

DIGEST_LENGTH = 32
"""Hexadecimal digits: enough never to collide, and short enough for a path on Windows."""


def digest(*facts: object) -> str:
    """A name for some facts that JSON can hold."""
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:DIGEST_LENGTH]


@cache
def code_checksum() -> str:
    """Changes whenever our code or our taxon tables do, so that a cache never outlives what filled it."""
    sources = sorted([*Path(__file__).parents[1].rglob("*.py"), *SHIPPED.glob("*.tsv")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _cached(key: Sequence[object], read: Callable[[], Bundle]) -> Bundle:
    name = f"{digest(code_checksum(), *key)}.zip"
    with suppress(DamagedError):  # the source is still there to read
        return read_bundle(home() / "cache" / name)
    bundle = read()
    with suppress(OSError):  # a full or read-only disk costs only time
        write_bundle(folder("cache") / name, bundle, durable=False)
    return bundle


def _source(path: str | Path) -> Path:
    expect(path, (str, PathLike), "path", "the path of one file")
    return Path(path)


def load_ontology(path: str | Path) -> Ontology:
    """Read the Gene Ontology. The first reading of a file takes a few seconds, and later ones come from a cache.

    Parameters
    ----------
    path
        An OBO file such as go-basic.obo, plain or compressed.

    Returns
    -------
    Ontology
        Its live terms with their is_a and part_of links, and what became of its retired ids.
    """
    source = _source(path)
    source_checksum = checksum(source)

    def read() -> Bundle:
        ontology = read_ontology(source)
        tables = {"terms": ontology.terms, "retired": ontology.retired}
        matrices = {"parents": ontology.parents, "closure": ontology.closure}
        return Bundle({"version": ontology.version}, tables, matrices)

    header, tables, matrices = _cached(["ontology", source_checksum], read)
    return Ontology(
        tables["terms"], tables["retired"], matrices["parents"], matrices["closure"], header["version"], source_checksum
    )


def load_links(*paths: str | Path) -> Links:
    """Read files that link the different ids of one gene.

    Parameters
    ----------
    *paths
        GPI files, or tables in which each row lists the ids of one gene.

    Returns
    -------
    Links
        All their links together, to pass as `links`.
    """
    return sum((read_links(_source(path)) for path in paths), Links())


def load_taxon_rules(*paths: str | Path) -> TaxonRules:
    """Read GO's taxon constraints and NCBI's lineages. gofunc's own copy stands in for a kind that is not given.

    Parameters
    ----------
    *paths
        never_in_taxon.tsv and only_in_taxon.tsv, or OBO files of constraints and lineages.

    Returns
    -------
    TaxonRules
        All of them together, to pass as `taxon_rules`.
    """
    if not paths:
        return shipped_rules()
    return completed(sum((read_taxon_rules(_source(path)) for path in paths), TaxonRules()))


def load_annotations(
    path: str | Path,
    ontology: Ontology | str | Path,
    *,
    taxon: str | int | Iterable[str | int] = (),
    links: Links | None = None,
    eco_mapping: str | Path | None = None,
) -> Annotations:
    """Read one release of annotations.

    Parameters
    ----------
    path
        A GAF, GPAD or gene2go file, or a table of genes and terms, plain or compressed.
    ontology
        The ontology to place its terms on, or its path. Releases that are compared need the same one.
    taxon
        For a file of several species, NCBI's number of the one to keep, or of several strains.
    links
        From a GPI file, to give a GPAD file's genes their symbols and taxa.
    eco_mapping
        ECO's gaf-eco-mapping-derived.txt, for a GPAD file with finer ECO ids.

    Returns
    -------
    Annotations
        Its genes and rows. Its `report` counts each row that was skipped or remapped.
    """
    source = _source(path)
    expect(ontology, (Ontology, str, PathLike), "ontology", "what gofunc.load_ontology returns, or a path")
    expect(links, Links, "links", "what gofunc.load_links returns", optional=True)
    if not isinstance(ontology, Ontology):
        ontology = load_ontology(ontology)
    taxa = sorted(map(named_taxon, as_tuple(taxon)))
    gene_info = links.genes if links and len(links.genes) else None
    eco = read_eco_mapping(Path(eco_mapping)) if eco_mapping else None

    def read() -> Bundle:
        release = read_annotations(source, ontology, taxa=taxa, gene_info=gene_info, eco=eco)
        return Bundle(
            asdict(release.report), {"genes": release.genes, "rows": release.rows, "unplaced": release.unplaced}
        )

    gene_info_hash = None if gene_info is None else str(pd.util.hash_pandas_object(gene_info).sum())
    key = ["annotations", checksum(source), ontology.checksum, taxa, gene_info_hash, eco]
    bundle = _cached(key, read) if ontology.checksum else read()
    report = replace(Report.from_json(dict(bundle.header)), file=source.name)
    return Annotations(ontology, bundle.tables["genes"], bundle.tables["rows"], report, bundle.tables["unplaced"])


def load_features(path: str | Path, *, search: bool = True) -> FeatureFile:
    """Read a file of protein features. Its format is recognised by its content.

    Parameters
    ----------
    path
        InterProScan output, a UniProt export, a BLAST table, FASTA, or a table of genes with features or orthologs.
    search
        Whether to search the file's sequences against each other, if it has any and DIAMOND is on PATH.

    Returns
    -------
    FeatureFile
        Its feature sets, to pass among the `features` of `Dataset.of`.
    """
    source = _source(path)

    def read() -> Bundle:
        file = read_features(source, search=False)
        header = {"report": asdict(file.report), "names": file.names, "hint": file.hint, "lengths": file.lengths}
        return Bundle(header, {"aliases": file.aliases, **file.tables})

    header, tables, _ = _cached(["features", checksum(source)], read)
    feature_tables = {name: table for name, table in tables.items() if name != "aliases"}
    report = replace(Report.from_json(header["report"]), file=source.name)
    file = FeatureFile(feature_tables, report, tables["aliases"], header["names"], header["hint"], header["lengths"])
    if not search or not file.has_sequences:
        return file
    if not diamond.can_search(source, source):
        return replace(file, hint=diamond.GET_DIAMOND)
    return diamond.with_hits(file, diamond.search(source, [source]))
