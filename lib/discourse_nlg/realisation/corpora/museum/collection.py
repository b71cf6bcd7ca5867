"""What the museum holds. Its exhibits, galleries and workshops are imaginary."""

import random
from dataclasses import dataclass

from discourse_nlg.realisation.corpora.relexicalisation import Phrase

#: Exhibit types, by the word that covers them all.
FAMILIES = {
    "vessel": ("goblet", "bowl", "flask", "jug", "drinking horn"),
    "instrument": ("drum", "flute", "bell", "astrolabe"),
    "ornament": ("brooch", "bracelet", "pendant", "amulet"),
    "furnishing": ("lantern", "casket", "mirror", "inkwell"),
    "carving": ("mask", "statuette", "chess piece"),
}

# No phrase may occur inside another, or in the realiser's own wording: the paper's metrics look
# for phrases without regard to word boundaries.
_PHRASES = {
    "substance": ("copper", "pewter", "amber", "walnut", "jade", "brass", "boxwood", "alabaster"),
    "era": ("Viking period", "Gothic period", "Tudor period", "Baroque period"),
    "date": (
        *("around 850", "around 920", "before 1000", "around 1210", "around 1340", "after 1400"),
        *("around 1510", "around 1560", "before 1600", "around 1630", "around 1690", "after 1700"),
    ),
    "land": ("Norway", "Flanders", "Bohemia", "Ireland", "Portugal", "Scotland"),
    "town": ("Bergen", "Ghent", "Prague", "Dublin", "Porto", "Perth"),
    "room": ("the North Gallery", "the Long Hall", "the Garden Wing", "the Tower Room"),
    "motif": (
        *("a running stag", "two swans", "a sailing ship", "a coiled serpent"),
        *("a winter forest", "the rising sun", "a harvest feast", "three foxes"),
    ),
    "method": ("enamel technique", "gilding technique", "inlay technique"),
    "workshop": ("the Heron Workshop", "the Mill Workshop", "the Abbey Workshop"),
    "size": ("9 centimetres", "14 centimetres", "22 centimetres", "35 centimetres"),
    "use": (
        *("was used at weddings", "served as a royal gift", "was carried on long journeys"),
        "was offered as a prize",
    ),
    "tale": (
        *("it was lost for two centuries", "it survived a great fire"),
        *("it was once traded for a horse", "it was rescued from a flooded cellar"),
    ),
    "era_note": (
        *("saw many voyages across the sea", "gave rise to soaring cathedrals"),
        *("brought new wealth to merchants", "favoured drama and movement"),
    ),
    "method_note": (
        *("fuses powdered glass to a surface", "covers a surface in thin gold"),
        "sets one material into another",
    ),
    "workshop_note": (
        *("supplied several courts", "trained many apprentices", "never signed its work"),
    ),
}
_TAKE_ARTICLE = ("era", "method")
_DATES_PER_ERA = 3

#: Every terminal, such as `town0`, with its phrase.
PHRASES = {
    f"{kind}{index}": Phrase(text.lower(), text, takes_article=kind in _TAKE_ARTICLE)
    for kind, texts in _PHRASES.items()
    for index, text in enumerate(texts)
}

#: The kind of terminal that each predicate of an exhibit takes.
_KINDS = {
    "made_of": "substance",
    "creation_period": "era",
    "original_location": "land",
    "painting_technique_used": "method",
    "location_found": "town",
    "current_location": "room",
    "exhibit_depicts": "motif",
    "sculpted_by": "workshop",
    "exhibit_height": "size",
    "exhibit_purpose": "use",
    "exhibit_story": "tale",
}

#: What more can be said of a value: a predicate, and the terminal with the value's own number.
BACKGROUND = {
    f"{kind}{index}": (predicate, f"{about}{index}")
    for kind, predicate, about in (
        ("era", "historical_period_description", "era_note"),
        ("method", "technique_description", "method_note"),
        ("workshop", "person_information", "workshop_note"),
        ("town", "region", "land"),
    )
    for index in range(len(_PHRASES[kind]))
}


@dataclass(frozen=True)
class Exhibit:
    """An invented object in the built-in museum."""

    type: str
    family: str
    properties: dict[str, str]  # A terminal for each predicate.


def possible_values(predicate: str) -> list[str]:
    """Return the terminals that `predicate` can have as its value."""
    kind = _KINDS[predicate]
    return [f"{kind}{index}" for index in range(len(_PHRASES[kind]))]


_VALUES = {predicate: possible_values(predicate) for predicate in _KINDS}


def invent_exhibit(rng: random.Random) -> Exhibit:
    """Return an exhibit whose type and properties are drawn with `rng`."""
    family = rng.choice(list(FAMILIES))
    properties = {predicate: rng.choice(values) for predicate, values in _VALUES.items()}
    era = int(properties["creation_period"].removeprefix("era"))
    properties["creation_time"] = f"date{era * _DATES_PER_ERA + rng.randrange(_DATES_PER_ERA)}"
    return Exhibit(rng.choice(FAMILIES[family]), family, properties)
