"""Invented records with texts made from templates. They have what WebNLG lacks.

That is yes/no fields, prices and units, predicates that are verbs, and names in a catalogue's form.
"""

import re
import tomllib
from datetime import date
from pathlib import Path
from random import Random
from typing import NamedTuple

from discourse_nlg.realisation.plans import Fact

#: By kind of subject and by predicate: the kind of value, and then the verb phrases.
FIELDS = {
    kind: {predicate: field.split(" | ") for predicate, field in fields.items()}
    for kind, fields in tomllib.loads(
        Path(__file__).with_suffix(".toml").read_text("utf-8")
    ).items()
}
_WORDS = {
    "given": "Anna Tomás Mei Ivo Ruth Omar Sofia Lars Priya Noel Greta Kofi Yuki Paul Inès Dara",
    "family": "Berg Okafor Lind Moreau Tanaka Novak Reyes Hale Petrov Quinn Costa Weiss Rao Dunn",
    "town": "Bergen Porto Lyon Graz Leiden Osaka Tartu Cork Malmö Turin Ghent Split Perth Quito",
    "first": "Silver Quiet Red Last Golden Hidden Northern Little Broken Wild Royal Winter Amber",
    "second": "River Garden Lantern Crown Fox Bridge Mill Orchard Anchor Star Harvest Gate Swan",
    "company": "Group Ltd Systems Foods Media Works Holdings Press",
    "team": "United Rovers City Athletic Wanderers",
    "product": "Kettle Lamp Pro Mini Backpack Chair Bar Speaker Drill",
}
_LISTS = ("genre", "material", "occupation", "instrument", "colour", "sector")
_DEMONYMS = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        """Denmark:Danish France:French Netherlands:Dutch Switzerland:Swiss Spain:Spanish
        Peru:Peruvian Greece:Greek Japan:Japanese Poland:Polish Sweden:Swedish Wales:Welsh
        Norway:Norwegian Finland:Finnish Ireland:Irish Thailand:Thai Austria:Austrian
        Australia:Australian""",
    )
)


class Field(NamedTuple):
    """A fact, the verb phrase that states it, and the words of that which give its value."""

    fact: Fact
    phrase: str
    value_words: str


def invented_value(kind: str, random: Random) -> str:
    """Return a value of this `kind`, as `records.toml` names them."""
    word = {name: random.choice(words.split()) for name, words in _WORDS.items()}
    number = random.choice([random.randint(2, 400), random.randint(11, 999) / 10])
    price = random.choice(["${}", "£{}", "{} EUR", "€{} million", "{} USD"]).format(number)
    values = {
        "person": f"{word['given']} {word['family']}",
        "town": word["town"],
        "country": random.choice(list(_DEMONYMS)),
        "company": f"{word[random.choice(['family', 'second'])]} {word['company']}",
        "team": f"{word['town']} {word['team']}",
        "product": f"{word['second']} {word['product']}{random.choice(['', '', ' 2', ' X40'])}",
        "work": f"{random.choice(['The ', ''])}{word['first']} {word['second']}",
        "venue": f"The {word['second']}",
        "date": str(date.fromordinal(random.randint(670_000, 739_000))),
        "year": str(random.randint(1700, 2025)),
        "number": str(number),
        "count": f"{random.randint(20, 10 ** random.randint(2, 5)):,}",
        "small": str(random.randint(1, 30)),
        "cold": str(-random.randint(1, 40)),
        "money": price,
        "code": f"{random.choice('ABKMX')}{random.randint(10, 9999)}",
    }
    first, _, unit = kind.partition(" ")
    if "/" in kind:
        return random.choice(kind.split("/"))
    return f"{values[first]} {unit}".strip()


def invented_record(random: Random) -> tuple[list[Field], str]:
    """Return the fields of a new record, and a text that states them all and nothing else."""
    kind = random.choice(list(FIELDS))
    name = invented_value(kind, random)
    subject = _as_catalogued(name, kind, random)
    predicates = random.sample(list(FIELDS[kind]), random.randint(1, 5))
    answers = [predicate for predicate, field in FIELDS[kind].items() if field[0] == "?"]
    if random.random() < 0.3 and (answer := random.choice(answers)) not in predicates:
        predicates[random.randrange(len(predicates))] = answer
    fields: list[Field] = []
    sentences: list[str] = []
    while predicates:
        size = random.randint(1, 3)
        some = [_field(kind, subject, each, random) for each in predicates[:size]]
        predicates = predicates[size:]
        pronoun = random.choice(["He", "She"]) if kind == "person" else "It"
        called = random.choice([name, pronoun, pronoun]) if sentences else name
        sentence = _sentence(called, called == name, kind, some, random)
        last = some[-1]
        other = FIELDS[kind][last.fact.predicate][0]
        if sentence.endswith(last.phrase) and (joined := _joined(kind, last, random)):
            some.append(joined)
            sentence += f" and {joined.value_words}"
        elif len(some) == 1 and sentences and random.random() < (0.3 if other == "?" else 0.08):
            sentence = f"{last.fact.predicate.replace('_', ' ')}: {last.fact.value}"
            words = sentence if other == "?" else last.fact.value
            some = [Field(last.fact, "", words)]
        elif other in FIELDS and sentence.endswith(last.value_words) and random.random() < 0.45:
            some.append(_field(other, last.fact.value, random.choice(list(FIELDS[other])), random))
            sentence += f", {'who' if other == 'person' else 'which'} {some[-1].phrase}"
        predicates = [each for each in predicates if each != some[-1].fact.predicate]
        fields += some
        sentences.append(f"{sentence[0].upper()}{sentence[1:]}.")
    # A text states these by using the name.
    if kind == "person" and random.random() < 0.3:
        for predicate, part in zip(("given_name", "family_name"), name.split(), strict=True):
            fields.append(Field(Fact(predicate, subject, part), "", ""))
    elif random.random() < (0.7 if kind == "venue" else 0.05):
        fields.append(Field(Fact("name", subject, name), "", ""))
    return fields, re.sub(r"\ba (?=[aeiouAEIO])", "an ", " ".join(sentences))


