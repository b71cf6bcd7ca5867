"""The XML of RSTTool and rstWeb: `.rs3`, and `.rs4`, whose signals and secondary edges we skip."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.textfiles import read_text
from discourse_nlg.structuring.corpora.constituency import ConstituencyTree, Node
from discourse_nlg.structuring.corpora.readers.limits import MAX_NESTING, MAX_TREE_BYTES, MAX_UNITS

_BARE_AMPERSAND = re.compile(r"&(?!(amp|lt|gt|quot|apos|#\w+);)")
_DECLARES_LEGACY = re.compile(rb"""<\?xml[^>]*encoding=["'](iso-8859|windows-125)""", re.IGNORECASE)
_Kinds = defaultdict[str | None, set[str | None]]  # By relation, the types that the header gives.


def read_rstweb(path: Path) -> list[ConstituencyTree]:
    """Return the one tree in the `.rs3` or `.rs4` file at `path`."""
    try:
        document = ElementTree.fromstring(source := _source(path))
        texts = ["".join(segment.itertext()) for segment in document.findall("body/segment")]
        if not texts:
            raise ValueError("holds no <segment> in its <body>, and so no tree")
        if len(texts) > MAX_UNITS:
            raise ValueError(f"more than the limit of {MAX_UNITS:,} units")
        return [ConstituencyTree(path.stem, _roots(document), texts, has_marks=False)]
    except ParseError as error:
        cause, line = str(error).partition(":")[0], error.position[0]
        text = source.decode("latin-1") if isinstance(source, bytes) else source
        bare = _BARE_AMPERSAND.search("".join(text.split("\n")[line - 1 : line]))
        hint = "it has a bare &, which XML writes as &amp;" if bare else "is it cut off?"
        raise UserError(f"{path}, line {line}: not well-formed XML ({cause}); {hint}") from None
    except DefusedXmlException:
        raise UserError(f"{path}: defines XML entities, which are not read") from None
    except (ValueError, LookupError) as error:
        raise UserError(f"{path}: {error}") from None


def _source(path: Path) -> str | bytes:
    with path.open("rb") as file:
        # RSTTool writes Latin-1, and says so.
        if _DECLARES_LEGACY.match(file.peek()) and path.stat().st_size <= MAX_TREE_BYTES:
            return file.read()
    text = read_text(path, MAX_TREE_BYTES)
    # XML forbids even a blank line before the declaration, which has now served its purpose.
    return re.sub(r"\A(\s*+)<\?xml[^>]*>", r"\1", text)


def _roots(document: Element) -> list[Node]:
    """In these files a satellite's parent is its nucleus, with or without a span around both."""
    segments = document.findall("body/segment")
    elements: dict[str, Element] = {}
    for element in [*segments, *document.findall("body/group")]:
        name = element.get("id")
        if not name or name in elements:
            raise ValueError(f"two nodes have the id {name!r}" if name else "a node has no id")
        elements[name] = element
    attached = defaultdict(list)
    for name, element in elements.items():
        parent = element.get("parent", "")
        if parent and parent not in elements:
            raise ValueError(f"the parent of node {name} is {parent!r}, which does not exist")
        attached[parent].append(name)

    levels = [attached[""]]
    while levels[-1]:
        if len(levels) > MAX_NESTING:
            raise ValueError(f"nested deeper than the limit of {MAX_NESTING:,} levels")
        levels.append([child for name in levels[-1] for child in attached[name]])
    top_down = [name for level in levels for name in level]
    if unreached := elements.keys() - set(top_down):
        raise ValueError(f"the parents above node {min(unreached)} form a cycle")

    kinds: _Kinds = defaultdict(set)
    for declared in document.iter("rel"):
        kinds[declared.get("name")].add(declared.get("type"))
    units = {segment.attrib["id"]: unit for unit, segment in enumerate(segments, 1)}
    spans: dict[str, tuple[int, Node]] = {}  # By id: its first unit, and it with its satellites.
    for name in reversed(top_down):
        nuclei = [(units[name], Node(units[name]))] if name in units else []
        satellites: list[tuple[int, Node]] = []
        children = list(filter(spans.__contains__, attached[name]))
        relations = [elements[child].get("relname", "span") for child in children]
        in_list = set() if nuclei else _list_relations(elements[name], relations, kinds)
        for child, relation in zip(children, relations, strict=True):
            node = spans[child][1]
            node.relation = relation
            node.is_nucleus = relation in in_list or relation.lower() == "span"
            (nuclei if node.is_nucleus else satellites).append(spans[child])
        if satellites and not nuclei:
            raise ValueError(f"group {name} has satellites but no nucleus")
        if nuclei:  # Editors leave empty groups behind.
            core = _joined(nuclei)
            core[1].relation = "span"
            spans[name] = _joined([core, *satellites])
    return [node for _, node in sorted(spans[name] for name in attached[""] if name in spans)]


def _list_relations(group: Element, relations: list[str], kinds: _Kinds) -> set[str]:
    """Those of its children's relations that make them nuclei of this group's list.

    A header may declare one name as both kinds of relation. It is then a satellite's wherever the
    group has other nuclei.
    """
    is_list = group.get("type") == "multinuc"
    if not is_list and "span" in map(str.lower, relations):
        return set()
    either = Counter(name for name in relations if kinds[name] >= {"rst", "multinuc"})
    certain = {name for name in relations if kinds[name] == {"multinuc"}}
    undeclared = {name for name in relations if is_list and not kinds[name] & {"rst", "multinuc"}}
    most = max(either.values(), default=0)
    commonest = {name for name in either if either[name] == most}
    return (certain or commonest) | undeclared


def _joined(parts: list[tuple[int, Node]]) -> tuple[int, Node]:
    parts.sort()
    return parts[0] if len(parts) == 1 else (parts[0][0], Node(0, [node for _, node in parts]))
