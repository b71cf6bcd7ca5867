"""Where a reader gets the project: its repository, once `_config.yml` names one."""

import json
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
{source}
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", source], check=True)
    importlib.invalidate_caches()"""

_FROM_ADDRESS = "    source = {}  # The project's folder or repository."
_FROM_WHEEL = """\
    from glob import glob

    source = max(glob("discourse_nlg-*.whl"), default=None)
    if not source:
        raise RuntimeError(
            "Download the package's wheel from the front page of the book, put it in the same "
            "folder as this notebook, and run this cell again."
        )"""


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
    installs a wheel from its own folder.
    """
    repository = site_settings()["repository"]
    address = f"git+{repository['url']}@{repository['branch']}" if repository["url"] else ".."
    source = _FROM_ADDRESS.format(json.dumps(address, ensure_ascii=False))
    if travelling and not repository["url"]:
        source = _FROM_WHEEL
    cell = nbformat.v4.new_code_cell(_SET_UP.format(source=source))
    cell.metadata["tags"] = [SET_UP_TAG, "remove-cell"]
    return cell
