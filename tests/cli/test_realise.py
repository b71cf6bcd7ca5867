"""`realise` checks its own texts, and takes a better one from the beam where there is one."""

import json
from pathlib import Path

import pytest

from discourse_nlg.pipeline import users_plans
from discourse_nlg.realisation import (
    TRIPLES,
    RealisationConfig,
    System,
    SystemSpec,
    register_system,
)
from discourse_nlg.realisation.description import MUSEUM, Description
from discourse_nlg.realisation.systems.registry import REGISTRY

PLAN = (
    "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] "
    "[__fact_original_location [__arg1 entity0 ] [__arg2 Kyoto ] ] ]"
)
JUG, FROM = "This is a jug.", "It originates from Kyoto."


@pytest.fixture
def realise(cli, tmp_path, monkeypatch):
    """Runs the command with a system whose beam holds these choices for each sentence."""
    monkeypatch.chdir(tmp_path)

    def realise(choices, *flags, description=MUSEUM, plan=PLAN):
        class Scripted(System):
            def write(self, plans):
                return [" ".join(part[0] for part in choices)] * len(plans)

            def choices(self, plan):
                return choices

        register_system(SystemSpec("scripted", Scripted))
        try:
            Scripted(RealisationConfig(system="scripted"), description).save(Path("model"))
            Path("plans.txt").write_text(f"\n{plan}\n")
            return cli("realise", "model", "plans.txt", *flags)
        finally:
            del REGISTRY["scripted"]

    return realise


@pytest.mark.parametrize(
    "choices",
    [
        [[f"{JUG} {FROM}", f"{JUG} It comes from Kyoto."]],
        [[JUG, f"{JUG} It originates from kyoto.", f"{JUG} {FROM}", f"{JUG} It comes from Kyoto."]],
        [["This is a mask.", JUG], ["It originates from Oslo.", "It is old.", FROM]],
    ],
)
def test_it_takes_the_first_text_with_no_fault(realise, choices):
    result = realise(choices, "--strict")
    assert (result.exit_code, result.stdout, result.stderr) == (0, f"{JUG} {FROM}\n", "")


@pytest.mark.parametrize(
    ("text", "verdict", "said"),
    [
        (JUG, "wrong", "is faulty (omitted"),
        (f"{JUG} It originates from kyoto.", "wrong", "is faulty (misspelt_name: Kyoto)"),
        (f"{JUG} Kioto gave birth to it.", "wrong", "is faulty (misspelt_name: Kyoto"),
        (f"{JUG} Kyoto gave birth to it.", "unjudged", "could not be checked"),
    ],
)
def test_a_text_that_stays_faulty_is_kept_and_named(realise, text, verdict, said):
    choices = [[text, "This is a mask."]]
    result = realise(choices)
    assert (result.exit_code, result.stdout) == (0, f"{text}\n")
    assert f"plans.txt, line 2: its text {said}" in result.stderr
    strict = realise(choices, "--strict", "--json")
    (record,) = json.loads(strict.stdout)
    assert (strict.exit_code, record["text"], record["verdict"]) == (1, text, verdict)
    assert record["faults"]


@pytest.mark.parametrize(
    ("text", "verdict"), [("No jug is from Kyoto.", "unchecked"), (JUG, "flagged")]
)
def test_outside_museums_it_looks_only_for_values_and_says_so(realise, text, verdict):
    result = realise([[text]], "--json", description=Description())
    assert json.loads(result.stdout)[0]["verdict"] == verdict
    assert "only searched for its values" in result.stderr


def test_a_true_text_does_not_give_way_to_one_that_has_the_word_no(realise):
    texts = ["Kettle is not for children.", "Kettle is for children, and has no bar."]
    result = realise(
        [texts], "--strict", description=Description(), plan="[pub [name Kettle ] [children no ] ]"
    )
    assert (result.exit_code, result.stdout) == (0, f"{texts[0]}\n")


def test_too_many_triples_are_refused_before_the_model_is_loaded(realise, monkeypatch):
    monkeypatch.setattr(users_plans, "load_system", None)
    result = realise([["A."]], description=TRIPLES, plan=" && ".join(["a | b | c"] * 3000))
    assert "plans.txt, line 2: has 3,000 facts" in result.stderr


def test_a_placeholder_that_is_left_in_a_text_is_a_fault(realise):
    result = realise([["A jug from Kyoto is near X3."]], description=Description())
    assert "foreign_value: X3" in result.stderr
