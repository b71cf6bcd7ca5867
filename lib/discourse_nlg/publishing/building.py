"""The whole build: check the parameters, execute the chapters, render the site."""

import contextlib
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.settings import check_names
from discourse_nlg.publishing.chapters import (
    PAGES,
    chapter_names,
    declared_parameters,
    execute,
    read_script,
)
from discourse_nlg.publishing.site import check_replaceable, headline_picture, render_site
from discourse_nlg.study.profiles import check_overrides

README_CHART = PAGES / "_static" / "headline.svg"


def build_book(
    chapters: Sequence[str] | None,
    shared: Mapping[str, str],
    parameters: Mapping[str, str],
    out: Path,
) -> Path:
    """Execute `chapters` with `parameters`, build the site in `out`, and return its front page.

    No chapters named means all of them, and None means none. `shared` holds the profile, corpus
    and results folder, for whichever chapters take them.
    """
    check_replaceable(out / "html")
    executed = {} if chapters is None else _executed(chapters, shared, parameters, out)
    return _rendered(executed, out)


def update_notebooks(chapters: Sequence[str], out: Path) -> Path:
    """Regenerate the committed notebooks of `chapters`, and return the front page in `out`.

    They run on the built-in corpus, since they may show no text of the published ones.
    """
    out = out.resolve()
    check_replaceable(out / "html")
    out.mkdir(parents=True, exist_ok=True)
    # The chapters' default results folder is relative, so this keeps paths out of their outputs.
    with tempfile.TemporaryDirectory(dir=out) as folder:
        (Path(folder) / "_build").symlink_to(out)
        with contextlib.chdir(folder):
            executed = _executed(chapters, {"corpus": "builtin"}, {}, out)
    for name, notebook in executed.items():
        nbformat.write(notebook, PAGES / f"{name}.ipynb")
    if "scoreboard" in executed:
        README_CHART.write_text(headline_picture(executed["scoreboard"]), encoding="utf-8")
    return _rendered(executed, out)


def _executed(
    chapters: Sequence[str], shared: Mapping[str, str], parameters: Mapping[str, str], out: Path
) -> dict[str, NotebookNode]:
    scripts = {name: read_script(name) for name in chapter_names(chapters)}
    declared = {name for script in scripts.values() for name in declared_parameters(script)}
    check_names(parameters, declared)
    for name in parameters.keys() & shared.keys():
        raise UserError(f"set the parameter {name!r} with --{name}")
    check_overrides(parameters)

    executed = {}
    for number, (name, script) in enumerate(scripts.items(), 1):
        print(f"[{number}/{len(scripts)}] {name}", file=sys.stderr, flush=True)
        started = time.monotonic()
        executed[name] = execute(name, script, {**shared, **parameters}, out / "failed")
        print(f"      {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)
    return executed


def _rendered(executed: Mapping[str, NotebookNode], out: Path) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as workspace:
        return render_site(executed, Path(workspace), out / "html")
