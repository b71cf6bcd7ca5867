import pytest
import vl_convert

from discourse_nlg.analysis import document_scores
from discourse_nlg.structuring import Structure, System, SystemSpec, register_system
from discourse_nlg.structuring.systems import registry
from discourse_nlg.study import Store, study_runs


class Alphabetical(System):
    def __init__(self, config):
        super().__init__(config.seed)

    def decode(self, batch):
        ranked = (sorted(enumerate(units, 1), key=lambda unit: unit[1]) for units in batch)
        return [Structure(tuple(number for number, _ in units)) for units in ranked]


@pytest.fixture
def registered():
    register_system(SystemSpec("alphabet", "A to Z", Alphabetical, reads=(), seeds={"cpu": 2}))
    yield
    del registry.REGISTRY["alphabet"], registry.SYSTEMS["alphabet"]


def test_one_registration_puts_a_system_in_the_grid_the_table_and_the_chart(
    registered, cli, tmp_path, helpers
):
    only = ["--only", "system=Alphabet", "--only", "system=chance", "--results", tmp_path]
    result = cli("study", "--profile", "cpu", "--corpus", "builtin", *only)
    assert result.stdout == "Part II: 5 runs, 5 done, 0 pending\n"
    (runs,) = study_runs(Store(tmp_path), "cpu").values()

    own = next(run for run in runs if run.key.config["system"] == "alphabet")
    row = helpers("structuring_results").our_table("cpu", runs, ["test_short"]).loc["A to Z"]
    assert row["Seeds"] == "2"
    assert float(row["Kendall's τ"]) == pytest.approx(own.scores["test_short"]["tau"], abs=0.5)

    chart = helpers("structurer").seed_chart(document_scores(runs, "test_short"), "Seeds")
    colours = chart.to_dict()["spec"]["encoding"]["color"]["scale"]
    assert colours["domain"] == ["Chance", "A to Z"]
    assert colours["range"][1] not in [spec.colour for spec in registry.REGISTRY.values()]
    assert ">A to Z<" in vl_convert.vegalite_to_svg(chart.to_json())


def test_a_name_is_registered_once(registered):
    with pytest.raises(ValueError, match="already a system"):
        register_system(SystemSpec("alphabet", "Again", Alphabetical))
