"""Drawings of single documents: both kinds of tree, arc probabilities, and blocks."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from discourse_nlg.plots.style import FIXED_SIZE, INK, MUTED, PALETTE
from discourse_nlg.structuring.corpora.constituency import ConstituencyTree, Node, clean_text, walk
from discourse_nlg.structuring.documents import Heads, Structure
from discourse_nlg.structuring.evaluation.metrics import blocked_tau, blocks, kendall_tau
from discourse_nlg.study.store import Record

# Positions are computed here in pixels, so no scale or axis comes between them and the page.
_X, _Y = alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None)
_WIDTH, _MARGIN, _ROW, _CELL = 620, 170, 28, 30
_SIDES = alt.Scale(domain=["L", "R", "root"], range=[PALETTE[2], PALETTE[0], PALETTE[6]])
_BLOCK_COLOURS = ("#56B4E9", "#E69F00", "#66C5AB", "#E0AFCA", "#F0E442")
_LEVEL_WIDTH = 84  # Room for a relation's name.
_NO_BLOCK = "#f2f2f2"


def constituency_drawing(tree: ConstituencyTree, title: str) -> alt.LayerChart:
    """Return a drawing of a tree, with its units running down the page.

    A solid branch leads to a nucleus, and a dashed one to a satellite. Each names its relation.
    """
    nodes = list(walk(tree.roots))
    margin = _LEVEL_WIDTH * max(depth for _, depth in nodes)
    place: dict[Node, tuple[float, float]] = {}
    points: list[Record] = []
    names = []
    for node, depth in reversed(nodes):
        heights = [place[child][1] for child in node.children] or [(node.unit - 0.5) * _ROW]
        x = margin if node.unit else depth * _LEVEL_WIDTH
        x, y = place[node] = x, sum(heights) / len(heights)
        for child in node.children:
            role = "nucleus" if child.is_nucleus else "satellite"
            corners = [(x, y), (x, place[child][1]), place[child]]
            points += _path(len(points), corners, role=role, relation=child.relation)
            if child.relation != "span":  # A nucleus's relation is named on its satellite.
                names.append({"x": x + 5, "y": place[child][1] - 8, "text": child.relation})
    dashes = alt.Scale(domain=["nucleus", "satellite"], range=[[1, 0], [4, 3]])
    branches = _lines(points, color=INK).encode(
        strokeDash=alt.StrokeDash("role:N", scale=dashes, title=None).legend(orient="bottom"),
        tooltip=["role:N", "relation:N"],
    )
    branches += _chart(names).mark_text(align="left", color=MUTED).encode(text="text:N")
    texts = _unit_rows(list(map(clean_text, tree.texts)), range(1, len(tree) + 1), margin)
    return _framed(branches + texts, title, f"A constituency tree of {len(tree)} units", len(tree))


def dependency_drawing(
    edus: Sequence[str], heads: Heads, title: str, order: Sequence[int] | None = None
) -> alt.LayerChart:
    """Return a drawing of units, with arrows from their heads.

    The units run down the page, in `order` if that is given.
    """
    order = order or range(1, len(edus) + 1)
    y = {unit: (row + 0.5) * _ROW for row, unit in enumerate(order)}
    points: list[Record] = []
    tips = []
    for unit, head in enumerate(heads, 1):
        side = "root" if not head else "L" if y[unit] < y[head] else "R"
        facts = {"label": side, "head": head, "dependent": unit}
        if head:
            reach = (_MARGIN - 10) * (abs(y[unit] - y[head]) / (len(edus) * _ROW)) ** 0.8
            curve = [(_MARGIN - 4 - out, at) for at, out in _arc(y[head], y[unit], reach)]
        else:
            curve = [(0, y[unit]), (_MARGIN - 4, y[unit])]
        points += _path(len(points), curve, **facts)
        tips.append({"x": _MARGIN - 2, "y": y[unit], **facts})
    shown = {
        "color": alt.Color("label:N", scale=_SIDES, title=None).legend(orient="bottom"),
        "tooltip": ["head:Q", "dependent:Q", "label:N"],
    }
    arrows = _chart(tips).mark_point(shape="triangle-right", filled=True, size=70, opacity=1)
    layers = _lines(points).encode(**shown) + arrows.encode(**shown) + _unit_rows(edus, order)
    return _framed(layers, title, f"A dependency tree of {len(edus)} units", len(edus))


def block_drawing(
    answers: Mapping[str, Structure], title: str, edus: Sequence[str] | None = None
) -> alt.LayerChart:
    """Return two `answers` drawn above and below the true order, as in the paper's Figures 3 and 4.

    `title` heads the drawing, and `edus` are the units' texts, if they are to be shown. Each
    correct block has a colour, which it repeats in the nearer half of the true row. Over the upper
    answer are those arcs of its tree that lie inside a block.
    """
    (upper_name, upper), (lower_name, lower) = answers.items()
    size = len(upper.order)
    pitch = max(20, min(_CELL, (_WIDTH - _MARGIN) / size))
    above, below = _block_numbers(upper), _block_numbers(lower)
    rows = [
        (upper_name, upper.order, (above, above)),
        ("True order", sorted(upper.order), (above, below)),
        (lower_name, lower.order, (below, below)),
    ]
    top = 14 if upper.heads is None else 40
    numbers: list[Record] = []
    halves, labels = [], []
    for row, (name, order, block_numbers) in enumerate(rows):
        y = top + 36 * row
        taus = f"τ {100 * kendall_tau(order):.1f}, Blocked τ {100 * blocked_tau(order):.1f}"
        labels.append({"x": 0, "y": y, "text": [name] if row == 1 else [name, taus]})
        for index, unit in enumerate(order):
            cell = {"x": _MARGIN + (index + 0.5) * pitch, "y": y, "unit": unit, "order": name}
            numbers.append(cell | ({"text": edus[unit - 1]} if edus else {}))
            for shift, block_of in zip((-6, 6), block_numbers, strict=True):
                shade = _NO_BLOCK
                if unit in block_of:
                    shade = _BLOCK_COLOURS[block_of[unit] % len(_BLOCK_COLOURS)]
                halves.append(numbers[-1] | {"y": y + shift, "colour": shade})
    points: list[Record] = []
    x = {cell["unit"]: cell["x"] for cell in numbers[:size]}
    for unit, head in enumerate(upper.heads or (), 1):
        if unit in above and above.get(head) == above[unit]:
            curve = _arc(x[head], x[unit], min(26, 6 + 5 * abs(head - unit)))
            corners = [(at, top - 12 - out) for at, out in curve]
            points += _path(len(points), corners, head=head, dependent=unit)

    tooltip = ["order:N", "unit:Q", *(["text:N"] if edus else [])]
    boxes = _chart(halves).mark_rect(width=pitch - 2, height=12)
    digits = _chart(numbers).mark_text(color="black")
    names = _chart(labels).mark_text(align="left", dy=-5)
    layers = alt.layer(
        boxes.encode(color=alt.Color("colour:N", scale=None), tooltip=tooltip),
        digits.encode(text="unit:Q", tooltip=tooltip),
        names.encode(text="text:N"),
    )
    if points:
        layers += _lines(points, color=INK).encode(tooltip=["head:Q", "dependent:Q"])
    description = f"{title}. Orders of {size} units; each correctly ordered block has a colour."
    size_of = {"width": _MARGIN + size * pitch, "height": top + 90, "usermeta": FIXED_SIZE}
    return layers.properties(title=title, description=description, **size_of)


def arc_probability_drawing(arcs: Any, roots: Any, title: str) -> alt.LayerChart:
    """Return a heat map of `arcs` [head, dependent] below `roots` [n]."""
    units = list(map(str, range(1, len(roots) + 1)))
    rows = dict(zip(["root", *units], [roots.tolist(), *arcs.tolist()], strict=True))
    return probability_grid(rows, units, ("Head", "Dependent"), title)


def probability_grid(
    rows: Mapping[str, Sequence[float]], columns: Sequence[str], axes: tuple[str, str], title: str
) -> alt.LayerChart:
    """Return a heat map of named rows of probabilities.

    `columns` names their entries, and `axes` says what the rows and the columns are.
    """
    cells = [
        {"row": row, "column": column, "probability": round(value, 3)}
        for row, values in rows.items()
        for column, value in zip(columns, values, strict=True)
    ]
    grid = alt.Chart(pd.DataFrame(cells)).encode(
        alt.X("column:O", sort=list(columns), title=axes[1]).axis(labelAngle=0),
        alt.Y("row:O", sort=list(rows), title=axes[0]),
        tooltip=["row:O", "column:O", "probability:Q"],
    )
    shade = alt.Color("probability:Q", legend=None).scale(
        domain=[0, 1], range=[_NO_BLOCK, PALETTE[1]], interpolate="rgb"
    )
    numbers = grid.mark_text(color="black").encode(text=alt.Text("probability:Q", format=".2f"))
    return (grid.mark_rect().encode(color=shade) + numbers).properties(
        title=title, description=f"{title}, as a heat map.", width=alt.Step(56), height=alt.Step(36)
    )


def _block_numbers(answer: Structure) -> dict[int, int]:
    runs = [block for block in blocks(answer.order) if len(block) > 1]
    return {unit: number for number, block in enumerate(runs) for unit in block}


def _arc(start: float, end: float, height: float) -> list[tuple[float, float]]:
    """Half an ellipse, as (position along its base, distance from it)."""
    angles = (math.pi * step / 16 for step in range(17))
    return [(start + (end - start) * (1 - math.cos(a)) / 2, height * math.sin(a)) for a in angles]


def _path(name: int, corners: Sequence[tuple[float, float]], **facts: object) -> list[Record]:
    return [
        {"path": name, "step": step, "x": round(x, 1), "y": round(y, 1), **facts}
        for step, (x, y) in enumerate(corners)
    ]


def _chart(rows: Sequence[Mapping[str, object]]) -> alt.Chart:
    return alt.Chart(alt.Data(values=list(rows))).encode(_X, _Y)


def _lines(points: Sequence[Mapping[str, object]], **style: object) -> alt.Chart:
    lines = _chart(points).mark_line(strokeWidth=1.5, **style)
    return lines.encode(detail="path:N", order="step:Q")


def _unit_rows(edus: Sequence[str], order: Sequence[int], margin: int = _MARGIN) -> alt.Chart:
    rows = [
        {"x": margin + 8, "y": (row + 0.5) * _ROW, "text": f"{unit}. {edus[unit - 1]}"}
        for row, unit in enumerate(order)
    ]
    texts = _chart(rows).mark_text(align="left", fontSize=13)
    return texts.encode(text="text:N", tooltip=["text:N"])


def _framed(layers: alt.LayerChart, title: str, what: str, rows: int) -> alt.LayerChart:
    description = f"{what}: {title}."
    size = {"width": _MARGIN, "height": rows * _ROW}  # The texts widen it as far as they need.
    return layers.properties(title=title, description=description, usermeta=FIXED_SIZE, **size)
