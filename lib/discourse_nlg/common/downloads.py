"""The published corpora: pinned to a commit, checksummed and cached."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Literal

from discourse_nlg.common.errors import DataUnavailableError, UserError
from discourse_nlg.common.locations import cache_folder
from discourse_nlg.common.progress import progress

CorpusChoice = Literal["auto", "published", "builtin"]

DEFAULT_HOST = "https://raw.githubusercontent.com"
# Short, so that `auto` falls back within seconds. It bounds a silence, not a whole download.
TIMEOUT_SECONDS = 5

#: Where each folder of the data comes from: its repository, then its commit.
SOURCES = {
    "methodius-2021/": "aleksadre/methodiusNeuralINLG2021/6dc46eb8c9cb3ddf20b46ed37dc4d57f58e31065",
    "methodius-2020/data/": (
        "Methodius-Project/Neural-Methodius/905696122719c5a59687239cd19cc715851063c6"
    ),
    "methodius-2020/RST-SM-data/": (
        "Methodius-Project/Neural-Methodius/fb68dc1bd03c3f4f43c74f028f709b1b2a6a90d7"
    ),
    "scidtb/": "PKU-TANGENT/SciDTB/1520d612fb19f739e099be867128360898219f24",
    "gum/": "amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316",
}


@cache
def checksums() -> dict[str, str]:
    """The SHA-256 of every published file, by its path in the data folder."""
    lines = Path(__file__).with_name("checksums.txt").read_text().splitlines()
    return dict(line.split() for line in lines)


def published_names(prefix: str = "") -> list[str]:
    """Return the names of the published files that start with `prefix`."""
    return [name for name in checksums() if name.startswith(prefix)]


def published_files(names: Sequence[str], download: bool = True) -> list[Path]:
    """Return verified paths for these `names`: in DISCOURSE_NLG_DATA if set, else in the cache.

    Files that the cache lacks are fetched if `download` is true, and are an error otherwise.
    """
    if chosen := os.environ.get("DISCOURSE_NLG_DATA"):
        return [_from_users_folder(Path(chosen).expanduser(), name) for name in names]
    folder = cache_folder() / "data"
    if download:
        download_missing(names, folder)
    elif missing := _missing(names, folder):
        raise DataUnavailableError(f"{missing[0]} is not cached; run `discourse-nlg fetch`")
    return [folder / name for name in names]


def download_missing(names: Sequence[str], folder: Path) -> None:
    """Download whichever of the files with these `names` `folder` lacks or holds damaged."""
    missing = _missing(names, folder)
    if not missing:
        return
    _download(missing[0], folder)  # Alone, so that being offline costs one time-out.
    with ThreadPoolExecutor(8) as pool:
        downloads = pool.map(lambda name: _download(name, folder), missing[1:])
        for _ in progress(downloads, "Downloading", total=len(missing) - 1):
            pass


def _missing(names: Sequence[str], folder: Path) -> list[str]:
    return [name for name in names if not _is_intact(folder / name, name)]


def _is_intact(path: Path, name: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == checksums()[name]


def _from_users_folder(folder: Path, name: str) -> Path:
    path = folder / name
    if not path.is_file():
        raise DataUnavailableError(f"DISCOURSE_NLG_DATA names a folder that has no {name}")
    if not _is_intact(path, name):
        raise UserError(
            f"{path}: differs from the published file (wrong SHA-256), perhaps by its line ends; "
            f"`discourse-nlg fetch --to {folder}` replaces it"
        )
    return path


def _download(name: str, folder: Path) -> None:
    import pooch  # Slow to import, and most calls download nothing.

    source = next(source for prefix, source in SOURCES.items() if name.startswith(prefix))
    host = os.environ.get("DISCOURSE_NLG_MIRROR", DEFAULT_HOST).rstrip("/")
    url = f"{host}/{source}/{name.partition('/')[2]}"
    target = folder / name
    pooch.get_logger().setLevel("WARNING")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # pooch checks the hash in a temporary file, and only then moves it into place.
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        pooch.retrieve(url, checksums()[name], target.name, target.parent, downloader=downloader)
    except PermissionError as error:
        raise UserError(f"{folder}: cannot be written: {error.strerror}") from error
    except OSError as error:  # Which every error of requests is.
        raise DataUnavailableError(f"could not download {url} ({type(error).__name__})") from error
    except ValueError as error:
        raise DataUnavailableError(f"{url} arrived with the wrong checksum") from error
