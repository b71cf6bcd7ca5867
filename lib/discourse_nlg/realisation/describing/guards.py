"""From a model's sentence to a pattern, unless it has something that no pattern may have.

A pattern serves rows that the model never saw, so it must hold nothing that is true of one row
only: no "she", no "painting", and no "was" for someone who may be living. An entailment model lets
such words pass, since they are plausible.
"""

import re
from collections.abc import Mapping
from itertools import pairwise

from discourse_nlg.realisation.checking.quantities import find_quantity, quantity_of
from discourse_nlg.realisation.describing.patterns import SUBJECT, Group, Pattern, slot_of
from discourse_nlg.realisation.describing.rules import (
    NEGATIONS,
    PARTICIPLE,
    PREPOSITIONS,
    is_verb_phrase,
)
from discourse_nlg.realisation.placeholders import finder
from discourse_nlg.realisation.records import label_of
from discourse_nlg.realisation.words import words_of

GENDERED = frozenset(words_of("he she him her his hers"))
_FORBIDDEN = GENDERED | NEGATIONS | set(words_of("it they their we our you i this these yes"))
_DETERMINERS = frozenset(["a", "an", "the", "its", "'s"])
_LINKS = (
    PREPOSITIONS
    | set(words_of("is are was were has have had and which who that where whose"))
    | {",", "."}
)
#: A sentence that lacks such a word of a field's name says something else.
_QUALIFIERS = NEGATIONS | set(
    words_of(
        "max maximum min minimum average mean total top first last latest next net gross per "
        "former default main start end starts ends usd eur gbp kg km cm mm"
    )
)
#: These say more than any field does.
_CLAIMS = frozenset(
    words_of("only also all both best most very currently now still one famous because")
)
#: These say that something is over.
_OVER = frozenset(words_of("worked served lived resided had used formerly previously once"))
#: These say what kind of thing the subject is, and so need a field whose name says that too.
_IMPLIED_BY = {
    "written": "writ|author|language",
    "painted": "paint",
    "built": "buil|construct|architect",
    "recorded": "record",
    "filmed": "film",
    "published": "publi",
    "released": "releas|launch",
    "founded": "found|establish",
    "born": "birth|born",
    "died": "death|died",
}
#: Only a field of such a name says what the subject is, as in "Ada is a mathematician".
_KIND = re.compile(r"\b(type|kind|category|class\w*|instance|occupation|profession|job|role|sex)\b")
_NAME_SPAN = 3  # Tokens from the first to the last word of a name: "construction of X started".


def pattern_of(sentence: str, group: Group, stand_ins: Mapping[str, str]) -> Pattern | None:
    """Return the pattern of `sentence` for the fields of `group`, or None if it is unsafe.

    `stand_ins` has, by slot, the words that the model was given for the subject and each value.
    """
    text = _with_slots(" ".join(sentence.split()), group, stand_ins)
    # "The" suits one name, and not the next row's.
    text = re.sub(
        r"\b[Tt]he (?=\{subject\}|\{[^{}]*\}( (and|in|on|of|with|is|was)\b|[.,]))", "", text
    )
    pattern = Pattern(text, tuple(name for name, _ in group), dict(group), "model")
    slots = pattern.pieces[1::2]
    if sorted(slots) != sorted(stand_ins) or not text.endswith("."):
        return None
    # A value keeps its letter case, so one in lower case cannot open a sentence.
    if not pattern.pieces[0] and slots[0] != SUBJECT and stand_ins[slots[0]][0].islower():
        return None
    tokens = [
        token
        for n, piece in enumerate(pattern.pieces)
        for token in ([piece] if n % 2 else re.findall(r"'s\b|\w+|\S", piece))
    ]
    tokens[0] = tokens[0] if tokens[0] in slots else tokens[0].lower()
    is_safe = (
        _has_only_plain_words(tokens, slots, group)
        and not _names_something_new(tokens, slots, group)
        and not _adds_a_phrase(tokens, slots, group)
        and _keeps_values_apart(tokens, group)
        and all(_keeps_role(tokens, name) for name, _ in group)
        and all(
            _keeps_meaning(tokens, name) and _keeps_direction(tokens, name, shape == "number")
            for name, shape in group
        )
    )
    return pattern if is_safe else None


def _with_slots(sentence: str, group: Group, stand_ins: Mapping[str, str]) -> str:
    for slot in (slot_of(name) for name, shape in group if shape == "date"):
        day = quantity_of(stand_ins[slot])  # The model may put its month first.
        if day is not None and (span := find_quantity(day, sentence)):
            sentence = sentence[: span[0]] + stand_ins[slot] + sentence[span[1] :]
    slots = {words.casefold(): slot for slot, words in stand_ins.items()}
    text = finder(stand_ins.values()).sub(lambda m: slots.get(m[0].casefold(), m[0]), sentence)
    return text + "." if text.endswith("}") and sentence.endswith(".") else text


def _label_words(group: Group) -> list[str]:
    return [word for name, _ in group for word in re.findall(r"\w+|[^\s()]", label_of(name))]


def _is_from(word: str, label_words: list[str]) -> bool:
    """Whether `word` is one of them, in any of its forms."""
    stem = word.lower().removesuffix("s")[:5]
    return any(stem == each.lower().removesuffix("s")[:5] for each in label_words)


