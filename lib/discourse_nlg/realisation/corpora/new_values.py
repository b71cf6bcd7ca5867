"""The test set `new_values`: museum plans and references, with values that training lacks.

The lists are our own, and no training step reads them. They have accents, inner capitals and
digits on purpose.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from discourse_nlg.realisation.english import is_plural, noun_plural
from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.placeholders import filled, finder, is_said, with_placeholders
from discourse_nlg.realisation.plans import Fact, Node, OptionalType, Plan, Relation, values_of

NEW_VALUES = "new_values"

_DATES = (
    *("between 1291 and 1296", "in 997 A.D.", "around 2650 B.C.", "in the 1870s"),
    *("in the 14th century", "in May 1808", "between 85 and 110 A.D.", "before 1914"),
)
_PLACES = (
    *("Kyoto", "Łódź", "Cusco", "São Tomé", "Reykjavík", "Ségou", "DeKalb County"),
    *("Stoke-on-Trent", "İznik", "Huế", "KwaZulu-Natal", "Český Krumlov"),
)
_MUSEUMS = (
    *("the V&A", "the MoMA", "Gallery 12", "the Musée Guimet", "the McCord Museum"),
    *("Room 4B", "the Pitt Rivers Museum", "the Museo de América"),
)
_MAKERS = (
    *("Émile Gallé", "Alina Szapocznikow", "Margaret MacDonald", "Siobhán O'Neill"),
    *("Ogata Kenzan", "Studio 65", "Antonín Kybal", "Tinus de Jongh"),
)
_MATERIALS = ("jade", "Bakelite", "papier-mâché", "18-carat electrum", "raffia", "PVC", "obsidian")
_BY_PREDICATE = {
    "creation_time": _DATES,
    "current_location": _MUSEUMS,
    "made_of": _MATERIALS,
    **dict.fromkeys(("original_location", "location_found", "city", "region", "island"), _PLACES),
    **dict.fromkeys(("painted_by", "potter_is", "sculpted_by"), _MAKERS),
}
_TYPES = (
    *("netsuke", "quipu", "teapot", "ewer", "hourglass", "étui", "samovar", "tapestry", "abacus"),
    *("Toby jug", "oil lamp", "sextant", "reliquary", "snuff box", "censer", "diptych", "urn"),
    *("ukulele", "8-day clock", "inro", "tankard", "kimono", "menorah", "orrery", "torc", "zither"),
    *("chalice", "fibula", "gorget", "icon", "jardinière", "kettle", "loom", "mortar", "nef"),
    *("ocarina", "pomander", "quaich", "rattle", "sundial"),
)


def with_new_values(items: Sequence[Item]) -> tuple[Item, ...]:
    """Return `items` with other dates, places, makers, materials and types.

    Values that were equal stay equal, and the others stay apart, so every comparison still holds.
    """
    # One type always becomes the same one, so that types still include one another.
    old = {name for item in items for name in item.plan.types.values()} - {"exhibit"}
    # A type that texts shorten, as "complex statue" to "complex", cannot be found in them.
    facts = ((fact, item.text or "") for item in items for fact in item.plan.facts)
    old -= {f.value for f, text in facts if f.predicate == "type" and not is_said(f.value, text)}
    types = dict(zip(sorted(name for name in old if not is_plural(name)), _TYPES, strict=False))
    return tuple(_changed(item, types, random.Random(row)) for row, item in enumerate(items))


def _changed(item: Item, types: Mapping[str, str], rng: random.Random) -> Item:
    new = {name: types[name] for name in item.plan.types.values() if name in types}
    for fact in item.plan.facts:
        if unused := [v for v in _BY_PREDICATE.get(fact.predicate, ()) if v not in new.values()]:
            new.setdefault(fact.value, rng.choice(unused))
    plurals = {noun_plural(name): noun_plural(new[name]) for name in new if name in types}
    # A value that stays may hold one that does not, as "the rise of athens" does.
    text, changes = item.text or "", plurals | new
    kept = finder(set(values_of(item.plan)) - new.keys()).findall(text)
    slots = {f"X{number}": old for number, old in enumerate([*changes, *dict.fromkeys(kept)])}
    text = filled(with_placeholders(text, slots), {n: changes.get(v, v) for n, v in slots.items()})
    return Item(Plan(tuple(_renamed(node, new) for node in item.plan.children)), text)


def _renamed(node: Node, new: Mapping[str, str]) -> Node:
    if isinstance(node, Relation):
        return replace(node, children=tuple(_renamed(child, new) for child in node.children))
    assert isinstance(node, Fact | OptionalType)  # A museum's plans have no other nodes.
    subject, value = (new.get(each, each) for each in (node.subject, node.value))
    return replace(node, subject=subject, value=value)
