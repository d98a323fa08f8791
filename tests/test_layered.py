"""The second paper's model against a plain reference."""

import math

import numpy as np
import pytest
from builders import random_release

import gofunc
from gofunc.common.work import silent
from gofunc.models.registry import make_model

ALPHA = 0.1


def sigmoid(odds):
    return 1 / (1 + math.exp(-odds))


def examples(labels, parents, genes, term):
    return [gene for gene in genes if all(labels[gene, parent] for parent in parents[term])]


def base_odds(x, labels, parents, train, gene, term):
    eligible = examples(labels, parents, train, term)
    yes, no = [g for g in eligible if labels[g, term]], [g for g in eligible if not labels[g, term]]
    rate = (len(yes) + 1) / (len(eligible) + 2)
    odds = math.log(rate / (1 - rate))
    for feature in np.flatnonzero(x[gene]):
        odds += math.log((x[yes, feature].sum() + ALPHA * rate) / rate)
        odds -= math.log((x[no, feature].sum() + ALPHA * (1 - rate)) / (1 - rate))
    return odds


def says_yes(x, labels, parents, train, gene):
    said = []
    for term in range(len(parents)):
        said.append(all(said[p] for p in parents[term]) and base_odds(x, labels, parents, train, gene, term) > 1e-5)
    return said


def meta_odds(sets, labels, parents, order, prior):
    halves, everyone = (order[::2], order[1::2]), range(len(labels))
    crossed = [{g: says_yes(x, labels, parents, halves[1 - h], g) for h in (0, 1) for g in halves[h]} for x in sets]
    final = [[says_yes(x, labels, parents, order, gene) for gene in everyone] for x in sets]
    odds = np.zeros(labels.shape)
    for term in range(len(parents)):
        eligible = examples(labels, parents, order, term)
        groups = {1: [g for g in eligible if labels[g, term]], -1: [g for g in eligible if not labels[g, term]]}
        for gene, (sign, group) in ((gene, item) for gene in everyone for item in groups.items()):
            odds[gene, term] += sign * math.log(len(group) + 1) * (len(sets) if prior == "each" else 1)
            for said, now in zip(crossed, final, strict=True):
                alike = sum(said[g][term] == now[gene][term] for g in group)
                odds[gene, term] += sign * math.log((alike + 1) / (len(group) + 2))
    return odds


@pytest.mark.parametrize(("seed", "count", "prior"), [(0, 1, "once"), (1, 1, "once"), (2, 2, "once"), (3, 2, "each")])
def test_layered_equals_the_reference_and_keeps_the_true_path_rule(tmp_path, seed, count, prior):
    release, random = random_release(tmp_path, seed, terms=14, genes=40), np.random.default_rng(seed)
    lines = [
        f"G{g}\t{kind}{n}" for g in range(3, 40) for kind in ("IPR", "SSF")[:count] for n in random.integers(9, size=2)
    ]
    (tmp_path / "f.tsv").write_text("\n".join(lines))
    problem = gofunc.Dataset.of(release, features=[gofunc.load_features(tmp_path / "f.tsv")]).problem("BP", 3)
    labels, parents = problem.known.toarray(), [np.flatnonzero(row) for row in problem.parents.toarray()]
    sets = [problem.binary(name).toarray() for name in problem.dataset.sets]
    if count == 1:
        odds = [
            [base_odds(sets[0], labels, parents, problem.annotated, g, t) for t in range(problem.width)]
            for g in range(40)
        ]
    else:
        odds = meta_odds(sets, labels, parents, np.random.default_rng(seed).permutation(problem.annotated), prior)
    expected = np.zeros(labels.shape)
    for gene, term in np.ndindex(labels.shape):
        expected[gene, term] = sigmoid(odds[gene][term]) * min(expected[gene, parents[term]], default=1)
    model = make_model("layered", prior=prior, smoothing=ALPHA)
    scores = model.fit(problem, p=0, seed=seed, progress=silent)(np.arange(40))
    assert scores == pytest.approx(expected, abs=1e-4)
    assert all((scores[:, [term]] <= scores[:, above]).all() for term, above in enumerate(parents))


@pytest.mark.parametrize("model", ["layered", "pogo", "ranker"])
def test_a_protein_with_no_annotation_gets_its_familys_terms(planted, tmp_path, model):
    (tmp_path / "more.tsv").write_text(planted.domains.read_text() + "Unknown\tIPR000005\n")
    dataset = gofunc.Dataset.of(planted.old, features=[gofunc.load_features(tmp_path / "more.tsv")])
    table = gofunc.predict(dataset, model=model, aspects=["MF"], options={"min_genes": 3}).table()
    assert table[table["gene"] == "Unknown"]["term"].iloc[0] == "GO:0002005"


def test_says_so_when_there_are_no_features(planted):
    with pytest.raises(gofunc.InputError, match="needs protein features"):
        gofunc.predict(planted.old, model="layered")
