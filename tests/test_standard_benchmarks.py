"""WebNLG, E2E and NeurIPS as they are published, against the published figures."""

import os
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import discourse_nlg as dn
from discourse_nlg.analysis import (
    ALL_DATA,
    T5_BASE,
    webnlg_fault_figures,
    webnlg_figures,
    webnlg_output_figures,
)
from discourse_nlg.analysis.claims.benchmarks import plan_pairs
from discourse_nlg.common import STORED_RESULTS
from discourse_nlg.common.downloads import published_files
from discourse_nlg.common.errors import UserError
from discourse_nlg.experiments.webnlg import our_runs, published_scores, texts_by_system, texts_in
from discourse_nlg.experiments.webnlg_faults import SYSTEMS, unseen_cases
from discourse_nlg.experiments.webnlg_outputs import overall_bleu
from discourse_nlg.pipeline.treebanks import TREEBANKS
from discourse_nlg.realisation import RealisationConfig, load_corpus
from discourse_nlg.realisation.corpora.sampling import draw_sample, rows_to_learn
from discourse_nlg.realisation.corpora.webnlg import webnlg_items
from discourse_nlg.realisation.systems import fitting
from discourse_nlg.realisation.systems.sentences import system as sentences
from discourse_nlg.study import Store
from discourse_nlg.study.grids import realisation_config
from discourse_nlg.study.grids.expansion import Study
from discourse_nlg.study.identity import digest

published = pytest.mark.published


def sample(**changes):
    config = realisation_config("cpu", shots="zero", portion=1, **changes)
    return draw_sample(load_corpus("webnlg"), config)


@published
def test_exported_plans_give_t5_small_its_published_bleu(tmp_path):
    dn.export(tmp_path, "webnlg", portion=1)
    (path,) = published_files(["graph2text/generated_outputs/webnlg-all-t5-small.txt"])
    lines, stored = path.read_text("utf-8").splitlines(), webnlg_figures()["outputs"]["t5-small"]
    (tmp_path / "out.txt").write_text("\n".join(lines[971:]), "utf-8")
    scores = dn.score(tmp_path / "plans/unseen.tsv", tmp_path / "out.txt", corpus_folder="webnlg")
    assert scores.bleu[0] == stored["unseen"]["bleu"] == pytest.approx(45.37, abs=0.1)
    assert published_scores("t5-small") == stored
    assert stored["seen"]["bleu"] == pytest.approx(65.05, abs=0.1)


@pytest.mark.slow
def test_tgen_gets_its_published_bleu_from_e2es_own_files():
    data = Path(os.environ.get("DISCOURSE_NLG_DATA", "absent"))
    if not (data / "e2e").is_dir():
        pytest.skip("needs the E2E data in DISCOURSE_NLG_DATA")
    outputs = data / "e2e-eval/system_outputs/primary/tgen.tsv"
    assert dn.score(data / "e2e/testset_w_refs.csv", outputs, lowercase=True).bleu[0] == 65.93


@published
def test_no_run_but_the_ceiling_gets_a_human_order_and_that_is_not_scored_against_its_text():
    entries = load_corpus("webnlg").tests["seen"]

    def human_share(rows):
        long = {line: item for line, item in rows.items() if len(item.plan.facts) >= 5}
        return sum(
            item.plan.facts in [plan.facts for plan in entries[line - 1].text_plans if plan]
            for line, item in long.items()
        ) / len(long)

    plain, planned = sample(shuffle_facts=True), sample()
    assert human_share(plain.tests["seen"]) < 0.05 < human_share(planned.tests["seen"]) < 0.6
    assert [item.text for item in plain.train] == [item.text for item in planned.train]
    assert not any(item.plan.relation_names for item in plain.train)
    for line, item in sample(human_plans=True).tests["seen"].items():
        entry = entries[line - 1]
        source = entry.texts[entry.text_plans.index(item.plan)]
        assert Counter(entry.texts) - Counter(item.texts) == {source: 1}


@published
def test_other_plans_replace_their_share_of_the_human_ones_and_keep_the_facts():
    corpus, config = load_corpus("webnlg"), realisation_config("cpu", other_plans=0.6)
    rows = [row for row in corpus.train if len(row.plan.facts) == 4][:2000]
    learned = rows_to_learn(rows, corpus, config)
    assert learned == rows_to_learn(rows, corpus, config)
    kinds = Counter()
    for old, new in zip(rows, learned, strict=True):
        assert (new.text, Counter(new.plan.facts)) == (old.text, Counter(old.plan.facts))
        is_predicted = new.plan == corpus.planner.plan(old.plan.facts)
        kinds["human" if new is old else "predicted" if is_predicted else "shuffled"] += 1
    assert kinds["human"] == 800 and kinds["predicted"] == pytest.approx(600, abs=50)


def test_other_plans_are_refused_without_a_planner(museum):
    with pytest.raises(UserError, match="'other_plans' needs triples with human plans"):
        rows_to_learn(museum.train, museum, realisation_config("cpu", other_plans=0.5))


