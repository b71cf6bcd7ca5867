"""Stored runs, their tables and the `structure` command, which all need the tiny encoder."""

import json
import shutil

import pytest
from click.testing import CliRunner

from discourse_nlg.analysis import document_scores
from discourse_nlg.cli import main
from discourse_nlg.common.errors import DataUnavailableError, UserError
from discourse_nlg.pipeline.treebanks import _ready_treebank
from discourse_nlg.plots import score_table
from discourse_nlg.structuring.config import SYSTEMS
from discourse_nlg.structuring.corpora.readers.dependencies import to_json_line
from discourse_nlg.structuring.systems import interface as systems
from discourse_nlg.structuring.systems import training
from discourse_nlg.structuring.systems.language_model import LanguageModel
from discourse_nlg.structuring.systems.saving import load_model
from discourse_nlg.study.jobs import structuring as structuring_runs
from discourse_nlg.study.jobs.structuring import StructuringJob, choose_treebank
from discourse_nlg.study.store import Store


@pytest.fixture
def job(tiny, toy_documents, tmp_path):
    folder = tmp_path / "toys"
    folder.mkdir()
    parts = {"train": toy_documents[:48], "dev": toy_documents[48:52], "test": toy_documents[52:]}
    for split, documents in parts.items():
        (folder / f"{split}.jsonl").write_text("\n".join(map(to_json_line, documents)))
    return lambda **changes: StructuringJob("cpu", tiny(treebank=str(folder), **changes))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "results")


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout


def test_every_system_is_stored_and_then_reused_without_its_weights(job, store, monkeypatch):
    own = {"lmd": {"short_documents": 3}, "pairwise_no_tree": {"tree_weight": 0}}
    jobs = [job(system=name, **own.get(name, {})) for name in SYSTEMS]
    runs = [each.run(store) for each in jobs]
    shutil.rmtree(store.root / "models")
    monkeypatch.setattr(training, "train", None)
    assert [each.run(store) for each in jobs] == runs
    assert job(seed=2).key not in store

    table = score_table(document_scores(runs, "test_short"))
    assert list(table["Documents"]) == [3 if name == "lmd" else 8 for name in SYSTEMS]
    treeless = {name for name, uas in zip(SYSTEMS, table["UAS"], strict=True) if uas == "–"}
    assert treeless == {"chance", "lmd", "pointer", "pointer_minilm", "pairwise_no_tree"}
    assert list(table["Blocked τ"]) == [
        f"{r.scores['test_short']['blocked_tau']:.1f}" for r in runs
    ]
    assert document_scores(runs, "test_short", shared=True)["id"].nunique() == 3
    with pytest.raises(ValueError, match="pools only"):
        document_scores(runs * 2, "test_short")
    assert "heads" not in runs[-1].items["test_short"][0]  # The gold tree is not passed on.


def test_the_commands_reproduce_a_stored_runs_scores_and_order_a_users_clauses(
    job, store, tmp_path
):
    job = job(epochs=12)
    scores = job.run(store).scores["test_short"]
    model, gold = store.model_folder(job.key), tmp_path / "toys" / "test.jsonl"
    (tmp_path / "predicted.jsonl").write_text(invoke("structure", model, gold, "--json"))
    rescored = json.loads(invoke("score-trees", gold, tmp_path / "predicted.jsonl", "--json"))
    assert rescored | {"documents": 8} == pytest.approx(scores)

    clauses = tmp_path / "clauses.txt"
    clauses.write_text("third third\r\n\r\nfourth fourth\r\nsecond second\r\nfirst first", "utf-16")
    assert invoke("structure", model, clauses).splitlines() == [
        "unit  head  text",
        "   4     1    first first",
        "   3     1    second second",
        "   1  root  third third",
        "   2     1    fourth fourth",
    ]


@pytest.mark.parametrize(("system", "method"), [("lmd", "order"), ("ti_lmd", "order_groups")])
def test_interrupted_decoding_carries_on_and_gives_the_same_answers(
    job, store, tmp_path, monkeypatch, system, method
):
    monkeypatch.setattr(systems, "_UNITS_PER_BATCH", 1)  # So each document is a batch.
    ordering, calls, stop_at = getattr(LanguageModel, method), [], None

    def watched(self, *arguments):
        if len(calls) == stop_at:
            raise KeyboardInterrupt
        calls.append(arguments[0])
        return ordering(self, *arguments)

    monkeypatch.setattr(LanguageModel, method, watched)
    whole = job(system=system).run(Store(tmp_path / "uninterrupted"))
    expected, stop_at = calls.copy(), 3
    calls.clear()
    with pytest.raises(KeyboardInterrupt):
        job(system=system).run(store)
    stop_at = None
    for file in store.work_folder(whole.key).glob("decoded/*"):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"seconds": 1000}))
    resumed = job(system=system).run(store)
    assert calls == expected
    assert resumed.items == whole.items
    assert resumed.timings["decoding"] > 3000
    assert not store.work_folder(whole.key).exists()


def test_a_batch_cut_short_by_a_kill_is_decoded_again(job, store):
    answers = job(system="uti").decode(store)
    (file,) = store.work_folder(job(system="uti").key).glob("decoded/*")
    file.write_bytes(file.read_bytes()[:-5])
    assert job(system="uti").decode(store) == answers


def test_an_edited_treebank_is_another_run(job, tmp_path):
    before, path = job().key, tmp_path / "toys" / "train.jsonl"
    path.write_text(path.read_text().replace("jug", "mug"))
    assert job().key != before


def test_the_dropout_search_trains_with_the_rate_of_least_development_loss(job, store):
    small = {"epochs": 1, "train_documents": 8}
    losses = {
        rate: job(dropout=rate, **small).train(store)[0]["dev_loss"]
        for rate in training.SEARCHED_DROPOUTS
    }
    searching = job(dropout=0.9, dropout_search=True, **small)
    assert searching.train(store)[0]["dev_loss"] == min(losses.values())
    assert load_model(store.model_folder(searching.key)).config.dropout == min(
        losses, key=losses.get
    )


def test_only_auto_falls_back_and_never_from_a_users_folder(tiny, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("DISCOURSE_NLG_DATA", str(tmp_path))
    _ready_treebank.cache_clear()
    assert choose_treebank(tiny(), "auto").treebank == "builtin"
    assert "using the built-in treebank" in capsys.readouterr().err
    with pytest.raises(DataUnavailableError):
        structuring_runs.load_treebank(choose_treebank(tiny(), "published"))
    with pytest.raises(UserError, match="or a folder of trees, not 'nowhere'"):
        structuring_runs.load_treebank(choose_treebank(tiny(treebank="nowhere"), "builtin"))


def test_cut_units_are_counted_for_a_users_treebank_only(job, tiny, store, toy_documents, capsys):
    job(unit_tokens=5).run(store)  # Three words, between the tokenizer's two marks.
    StructuringJob(
        "cpu",
        tiny(
            treebank="builtin", unit_tokens=3, train_documents=4, dev_documents=2, short_documents=2
        ),
    ).run(store)
    assert "are cut" not in capsys.readouterr().err
    job(unit_tokens=4).run(store)
    said = capsys.readouterr().err
    sets = {"training and development": toy_documents[:52], "test": toy_documents[52:]}
    for kind, documents in sets.items():
        words = [len(edu.split()) for document in documents for edu in document.edus]
        assert f"{words.count(3)} of {len(words)} {kind} units are cut to their first 4" in said
