"""`train` when it is interrupted, started twice, or short of space."""

import json
import resource
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from safetensors.numpy import load_file

import discourse_nlg as dn
from discourse_nlg.api import training as front
from discourse_nlg.realisation.systems import fitting as realiser_fitting
from discourse_nlg.realisation.systems import training as realiser_training
from discourse_nlg.structuring.systems import fitting as structurer_fitting
from discourse_nlg.structuring.systems import training as structurer_training

STEPS = {
    "realiser": (realiser_training, "training_step"),
    "structurer": (structurer_training, "_take_step"),
}
SCORING = {
    "realiser": (realiser_fitting, "write_tests"),
    "structurer": (structurer_fitting, "predict_tests"),
}


@pytest.fixture(params=STEPS)
def kind(request):
    return request.param


@pytest.fixture
def settings(kind, tiny_settings, tiny, tmp_path, monkeypatch):
    """One epoch of several steps, with dropout, so that the random numbers matter."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", "0")
    if kind == "realiser":
        own = tiny_settings | {"corpus": "builtin", "max_test_rows": 1}
    else:
        own = {"treebank": "builtin", "encoder": tiny().encoder, "width": 16, "averaging": 0.9}
        own |= {"train_documents": 12, "dev_documents": 2}
        own |= {"short_documents": 2, "long_documents": 1}
    return own | {"epochs": 1, "batch_size": 2, "dropout": 0.2}


@pytest.fixture
def train(kind, settings, monkeypatch):
    """Trains, doing `then` before step number `at`, and returns how many steps it took."""
    module, name = STEPS[kind]
    real = getattr(module, name)

    def run(folder="m", at=None, then=None, **changes):
        steps = count()

        def step(*arguments):
            if next(steps) == at:
                then()
            return real(*arguments)

        monkeypatch.setattr(module, name, step)
        dn.train(kind, folder, **settings | changes)
        return next(steps)

    return run


def interrupt(*_):
    raise KeyboardInterrupt


def saved(folder):
    """Every weight, bit for bit, and the curve without its times."""
    files = Path(folder).glob("*.safetensors")
    weights = {(f.name, name): w.tobytes() for f in files for name, w in load_file(f).items()}
    curve = json.loads(Path(folder, "curve.json").read_text())
    assert weights
    return weights, [epoch | {"seconds": 0} for epoch in curve]


def entries():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("epochs", [1, 2])
def test_it_resumes_inside_an_epoch_and_gives_the_same_weights(train, epochs):
    steps = train("unbroken", epochs=epochs)
    assert steps > 4 * epochs
    for taken in (2, steps - 4):
        with pytest.raises(KeyboardInterrupt):
            train(at=taken, then=interrupt, epochs=epochs)
    assert train(epochs=epochs) == 2
    assert saved("m") == saved("unbroken") and entries() == ["m", "unbroken"]


@pytest.mark.parametrize("kind", ["structurer"])
def test_a_search_for_the_dropout_resumes_too(train):
    steps = train("unbroken", dropout_search=True)
    with pytest.raises(KeyboardInterrupt):
        train(at=steps // 2, then=interrupt, dropout_search=True)
    assert train(dropout_search=True) == steps - steps // 2
    assert saved("m") == saved("unbroken")


def test_what_another_call_left_neither_blocks_nor_changes_this_one(train):
    steps = train("unbroken")
    for seed in (1, 2):
        with pytest.raises(KeyboardInterrupt):
            train(at=2, then=interrupt, seed=seed)
    (own,) = Path(".m.training").glob(".work/*seed1*")
    (own / "checkpoint.safetensors").write_text("cut off")
    (own / "draft").mkdir()
    (own / "draft/model-2.safetensors").write_text("half of a model")
    assert train() == steps
    assert saved("m") == saved("unbroken") and entries() == ["m", "unbroken"]


def test_a_second_call_on_the_folder_is_refused_and_the_first_goes_on(kind, settings, train):
    def second():
        with pytest.raises(dn.UserError, match="another command is training"):
            dn.train(kind, "m", **settings | {"seed": 2})

    assert train(at=2, then=second) == train("alone") > 2
    assert saved("m") == saved("alone")


def test_the_model_is_there_before_it_is_scored(kind, train, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(*SCORING[kind], interrupt)
        train()
    first = saved("m")
    with pytest.raises(dn.UserError, match="holds a model with other settings"):
        train(seed=2)
    assert train() == 0 and saved("m") == first and entries() == ["m"]
    with pytest.raises(dn.UserError, match="is not empty"):
        train()


@pytest.mark.parametrize("seconds", ["0", "600"], ids=["checkpoint", "model"])
def test_a_file_that_does_not_fit_gives_a_message(train, monkeypatch, seconds):
    monkeypatch.setenv("DISCOURSE_NLG_CHECKPOINT_SECONDS", seconds)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN  # So the write fails instead.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        with pytest.raises(dn.UserError, match=r"m: training stopped: .*File too large"):
            train(at=2, then=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**15, limits[1])))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not Path("m").exists()
    assert train() == train("unbroken") - 2 * (seconds == "0")
    assert saved("m") == saved("unbroken")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("kind", ["realiser"])
@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "realiser.json"])
def test_a_full_disk_gives_a_message_whichever_library_meets_it(train, file):
    def fill():
        next(Path(".m.training").rglob("draft")).joinpath(file).symlink_to("/dev/full")

    with pytest.raises(dn.UserError, match="No space left on device"):
        train(at=0, then=fill)
    assert train() == 0


def test_scores_come_from_a_sample_unless_all_are_asked_for(kind, settings, monkeypatch, capsys):
    monkeypatch.setattr(front, "SAMPLE_SIZE", 2)
    for name in ("max_test_rows", "short_documents", "long_documents"):
        settings.pop(name, None)
    settings |= {"beam": 1}
    sizes = dn.train(kind, "some", **settings).iloc[:, 0]
    assert set(sizes) == {2} and "a sample of up to 2" in capsys.readouterr().err
    sizes = dn.train(kind, "all", all_tests=True, **settings).iloc[:, 0]
    assert sizes.iloc[0] > 10 and "a sample" not in capsys.readouterr().err
    assert saved("some") == saved("all")


def test_it_loads_no_job_grid_or_store(tmp_path):
    program = "import sys, discourse_nlg as dn; "
    program += f"dn.train('realiser', r'{tmp_path}', corpus='builtin', system='template')"
    loaded = subprocess.check_output([sys.executable, "-c", f"{program}; print(*sys.modules)"])
    study = {name for name in loaded.decode().split() if name.startswith("discourse_nlg.study.")}
    assert {name.split(".")[2] for name in study} == {"identity", "keys", "provenance"}
