"""Every reader and every export, and the command's start-up."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

import gofunc
from benchmarks.harness import Data, Row, Rows, Tables, in_project, measure_gofunc, seconds, timed
from gofunc import example
from gofunc.curation.decisions import decide
from gofunc.curation.export import StandIns, Submission
from gofunc.curation.standing import SHEET_COLUMNS, described
from gofunc.curation.vetting import Vetting
from gofunc.data.annotations import Annotations
from gofunc.data.reading.annotations import read_annotations
from gofunc.data.reading.features import read_features
from gofunc.data.reading.links import read_links
from gofunc.data.reading.ontology import read_ontology
from gofunc.formats import sheets
from gofunc.formats.scores import cafa_lines
from gofunc.formats.taxa import shipped_rules
from gofunc.workspace.loaded import LoadedInputs
from gofunc.workspace.project import Project

DECISIONS = 10_000
REFERENCE = "PMID:1"
GROUP = "SGD"
FEATURE_FILES = (
    "yeast-diamond-2014.tsv.gz",
    "yeast-swissprot-2014.fasta.gz",
    "yeast-uniprot-2018.tsv.gz",
    "yeast-uniprot-2018.xlsx",
    "ecoli-interproscan-2019.tsv.gz",
)


def store_decisions(project: Project, release: Annotations, pairs: np.ndarray) -> None:
    """Accept, reject and defer (gene, term) positions in turn."""
    kinds = cycle(("accept", "reject", "defer"))
    made = [decide(release, gene, release.ontology.ids[term], next(kinds), curator="benchmark") for gene, term in pairs]
    store = project.decisions
    store.record(made)


def _reader_row(path: Path, read: Callable[[Path], object], load: Callable[[Path], object]) -> Row:
    """`read` parses a file, and `load` does the same through the cache."""
    load(path)
    return {"File": path.name, "First read": seconds(timed(read, path)), "From the cache": seconds(timed(load, path))}


def _readers(data: Data) -> Rows:
    ontologies = sorted((data.folder / "ontology").glob("go-*"))
    rows = [_reader_row(path, read_ontology, gofunc.load_ontology) for path in ontologies]

    ontology = gofunc.load_ontology(data.obo("go-2019-01"))
    read_release = partial(read_annotations, ontology=ontology)
    load_release = partial(gofunc.load_annotations, ontology=ontology)
    for path in (example.FOLDER / "zebrafish-2014-09.gaf.xz", data.gaf("yeast-2020-03"), data.gaf("human-2014-09")):
        rows.append(_reader_row(path, read_release, load_release))

    read_without_search = partial(read_features, search=False)
    load_without_search = partial(gofunc.load_features, search=False)
    for path in data.features(*FEATURE_FILES):
        rows.append(_reader_row(path, read_without_search, load_without_search))

    (gpi,) = data.features("yeast-2019.gpi.gz")
    rows.append({"File": gpi.name, "First read": seconds(timed(read_links, gpi))})
    return rows


def _export(project: Project, release: Annotations, kind: str) -> bytes:
    table = described(project.decisions.current(), release.ontology, release)
    if kind == "tsv":
        return sheets.tsv(table[SHEET_COLUMNS])
    if kind == "xlsx":
        return sheets.xlsx(table[SHEET_COLUMNS])
    vetting = Vetting(release.ontology, shipped_rules(), release=release)
    submission = Submission.of(table, vetting, StandIns(reference=REFERENCE))
    return submission.file(kind, assigned_by=GROUP)


def _export_row(project: Project, release: Annotations, kind: str, out: Path) -> Row:
    origin = ["--reference", REFERENCE, "--assigned-by", GROUP]
    command = measure_gofunc("review", "export", "--project", project.name, "--format", kind, *origin, "--out", out)
    return {
        "Export": f"{DECISIONS:,} decisions as {kind}",
        "Python": seconds(timed(_export, project, release, kind)),
        "Command line": str(command),
    }


def _import_row(project: Project, workbook: Path) -> Row:
    command = measure_gofunc("review", "import", workbook, "--project", project.name, "--curator", "benchmark")
    return {"Export": "That workbook imported", "Command line": str(command)}


def _cafa_row(ranking: gofunc.Suggestions) -> Row:
    elapsed = timed(lambda: "".join(cafa_lines(ranking.table(evidence=False), "team")))
    return {"Export": f"{len(ranking):,} predictions for CAFA", "Python": seconds(elapsed)}


def _exports(data: Data) -> Rows:
    project = in_project(data.inputs("yeast"))
    ranking = gofunc.predict(LoadedInputs(project.inputs()).latest)
    release = ranking.annotations
    store_decisions(project, release, ranking.pairs[["gene", "term"]].to_numpy()[:DECISIONS])
    outs = {kind: data.scratch / f"out.{kind}" for kind in ("gaf", "gpad", "tsv", "xlsx")}
    rows = [_export_row(project, release, kind, out) for kind, out in outs.items()]
    rows += [_import_row(project, outs["xlsx"]), _cafa_row(ranking)]
    project.decisions.path.unlink()  # the other suites share the workspace
    return rows


def tables(data: Data) -> Tables:
    yield "Readers", _readers(data)
    yield "Exports, on yeast", _exports(data)
    yield "Start-up", [{"Command": "`gofunc --help`", "Cost": str(measure_gofunc("--help"))}]
