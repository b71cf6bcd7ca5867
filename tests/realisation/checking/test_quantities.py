from datetime import date, timedelta
from decimal import Decimal

import pytest

from discourse_nlg.realisation.checking.quantities import find_quantity, quantity_of


def said(value, text):
    span = find_quantity(quantity_of(value), text)
    return span and text[slice(*span)]


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("877.0", "877"),
        ("877.0 (metres)", "877,0"),
        ("709037", "709,037"),
        ("709,037", "709 037"),
        ("2702.5", "2, 702. 5"),
        ("1200000", "1.2 million"),
        ("21", "twenty-one"),
        ("3", "Third"),
        ("2000000", "two million"),
        ("-6", "minus 6"),
        ("1815-12-10", "10th of December, 1815"),
        ("1815-12-10", "Dec. 10, 1815"),
        ("1815-12-10", "tenth of December in 1815"),
        ("1815-12-21", "December twenty-first, 1815"),
        ("1815-12-10T00:00:00Z", "10/12/1815"),
        ("10 December 1815", "1815 - 12 - 10"),
    ],
)
def test_a_quantity_is_found_in_any_usual_wording(value, words):
    assert said(value, f"It was {words} in all.") == words


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("877.0", "500 meters"),
        ("709037", "709 people"),
        ("709", "709,037"),
        ("37", "709,037"),
        ("2.5", "25"),
        ("5", "2.5"),
        ("2", "2.5"),
        ("6", "-6"),
        ("-6", "6"),
        ("2", "2 million"),
        ("1000000", "2 million"),
        ("1815-12-10", "October 10, 1815"),
        ("1815-12-10", "December 1815"),
        ("1815-12-10", "10 December 18150"),
    ],
)
def test_another_quantity_is_not(value, words):
    assert said(value, f"It was {words} in all.") is None


@pytest.mark.parametrize("value", ["03/04/2020", "007", "1.2.3", "5 km", "Apollo 11", "9" * 40, ""])
def test_a_code_or_an_ambiguous_date_is_no_quantity(value):
    assert quantity_of(value) is None


def test_every_day_of_a_year_is_read_as_the_standard_library_writes_it():
    for day in (date(2020, 1, 1) + timedelta(days) for days in range(366)):
        for form in ("%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y"):
            assert quantity_of(day.strftime(form)) == day
    assert quantity_of("-1,234.50") == Decimal("-1234.5")
