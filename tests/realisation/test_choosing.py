"""Any checker serves any system, in `score`, `compare`, `realise` and the report."""

import json
from pathlib import Path

import pytest

import discourse_nlg as dn
from discourse_nlg.realisation import (
    Checked,
    Checker,
    Context,
    Description,
    FactVerdict,
    Fault,
    Item,
    RealisationConfig,
    System,
    SystemSpec,
    facts_of,
    load_corpus,
    load_system,
    new_checker,
    parse_any_notation,
    parse_plan,
    register_checker,
    register_system,
)
from discourse_nlg.realisation.checking.registry import CHECKERS
from discourse_nlg.realisation.choosing import chosen_texts
from discourse_nlg.realisation.systems.registry import REGISTRY
from discourse_nlg.study import RealisationJob, Store

PLAN = "[town Alby ] [river Senn ] [mill Tarn ]"
CHOICES = [["Alby.", "Alby!"], ["<i>Wend.", "Senn, perhaps.", "Senn."], ["Tarn.", "Tarn!"]]


class Doubter(Checker):
    """Wants each value, and no "perhaps"."""

    explanation = "Each text was searched for doubt."

    def check(self, items, texts):
        self.seen = [*getattr(self, "seen", []), *texts]
        return list(map(self._check, items, texts))

    def _check(self, item, text):
        facts = [FactVerdict(fact, fact.value in text) for fact in facts_of(item.plan)]
        faults = [Fault("lost", 0, 0, each.fact.value) for each in facts if not each.stated]
        if (start := text.find("perhaps")) >= 0:
            faults.append(Fault("doubt", start, start + 7, "<b>"))
        return Checked("flagged" if faults else "passed", faults, facts)


class Scripted(System):
    def write(self, plans):
        return [" ".join(part[0] for part in CHOICES)] * len(plans)

    def choices(self, plan):
        return CHOICES


@pytest.fixture(autouse=True)
def registered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    register_checker("doubter", Doubter)
    register_system(SystemSpec("scripted", Scripted))
    Scripted(RealisationConfig(system="scripted"), Description()).save(Path("model"))
    yield
    del CHECKERS["doubter"], REGISTRY["scripted"]


def test_one_registration_serves_score_compare_and_the_report(cli):
    Path("in.txt").write_text("name[Alby], river[Senn]\nname[Holt], river[Wend]")
    Path("a.txt").write_text("Alby, perhaps.\nHolt on the Wend.")
    Path("b.txt").write_text("Alby on the Senn.\nHolt on the Wend.")
    flags = ["--checker", "doubter", "--json"]
    result = cli("score", "in.txt", "a.txt", *flags, "--html", "a.html", "--per-item", "a.csv")
    (totals,) = json.loads(result.stdout)
    keys = ("faulty_items", "omitted_facts", "unsupported_sentences", "faithfulness", "checker")
    assert [totals[key] for key in keys] == [1, 1, 0, 75, "doubter + values"]
    page = Path("a.html").read_text("utf-8")
    assert "searched for doubt" in page and 'title="doubt">perhaps<' in page
    assert "<b>doubt</b>: &lt;b&gt;" in page and "Nothing here tests" not in page
    assert ",flagged," in Path("a.csv").read_text() and ",passed," in Path("a.csv").read_text()
    tests = json.loads(cli("compare", "in.txt", "--a", "a.txt", "--b", "b.txt", *flags).stdout)
    assert (tests["faithfulness"]["mean_a"], tests["faithfulness"]["mean_b"]) == (75, 100)
    assert (
        "must be one of grammar, values" in cli("score", "in.txt", "a.txt", "--checker", "x").stderr
    )


def test_it_serves_realise_with_a_model_that_is_loaded_once(cli):
    model = load_system("model")
    assert dn.realise(model, [PLAN]) == ["Alby. Senn, perhaps. Tarn."]
    assert dn.realise(model, [PLAN], checker="doubter") == ["Alby. Senn. Tarn."]
    Path("in.txt").write_text(PLAN)
    result = cli("realise", "model", "in.txt", "--checker", "doubter", "--json", "--strict")
    assert json.loads(result.stdout)[0]["verdict"] == "passed" and not result.stderr
    with pytest.raises(dn.UserError, match="give beam to load_system"):
        dn.realise(model, [PLAN], beam=2)


def test_only_a_faulty_sentences_candidates_are_checked_and_each_by_itself():
    system, checker, plans = load_system("model"), Doubter(Context()), [parse_any_notation(PLAN)]
    (chosen,) = chosen_texts(system, checker, plans, system.write(plans))
    assert checker.seen == ["Alby. <i>Wend. Tarn.", *CHOICES[1], chosen.text]


def test_the_grammar_gives_a_verdict_on_each_fact_and_sentence():
    facts = {"type": "jug", "made_of": "tin", "original_location": "Kyoto"}
    nodes = (f"[__fact_{name} [__arg1 entity0 ] [__arg2 {v} ] ]" for name, v in facts.items())
    item = Item(parse_plan(f"[__content_plan {' '.join(nodes)} ]"), None)
    text = "This is a jug. It is made of clay."
    (checked,) = new_checker("grammar", Context()).check([item], [text])
    assert [each.stated for each in checked.facts] == [True, False, False]
    assert "clay" in text[slice(*checked.facts[1].span)] and checked.facts[2].span is None
    found = [(text[slice(*each.span)], each.supported) for each in checked.sentences]
    assert found == [("This is a jug", True), ("It is made of clay", False)]


def test_a_study_runs_with_it_or_without_and_the_chooser_scores_nothing():
    Path("own").mkdir()
    for split in ("train", "valid", "test"):
        Path(f"own/{split}.tsv").write_text(f"{PLAN}\tAlby. Senn. Tarn.")
    found = {}
    for name in (None, "doubter", "values"):
        config = RealisationConfig(system="scripted", shots="zero", choose_with=name)
        run = RealisationJob("cpu", load_corpus("own"), config).run(Store("results"))
        scores = run.scores["test"]
        found[name] = (
            run.items["test"][0]["output"],
            scores.get("checker"),
            scores.get("omitted_values"),
        )
    assert found == {
        None: ("Alby. <i>Wend. Tarn.", "values", 1),
        "doubter": ("Alby. Senn. Tarn.", "values", 0),
        "values": ("Alby. Senn, perhaps. Tarn.", None, None),
    }
    assert len(dn.results("results", mean=True)) == 3
