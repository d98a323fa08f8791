"""What every model promises."""

import json
import random

import pytest
from builders import row, write_gaf

import gofunc
from gofunc.common.work import threads
from gofunc.models.registry import MODELS, model_type
from gofunc.ranking import scoring

pytestmark = pytest.mark.parametrize("model", MODELS)
SMALL = {"svd": {"rank": 24}, "sim": {"rank": 24, "clusters": 1}, "lda": {"topics": 100}, "pogo": {"min_genes": 3}}


def predict(dataset, model, **choices):
    return gofunc.predict(dataset, **{"model": model, "options": SMALL.get(model, {})} | choices)


def pairs(table):
    return list(zip(table["gene"], table["term"], strict=True))


def test_finds_a_planted_answer(planted, model):
    table = predict(
        planted.dataset(), model, aspects=["BP"], protocol="paper" if model == "frequency" else "strict"
    ).table()
    if model == "frequency":  # it sees no gene, so its answer is the commonest term that they lack
        assert set(pairs(table)[:24]) == {(gene, "GO:0001900") for gene, _ in planted.missing}
    else:
        assert len(planted.missing & set(pairs(table.drop_duplicates("gene")))) >= 20


@pytest.mark.parametrize("protocol", ["strict", "paper"])
def test_offers_no_known_pair_and_scores_in_order(planted, model, protocol):
    table = predict(planted.dataset(), model, protocol=protocol).table()
    known = {(gene, term) for gene in planted.old.ids for term in planted.old.terms_of(gene)}
    assert len(table) and not known & set(pairs(table))
    assert table["score"].is_monotonic_decreasing
    assert 0 <= table["score"].min() <= table["score"].max() <= model_type(model).ceiling


def test_a_seed_repeats_whatever_the_row_order_threads_or_blocks(planted, model, tmp_path, monkeypatch):
    with threads(1):
        first = predict(planted.dataset(), model, seed=3).table()
    path = write_gaf(tmp_path / "shuffled.gaf", random.Random(0).sample(planted.rows, len(planted.rows)))
    shuffled = gofunc.Dataset.of(gofunc.load_annotations(path, planted.ontology), features=planted.features)
    with threads(3):
        assert predict(shuffled, model, seed=3).table().equals(first)
    assert pairs(predict(shuffled, model, seed=4).table()) != pairs(first)
    monkeypatch.setattr(scoring, "CELLS_PER_BLOCK", 1)
    assert predict(shuffled, model, seed=3).table(20)["score"].tolist() == pytest.approx(
        first.groupby("aspect").head(20)["score"].tolist(), abs=1e-5
    )


def test_progress_rises_to_the_end_and_can_cancel(planted, model):
    shares = []
    predict(planted.dataset(), model, progress=lambda share, step: shares.append(share))
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)

    def cancel(share, step):
        shares.append(share)
        if share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        predict(planted.dataset(), model, progress=cancel)
    assert shares[-1] < 1


@pytest.mark.parametrize("protocol", ["strict", "paper"])
@pytest.mark.parametrize(
    "rows",
    [
        [row("A", 3)],
        [row("A", 3, "IEA")],
        [row("A", 3, qualifier="NOT")],
        [row("A", 8150)],
        [row(gene, 3) for gene in "ABC"],
        [row("A", 3), row("B", 3), row("C", 3), row("D", 1), row("D", 14)],
    ],
    ids=["one", "electronic", "negated", "root", "alike", "four"],
)
def test_handles_empty_and_tiny_input(small, tmp_path, monkeypatch, model, rows, protocol):
    """So small a release is refused, but one aspect of a larger one may hold no more."""
    monkeypatch.setattr("gofunc.ranking.prediction.check_enough_to_learn_from", lambda *_: None)
    (tmp_path / "f.tsv").write_text("A\tdomain\n")
    dataset = gofunc.Dataset.of(small.release(rows), features=[gofunc.load_features(tmp_path / "f.tsv")])
    table = gofunc.predict(dataset, model=model, protocol=protocol, options={"min_genes": 1}).table()
    assert list(table)[:6] == ["gene", "symbol", "term", "name", "aspect", "score"]
    assert table["score"].between(0, 2).all()


def test_settings_round_trip_as_json_and_are_checked(model):
    settings = gofunc.Settings(model=model, options={"min_genes": "4"})
    assert gofunc.Settings(**json.loads(json.dumps(settings.as_json()))).scorer == settings.scorer
    with pytest.raises(gofunc.InputError, match="min_genes must be from 1"):
        gofunc.Settings(model=model, options={"min_genes": 0})


def test_cross_validates_every_gene_from_0_to_1_with_ancestors(planted, model):
    scores = gofunc.crossval(planted.dataset(), model=model, folds=3)
    dense, parents = scores.matrix.toarray(), planted.ontology.parents.tocoo()
    assert (dense.max(axis=1) > 0).all() and dense.max() <= 1 and scores.matrix.data.min() >= 0.01
    assert (dense[:, parents.col] >= dense[:, parents.row]).all()
