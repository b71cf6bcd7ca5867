"""The one way to load a pre-trained model's files, from a folder or from Hugging Face."""

import os
import re
from pathlib import Path
from typing import Any

from discourse_nlg.common.errors import UserError, first_line

_NO_SAFETENSORS = (
    "no model.safetensors was found, and weights in .bin files are never read, since they are "
    "pickles. Choose a model with safetensors weights, or convert this one into a folder"
)


def load_pretrained(kind: Any, name: str, role: str = "model", **options: object) -> Any:
    """Return `kind.from_pretrained(name, **options)`. For weights, use `load_weights`."""
    import transformers

    transformers.logging.disable_progress_bar()
    try:
        loaded = kind.from_pretrained(name, **options)
    except Exception as error:  # The hub's client raises many kinds, such as for a bad proxy.
        cause = re.split(r"(?<=\.) ", first_line(error))[0]
        if "file named model.safetensors" in cause:
            cause = _NO_SAFETENSORS
        raise UserError(
            f"cannot load the {role} {name!r}, which must be a folder or a Hugging Face name: "
            f"{cause}"
        ) from error
    if kind is transformers.AutoTokenizer:
        check_vocabulary(loaded, name)
    return loaded


def load_weights(kind: Any, name: str, role: str = "model", **options: object) -> Any:
    """Return the network `name` as a model of this `kind`, in fp32 and from safetensors."""
    # Otherwise, for a hub model with only .bin weights, transformers sends its name and the user's
    # token to an outside service, which opens a pull request on it.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    # Otherwise, on a GPU, it runs compiled kernels that it gets from the hub, or fails offline.
    options |= {"use_kernels": False}
    return load_pretrained(kind, name, role, use_safetensors=True, dtype="float32", **options)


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
