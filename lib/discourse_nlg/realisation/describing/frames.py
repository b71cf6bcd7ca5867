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
    "club|team": "plays for V",
    "awards?|prizes?": "(won|awarded) V",
}


def frames_for(label: str, shape: Shape) -> Iterator[str]:
    """Yield the frames for a field whose name is `label`, in words, and has this `shape`."""
    name = re.escape(label)
    when = "((on|in) )?" if shape in ("date", "number") else ""
    if is_verb_phrase(label) or label.endswith("s"):  # "Lost to", "defeated" or "depicts".
        yield f"{name} {when}V"
    if not is_verb_phrase(label):
        yield f"V {_BE} {_A}{name} (of|for|to) S"
        yield f"the {name} (of|for|to) S {_BE} (an? )?{when}V"
        yield f"(S 's|S|its|whose) {name} {_BE} (an? )?{when}V"
        yield f"(has|have|with|and) {_A}({name} (of )?V|V (of )?{name}|V as its {name})"
        yield f"(is in|belongs to|is part of) the V {name}"
    if label.endswith(" of"):
        yield f"(is|,) {_A}{name} V"
    if agent := re.fullmatch(r"(\w{3,})[eo]rs?", label):  # "Designer" gives "designed by".
        yield f"{agent[1]}ed by V|V {agent[1]}ed S"
    if event := re.fullmatch(r"(\w{3,}?)(e|ing)? (date|year)|(date|year) (\w+)", label):
        verb = (
            event[5] if event[5] and PARTICIPLE.fullmatch(event[5]) else f"{event[1] or event[5]}ed"
        )
        yield f"{verb}{_ASIDE} (on|in) V"
    if label.startswith("number of "):
        yield f"has V {re.escape(label.removeprefix('number of '))}"
    yield from (frame for names, frame in _USUAL.items() if re.fullmatch(names, label))
