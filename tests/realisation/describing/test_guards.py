import pytest

from discourse_nlg.realisation.describing.guards import pattern_of
from discourse_nlg.realisation.describing.rules import rule_pattern
from discourse_nlg.realisation.records import Field, label_of


def pattern(sentence, name, value):
    group = ((name, Field(name, (value,)).shape),)
    found = pattern_of(sentence, group, {"{subject}": "Ada", f"{{{name}}}": value})
    return found and found.text


@pytest.mark.parametrize(
    ("sentence", "name", "value", "text"),
    [
        ("Ada was born in london.", "birthPlace", "London", "{subject} was born in {birthPlace}."),
        ("The Ada is in the Louvre.", "location", "Louvre", "{subject} is in {location}."),
        ("Ada's father was Byron.", "father", "Byron", "{subject}'s father was {father}."),
        ("Ada was owned by Hask.", "owner", "Hask", "{subject} was owned by {owner}."),
        ("Ada has 6 legs", "legs", "6", "{subject} has {legs} legs."),
        ("Ada made 24 films.", "filmsMade", "24", "{subject} made {filmsMade} films."),
        ("Dawn visited Ada.", "visitedBy", "Dawn", "{visitedBy} visited {subject}."),
    ],
)
def test_a_sentence_becomes_a_pattern(sentence, name, value, text):
    assert pattern(sentence, name, value) == text


@pytest.mark.parametrize(
    ("sentence", "name", "value"),
    [
        ("Ada is Danish.", "country", "Denmark"),
        ("Ada has 709 people.", "population", "709,037"),
        ("Ada was born in London, where she lives.", "birthPlace", "London"),
        ("Ada was born in London, England.", "birthPlace", "London"),
        ("Ada was born in London in 1815.", "birthPlace", "London"),
        ("Ada was not born in London.", "birthPlace", "London"),
        ("Ada was born in London.", "notBornIn", "London"),
        ("Ada is a painting by Rembrandt.", "creator", "Rembrandt"),
        ("Ada is a medium sized oil work.", "medium", "oil"),
        ("Ada was written in 1840.", "year", "1840"),
        ("Ada was a glazier.", "occupation", "glazier"),
        ("Ada, then, was a glazier.", "occupation", "glazier"),
        ("Ada is a Gothic fiction.", "genre", "Gothic fiction"),
        ("Ada is 6-9 years old.", "readingAge", "6-9"),
        ("Ada has milk and sheep.", "milk", "sheep"),
        ("Ada flows from the mouth of Black Sea.", "mouth", "Black Sea"),
        ("Ada is an import name for sklearn.", "importName", "sklearn"),
        ("Ada is vulnerable to habitat loss.", "status", "vulnerable"),
        ("Ada is a Gothic fiction genre.", "genre", "Gothic fiction"),
        ("Ada milks sheep.", "milk", "sheep"),
        ("Toxin amanitin is Ada.", "toxin", "amanitin"),
        ("Folk is the genre of Ada.", "genre", "folk"),
        ("Ada has 3 floors.", "floor", "3"),
        ("Ada visited Dawn.", "visitedBy", "Dawn"),
        ("Ada is located in the mouth of Senn.", "mouth", "Senn"),
        ("Ada lasted 76 years.", "period", "76 years"),
        ("Ada is predicted to be a meson.", "predicted", "a meson"),
        ("Ada is an antidote that contains vitamin K.", "antidote", "vitamin K"),
        ("Ada has a stadium in Holt.", "stadium", "Holt"),
        ("Ada worked as a glazier.", "occupation", "glazier"),
        ("Ada is Vice President.", "office", "Vice President"),
        ("Ada is the father of Byron.", "father", "Byron"),
        ("Byron's father is Ada.", "father", "Byron"),
        ("Paolini defeated Ada.", "defeated", "Paolini"),
        ("Ada was defeated by Paolini.", "defeated", "Paolini"),
        ("Ada acquired Hask.", "acquiredBy", "Hask"),
        ("Ada has a height of 3 metres.", "height", "3"),
        ("Ada weighs 3.", "weight (kg)", "3"),
        ("Ada has a temperature of -12 C.", "minimumTemperature", "-12 C"),
        ("Ada has a size of 14 inches.", "screenSize", "14 inches"),
    ],
)
def test_one_that_could_be_false_of_some_row_does_not(sentence, name, value):
    assert pattern(sentence, name, value) is None


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("containsNuts", "Bar contains nuts.", "Bar does not contain nuts."),
        ("in_stock", "Bar is in stock.", "Bar is not in stock."),
        ("glutenFree", "Bar is gluten free.", "Bar is not gluten free."),
        ("canFly", "Bar can fly.", "Bar cannot fly."),
        ("hasWheels", "Bar has wheels.", "Bar has no wheels."),
        ("batteryIncluded", "Bar, battery included: yes.", "Bar, battery included: no."),
        ("notAvailable", "Bar, not available: yes.", "Bar, not available: no."),
    ],
)
def test_a_rule_words_a_yes_and_a_no(name, yes, no):
    assert [rule_pattern(name, v).filled("Bar", {name: v}) for v in ("yes", "no")] == [yes, no]


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("numberOfEmployees", "number of employees"),
        ("BIRTH_PLACE", "birth place"),
        ("ISBN", "ISBN"),
        ("address.city", "address city"),
        ("Weight (kW)", "weight (kW)"),
    ],
)
def test_a_columns_name_is_put_into_words(name, label):
    assert label_of(name) == label


def test_two_fields_may_not_trade_their_values():
    group = (("givenName", "text"), ("familyName", "text"))
    shown = {"{subject}": "Bo", "{givenName}": "Vel", "{familyName}": "Ostrin"}
    sentence = "The given name of Bo is {} and its family name is {}."
    assert pattern_of(sentence.format("Vel", "Ostrin"), group, shown)
    assert not pattern_of(sentence.format("Ostrin", "Vel"), group, shown)


@pytest.mark.parametrize(
    ("sentence", "is_safe"),
    [
        ("Hask is the owner of Bo, which has 6 legs.", True),
        ("Bo is owned by Hask and has 6 legs.", True),
        ("Bo is owned by Hask, which has 6 legs.", False),
        ("Hask is the owner of Bo and has 6 legs.", False),
        ("The owner of Bo is Hask and has 6 legs.", False),
    ],
)
def test_a_second_clause_must_be_about_the_subject(sentence, is_safe):
    shown = {"{subject}": "Bo", "{owner}": "Hask", "{legs}": "6"}
    assert bool(pattern_of(sentence, (("owner", "text"), ("legs", "number")), shown)) == is_safe
