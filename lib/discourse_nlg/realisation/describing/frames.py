"""The ways of stating a field that keep its meaning, as regular expressions.

In a frame, S is the subject, V the field's value, and O another field's value.
"""

import re
from collections.abc import Iterator

from discourse_nlg.realisation.describing.rules import PARTICIPLE, is_verb_phrase
from discourse_nlg.realisation.records import Shape

_BE, _A = "(is|was|are|were)", "((a|an|the) )?"
_ASIDE = "( (by|in|on) O)?"  # As in "born in O on V".
#: By a field's name in words, the usual ways to state it without that name.
_USUAL = {
    "type|kind|category|class(ification)?|instance of": "(is|,) an? V",
    "occupation|profession|job title": "(is|,) an? V",
    "birth place|place of birth": f"born{_ASIDE} in V|V {_BE} the birthplace of S",
    "birth (date|year)|date of birth": f"born{_ASIDE} (on|in) V",
    "death place|place of death": f"died{_ASIDE} in V",
    "death (date|year)|date of death": f"died{_ASIDE} (on|in) V",
    "publication (date|year)": f"published{_ASIDE} (on|in) V",
    "acquisition price": f"acquired{_ASIDE}{_ASIDE} for V",
    "authors?|writers?": "written by V|V wrote S",
    "makers?|manufacturer": "made by V",
    "builder": "built by V",
    "materials?|fabric": "made (of|from) V",
    "location|city|town|site|region|country": "(located|is) in V",
    "address|venue": "located at V",
    "origin": "(originates|comes) from V",
    "length": "is V long",
    "height": "is V (tall|high)",
    "weight|mass": "weighs V",
    "price|cost|fee": "costs? V|priced at V",
    "spouse|husband|wife": "married to V",
    "nationality": "is V",
    "citizenship": "is a citizen of V",
    "cause of death": "died (of|from) V",
    "age at death": "died at (the age of )?V",
    "date": "(was|is|took place) on V",
    "winner": "V won S",
    "elevation|altitude": "is V above sea level",
    "sport": "plays? V",
    "league|division": "plays? in V",
    "club|team": "plays for V",
    "awards?|prizes?": "(won|awarded) V",
}


def frames_for(label: str, shape: Shape) -> Iterator[str]:
    """Yield the frames for a field whose name is `label`, in words, and has this `shape`."""
    name = re.escape(label)
    value = "((on|in) )?V" if shape in ("date", "number") else "V"
    if is_verb_phrase(label) or label.endswith("s"):  # "Lost to", "defeated" or "depicts".
        yield f"(S 's )?{name} {value}"
    if not is_verb_phrase(label):
        yield from _frames_for_noun(name, value)
    if label.endswith(" of"):
        yield f"(is|,) {_A}{name} V"
    if shape == "number":
        counted = re.escape(label.removeprefix("number of "))
        yield f"has V {counted}|the number of {counted} (of|at|in) S {_BE} V"
    yield from _frames_with_verb(label, shape)
    yield from (frame for names, frame in _USUAL.items() if re.fullmatch(names, label))


def _frames_for_noun(name: str, value: str) -> Iterator[str]:
    """Those that name the field, as in "the owner of S is V"."""
    yield f"V {_BE} {_A}{name} (of|for|to|in) S"
    yield f"the {name} (of|for|to) S {_BE} (an? )?{value}"
    yield f"(S 's|its|whose) {name} {_BE} (an? )?{value}"
    yield f"(has|have|with|and) {_A}({name} (of |, )?V|V {name}|V as (its|an?|the) {name})"
    yield f"(is in|plays? in|belongs to|is part of) the V {name}"


def _frames_with_verb(label: str, shape: Shape) -> Iterator[str]:
    """Those with a verb that is made from the field's name."""
    *before, last = label.split()
    if agent := re.fullmatch(r"(\w{3,})([eo]rs?|ed by)", label):  # "Designer": "designed by".
        yield f"{agent[1]}ed by V|V {agent[1]}ed S"
    if event := re.fullmatch(r"(\w{3,}?)(e|ing)? (date|year)|(date|year) (\w+)", label):
        stem = event[1] or event[5]
        yield f"{stem if PARTICIPLE.fullmatch(stem) else stem + 'ed'}{_ASIDE} (on|in) V"
    if before and PARTICIPLE.fullmatch(last) and shape in ("date", "number"):
        words = re.escape(" ".join(before))
        if words in ("first", "last"):
            yield f"was {words} {last} (on|in) V"
        else:  # "Films made": "made V films".
            yield f"{last} V {words}"
