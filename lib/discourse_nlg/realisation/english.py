"""The little English inflection that templates need."""

import re

_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have"}


def is_plural(noun: str) -> bool:
    """Return whether `noun` is plural: true of "earrings", but not of the singular "lekythos"."""
    return re.search(r"[^aiosu]s$", noun.partition(" of ")[0]) is not None


def plural(noun: str) -> str:
    """Return the regular plural of `noun`."""
    if is_plural(noun):
        return noun
    head, of, rest = noun.partition(" of ")
    if re.search(r"[^aeiou]y$", head):
        return f"{head[:-1]}ies{of}{rest}"
    ending = "es" if head.endswith(("s", "x", "z", "ch", "sh")) else "s"
    return f"{head}{ending}{of}{rest}"


def with_article(noun: str) -> str:
    """Return `noun` after "a" or "an", unless it is plural."""
    if is_plural(noun):
        return noun
    return f"an {noun}" if noun[0].lower() in "aeiou" else f"a {noun}"


def plural_verb_phrase(phrase: str) -> str:
    """Return `phrase` for a plural subject: "comes from Bergen" gives "come from Bergen"."""
    verb, space, rest = phrase.partition(" ")
    return _PLURAL_VERBS.get(verb, verb.removesuffix("s")) + space + rest
