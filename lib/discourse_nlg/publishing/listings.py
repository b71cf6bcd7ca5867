"""The package's own source on a page, so that a lesson cannot drift from the code."""

import inspect
import textwrap
from typing import Any

from IPython.display import Markdown


def listing(*definitions: Any) -> Markdown:
    """Return the source of these `definitions`, functions or classes, as one block of code."""
    sources = (textwrap.dedent(inspect.getsource(each)) for each in definitions)
    return Markdown("```python\n" + "\n\n".join(sources) + "```")
