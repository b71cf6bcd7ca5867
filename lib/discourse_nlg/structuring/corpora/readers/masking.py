"""Some corpora may not pass on their words, and give underscores in their place."""

import re
from collections.abc import Sequence
from pathlib import Path

from discourse_nlg.common.errors import UserError

_MASKED = re.compile(r"(?=.*[_*#█])[\W_]*+")


def refuse_masked(path: Path | str, name: str, units: Sequence[str]) -> None:
    """Refuse the document `name` at `path` if most of its `units` are masks, with no word."""
    if 2 * sum(bool(_MASKED.fullmatch(unit)) for unit in units) > len(units):
        raise UserError(
            f"{path}: the words of {name!r} are masked, as those of GUM's Reddit documents are; "
            "restore them with the corpus's own script, or remove the masked documents"
        )
