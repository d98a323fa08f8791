"""A term's ancestors as a layered graph. x runs from 0 to 1, and y counts layers down from the root."""

import textwrap
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from gofunc.common.arrays import row_of
from gofunc.data.ontology import IS_A, PART_OF, Ontology
from gofunc.figures.style import BLUE, GREEN, GREY, ORANGE, Spec, escaped, figure

BOXES_PER_LAYER = 4
"""More would overlap in the column that the figure gets on the Review page."""
_BOX_HALF_WIDTH = 1 / (2 * BOXES_PER_LAYER)
_LINK_END = 0.2
"""How far from a box's centre its links end, in layers: just inside its edge."""
_LINK_CLEARANCE = 0.3
"""How far above and below a layer's centre a passing link runs upright, to clear its boxes."""
_CHARACTERS_PER_LINE = 23
_LINES_PER_NAME = 3
_LAYER_PIXELS = 78
_LEGEND_PIXELS = 70


class _BoxStyle(NamedTuple):
    name: str
    mark: str
    """It goes before the name in the legend and before the id in the box, so that colour is not the only cue."""
    fill: str
    edge: str


_KNOWN = _BoxStyle("Gene already has", mark="", fill="#E4E4E4", edge=GREY)
_PREDICTED = _BoxStyle("Predicted", mark="★ ", fill="#FCE7B8", edge=ORANGE)
_CONFIRMED = _BoxStyle("Confirmed", mark="✓ ", fill="#BCE8DB", edge=GREEN)


class _Point(NamedTuple):
    x: float
    y: float


class _Layout:
    """Each term goes in the first layer below its parents that has room, near the middle of them.

    `terms` are positions in ascending order, so parents come before their children.
    """

    def __init__(self, ontology: Ontology, terms: list[int]) -> None:
        self._parents = {term: row_of(ontology.parents, term).tolist() for term in terms}
        self.layers: dict[int, list[int]] = defaultdict(list)
        self.depth: dict[int, int] = {}
        self.x: dict[int, float] = {}
        for term in terms:
            self._add_to_layer(term)
        for depth in sorted(self.layers):
            self._spread_out(self.layers[depth])

    def _add_to_layer(self, term: int) -> None:
        depth = max((self.depth[parent] + 1 for parent in self._parents[term]), default=0)
        while len(self.layers[depth]) >= BOXES_PER_LAYER:
            depth += 1
        self.depth[term] = depth
        self.layers[depth].append(term)

    def _middle_of_parents(self, term: int) -> float:
        parent_xs = [self.x[parent] for parent in self._parents[term]]
        return float(np.mean(parent_xs)) if parent_xs else 0.0

    def _spread_out(self, layer: list[int]) -> None:
        layer.sort(key=self._middle_of_parents)
        for place, term in enumerate(layer):
            self.x[term] = (place + 0.5) / len(layer)

    def _nearest_gap(self, depth: int, x: float) -> float:
        """`x` itself if no box of the layer covers it, or else the nearest side of a box."""
        centres = [self.x[term] for term in self.layers[depth]]
        if all(abs(x - centre) > _BOX_HALF_WIDTH for centre in centres):
            return x
        sides = [centre + offset for centre in centres for offset in (-_BOX_HALF_WIDTH, _BOX_HALF_WIDTH)]
        return min(sides, key=lambda side: abs(side - x))

    def route(self, parent: int, child: int) -> list[_Point]:
        """From box to box, through the gaps of the layers between, so that no link hides behind a term."""
        top = self.depth[parent]
        bottom = self.depth[child]
        points = [_Point(self.x[parent], top + _LINK_END)]
        for depth in range(top + 1, bottom):
            straight_x = float(np.interp(depth, [top, bottom], [self.x[parent], self.x[child]]))
            x = self._nearest_gap(depth, straight_x)
            points.append(_Point(x, depth - _LINK_CLEARANCE))
            points.append(_Point(x, depth + _LINK_CLEARANCE))
        points.append(_Point(self.x[child], bottom - _LINK_END))
        return points


def _links(ontology: Ontology, layout: _Layout, relation: int, name: str, line: Spec) -> Spec:
    """All the links of one relation as one trace, in which None lifts the pen."""
    parents = ontology.parents
    xs: list[float | None] = [None]
    ys: list[float | None] = [None]
    for child in layout.depth:
        for entry in range(parents.indptr[child], parents.indptr[child + 1]):
            if parents.data[entry] != relation:
                continue
            for point in layout.route(parents.indices[entry], child):
                xs.append(point.x)
                ys.append(point.y)
            xs.append(None)
            ys.append(None)
    return {"mode": "lines", "name": name, "x": xs, "y": ys, "line": line | {"width": 1.5}, "hoverinfo": "skip"}


def _box(ontology: Ontology, layout: _Layout, term: int, style: _BoxStyle, *, is_subject: bool) -> Spec:
    name = ontology.terms["name"].iloc[term]
    lines = textwrap.wrap(name, _CHARACTERS_PER_LINE, max_lines=_LINES_PER_NAME, placeholder=" …")
    wrapped_name = "<br>".join(escaped(line) for line in lines)
    return {
        "text": f"{wrapped_name}<br>{style.mark}{escaped(ontology.ids[term])}",
        "hovertext": escaped(name),
        "x": layout.x[term],
        "y": layout.depth[term],
        "showarrow": False,
        "bgcolor": style.fill,
        "bordercolor": style.edge,
        "borderwidth": 3 if is_subject else 1,
        "borderpad": 3,
        "font": {"size": 11, "color": "#1A1A1A"},
    }


def _legend_entry(style: _BoxStyle) -> Spec:
    """Boxes are annotations, which have no legend, so an empty trace stands for each style."""
    marker = {"symbol": "square", "size": 14, "color": style.fill, "line": {"color": style.edge, "width": 1}}
    return {"mode": "markers", "name": style.mark + style.name, "x": [None], "y": [None], "marker": marker}


def ancestry(ontology: Ontology, term: int, known: Collection[int], confirmed: Collection[int] = ()) -> go.Figure:
    """Draw where a suggested term sits in GO.

    Parameters
    ----------
    ontology
        The ontology that the positions refer to.
    term
        The position of the suggested term.
    known
        The positions of the terms that the gene has, with their ancestors.
    confirmed
        The same in a later release, for a back-test.

    Returns
    -------
    Figure
        A box for the term and each ancestor, with their is_a and part_of links.
    """
    terms = row_of(ontology.closure, term).tolist()
    layout = _Layout(ontology, terms)
    boxes = []
    for shown in terms:
        if shown in known or ontology.is_root[shown]:
            style = _KNOWN
        elif shown in confirmed:
            style = _CONFIRMED
        else:
            style = _PREDICTED
        boxes.append(_box(ontology, layout, shown, style, is_subject=shown == term))

    traces = [
        _links(ontology, layout, IS_A, "is a", {"color": GREY}),
        _links(ontology, layout, PART_OF, "part of", {"color": BLUE, "dash": "dot"}),
        _legend_entry(_KNOWN),
        _legend_entry(_PREDICTED),
    ]
    if confirmed:
        traces.append(_legend_entry(_CONFIRMED))

    layer_count = len(layout.layers)
    hidden_axis: Spec = {"visible": False, "fixedrange": True}
    return figure(
        traces,
        height=_LEGEND_PIXELS + _LAYER_PIXELS * layer_count,
        annotations=boxes,
        xaxis=hidden_axis | {"range": [-0.02, 1.02]},
        yaxis=hidden_axis | {"range": [layer_count - 0.5, -0.5]},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False, "font": {"size": 11}},
    )
