from collections import Counter

import pytest

from discourse_nlg.common.errors import UserError
from discourse_nlg.structuring.corpora.treebanks import Treebank
from discourse_nlg.structuring.documents import Document
from discourse_nlg.study.grids.structuring import structuring_config, structuring_grid


def test_the_paper_profile_has_table_1s_rows_and_the_appendixs_settings():
    grid = list(structuring_grid("paper", {"treebank": "mega-dt"}))
    assert Counter(config.system for config in grid) == {
        **dict.fromkeys(["lmd", "uti", "chance", "gold_tree"], 1),
        **dict.fromkeys(["ti_lmd", "pointer", "depstructurer"], 2),
    }
    assert {(c.width, c.layers, c.beam, c.roots, c.batch_size, c.fine_tune) for c in grid} == {
        (512, 4, 64, 5, 2, True)
    }
    assert {c.system: c.dropout for c in grid if c.dropout} == {"pointer": 0.15}
    large = Treebank("large", {"train": [Document("d", ("a",), (0,))] * 216_000})
    sizes = [len(large.training(config)) for config in grid if config.system == "pointer"]
    assert sizes == [100_000, 215_000]


def test_the_cpu_grid_gives_both_main_models_the_same_runs_first_seeds_first():
    grid = list(structuring_grid("cpu", {}))
    pointer, tree = (
        [vars(config) | {"system": None} for config in grid if config.system == system]
        for system in ("pointer", "depstructurer")
    )
    assert pointer == tree
    assert len(tree) == 24
    assert [config.seed for config in grid] == sorted(config.seed for config in grid)


def test_an_override_fixes_an_axis_and_may_be_text():
    grid = list(structuring_grid("cpu", {"system": "LMD", "treebank": "gum", "seed": "7"}))
    assert [(c.system, c.treebank, c.seed) for c in grid] == [("lmd", "gum", 7)]
    assert grid[0].short_documents
    assert not structuring_config("cpu", system="lmd", short_documents="none").short_documents
    with pytest.raises(UserError, match="Did you mean 'treebank'"):
        structuring_config("cpu", treebanks="gum")
