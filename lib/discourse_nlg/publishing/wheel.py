"""The package as a wheel, for readers who have the book and not its repository."""

import shutil
import tempfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from discourse_nlg.common.files import write_files
from discourse_nlg.common.locations import PROJECT_ROOT

_PACKAGE = Path(__file__).parents[1]
_FILES = ("pyproject.toml", "README.md", "LICENSE", "_config.yml", "_toc.yml")
_CHAPTERS = ("notebooks", "book")
_LEFT_OUT = shutil.ignore_patterns(".*", "__pycache__", "project", "models", "damaged")


def write_wheel(folder: Path, with_chapters: bool = True) -> Path:
    """Write a wheel of this copy of the package to `folder`, and return its path.

    The chapters hold the exercises' solutions, so a wheel for students is not `with_chapters`.
    """
    # An installed copy is laid out otherwise than a checkout, so both are copied to one layout.
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        shutil.copytree(_PACKAGE, source / "lib" / _PACKAGE.name, ignore=_LEFT_OUT)
        for name in (*_CHAPTERS, "results") if with_chapters else ("results",):
            shutil.copytree(PROJECT_ROOT / name, source / name, ignore=_LEFT_OUT)
        for name in _FILES:
            shutil.copy(PROJECT_ROOT / name, source)
        builder = WheelBuilder(str(source))
        (wheel,) = map(Path, builder.build(directory=scratch, versions=["standard"]))
        write_files({folder / wheel.name: wheel.read_bytes()})
    return folder / wheel.name
