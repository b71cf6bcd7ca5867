"""The domain's wording: how each predicate is said, and how exhibits are referred to.

Phrases are written in the singular and without articles; "|" separates alternatives.
"""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from discourse_nlg.realisation.checking.grammar.tokens import Phrases, Words, phrase_words
from discourse_nlg.realisation.description import MUSEUM
from discourse_nlg.realisation.english import is_plural


class Frame(NamedTuple):
    """`subject verb link value`. Frames that share a verb chain: "painted by X with Y"."""

    predicates: str
    verbs: str
    links: str = ""


def either(*parts: str) -> str:
    """Return every way of taking one alternative from each of `parts`."""
    return "|".join(map(" ".join, product(*(part.split("|") for part in parts))))


_CREATED = "was created|was made|was produced|was finished|was completed"
_SCULPTED = "was sculpted|was carved|was shaped"
_WHEN = "between|in|around|about|before|after"
_DECORATED = either("is|was", "painted|decorated|embellished|adorned")
_KEPT = either("is|is now|is currently", "|located|exhibited|displayed|kept|housed|on display")

FRAMES = (
    Frame("type|copy_info", "is"),
    Frame("exhibit_height", "is|stands"),
    Frame("made_of", either("is|was", "made|crafted"), "of|from"),
    Frame("made_of", _CREATED, "from|with"),
    Frame("creation_period", f"{_CREATED}|{_SCULPTED}", "during|in"),
    Frame("creation_time", f"{_CREATED}|{_SCULPTED}", _WHEN),
    # No plan says when an exhibit was decorated. Reading it gives the fault its right kind.
    Frame("decoration_time", _DECORATED, f"during|{_WHEN}"),
    Frame("creation_period|creation_time", "dates", "from|to"),
    Frame("potter_is", _CREATED, "by"),
    Frame("sculpted_by", _SCULPTED, "by"),
    Frame("potter_is|sculpted_by|painted_by", "is work", "of"),
    Frame("painted_by", _DECORATED, "by"),
    Frame("painting_technique_used", _DECORATED, "with|in|using"),
    Frame("painting_technique_used", _CREATED, "with|using"),
    Frame("painting_style|exhibit_style", _DECORATED, "in"),
    Frame("painting_style|exhibit_style|helmet_type", "belongs", "to"),
    Frame("original_location", "originates|originated|comes|hails", "from"),
    Frame("original_location", "is originally|was originally", "from"),
    Frame("location_found", either("was", "found|discovered|unearthed|excavated"), "in|at|on"),
    Frame("current_location", _KEPT, "in|at"),
    Frame("region|city|island", "is|is located|lies", "in|on"),
    Frame("exhibit_depicts|exhibit_portrays", "depicts|shows|portrays"),
    Frame("exhibit_depicts|exhibit_portrays", "bears image", "of"),
    Frame("inscription_says", "is inscribed", "with"),
    Frame("historical_period_time", "ranged|lasted", "between"),
    Frame("opposite_technique", "is opposite", "of"),
)

#: Predicates whose value is a whole sentence.
SENTENCE_PREDICATES = frozenset({"exhibit_story", "other_work"})
FRAMED_PREDICATES = frozenset(name for frame in FRAMES for name in frame.predicates.split("|"))
#: The value of any other of the museum's predicates is a verb phrase, to be said as it stands.
KNOWN_PREDICATES = FRAMED_PREDICATES.union(MUSEUM.templates)
#: Predicates whose value "he", "she" and "who" can refer to.
PERSON_PREDICATES = frozenset({"painted_by", "sculpted_by", "potter_is", "exhibit_portrays"})

