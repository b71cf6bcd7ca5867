import json
import os
from dataclasses import replace

import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.study.identity import RunKey
from discourse_nlg.study.provenance import model_checksums
from discourse_nlg.study.store import Run, Store, read_run

KEY = RunKey("realisation", "label", "demo", "builtin", {"seed": 1}, {"train": "abc"}, 1)
RUN = Run(KEY, [{"epoch": 1}], {"training": 1.5}, {"dev": {"n": 1}}, {"dev": [{"output": "ø"}]}, {})


def test_a_run_comes_back_whole_and_the_first_copy_stands(tmp_path):
    store = Store(tmp_path)
    store.put(RUN)
    store.put(replace(RUN, curve=[]))
    assert list(store.runs("realisation")) == [store.get(KEY)] == [RUN]
    assert not store.work_folder(KEY).exists()


@pytest.mark.parametrize(
    "change",
    [
        {"profile": "cpu"},
        {"corpus": "published"},
        {"config": {"seed": 2}},
        {"data": {"train": "abd"}},
        {"recipe": 2},
    ],
)
def test_any_change_of_identity_is_another_run(tmp_path, change):
    Store(tmp_path).put(RUN)
    assert replace(KEY, **change) not in Store(tmp_path)


def test_a_local_model_is_known_by_its_weights(tmp_path):
    (tmp_path / "model.safetensors").write_text("before")
    os.utime(tmp_path / "model.safetensors", (0, 0))
    before = model_checksums(str(tmp_path))
    (tmp_path / "model.safetensors").write_text("after")
    assert model_checksums(str(tmp_path)) != before


def test_a_damaged_or_newer_run_is_refused_by_name(tmp_path):
    Store(tmp_path).put(RUN)
    folder = Store(tmp_path).run_folder(KEY)
    (folder / "items.json.gz").write_bytes((folder / "items.json.gz").read_bytes()[:20])
    with pytest.raises(UserError, match=f"{KEY.name}: not a readable stored run"):
        read_run(folder)
    (folder / "run.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(UserError, match="format 99"):
        read_run(folder)


def test_only_the_wanted_runs_are_read_but_an_unreadable_key_is_never_passed_over(tmp_path):
    store, other = Store(tmp_path), replace(KEY, profile="cpu")
    store.put(RUN)
    store.put(replace(RUN, key=other))
    (store.run_folder(other) / "items.json.gz").unlink()
    assert list(store.runs("realisation", lambda key: key.profile == "demo")) == [RUN]
    (store.run_folder(other) / "run.json").write_text("{")
    with pytest.raises(UserError, match=r"run\.json is damaged"):
        list(store.runs("realisation", lambda key: key.profile == "demo"))
