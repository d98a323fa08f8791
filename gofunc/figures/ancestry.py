"""A term's ancestors as a layered graph."""

import textwrap
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gofunc.common.arrays import row_of
from gofunc.data.ontology import IS_A, PART_OF, Ontology
from gofunc.figures.style import BLUE, GREEN, GREY, ORANGE, figure, text

WIDEST = 4
KNOWN, PREDICTED, CONFIRMED = "Gene already has", "★ Predicted", "✓ Confirmed"
_FILLS = {KNOWN: ("#E4E4E4", GREY), PREDICTED: ("#FCE7B8", ORANGE), CONFIRMED: ("#BCE8DB", GREEN)}
_LINKS = {IS_A: ("is a", {"color": GREY}), PART_OF: ("part of", {"color": BLUE, "dash": "dot"})}


class _Layout:
    """Each term goes in the first layer below its parents that has room, near the middle of them."""

    def __init__(self, ontology: Ontology, terms: list[int]) -> None:
        self.layers: dict[int, list[int]] = defaultdict(list)
        self.depth: dict[int, int] = {}
        self.across: dict[int, float] = {}
        for term in terms:
            depth = 1 + max((self.depth[parent] for parent in row_of(ontology.parents, term)), default=-1)
            while len(self.layers[depth]) >= WIDEST:
                depth += 1
            self.depth[term] = depth
            self.layers[depth].append(term)
        for _, layer in sorted(self.layers.items()):
            layer.sort(key=lambda term: np.mean([self.across[p] for p in row_of(ontology.parents, term)] or [0]))
            self.across |= {term: (at + 0.5) / len(layer) for at, term in enumerate(layer)}

    def route(self, parent: int, child: int) -> list[tuple[float, float]]:
        """From box to box, through the gaps of the layers between, so that no link hides behind a term."""
        top, bottom = self.depth[parent], self.depth[child]
        points = [(self.across[parent], top + 0.2)]
        for depth in range(top + 1, bottom):
            straight = np.interp(depth, [top, bottom], [self.across[parent], self.across[child]])
            gaps = [self.across[term] + side / (2 * WIDEST) for term in self.layers[depth] for side in (-1, 1)]
            clear = all(abs(straight - self.across[term]) > 1 / (2 * WIDEST) for term in self.layers[depth])
            x = float(straight if clear else min(gaps, key=lambda gap: abs(gap - straight)))
            points += [(x, depth - 0.3), (x, depth + 0.3)]
        return [*points, (self.across[child], bottom - 0.2)]


def _links(ontology: Ontology, layout: _Layout, link: int) -> dict[str, Any]:
    graph, (name, line), points = ontology.parents, _LINKS[link], [(np.nan, np.nan)]
    for child in layout.depth:
        for at in range(graph.indptr[child], graph.indptr[child + 1]):
            if graph.data[at] == link:
                points += [*layout.route(graph.indices[at], child), (np.nan, np.nan)]
    x, y = ([None if np.isnan(value) else value for value in values] for values in zip(*points, strict=True))
    return {"mode": "lines", "name": name, "x": x, "y": y, "line": line | {"width": 1.5}, "hoverinfo": "skip"}


def _box(ontology: Ontology, term: int, kind: str) -> dict[str, Any]:
    name, (fill, edge) = ontology.terms["name"].iloc[term], _FILLS[kind]
    lines = "<br>".join(map(text, textwrap.wrap(name, 23, max_lines=3, placeholder=" …")))
    label = f"{lines}<br>{'' if kind == KNOWN else kind[:2]}{text(ontology.ids[term])}"
    look = {"bgcolor": fill, "bordercolor": edge, "borderpad": 3, "font": {"size": 11, "color": "#1A1A1A"}}
    return {"text": label, "hovertext": text(name), "showarrow": False} | look


def ancestry(ontology: Ontology, term: int, known: Collection[int], confirmed: Collection[int] = ()) -> go.Figure:
    """Terms are given by position."""
    layout, boxes = _Layout(ontology, row_of(ontology.closure, term).tolist()), []
    for one, depth in layout.depth.items():
        kind = KNOWN if one in known or ontology.is_root[one] else CONFIRMED if one in confirmed else PREDICTED
        boxes.append(
            _box(ontology, one, kind) | {"x": layout.across[one], "y": depth, "borderwidth": 1 + 2 * (one == term)}
        )
    traces = [_links(ontology, layout, link) for link in _LINKS]
    for kind in (KNOWN, PREDICTED, *[CONFIRMED] * bool(confirmed)):
        marker = {
            "symbol": "square",
            "size": 14,
            "color": _FILLS[kind][0],
            "line": {"color": _FILLS[kind][1], "width": 1},
        }
        traces.append({"mode": "markers", "name": kind, "x": [None], "y": [None], "marker": marker})
    layers, hidden = len(layout.layers), {"visible": False, "fixedrange": True}
    return figure(
        traces,
        "",
        "",
        height=70 + 78 * layers,
        annotations=boxes,
        xaxis=hidden | {"range": [-0.02, 1.02]},
        yaxis=hidden | {"range": [layers - 0.5, -0.5]},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False, "font": {"size": 11}},
    )