def _field(kind: str, subject: str, predicate: str, random: Random) -> Field:
    value_kind, *phrases = FIELDS[kind][predicate]
    if value_kind == "?":
        is_yes = random.random() < 0.5
        phrase = random.choice(phrases[0 if is_yes else 1].split("/"))
        return Field(Fact(predicate, subject, "yes" if is_yes else "no"), phrase, phrase)
    value = words = invented_value(value_kind, random)
    if value_kind == "date":
        day = date.fromisoformat(value)
        words = random.choice([value, f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {day.year}"])
    if is_noun(predicate) and value_kind not in FIELDS and "/" not in value_kind:
        phrases.append(f"has a {predicate.replace('_', ' ')} of @")
    phrase = random.choice(phrases)
    if "~" in phrase:
        words = _DEMONYMS[value]
    fact = Fact(predicate, subject, _as_catalogued(value, value_kind, random))
    return Field(fact, re.sub("[@~]", words, phrase), words)


def _joined(kind: str, field: Field, random: Random) -> Field | None:
    """Now and then, another value for the same verb: "stars Ivo Berg and Mei Rao"."""
    predicate = field.fact.predicate
    is_list = FIELDS[kind][predicate][0] in ("person", "company", "team") or predicate in _LISTS
    verb = field.phrase.removesuffix(field.value_words)
    sharing = [p for p, (_, *phrases) in FIELDS[kind].items() if f"{verb}@" in phrases]
    sharing = [p for p in sharing if p != predicate] or ([predicate] if is_list else [])
    if (
        verb == field.phrase
        or not sharing
        or random.random() > (0.2 if predicate in sharing else 0.6)
    ):
        return None
    predicate = random.choice(sharing)
    value = invented_value(FIELDS[kind][predicate][0], random)
    fact = Fact(predicate, field.fact.subject, value)
    return Field(fact, "", value) if value != field.value_words else None


def _sentence(subject: str, is_name: bool, kind: str, fields: list[Field], random: Random) -> str:
    first, *others = fields
    noun = first.fact.predicate.replace("_", " ")
    is_plain = first.value_words in first.fact.value and is_noun(first.fact.predicate)
    if is_name and is_plain and random.random() < 0.35:
        forms = [f"the {noun} of {subject} is {first.value_words}"]
        forms += [f"{first.value_words} is the {noun} of {subject}"]
        forms += [f"{subject}'s {noun} is {first.value_words}"]
        rest = "".join(f" and {field.phrase}" for field in others)
        return random.choice(forms) + rest.replace(" and", f", and {subject}", 1)
    if is_name and others and random.random() < 0.3:
        aside = f"{subject}, {'who' if kind == 'person' else 'which'} {first.phrase},"
        return f"{aside} {' and '.join(field.phrase for field in others)}"
    phrases = [field.phrase for field in fields]
    return f"{subject} {random.choice([', ', ' and ']).join(phrases[:-1])}".strip() + (
        f"{' and' if others else ''} {phrases[-1]}"
    )


def is_noun(predicate: str) -> bool:
    """Return whether one could say "the `predicate` of" a thing, as far as its ending shows."""
    return not re.search(
        r"^(is|was|has)_|(ed|ing|_(by|in|of|on|to|for|against)|beat|bought|near|[^s]s)$", predicate
    )


def _as_catalogued(name: str, kind: str, random: Random) -> str:
    """Now and then, as "Berg, Anna" or "Red Fox (film)", which a text would not copy."""
    if random.random() > 0.12:
        return name
    if kind == "person":
        return ", ".join(reversed(name.split()))
    notes = {"work": "book film series", "company": "company firm", "town": "town city"}
    if "/" in kind and name.isalpha():
        return f"{name.capitalize()} ({random.choice(['type', 'category', 'term'])})"
    return f"{name} ({random.choice(notes[kind].split())})" if kind in notes else name
