import pytest

from discourse_nlg.realisation import Item, parse_any_notation
from discourse_nlg.realisation.corpora.cleaning import cleaned


@pytest.mark.parametrize(
    ("triple", "text", "expected"),
    [
        ("Ada | home | São Tomé", "Ada is from Sao Tome.", "Ada is from São Tomé."),
        ("Lena | friend | Léna", "Lena knows Léna.", "Lena knows Léna."),
        ("Ada | band | Fern (band)", "Ada is in Fern (band).", "Ada is in Fern."),
        ("Ada | wrote | Fern (1990 novel)", "Fern(1990 Novel) is hers.", "Fern is hers."),
        ("Fern (comicsCharacter) | by | Ada", "Fern (comics character) is.", "Fern is."),
        ("Ada | walk | 2.5 (kilometres)", "She went 2.5 (kilometres).", "She went 2.5 kilometres."),
        ("Ada | party | Greens (Italy)", "The Greens (Italy) won.", "The Greens (Italy) won."),
        ("Ada | home | Bergen", "Ada (a poet) lives @ here.", "Ada (a poet) lives here."),
        ("Ada | mail | ada@example.org", "Write to ada@example.org.", "Write to ada@example.org."),
    ],
)
def test_a_text_gets_its_plans_accents_and_loses_only_copied_marks(triple, text, expected):
    assert cleaned(Item(parse_any_notation(triple), text)).text == expected
