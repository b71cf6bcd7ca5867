"""All that commit fbeb4ce released still works. Never remove a line from ``interface.txt``.

It lists each module's names with their arguments ("=" marks one with a default), each command's
flags and each chapter's parameters.
"""

import importlib
import inspect
import re
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import pytest

from discourse_nlg._aliases import ALIASES
from discourse_nlg.cli import main
from discourse_nlg.publishing.chapters import declared_parameters, read_script

SECTIONS = re.split(r"\n(?! )", Path(__file__).with_name("interface.txt").read_text().strip())


def released(kind):
    lines = (section.split("\n  ") for section in SECTIONS if section.startswith(kind))
    return [(heading.split()[1], entries) for heading, *entries in lines]


def arguments_of(function):
    marks = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return [
        marks.get(each.kind, "") + each.name + "=" * (each.default is not each.empty)
        for each in inspect.signature(function).parameters.values()
    ]


def test_every_name_is_there_and_takes_the_same_arguments():
    for path, entries in released("module"):
        module = importlib.import_module(path)
        for entry in entries:
            name, called, arguments = entry.rstrip(")").partition("(")
            value = attrgetter(name)(module)
            if called:
                old, new = arguments.split(), arguments_of(value)
                assert new[: len(old)] == old, f"{path}.{name}"
                assert all(re.search(r"^\*|=$", added) for added in new[len(old) :]), name


def test_every_flag_and_notebook_parameter_is_there():
    for name, flags in released("command"):
        options = main.commands[name].params
        assert set(flags) <= {flag for each in options for flag in each.opts + each.secondary_opts}
    for name, parameters in released("chapter"):
        assert set(parameters) <= set(declared_parameters(read_script(name)))


def test_an_old_path_is_the_new_module_itself():
    from discourse_nlg.study.conducting import conduct

    from discourse_nlg.study import significance

    assert significance is importlib.import_module("discourse_nlg.scoring.significance")
    assert conduct.__name__ == "run_study"
    with pytest.raises(ImportError):
        from discourse_nlg.study.conducting import never_released  # noqa: F401


def test_an_old_module_runs_with_python_m():
    command = [sys.executable, "-m", "discourse_nlg.study.audit", "--help"]
    assert "--sample SEED" in subprocess.check_output(command, text=True)


@pytest.mark.parametrize("name", ["study.corpus_figures", "study.structuring_figures"])
def test_python_m_finds_the_new_file_of_the_other_scripts(name, monkeypatch):
    """These two rewrite results/, so they are only looked up, as runpy does."""
    monkeypatch.delitem(sys.modules, f"discourse_nlg.{name}", raising=False)
    spec = importlib.util.find_spec(f"discourse_nlg.{name}")
    code = spec.loader.get_code(spec.name)
    assert code.co_filename == importlib.import_module(f"discourse_nlg.{ALIASES[name]}").__file__
    assert "__main__" in code.co_consts
