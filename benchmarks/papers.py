"""Our versions of the two papers' tables."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

import gofunc
from benchmarks.harness import Data, Row, Rows, Tables
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.crossval import fold_truth
from gofunc.evaluation.measures import AspectMeasures, on_shared_terms
from gofunc.evaluation.sweep import TOTAL, Grid
from gofunc.evaluation.sweep_tables import paper_table
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs

TABLE_2 = Grid(
    models=("sim", "knn", "tree", "logistic", "bayes", "forest", "svm", "frequency"),
    ps=(0.05,),
    shared={"protocol": "paper"},
)
TABLE_3 = Grid(models=("knn",), shared={"protocol": "paper"})
THRESHOLD = 0.5
"""The score from which a term counts as predicted."""
USEFUL_F = 0.2
"""The cut-off on a term's own F-measure at which the table counts it."""

MeasuresByAspect: TypeAlias = dict[str, AspectMeasures]


def _summary(inputs: Inputs, grid: Grid) -> pd.DataFrame:
    older, newer = LoadedInputs(inputs).pair
    return gofunc.sweep(older, newer, grid, reuse=False).summary()


def _aspect_rows(organism: str, table: pd.DataFrame) -> Rows:
    return [{"Set": f"{organism} {aspect}"} | cells for aspect, cells in table.to_dict("index").items()]


def _table_2_rows(organism: str, inputs: Inputs) -> Rows:
    table = paper_table(_summary(inputs, TABLE_2), "model")
    return _aspect_rows(organism, table[list(TABLE_2.models)])


def _table_3_rows(organism: str, inputs: Inputs) -> Rows:
    """Under the aspects comes the share of annotations that each p hides."""
    summary = _summary(inputs, TABLE_3)
    table = paper_table(summary, "p")
    totals = summary[summary["aspect"] == TOTAL]
    growth = totals["growth"].iloc[0]
    hidden = {"Set": f"{organism}: hidden (growth {growth:.0%})"}
    for p, share in zip(table.columns, totals["share_removed"], strict=True):
        hidden[p] = f"{share:.0%}"
    return [*_aspect_rows(organism, table), hidden]


def first(data: Data) -> Tables:
    cow = Inputs(ontologies=data.obo("go-2019-01"), older=data.gaf("cow-2018-02"), split_at=date(2014, 1, 1))
    organisms = {"chicken": data.inputs("chicken"), "cow": cow, "zebrafish": data.inputs("zebrafish")}
    tables = {"Table 2: classifiers at p = 0.05": _table_2_rows, "Table 3: `knn` at each p": _table_3_rows}
    for title, rows_of in tables.items():
        rows = []
        for organism, inputs in organisms.items():
            rows += rows_of(organism, inputs)
        yield title, rows


class _Entry(NamedTuple):
    settings: gofunc.Settings
    feature_sets: tuple[str, ...] | None
    """None is all four."""


THREE_SETS = ("interpro", "blast", "structure")
ENTRIES = {
    "`frequency`": _Entry(gofunc.Settings(model="frequency"), ()),
    "`layered`, InterPro alone": _Entry(gofunc.Settings(model="layered"), ("interpro",)),
    "`layered`, three sets": _Entry(gofunc.Settings(model="layered"), THREE_SETS),
    "`layered`, three sets, prior once a set": _Entry(
        gofunc.Settings(model="layered", options={"prior": "each"}), THREE_SETS
    ),
    "`pogo`, four sets": _Entry(gofunc.Settings(model="pogo"), None),
    "`ranker`, three sets": _Entry(gofunc.Settings(model="ranker"), THREE_SETS),
    "`ranker`, four sets": _Entry(gofunc.Settings(model="ranker"), None),
}
COMPARED_ON_SHARED_TERMS = (
    ("`layered`, InterPro alone", "`layered`, three sets"),
    ("`pogo`, four sets", "`layered`, three sets"),
)


def _cross_validate(loaded: LoadedInputs, entry: _Entry) -> MeasuresByAspect:
    dataset = loaded.dataset(gofunc.Selection(feature_sets=entry.feature_sets), backtest=True)
    scores = gofunc.crossval(dataset, entry.settings)
    truth = fold_truth(dataset)
    return {aspect: truth.judge(scores, aspect) for aspect in ASPECTS}


def _headline_row(name: str, measures: MeasuresByAspect) -> Row:
    headlines = {aspect: measures[aspect].headline() for aspect in ASPECTS}
    fmax = {f"Fmax {aspect}": f"{headline['Fmax']:.3f}" for aspect, headline in headlines.items()}
    smin = {f"Smin {aspect}": f"{headline['Smin']:.1f}" for aspect, headline in headlines.items()}
    return {"Model": name} | fmax | smin


def _count_useful_terms(measures: MeasuresByAspect) -> int:
    f_of_terms = pd.concat([measures[aspect].per_term(THRESHOLD)["f"] for aspect in ASPECTS])
    return int((f_of_terms >= USEFUL_F).sum())


def _shared_term_rows(models: dict[str, MeasuresByAspect]) -> Rows:
    """Each model's means over the terms, of all three aspects, that the models share."""
    means = []
    term_counts = []
    for aspect in ASPECTS:
        table = on_shared_terms({name: measures[aspect] for name, measures in models.items()}, THRESHOLD)
        means.append(table[["sensitivity", "precision", "f"]])
        term_counts.append(int(table["terms"].iloc[0]))
    pooled = np.average(means, axis=0, weights=term_counts)
    rows = []
    for name, (sensitivity, precision, f) in zip(models, pooled, strict=True):
        row = {
            "Model": name,
            "Shared terms": f"{sum(term_counts):,}",
            "Sensitivity": f"{sensitivity:.3f}",
            "Precision": f"{precision:.3f}",
            "F": f"{f:.3f}",
            f"All terms with F ≥ {USEFUL_F}": f"{_count_useful_terms(models[name]):,}",
        }
        rows.append(row)
    return rows


def second(data: Data) -> Tables:
    inputs = data.inputs("yeast", extras=True)
    with_sequences = replace(inputs, features=inputs.features + data.features("yeast-swissprot-2014.fasta.gz"))
    loaded = LoadedInputs(with_sequences)
    measured = {name: _cross_validate(loaded, entry) for name, entry in ENTRIES.items()}
    yield "Ten folds on yeast, from features alone", [_headline_row(name, measured[name]) for name in ENTRIES]
    rows = []
    for pair in COMPARED_ON_SHARED_TERMS:
        rows += _shared_term_rows({name: measured[name] for name in pair})
    yield f"On the terms that two models share, at a score of {THRESHOLD}", rows
