"""Where a reader gets the project: its repository, once `_config.yml` names one."""

import json
from importlib import metadata
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode

from discourse_nlg.common.locations import PROJECT_ROOT

SETTINGS = PROJECT_ROOT / "_config.yml"
SET_UP_TAG = "set-up"

_LAUNCHERS = {
    "binderhub_url": "https://mybinder.org",
    "colab_url": "https://colab.research.google.com",
}
_SET_UP = """\
# In an empty environment, such as Colab's, this installs the book's package.
import importlib.util
import subprocess
import sys

if not importlib.util.find_spec("discourse_nlg"):
    source = {source}  # The project's folder, wheel or repository.
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", source], check=True)
    importlib.invalidate_caches()"""


def site_settings() -> dict[str, Any]:
    """`_config.yml`, with the buttons that need a repository switched on if it names one."""
    settings = yaml.safe_load(SETTINGS.read_text(encoding="utf-8"))
    if settings["repository"]["url"]:
        chosen = settings["launch_buttons"]
        chosen |= {name: url for name, url in _LAUNCHERS.items() if not chosen[name]}
        settings["html"] = {"use_repository_button": True} | settings.get("html", {})
    return settings


def set_up_cell(travelling: bool = False) -> NotebookNode:
    """Installs from the repository, if there is one.

    Otherwise a notebook in `book/` installs the folder above it, and one that is `travelling`
    installs whatever this copy of the package was installed from.
    """
    repository = site_settings()["repository"]
    if repository["url"]:
        source = f"git+{repository['url']}@{repository['branch']}"
    else:
        source = _installed_from() if travelling else ".."
    cell = nbformat.v4.new_code_cell(_SET_UP.format(source=json.dumps(source, ensure_ascii=False)))
    cell.metadata["tags"] = [SET_UP_TAG, "remove-cell"]
    return cell


def _installed_from() -> str:
    # What pip records of a package that came from a folder, a file or a repository (PEP 610).
    origin = json.loads(metadata.distribution("discourse-nlg").read_text("direct_url.json") or "{}")
    return "git+" * ("vcs_info" in origin) + origin.get("url", "..")
