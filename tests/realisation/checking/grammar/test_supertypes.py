import pytest

import discourse_nlg as dn
from discourse_nlg.experiments.supertypes import derive_museum_supertypes
from discourse_nlg.realisation import Plan, check
from discourse_nlg.realisation.checking.grammar import supertypes
from discourse_nlg.realisation.corpora.museum.collection import FAMILIES
from discourse_nlg.realisation.plans import Fact, OptionalType, Relation


def similar(seen, own, flagged=False):
    sides = Fact("made_of", "entity1", "clay", flagged), Fact("made_of", "entity0", "clay")
    types = OptionalType("entity1", seen), OptionalType("entity0", own)
    return Plan((Relation("similarity", sides), *types))


def like(seen, own):
    return f"Like the {seen} you recently saw, this {own} is made of clay."


@pytest.mark.parametrize(
    ("types", "said", "kinds"),
    [
        (("vessel", "kylix"), ("other vessel", "kylix"), []),
        (("vessel", "white lekythos"), ("other vessel", "lekythos"), []),
        (("hydria", "kylix"), ("other vessel", "kylix"), []),
        (("coin", "kylix"), ("coin", "vessel"), []),
        (("statue", "kylix"), ("other statue", "kylix"), ["unsupported"]),
        (("kouros", "kylix"), ("other statue", "kylix"), ["unsupported"]),
        (("kylix", "vessel"), ("other kylix", "vessel"), ["unsupported"]),
        (("white lekythos", "kylix"), ("other lekythos", "kylix"), ["unsupported"]),
        (("vessel", "kylix"), ("kylix", "vessel"), ["wrong_type"]),
    ],
)
def test_a_kylix_is_a_vessel_and_no_statue(types, said, kinds):
    assert [fault.kind for fault in check(similar(*types), like(*said))] == kinds


@pytest.mark.parametrize("reference", ["", "\tA text."])
def test_a_users_own_plans_show_which_of_their_types_include_which(tmp_path, reference):
    plans = [similar("tool", "axe"), similar("blade", "axe", True), similar("tool", "blade", True)]
    (tmp_path / "first.csv").write_text(f'line,text\n1,"{like("other tool", "axe")}"\n')
    for rows, faulty in ((plans, 0), (plans[:2], 1)):
        (tmp_path / "plans.tsv").write_text("".join(f"{plan}{reference}\n" for plan in rows))
        assert dn.score(tmp_path / "plans.tsv", tmp_path / "first.csv").faulty_items[0] == faulty


def test_the_builtin_museums_families_are_recovered_from_its_plans(museum):
    found = supertypes.supertypes_in((item.plan for item in museum.train), {})
    assert found == {name: {family} for family, names in FAMILIES.items() for name in names}


@pytest.mark.published
def test_the_stored_inclusions_are_those_of_the_corpora():
    assert supertypes.museum_supertypes() == derive_museum_supertypes()
