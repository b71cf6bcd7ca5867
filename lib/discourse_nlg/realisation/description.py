"""How a corpus words its relations and facts: Methodius's way, or that of a `corpus.toml`."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from discourse_nlg.realisation.checking.registry import GRAMMAR, VALUES

#: In a template. `{a_value}` is the value with its article, or its plural after a plural subject.
PLACEHOLDER = re.compile(r"\{(subject|predicate|value|a_value)\}")

ANY_PREDICATE = "*"  # The template of this name serves every predicate that has none.


@dataclass(frozen=True)
class RelationWording:
    """A relation that the FACT variants erase."""

    connective: str = ""  # Opens its second side in the flat variant.
    cues: tuple[str, ...] = ()  # Words that signal it in a text.


@dataclass(frozen=True)
class Description:
    """A corpus's relations and its facts' templates, each by name."""

    relations: Mapping[str, RelationWording] = field(default_factory=dict)
    templates: Mapping[str, str] = field(default_factory=dict)
    #: Whether its plans have Methodius's form and predicates, which the fact checker knows.
    about_exhibits: bool = False

    def template(self, predicate: str) -> str:
        """Return the template for facts of this `predicate`."""
        default = self.templates.get(ANY_PREDICATE, "{subject} has the {predicate} {value}")
        return self.templates.get(predicate, default)

    @property
    def checker(self) -> str:
        """The name of the checker that judges its texts, unless a user names another."""
        return GRAMMAR if self.about_exhibits else VALUES

    @property
    def metrics(self) -> set[str]:
        """Those that apply to it, of the metrics that must know how a corpus words things."""
        if self.about_exhibits:
            return {"relation_errors", "mistaken_identity", "faulty_items"}
        return {"relation_errors"} if any(each.cues for each in self.relations.values()) else set()

    def as_table(self) -> dict[str, Any]:
        """Return plain values, which `described` reads."""
        relations = {name: asdict(wording) for name, wording in self.relations.items()}
        return json.loads(json.dumps({"relations": relations, "templates": self.templates}))


def described(table: Mapping[str, Any]) -> Description:
    """Return the description in `table`, or raise a ValueError that names the key at fault."""
    _check_keys(table, "", ("relations", "templates"))
    relations, templates = {}, {}
    for name, entry in _typed(table, "", "relations", {}).items():
        where = f"relations.{name}."
        _check_keys(
            _typed(table["relations"], "relations.", name, {}), where, ("connective", "cues")
        )
        cues = _typed(entry, where, "cues", [])
        if not all(isinstance(cue, str) and re.search(r"\w", cue) for cue in cues):
            raise ValueError(f"{where}cues must be a list of words or phrases")
        relations[name.lower()] = RelationWording(_typed(entry, where, "connective", ""), (*cues,))
    for name in _typed(table, "", "templates", {}):
        template = templates[name.lower()] = _typed(table["templates"], "templates.", name, "")
        if unknown := re.search(r"\{[^{}]*\}?|\}", PLACEHOLDER.sub("", template)):
            raise ValueError(f"templates.{name} has {unknown[0]}; use {{subject}} and {{value}}")
        if "value}" not in template:
            raise ValueError(f"templates.{name} has no {{value}}, so the model would not see it")
    return Description(relations, templates)


def _check_keys(table: Mapping[str, Any], where: str, known: tuple[str, ...]) -> None:
    for key in table.keys() - set(known):
        raise ValueError(f"unknown key {where}{key}; expected {' or '.join(known)}")


def _typed(table: Mapping[str, Any], where: str, key: str, default: Any) -> Any:
    value = table.get(key, default)
    if not isinstance(value, type(default)):
        kinds = {"dict": "a table", "list": "a list", "str": "text in quotes"}
        raise ValueError(f"{where}{key} must be {kinds[type(default).__name__]}")
    return value


#: For WebNLG, whose predicates are too many to word one by one.
TRIPLES = Description(templates={ANY_PREDICATE: "{subject} | {predicate} | {value}"})

# Figure 1c of the paper words type, made_of, exhibit_portrays and creation_period.
_VERB_PHRASES = {
    "made_of": "is made of {value}",
    "exhibit_portrays": "portrays {value}",
    "creation_period": "was created in the {value}",
    "creation_time": "was created {value}",
    "city": "is in {value}",
    "region": "is in {value}",
    "island": "is on {value}",
    "copy_info": "is a {value}",
    "current_location": "is located in {value}",
    "original_location": "originates from {value}",
    "location_found": "was found in {value}",
    "exhibit_depicts": "depicts {value}",
    "exhibit_height": "is {value} high",
    "exhibit_style": "belongs to {value}",
    "painting_style": "belongs to {value}",
    "helmet_type": "belongs to {value}",
    "historical_period_time": "ranged between {value}",
    "inscription_says": "is inscribed with {value}",
    "opposite_technique": "is the opposite of the {value}",
    "painted_by": "was painted by {value}",
    "painting_technique_used": "was decorated with the {value}",
    "potter_is": "was made by {value}",
    "sculpted_by": "was sculpted by {value}",
}
_VALUE_IS_VERB_PHRASE = (
    "exhibit_characteristics",
    "exhibit_form",
    "exhibit_purpose",
    "historical_period_description",
    "location_information",
    "person_information",
    "person_story",
    "style_description",
    "technique_description",
)
_VALUE_IS_SENTENCE = ("exhibit_story", "other_work")

#: Both museum corpora. Only their texts get the fact checker and all of the paper's metrics.
MUSEUM = Description(
    {
        "similarity": RelationWording("likewise", ("like",)),
        "contrast": RelationWording("however", ("unlike",)),
    },
    {"type": "{subject} is {a_value}"}
    | {name: f"{{subject}} {phrase}" for name, phrase in _VERB_PHRASES.items()}
    | dict.fromkeys(_VALUE_IS_VERB_PHRASE, "{subject} {value}")
    | dict.fromkeys(_VALUE_IS_SENTENCE, "{value}"),
    about_exhibits=True,
)
