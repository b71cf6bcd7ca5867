"""Getting everything that the book downloads, ahead of working offline."""

import os
from pathlib import Path

from discourse_nlg.common.downloads import download_missing, published_files, published_names
from discourse_nlg.common.errors import UserError, first_line
from discourse_nlg.common.locations import cache_folder


def fetch_corpora(folder: Path | None) -> tuple[int, Path]:
    """Make sure of every published file in `folder` or the cache, and return how many and where."""
    names = published_names()
    if folder:
        download_missing(names, folder)
        return len(names), folder
    published_files(names)
    return len(names), Path(os.environ.get("DISCOURSE_NLG_DATA") or cache_folder() / "data")


def fetch_model(name: str) -> None:
    """Put the Hugging Face model `name` in the model cache."""
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(name, allow_patterns=["*.json", "model.safetensors", "spiece.model"])
    except Exception as error:  # The hub's client raises many kinds, such as for a bad proxy.
        raise UserError(f"could not download the model {name}: {first_line(error)}") from error
