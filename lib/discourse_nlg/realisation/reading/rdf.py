"""Turtle and N-Triples, as a record for each thing that they describe."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import rdflib
from rdflib import BNode, Graph, Literal

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.records import MAX_DEPTH
from discourse_nlg.common.textfiles import read_text

_BASE = "file:///"  # For relative addresses. Nothing is ever fetched.
_NAMES = ("name", "title", "label", "prefLabel")


class _OrderedGraph(Graph):
    """Keeps each subject's properties in the order of the file, which rdflib does not."""

    def __init__(self) -> None:
        super().__init__(bind_namespaces="none")
        self.properties: dict[Any, dict[Any, list[Any]]] = {}

    def add(self, triple: Any) -> Any:
        """Keep a `triple` that the parser has read."""
        values = self.properties.setdefault(triple[0], {}).setdefault(triple[1], [])
        values += [] if triple[2] in values else [triple[2]]
        return self


def rdf_records(path: Path) -> Iterator[dict[str, Any]]:
    """Yield each subject's properties, with its address under `@id` and its label under `name`."""
    graph, was_normalising = _OrderedGraph(), rdflib.NORMALIZE_LITERALS
    text, rdflib.NORMALIZE_LITERALS = read_text(path), False  # Or "007"^^xsd:int would become 7.
    try:
        graph.parse(data=text, format="turtle", publicID=_BASE)  # N-Triples is Turtle too.
    except Exception as error:  # Its parser raises many kinds.
        raise UserError(
            f"{path}: not valid Turtle ({' '.join(str(error).split())[:150]})"
        ) from None
    finally:
        rdflib.NORMALIZE_LITERALS = was_normalising
    objects = {each for own in graph.properties.values() for some in own.values() for each in some}
    said: set[Any] = set()  # A node with no name is said where it is used.
    for node, own in graph.properties.items():
        label = _label(graph, node)
        is_only_named = label and len(own) == 1 and len(own[label]) == 1
        if node in objects and (is_only_named or (isinstance(node, BNode) and not label)):
            continue
        record = {"@id": None if isinstance(node, BNode) else str(node), "name": _name(graph, node)}
        yield record | _fields(graph, node, path, 0, said)
    if any(
        isinstance(n, BNode) and not _label(graph, n)
        for n in graph.properties.keys() & objects - said
    ):
        raise UserError(f"{path}: has blank nodes that refer only to each other; give one a name")


def _fields(
    graph: _OrderedGraph, node: Any, path: Path, depth: int, said: set[Any]
) -> dict[str, Any]:
    fields: dict[str, list[Any]] = {}
    label = _label(graph, node)
    for predicate, values in graph.properties[node].items():
        name = _local(predicate)
        name = "other name" if name == "name" or predicate == label else name
        for value in values[predicate == label :]:
            found = _value(graph, value, path, depth + 1, said, name == "type")
            fields.setdefault(name, []).extend(found)
    return fields


def _value(
    graph: _OrderedGraph, node: Any, path: Path, depth: int, said: set[Any], is_class: bool = False
) -> list[Any]:
    if depth > MAX_DEPTH:
        raise UserError(f"{path}: nests deeper than the limit of {MAX_DEPTH} levels")
    items = []
    while rdflib.RDF.first in (own := graph.properties.get(node, {})) and node not in said:
        said.add(node)
        items += _value(graph, own[rdflib.RDF.first][0], path, depth + 1, said)
        node = own.get(rdflib.RDF.rest, [rdflib.RDF.nil])[0]
    if items or node == rdflib.RDF.nil:
        return items
    if isinstance(node, Literal):
        return [str(node)]
    if isinstance(node, BNode) and not _label(graph, node):
        if node in said or not own:  # Said once, so that shared nodes cannot multiply.
            return [{} if not own else "the same as above"]
        said.add(node)
        return [_fields(graph, node, path, depth, said)]
    # An address that names nothing here may be a home page, and is a value as it stands.
    is_thing = (
        own or is_class or str(node).startswith((_BASE, *(each for _, each in graph.namespaces())))
    )
    return [_name(graph, node) if is_thing or "/resource/" in node else str(node)]


def _label(graph: _OrderedGraph, node: Any) -> Any:
    """The property that names `node`, if it has one."""
    own = graph.properties.get(node, {})
    named = (p for name in _NAMES for p in own if _local(p) == name)
    return next((p for p in named if isinstance(own[p][0], Literal)), None)


def _name(graph: _OrderedGraph, node: Any) -> str:
    if label := _label(graph, node):
        return str(graph.properties[node][label][0])
    return "" if isinstance(node, BNode) else _local(node).replace("_", " ")


def _local(address: str) -> str:
    return unquote(re.split("[/#]", address.rstrip("/#"))[-1])
