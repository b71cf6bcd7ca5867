import pytest

from discourse_nlg.structuring.corpora.constituency import (
    ConstituencyTree,
    Node,
    maximal_subtrees,
    sentence_numbers,
    to_dependencies,
)


def nucleus(*parts):
    return Node(parts[0]) if isinstance(parts[0], int) else Node(0, list(parts))


def satellite(*parts):
    node = nucleus(*parts)
    node.is_nucleus = False
    return node


def heads(root, texts, rule):
    return to_dependencies(ConstituencyTree("t", [root], texts.split()), rule).heads


LIST = nucleus(nucleus(1), satellite(nucleus(2), nucleus(3), nucleus(4)))


def test_a_list_hangs_from_its_first_member_under_li_and_shares_a_head_under_hirao():
    assert heads(LIST, "a. b. c. d.", "li") == (0, 1, 2, 2)
    assert heads(LIST, "a. b. c. d.", "hirao") == (0, 1, 1, 1)


def test_under_hirao_one_unit_of_a_sentence_attaches_outside_it():
    assert heads(LIST, "a. b. c, d.", "hirao") == (0, 1, 1, 3)
    assert heads(LIST, "a. b, c, d.", "hirao") == (0, 1, 2, 2)


def test_the_unit_that_stays_attached_is_the_highest_and_not_the_first():
    root = nucleus(nucleus(1), satellite(nucleus(2), satellite(3)), satellite(4))
    assert heads(root, "a. b. c. d.", "hirao") == (0, 1, 2, 1)
    assert heads(root, "a. b. c, d.", "hirao") == (0, 1, 4, 1)


def test_hiraos_root_is_the_shallowest_unit_with_no_satellite_above_it():
    root = nucleus(nucleus(nucleus(1), satellite(2)), nucleus(3), nucleus(4))
    assert heads(root, "a. b. c. d.", "hirao") == (3, 1, 0, 3)
    assert heads(root, "a. b. c. d.", "li") == (0, 1, 1, 1)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["a ,", 'b ? " )', "c <P>", "d"], [0, 0, 1, 2]),
        (["see Dr.", "Who <s>", "b."], [0, 0, 1]),
        (["他说，", "「好。」", "क्या है।", "لماذا؟ ", "1。5 x", "d"], [0, 0, 1, 2, 3, 3]),
    ],
)
def test_sentences_end_at_the_files_marks_else_at_punctuation(texts, expected):
    assert sentence_numbers(texts) == expected


def test_only_maximal_subtrees_are_cut_and_they_count_from_one():
    root = nucleus(nucleus(5), satellite(nucleus(6), satellite(7)))
    tree = ConstituencyTree("t", [nucleus(LIST, root)], list("abcdefg"))
    parts = [to_dependencies(part, "li") for part in maximal_subtrees(tree, 2, 3)]
    assert [(part.id, part.edus, part.heads) for part in parts] == [
        ("t:2-4", ("b", "c", "d"), (0, 1, 1)),
        ("t:5-7", ("e", "f", "g"), (0, 1, 2)),
    ]
