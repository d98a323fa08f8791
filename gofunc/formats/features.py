"""Feature files, recognised by their content."""

import re
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.report import Report
from gofunc.data.features import ORTHOLOGS, FeatureFile
from gofunc.data.links import no_pairs
from gofunc.formats import fasta
from gofunc.formats.cells import Cells, read_cells
from gofunc.formats.columns import GENE, GO_ID, Table, find_table, numbers, plain
from gofunc.formats.source import is_workbook, peek, refuse

MAX_ROWS = 30_000_000
_MACHINE_WRITTEN = r"^\S+\t[0-9a-f]{32}\t|^\S+\t\S+(\t *[\d.eE+-]+){10}|^\S+\tIPR\d{6}\t[^\t\n]*\t\S+\t\d+\t\d+"
_NOT_DOMAINS = "(?i)coils|tmhmm|signalp|mobidb|phobius"
_STRUCTURE = r"SSF\d+|(G3DSA:)?\d+\.\d+\.\d+\.\d+"
_MEMBERS = ("pfam", "panther", "smart", "prosite", "cdd", "prints", "pirsf", "hamap", "tigrfams", "ncbifam")
_UNIPROT = {name: (name, f"crossreference{name}") for name in ("interpro", "supfam", "gene3d", *_MEMBERS)} | {
    "gene": ("entry", *GENE),
    "sequence": ("sequence",),
    "symbols": ("genenames", "genenamesprimary"),
    "locus": ("genenamesorderedlocus",),
}
_PLAIN = {
    "gene": GENE,
    "feature": (
        "feature",
        "featureid",
        "features",
        "domain",
        "domainid",
        "domains",
        "interproid",
        "signature",
        "family",
    ),
    "name": ("featurename", "domainname", "description"),
}
_ORTHOLOG_HEADER = r"ortholog|orthologue|homolog|homologue"


