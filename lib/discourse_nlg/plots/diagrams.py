"""Diagrams of methods: a model as a stack of boxes, and the choices that a search faces."""

import math
from collections.abc import Mapping, Sequence

import altair as alt

from discourse_nlg.plots.style import FIXED_SIZE, INK, MUTED, PALETTE
from discourse_nlg.study.store import Record

_X, _Y = alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None)
_WIDTH, _BOX_HEIGHT, _GAP = 320, 44, 24  # It fits a phone.
_KINDS = {"pre-trained": PALETTE[1], "trained here": PALETTE[3], "not learned": "#d9d9d9"}

#: A part of a model: its name, what it gives, and "pre-trained", "trained here" or "not learned".
Box = tuple[str, str, str]


def architecture_diagram(title: str, *rows: Box | list[Box]) -> alt.LayerChart:
    """Return a diagram in which each row of boxes feeds the next.

    A row is one box, or a list of boxes side by side.
    """
    boxes: list[Record] = []
    arrows: list[Record] = []
    levels = [row if isinstance(row, list) else [row] for row in rows]
    for depth, level in enumerate(levels):
        top, width = depth * (_BOX_HEIGHT + _GAP), _WIDTH / len(level)
        for place, (name, gives, kind) in enumerate(level):
            edges = {"left": place * width + 3, "right": (place + 1) * width - 3}
            edges |= {"top": top, "bottom": top + _BOX_HEIGHT}
            centre = {"x": (place + 0.5) * width, "y": top + _BOX_HEIGHT / 2}
            boxes.append({"name": name, "gives": gives, "kind": kind} | edges | centre)
        if depth:
            lanes = max(len(level), len(levels[depth - 1]))
            arrows += [
                {"x": (lane + 0.5) * _WIDTH / lanes, "y": top - 6, "start": top - _GAP}
                for lane in range(lanes)
            ]
    used = {
        kind: colour for kind, colour in _KINDS.items() if any(b["kind"] == kind for b in boxes)
    }
    fill = alt.Color("kind:N", title=None).scale(domain=list(used), range=list(used.values()))
    frames = _chart(boxes).mark_rect(cornerRadius=5)
    frames = frames.encode(
        alt.X("left:Q", scale=None, axis=None),
        alt.Y("top:Q", scale=None, axis=None),
        fill,
        x2="right:Q",
        y2="bottom:Q",
        tooltip=["name:N"],
    )
    return alt.layer(
        frames,
        _chart(boxes).mark_text(color="black", dy=-8, fontWeight="bold").encode(text="name:N"),
        _chart(boxes).mark_text(color="black", dy=9).encode(text="gives:N"),
        _chart(arrows).mark_rule(color=INK).encode(y2="start:Q"),
        _chart(arrows).mark_point(shape="triangle-down", filled=True, color=INK, opacity=1),
    ).properties(
        title=title,
        description=f"{title}, from top to bottom: {'; '.join(box['name'] for box in boxes)}.",
        width=_WIDTH,
        height=len(rows) * (_BOX_HEIGHT + _GAP) - _GAP,
        usermeta=FIXED_SIZE,
    )


def choices_diagram(
    following: Mapping[str, Mapping[str, float]], start: str, title: str
) -> alt.LayerChart:
    """Return a tree of all the texts after `start`, each with its probability.

    `following[word]` gives the probability of each word after that one, and must have no cycle.
    """
    words: list[Record] = []
    branches: list[Record] = []

    def place(word: str, steps: Sequence[float]) -> float:
        x = 110 * len(steps)
        heights = [place(after, [*steps, p]) for after, p in following.get(word, {}).items()]
        y = sum(heights) / len(heights) if heights else 15 + 30 * sum(w["leaf"] for w in words)
        branches.extend({"x": x + 56, "y": y, "x2": x + 104, "y2": end} for end in heights)
        label = f"{word} {math.prod(steps):.2f}" if steps else word
        words.append({"x": x, "y": y, "text": label, "leaf": not heights})
        return y

    place(start, [])
    lines = _chart(branches).mark_rule(color=MUTED).encode(x2="x2:Q", y2="y2:Q")
    labels = _chart(words).mark_text(align="left", fontSize=13)
    return (lines + labels.encode(text="text:N", tooltip=["text:N"])).properties(
        title=title,
        description=f"{title}: a tree of words, each with the probability of the text so far.",
        width=max(word["x"] for word in words),
        height=30 * sum(word["leaf"] for word in words),
        usermeta=FIXED_SIZE,
    )


def _chart(rows: Sequence[Record]) -> alt.Chart:
    return alt.Chart(alt.Data(values=list(rows))).encode(_X, _Y)
