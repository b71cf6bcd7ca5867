"""Everyday ways to state each predicate. "|" separates alternatives, and articles are left out.

As in `tokenise`, "is", "was" and "has" stand for their plurals too.
"""

from discourse_nlg.realisation.checking.grammar.everyday.tables import Table
from discourse_nlg.realisation.checking.grammar.tokens import phrase_words
from discourse_nlg.realisation.checking.grammar.wording import either

#: After a verb, the predicates that each linking word can introduce. "" is a direct object.
Links = dict[str, str]

_WHEN = "creation_period|creation_time"
_PICTURES = "exhibit_depicts|exhibit_portrays"
_MAKERS = "potter_is|sculpted_by|painted_by"
_STYLES = "painting_style|exhibit_style|helmet_type"
_TECHNIQUE = "painting_technique_used"
_BY_MEANS_OF = "with|using|by means of|through"

_MAKING: Links = {
    "of|from|out of|in": "made_of",
    "in|during": _WHEN,
    "": "creation_time",
    "in|on|at": "original_location",
}
_DECORATING: Links = {"by": "painted_by", f"in|{_BY_MEANS_OF}": _TECHNIQUE, "in": _STYLES}
_DATING: Links = {"from|to|back to": _WHEN, "": "creation_time"}
_KEEPING: Links = {"in|at": "current_location"}
_FINDING: Links = {"in|at|on": "location_found"}
_SHOWING: Links = {"": _PICTURES}
_IMAGE = "image|images|picture|depiction|portrait|scene|likeness|representation|design|figure"

#: Verbs that follow "was" or "is", or stand alone as in "a jug made of tin".
PARTICIPLES: Table[Links] = Table(
    {
        "made|created|produced|crafted|fashioned|manufactured|finished|completed|cast|worked|formed"
        "|thrown|potted|struck": _MAKING | {"by": "potter_is", f"in|{_BY_MEANS_OF}": _TECHNIQUE},
        "sculpted|carved|shaped|sculptured": _MAKING | {"by": "sculpted_by", "with": _PICTURES},
        "painted|decorated|embellished|adorned|ornamented|executed": _DECORATING,
        either("decorated|adorned|embellished|painted", "with", _IMAGE, "of"): _SHOWING,
        "dated|datable": _DATING,
        "inscribed": {"with|": "inscription_says"},
    }
)
#: The same, but only of the past: "is found in" does not say where a thing was found.
PAST_PARTICIPLES: Table[Links] = Table(
    {
        "found|discovered|unearthed|excavated|recovered|uncovered|dug up": _FINDING,
        "recovered|unearthed|excavated": {"from": "location_found"},
    }
)
#: And only of the present: "was kept in" does not say where a thing is.
PRESENT_PARTICIPLES: Table[Links] = Table(
    {
        "located|exhibited|displayed|kept|housed|held|shown|on display|on show|on view|on exhibit"
        "|to be seen|to be found": _KEEPING,
        "located|situated": {"in|on": "region|city|island"},
    }
)
#: Verbs with no "is" or "was", in each of their forms.
VERBS: Table[Links] = Table(
    {
        "dates|date": _DATING,
        "comes|come|came|hails|hail|originates|originate|originated": {"from": "original_location"},
        "originates|originate|originated|has its origins|has its origin": {
            "in|on|at": "original_location"
        },
        "belongs|belong": {"to": f"creation_period|{_STYLES}"},
        "depicts|depict|shows|show|portrays|portray|pictures|features|feature|represents|represent"
        "|illustrates|displays|bears|carries": _SHOWING,
        either("bears|bear|carries|carry|has|shows|features|displays", _IMAGE, "of"): _SHOWING,
        "uses|use|employs|employ|features|feature|displays|shows|bears|has|follows|exemplifies": {
            "": f"{_TECHNIQUE}|{_STYLES}"
        },
        "came to light|turned up|surfaced": _FINDING,
        either("can be|may be", "|now", "seen|found|viewed|admired"): _KEEPING,
        "resides|stands|sits|lives|hangs|rests|has its home": _KEEPING,
        "lies|lie": {"in|on": "region|city|island"},
        "stands|stand|measures|measure|reaches|has height of|stands at|reaches height of": {
            "": "exhibit_height"
        },
        "lasted|ran|ranged|spanned|stretched|extended|spans|covers": {"": "historical_period_time"},
        "consists|consist": {"of": "made_of"},
    }
)
#: What may follow a noun, or open a sentence, with no verb of its own.
REDUCED: Table[Links] = Table(
    {
        "dating": _DATING,
        "coming|hailing|originating|originally": {"from": "original_location"},
        "originating": {"in|on": "original_location"},
        "belonging": {"to": f"creation_period|{_STYLES}"},
        "depicting|showing|portraying|featuring|representing|bearing": _SHOWING,
        either("bearing|carrying|with|with its", _IMAGE, "of"): _SHOWING,
        "with|with its|featuring|using": {"": _TECHNIQUE},
        "standing|measuring|at|with height of|": {"": "exhibit_height"},
        either("|product|piece", "of|from"): {"": "creation_period"},
        "work|creation": {"of|by": _MAKERS},
        "": {"from": f"original_location|{_WHEN}", "by": _MAKERS, "in": f"{_STYLES}|{_TECHNIQUE}"},
        "now|today|currently": _KEEPING,
    }
)
#: What may follow "is" alone.
AFTER_IS: Links = {
    "of|": "made_of",
    "in|at": "current_location",
    "in|on": "region|city|island",
    "example of|of": _STYLES,
    "": "copy_info",
}
#: Verbs whose subject is the value, and whose object is the exhibit: "Ulla painted it".
INVERSE_VERBS: Table[tuple[str, Links]] = Table(
    {
        "sculpted|carved|shaped": ("sculpted_by", _MAKING),
        "made|created|produced|crafted|fashioned|potted|threw": ("potter_is", _MAKING),
        "painted|decorated": (
            "painted_by",
            _DECORATING | {"in|during": _WHEN, "": "creation_time"},
        ),
        "houses|holds|is home to|displays|exhibits|keeps": ("current_location", {}),
        "adorn|adorns|decorate|decorates|grace|graces|is subject of|forms subject of": (
            _PICTURES,
            {},
        ),
        either("appear|appears|features|feature|can be seen", "on|in"): (_PICTURES, {}),
        either("is|is scene", "shown|depicted|pictured|portrayed|represented", "on|in|by"): (
            _PICTURES,
            {},
        ),
        either("was used", "to decorate|on|for"): (_TECHNIQUE, {}),
    }
)
#: Nouns for a predicate: "its height is", "shares its material with".
ASPECTS: Table[str] = Table(
    {
        "height": "exhibit_height",
        "material": "made_of",
        "place of origin|origin|origins|homeland|home|place|region": "original_location",
        "findspot|find spot|place of discovery": "location_found",
        "period|date|era": _WHEN,
        "technique|decoration|decorative technique": _TECHNIQUE,
        "style": _STYLES,
        "subject|scene|image": _PICTURES,
        "painter": "painted_by",
        "sculptor": "sculpted_by",
        "potter": "potter_is",
        "maker|artist|workshop": _MAKERS,
    }
)
#: What a value can state when it stands before a noun: "a tin jug", "a red-figure cup".
ATTRIBUTES = f"made_of|creation_period|{_TECHNIQUE}|{_STYLES}"
#: Nouns that "of" follows with what they show.
LIKENESSES = "portrait|statue|statuette|bust|relief|figurine|figure|head|image|sculpture"
#: So that "a silver jug" is read as a wrong material where the plan has another.
MATERIALS = (
    "alabaster|amber|basalt|bone|boxwood|brass|bronze|clay|copper|faience|glass|gold|granite|iron"
    "|ivory|jade|lead|limestone|marble|oak|pewter|silver|stone|terracotta|tin|walnut|wood"
)
ADJECTIVES_OF_MATERIAL = {"wooden": "wood", "golden": "gold"}
ANY_EXHIBIT = "piece|object|item|artefact|artifact|work|exhibit|one"
TITLES = "potter|painter|sculptor|artist|region of|city of|island of|town of|site of"
NUMBERS = phrase_words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
UNITS = ("centimetres|centimetre|centimeters|centimeter|cm", "metres|metre|meters|meter|m")
ROUGHLY = "around|about|circa|approximately|roughly|in about|in around"

