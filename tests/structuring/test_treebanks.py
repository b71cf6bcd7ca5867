import json

import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.structuring.config import StructuringConfig
from discourse_nlg.structuring.corpora import treebanks
from discourse_nlg.structuring.corpora.readers import as_document
from discourse_nlg.structuring.documents import is_projective


def write_trees(path, sizes, prefix="d"):
    path.parent.mkdir(exist_ok=True)
    records = [
        {"id": f"{prefix}{i}", "edus": ["a"] * size, "heads": list(range(size))}
        for i, size in enumerate(sizes)
    ]
    path.write_text("\n".join(map(json.dumps, records)))


def counts(treebank):
    return [len(documents) for documents in treebank.sets.values()]


def ids(documents):
    return [document.id for document in documents]


def test_a_large_folder_is_split_into_the_papers_sizes(tmp_path, monkeypatch):
    monkeypatch.setattr(treebanks, "PAPER_SIZES", {"dev": (10, 5), "test": (20, 10)})
    write_trees(tmp_path / "all.jsonl", [34] * 400 + [35] * 60)
    treebank = treebanks.from_folder(tmp_path, "hirao")
    assert counts(treebank) == [370, 10, 5, 20, 10]
    assert len({name for part in treebank.sets.values() for name in ids(part)}) == 415


def test_a_small_folder_holds_out_a_tenth_twice_and_says_what_it_drops(tmp_path, capsys):
    write_trees(tmp_path / "test.jsonl", [5] * 30 + [1] + [40] * 90)
    assert counts(treebanks.from_folder(tmp_path, "hirao")) == [24, 3, 30, 3, 60]
    assert "1 of 121 trees are left out" in capsys.readouterr().err


def test_the_users_lists_decide_and_their_mistakes_are_named(tmp_path):
    write_trees(tmp_path / "all.jsonl", [3, 3, 3, 40])
    (tmp_path / "train.txt").write_text("d2\r\n\r\ntrees\\d0.dis\r\n", encoding="utf-16")
    (tmp_path / "Dev.TXT").write_text("d1")
    (tmp_path / "test.txt").write_text("d3")
    sets = treebanks.from_folder(tmp_path, "hirao").sets
    assert list(map(ids, sets.values())) == [["d0", "d2"], ["d1"], [], [], ["d3"]]
    for text, cause in [("d3\nd9", "line 2: no tree has the id 'd9'"), ("d1", "also in dev")]:
        (tmp_path / "test.txt").write_text(text)
        with pytest.raises(UserError, match=rf"test\.txt.*{cause}"):
            treebanks.from_folder(tmp_path, "hirao")


def test_subfolders_or_files_named_for_a_split_decide(tmp_path):
    write_trees(tmp_path / "train" / "x.jsonl", [3, 3], "t")
    write_trees(tmp_path / "dev.jsonl", [3], "v")
    assert counts(treebanks.from_folder(tmp_path, "hirao")) == [2, 1, 0, 0, 0]


def test_long_trees_need_cutting_and_their_parts_stay_in_one_split(tmp_path):
    span = "( Nucleus " + "( Nucleus (text _!a._!) )" * 20 + ")"
    for number in range(10):
        (tmp_path / f"{number}.dis").write_text(f"( Root {span} {span} )")
    with pytest.raises(UserError, match="'subtrees'"):
        treebanks.from_folder(tmp_path, "li")
    treebank = treebanks.from_folder(tmp_path, "li", subtrees=True)
    assert counts(treebank) == [16, 2, 1, 2, 1]


def test_samples_nest_and_only_the_training_one_follows_the_seed(tmp_path):
    write_trees(tmp_path / "all.jsonl", [5] * 100)
    treebank = treebanks.from_folder(tmp_path, "hirao")
    whole = treebank.training(StructuringConfig())
    assert treebank.training(StructuringConfig(train_share=0.5)) == whole[:40]
    assert treebank.training(StructuringConfig(train_share=0.5, train_documents=20)) == whole[:10]
    assert treebank.training(StructuringConfig(seed=2)) != whole
    samples = [treebank.held_out(StructuringConfig(seed=s, short_documents=3)) for s in (1, 2)]
    assert samples[0] == samples[1]
    assert {name: len(part) for name, part in samples[0].items()} == {"test_short": 3}


def test_a_changed_tree_changes_a_checksum(tmp_path):
    checksums = []
    for size in (5, 5, 6):
        write_trees(tmp_path / "all.jsonl", [5] * 9 + [size])
        checksums.append(treebanks.from_folder(tmp_path, "hirao").checksums)
    assert checksums[0] == checksums[1] != checksums[2]


@pytest.mark.published
def test_scidtb_has_its_published_splits_and_no_sentence_marks():
    treebank = treebanks.scidtb()
    assert counts(treebank) == [743, 154, 0, 151, 1]
    assert not any("<S>" in edu for part in treebank.sets.values() for d in part for edu in d.edus)


@pytest.mark.published
def test_gum_is_cut_within_its_splits():
    trees = [tree for _, tree in treebanks.gum_trees()]
    assert (len(trees), sum(map(len, trees))) == (237, 30_165)
    for rule, crossing in [("hirao", 196), ("li", 0)]:
        assert sum(not is_projective(as_document(tree, rule)) for tree in trees) == crossing
    split_of = {}
    for name, documents in treebanks.gum("hirao").sets.items():
        fewest, most = treebanks.LONG if name.endswith("long") else treebanks.SHORT
        assert documents
        for document in documents:
            assert fewest <= len(document) <= most
            assert split_of.setdefault(document.id.split(":")[0], name[:3]) == name[:3]
