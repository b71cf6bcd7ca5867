import random

import pytest
import sacrebleu
from sacrebleu.significance import PairedTest

import discourse_nlg as dn

WORDS = ["the", "mill", "serves", "cheap", "thai", "food", "by", "a", "river", "near", "town"]


@pytest.fixture
def compared(own_corpus, tmp_path):
    """Compares runs that have lost these shares of their references' words."""
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS, k=12)) for _ in range(60)]
    own_corpus([f"[row {number} ]\t{text}" for number, text in enumerate(texts)], [])

    def run(loss, seed):
        draw = random.Random(seed)
        lines = [" ".join(w if draw.random() > loss else "x" for w in t.split()) for t in texts]
        (path := tmp_path / f"{loss}-{seed}.txt").write_text("\n".join(lines))
        return path

    def compare(a, b):
        sides = [[run(*each) for each in side] for side in (a, b)]
        return dn.compare("own/test.tsv", *sides, corpus_folder="own", pool=True), sides, texts

    return compare


def test_a_clear_difference_is_found_and_the_means_are_sacrebleus(compared):
    tests, sides, texts = compared([(0.1, 1)], [(0.4, 2)])
    for name, metric in (("bleu", sacrebleu.corpus_bleu), ("chrf", sacrebleu.corpus_chrf)):
        a, b = (metric(side[0].read_text().split("\n"), [texts]).score for side in sides)
        row = tests.loc[name]
        assert (row.mean_a, row.mean_b) == pytest.approx((a, b))
        assert row.p_items < 0.01 and 0 < row.interval[0] < a - b < row.interval[1]


def test_where_nothing_ties_the_test_agrees_with_sacrebleus(compared):
    a, b = [(0.2, 1)], [(0.22, 2)]
    tests, sides, texts = compared(a, b)
    systems = [(side[0].name, side[0].read_text().split("\n")) for side in sides]
    _, results = PairedTest(systems, {"bleu": sacrebleu.BLEU()}, [texts], "ar", 1000)()
    ours = tests.loc["bleu", "p_items"]
    assert 0.05 < ours < 0.95 and ours == pytest.approx(results["BLEU"][1].p_value, abs=0.06)
    assert compared(a * 2, b * 2)[0].loc["bleu", "p_items"] == ours


def test_a_system_does_not_differ_from_itself(compared):
    tests = compared([(0.2, 1)], [(0.2, 1)])[0]
    assert list(tests.loc[["bleu", "chrf"], "p_items"]) == [1, 1]
