"""Values as placeholders: X1, X2 and so on in a model's input and text, filled in afterwards."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

import regex

from discourse_nlg.realisation.english import article_for, noun_plural, plural_verb_phrase
from discourse_nlg.realisation.plans import Plan, facts_of
from discourse_nlg.realisation.words import UNSPACED

#: By placeholder, the phrase that it stands for. A plural noun's ends in "s", as in "X2s".
Slots = Mapping[str, str]

_PLACEHOLDER = regex.compile(r"(?:\b(?P<article>[Aa])n? )?(?<![A-Za-z])(?P<name>X\d+s?)(?![a-z\d])")
# Any sign but the commonest belongs to its word, so that two placeholders never touch.
_WORD = regex.compile(r"[^\s.,:;()/'\"|–-]+")
# Such a word gets a capital at the start of a sentence. An address or a code does not.
_PLAIN_WORD = regex.compile(r"\p{Ll}[\p{Ll}\p{M}'’-]*,?")
# A value may not begin or end inside a word or a number.
_INSIDE = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"


def finder(phrases: Iterable[str]) -> regex.Pattern[str]:
    """Return a pattern for any of `phrases`, as whole words in any letter case, longest first."""
    return _compiled(frozenset(phrases))


@lru_cache(maxsize=2**12)
def _compiled(phrases: frozenset[str]) -> regex.Pattern[str]:
    choices = "|".join(map(regex.escape, sorted(phrases, key=lambda each: (-len(each), each))))
    pattern = rf"(?<!{_INSIDE}|\d[.,])(?i:{choices or '(?!)'})(?!{_INSIDE}|[.,]\d)"
    return regex.compile(pattern, regex.VERSION1)


def with_placeholders(text: str, slots: Slots, articles: bool = True) -> str:
    """Return `text` with each phrase of `slots` as its placeholder.

    With `articles`, which is for English, "an" before one becomes "a".
    """
    exact = {phrase: name for name, phrase in slots.items()}
    # A phrase with capitals that the text has as it stands, such as "US", is not also "us".
    loose = {p.casefold(): name for p, name in exact.items() if p == p.lower() or p not in text}

    def placeholder(match: regex.Match[str]) -> str:
        found = match[0]
        name = (
            exact.get(found)
            or exact.get(found[0].lower() + found[1:])
            or loose.get(found.casefold())
        )
        # One full stop may end both a value and its sentence, as in "480 B.C."
        is_last = found.endswith(".") and regex.match(r"$| \p{Lu}", text, pos=match.end())
        return found if name is None else f"{name}." if is_last else name

    replaced = finder(slots.values()).sub(placeholder, text)
    return regex.sub(r"\b([Aa])n (?=X\d)", r"\1 ", replaced) if articles else replaced


def has_placeholder(words: str) -> bool:
    """Return whether `filled` would take some of `words` for a placeholder, as in "X1B"."""
    return bool(_PLACEHOLDER.search(words))


def hiding_words(text: str, is_hidden: Callable[[str], bool]) -> tuple[str, Slots]:
    """Return `text` with a placeholder for each word or sign that `is_hidden`, and their slots."""
    names: dict[str, str] = {}

    def placeholder(match: regex.Match[str]) -> str:
        word = match[0]
        if is_hidden(word) or has_placeholder(word):
            return names.setdefault(word, f"X{len(names) + 1}")
        return word

    hidden = _WORD.sub(placeholder, text)
    return hidden, {name: word for word, name in names.items()}


def stray_placeholders(text: str, plan: Plan) -> list[str]:
    """Return the words of `text` that look like placeholders, and are not from `plan`."""
    return [
        match["name"] for match in _PLACEHOLDER.finditer(text) if match["name"] not in str(plan)
    ]


def filled(text: str, slots: Slots, articles: bool = True) -> str:
    """Return `text` with the phrases of `slots` in place, and with `articles` that suit them."""

    def phrase_for(match: regex.Match[str]) -> str:
        name = match["name"]
        # A model may add or drop the mark of the plural, but the plan knows the number.
        phrase = slots.get(name) or slots.get(f"{name}s") or slots.get(name.removesuffix("s"))
        if phrase is None:
            return match[0]
        if text[match.end() :].startswith("."):
            phrase = phrase.removesuffix(".")
        if match["article"] and not articles:
            return match[0].removesuffix(name) + phrase
        if match["article"]:
            return f"{match['article']}{article_for(phrase)[1:]} {phrase}"
        opens = opens_sentence(text, match.start()) and _PLAIN_WORD.fullmatch(phrase.split()[0])
        return phrase[0].upper() + phrase[1:] if opens else phrase

    return _PLACEHOLDER.sub(phrase_for, text)


def labelled_values(plan: Plan) -> list[tuple[str, str]]:
    """Return each value of `plan`, after its fact's predicate or the label that it stands under."""
    return [(fact.predicate, fact.value) for fact in facts_of(plan)]


def is_said(value: str, text: str) -> bool:
    """Return whether `text` has `value` word for word, but for its number."""
    return bool(finder([value, noun_plural(value), plural_verb_phrase(value)]).search(text))


def opens_sentence(text: str, position: int) -> bool:
    """Return whether a sentence of `text` starts at this `position`."""
    return not position or text.endswith((". ", "! ", "? "), 0, position)