def _by_set(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Split protein-feature rows into the interpro and structure sets."""
    rows = rows[~rows["feature"].isin(["", "-"])][["protein", "feature"]].assign(value=1.0)
    feature = rows["feature"].str.replace(r"^(\d+\.\d+\.\d+\.\d+)$", r"G3DSA:\1", regex=True)
    accession = feature.str.fullmatch(r"(?i)(ipr|pf|ssf|pthr|sm|ps)\d+|g3dsa:.*")
    rows = rows.assign(feature=feature.mask(accession, feature.str.upper())).drop_duplicates()
    structural = rows["feature"].str.fullmatch(_STRUCTURE)
    return {
        name: part for name, part in (("interpro", rows[~structural]), ("structure", rows[structural])) if len(part)
    }


def _listed(proteins: pd.Series, cells: pd.Series, separator: str = r"\s*[;,|]\s*") -> pd.DataFrame:
    rows = pd.DataFrame({"protein": proteins, "feature": cells.str.split(separator, regex=True)})
    return rows.explode("feature").astype(str)


def _collect(
    path: Path, name: str, blocks: Iterable[Cells], columns: dict[str, int], is_row: Callable[[Cells], pd.Series]
) -> tuple[pd.DataFrame, Report]:
    """Chosen columns of a machine-written file's sound rows."""
    report, parts = Report(path.name, name), []
    for block in blocks:
        cells = block[~block.column(0).str.startswith("#").to_numpy()]
        sound = (is_row(cells) & (cells.column(0) != "")).to_numpy()
        if len(cells) and cells.lines[-1] == cells.unfinished and not sound[-1]:
            raise refuse(path, f"it is truncated: line {cells.unfinished} stops midway", "Download or copy it again")
        report = report.reading(len(cells)).adding("skipped", f"not a row of {name}", cells.lines[~sound])
        if report.read > MAX_ROWS:
            raise refuse(path, f"it has more than the limit of {MAX_ROWS:,} rows", "Keep only your organism's rows")
        cells = cells[sound]
        parts.append(pd.DataFrame({key: cells.column(at) for key, at in columns.items()}).assign(line=cells.lines))
    rows = pd.concat(parts, ignore_index=True)
    return rows.assign(protein=fasta.accession(rows["protein"])), report


def _is_interproscan(cells: Cells) -> pd.Series:
    counts = [cells.column(column).str.fullmatch(r"\d+") for column in (2, 6, 7)]
    return counts[0] & counts[1] & counts[2] & cells.column(3).str.match("[A-Za-z]") & (cells.widths >= 11)


def _interproscan(path: Path, blocks: Iterable[Cells]) -> FeatureFile:
    columns = {"protein": 0, "analysis": 3, "signature": 4, "about": 5, "entry": 11, "name": 12}
    rows, report = _collect(path, "InterProScan TSV", blocks, columns, _is_interproscan)
    other = rows["analysis"].str.match(_NOT_DOMAINS)
    report = report.adding("skipped", "a coil, signal, membrane or disorder call", rows["line"][other].to_numpy())
    rows = rows[~other]
    # A signature stands in for its entry only where InterPro has not integrated it.
    own = rows[~rows["entry"].str.startswith("IPR") | rows["signature"].str.fullmatch(_STRUCTURE)]
    pairs = pd.concat([rows.assign(feature=rows["entry"]), own.assign(feature=own["signature"])])
    names = dict(zip(own["signature"], own["about"], strict=True)) | dict(zip(rows["entry"], rows["name"], strict=True))
    return FeatureFile(_by_set(pairs), report, names={key: name for key, name in names.items() if len(name) > 1})


def _is_protein2ipr(cells: Cells) -> pd.Series:
    return cells.column(1).str.fullmatch(r"IPR\d{6}") & cells.column(5).str.fullmatch(r"\d+") & (cells.widths == 6)


def _protein2ipr(path: Path, blocks: Iterable[Cells]) -> FeatureFile:
    columns = {"protein": 0, "feature": 1, "name": 2, "signature": 3}
    rows, report = _collect(path, "protein2ipr", blocks, columns, _is_protein2ipr)
    folds = rows[rows["signature"].str.fullmatch(_STRUCTURE)]
    pairs = pd.concat([rows, folds.assign(feature=folds["signature"])])
    return FeatureFile(_by_set(pairs), report, names=dict(zip(rows["feature"], rows["name"], strict=True)))


def _is_hit(cells: Cells) -> pd.Series:
    return pd.Series(np.all([np.isfinite(numbers(cells.column(column))) for column in (2, 3, 10, 11)], axis=0))


def _hits(path: Path, blocks: Iterable[Cells]) -> FeatureFile:
    rows, report = _collect(path, "BLAST table", blocks, {"protein": 0, "feature": 1, "value": 11}, _is_hit)
    rows = rows.assign(feature=fasta.accession(rows["feature"]), value=numbers(rows["value"]))
    return FeatureFile({"blast": rows.drop(columns="line")}, report)


def _from_sequences(sequences: pd.DataFrame, search: bool) -> tuple[dict[str, pd.DataFrame], str]:
    by_id = dict(zip(sequences["protein"], sequences["sequence"], strict=True))
    if not by_id:
        return {}, ""
    hits = fasta.diamond_hits(by_id) if search else None
    tables = {"properties": fasta.properties(by_id)} | ({} if hits is None else {"blast": hits})
    return tables, fasta.GET_DIAMOND if search and hits is None else ""


def _named(path: Path, name: str, table: Table) -> tuple[Table, Report]:
    nameless = (table["gene"] == "").to_numpy()
    report = Report(path.name, name, len(table.cells)).adding("skipped", "no gene id", table.cells.lines[nameless])
    return Table(table.cells[~nameless], table.positions), report


def _uniprot(path: Path, table: Table, search: bool) -> FeatureFile:
    table, report = _named(path, "UniProt export", table)
    proteins, domains = table["gene"], ["interpro"] if "interpro" in table.positions else _MEMBERS
    pairs = pd.concat([_listed(proteins, table[name]) for name in (*domains, "supfam", "gene3d")])
    sequences = pd.DataFrame({"protein": proteins, "sequence": table["sequence"].str.upper()})
    computed, hint = _from_sequences(sequences[sequences["sequence"] != ""], search)
    aliases = _listed(proteins, table["symbols"] + " " + table["locus"], r"[\s;]+").set_axis(["id", "alias"], axis=1)
    return FeatureFile(_by_set(pairs) | computed, report, aliases, hint=hint)


def _plain(path: Path, table: Table, orthologs: bool = False) -> FeatureFile:
    table, report = _named(path, "ortholog table" if orthologs else "gene-feature table", table)
    is_term = table["feature"].str.count(GO_ID).astype(bool).to_numpy()
    if 2 * is_term.sum() > len(is_term):
        raise refuse(path, "it lists GO terms, which are never features", "Load it as annotations")
    report = report.adding("skipped", "a GO term, which is never a feature", table.cells.lines[is_term])
    report = report.adding("skipped", "no feature", table.cells.lines[table["feature"].isin(["", "-"]).to_numpy()])
    pairs = _listed(fasta.accession(table["gene"][~is_term]), table["feature"][~is_term])
    names = {key: name for key, name in zip(table["feature"], table["name"], strict=True) if name}
    tables = {ORTHOLOGS: pairs[pairs["feature"] != ""].assign(value=1.0)} if orthologs else _by_set(pairs)
    return FeatureFile(tables, report, names=names)


def _table(path: Path, cells: Cells, search: bool) -> FeatureFile:
    """The formats that have a header, or just two columns."""
    if table := find_table(path, cells, {"id": ("entryac",), "name": ("entryname",)}, ["id", "name"]):
        names = dict(zip(table["id"], table["name"], strict=True))
        return FeatureFile({}, Report(path.name, "InterPro entry list", len(table.cells)), no_pairs(), names)
    for column in ("interpro", "supfam", "gene3d", "sequence", *_MEMBERS):
        if table := find_table(path, cells, _UNIPROT, ["gene", column]):
            return _uniprot(path, table, search)
    if table := find_table(path, cells, _PLAIN, ["gene", "feature"]):
        return _plain(path, table)
    head = cells.head()
    rows = [number for number, row in enumerate(head) if len(row) > 1]
    if rows and (others := [at for at, name in enumerate(head[rows[0]]) if re.search(_ORTHOLOG_HEADER, plain(name))]):
        return _plain(path, Table(cells[rows[0] + 1 :], {"gene": int(others[0] == 0), "feature": others[0]}), True)
    if len(rows) * 2 > len(head) and all(len(head[n]) <= 3 and " " not in head[n][0] for n in rows[1:]):
        return _plain(path, Table(cells[rows[0] :], {"gene": 0, "feature": 1}))
    remedy = (
        "Give InterProScan TSV, a UniProt export, protein2ipr, a BLAST table, FASTA, or columns 'gene' and 'feature'"
    )
    raise refuse(path, "this is not a feature file that we know", remedy)


def _read(path: Path, search: bool) -> FeatureFile:
    if not is_workbook(path) and peek(path).lstrip().startswith(">"):
        sequences, report = fasta.read_fasta(path)
        tables, hint = _from_sequences(sequences, search)
        aliases = sequences[["protein", "symbol"]].set_axis(["id", "alias"], axis=1)
        return FeatureFile(tables, report, aliases, hint=hint)
    blocks = read_cells(path, _MACHINE_WRITTEN)
    first = next(blocks)
    for is_row, read in ((_is_interproscan, _interproscan), (_is_hit, _hits), (_is_protein2ipr, _protein2ipr)):
        if (sound := is_row(first[:200]).to_numpy()).any():
            return read(path, chain([first[int(sound.argmax()) :]], blocks))
    return _table(path, first, search)


def read_features(path: Path, *, search: bool = True) -> FeatureFile:
    """Read any feature file. With `search`, sequences are also searched against each other with DIAMOND."""
    file = _read(path, search)
    if not file.tables and not file.names:
        raise refuse(path, "it holds no features", "Check that it is the right file, and whole")
    return file
