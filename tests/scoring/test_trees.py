"""Outside systems' orders and trees are scored against the documents that they are for."""

import json
from pathlib import Path

import pytest

import discourse_nlg as dn
from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.study.store import read_run

# Under the rule li the list hangs from its first member, and under hirao it does not.
TREE = """(Root (span 1 4)
  (Nucleus (leaf 1) (rel2par span) (text _!Item {} is here.<S>_!))
  (Satellite (span 2 4) (rel2par elaboration)
    (Nucleus (leaf 2) (rel2par joint) (text _!It is red.<S>_!))
    (Nucleus (leaf 3) (rel2par joint) (text _!It is round.<S>_!))
    (Nucleus (leaf 4) (rel2par joint) (text _!It is old.<S>_!))))"""


@pytest.fixture(autouse=True)
def treebanks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, split in enumerate(("train", "dev", "test")):
        for folder, name, content in (
            ("trees", f"{number}.dis", TREE.format(number)),
            ("texts", f"{number}.txt", f"Item {number} is here. It is red. It is old."),
        ):
            Path(folder, split).mkdir(parents=True)
            Path(folder, split, name).write_text(content)


def perfect(gold, heads=None):
    record = json.loads(gold)
    order = list(range(1, len(record["edus"]) + 1))
    answer = {"id": record["id"], "order": order, "heads": heads or record["heads"]}
    Path("mine.jsonl").write_text(json.dumps(answer))
    return {"test_short": "mine.jsonl"}


def test_add_scores_against_the_rule_that_is_named(cli):
    files = perfect(*dn.convert("trees/test", "jsonl", rule="li"))
    command = ["add", "Mine", "test_short=mine.jsonl", "--treebank", "trees"]
    run = cli(*command, "--rule", "li").stdout.strip()
    dn.add("Mine", files, treebank="trees")
    uas = dn.results("results").set_index("run").uas
    assert uas.pop(Path(run).name) == 100 > uas.item()
    assert cli("rescore").stdout.endswith("same 2\n")

    assert dn.compare_trees("trees/test", run, "mine.jsonl", "li").loc["uas", "mean_a"] == 100
    with pytest.raises(dn.UserError, match="another --rule"):
        dn.compare_trees("trees/test", run, "mine.jsonl")


def test_a_stored_run_is_refused_for_other_documents_with_its_ids():
    run = dn.add("Mine", perfect(*dn.convert("trees/test", "jsonl")), treebank="trees")
    Path("2.dis").write_text(TREE.format("ten"))
    with pytest.raises(dn.UserError, match="has other text than the gold"):
        dn.compare_trees("2.dis", run, "mine.jsonl")
    Path("2.dis").replace("trees/test/2.dis")
    with pytest.raises(dn.UserError, match="another version of the trees data"):
        dn.compare_trees("trees/test", run, "mine.jsonl")


def test_plain_texts_get_no_uas():
    dn.export("data", treebank="texts")
    gold = "data/test_short.jsonl"
    run = dn.add("Mine", perfect(Path(gold).read_text(), heads=[0, 1, 2]), treebank="texts")
    assert list(dn.compare_trees(gold, run, "mine.jsonl").index) == [
        "blocked_tau",
        "tau",
        "pos",
        "pmr",
    ]
    scores = dn.score_trees(gold, "mine.jsonl")
    assert (scores["tau"], scores["uas"]) == (100, None)


@pytest.mark.slow
@pytest.mark.published
@pytest.mark.parametrize("treebank", ["scidtb", "gum"])
def test_a_shipped_run_is_accepted_for_its_exported_documents(treebank):
    dn.export("data", treebank=treebank)
    (run,) = STORED_RESULTS.glob(f"runs/structuring/{treebank}-pointer-100-seed1-*")
    tau = dn.compare_trees("data/test_short.jsonl", run, run).loc["tau", "mean_a"]
    assert tau == pytest.approx(read_run(run).scores["test_short"]["tau"])


def test_a_treebank_is_the_same_however_its_path_is_written(tmp_path, monkeypatch):
    (gold,) = dn.convert("trees/test", "jsonl")
    run = dn.add("Mine", perfect(gold), treebank="trees").resolve()
    other = perfect(gold, heads=[2, 0, 2, 2])
    with pytest.raises(dn.UserError, match="already holds other outputs"):
        dn.add("Mine", other, treebank="./trees/")
    second = dn.add("Mine", other, treebank=tmp_path / "trees", seed=2).resolve()
    monkeypatch.chdir("trees")
    assert dn.compare_trees("test", [run, second], run).loc["uas", "mean_b"] == 100
