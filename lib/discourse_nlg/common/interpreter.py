"""Python's own settings in the processes of a build, of which there is one for each chapter."""

import atexit
import gc
import sys

#: The line that does the same in another process.
SPEED_UP = f"import {__name__}; {__name__}.speed_up()"


def speed_up() -> None:
    """Spare this process work that a build does not need. Call it before any large import."""
    # The stored runs are millions of small objects without cycles. By default, searching them for
    # cycles takes twice as long as reading them.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # A last search, as the process ends, would take a second or more.
    # nbgrader installs this, and jsonschema then compiles its grammar on every start, although no
    # notebook or chart has an IRI to check. None makes Python treat it as not installed.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
