"""Getting everything that the book downloads, ahead of working offline."""

import os
from pathlib import Path

from discourse_nlg.common.downloads import download_missing, published_files, published_names
from discourse_nlg.common.errors import UserError, first_line
from discourse_nlg.common.locations import cache_folder
from discourse_nlg.common.saving import MODEL_FILES
from discourse_nlg.structuring.systems.registry import REGISTRY
from discourse_nlg.study.grids.realisation import realisation_grid
from discourse_nlg.study.grids.structuring import structuring_config, structuring_grid


def fetch_corpora(folder: Path | None) -> tuple[int, Path]:
    """Make sure of every published file in `folder` or the cache, and return how many and where."""
    names = published_names()
    if folder:
        download_missing(names, folder)
        return len(names), folder
    published_files(names)
    return len(names), Path(os.environ.get("DISCOURSE_NLG_DATA") or cache_folder() / "data")


def profile_models(profile: str) -> list[str]:
    """Return the pre-trained models that the runs and chapters of `profile` load."""
    # The pairwise system's chapter runs under every profile.
    structurers = [*structuring_grid(profile, {}), structuring_config(profile, system="pairwise")]
    names = [config.model for config in realisation_grid(profile, {})]
    names += [each.encoder for each in structurers if REGISTRY[each.system].depends_on("encoder")]
    return list(dict.fromkeys(names))


def fetch_model(name: str) -> None:
    """Put the Hugging Face model `name` in the model cache."""
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(name, allow_patterns=MODEL_FILES)
    except Exception as error:  # The hub's client raises many kinds, such as for a bad proxy.
        raise UserError(f"could not download the model {name}: {first_line(error)}") from error
