"""What the figures show, without a browser."""

import numpy as np
import pandas as pd
import plotly.graph_objects as plotly
import pytest
from builders import go

from gofunc.figures.ancestry import ancestry
from gofunc.figures.backtests import changes_by, confirmed_against_p, confirmed_by_rank, removed_against_growth
from gofunc.figures.measures import against_cut_off, term_f, trade_off

MARKUP = "<a href='x'>%{y}</a>"
ESCAPED = "&lt;a href='x'&gt;%&#123;y}&lt;/a&gt;"


def validated(figure):
    """Figures skip Plotly's validation as they are built, so a misspelt attribute would otherwise go unnoticed."""
    return plotly.Figure(figure.to_dict())


def axis_titles(figure):
    return figure.layout.xaxis.title.text, figure.layout.yaxis.title.text


def heights(figure):
    return {trace.name: list(trace.y) for trace in figure.data}


@pytest.fixture
def summary():
    rows = [
        ("knn", 0.0, 10, 1, 0.0),
        ("knn", 0.2, 14, 2, 0.25),
        ("ranker", 0.0, 20, 0, 0.0),
        ("ranker", 0.2, 30, 3, 0.5),
        ("frequency", 0.0, 5, 0, 0.0),
        ("frequency", 0.2, 5, 0, 0.0),
    ]
    return pd.DataFrame(rows, columns=["model", "p", "mean", "sd", "share_removed"]).assign(aspect="MF", growth=0.125)


def test_confirmed_predictions_add_up_by_rank_at_the_chosen_level():
    figure = validated(confirmed_by_rank(np.array([3, 1, 2]), np.array([0, 2, 0]), MARKUP, "curated", "BP"))
    assert heights(figure) == {ESCAPED: [1, 1, 2], "of those, by experiment": [1, 1, 1], "Term frequency": [0, 1, 1]}
    assert figure.data[0].x == (1, 2, 3)
    assert axis_titles(figure) == ("Rank", "Confirmed so far")


def test_a_sweep_has_error_bars_except_on_its_baselines(summary):
    figure = validated(confirmed_against_p(summary, "MF", 250))
    frequency, knn, _ = figure.data
    assert (knn.x, knn.y, knn.error_y.array) == ((0, 0.2), (10, 14), (1, 2))
    assert (frequency.y, frequency.mode, frequency.error_y.array) == ((5, 5), "lines", None)
    assert axis_titles(figure) == ("Perturbation probability p", "Confirmed of the top 250")


def test_the_share_hidden_leaves_out_models_with_no_p(summary):
    assert heights(validated(removed_against_growth(summary, "MF"))) == {
        "Really hidden, paper's classifiers": [0, 0.25],
        "Really hidden, ranker": [0, 0.5],
        "Real growth": [0.125, 0.125],
    }


def test_changes_stack_with_the_commonest_source_on_top():
    changes = pd.DataFrame({"source": [MARKUP, MARKUP, MARKUP, ""], "change": ["Gained", "Gained", "Lost", "Lost"]})
    figure = validated(changes_by(changes, "source", "source"))
    assert {trace.name: trace.x for trace in figure.data} == {"Gained": (0, 2), "Lost": (1, 1)}
    assert figure.data[0].y == ("not given", ESCAPED)


def test_a_cut_off_plot_marks_the_cut_off_and_leaves_out_zero():
    table = pd.DataFrame({"cut_off": [0, 0.5, 1], "terms": [9, 4, 1]})
    figure = validated(against_cut_off({MARKUP: table}, "terms", 0.5, "Terms"))
    assert heights(figure) == {ESCAPED: [4, 1]}
    assert figure.layout.shapes[0].x0 == 0.5
    assert axis_titles(figure) == ("Cut-off on a term's F-measure", "GO terms")


@pytest.mark.parametrize(
    ("weighted", "precision", "sizes"), [(False, (0.5, 0.9), (12, 0)), (True, (0.2, 0.8), (0, 12))]
)
def test_precision_and_recall_have_a_marker_at_fmax_only(weighted, precision, sizes):
    columns = ["threshold", "coverage", "precision", "recall", "f", "precision_w", "recall_w", "f_w"]
    rows = [
        (0.1, 1, 0.5, 0.5, 0.5, 0.2, 0.2, 0.2),
        (0.5, 1, 0.9, 0.1, 0.18, 0.8, 0.2, 0.32),
        (0.9, 0, 0, 0, 0, 0, 0, 0),
    ]
    figure = validated(trade_off({"model": pd.DataFrame(rows, columns=columns)}, weighted=weighted))
    [trace] = figure.data
    assert (trace.y, trace.marker.size, trace.text) == (precision, sizes, ("score ≥ 0.10", "score ≥ 0.50"))
    assert axis_titles(figure) == ("Recall", "Precision")


def test_a_terms_curve_escapes_its_title():
    figure = validated(term_f({"model": pd.DataFrame({"threshold": [0.1, 0.2], "f": [0.6, 0.4]})}, 0.2, MARKUP))
    assert heights(figure) == {"model": [0.6, 0.4]}
    assert figure.layout.title.text == ESCAPED


def test_ancestry_tells_known_confirmed_and_predicted_terms_apart(small):
    transport, ion_transport, step = small.ontology.positions([go(1), go(2), go(4)]).tolist()
    figure = validated(ancestry(small.ontology, step, known={transport}, confirmed={transport, ion_transport}))
    assert [(box.y, box.text, box.borderwidth) for box in figure.layout.annotations] == [
        (0, f"biological_process<br>{go(8150)}", 1),
        (1, f"transport<br>{go(1)}", 1),
        (2, f"ion transport<br>✓ {go(2)}", 1),
        (3, f"iron transport<br>★ {go(3)}", 1),
        (4, f"iron uptake step<br>★ {go(4)}", 3),
    ]
    assert list(heights(figure)) == ["is a", "part of", "Gene already has", "★ Predicted", "✓ Confirmed"]
    assert heights(figure)["part of"] == [None, 3.2, 3.8, None]
