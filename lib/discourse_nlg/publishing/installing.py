"""Putting a built site in place, without touching any file that we did not write."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from discourse_nlg.common.errors import UserError
from discourse_nlg.common.files import write_files

#: Lists the files that the last build wrote, which are the only ones that the next may remove.
MARKER = ".discourse-nlg-files.json"


def check_replaceable(site: Path) -> None:
    """Refuse to build in the folder `site` if it holds files, and is not a build of this book."""
    if site.exists() and any(site.iterdir()) and not _listed(site):
        raise UserError(f"{site}: holds files that are not a built book; choose another --out")


def install_site(pages: Path, site: Path) -> None:
    """Move the files in `pages` to `site`, and remove those that only the last build wrote."""
    check_replaceable(site)
    old, new = _listed(site), _files_in(pages)
    if theirs := sorted((new - old) & _files_in(site)):
        raise UserError(f"{site / theirs[0]}: is not from a build of the book; move it away")
    site.mkdir(parents=True, exist_ok=True)
    write_files({site / MARKER: json.dumps(sorted(old | new), indent=0)})  # In case of a kill.
    for name in new:
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(pages / name, site / name)
    for name in (old - new) & _files_in(site):
        (site / name).unlink()
    write_files({site / MARKER: json.dumps(sorted(new), indent=0)})


def _listed(site: Path) -> set[str]:
    with suppress(FileNotFoundError, ValueError, TypeError):
        return set(json.loads((site / MARKER).read_bytes()))
    return set()


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
