"""Computed numbers in a chapter's prose, for the site and for a running notebook alike."""

import re

from IPython.display import Markdown

_GLUED: dict[str, object] = {}


def glue(name: str, value: object, display: bool = False) -> None:
    """Keep `value` for the prose to cite by `name`, and show it here too if `display`."""
    import myst_nb  # Slow to import, since it brings Sphinx.

    _GLUED[name] = value
    myst_nb.glue(name, value, display)


def prose(text: str) -> Markdown:
    """Return the Markdown `text`, with each `<<name>>` replaced by the value glued to that name."""
    return Markdown(re.sub(r"<<(\w+)>>", lambda match: str(_GLUED[match[1]]), text.strip()))
