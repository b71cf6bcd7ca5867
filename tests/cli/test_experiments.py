import pytest

from discourse_nlg.common.locations import STORED_RESULTS
from discourse_nlg.experiments import EXPERIMENTS, storage


def test_each_experiment_is_listed_with_a_line_about_it(cli):
    lines = [line.split(maxsplit=1) for line in cli("experiment", "--list").stdout.splitlines()]
    assert [name for name, _ in lines] == list(EXPERIMENTS)
    assert all(summary.endswith(".") for _, summary in lines)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "or give --list"),
        (["audti"], "unknown experiment 'audti'"),
        (["weather", "1"], "too many positional arguments"),
        (["audit-sample"], "missing a required argument: 'seed'"),
    ],
)
def test_a_mistake_is_named(cli, words, cause):
    assert cause in cli("experiment", *words).stderr


@pytest.mark.published
def test_an_experiment_rewrites_its_file_as_it_is_stored(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "STORED_RESULTS", tmp_path)
    assert cli("experiment", "weather").exit_code == 0
    (written,) = tmp_path.iterdir()
    assert written.read_bytes() == (STORED_RESULTS / "weather_corpus.json").read_bytes()
