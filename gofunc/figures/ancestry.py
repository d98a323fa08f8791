"""A term's ancestors as a layered graph."""

import textwrap
from collections import defaultdict
from collections.abc import Collection

import numpy as np
import plotly.graph_objects as go

from gofunc.common.arrays import row_of
from gofunc.figures.style import BLUE, GREEN, GREY, ORANGE, figure, text
from gofunc.ontology import IS_A, PART_OF, Ontology

WIDEST = 7
KNOWN, PREDICTED, CONFIRMED = "Gene already has", "★ Predicted", "✓ Predicted and confirmed"
_FILLS = {KNOWN: ("#E4E4E4", GREY), PREDICTED: ("#FCE7B8", ORANGE), CONFIRMED: ("#BCE8DB", GREEN)}


def _places(ontology: Ontology, terms: list[int]) -> dict[int, tuple[float, int]]:
    """Each term goes in the first layer below its parents that has room, near the middle of them."""
    layers: dict[int, list[int]] = defaultdict(list)
    depth: dict[int, int] = {}
    for term in terms:
        depth[term] = 1 + max((depth[parent] for parent in row_of(ontology.parents, term)), default=-1)
        while len(layers[depth[term]]) >= WIDEST:
            depth[term] += 1
        layers[depth[term]].append(term)
    places: dict[int, tuple[float, int]] = {}
    for number, layer in sorted(layers.items()):
        layer.sort(key=lambda term: np.mean([places[p][0] for p in row_of(ontology.parents, term)] or [0]))
        places |= {term: ((at + 0.5) / len(layer), -number) for at, term in enumerate(layer)}
    return places


def ancestry(ontology: Ontology, term: int, known: Collection[int], confirmed: Collection[int] = ()) -> go.Figure:
    """Terms are given by position."""
    places, traces, boxes = _places(ontology, row_of(ontology.closure, term).tolist()), [], []
    graph = ontology.parents
    for link, name, line in ((IS_A, "is a", {"color": GREY}), (PART_OF, "part of", {"color": BLUE, "dash": "dash"})):
        points = [
            point
            for child in places
            for at in range(graph.indptr[child], graph.indptr[child + 1])
            if graph.data[at] == link
            for point in (places[child], places[graph.indices[at]], (None, None))
        ]
        x, y = zip(*points or [(None, None)], strict=True)
        traces.append(
            {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line, "hoverinfo": "skip"}
        )
    kinds = {
        one: KNOWN if one in known or ontology.is_root[one] else CONFIRMED if one in confirmed else PREDICTED
        for one in places
    }
    for kind in dict.fromkeys([KNOWN, *kinds.values()]):
        marker = {
            "symbol": "square",
            "size": 14,
            "color": _FILLS[kind][0],
            "line": {"color": _FILLS[kind][1], "width": 1},
        }
        traces.append({"type": "scatter", "mode": "markers", "name": kind, "x": [None], "y": [None], "marker": marker})
    for one, (across, down) in places.items():
        name, (fill, edge) = ontology.terms["name"].iloc[one], _FILLS[kinds[one]]
        lines = "<br>".join(map(text, textwrap.wrap(name, 26, max_lines=3, placeholder=" …")))
        mark = "" if kinds[one] == KNOWN else kinds[one][:2]
        box = {"text": f"{lines}<br>{mark}{text(ontology.ids[one])}", "hovertext": text(name), "showarrow": False}
        look = {"bgcolor": fill, "bordercolor": edge, "borderwidth": 3 if one == term else 1, "borderpad": 3}
        boxes.append({"x": across, "y": down, "font": {"size": 11, "color": "#1A1A1A"}} | box | look)
    layers, hidden = 1 - min(down for _, down in places.values()), {"visible": False, "fixedrange": True}
    return figure(
        traces,
        "",
        "",
        height=60 + 80 * layers,
        annotations=boxes,
        xaxis=hidden | {"range": [0, 1]},
        yaxis=hidden | {"range": [0.5 - layers, 0.5]},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
    )
