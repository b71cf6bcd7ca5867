"""The plain sentence that a rule makes of one field. A yes/no field never gets any other."""

import re

from discourse_nlg.realisation.describing.patterns import SUBJECT, Pattern, slot_of
from discourse_nlg.realisation.records import Shape, label_of
from discourse_nlg.realisation.words import words_of

PREPOSITIONS = frozenset(
    words_of(
        "about after as at before between by during for from in into of on over per since "
        "than through to under until with within"
    )
)
NEGATIONS = frozenset(words_of("no not never non neither nor without cannot none"))
_IRREGULAR = words_of(
    "wrote beat born made known written built won lost led held sold found eaten seen run set "
    "rebuilt"
)
PARTICIPLE = re.compile(rf"\w\w+[^e]ed|{'|'.join(_IRREGULAR)}")

_ADJECTIVE = re.compile(
    r"\w+(able|ible|ive|ous|ful|less|[^e]ed|proof)|safe|free|friendly|vegan|vegetarian|organic"
    r"|open|new|public|extinct|spicy|nocturnal"
)
_KINDS = ("instance of", "occupation", "profession")
_VERBS = {
    "contains": "contain",
    "requires": "require",
    "supports": "support",
    "includes": "include",
}


def rule_pattern(name: str, shape: Shape) -> Pattern:
    """Return a sentence for the field of this `name` and `shape` that cannot be false."""
    label, slot = label_of(name), slot_of(name)
    if shape in ("yes", "no") and (phrase := _answer(label.split(), shape == "yes")):
        text = f"{SUBJECT} {phrase}."
    elif label in _KINDS and shape == "text":
        text = f"{SUBJECT} is a {slot}."
    elif is_verb_phrase(label) and shape not in ("yes", "no", "other"):
        text = f"{SUBJECT}: {label} {slot}."  # Any verb of ours would have to choose a tense.
    elif shape in ("yes", "no", "list") or is_verb_phrase(label) or not _is_noun(label):
        text = f"{SUBJECT}, {label.removeprefix('is ')}: {slot}."
    else:
        text = f"The {label} of {SUBJECT} is {slot}."
    return Pattern(text, (name,), {name: shape}, "rule")


def is_verb_phrase(label: str) -> bool:
    """Return whether the value follows `label` as it does a verb: "lost to", or "defeated"."""
    last = label.split()[-1]
    return last in PREPOSITIONS or bool(PARTICIPLE.fullmatch(label))


def _is_noun(label: str) -> bool:
    """Whether it is plainly one thing. "Depicts" and "pages" look alike, and neither is."""
    words = label.split()
    is_question = words[0] in ("is", "has", "can", *PREPOSITIONS) or _ADJECTIVE.fullmatch(words[-1])
    return not (is_question or re.search(r"[^sui]s$", label) or words[0] in _VERBS)


def _answer(words: list[str], is_yes: bool) -> str | None:
    """What the subject is or does, for the few kinds of name that plainly ask a question."""
    first, *rest = words
    said, negation = " ".join(rest), "" if is_yes else "not "
    if not NEGATIONS.isdisjoint(words) or not all(word.isalpha() for word in words):
        return None
    if rest and first in _VERBS:
        return f"{first} {said}" if is_yes else f"does not {_VERBS[first]} {said}"
    if rest and first == "has" and not PARTICIPLE.fullmatch(rest[0]):
        return (
            f"has {said}" if is_yes and said.endswith("s") else None if is_yes else f"has no {said}"
        )
    if rest and first == "can":
        return f"can{'' if is_yes else 'not'} {said}"
    words = rest if first == "is" and rest else words
    # "Battery included" and "garbage collected" are alike, and only one describes the subject.
    is_compound = len(words) == 2 and words[1].endswith("ed") and not words[0].endswith("ly")
    is_adjective = len(words) <= 2 and _ADJECTIVE.fullmatch(words[-1]) and not is_compound
    if is_adjective or (words[0] in ("in", "on") and words[1:]):
        return f"is {negation}{' '.join(words)}"
    return None
