"""A user's folder: which files are documents, which split each is in, and what is said of them."""

import json

import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.structuring.corpora.readers import read_documents
from discourse_nlg.structuring.corpora.treebanks import from_folder

SPLITS = ("train", "dev", "test")
TITLES = [f"story_{letter}" for letter in "abcdefghijklmnopqrst"]


def write(folder, name, units=2, text=None):
    """A document whose text starts with its file's name. JSON Lines gets two."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    edus = [f"{text or name} is here."] + ["It goes on."] * (units - 1)
    if path.suffix == ".jsonl":
        records = [{"id": number, "edus": edus, "heads": [*range(units)]} for number in (1, 2)]
        path.write_text("\n".join(map(json.dumps, records)))
    elif path.suffix == ".dis":
        path.write_text(f"( Root {' '.join(f'( Nucleus (text _!{edu}_!) )' for edu in edus)} )")
    else:
        path.write_text("\n\n".join(edus))


def files_by_split(folder, names=()):
    for name in names:
        write(folder, name)
    sets = from_folder(folder, "li").sets
    return [
        {document.edus[0].split(" is ")[0] for document in sets[name]}
        for name in ("train", "dev_short", "test_short")
    ]


@pytest.mark.parametrize(
    "words", [SPLITS, ("TRAINING", "Development", "TESTING"), ("trainset", "valid", "TestData")]
)
@pytest.mark.parametrize(
    "layout",
    [
        *("{}/a.dis", "data/{}/a.dis", "train_test_split/{}/news/a.dis", "en-{}/a.dis"),
        *("{}/driving_test.dis", "{}/a.txt", "{}.txt", "data/en_{}.txt", "{}_01.dis"),
        *("wsj_{}.dis", "en_{}.jsonl", "data/{}-00000-of-00001.jsonl", "eng.rst.{}.v2.jsonl"),
    ],
)
def test_the_users_splits_are_followed(tmp_path, layout, words):
    names = [layout.format(word) for word in words]
    assert files_by_split(tmp_path, names) == [{name} for name in names]


@pytest.mark.parametrize("suffix", [".dis", ".txt"])
@pytest.mark.parametrize("layout", ["{}.txt", "splits/{}.ids", "data/en_{}_files.txt"])
def test_lists_are_found_wherever_they_are(tmp_path, layout, suffix):
    names = [f"data/{name}{suffix}" for name in "abc"]
    for word, name in zip(("training", "val", "test"), "abc", strict=True):
        (path := tmp_path / layout.format(word)).parent.mkdir(exist_ok=True)
        path.write_text(f"{name}\n")
    assert files_by_split(tmp_path, names) == [{name} for name in names]


def test_a_text_is_not_taken_for_a_list(tmp_path):
    (tmp_path / "train.txt").write_text("今天下雨了。\n\n我们在家。", "utf-8")
    (tmp_path / "dev.txt").write_text("test\n\nThat was its title.\n\nThis is its end.")
    assert files_by_split(tmp_path, ["test.txt"]) == [{"今天下雨了。"}, {"test"}, {"test.txt"}]


def test_a_linked_split_is_read(tmp_path):
    write(tmp_path, "elsewhere/c.dis")
    (tmp_path / "trees").mkdir()
    (tmp_path / "trees" / "test").symlink_to(tmp_path / "elsewhere")
    assert files_by_split(tmp_path / "trees", ["train/a.dis", "dev/b.dis"])[2] == {
        "elsewhere/c.dis"
    }


def test_a_missing_dev_split_is_drawn_from_training_alone(tmp_path, capsys):
    training = {f"TRAINING/{title}.dis" for title in TITLES}
    train, dev, test = files_by_split(tmp_path, [*training, "TEST/x.dis"])
    assert (train | dev, len(train), len(dev), test) == (training, 18, 2, {"TEST/x.dis"})
    assert "drawn from the training documents" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".dis", ".txt"])
@pytest.mark.parametrize("wrapper", ["", "test_corpus/", "data/train/"])
def test_a_word_in_a_title_is_no_split(tmp_path, capsys, suffix, wrapper):
    titles = [*TITLES[:15], "contest", "train_crash", "driving_test", "test", "dev_diary"]
    found = files_by_split(tmp_path, [wrapper + title + suffix for title in titles])
    assert list(map(len, found)) == [16, 2, 2]
    assert "split at random" in capsys.readouterr().err


MANY = [f"{title}.dis" for title in TITLES]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([*MANY, "test/x.dis"], "test/x.dis seems to be in a split"),
        ([*MANY, "en_test.jsonl"], "en_test.jsonl seems to be in a split"),
        ([*MANY, "wsj_test_1.dis", "wsj_test_2.dis"], "story_a.dis is in none"),
        ([*MANY, "test_x.dis", "test_y.dis", "test_z.dis"], "story_a.dis is in none"),
        (["train/a.dis", "gold/b.dis"], "gold/b.dis is in none"),
        (["train/a.dis", "held-out/b.dis"], "could be dev or test"),
        (["train/a.dis", "train/test/b.dis", "dev/c.dis"], "could be test or train"),
        (["train_dev.jsonl", "test.jsonl"], "could be dev or train"),
        ([f"data/test/{name}" for name in MANY], "none is in training"),
        (["en_test.jsonl", "de/test/a.dis"], "none is in training"),
        (["dev/a.dis", "test/b.dis"], "the train split has no document"),
        ([*MANY, "splits.json"], "splits.json: seems to give splits"),
        ([*MANY, "test.csv"], "test.csv: seems to give splits"),
    ],
)
def test_partial_or_ambiguous_splits_are_refused(tmp_path, names, cause):
    with pytest.raises(UserError, match=cause):
        files_by_split(tmp_path, names)


@pytest.mark.parametrize("suffix", [".dis", ".txt"])
def test_files_about_the_folder_are_no_documents(tmp_path, suffix):
    names = [f"{split}/a{suffix}" for split in SPLITS]
    about = ["README.txt", "LICENSE", "train/Licence-CC.txt", "metadata.jsonl", "train.py"]
    for name in [*about, f".ipynb_checkpoints/a{suffix}", f"test/._a{suffix}"]:
        write(tmp_path, name)
    (tmp_path / "metadata.json").write_bytes(b"\xff")
    (tmp_path / "train" / "counts.json").write_text('{"root": "/data", "documents": [1]}')
    assert files_by_split(tmp_path, names) == [{name} for name in names]
    if suffix == ".dis":
        assert len(read_documents(tmp_path)) == 3


def test_a_damaged_json_tree_is_not_taken_for_another_file(tmp_path):
    write(tmp_path, "a.dis")
    (tmp_path / "b.json").write_text('{"root": [{"id": 1,')
    with pytest.raises(UserError, match=r"b\.json, line 1: not valid JSON"):
        read_documents(tmp_path)


def test_what_is_left_out_is_counted_by_its_cause(tmp_path, capsys):
    for number in range(100):
        write(tmp_path, f"train/{number:02}.dis", units=34 if number < 2 else 35)
    assert len(files_by_split(tmp_path, ["dev/a.dis", "test/b.dis", "spare/c.dis"])[0]) == 2
    stray, long = capsys.readouterr().err.splitlines()
    assert "1 of 103 trees are left out, such as 'c': they are in no split" in stray
    assert "98 of 103 trees are left out, such as '02': they are too long to train on" in long


@pytest.mark.parametrize("split", ["dev", "test"])
def test_a_held_out_document_that_is_also_in_training_is_named(tmp_path, capsys, split):
    files_by_split(tmp_path, ["train/a.dis", "dev/b.dis", "test/c.dis"])
    assert capsys.readouterr().err == ""
    write(tmp_path, f"{split}/copy.dis", text="Train / A.dis")
    files_by_split(tmp_path)
    message = capsys.readouterr().err
    assert f"1 of 2 {split} documents are also in training" in message
    assert "'copy' has the text of 'a'" in message


def test_lines_that_state_their_split_are_followed(tmp_path):
    def lines(*splits):
        records = (
            {"id": n, "edus": [f"{s} is here.", "On."], "heads": [0, 1], "split": s}
            for n, s in enumerate(splits)
        )
        (tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, records)))

    lines("train", "Validation", "test")
    assert files_by_split(tmp_path) == [{"train"}, {"Validation"}, {"test"}]
    lines("train", "other")
    with pytest.raises(UserError, match="line 2: its 'split' must be train, dev or test"):
        files_by_split(tmp_path)


def test_plural_folders_are_splits(tmp_path):
    names = ["trains/a.dis", "dev/b.dis", "tests/c.dis"]
    assert files_by_split(tmp_path, names) == [{name} for name in names]


def test_splits_inside_a_word_are_refused(tmp_path):
    with pytest.raises(UserError, match="seems to name a split"):
        files_by_split(tmp_path, ["entrain.dis", "endev.dis", "entest.dis"])
