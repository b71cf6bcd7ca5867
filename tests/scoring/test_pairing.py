"""`compare` takes separate runs of one system on each side, and pairs only what is a pair."""

from pathlib import Path

import pytest

import discourse_nlg as dn
from discourse_nlg.study import Run, Store
from discourse_nlg.study.identity import RunKey


@pytest.fixture(autouse=True)
def texts(museum, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("test.tsv").write_text("\n".join(map(str, museum.challenge)))
    return [item.text for item in museum.challenge[:6]]


@pytest.fixture
def stored(texts):
    def stored(seed, errors, precision="fp32", data="a", **settings):
        key = RunKey(
            "realisation", "x", "cpu", "builtin", {"seed": seed, **settings}, {"train": data}, 1
        )
        rows = [{"line": n, "output": "" if n <= errors else t} for n, t in enumerate(texts, 1)]
        hardware = {"hardware": {"precision": precision}}
        Store("store").put(Run(key, [], {"training": 1}, {}, {"challenge": rows}, hardware))
        return Store("store").run_folder(key)

    return stored


@pytest.fixture
def added(texts):
    def added(name, seed, errors):
        rows = [f'{n},"{"No." if n <= errors else text}"' for n, text in enumerate(texts, 1)]
        Path("out.csv").write_text("\n".join(["line,text", *rows]))
        return dn.add(name, {"challenge": "out.csv"}, "builtin", seed=seed, folder="store")

    return added


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"beam": 1}, "beam"),
        ({"label_init": "words", "variant": "rststruct"}, "variant"),
        ({"data": "b"}, "the train data"),
    ],
)
def test_runs_of_different_settings_or_data_are_not_averaged(stored, change, named):
    mixed, other = [stored(1, 1), stored(2, 2, **change)], stored(3, 0)
    with pytest.raises(dn.UserError, match=f"--a has runs of different systems.* in {named}"):
        dn.compare("test.tsv", mixed, other)
    assert dn.compare("test.tsv", mixed, other, pool=True).loc["faulty_items", "mean_a"] == 1.5


def test_nor_are_different_outside_systems(stored, added, cli):
    runs = added("One", 1, 1), added("Two", 1, 2)
    result = cli("compare", "test.tsv", "--a", stored(1, 0), "--b", *runs)
    assert result.exit_code == 1 and "--b has runs of different systems" in result.stderr
    assert (
        cli("compare", "test.tsv", "--a", runs[1], "--b", runs[0], added("One", 2, 3)).exit_code
        == 0
    )


def test_a_copy_is_not_another_run(stored, added):
    run, copies = stored(1, 1), [added("One", seed, 2) for seed in (1, 2)]
    Path("copy.csv").write_text(Path("out.csv").read_text())
    for side in ([run, run], ["out.csv"] * 4, ["out.csv", "copy.csv"], copies):
        with pytest.raises(dn.UserError, match="the same outputs twice"):
            dn.compare("test.tsv", side, run)


def test_two_trainings_may_agree(stored):
    assert (
        dn.compare("test.tsv", [stored(1, 1), stored(2, 1)], stored(3, 0)).mean_a["faulty_items"]
        == 1
    )


def test_runs_pair_only_within_one_precision_unless_the_user_chooses(stored):
    a = [stored(1, 1, "bf16"), stored(2, 2, "fp32")]
    alike = [stored(1, 3, "bf16", beam=1), stored(2, 4, "fp32", beam=1)]
    unlike = [stored(1, 3, "fp32", beam=2), stored(2, 4, "fp32", beam=2)]
    assert dn.compare("test.tsv", a, alike).paired.all()
    with pytest.raises(dn.UserError, match=r"trained in bf16 and .* in fp32"):
        dn.compare("test.tsv", a, unlike)
    for choice in (True, False):
        assert set(dn.compare("test.tsv", a, unlike, paired=choice).paired) == {choice}
