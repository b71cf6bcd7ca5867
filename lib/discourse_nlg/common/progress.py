"""Progress bars that stay out of stored output."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(steps: Iterable[Any] | None, description: str, **options: Any) -> tqdm:
    """Return `steps` in a progress bar with this `description` and tqdm's other `options`."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(steps, description, disable=not watched, leave=False, mininterval=1, **options)
