"""Every model through each interface, and how time and memory grow with a release."""

from pathlib import Path

import numpy as np

import gofunc
from benchmarks.harness import (
    Data,
    Row,
    Tables,
    in_own_process,
    in_project,
    measure_gofunc,
    read_and_unfold,
    seconds,
    timed,
)
from gofunc import example
from gofunc.common.arrays import as_csr, distinct_rows
from gofunc.common.work import silent
from gofunc.data.ontology import ASPECTS
from gofunc.data.problem import Problem
from gofunc.models.perturbation import Classifier, Design, outdated
from gofunc.models.registry import MODELS, make_model
from gofunc.workspace import running
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.jobs import BacktestJob
from gofunc.workspace.loaded import LoadedInputs
from gofunc.workspace.project import Project
from gofunc.workspace.runs import State

SLOW_MODELS = ("svm", "forest")
"""On a whole genome these take minutes, so they are timed on a sample of terms."""
SAMPLED_TERMS = 128
QUICK_SECONDS = 15
"""On yeast, a model whose command is quicker than this is also timed in Python and from the dashboard."""
MOST_ROWS_PREDICTED = 2_000_000
"""A larger release is only read."""


def _design_on_sampled_terms(problem: Problem) -> Design:
    genes, older_terms = outdated(problem, p=0.2, seed=0)
    terms = np.random.default_rng(0).choice(problem.width, SAMPLED_TERMS, replace=False)
    distinct_genes, _ = distinct_rows(problem.known)
    return Design(
        train=as_csr(older_terms[genes]),
        labels=as_csr(problem.known[genes][:, terms]),
        queries=as_csr(problem.known[distinct_genes]),
        lineage=as_csr(problem.lineage[terms]),
        closure=problem.closure,
    )


def fit_sampled_terms(name: str, obo: str, gaf: str) -> float:
    """Seconds to fit some random terms of each aspect, scaled to all terms."""
    release = gofunc.load_annotations(gaf, gofunc.load_ontology(obo))
    dataset = gofunc.Dataset.of(release)
    model = make_model(name)
    assert isinstance(model, Classifier)
    total = 0.0
    for aspect in ASPECTS:
        problem = dataset.problem(aspect, model.min_genes)
        sample_seconds = timed(model.learn, _design_on_sampled_terms(problem), seed=0, progress=silent)
        total += sample_seconds * problem.width / SAMPLED_TERMS
    return total


def _run_as_dashboard(project: Project, job: BacktestJob) -> None:
    status = running.start(project, job).wait()
    if status.state != State.DONE:
        raise RuntimeError(status.message)


def _model_row(data: Data, set_name: str, project: Project, model: str) -> Row:
    inputs = project.inputs()
    is_example = set_name == "example"
    row = {"Model": f"`{model}`"}
    if model in SLOW_MODELS and not is_example:
        cost = in_own_process(fit_sampled_terms, model, inputs.ontologies[0], inputs.older)
        return row | {"Command line": f"{cost} (sampled)"}
    if is_example:
        gofunc.predict(example.dataset(), model=model, aspects=["CC"])  # compiles its kernels
    command = measure_gofunc("predict", *data.arguments(inputs), "--model", model)
    row["Command line"] = str(command)
    is_quick_on_yeast = set_name == "yeast" and command.seconds < QUICK_SECONDS
    if is_example or is_quick_on_yeast or model == "ranker":
        settings = gofunc.Settings(model=model)
        dataset = LoadedInputs(inputs).dataset(backtest=True)
        row["Python"] = seconds(timed(gofunc.predict, dataset, settings))
        row["Dashboard"] = seconds(timed(_run_as_dashboard, project, BacktestJob(inputs=inputs, settings=settings)))
    return row


def every_model(data: Data) -> Tables:
    for set_name in ("example", "yeast", "human"):
        project = in_project(data.inputs(set_name, extras=True))
        rows = [_model_row(data, set_name, project, model) for model in MODELS]
        yield f"Every model on {set_name}: three aspects, strict", rows


def _growth_row(data: Data, title: str, ontology: Path, path: Path | None) -> Row:
    inputs = Inputs(ontologies=ontology, older=path)
    release = LoadedInputs(inputs).latest
    row = {"Input": title, "Genes": f"{len(release.ids):,}", "Rows": f"{len(release):,}"}
    row["Read and unfold"] = str(in_own_process(read_and_unfold, ontology, path))
    if len(release) < MOST_ROWS_PREDICTED:
        for model in ("ranker", "svd", "bayes"):
            row[f"`{model}`"] = str(measure_gofunc("predict", *data.arguments(inputs), "--model", model))
    return row


def growth(data: Data) -> Tables:
    go_2014 = data.obo("go-2014-10")
    go_2019 = data.obo("go-2019-01")
    rows = [
        _growth_row(data, "example", example.INPUTS.ontologies[0], example.INPUTS.older),
        _growth_row(data, "yeast", go_2019, data.gaf("yeast-2020-03")),
        _growth_row(data, "human 2014", go_2014, data.gaf("human-2014-09")),
        _growth_row(data, "yeast × 10", go_2019, data.tenfold("yeast-2020-03")),
        _growth_row(data, "human 2019", go_2019, data.gaf("human-2019-01")),
        _growth_row(data, "human 2019 × 10", go_2019, data.tenfold("human-2019-01")),
    ]
    yield "Growth: one release, no features", rows
