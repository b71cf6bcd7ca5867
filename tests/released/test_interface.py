"""What the user docs of commit 0f066d0 show still works.

``interface.txt`` lists the names on the API page with their arguments ("=" marks one with a
default), each command's flags and each chapter's parameters. A line may go only with an upgrade
step in CHANGELOG.md.
"""

import importlib
import inspect
import re
from functools import reduce
from operator import attrgetter
from pathlib import Path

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
                if old and old[-1].startswith("**"):  # A new argument has to come before it.
                    assert old.pop() == new.pop(), name
                assert new[: len(old)] == old, f"{path}.{name}"
                assert all(re.search(r"^\*|=$", added) for added in new[len(old) :]), name


def test_every_flag_and_notebook_parameter_is_there():
    for name, flags in released("command"):
        options = reduce(lambda group, word: group.commands[word], name.split("."), main).params
        assert set(flags) <= {flag for each in options for flag in each.opts + each.secondary_opts}
    for name, parameters in released("chapter"):
        assert set(parameters) <= set(declared_parameters(read_script(name)))
