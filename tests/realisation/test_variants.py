from dataclasses import replace

import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.config import VARIANTS, RealisationConfig
from discourse_nlg.realisation.corpora.registry import load_corpus
from discourse_nlg.realisation.corpora.sampling import draw_sample
from discourse_nlg.realisation.english import plural
from discourse_nlg.realisation.plans import Fact, OptionalType, Plan, Relation
from discourse_nlg.realisation.variants import model_input

TYPE, MADE = Fact("type", "entity0", "urn"), Fact("made_of", "entity0", "Jade")
BEFORE = Fact("creation_period", "entityplural", "tudor period", additive=True)
NOW, SEEN = Fact("creation_period", "entity0", "gothic period"), OptionalType("entityplural", "box")
OPENING = Relation("elaboration", (TYPE, MADE))
PLAN = Plan((OPENING, Relation("contrast", (BEFORE, NOW)), SEEN))


def test_flat_input_names_each_exhibit_by_its_own_type_and_number():
    assert model_input(PLAN, "rstt2t") == (
        "this urn is an urn. this urn is made of jade. "
        "the previously seen boxes were created in the tudor period. "
        "however this urn was created in the gothic period."
    )


def test_factstruct_loses_the_comparisons_or_every_relation():
    assert model_input(PLAN, "rststruct") == str(PLAN).lower()
    assert model_input(PLAN, "factstruct") == str(Plan((OPENING, BEFORE, NOW, SEEN))).lower()
    assert model_input(PLAN, "factstruct", "all") == f"{TYPE} {MADE} {BEFORE} {NOW} {SEEN}".lower()


def test_a_plural_exhibit_and_an_unknown_predicate_read_well():
    plan = Plan((Fact("type", "entity0", "tongs"), Fact("handle_colour", "entity0", "red")))
    assert model_input(plan, "factt2t") == (
        "these tongs are tongs. these tongs have the handle colour red."
    )


def test_plurals():
    nouns = ["lekythos", "kylix", "suit of armour", "tapestry", "tray", "earrings"]
    expected = ["lekythoses", "kylixes", "suits of armour", "tapestries", "trays", "earrings"]
    assert list(map(plural, nouns)) == expected


@pytest.mark.parametrize(
    "name", ["builtin", pytest.param("published", marks=pytest.mark.published)]
)
def test_flat_inputs_hold_every_value_and_differ_only_in_the_connective(name):
    corpus = load_corpus(name)
    for item in corpus.train[::10] + corpus.standard + corpus.challenge + corpus.ten_shot:
        marked, bare = model_input(item.plan, "rstt2t"), model_input(item.plan, "factt2t")
        assert marked.replace("however ", "").replace("likewise ", "") == bare
        assert len(marked.split()) - len(bare.split()) == len(item.plan.comparisons)
        # The first word of a value may be a verb, which agrees with its subject.
        assert all(fact.value.lower().split(" ", 1)[-1] in bare for fact in item.plan.facts)
        assert "has the" not in bare, "a predicate of the corpus has no template"


@pytest.mark.parametrize(
    ("portion", "rows", "held_out"), [(1, 31, 4), (20, 601, 61), (100, 3000, 300)]
)
@pytest.mark.parametrize(("shots", "extra"), [("zero", 0), ("few", 6), ("ten", 20)])
def test_samples_have_the_authors_sizes(museum, portion, rows, held_out, shots, extra):
    sample = draw_sample(museum, RealisationConfig(portion=portion, shots=shots))
    assert (len(sample.train), len(sample.validation)) == (rows + extra, held_out)
    assert sum(item.plan.opens_with_comparison for item in sample.train) == extra


def test_the_seed_decides_the_sample_and_the_variant_does_not(museum):
    config = RealisationConfig(portion=5, max_test_rows=9)
    sample, other = (draw_sample(museum, replace(config, seed=seed)) for seed in (1, 2))
    assert all(draw_sample(museum, replace(config, variant=v)) == sample for v in VARIANTS)
    assert other.train != sample.train
    assert other.tests == sample.tests
    assert all(museum.standard[line - 1] is item for line, item in sample.tests["standard"].items())


def test_a_users_file_replaces_the_training_set(museum, tmp_path):
    config = RealisationConfig(train_file=str(tmp_path / "own.tsv"), shots="zero")
    (tmp_path / "own.tsv").write_text(f"{PLAN}\tAn urn.\n")
    assert [item.text for item in draw_sample(museum, config).train] == ["An urn."]
    (tmp_path / "own.tsv").write_text(f"{PLAN}\n")
    with pytest.raises(UserError, match="training needs a text"):
        draw_sample(museum, config)
