"""A value is judged alike whatever it looks like."""

import random
import unicodedata

import pytest

from discourse_nlg.realisation.checking.grammar.checker import check, judge
from discourse_nlg.realisation.plans import Fact, OptionalType, Plan, Relation

NAMES = [
    *("the V&A", "Gallery A", "Block A West", "Room A-1", "A", "The The", "An", "A Coruña"),
    *("St. Ives", "J. Smith", "A. A. Milne", "A. D. Hope", "Acme Co.", "Washington, D.C.", "Wham!"),
    *("Room No. 5", "Level -1", "3.75", "12", "Room #3", "C++", "Gallery A*", "M*A*S*H", "Why?"),
    *("Paris (Texas)", "Troy: Level 6", "Smith - Jones", "Smith & Sons", "A + B", 'the 12" Room'),
    *("Łódź", "Siobhán O'Neill", "King Æthelred II", "İzmir", "北京", "राम", "القاهرة", "Θήρα"),
    *("Like", "And", "It", "The Who", "In", "Here", "Other", "Made of Stone", "Arts and Crafts"),
    *("Jug", "Bowl", "the Jug Room", "Like a Rolling Stone", "This Is It", "Label", "Ad Astra"),
]
GRAMMAR_WORDS = (
    "a an the some A B J. St. & and or like unlike it this is was made of in by from which who not "
    "you saw other another high now jug bowl 7 2.5 (old) Ünal 東 Hall , ; AD"
)


def own(predicate, value):
    return Fact(predicate, "entity0", value)


def made_up(rng):
    """A listed name, or a run of words that is no mere piece of punctuation."""
    if rng.random() < 0.5:
        return rng.choice(NAMES)
    words = rng.choices(GRAMMAR_WORDS.split(), k=rng.randint(1, 3))
    words.insert(rng.randint(0, len(words)), rng.choice(["Kew", "Ōtsu", "X9"]))
    return " ".join(words).strip(",; ")


def stopped(sentence):
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def described(first, second):
    """Plans with the two values in each place that the corpora have for one, and their texts."""
    jug, bowl = own("type", "jug"), OptionalType("entity1", "bowl")
    kept, found = own("current_location", first), own("location_found", second)
    painted, life = own("painted_by", first), Fact("person_information", first, "ran a school")
    similar = Relation("similarity", (Fact("current_location", "entity1", first), kept))
    contrast = Relation("contrast", (Fact("location_found", "entity1", first), found))
    cases = [
        ([kept, found], [f"It is located in {first}", f"It was found in {second}"]),
        ([kept, found], [f"It is kept in {first} and it was found in {second}"]),
        ([kept, found], [f"It was found in {second}; it is now exhibited in {first}"]),
        ([painted, life], [f"It was painted by {first}, who ran a school"]),
        ([painted, life], [f"It was painted by {first}", f"{first} ran a school"]),
        (
            [painted, own("painting_technique_used", second)],
            [f"This jug was decorated by {first} with {second}"],
        ),
        (
            [own("exhibit_depicts", first), own("made_of", second)],
            [f"It shows {first}", f"This jug is made of {second}"],
        ),
        (
            [found, Fact("region", second, first)],
            [f"It was discovered in {second}, which lies in {first}"],
        ),
        (
            [similar, found, bowl],
            [f"Like the bowl you saw, this jug is kept in {first}", f"It was found in {second}"],
        ),
        (
            [contrast, bowl],
            [f"Unlike the bowl, which was found in {first}, this jug was found in {second}"],
        ),
    ]
    for nodes, sentences in cases:
        yield Plan((jug, *nodes)), " ".join(map(stopped, ["This is a jug", *sentences]))


def test_a_true_text_is_clean_and_a_false_one_is_not_whatever_the_values():
    rng = random.Random(0)
    pairs = [(name, "Oslo") for name in NAMES] + [(made_up(rng), made_up(rng)) for _ in range(150)]
    for first, second in pairs:
        false_texts = [text for _, text in described(f"{first} 9", second)]
        for plan, text in described(first, second):
            assert check(plan, text) == [], (first, second, text)
        assert check(plan, false_texts[-1]), false_texts[-1]


@pytest.mark.parametrize("name", NAMES)
def test_any_name_can_be_an_exhibits_type(name):
    plan = Plan((own("type", f"{name} vase"), own("made_of", "tin")))
    assert check(plan, f"This is a {name} vase. This {name} vase is made of tin.") == []


@pytest.mark.parametrize("name", ["the V&A", "Gallery A", "St. Ives", "Paris (Texas)", "Acme Co."])
@pytest.mark.parametrize("spell", [str, str.lower, str.upper])
def test_everyday_wording_and_letter_case_make_no_difference(name, spell):
    plan = Plan((own("type", "jug"), own("made_of", "tin"), own("location_found", name)))
    assert check(plan, spell(f"Found in {name}, this jug is made of tin.")) == []
    assert check(plan, spell(f"This jug was found in {stopped(name)} It is made of tin.")) == []


def test_a_true_claim_is_no_fault_beside_unread_wording():
    plan = Plan((own("type", "jug"), own("copy_info", "a Roman copy")))
    assert judge(plan, "This is a jug. It is a Roman copy. Enjoy!").verdict == "unjudged"


def test_accents_may_be_characters_of_their_own():
    plan = Plan((own("location_found", "Łódź"),))
    assert check(plan, unicodedata.normalize("NFD", "It was found in Łódź.")) == []


@pytest.mark.parametrize(
    "pair",
    [
        *(("Gallery A", other) for other in ("Gallery B", "Gallery", "Gallery A*", "Gallery AA")),
        ("the V&A", "the V&B"),
        ("the V&A", "the V"),
        ("Block A West", "Block West"),
        ("Room A-1", "Room 1"),
        ("Level -1", "Level 1"),
        ("Room No. 5", "Room No. 6"),
        ("St. Ives", "St. Ivo"),
        ("J. Smith", "K. Smith"),
        ("A. Smith", "Smith"),
        ("Łódź", "Lodz"),
        ("राम", "रोमा"),
        ("C#", "C"),
        ('the 12" Room', "the 12' Room"),
    ],
)
@pytest.mark.parametrize("rest", [".", " and it is made of tin."])
def test_a_value_that_differs_slightly_is_wrong(pair, rest):
    for planned, said in (pair, pair[::-1]):
        plan = Plan((own("current_location", planned), own("made_of", "tin")))
        text = f"It is located in {said}{rest}" + (" It is made of tin." if rest == "." else "")
        # The plan's value with more after it may be wording that the checker does not know.
        allowed = ("wrong", "unjudged") if said.startswith(planned) else ("wrong",)
        assert judge(plan, text).verdict in allowed, (planned, text)


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        (
            [("creation_time", "between 1291 and 1296 A.D."), ("current_location", "the V&A")],
            "It was created between 1291 and 1296 A.D. It is located in the V&A.",
        ),
        (
            [("exhibit_depicts", "King Æthelred II"), ("creation_time", "in 997 A.D.")],
            "It depicts King Æthelred II and it was created in 997 A.D.",
        ),
        ([("creation_time", "in A.D. 79")], "It was created in A.D. 79. "),
        ([("exhibit_height", '12"')], 'It is 12" tall.'),
        ([("exhibit_story", "It was lost. Dr. A found it.")], "It was lost. Dr. A found it."),
    ],
)
def test_dates_heights_and_stories_with_marks_in_them(facts, text):
    assert check(Plan(tuple(own(*fact) for fact in facts)), text) == []
