"""From a model's sentence to a pattern, if every word of it is known to be safe.

An entailment model passes whatever is plausible: "a painting", or "has 3 floors" for the third
floor. So each field must be stated in one of a few frames, and the sentence may have nothing else.
"""

import re
from collections.abc import Iterator, Mapping

from discourse_nlg.realisation.checking.quantities import find_quantity, quantity_of
from discourse_nlg.realisation.describing.frames import frames_for
from discourse_nlg.realisation.describing.patterns import SUBJECT, Group, Pattern, slot_of
from discourse_nlg.realisation.placeholders import finder
from discourse_nlg.realisation.records import Shape, label_of

_GLUE = {"S", ",", "and", "which", "who", "is", "was", "are", "were"}
#: Each makes a later clause, or a second subject, about a value and not about the subject.
_MISATTACHED = re.compile(
    r" [OV] (, )?(which|who|whose) | [OV] and S | S and [OV] |^ [OV] .* S (, )?and "
    r"|^ (the|S 's) .* [OV] (, )?and (?!its |the )| S , [OV] "
)
# "The" suits one name, and not the next row's.
_ARTICLE = re.compile(r"\b[Tt]he (?=\{subject\}|\{[^{}]*\}( (and|in|on|of|with|is|was)\b|[.,]))")


def pattern_of(sentence: str, group: Group, stand_ins: Mapping[str, str]) -> Pattern | None:
    """Return the pattern of `sentence` for the fields of `group`, or None if it is unsafe.

    `stand_ins` has, by slot, the words that the model was given for the subject and each value.
    """
    text = _with_slots(" ".join(sentence.split()), group, stand_ins).rstrip(" .") + "."
    text = _ARTICLE.sub("", text)
    pattern = Pattern(text, tuple(name for name, _ in group), dict(group), "model")
    slots = pattern.pieces[1::2]
    if sorted(slots) != sorted(stand_ins):
        return None
    # A value keeps its letter case, so one in lower case cannot open a sentence.
    if not pattern.pieces[0] and slots[0] != SUBJECT and stand_ins[slots[0]][0].islower():
        return None
    framed = [set(_framed(pattern, name, shape)) for name, shape in group]
    tokens = _tokens(pattern, "")
    others = {token for n, token in enumerate(tokens) if not any(n in each for each in framed)}
    is_safe = all(framed) and others <= _GLUE and not _MISATTACHED.search(_line(tokens))
    return pattern if is_safe else None


def _framed(pattern: Pattern, name: str, shape: Shape) -> Iterator[int]:
    """The numbers of the tokens that state the field of this `name`, if it stands in a frame."""
    line = _line(_tokens(pattern, slot_of(name)))
    for frame in frames_for(" ".join(_words(label_of(name))), shape):
        if match := re.search(f" (?:{frame}) ", line):
            yield from range(line.count(" ", 0, match.start()), line.count(" ", 0, match.end()) - 1)


def _tokens(pattern: Pattern, slot: str) -> list[str]:
    """Its words but the full stop, with S for the subject, V for this `slot`, and O for others."""
    marks = {SUBJECT: "S", slot: "V"}
    return [
        token
        for n, piece in enumerate(pattern.pieces)
        for token in ([marks.get(piece, "O")] if n % 2 else _words(piece))
    ][:-1]


def _words(text: str) -> list[str]:
    return re.findall(r"'s\b|\w+|\S", text.lower())


def _line(tokens: list[str]) -> str:
    return f" {' '.join(tokens)} "


def _with_slots(sentence: str, group: Group, stand_ins: Mapping[str, str]) -> str:
    for slot in (slot_of(name) for name, shape in group if shape == "date"):
        day = quantity_of(stand_ins[slot])  # The model may put its month first.
        if day is not None and (span := find_quantity(day, sentence)):
            sentence = sentence[: span[0]] + stand_ins[slot] + sentence[span[1] :]
    slots = {words.casefold(): slot for slot, words in stand_ins.items()}
    return finder(stand_ins.values()).sub(lambda m: slots.get(m[0].casefold(), m[0]), sentence)
