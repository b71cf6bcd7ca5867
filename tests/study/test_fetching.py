import fnmatch

import pytest

from discourse_nlg.study import fetching
from discourse_nlg.study.grids.expansion import Study


@pytest.mark.parametrize("profile", ["demo", "cpu", "paper"])
def test_fetch_gets_every_model_that_a_profiles_runs_load(cli, monkeypatch, profile):
    asked = {}
    monkeypatch.setattr(fetching, "fetch_corpora", lambda folder: (0, folder))
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download",
        lambda name, allow_patterns: asked.update({name: allow_patterns}),
    )
    assert cli("fetch", "--models", "--profile", profile).exit_code == 0
    assert {name for job in Study(profile, "builtin", {}).jobs for name in job.pretrained} <= {
        *asked
    }
    assert ("facebook/bart-base" in asked) == (profile == "cpu")

    needed = {"vocab.json", "merges.txt", "spiece.model", "model-00001-of-00002.safetensors"}
    files = [*needed, "pytorch_model.bin", "onnx/model.onnx"]
    for patterns in asked.values():
        assert {file for pattern in patterns for file in fnmatch.filter(files, pattern)} == needed
