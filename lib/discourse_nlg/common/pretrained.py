"""What transformers does not check or report about a pre-trained model's files."""

from pathlib import Path
from typing import Any

from discourse_nlg.common.errors import UserError


def check_vocabulary(tokenizer: Any, name: str) -> None:
    """Refuse a `tokenizer` from the folder `name` if that has no file of its vocabulary.

    transformers would make an empty one, and the model would read and write nothing.
    """
    files = sorted({"tokenizer.json", *tokenizer.vocab_files_names.values()})
    if Path(name).is_dir() and not any(Path(name, file).is_file() for file in files):
        raise UserError(f"{name}: has no tokenizer, since it lacks {' and '.join(files)}")


def hub_revision(name: str) -> str | None:
    """Return the commit at which the hub model `name` is cached, or None for a local folder."""
    from huggingface_hub import try_to_load_from_cache

    path = None if Path(name).exists() else try_to_load_from_cache(name, "config.json")
    return Path(path).parent.name if isinstance(path, str) else None  # snapshots/<commit>/<file>
