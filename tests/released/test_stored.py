"""What each release stored opens whole. `make_stored.py` and `make_saved.py` made the files."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors import safe_open

from discourse_nlg.study import Store

STORED = Path(__file__).with_name("stored")
COMMANDS = json.loads((STORED / "commands.json").read_text())
OUTPUTS = COMMANDS["outputs"]  # Of fbeb4ce.
for commit in ("65373ec", "0f066d0"):
    OUTPUTS |= json.loads((STORED / commit / "outputs.json").read_text())


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    monkeypatch.setenv("DISCOURSE_NLG_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def run(cli):
    def succeeded(command):
        result = cli(*command.split())
        assert result.exit_code == 0, result.stderr
        return result

    return succeeded


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_saved_model_gives_the_same_outputs(run, command):
    # A text from triples is now written again if it is false, as these tiny models' are.
    unrepaired = " --checker values" if "triples" in command else ""
    assert run(command + unrepaired).stdout == OUTPUTS[command]


@pytest.mark.parametrize("command", COMMANDS["studies"])
def test_a_run_and_its_weights_are_found(run, command):
    assert json.loads(run(f"{command} --dry-run --json").stdout)["done"] == 1
    assert "keeps nothing" not in run(command).stderr


def test_the_runs_scores_are_reproduced(run):
    assert run("rescore").stdout.endswith("same 2\n")


def test_a_stored_model_serves_a_run_with_another_beam(run):
    (command,) = (each for each in COMMANDS["studies"] if "rststruct" in each)
    run(f"{command} -p beam 1")
    first, second = Store("results").runs("realisation")
    assert first.curve == second.curve, "their times differ if each was trained"


def test_a_checkpoint_is_resumed(run):
    (path,) = Path().rglob("checkpoint.safetensors")
    with safe_open(path, "numpy") as checkpoint:
        begun = json.loads(checkpoint.metadata()["curve"])
    run(COMMANDS["unfinished"])
    (curve,) = (each.curve for each in Store("results").runs("realisation") if len(each.curve) == 3)
    assert curve[:2] == begun, "the times differ if these epochs were trained again"
