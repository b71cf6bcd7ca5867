"""A content plan, drawn as a tree."""

import altair as alt
import pandas as pd

from discourse_nlg.plots.style import FIXED_SIZE, INK, PALETTE
from discourse_nlg.realisation.plans import COMPARISONS, Fact, Node, OptionalType, Plan, Relation
from discourse_nlg.study.store import Record

_KINDS = {"comparison": PALETTE[2], "other relation": PALETTE[0], "fact": INK}
_KINDS |= {"optional type": PALETTE[6]}
_LEVEL_WIDTH, _ROW_HEIGHT, _LEAF_WIDTH = 72, 40, 160


def plan_layout(plan: Plan) -> tuple[list[Record], list[Record]]:
    """The nodes and edges that draw a plan, with a row for each leaf."""
    nodes: list[Record] = []
    edges: list[Record] = []

    def place(node: Plan | Node, depth: int) -> float:
        if isinstance(node, Plan | Relation):
            rows = [place(child, depth + 1) for child in node.children]
            row = (rows[0] + rows[-1]) / 2
            edges.append({"x": depth + 0.5, "y": rows[0], "x2": depth + 0.5, "y2": rows[-1]})
            edges.append({"x": depth, "y": row, "x2": depth + 0.5, "y2": row})
            edges.extend({"x": depth + 0.5, "y": y, "x2": depth + 1, "y2": y} for y in rows)
            label = node.name if isinstance(node, Relation) else "plan"
            kind = "comparison" if label in COMPARISONS else "other relation"
        else:
            row = sum(placed["leaf"] for placed in nodes)
            kind, predicate = (
                ("fact", node.predicate) if isinstance(node, Fact) else ("optional type", "type")
            )
            label = (
                f"{predicate}({node.subject}, {node.value})"
                if isinstance(node, Fact | OptionalType)
                else str(node)
            )
        leaf = not isinstance(node, Plan | Relation)
        nodes.append({"x": depth, "y": row, "label": label, "kind": kind, "leaf": leaf})
        return row

    place(plan, 0)
    return nodes, edges


def plan_tree(plan: Plan) -> alt.LayerChart:
    """A plan as a tree that branches from left to right."""
    nodes, edges = plan_layout(plan)
    depth, rows = max(node["x"] for node in nodes), sum(node["leaf"] for node in nodes)
    width = depth + 0.4 + _LEAF_WIDTH / _LEVEL_WIDTH
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-0.4, width - 0.4], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[rows - 0.5, -0.5], nice=False))
    scale = alt.Scale(domain=list(_KINDS), range=list(_KINDS.values()))
    colour = alt.Color(
        "kind:N", scale=scale, title=None, legend=alt.Legend(orient="bottom", columns=2)
    )
    lines = alt.Chart(pd.DataFrame(edges)).mark_rule(color="#bbbbbb").encode(x, y, x2="x2", y2="y2")
    marks = alt.Chart(pd.DataFrame(nodes)).encode(x, y, colour, tooltip=["kind", "label"])
    labels = marks.encode(text="label", color=alt.value(INK))
    # A value gets a line of its own, so that a phone has room for it.
    return alt.layer(
        lines,
        marks.mark_circle(size=60, opacity=1),
        labels.transform_filter("datum.leaf")
        .transform_calculate(label="split(replace(datum.label, ', ', ',\\n'), '\\n')")
        .mark_text(align="left", dx=8, dy=-6, fontSize=12),
        labels.transform_filter("!datum.leaf").mark_text(
            dy=-11, dx=-3, fontSize=12, fontWeight="bold"
        ),
    ).properties(
        width=round(width * _LEVEL_WIDTH),
        height=rows * _ROW_HEIGHT,
        usermeta=FIXED_SIZE,
        description="A content plan as a tree: relations branch from left to right, and the "
        "facts are its leaves, in the order in which the text states them.",
    )
