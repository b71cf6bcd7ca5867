"""The benchmarks start, and keep one kind of processor's figures from replacing another's."""

import ast
import importlib

import pytest

from discourse_nlg.common import devices
from discourse_nlg.common.locations import PROJECT_ROOT


@pytest.fixture
def measuring(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT_ROOT / "benchmarks")
    monkeypatch.setenv("DISCOURSE_NLG_DEVICE", "cpu")
    return importlib.import_module("measuring")


@pytest.mark.parametrize(("native", "name"), [(True, "book"), (False, "book_fp32")])
def test_figures_are_stored_by_precision(measuring, monkeypatch, native, name):
    monkeypatch.setattr(devices, "has_bf16", lambda _: native)
    monkeypatch.setenv("DISCOURSE_NLG_PRECISION", "auto")
    with measuring.stopwatch() as figures:
        assert measuring.name_for_precision("book") == name
    assert list(figures) == ["seconds"]


@pytest.mark.parametrize("path", sorted(PROJECT_ROOT.glob("benchmarks/*.py")), ids=lambda p: p.stem)
def test_a_benchmark_finds_all_that_it_imports(measuring, path):
    # Some import inside a function, to keep torch out of the process that does the timing.
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            exec(ast.unparse(node), {})