#: Words that add no fact.
ADVERBS = "also|too|now|today|currently|originally|later|even|only|itself|still|then|just|first"
PRESENTING = (
    "this is|these is|here is|here we has|here we see|here you see|here you can see"
    "|you is looking at|you is now looking at|before you is|before you stands|in front of you is"
    "|next is|next we has|we now come to|what you see here is"
)
SEEN_BEFORE_NOUN = {"other": "other", "previous|earlier|last|previously seen|preceding": "previous"}
SEEN_AFTER_NOUN = either(
    either("|that|which", "you|we", "|has|'ve", "|just|recently|already|previously")
    + "|you've|you've just|you've already|",
    "saw|seen|passed|viewed|looked at|met",
    "|earlier|before|recently|previously|already|moment ago|just now|so far|earlier on|last",
)
PREPOSITIONS_OF_COMPARISON: Table[str] = Table(
    {
        "like|just like|much like|as with|just as with|as on|as in|similar to|in common with"
        "|as is case with|as was case with": "similarity",
        "unlike|in contrast to|in contrast with|as opposed to|by contrast with|differently from"
        "|different from|which sets it apart from|setting it apart from"
        "|which distinguishes it from": "contrast",
    }
)
#: "..., as does the bowl".
ECHOES = either("as|just as|and so|and so too", "is|was|do|does|did") + "|as it was for"
CONNECTIVES: Table[str] = Table(
    {
        "likewise|similarly|in same way": "similarity",
        "however|by contrast|in contrast|on other hand|though|meanwhile|conversely": "contrast",
    }
)
CONJUNCTIONS = Table(
    {"but|while|whereas|whilst|where|yet|although": "contrast", "just as": "similarity"}
)
#: Words that an unknown name never runs over.
#: Words and marks that the grammar reads for itself, and so ends an unknown name at.
GRAMMAR_WORDS = {",", "?", "."} | set(
    phrase_words(
        "in on at by of from with during using to and or but as which who that where is was has it "
        "its this these they not never you like unlike while whereas between around about before "
        "after for also too now same than so both"
    )
)
