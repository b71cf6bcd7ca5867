"""What chat models put around a text neither condemns a true one nor clears a false one."""

import re

import pytest

from discourse_nlg.realisation.checking.grammar.checker import judge
from discourse_nlg.realisation.corpora.museum import museum_corpus
from discourse_nlg.realisation.evaluation import planted
from discourse_nlg.realisation.plans import Fact, OptionalType, Plan, Relation


def listed(marker, ending="."):
    def decorate(text):
        lines = re.split(r"(?<=[a-z])\.(?: |$)", text)
        return " ".join(f"{marker.format(n)} {s}{ending}" for n, s in enumerate(lines, 1) if s)

    return decorate


def each_long_word(template):
    return lambda text: re.sub(r"\w{4,}", lambda word: template.format(word[0]), text)


MARKUP = [
    *(each.format for each in ("**{}**", "*{}*", "_{}_", '"{}"', "“{}”", "«{}»", "> {}", "`{}`")),
    *(each.format for each in ("``` {} ```", "```text {} ```", "--- {} ***", '> **"{}"**')),
    *map(each_long_word, ("**{}**", "*{}*", "__{}__", "***{}***", "`{}`", "**_{}_**")),
    *map(listed, ("-", "*", "•", "+", "{}.", "{})")),
    listed("-", ending=""),
    listed("*", ending=""),
]
REMARKS = [
    *(
        f"{preamble} {{}}".format
        for preamble in (
            *("Here is a description:", "Here is the label.", "Sure! Here's a short text:"),
            *("Certainly, here is the jug:", "Here is one possibility:", "Here you go!", "Output:"),
            *("This is a summary of the plan.", "Of course. Here are the facts, in plain prose:"),
            *("# Jug", "## Museum Label", "### About This Exhibit", "**Description:**", "Title"),
            *("**The Tin Jug**", "# A Jug, Described", "<think> I must be brief. </think>"),
        )
    ),
    *(
        f"{{}} {closing}".format
        for closing in (
            *("Let me know if you would like any changes!", "Would you like a longer version?"),
            *("I hope this helps.", "This text is in English.", "It shows all the facts."),
            *("(Word count: 31)", "Is this what you had in mind? 😊", "*Note: this is a draft.*"),
        )
    ),
    '{{"text": "{}"}}'.format,
    "<p>{}</p>".format,
    each_long_word("<b>{}</b>"),
    listed("{}.", ending=""),
    lambda text: f"Here is a label: ## Exhibit {listed('-')(text)} --- Anything else?",
]


def own(predicate, value):
    return Fact(predicate, "entity0", value)


JUG = Plan((own("type", "jug"), own("current_location", "Gallery A")))
TIN = Relation("similarity", (Fact("made_of", "entity1", "tin"), own("made_of", "tin")))
LIFE = (own("painted_by", "Ulla"), Fact("other_work", "Ulla", "She also built boats"))
TRUE = [
    (JUG, "This is a jug. It is located in Gallery A."),
    (JUG, "Here is a jug, which is kept in Gallery A."),
    (Plan((own("type", "jug"), own("copy_info", "a copy"))), "This is a jug; it is a copy."),
    (Plan((own("creation_time", "in 480 B.C."),)), "It was created in 480 B.C."),
    # These two refer back to their first sentences, which a heading runs into.
    (Plan((own("type", "jug"), *LIFE)), "This jug was painted by Ulla. She also built boats."),
    (
        Plan((TIN, OptionalType("entity0", "jug"), OptionalType("entity1", "bowl"))),
        "The bowl you saw is made of tin. Likewise, this jug is made of tin.",
    ),
    *((item.plan, item.text) for item in museum_corpus().standard[:8]),
]


@pytest.mark.parametrize("decorate", MARKUP)
def test_markdown_leaves_a_true_text_clean(decorate):
    for plan, text in TRUE:
        assert judge(plan, decorate(text)).verdict == "clean", decorate(text)


@pytest.mark.parametrize("decorate", REMARKS)
def test_a_remark_never_makes_a_true_text_wrong(decorate):
    for plan, text in TRUE:
        assert judge(plan, decorate(text)).verdict != "wrong", decorate(text)


def test_a_heading_may_hide_whom_a_later_sentence_means():
    plan = Plan((own("type", "jug"), *LIFE))
    text = "This is a jug. ## History It was painted by Ulla. She also built boats."
    assert judge(plan, text).verdict == "unjudged"


def test_no_decoration_clears_a_false_text():
    decorations = MARKUP + REMARKS
    edits = (planted.FORESEEN_ERRORS | planted.LATER_ERRORS).values()
    items = museum_corpus().standard[:12]
    false = [each for edit in edits for each in planted.apply_edit(edit, items)]
    assert len(false) > 3 * len(decorations)
    for number, (item, text) in enumerate(false):
        decorated = decorations[number % len(decorations)](text)
        assert judge(item.plan, decorated).verdict != "clean", decorated


@pytest.mark.parametrize(
    "assertion",
    [
        *("Here is a description of a forgery:", "Here is a stolen jug:", "It is made of gold:"),
        *("# Roman Gold", "**A fake**", "The following is false:", "```fake", "1850.", "~~"),
    ],
)
def test_what_is_asserted_around_a_text_is_never_clean(assertion):
    text = "This is a jug. It is located in Gallery A."
    for decorated in (f"{assertion} {text}", f"{text} {assertion}"):
        assert judge(JUG, decorated).verdict != "clean", decorated


def test_a_fault_is_found_and_placed_in_the_text_as_given():
    text = "Here is a label: 1. This is a **jug**. 2. It is located in *Gallery B*. Anything else?"
    faults, verdict = judge(JUG, text)
    assert verdict == "wrong"
    assert [(fault.kind, text[fault.start : fault.end]) for fault in faults] == [
        ("unaccounted", "Here is a label:"),
        ("wrong_value", "is located in *Gallery B"),
        ("unaccounted", "Anything else?"),
    ]