HEIGHT_WORDS = frozenset({"high", "tall"})
#: Links that change a date's meaning, and so belong to it.
DATE_LINKS = frozenset({"around", "about", "before", "after"})
DEMONSTRATIVES = frozenset({"this", "these", "here"})
PRONOUNS = frozenset({"it", "they", "he", "she"})
RELATIVE_PRONOUNS = frozenset({"which", "who", "that"})
ADVERBS = frozenset({"now", "today", "currently"})
COMPARING_PREPOSITIONS = {"like": "similarity", "unlike": "contrast"}
#: Words that no name runs over.
BOUNDARIES = frozenset(
    {*".,;", "", "and", "you", "is", "was", "has", "does", "do", "did", "not"}
    | HEIGHT_WORDS
    | DEMONSTRATIVES
    | PRONOUNS
    | RELATIVE_PRONOUNS
    | ADVERBS
    | COMPARING_PREPOSITIONS.keys()
)

#: True of every exhibit, whatever its type.
GENERIC_TYPES = ("exhibit", "one")
# Methodius's own short form.
_SHORT_TYPES: dict[Words, Words] = {("complex", "statue"): ("complex",)}
_PLURAL_ENDINGS = (
    ("$", "s"),
    ("(?<=[sxzho])$", "es"),
    ("y$", "ies"),
    ("fe?$", "ves"),
    ("[ae]$", "ae"),
    ("[ae]$", "ai"),
    ("os$", "oi"),
    ("x$", "kes"),
)


def _alternatives(phrases: str) -> list[Words]:
    return [phrase_words(phrase) for phrase in phrases.split("|")]


def _table(meanings: dict[str, str]) -> Phrases[str]:
    return Phrases(
        (phrase, meaning) for key, meaning in meanings.items() for phrase in _alternatives(key)
    )


CONNECTIVES = _table(
    {"likewise|similarly": "similarity", "however|whereas|in contrast|by contrast": "contrast"}
)
SEEN_BEFORE_NOUN = _table({"other": "other", "previous|earlier|previously seen": "previous"})
SEEN_AFTER_NOUN = Phrases(
    (phrase, None)
    for phrase in _alternatives(
        either("you|that you|which you", "|recently|just", "saw|passed", "|recently|earlier|before")
    )
)

Links = dict[str, frozenset[str]]  # The predicates that each link can introduce after one verb.


def _verb_tables() -> tuple[Phrases[Links], Phrases[Links]]:
    verbs: dict[Words, Links] = defaultdict(dict)
    participles: dict[Words, Links] = defaultdict(dict)
    for frame in FRAMES:
        for first, *rest in _alternatives(frame.verbs):
            entries = [verbs[first, *rest]]
            if first in ("is", "was"):
                entries.append(participles[tuple(rest)])
            else:
                entries.append(verbs[first.removesuffix("s"), *rest])
            for links in entries:
                for link in frame.links.split("|"):
                    links[link] = links.get(link, frozenset()) | {*frame.predicates.split("|")}
    return Phrases(verbs.items()), Phrases(participles.items())


#: PARTICIPLES are the verbs without their "is" or "was": "a kylix made of clay".
VERBS, PARTICIPLES = _verb_tables()


@lru_cache(maxsize=1024)
def singular_forms(exhibit_type: str) -> frozenset[Words]:
    """Return the ways to name one exhibit of `exhibit_type`."""
    words = phrase_words(exhibit_type)
    pair = ("pair", "of", *words) if is_plural(exhibit_type) else ()
    return frozenset({words, pair, _SHORT_TYPES.get(words, ())} - {()})


def head_noun(exhibit_type: str) -> str:
    """Return what `exhibit_type` can be shortened to: a white lekythos is a lekythos."""
    return exhibit_type.partition(" of ")[0].rpartition(" ")[2]


@lru_cache(maxsize=1024)
def plural_forms(exhibit_type: str) -> frozenset[Words]:
    """Return every plausible plural of `exhibit_type`: the checker judges number, not spelling."""
    forms = set()
    for words in singular_forms(exhibit_type):
        head = words.index("of", 1) - 1 if "of" in words[1:] else len(words) - 1
        if is_plural(words[head]):
            forms.add(words)
        for ending, plural in _PLURAL_ENDINGS:
            if re.search(ending, words[head]):
                forms.add((*words[:head], re.sub(ending, plural, words[head]), *words[head + 1 :]))
    return frozenset(forms)
