"""Every model, reader and export, through each interface, and how they grow."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import gofunc
from benchmarks.browser import GOFUNC
from benchmarks.harness import Data, Rows, Tables, apart, in_project, measure, seconds, timed
from benchmarks.versus import read_and_unfold
from gofunc import example
from gofunc.common.arrays import as_csr, distinct_rows
from gofunc.common.work import silent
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
from gofunc.formats.taxa import TaxonRules
from gofunc.models.perturbation import Classifier, Design, outdated
from gofunc.models.registry import MODELS, make_model
from gofunc.workspace import running
from gofunc.workspace.jobs import BacktestJob
from gofunc.workspace.loaded import LoadedInputs
from gofunc.workspace.project import Project

SLOW = ("svm", "forest")
SAMPLE = 128


def on_sampled_terms(name: str, obo: str, gaf: str) -> float:
    """Seconds to fit SAMPLE random terms of each aspect, scaled to all terms."""
    dataset, model, total = (
        gofunc.Dataset.of(gofunc.load_annotations(gaf, gofunc.load_ontology(obo))),
        make_model(name),
        0.0,
    )
    assert isinstance(model, Classifier)
    for aspect in ("BP", "MF", "CC"):
        problem = dataset.problem(aspect, model.min_genes)
        (genes, older), known = outdated(problem, 0.2, 0), problem.known
        terms = np.random.default_rng(0).choice(problem.width, SAMPLE, replace=False)
        matrices = older[genes], known[genes][:, terms], known[distinct_rows(known)[0]], problem.lineage[terms]
        train, labels, queries, lineage = map(as_csr, matrices)
        design = Design(train, labels, queries, lineage, problem.closure)
        total += timed(model.learn, design, seed=0, progress=silent) * problem.width / SAMPLE
    return total


def models_on(data: Data, name: str) -> Rows:
    project = in_project(data.inputs(name, extras=True))
    inputs = project.inputs()
    rows = []
    for model in MODELS:
        settings, row = gofunc.Settings(model=model), {"Model": f"`{model}`"}
        if name == "example":
            gofunc.predict(example.dataset(), replace(settings, aspects=("CC",)))  # compiles its kernels
        if name != "example" and model in SLOW:
            rows.append(
                row
                | {"Command line": f"{apart(on_sampled_terms, model, inputs.ontologies[0], inputs.older)} (sampled)"}
            )
            continue
        row["Command line"] = str(command := measure(data.predict_command(inputs, "--model", model)))
        if name == "example" or model == "ranker" or (name == "yeast" and command.seconds < 15):
            row["Python"] = seconds(timed(gofunc.predict, LoadedInputs(inputs).dataset(backtest=True), settings))
            row["Dashboard"] = seconds(
                timed(running.start(project, BacktestJob(inputs=inputs, settings=settings)).wait)
            )
        rows.append(row)
    return rows


def models(data: Data) -> Tables:
    for name in ("example", "yeast", "human"):
        yield f"Every model on {name}: three aspects, strict", models_on(data, name)


def store_decisions(project: Project, release: Annotations, pairs: np.ndarray) -> None:
    """Accept, reject and defer (gene, term) positions in turn."""
    kinds, store = ("accept", "reject", "defer"), project.decisions
    made = [decide(release, gene, term, kinds[n % 3], curator="benchmark") for n, (gene, term) in enumerate(pairs)]
    store.record(made, seen=store.revision())


def _readers(data: Data) -> Rows:
    rows = []
    for path in sorted((data.folder / "ontology").glob("go-*")):
        cold = timed(read_ontology, path)
        gofunc.load_ontology(path)
        rows.append(
            {
                "File": path.name,
                "First read": seconds(cold),
                "From the cache": seconds(timed(gofunc.load_ontology, path)),
            }
        )
    ontology = gofunc.load_ontology(data.obo("go-2019-01"))
    releases = [example.FOLDER / "zebrafish-2014-09.gaf.xz", data.gaf("yeast-2020-03"), data.gaf("human-2014-09")]
    features = [*sorted(data.folder.glob("features/yeast-[dsu]*")), *data.features("ecoli-interproscan-2019.tsv.gz")]
    for paths, read, load in (
        (releases, partial(read_annotations, ontology=ontology), partial(gofunc.load_annotations, ontology=ontology)),
        (features, partial(read_features, search=False), partial(gofunc.load_features, search=False)),
    ):
        for path in paths:
            load(path)
            rows.append(
                {
                    "File": path.name,
                    "First read": seconds(timed(read, path)),
                    "From the cache": seconds(timed(load, path)),
                }
            )
    return [
        *rows,
        *({"File": p.name, "First read": seconds(timed(read_links, p))} for p in data.features("yeast-2019.gpi.gz")),
    ]


def _exports(data: Data) -> Rows:
    project = in_project(data.inputs("yeast"))
    inputs = project.inputs()
    ranking = gofunc.predict(LoadedInputs(inputs).latest)
    store_decisions(project, ranking.annotations, ranking.pairs[["gene", "term"]].to_numpy()[:10_000])
    ontology = ranking.annotations.ontology

    def export(kind: str) -> bytes:
        table = described(project.decisions.current(), ontology, ranking.annotations)
        if kind in ("tsv", "xlsx"):
            return getattr(sheets, kind)(table[SHEET_COLUMNS])
        vetting = Vetting(ontology, TaxonRules(), release=ranking.annotations)
        return Submission.of(table, vetting, StandIns(reference="PMID:1")).file(kind, assigned_by="SGD")

    rows = []
    for kind in ("gaf", "gpad", "tsv", "xlsx"):
        options = [
            "--format",
            kind,
            "--reference",
            "PMID:1",
            "--assigned-by",
            "SGD",
            "--out",
            data.scratch / f"out.{kind}",
        ]
        command = measure([*GOFUNC, "review", "export", *options])
        rows.append(
            {
                "Export": f"10,000 decisions as {kind}",
                "Python": seconds(timed(export, kind)),
                "Command line": str(command),
            }
        )
    files = ["--annotations", inputs.newer, "--ontology", inputs.ontologies[0], "--curator", "benchmark"]
    rows.append(
        {
            "Export": "That workbook imported",
            "Command line": str(measure([*GOFUNC, "review", "import", data.scratch / "out.xlsx", *files])),
        }
    )
    start = time.perf_counter()
    "".join(cafa_lines(ranking.table(), "team"))
    project.decisions.path.unlink()
    return [*rows, {"Export": f"{len(ranking):,} predictions for CAFA", "Python": seconds(time.perf_counter() - start)}]


def files(data: Data) -> Tables:
    yield "Readers", _readers(data)
    yield "Exports, on yeast", _exports(data)
    yield "Start-up", [{"Command": "`gofunc --help`", "Cost": str(measure([*GOFUNC, "--help"]))}]


def scale(data: Data) -> Tables:
    def sized(name: str, ontology: Path, release: Path | None) -> dict[str, str]:
        loaded = LoadedInputs(replace(data.inputs("yeast"), ontologies=(ontology,), older=release, newer=None))
        row = {"Input": name, "Genes": f"{len(loaded.latest.ids):,}", "Rows": f"{len(loaded.latest):,}"}
        row["Read and unfold"] = str(apart(read_and_unfold, ontology, release))
        for model in ("ranker", "svd", "bayes") if len(loaded.latest) < 2e6 else ():
            row[f"`{model}`"] = str(measure(data.predict_command(loaded.inputs, "--model", model)))
        return row

    small, yeast, human = (data.inputs(name) for name in ("example", "yeast", "human"))
    yield (
        "Growth: one release, no features",
        [
            sized("example", small.ontologies[0], small.older),
            sized("yeast", yeast.ontologies[0], yeast.older),
            sized("human 2014", human.ontologies[0], human.older),
            sized("yeast × 10", yeast.ontologies[0], data.tenfold("yeast-2020-03")),
            sized("human 2019", yeast.ontologies[0], human.newer),
            sized("human 2019 × 10", yeast.ontologies[0], data.tenfold("human-2019-01")),
        ],
    )
