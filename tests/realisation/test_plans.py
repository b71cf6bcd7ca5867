import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.plans import Fact, OptionalType, Plan, Relation
from discourse_nlg.realisation.reading.brackets import PlanError, parse_plan
from discourse_nlg.realisation.reading.rows import read_items

FACT = "[__fact_made_of [__arg1 entity0 ] [__arg2 red clay ] ]"
PLAN = f"[__content_plan {FACT} ]"

phrases = st.lists(st.text("abc.,0é", min_size=1, max_size=4), min_size=1, max_size=3).map(" ".join)
facts = st.builds(Fact, st.sampled_from(["type", "made_of"]), phrases, phrases, st.booleans())
nodes = st.recursive(
    facts,
    lambda inner: st.builds(
        Relation, st.sampled_from(["joint", "contrast"]), st.tuples(inner, inner)
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(nodes, min_size=1, max_size=3))
def test_a_printed_plan_parses_to_itself(children):
    plan = Plan((*children, OptionalType("entity1", "jug")))
    assert parse_plan(str(plan)) == plan


def test_spacing_and_the_case_of_labels_do_not_matter():
    plan = parse_plan("[__CONTENT_PLAN[__Fact_made_of\n[__arg1 Entity0][__arg2 red  clay]]]")
    assert plan == Plan((Fact("made_of", "entity0", "red clay"),))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAN[:-1], r"unbalanced plan: 1 more '\['"),
        (PLAN + " ]", "unbalanced plan: it closes at token 11"),
        ("", "starts with"),
        (FACT, r"starts with \[__content_plan, not with \[__fact_made_of"),
        ("[__content_plan ]", "holds no fact"),
        (f"[__content_plan stray {FACT} ]", "'stray'"),
        (f"[__content_plan [__rst_cause {FACT} ] ]", r"unexpected node \[__rst_cause"),
        (f"[__content_plan [__rst_contrast {FACT} ] ]", "two sides, but has 1"),
        ("[__content_plan [__fact_type [__arg1 entity0 ] ] ]", r"must hold \[__arg1"),
        (PLAN.replace("red clay", ""), "one or more plain words"),
        ("[__content_plan " + "[__rst_joint " * 2000, "deeper than the limit"),
        (PLAN.replace("red", "red " * 20_000), "longer than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_plan_is_refused_with_its_cause(text, cause):
    with pytest.raises(PlanError, match=cause):
        parse_plan(text)


def test_a_type_given_under_the_other_entitys_name_is_found():
    plan = Plan((Fact("made_of", "entity1", "jade"), OptionalType("entityplural", "jug")))
    assert plan.types["entity1"] == "jug"


@pytest.mark.parametrize(
    "content",
    [
        f'{PLAN}\t[text] It is "red". [/text]\n',
        f'{PLAN}\tIt is "red".',
        f'Plan\tText\r\n\r\n{PLAN}\t It is  "red".\t\t\r\n\t\t\r\n',
        f'"{PLAN}"\t"[TEXT] It is ""red"". [/TEXT]"\n',
    ],
)
def test_a_corpus_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "rows.tsv").write_bytes(content.encode("utf-16"))
    (item,) = read_items(tmp_path / "rows.tsv")
    assert (item.plan, item.text) == (parse_plan(PLAN), 'It is "red".')


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{PLAN}\tOne.\n\n{PLAN[:-1]}\tTwo.", "line 3: unbalanced"),
        (f"{PLAN}\tOne.\n{PLAN}", "line 2: this row has no text"),
        (f"{PLAN}\tOne.\tTwo.", "line 1: 3 columns"),
        (f"{PLAN},[text] One. [/text]", "line 1: the plan must come first, and a tab"),
        ("\n", "holds no plans"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, content, cause):
    (tmp_path / "rows.tsv").write_text(content)
    with pytest.raises(UserError, match=rf"rows\.tsv.*{cause}"):
        read_items(tmp_path / "rows.tsv")
