"""The package's own source on a page, so that a lesson cannot drift from the code."""

import inspect
from typing import Any

from IPython.display import Markdown


def listing(*definitions: Any) -> Markdown:
    """Return the source of these `definitions` as one block of code.

    They are functions and classes, or else methods of one class, which is named above them.
    """
    owner = definitions[0].__qualname__.rpartition(".")[0]
    heading, gap = (f"class {owner}:\n", "\n") if owner else ("", "\n\n")
    sources = gap.join(map(inspect.getsource, definitions))
    return Markdown(f"```python\n{heading}{sources}```")
