"""A text with its faults highlighted, as HTML."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

from discourse_nlg.realisation.checking.interface import Fault

# Inline and translucent, so that it needs no style sheet and reads on light and on dark.
_MARK = "background:#e69f0055;color:inherit;border-bottom:2px solid #d55e00;padding:0"


def _label(name: str) -> str:
    return escape(name.replace("_", " "))


def highlighted(text: str, faults: Sequence[Fault]) -> str:
    """HTML: the text with its faulty spans marked and numbered, then the faults as a list."""
    cuts = sorted({0, len(text), *(edge for fault in faults for edge in (fault.start, fault.end))})
    waiting = sorted(enumerate(faults, 1), key=lambda pair: -pair[1].start)
    covering: dict[int, Fault] = {}
    pieces = []
    for start, end in pairwise(cuts):  # Spans may overlap, so each stretch is marked by itself.
        while waiting and waiting[-1][1].start <= start:
            covering.update([waiting.pop()])
        covering = {n: covering[n] for n in sorted(covering) if start < covering[n].end}
        piece = escape(text[start:end])
        if covering:
            title = ", ".join(_label(fault.kind) for fault in covering.values())
            piece = f'<mark style="{_MARK}" title="{title}">{piece}</mark>'
        if ending := [str(number) for number, fault in covering.items() if fault.end == end]:
            piece += f"<sup>{','.join(ending)}</sup>"
        pieces.append(piece)
    entries = "".join(f"<li><b>{_label(f.kind)}</b>: {escape(f.detail)}</li>" for f in faults)
    verdict = f"<ol>{entries}</ol>" if faults else "<ul><li>no fault found</li></ul>"
    return f"<p>{''.join(pieces) or '<i>(empty)</i>'}</p>{verdict}"
