from discourse_nlg.realisation.evaluation.scoring import METRICS, Scores


def scores(*rows):
    return Scores([dict.fromkeys(METRICS, 0) | {"faults": []} | row for row in rows])


def test_verdicts_spell_out_the_counts(helpers):
    edits = [{"group": "later", "texts": 3, "rho": 2}, {"group": "harmless", "texts": 5, "rho": 1}]
    assert helpers("audit").verdicts(edits, "rho").value_counts().to_dict() == {
        (True, True): 2,
        (True, False): 1,
        (False, True): 1,
        (False, False): 4,
    }


def test_a_text_counts_once_for_each_of_its_kinds(helpers):
    twice = {"faults": [{"kind": "wrong_type"}] * 2}
    systems = {"s": {"1": scores(twice, twice | {"rho": 1}), "2": scores(twice, {})}}
    assert helpers("audit").fault_kinds(systems).values.tolist() == [
        ["s", "wrong type", False, 1.0],
        ["s", "wrong type", True, 0.5],
    ]


def test_each_split_of_the_runs_is_tested_once(helpers):
    runs = [scores({"rho": errors}) for errors in (0, 1, 2, 4)]
    tests = (
        helpers("audit")
        .split_tests([runs], size=2)
        .query("metric == 'RHO' and test == 'over runs'")
    )
    assert tests["p"].tolist() == [2 / 6, 4 / 6, 1]
