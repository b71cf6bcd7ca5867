"""The whole build: check the parameters, execute the chapters, render the site."""

import itertools
import json
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from discourse_nlg.analysis.figures import benchmarks_by_precision
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.files import write_files
from discourse_nlg.common.progress import duration
from discourse_nlg.common.settings import check_names
from discourse_nlg.publishing.chapters import (
    PAGES,
    chapter_names,
    declared_parameters,
    execute,
    read_script,
    trains_models,
)
from discourse_nlg.publishing.installing import check_replaceable
from discourse_nlg.publishing.interactive.playground import check_pyodide
from discourse_nlg.publishing.markup import runnable_form
from discourse_nlg.publishing.readme import README, readme_with_findings
from discourse_nlg.publishing.side_by_side import side_by_side, threads_each
from discourse_nlg.publishing.site import headline_picture, render_site
from discourse_nlg.realisation.corpora.registry import is_described_corpus
from discourse_nlg.study.profiles import check_overrides

README_CHART = PAGES / "_static" / "headline.svg"
_SET_BY_MAKE = {"rivals"}  # The estimates of time were measured with these.
# The other chapters need the museum's relations, or a treebank.
_TAKE_ANY_CORPUS = ("corpus", "finetuning")


def build_book(
    chapters: Sequence[str] | None,
    shared: Mapping[str, str],
    parameters: Mapping[str, str],
    out: Path,
    with_test_sets: bool = False,
    pyodide: Path | None = None,
) -> Path:
    """Execute `chapters` with `parameters`, build the site in `out`, and return its front page.

    No chapters named means all of them, and None means none. `shared` holds the profile, corpus
    and results folder, for whichever chapters take them. The last two are as for `render_site`.
    """
    check_pyodide(pyodide)
    check_replaceable(out / "html")
    executed = {} if chapters is None else _executed(chapters, shared, parameters, out)
    results = [Path(shared["results"])] if executed and "results" in shared else []
    return _rendered(executed, out, results, with_test_sets, pyodide)


def update_notebooks(
    chapters: Sequence[str], out: Path, with_test_sets: bool = False, pyodide: Path | None = None
) -> Path:
    """Regenerate the committed notebooks of `chapters`, and return the front page in `out`.

    They run on the built-in corpus, since they may show no text of the published ones.
    """
    out = out.resolve()
    check_pyodide(pyodide)
    check_replaceable(out / "html")
    results = out / "results"
    ran = _executed(chapters, {"corpus": "builtin", "results": results.as_posix()}, {}, out)
    executed = {name: _with_default_folder(notebook, results) for name, notebook in ran.items()}
    files = {
        PAGES / f"{name}.ipynb": nbformat.writes(runnable_form(notebook)) + "\n"
        for name, notebook in executed.items()
    }
    if "index" in executed:
        files[README_CHART] = headline_picture(executed["index"])
        files[README] = readme_with_findings(executed["index"])
    write_files(files)
    return _rendered(executed, out, [results], with_test_sets, pyodide)


def _with_default_folder(notebook: NotebookNode, results: Path) -> NotebookNode:
    """With the chapters' default results folder wherever it names this machine's."""
    text = json.dumps(notebook)
    for spelling in (str(results), results.as_posix()):
        text = text.replace(json.dumps(spelling)[1:-1], "_build/results")
    return nbformat.from_dict(json.loads(text))


def _executed(
    chapters: Sequence[str], shared: Mapping[str, str], parameters: Mapping[str, str], out: Path
) -> dict[str, NotebookNode]:
    scripts = {name: read_script(name) for name in chapter_names(chapters)}
    declared = {name for script in scripts.values() for name in declared_parameters(script)}
    check_names(parameters, declared)
    for name in parameters.keys() & shared.keys():
        raise UserError(f"set the parameter {name!r} with --{name}")
    check_overrides(parameters)
    if "results" in shared and any(map(trains_models, scripts.values())):
        Path(shared["results"]).mkdir(parents=True, exist_ok=True)  # The scoreboard comes first.
    others = [name for name in scripts if "corpus" in declared_parameters(scripts[name])]
    if set(others) - {*_TAKE_ANY_CORPUS} and is_described_corpus(shared.get("corpus", "auto")):
        names = " and ".join(_TAKE_ANY_CORPUS)
        notice(f"only the chapters {names} use this corpus; the others take auto")
    usual = shared.get("profile", "demo") == "demo" and parameters.keys() <= _SET_BY_MAKE
    threads = threads_each() if usual and not chapters else None
    numbers = itertools.count(1)

    def timed(name: str) -> NotebookNode:
        _say(f"[{next(numbers)}/{len(scripts)}] {name}{_estimate(name) if usual else ''}")
        started = time.monotonic()
        given = {**shared, **parameters}
        if name not in _TAKE_ANY_CORPUS and is_described_corpus(given.get("corpus", "auto")):
            given["corpus"] = "auto"
        notebook = execute(name, scripts[name], given, out / "failed", threads)
        _say(f"      {name} took {time.monotonic() - started:.0f} s")
        return notebook

    if threads:
        return side_by_side(list(scripts), timed)
    return {name: timed(name) for name in scripts}


def _say(line: str) -> None:
    sys.stderr.write(f"{line}\n")  # `print` writes twice, so two chapters' lines could mingle.
    sys.stderr.flush()


def _estimate(chapter: str) -> str:
    """The benchmarks' times for a slow chapter of the demo, when none of its runs is stored."""
    times = {
        precision: figures["book"]["chapters"].get(chapter, {}).get("seconds", 0)
        for precision, figures in benchmarks_by_precision("book").items()
    }
    listed = ", ".join(f"{duration(seconds)} in {name}" for name, seconds in times.items())
    return f" (the first time, on one core: about {listed})" if max(times.values()) >= 30 else ""


def _rendered(
    executed: Mapping[str, NotebookNode],
    out: Path,
    results: Sequence[Path],
    with_test_sets: bool,
    pyodide: Path | None,
) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    _say("Rendering the site")
    with tempfile.TemporaryDirectory(dir=out) as workspace:
        return render_site(
            executed, Path(workspace), out / "html", results, with_test_sets, pyodide
        )
