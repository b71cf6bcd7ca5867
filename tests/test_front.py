"""``import discourse_nlg as dn``."""

import doctest
import importlib
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import discourse_nlg as dn
from discourse_nlg.common.locations import PROJECT_ROOT, STORED_RESULTS

FUNCTIONS = ("score", "compare", "score_trees", "compare_trees", "results", "add")
FUNCTIONS += ("realise", "realise_checked", "convert", "export", "train", "study")


@pytest.fixture
def files(tmp_path, monkeypatch, museum):
    monkeypatch.chdir(tmp_path)
    rows = [item for item in museum.challenge if " Unlike" in item.text][:4]
    texts = "\n".join(item.text for item in rows)
    for name, content in {
        "test.tsv": "\n".join(map(str, rows)),
        "mine.txt": texts,
        "theirs.txt": texts.replace("Unlike", "Like", 1),
        "jug.txt": "[__content_plan [__fact_type [__arg1 entity0 ] [__arg2 jug ] ] "
        "[__fact_made_of [__arg1 entity0 ] [__arg2 tin ] ] ]",
        "gold.jsonl": '{"id": "a", "edus": ["w", "x", "y", "z"], "heads": [0, 1, 1, 3]}',
        "predicted.jsonl": '{"id": "a", "order": [1, 2, 3, 4], "heads": [0, 1, 1, 1]}',
    }.items():
        Path(name).write_text(content, encoding="utf-8")


@pytest.mark.parametrize("name", [*FUNCTIONS, pytest.param("structure", marks=pytest.mark.slow)])
def test_the_example_in_the_docstring_runs_in_an_empty_folder(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = dn.study.run_profile if name == "study" else getattr(dn, name)
    (example,) = doctest.DocTestFinder().find(function, globs={})
    failed, tried = doctest.DocTestRunner(verbose=False).run(example)
    assert tried and not failed


def test_score_gives_the_commands_json_from_a_str_or_a_path(files, cli):
    printed = json.loads(cli("score", "test.tsv", "theirs.txt", "--json").stdout)
    for kind in (str, Path):
        assert dn.score(kind("test.tsv"), kind("theirs.txt")).to_dict("records") == printed


def test_score_imports_neither_torch_nor_the_study(files):
    program = (
        "import sys, discourse_nlg as dn; dn.score('test.tsv', 'mine.txt', html='faults.html');"
        "print(*{'torch', 'transformers', 'discourse_nlg.study'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


def test_results_holds_every_stored_score_from_any_folder(files):
    table = dn.results().set_index(["run", "set"])
    records = {
        p.parent.name: json.loads(p.read_text()) for p in STORED_RESULTS.glob("runs/*/*/*.json")
    }
    assert len(table) == sum(len(record["scores"]) for record in records.values())
    for name, record in records.items():
        for test_set, scores in record["scores"].items():
            assert table.loc[(name, test_set), list(scores)].to_dict() == scores


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dn.results("absent"), "absent: no such results folder"),
        (lambda: dn.results(".", task="parsing"), "must be one of realisation"),
        (lambda: dn.convert("jug.txt", "xml"), "must be one of relexicalised"),
        (lambda: dn.score_trees("gold.jsonl", "predicted.jsonl", "lee"), "must be one of hirao"),
        (lambda: dn.score("test.tsv", "absent.txt"), "absent.txt: cannot be read"),
        (lambda: dn.compare("test.tsv", [], "mine.txt"), "needs a run"),
    ],
)
def test_a_mistake_raises_a_user_error(files, call, cause):
    with pytest.raises(dn.UserError, match=cause):
        call()


def test_every_type_that_a_documented_function_returns_has_an_entry():
    page = (PROJECT_ROOT / "book/reference/api.md").read_text("utf-8")
    fronts = map(importlib.import_module, re.findall(r"automodule:: (\S+)", page))
    documented = [getattr(front, name) for front in fronts for name in front.__all__]
    listed = {*re.findall(r"autoclass:: (\S+)", page)}

    def classes(hint):
        yield from [hint] if inspect.isclass(hint) else ()
        yield from (each for part in get_args(hint) for each in classes(part))

    returned = {
        f"{kind.__module__}.{kind.__name__}"
        for function in map(inspect.unwrap, filter(callable, documented))
        for kind in classes(getattr(function, "__annotations__", {}).get("return"))
        if kind.__module__.startswith("discourse_nlg") and kind not in documented
    }
    assert sorted(returned - listed) == []
