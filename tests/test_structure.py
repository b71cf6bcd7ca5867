"""The rules of the code's layout, as CONTRIBUTING.md states them."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from discourse_nlg.common.locations import PROJECT_ROOT

PACKAGE = PROJECT_ROOT / "lib" / "discourse_nlg"
# Each may import only those after it. The two parts share a rank, so neither imports the other.
LAYERS = "cli api publishing plots analysis experiments scoring study pipeline"
LAYERS += " realisation,structuring common"
RANK = {name: rank for rank, names in enumerate(LAYERS.split()) for name in names.split(",")}
FRONTS = [
    "discourse_nlg",
    *(f"discourse_nlg.{name}" for name in RANK if name not in ("cli", "api", "experiments")),
]
FRONTS += ["discourse_nlg.study.grids"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield node.module


def test_imports_run_down_the_layers():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(RANK)
    upward = []
    for path in PACKAGE.glob("*/**/*.py"):
        layer = path.relative_to(PACKAGE).parts[0]
        for module in imports(path):
            package, target, *_ = *module.split("."), "api"  # The front itself is the api.
            if package == "discourse_nlg" and target != layer and RANK[target] <= RANK[layer]:
                upward.append((path.relative_to(PACKAGE), module))
    assert upward == []


def test_the_chapters_import_only_the_fronts():
    used = {module for path in PROJECT_ROOT.glob("notebooks/*.py") for module in imports(path)}
    assert {module for module in used if module.startswith("discourse_nlg")} <= set(FRONTS)


@pytest.mark.parametrize(
    ("folders", "extras"),
    [
        (["lib", "notebooks"], ["cluster", "endpoint"]),
        (["tests", "benchmarks"], ["cluster", "endpoint", "dev"]),
    ],
)
def test_every_import_is_declared(folders, extras):
    project = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lists = [project["dependencies"], *(project["optional-dependencies"][e] for e in extras)]
    declared = {canonicalize_name(Requirement(line).name) for lines in lists for line in lines}
    paths = [path for folder in folders for path in (PROJECT_ROOT / folder).rglob("*.py")]
    used = {module.partition(".")[0] for path in paths for module in imports(path)}
    scripts = {path.stem for path in PROJECT_ROOT.glob("benchmarks/*.py")}
    owners = packages_distributions()
    undeclared = [
        module
        for module in used - sys.stdlib_module_names - scripts - {"discourse_nlg"}
        if declared.isdisjoint(map(canonicalize_name, owners[module]))
    ]
    assert undeclared == []


def test_importing_the_package_changes_no_environment_variable():
    program = (
        "import importlib, os, pkgutil, sys, discourse_nlg\n"
        "os.environ.pop('THP_MEM_ALLOC_ENABLE', None)\n"
        "def watch(event, arguments):\n"
        "    frame = sys._getframe(1) if event in ('os.putenv', 'os.unsetenv') else None\n"
        "    while frame and frame.f_globals['__name__'] in ('os', 'collections.abc'):\n"
        "        frame = frame.f_back\n"
        "    if frame and frame.f_globals['__name__'].startswith('discourse_nlg'):\n"
        "        print(arguments[0])\n"
        "sys.addaudithook(watch)\n"
        "for module in pkgutil.walk_packages(discourse_nlg.__path__, 'discourse_nlg.'):\n"
        "    importlib.import_module(module.name)\n"
        "print('imported')\n"
        "discourse_nlg.cli.main(['score', '--help'])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.startswith("imported\nb'THP_MEM_ALLOC_ENABLE'\n")


def test_the_token_switch_is_read_in_one_place():
    readers = [
        p for p in PACKAGE.rglob("*.py") if re.search("TOKEN_RUN|token_run\\(", p.read_text())
    ]
    assert readers == [PACKAGE / "study" / "profiles.py"]


def test_every_public_name_has_a_docstring():
    def undocumented(body, prefix):
        for node in body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
                if not ast.get_docstring(node):
                    yield f"{prefix}:{node.name}"
                if isinstance(node, ast.ClassDef):
                    yield from undocumented(node.body, f"{prefix}:{node.name}")

    modules = {
        p.relative_to(PACKAGE): ast.parse(p.read_text("utf-8")) for p in PACKAGE.rglob("*.py")
    }
    assert [name for path in modules for name in undocumented(modules[path].body, path)] == []
