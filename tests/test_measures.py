import gzip

import numpy as np
import pandas as pd
import pytest
from builders import go, row

import gofunc
from gofunc.common.arrays import as_csr, entry_rows
from gofunc.data.links import Links
from gofunc.data.reading.scores import read_scores
from gofunc.evaluation.crossval import fold_truth, place_scores
from gofunc.evaluation.measures import GroundTruth, on_shared_terms
from gofunc.evaluation.scores import Scores

THEIRS = {"precision": "pr", "recall": "rc", "f": "f", "s": "s", "coverage": "cov"}


def judged(small, scores, known=()):
    release = small.release([row("A", 2), row("B", 1), row("B", 5), row("C", 5)])
    known = small.release([row(gene, term) for gene, term in known]).on_genes(release.ids).unfolded if known else None
    genes, terms, values = zip(*scores, strict=True)
    pairs = release.ids.get_indexer(genes), small.ontology.positions(map(go, terms)), np.array(values)
    truth = GroundTruth.of(small.ontology, release.ids, release.unfolded, ~small.ontology.is_root, known=known)
    return truth.judge(Scores.of(small.ontology, release.ids, *pairs), "BP")


SCORES = [("A", 2, 0.9), ("B", 2, 0.6), ("B", 5, 0.2), ("C", 5, 0.7)]


def test_per_term_measures_and_cut_offs_by_hand(small):
    one = judged(small, SCORES)
    table = one.per_term(0.5)[["sensitivity", "precision", "support"]]
    assert table.T.to_dict("list") == {go(1): [1, 1, 2], go(2): [1, 0.5, 1], go(5): [0.5, 1, 2]}
    assert one.term_curve(go(2)).set_index("threshold")["f"][[0.5, 0.8, 0.95]].tolist() == pytest.approx([2 / 3, 1, 0])
    cut_offs = one.cut_offs(0.5).set_index("cut_off")
    assert cut_offs.loc[0.5].tolist() == pytest.approx([3, 3, (1 + 0.5 + 1) / 3])
    assert cut_offs.loc[1.0].tolist() == [1, 2, 0.75]
    assert one.cut_offs(0.5, leave_out=2).set_index("cut_off").loc[0.5].tolist() == [1, 2, 0.5]
    shared = on_shared_terms({"all": one, "few": judged(small, [("A", 5, 0.9)])}, 0.5)
    assert shared[["precision", "terms"]].values.tolist() == [[1, 1], [0, 1]]


def test_known_terms_count_neither_way(small):
    at_half = judged(small, SCORES, known=[("A", 1), ("B", 1), ("C", 5)]).curve.set_index("threshold").loc[0.5]
    assert at_half[["precision", "recall", "coverage"]].tolist() == [0.5, 0.5, 1]


def assert_equals_cafaeval(truth, scores, obo, folder, name, tmp_path, no_orphans):
    evaluation = pytest.importorskip("cafaeval.evaluation", reason="needs cafaeval, from the dev extra")
    ids = truth.ontology.ids
    pd.DataFrame({"gene": truth.genes[entry_rows(truth.labels)], "term": ids[truth.labels.indices]}).to_csv(
        tmp_path / "truth.tsv", sep="\t", index=False, header=False
    )
    pd.Series(truth.bits, ids).to_csv(tmp_path / "ia.tsv", sep="\t", header=False)
    theirs = evaluation.cafa_eval(obo, folder, tmp_path / "truth.tsv", tmp_path / "ia.tsv", no_orphans)[0].loc[name]
    for namespace, table in theirs.groupby("ns"):
        aspect = {"molecular_function": "MF"}.get(namespace, namespace)
        ours = (
            truth.judge(scores, aspect).curve.set_index("threshold").loc[table.index.get_level_values("tau").round(2)]
        )
        for mine, column in THEIRS.items():
            assert ours[mine].tolist() == pytest.approx(table[column].tolist(), abs=1e-9)
            assert ours[f"{mine}_w"].tolist() == pytest.approx(table[f"{column}_w"].tolist(), abs=1e-9)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("number", range(1, 6))
def test_equals_cafaeval_on_its_own_example(real, tmp_path, number):
    folder, name = real.data / "formats" / "cafa", f"pred_{number}.tsv"
    obo = folder / "IDPO_disorder_function.obo"
    (tmp_path / "labels.tsv").write_text("gene\tterm\n" + (folder / "ground_truth.tsv").read_text())
    release = gofunc.load_annotations(tmp_path / "labels.tsv", ontology := gofunc.load_ontology(obo))
    truth = GroundTruth.of(ontology, release.ids, release.unfolded, np.ones(len(ontology), bool))
    scores, _ = place_scores(*read_scores(folder / "predictions" / name, ontology), release, Links())
    assert_equals_cafaeval(truth, scores, obo, folder / "predictions", name, tmp_path, no_orphans=False)


@pytest.mark.filterwarnings("ignore")
def test_equals_cafaeval_on_a_yeast_run(real, tmp_path):
    dataset = real.yeast()
    scores, truth = gofunc.crossval(dataset, model="layered", aspects=["MF"], folds=3), fold_truth(dataset)
    sample = (np.arange(len(truth.genes)) % 12 == 0)[:, None]  # cafaeval is dense in genes × terms
    truth = GroundTruth.of(
        truth.ontology, truth.genes, as_csr(truth.labels * sample), ~truth.ontology.is_root, bits=truth.bits
    )
    (tmp_path / "runs").mkdir()
    scores.table().drop(columns="aspect").to_csv(tmp_path / "runs" / "run.tsv", sep="\t", index=False, header=False)
    (tmp_path / "go.obo").write_bytes(gzip.decompress(real.obo("go-2019-01").read_bytes()))
    assert_equals_cafaeval(truth, scores, tmp_path / "go.obo", tmp_path / "runs", "run.tsv", tmp_path, no_orphans=True)
