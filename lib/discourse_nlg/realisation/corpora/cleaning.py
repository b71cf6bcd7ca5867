"""Making a training text agree with its plan, so that a model is taught one way to write a name."""

from dataclasses import replace

import regex

from discourse_nlg.realisation.items import Item
from discourse_nlg.realisation.plans import Plan, facts_of
from discourse_nlg.realisation.words import without_accents

_WORD = regex.compile(r"[\p{L}\p{M}]+")
# Brackets that open or close with a word in lower case: "Train (band)", "Castle (1996 novel)".
# A place, as in "Democratic Party (Italy)", is something that texts do say.
_QUALIFIED = regex.compile(r"(?P<name>.+) \((?P<qualifier>\p{Ll}[^()]*|[^()]* \p{Ll}+)\)")
_CAMEL_CASE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")  # Texts space "(comicsCharacter)".
_NUMBER = regex.compile(r"[\d.,+-]+")


def cleaned(item: Item) -> Item:
    """Return `item` with its text as a careful writer would have given its plan's names.

    The text gets the plan's accents, and loses copied disambiguators and the stray " @ " that
    release 1.6 of WebNLG has.
    """
    text = (item.text or "").replace(" @ ", " ")
    return replace(item, text=without_qualifiers(with_accents(text, item.plan), item.plan))


def with_accents(text: str, plan: Plan) -> str:
    """Return `text` with the accents that its words have in `plan`: "São" for "Sao"."""
    words = _WORD.findall(" ".join(_names(plan)))
    accented = {without_accents(word): word for word in words if not word.isascii()}

    def as_in_plan(word: regex.Match[str]) -> str:
        return word[0] if word[0] in words else accented.get(without_accents(word[0]), word[0])

    return _WORD.sub(as_in_plan, text)


def without_qualifiers(text: str, plan: Plan) -> str:
    """Return `text` with "Train" for its `plan`'s "Train (band)", and "2 km" for "2 (km)"."""
    for match in filter(None, map(_QUALIFIED.fullmatch, _names(plan))):
        name, qualifier = match["name"], match["qualifier"]
        words = " ?".join(map(regex.escape, _CAMEL_CASE.split(qualifier)))
        brackets = rf" ?\( ?{words} ?\)"
        if _NUMBER.fullmatch(name):
            text = regex.sub(brackets, lambda found: " " + found[0].strip("( )"), text)
        elif not name[0].islower():  # Otherwise it is no title, and the brackets say something.
            text = regex.sub(brackets, "", text, flags=regex.IGNORECASE)
    return text


def _names(plan: Plan) -> list[str]:
    return [name for fact in facts_of(plan) for name in (fact.subject, fact.value)]