@published
def test_the_corpus_for_tuning_has_no_test_entry_and_trains_on_no_unseen_category():
    tuning = load_corpus("webnlg_dev")
    allowed = {*webnlg_items("train"), *webnlg_items("dev")}
    assert all(item in allowed for rows in tuning.tests.values() for item in rows)
    texts = {item.text for item in tuning.train + tuning.validation}
    # WebNLG files a single fact, such as a country's capital, under several categories.
    longer = (item for item in allowed if len(item.plan.facts) > 1)
    learned = {item.category for item in longer if texts.intersection(item.texts)}
    seen = {item.category for item in tuning.tests["seen"]}
    assert len(seen) == 7 and learned == seen - {"City"}  # A city's entries have one fact each.
    assert learned.isdisjoint(item.category for item in tuning.tests["unseen"])


@published
def test_the_treebanks_have_their_published_sizes():
    sizes = {name: len(some) for name, some in TREEBANKS["neurips"]("hirao").sets.items() if some}
    assert sizes == {"train": 2427, "dev_short": 408, "test_short": 377}
    assert len(TREEBANKS["webnlg"]("hirao").sets["train"]) > 10_000


@published
def test_a_study_of_either_benchmark_has_its_own_grid():
    def systems(corpus, *only):
        return Counter(job.config.system for job in Study("cpu", corpus, {}, only).jobs)

    assert systems("auto", "treebank=neurips") == {"chance": 1, "pointer": 3, "pairwise": 3}
    assert systems("webnlg", "part=realisation") == {"sentences": 3 * 6 + 5}
    assert systems("webnlg", "part=structuring")["depstructurer"] == 6


@published
@pytest.mark.parametrize(("corpus", "only"), [("auto", ["treebank=neurips"]), ("webnlg", [])])
def test_every_run_of_either_benchmark_ships_with_the_book(corpus, only):
    keys = [job.key for job in Study("cpu", corpus, {}, only).jobs]
    assert [key.name for key in keys if key not in Store(STORED_RESULTS)] == []


@published
def test_one_realise_plans_and_writes_a_users_triples(tiny_settings, tmp_path, monkeypatch):
    dn.train("realiser", tmp_path / "m", corpus="webnlg", **tiny_settings)
    monkeypatch.setattr(sentences, "decode", lambda _, inputs, _kept: inputs)
    monkeypatch.setattr(sentences, "best_texts", lambda _, source: [source])
    triples = ["Łódź | country | Poland", "Ada | birthPlace | Łódź"]
    (tmp_path / "t.txt").write_text(
        f"{' && '.join(triples)}\n{' && '.join(triples[::-1])}", "utf-8"
    )
    first, second = dn.realise(tmp_path / "m", tmp_path / "t.txt", checker="values")
    assert first == second and "Ada | birth place | Łódź and Łódź | country | Poland." in first


@published
def test_train_gives_webnlg_the_recipe_that_suits_its_length(tmp_path, monkeypatch):
    def settings(**parameters):
        def stop(corpus, config, *_):
            raise StopIteration(config)

        monkeypatch.setattr(fitting, "fit_and_save", stop)
        with pytest.raises(StopIteration) as stopped:
            dn.train("realiser", tempfile.mkdtemp(dir=tmp_path), corpus="webnlg", **parameters)
        return stopped.value.value

    base = {"row_budget": 34000, "model": "google-t5/t5-base", "learning_rate": 0.0003}
    for control, printed in {ALL_DATA: {"row_budget": 85000}, T5_BASE: base}.items():
        long = replace(settings(portion=100, **printed), max_validation_rows=None, keep_case=False)
        assert long == RealisationConfig(**our_runs()[control][1].key.config)
    assert settings(portion=100, epochs=2, dropout=0.2).dropout == 0.2
    for short in (settings(), settings(portion=100), settings(epochs=5)):
        assert (short.clean_texts, short.other_plans, short.dropout) == (True, 0, 0)


@published
def test_bleu_on_all_categories_is_the_published_one_and_covers_todays_runs():
    stored = webnlg_output_figures()["bleu"]
    assert stored["t5-small"] == pytest.approx(56.34, abs=0.1)
    assert stored["t5-large"] == pytest.approx(59.70, abs=0.1)
    for control in (ALL_DATA, T5_BASE):
        assert overall_bleu([texts_in(our_runs()[control][1])]) == stored[control]


@published
def test_the_stored_faults_are_those_of_todays_texts():
    texts, stored = texts_by_system(), webnlg_fault_figures()["systems"]
    assert {name: own["digest"] for name, own in stored.items()} == {
        name: digest(unseen_cases(texts[name])) for name in SYSTEMS
    }


def test_a_plan_is_ahead_if_it_omits_less_or_scores_more_and_pairs_share_a_precision():
    def run(omitted, bleu, precision="fp32"):
        rows = [{"line": line, "omitted_values": n} for line, n in enumerate(omitted)]
        key = SimpleNamespace(name="run")
        scores = {"seen": {"bleu": bleu + 5}, "unseen": {"bleu": bleu - 5}}
        return SimpleNamespace(items={"seen": rows}, scores=scores, precision=precision, key=key)

    planned, plain = (
        {1: run([0, 1], 52), 2: run([0, 0], 0, "bf16")},
        dict.fromkeys((1, 2), run([1, 1], 50)),
    )
    for metric, expected in (("omitted_values", (50, 100, 50)), ("bleu", (52, 50, 2))):
        (pair,) = plan_pairs(metric, planned, plain)
        assert (pair.favoured, pair.rival, pair.difference.difference) == expected
