"""The published corpora: pinned to a commit, checksummed and cached."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Literal

from discourse_nlg.common.errors import DataUnavailableError, UserError
from discourse_nlg.common.files import is_disk_full
from discourse_nlg.common.locations import cache_folder
from discourse_nlg.common.progress import progress

CorpusChoice = Literal["auto", "published", "builtin"]

DEFAULT_HOST = "https://raw.githubusercontent.com"
# Short, so that `auto` falls back within seconds. It bounds a silence, not a whole download.
TIMEOUT_SECONDS = 5
# A busy server is asked again after 0, 2, 4, 8, 16 and 32 times this, or when it says to.
_RETRIES, _BACKOFF_SECONDS = 6, 1.0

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
    "treenlg/": "facebookresearch/TreeNLG/b9d173ecead6084832f3b6d435baf3aee7c387ab",
    "webnlg/": "ThiagoCF05/webnlg/711a8ca37eff2d694d664edcaeb07b0ccf8f56c2",
    "webnlg-2020/": "WebNLG/challenge-2020/328b4c252abd9ca36471f390f9fcbd2650798088",
    "factspotter/": "guihuzhang/FactSpotter/1ca8997cf38ff495a858537624d1efe16aff7e3a",
    "graph2text/": "UKPLab/plms-graph2text/62c522c84aee00ae8aeaa465287b783eb853971e",
    "nseg/": "DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea",
}


_may_download = ContextVar("may_download", default=True)


@contextmanager
def without_downloads() -> Iterator[None]:
    """In this context, a published file that is not at hand raises `DataUnavailableError`."""
    before = _may_download.set(False)
    try:
        yield
    finally:
        _may_download.reset(before)


@cache
def checksums() -> dict[str, str]:
    """The SHA-256 of every published file, by its path in the data folder."""
    lines = Path(__file__).with_name("checksums.txt").read_text().splitlines()
    return dict(line.split() for line in lines)


def published_names(prefix: str = "") -> list[str]:
    """Return the names of the published files that start with `prefix`."""
    return [name for name in checksums() if name.startswith(prefix)]


def published_files(names: Sequence[str]) -> list[Path]:
    """Return verified paths, in DISCOURSE_NLG_DATA if that is set, and otherwise in the cache."""
    if chosen := os.environ.get("DISCOURSE_NLG_DATA"):
        return [_from_users_folder(Path(chosen).expanduser(), name) for name in names]
    folder = cache_folder() / "data"
    if _may_download.get():
        download_missing(names, folder)
    elif missing := _missing(names, folder):
        raise DataUnavailableError(f"{missing[0]} is not cached; run `discourse-nlg fetch`")
    return [folder / name for name in names]


def download_missing(names: Sequence[str], folder: Path) -> None:
    """Download whichever of the files with these `names` `folder` lacks or holds damaged."""
    missing = _missing(names, folder)
    if not missing:
        return
    _download(missing[0], folder, reached=False)  # Alone, so being offline costs one time-out.
    with ThreadPoolExecutor(8) as pool:
        downloads = pool.map(lambda name: _download(name, folder, reached=True), missing[1:])
        for _ in progress(downloads, "Downloading", total=len(missing) - 1):
            pass


def _missing(names: Sequence[str], folder: Path) -> list[str]:
    return [name for name in names if not _is_intact(folder / name, name)]


def _is_intact(path: Path, name: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == checksums()[name]


def _from_users_folder(folder: Path, name: str) -> Path:
    path = folder / name
    if not path.is_file():
        raise DataUnavailableError(
            f"DISCOURSE_NLG_DATA names a folder that has no {name}; "
            "`discourse-nlg fetch --to FOLDER` adds what it lacks"
        )
    if not _is_intact(path, name):
        raise UserError(
            f"{path}: differs from the published file (wrong SHA-256), perhaps by its line ends; "
            f"`discourse-nlg fetch --to {folder}` replaces it"
        )
    return path


def _download(name: str, folder: Path, reached: bool) -> None:
    # These are slow to import, and most calls download nothing.
    from urllib.request import getproxies

    import pooch
    from urllib3.exceptions import HTTPError

    source = next(source for prefix, source in SOURCES.items() if name.startswith(prefix))
    host = os.environ.get("DISCOURSE_NLG_MIRROR", DEFAULT_HOST).rstrip("/")
    url = f"{host}/{source}/{name.partition('/')[2]}"
    target = folder / name
    pooch.get_logger().setLevel("WARNING")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # pooch checks the hash in a temporary file, and only then moves it into place.
        downloader = partial(_get, reached=reached)
        pooch.retrieve(url, checksums()[name], target.name, target.parent, downloader=downloader)
    except PermissionError as error:
        raise UserError(f"{folder}: cannot be written: {error.strerror}") from error
    except (OSError, HTTPError) as error:  # Every error of requests is an OSError.
        if is_disk_full(error):
            raise UserError(f"{target}: cannot be written: {error}") from error
        proxy = "; check your proxy settings" if getproxies().keys() - {"no"} else ""
        raise DataUnavailableError(
            f"could not download {url} ({type(error).__name__}){proxy}. The files that did arrive "
            "are kept"
        ) from error
    except ValueError as error:
        raise DataUnavailableError(f"{url} arrived with the wrong checksum") from error


def _get(url: str, draft: str, _pooch: object, reached: bool) -> None:
    """pooch's own downloader, but with retries. A lost connection gets them once one was made."""
    import requests
    from urllib3.util import Retry

    lost = None if reached else 0
    retry = Retry(
        _RETRIES,
        connect=lost,
        read=lost,
        other=0,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=_BACKOFF_SECONDS,
    )
    with requests.Session() as session:
        session.mount(url, requests.adapters.HTTPAdapter(max_retries=retry))
        response = session.get(url, timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    Path(draft).write_bytes(response.content)
