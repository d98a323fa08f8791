"""Our versions of the two papers' tables."""

from dataclasses import replace
from datetime import date

import numpy as np

import gofunc
from benchmarks.harness import Data, Tables
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.crossval import fold_truth
from gofunc.evaluation.measures import on_shared_terms
from gofunc.evaluation.sweep import TOTAL, Grid
from gofunc.evaluation.sweep_tables import paper_table
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs

THRESHOLD = 0.5


def first(data: Data) -> Tables:
    cow = Inputs(ontologies=(data.obo("go-2019-01"),), older=data.gaf("cow-2018-02"), split_at=date(2014, 1, 1))
    pairs = {"chicken": data.inputs("chicken"), "cow": cow, "zebrafish": data.inputs("zebrafish")}
    models = ("sim", "knn", "tree", "logistic", "bayes", "forest", "svm", "frequency")
    for title, grid, across in (
        ("Table 2: classifiers at p = 0.05", Grid(models, (0.05,), 10, {"protocol": "paper"}), "model"),
        ("Table 3: `knn` at each p", Grid(["knn"], shared={"protocol": "paper"}), "p"),
    ):
        rows = []
        for name, inputs in pairs.items():
            summary = gofunc.sweep(*LoadedInputs(inputs).pair, grid, reuse=False).summary()
            table = paper_table(summary, "p" if across == "p" else "model")
            table = table[list(models)] if across == "model" else table
            rows += [{"Set": f"{name} {aspect}"} | cells for aspect, cells in table.to_dict("index").items()]
            if across == "p":
                totals = summary[summary["aspect"] == TOTAL]
                hidden = [f"{share:.0%}" for share in totals["share_removed"]]
                rows.append(
                    {"Set": f"{name}: hidden (growth {totals['growth'].iloc[0]:.0%})"}
                    | dict(zip(table, hidden, strict=True))
                )
        yield title, rows


def second(data: Data) -> Tables:
    inputs = data.inputs("yeast", extras=True)
    loaded = LoadedInputs(replace(inputs, features=inputs.features + data.features("yeast-swissprot-2014.fasta.gz")))
    three = ("interpro", "blast", "structure")
    entries = {
        "`frequency`": ("frequency", (), {}),
        "`layered`, InterPro alone": ("layered", ("interpro",), {}),
        "`layered`, three sets": ("layered", three, {}),
        "`layered`, three sets, prior once a set": ("layered", three, {"prior": "each"}),
        "`pogo`, four sets": ("pogo", None, {}),
        "`ranker`, three sets": ("ranker", three, {}),
        "`ranker`, four sets": ("ranker", None, {}),
    }
    judged = {}
    for name, (model, sets, options) in entries.items():
        dataset = loaded.dataset(gofunc.Selection(feature_sets=sets), backtest=True)
        scores, truth = gofunc.crossval(dataset, model=model, options=options), fold_truth(dataset)
        judged[name] = {aspect: truth.judge(scores, aspect) for aspect in ASPECTS}
    rows = [
        {"Model": name}
        | {
            f"{m} {a}": f"{one.headline()[m]:.{d}f}"
            for m, d in (("Fmax", 3), ("Smin", 1))
            for a, one in aspects.items()
        }
        for name, aspects in judged.items()
    ]
    yield "Ten folds on yeast, from features alone", rows
    rows = []
    for pair in (
        ("`layered`, InterPro alone", "`layered`, three sets"),
        ("`pogo`, four sets", "`layered`, three sets"),
    ):
        means = [on_shared_terms({name: judged[name][a] for name in pair}, THRESHOLD) for a in ASPECTS]
        terms = [int(table["terms"].iloc[0]) for table in means]
        pooled = np.average([table[["sensitivity", "precision", "f"]] for table in means], axis=0, weights=terms)
        for name, values in zip(pair, pooled, strict=True):
            reaching = sum(int((one.per_term(THRESHOLD)["f"] >= 0.2).sum()) for one in judged[name].values())
            measures = dict(zip(("Sensitivity", "Precision", "F"), (f"{value:.3f}" for value in values), strict=True))
            rows.append(
                {"Model": name, "Shared terms": f"{sum(terms):,}"}
                | measures
                | {"All terms with F ≥ 0.2": f"{reaching:,}"}
            )
    yield f"On the terms that two models share, at a score of {THRESHOLD}", rows
