"""What the playgrounds load: Pyodide, and the package's own source for it to run."""

import base64
import io
import json
import shutil
import zipfile
from pathlib import Path

import lazy_loader

from discourse_nlg.common.errors import UserError
from discourse_nlg.realisation.corpora.museum import museum_corpus

PYODIDE_VERSION = "314.0.8"  # The Makefile installs the same one, for the tests.
_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
_PYODIDE_FILES = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("pyodide-lock.json", "python_stdlib.zip"),
)


def check_pyodide(folder: Path | None) -> None:
    """Refuse a `folder` that is not a copy of Pyodide."""
    for name in _PYODIDE_FILES if folder else ():
        if folder and not (folder / name).is_file():
            raise UserError(
                f"{folder}: has no {name}; give the folder node_modules/pyodide that "
                f"`npm install pyodide@{PYODIDE_VERSION}` makes"
            )


def write_playground(folder: Path, pyodide: Path | None) -> None:
    """Write the playgrounds' data to `folder`, with a copy of `pyodide` if that is given."""
    folder.mkdir()
    if pyodide:
        for name in _PYODIDE_FILES:
            shutil.copyfile(pyodide / name, folder / name)
    data = {
        "pyodide": f"{folder.name}/" if pyodide else _CDN,
        "package": base64.b64encode(_package_archive()).decode(),
        "lexicon": museum_corpus().lexicon,
        "vocabulary": " ".join(sorted(museum_corpus().vocabulary)),
    }
    # A script, since a page that is opened from disk may load nothing else.
    script = f"document.currentScript.value = {json.dumps(data)};"
    (folder / "package.js").write_text(script, encoding="utf-8")


def _package_archive() -> bytes:
    package, buffer = Path(__file__).parents[2], io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(lazy_loader.__file__, "lazy_loader.py")
        for path in sorted([*package.rglob("*.py"), *package.rglob("*.json")]):
            if path.relative_to(package).parts[0] != "project":  # An installed copy's chapters.
                archive.write(path, path.relative_to(package.parent))
    return buffer.getvalue()