def _has_only_plain_words(tokens: list[str], slots: list[str], group: Group) -> bool:
    label_words = _label_words(group)
    own = [token for token in tokens[:-1] if token not in slots]
    for word in (word for word in own if word not in (",", "'s", *label_words)):
        is_plain = word.isalpha() and (word.islower() or _is_from(word, label_words))
        is_implied = re.search(_IMPLIED_BY.get(word, ""), " ".join(label_words))
        if not (is_plain and is_implied) or word in _FORBIDDEN | _CLAIMS | _OVER:
            return False
    # "Was a glazier" says that this is over, but "was born" holds of anybody.
    following = zip(tokens, tokens[1:], [*tokens[2:], ""], strict=False)
    return not any(
        verb == "was" and (after in ("a", "an") or (before == SUBJECT and after in ("the", *slots)))
        for before, verb, after in following
    )


def _names_something_new(tokens: list[str], slots: list[str], group: Group) -> bool:
    """Whether a noun phrase, or a number's unit, has a word that no field's name has."""
    numbers = [slot_of(name) for name, shape in group if shape == "number"]
    label_words, is_in_phrase = _label_words(group), False
    for token, following in pairwise(tokens):
        if token in _DETERMINERS or token in numbers:
            is_in_phrase = True
        elif token in _LINKS or (PARTICIPLE.fullmatch(token) and following in PREPOSITIONS):
            is_in_phrase = False
        elif is_in_phrase and token not in slots and not _is_from(token, label_words):
            return True
    return False


def _adds_a_phrase(tokens: list[str], slots: list[str], group: Group) -> bool:
    """Whether it has two words of its own in a row, as in "years old". One is mostly a verb."""
    label_words = _label_words(group)
    is_own = [
        token not in (*slots, *_LINKS, *_DETERMINERS) and not _is_from(token, label_words)
        for token in tokens
    ]
    return any(map(all, pairwise(is_own)))


def _keeps_values_apart(tokens: list[str], group: Group) -> bool:
    """Whether each field that the sentence names is named in one place, in its value's order."""
    places = []
    for field in group:
        others = _label_words(tuple(other for other in group if other != field))
        own = [w for w in _label_words((field,)) if w not in _LINKS and not _is_from(w, others)]
        named = [n for n, token in enumerate(tokens) if _is_from(token, own)]
        if named and named[-1] - named[0] > _NAME_SPAN:
            return False
        places += [(named[0], tokens.index(slot_of(field[0])))] if named else []
    return sorted(places) == sorted(places, key=lambda place: place[1])


def _keeps_meaning(tokens: list[str], name: str) -> bool:
    """Whether no word that decides what the field means is lost, as "minimum" or a unit may be."""
    label, _, unit = label_of(name).partition("(")
    words = re.findall(r"\w+|\S", label) or [""]
    needed = [word for word in words if word in _QUALIFIERS or not word.isalpha()]
    if len(words) == 2 and words[1] in tokens and words[1] not in PREPOSITIONS:
        needed.append(words[0])  # "The size" does not say "screen size".
    needed += re.findall(r"\w+|%", unit)
    own = " ".join(token for token in tokens if not token.startswith("{")).lower()
    return all(word.lower()[:5] in own for word in needed)


def _keeps_role(tokens: list[str], name: str) -> bool:
    """Whether the value stays the subject's, and is not what the subject is or a second thing."""
    label, place = label_of(name), tokens.index(slot_of(name))
    words, after = label.split(), tokens[place + 1]
    *_, second, first = ["", "", *(token for token in tokens[:place] if token not in _DETERMINERS)]
    if first == "and" and _is_from(second, words):  # "Roquefort has milk and sheep."
        return False
    if (second, first) == (SUBJECT, f"{label}s"):  # "Roquefort milks sheep."
        return False
    if after in ("is", "was") and tokens[place + 2] == SUBJECT:  # "Sheep is Roquefort."
        return False
    is_equated = first in ("is", "was") or (first == "," and tokens[place - 1] != ",")
    if not is_equated or _KIND.search(label):
        return True
    if _is_from(after, words):  # "Roquefort is a sheep milk."
        return False
    # "Roquefort is sheep" does not say which field that is, but "its milk is sheep" does.
    return after not in _LINKS or any(_is_from(token, words[-1:]) for token in tokens[:place])


def _keeps_direction(tokens: list[str], name: str, is_number: bool) -> bool:
    """Whether the subject and the value are not swapped, as in "Ada is the father of Byron"."""
    label, slot = label_of(name), slot_of(name)
    subject, value = tokens.index(SUBJECT), tokens.index(slot)
    words, between = label.split(), tokens[min(subject, value) + 1 : max(subject, value)]
    if is_verb_phrase(label):
        if value < subject:  # "Born in Leeds, X plays…" has the label before the value.
            return any(_is_from(token, words[:1]) for token in tokens[:value])
        return ("by" in words) == (tokens[value - 1] == "by")
    if value < subject:
        return between[:1] != ["'s"]
    if not (between[-1:] in (["of"], ["to"], ["for"]) and _is_from("".join(between[-2:-1]), words)):
        return True
    # "A length of 3 m" gives the value, but "the mouth of the sea" makes the value its owner.
    verbs = [token for token in between if token in ("is", "was", "has", "with")]
    is_owned = verbs[-1:] in (["is"], ["was"]) or (between[-3:-2] == ["the"] and not is_number)
    return not is_owned or bool(PARTICIPLE.fullmatch(between[-2]))
