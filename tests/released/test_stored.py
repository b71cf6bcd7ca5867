"""What commit fbeb4ce stored opens whole. `make_stored.py` says how the files were made."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors import safe_open

from discourse_nlg.study import Store

STORED = Path(__file__).with_name("stored")
COMMANDS = json.loads((STORED / "commands.json").read_text())


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("command", COMMANDS["outputs"])
def test_a_saved_model_gives_the_same_outputs(cli, command):
    assert cli(*command.split()).stdout == COMMANDS["outputs"][command]


@pytest.mark.parametrize("command", COMMANDS["studies"])
def test_a_run_and_its_weights_are_found(cli, command):
    assert json.loads(cli(*command.split(), "--dry-run", "--json").stdout)["done"] == 1
    assert "keeps nothing" not in cli(*command.split()).stderr


def test_the_runs_scores_are_reproduced(cli):
    assert cli("rescore").stdout.endswith("same 2\n")


def test_a_stored_model_serves_a_run_with_another_beam(cli):
    (command,) = (each for each in COMMANDS["studies"] if "rststruct" in each)
    assert cli(*command.split(), "-p", "beam", 1).exit_code == 0
    first, second = Store("results").runs("realisation")
    assert first.curve == second.curve, "their times differ if each was trained"


def test_a_checkpoint_is_resumed(cli):
    (path,) = Path().rglob("checkpoint.safetensors")
    with safe_open(path, "numpy") as checkpoint:
        begun = json.loads(checkpoint.metadata()["curve"])
    assert cli(*COMMANDS["unfinished"].split()).exit_code == 0
    (curve,) = (run.curve for run in Store("results").runs("realisation") if len(run.curve) == 3)
    assert curve[:2] == begun, "the times differ if these epochs were trained again"
