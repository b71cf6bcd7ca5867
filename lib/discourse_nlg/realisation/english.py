"""The little English inflection that templates need."""

import re
import unicodedata

_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have"}
_PREPOSITIONS = {"about", "at", "by", "for", "from", "in", "into", "of", "on", "to", "with"}
_VOWEL_SOUND = re.compile(
    r"(?!ewe|eu|uni(?![dmn])|u[bcfklrst][aeiou]|ukr|onc?e\b)[aeiouæœø]"
    r"|hour|hono|hones|heir|8|1[18](\d\d)?(?!\d)"
)
_TAUTOLOGY = re.compile(r"\b(This|These) (.+?) ((?:is an?|are) \2\.)$")
_IRREGULAR = (
    (r"(?<=kni)fe$", "ves"),
    (r"(?<=lea|loa|hal|hel|wol|car)f$", "ves"),
    (r"(?<!hu|[Rr]o|is|ha|to|er)man$", "men"),
)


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


def as_verb_phrase(predicate: str) -> str | None:
    """Return "is owned by" for `owned_by`, and None for a noun such as `weight`."""
    first, *rest = words = predicate.lower().split("_")
    if rest and first in _PLURAL_VERBS:
        return " ".join(words)
    if not rest or rest[-1] not in _PREPOSITIONS:
        return None
    return " ".join(words if is_plural(first) else ["is", *words])  # A verb, as in `dates_from`.


def article_for(word: str) -> str:
    """Return "a" or "an" for `word`, by its first sound as far as its spelling shows that."""
    plain = unicodedata.normalize("NFKD", word)
    if re.match(
        r"[A-Z](?![a-z\u0300-\u036f])[A-Z]{0,2}(?![A-Z])", plain
    ):  # It is spelt out: X-ray, MP3.
        return "an" if plain[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(plain.lower()) else "a"


def noun_plural(noun: str) -> str:
    """As `plural(noun)`, but with the common irregular endings, as in "knives" and "chessmen"."""
    head, of, rest = noun.partition(" of ")
    for ending, changed in _IRREGULAR:
        if re.search(ending, head):
            return re.sub(ending, changed, head) + of + rest
    return plural(noun)


def without_tautology(sentence: str) -> str:
    """Return "This is a jug." for "This jug is a jug.", and any other `sentence` as it is."""
    return _TAUTOLOGY.sub(r"\1 \3", sentence)
