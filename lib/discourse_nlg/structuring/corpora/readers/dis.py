"""Bracketed `.dis` trees, binary or not, as in RST-DT, MEGA-DT and GUM."""

import re
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_text
from discourse_nlg.structuring.corpora.constituency import ConstituencyTree, Node
from discourse_nlg.structuring.corpora.readers.limits import MAX_NESTING, MAX_TREE_BYTES, MAX_UNITS

# A unit's text may hold any bracket, so it is taken whole: up to the mark that is followed by the
# end of its leaf. Some parsers close it with !_, and some use no marks and balance their brackets.
_TOKEN = re.compile(
    r"""\s*+(?:
      \(\s*+(?P<role>root|nucleus|satellite)\b
    | (?P<close>\))
    | \(\s*+leaf\s++(?P<leaf>[0-9]{1,9})\s*+\)
    | \(\s*+rel2par\s++(?P<relation>[^()]*+)\)
    | \(\s*+text\s*+_!(?P<text>.*?)(?:_!|!_)\s*+\)(?=\s*+(?:\)|//|\(\s*+rel2par|\Z))
    | \(\s*+text\s++(?!_!)(?P<bare>(?:[^()]++|\([^()]*+\))*+)\)
    | \(\s*+(?:span|prom)\s[^()]*+\)
    | //TT_ERR
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def read_dis(path: Path) -> list[ConstituencyTree]:
    """Return the one tree in the `.dis` file at `path`."""
    return [parse_dis(read_text(path, MAX_TREE_BYTES), path.stem, path)]


def parse_dis(source: str, name: str, path: Path | None = None) -> ConstituencyTree:
    """Return the tree called `name` in the text `source`. Errors cite `path`, if it is given."""
    source = source.rstrip()
    parser = _Parser()
    position = 0
    try:
        while position < len(source):
            token = _TOKEN.match(source, position)
            if token is None:
                rest = source[position:].lstrip()
                position = len(source) - len(rest) + 1
                hint = "it is cut off, or not part of a node" if parser.open else "expected ( Root"
                raise ValueError(f"cannot read {rest[:30]!r}: {hint}")
            position = token.end()
            parser.take(token)
        if parser.open:
            raise ValueError("the file ends before its brackets close; is it cut off?")
    except ValueError as error:
        line = source.count("\n", 0, position) + 1
        raise UserError(f"{path or name}, line {line}: {error}") from None
    if not parser.roots:
        raise UserError(f"{path or name}: holds no tree")
    return ConstituencyTree(name, parser.roots, parser.texts)


class _Parser:
    def __init__(self) -> None:
        self.roots: list[Node] = []
        self.texts: list[str] = []
        self.open: list[Node] = []
        self.last_leaf: int | None = None

    def take(self, token: re.Match[str]) -> None:
        kind = token.lastgroup
        if kind is None:
            return
        if kind == "role":
            self._open(token[kind].lower())
        elif not self.open:
            raise ValueError(f"{token[0].strip()[:30]!r} is outside any tree")
        elif kind == "close":
            self._close(self.open.pop())
        elif kind == "relation":
            self.open[-1].relation = token[kind].strip()
        elif kind == "leaf":
            number = int(token[kind])
            if self.last_leaf is not None and number != self.last_leaf + 1:
                raise ValueError(f"leaf {number} follows leaf {self.last_leaf}")
            self.last_leaf = number
        else:
            self._add_text(token[kind])

    def _open(self, role: str) -> None:
        if len(self.open) >= MAX_NESTING:
            raise ValueError(f"nested deeper than the limit of {MAX_NESTING:,} levels")
        node = Node(is_nucleus=role != "satellite")
        (self.open[-1].children if self.open else self.roots).append(node)
        if not self.open:
            self.last_leaf = None
        self.open.append(node)

    def _add_text(self, text: str) -> None:
        if self.open[-1].unit:
            raise ValueError("a leaf has two texts")
        if len(self.texts) >= MAX_UNITS:
            raise ValueError(f"more than the limit of {MAX_UNITS:,} units")
        self.texts.append(text)
        self.open[-1].unit = len(self.texts)

    def _close(self, node: Node) -> None:
        if node.unit and node.children:
            raise ValueError("a node has both text and children; is a bracket missing?")
        if not node.unit and not node.children:
            raise ValueError("a node has neither text nor children")
        if node.children and not any(child.is_nucleus for child in node.children):
            raise ValueError("a span has satellites but no nucleus")
